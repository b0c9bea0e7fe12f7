"""One distribution over class vectors, by the chain rule: P(y) = P(y₁) P(y₂ | y₁) ...

Each factor is a *link*, which moves a target's probabilities by the classes of earlier targets, its
*parents*. The classes chosen so far are a *prefix*.

- `chain` holds the links, and `links` has one file for each kind.
- `fitting` makes a chain from the blend's out-of-fold probabilities. `common_vectors`, `parents`
  and `regressions` do parts of that.
- `search` finds the likeliest vectors, `sums` the marginals, and `draws` random vectors. All three
  walk along the chain with the help of `prefixes`.
"""
