"""Act on any fitted classifier's probabilities.

`Triage` accepts only the answers for which it can promise an error rate, and `least_cost` chooses
the answers whose mistakes cost least.
"""

from slem.decisions._costs import least_cost
from slem.decisions._triage import Triage

__all__ = ["Triage", "least_cost"]
