"""One distribution over class vectors, by the chain rule: P(y) = P(y₁) P(y₂ | y₁) ...

Each factor is a *link*, which moves a target's probabilities by the classes of earlier targets, its
*parents*. The classes chosen so far are a *prefix*.

The chain
    `chain` holds the links. `regressions` and `lookups` each define one kind, and fit it.
Fitting it
    `fitting` chooses the links on rows that it sets aside. `parents` and `unknowns` serve the
    regressions, and `gaps` corrects them for missing labels.
    `common_vectors` gives the learners one more target, which the links ask through `votes`.
Asking it
    `search` finds the likeliest vectors, `sums` the marginals, and `draws` random vectors. They
    share `walk`, `look_ahead` and `prefixes`.
"""
