"""The two examples of docs/decisions.md run from a CSV file to their results."""

import re

import numpy as np
import pandas as pd
import pytest

from tools.common import ROOT

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PAGE = (ROOT / "docs" / "decisions.md").read_text(encoding="utf-8")
CODING, SURVEY = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def identifiers(n_rows):
    return pd.Index([f"{n:05}" for n in range(n_rows)], name="id")


def read(name):
    return pd.read_csv(name, dtype=str).set_index("id")


def test_reports_are_coded_where_their_text_tells():
    rng, ids = np.random.default_rng(0), identifiers(400)
    schemes = {"event": ["fall", "blow"], "injury": ["cut", "burn"], "place": ["yard", "roof"]}
    truth = pd.DataFrame(
        {name: rng.choice(codes, len(ids)) for name, codes in schemes.items()}, ids
    )
    told = rng.random(truth.shape) < 0.7
    chatter = pd.Series([f"on day{rng.integers(12)} shift{rng.integers(12)} " for _ in ids], ids)
    account = chatter + truth.where(told, "unclear").agg(" ".join, axis=1)
    truth[:300].reindex(ids).assign(account=account).to_csv("reports.csv")

    exec(CODING.replace("random_state=0", "random_state=0, learners=['linear']"), {})  # for speed

    written = read("codes.csv")
    codes = written[list(schemes)]
    assert codes.index.equals(ids[300:])
    assert codes.notna().to_numpy()[told[300:]].mean() > 0.9
    wrong = codes.notna() & (codes != truth[300:])
    assert (wrong.sum() <= 0.1 * codes.count()).all()
    for name, classes in schemes.items():
        suggestions = written[[f"{name} suggestion {rank}" for rank in (1, 2)]]
        assert suggestions.notna().eq(codes[name].isna(), axis=0).all(axis=None)
        assert {frozenset(row) for row in suggestions.dropna().to_numpy()} == {frozenset(classes)}


def test_a_survey_is_completed():
    rng, ids = np.random.default_rng(0), identifiers(400)
    scale = ["never", "rarely", "sometimes", "often", "always"]
    age = rng.uniform(20, 80, len(ids)).round()
    liking = ((50 - age) / 30 + rng.normal(size=len(ids)))[:, None]
    places = np.digitize(liking + rng.normal(size=(len(ids), 3)), [-1, -0.3, 0.3, 1])
    truth = pd.DataFrame(np.take(scale, places), ids, ["cycle", "swim", "run"])
    known = rng.random(truth.shape) > 0.3
    truth.where(known).assign(age=age).to_csv("survey.csv")

    exec(SURVEY, {})

    best = read("best.csv")
    assert best.where(known).equals(truth.where(known))
    steps_off = np.abs(best.map(scale.index).to_numpy() - places)
    assert steps_off[~known].mean() < 0.8 * np.abs(2 - places)[~known].mean()
