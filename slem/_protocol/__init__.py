"""What `slem.evaluation` needs around its statistics.

`problems` and `scoring` check the arguments of `compare`, `fitting` fits any library's model, and
`run` runs the folds under the eye of `watch`. `results` reads the table that comes out, and `latex`
typesets the tables that are made from it. `cache` keeps finished folds, `confusion` counts
confusion matrices, and `plots` draws them.
"""
