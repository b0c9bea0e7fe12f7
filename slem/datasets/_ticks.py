"""Tell the answers to a tick-all-that-apply question, such as 1,3, from decimal commas."""

import re
from collections.abc import Collection
from itertools import filterfalse

from slem.datasets._table import MANY

OPTION = re.compile(r"0|[1-9]\d?")
BETWEEN = re.compile(r"[,;|] ?")
NO_ANSWER = re.compile(r"-\d+|99+\d")  # as surveys code it: -1, -99, 998, 9999


def count_tick_lists(cells: Collection[str]) -> int:
    """Count the cells that list several options. Return 0 unless every cell could be options."""
    answers = []
    for cell in filterfalse(NO_ANSWER.fullmatch, cells):
        parts = BETWEEN.split(cell)
        if not all(map(OPTION.fullmatch, parts)) or len(set(parts)) < len(parts):
            return 0
        answers.append([int(part) for part in parts])
    return 0 if _are_decimals(answers) else sum(len(answer) > 1 for answer in answers)


def _are_decimals(answers: list[list[int]]) -> bool:
    """Say whether pairs such as 39,1 or 1,82 make no sense as two options."""
    options = {answer[0] for answer in answers}
    pairs = [answer for answer in answers if len(answer) == 2]
    if 0 in options and [0] not in answers:
        return True  # 0,5 is a half, unless 0 is an answer by itself too
    if any(a > b and b not in options for a, b in pairs):
        return True  # ticks come in the options' order, or in that of the clicks
    n_high = sum(b > MANY and b not in options for _, b in pairs)
    return n_high > 0 and n_high >= len(pairs) / 2  # a few may be codes, such as 97 for "other"
