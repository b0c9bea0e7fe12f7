"""The tuned estimator's parts as they were in format 2: `slem.heldout`, `learners` and `joint`.

Readers' notebooks import them and stored models name them, so their behaviour is frozen. Equations
are numbered as in that release's chapters.
"""
