"""Act on probabilities: accept answers, choose them, list them, or draw them for statistics.

`Triage` accepts only the answers for which it can promise an error rate, `least_cost` chooses the
answers whose mistakes cost least, and `suggest` lists a few for a person to choose from. `impute`
completes a table several times, and `pool` joins the analyses of those tables.
"""

from slem.decisions._costs import least_cost
from slem.decisions._impute import impute
from slem.decisions._pool import pool
from slem.decisions._suggest import suggest
from slem.decisions._triage import Triage

__all__ = ["Triage", "impute", "least_cost", "pool", "suggest"]
