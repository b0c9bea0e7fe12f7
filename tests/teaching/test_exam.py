"""The key prints what an independent solver finds, and the paper gives nothing away."""

import inspect
import re
from collections import Counter
from numbers import Real

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.teaching import by_hand
from tools.exam.__main__ import main, parse_weeks
from tools.exam.bank import choose, read_kinds
from tools.exam.pages import page

KINDS = read_kinds()
SEEDS = range(30)
BOLD = re.compile(r"\*\*(.+?)\*\*")
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.draw.__name__)


def words_and_numbers(value):
    if isinstance(value, Real):
        return [float(value)]
    if isinstance(value, str):
        found = re.findall(r"[A-Za-z]\w*|-?\d+(?:\.\d+)?", value.replace("−", "-"))
        return [word if word[0].isalpha() else float(word) for word in found]
    return [token for item in value for token in words_and_numbers(item)]


@each_kind
def test_the_key_agrees_with_a_solution_by_hand_and_changes_with_the_seed(kind):
    solve, problems = getattr(by_hand, kind.draw.__name__), []
    for seed in SEEDS:
        numbers = kind.numbers(seed)
        given = {
            name: np.array(numbers[name]).tolist() for name in inspect.getfullargspec(solve)[0]
        }
        problems.append(problem := kind.problem(numbers))
        bold = [BOLD.findall(part.key) for part in problem.parts]
        expected = pytest.approx(words_and_numbers(solve(**given)), abs=0.001)
        assert words_and_numbers(bold) == expected, f"seed {seed}"
    for part in zip(*(problem.parts for problem in problems), strict=True):
        answers = {str(BOLD.findall(version.key) or version.key) for version in part}
        assert len(answers) > 1, f"always the same: {part[0].key}"


@each_kind
def test_a_problem_is_worth_ten_marks_and_is_typeset(kind):
    problem = kind.problem(kind.numbers(0))
    assert sum(part.marks for part in problem.parts) == 10
    text = BeautifulSoup(page([problem], "make exam"), "html.parser").select_one("section").text
    assert not re.search(r"[\\$_{}]|\*\*|\| ---|<<", text)


def test_problems_are_spread_over_the_chosen_weeks():
    for seed in SEEDS:
        whole_course, first_weeks = (choose(KINDS, range(1, n + 1), 10, seed) for n in (10, 4))
        assert [kind.week for kind in whole_course] == list(range(1, 11))
        per_week = Counter(kind.week for kind in first_weeks)
        assert set(per_week) == {1, 2, 3, 4} and sorted(per_week.values()) == [2, 2, 3, 3]
        assert len({kind.title for kind in first_weeks}) == 10


def test_the_paper_hides_the_answers_and_the_seed_and_the_key_can_make_it_again(tmp_path):
    main(["--weeks", "1-4", "--output", str(tmp_path / "first")])
    (folder,) = (tmp_path / "first").iterdir()
    paper, key = ((folder / f"{n}.html").read_text(encoding="utf-8") for n in ("paper", "key"))
    seed, weeks, problems = re.search(r"SEED=(\d+) WEEKS=(\S+) PROBLEMS=(\d+)", key).groups()
    assert seed not in paper + folder.name
    assert "<strong>" in key and "<strong>" not in paper

    again = ["--weeks", weeks, "--problems", problems, "--output", str(tmp_path / "again")]
    main(["--seed", seed, *again])
    assert (tmp_path / "again" / folder.name / "paper.html").read_text(encoding="utf-8") == paper
    main(["--seed", str(int(seed) + 1), *again])  # a resit, which must not replace the first
    assert len(list((tmp_path / "again").iterdir())) == 2


def test_weeks_are_numbers_and_ranges():
    assert parse_weeks("1-3, 7,10") == {1, 2, 3, 7, 10}


@pytest.mark.parametrize("text", ["", "0", "11", "4-1", "1-", "one", "1-99999999999"])
def test_other_weeks_are_refused(text):
    with pytest.raises(ValueError, match="WEEKS must be like"):
        parse_weeks(text)
