"""What the assignments' checks share. The build copies these functions into each notebook."""

import numpy as np


def same(got, wanted):
    """Tell whether two numbers or arrays have one shape and, up to rounding, the same values."""
    try:
        return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, atol=1e-8)
    except (TypeError, ValueError):
        return False


def expect(what, got, wanted, hint, mistakes=()):
    """Stop with advice unless `got` is `wanted`. `mistakes` pairs wrong results with their causes."""
    if same(got, wanted):
        return
    if got is None:
        hint = "Is a `return` missing?"
    for wrong, cause in mistakes:
        if same(got, wrong):
            hint = cause
    raise AssertionError(f"{hint}\n\n{what} should be\n{wanted}\nbut is\n{got}")
