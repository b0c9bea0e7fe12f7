"""Fit the regression links again, on labels whose gaps are filled by draws (stochastic EM).

At first a parent with a gap counts as no news. So each parent also learns to stand in for the ones
that are often missing, and when all of them speak, the link is too sure.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from slem._core.types import Mask, Matrix
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.draws import draw
from slem.tuning._chain.regressions import Inputs, Regression, Regressions
from slem.tuning._chain.votes import VectorVote
from slem.tuning._rows import Rows

_ROUNDS = 3  # with half the labels missing, each removes about half of what is wrong
_PREFIXES = 8  # that a draw is picked from; these draws need only be roughly right
_INTERCEPT_RIDGE = 2.0  # for a target without parents, whose shares the gaps may have bent


def refit_with_gaps_filled(
    chain: Chain,
    rows: Rows,
    log_p: Matrix,
    votes: Mapping[int, VectorVote],
    ridges: Matrix,
    positions: Matrix,
    rng: np.random.Generator,
) -> Chain:
    """Keep the chain's parents and ridge weights, and fit its coefficients again."""
    is_parent, is_refitted = _linked_regressions(chain)
    if not is_refitted.any():
        return chain
    votes = {j: vote for j, vote in votes.items() if getattr(chain.links[j], "vote", None)}
    ridges = np.where(is_parent.any(axis=0), ridges, _INTERCEPT_RIDGE)
    none_aside = np.zeros(len(rows), dtype=bool)
    informed = chain.informed(log_p)
    for _ in range(_ROUNDS):
        uniforms = rng.random((len(rows), 1, rows.Y.shape[1]))
        filled = replace(rows, Y=draw(chain, log_p, rows.Y, uniforms, _PREFIXES)[:, 0])
        problem = Regressions(Inputs.of(filled, informed, votes), none_aside, is_parent, positions)
        problem.fit(ridges)
        problem.keep(is_refitted)
        chain = Chain({**chain.links, **problem.links(is_refitted, votes)}, chain.layout)
    return chain


def _linked_regressions(chain: Chain) -> tuple[Mask, Mask]:
    """Mark each regression's (parent, child), and the regressions in a group with other links."""
    q = len(chain.links)
    is_parent = np.zeros((q, q), dtype=bool)
    is_linked = np.zeros(q, dtype=bool)
    for group in chain.groups:
        for target in group:
            link = chain.links[target]
            if isinstance(link, Regression) and len(group) > 1:
                is_parent[[effect.parent for effect in link.effects], target] = True
                is_linked[target] = True
    return is_parent, is_linked
