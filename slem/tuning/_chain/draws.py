"""Draw class vectors from the chain."""

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.sums import marginals


def draw(chain: Chain, log_p: Matrix, given: Codes, luck: Matrix) -> Codes:
    """Turn uniform numbers `luck` (n, w, q) into w vectors a row that agree with `given` (n, q)."""
    Y = np.repeat(given[:, None], luck.shape[1], axis=1)
    informed = chain.informed(log_p)
    order = np.concatenate(chain.groups)
    for place, target in enumerate(order):
        if (given[:, order[place + 1 :]] < 0).all():
            p = chain.step(target, informed, given, Y.clip(0))
        else:
            columns = chain.layout.block(target)
            each = [marginals(chain, log_p, Y[:, at])[0][:, columns] for at in range(Y.shape[1])]
            p = np.stack(each, axis=1)
        Y[..., target] = prefixes.pick_by_luck(p, luck[..., target])
    return Y
