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
    rng, ids = np.random.default_rng(0), identifiers(1200)
    schemes = {"event": ["fall", "blow"], "injury": ["cut", "burn"], "place": ["yard", "roof"]}
    truth = pd.DataFrame(
        {name: rng.choice(codes, len(ids)) for name, codes in schemes.items()}, ids
    )
    told = rng.random(truth.shape) < 0.7
    chatter = pd.Series([f"on day{rng.integers(30)} shift{rng.integers(30)} " for _ in ids], ids)
    account = chatter + truth.where(told, "unclear").agg(" ".join, axis=1)
    truth[:800].reindex(ids).assign(account=account).to_csv("reports.csv")

    exec(CODING, {})

    codes = read("codes.csv")
    assert codes.index.equals(ids[800:])
    assert codes.notna().to_numpy()[told[800:]].mean() > 0.9
    wrong = codes.notna() & (codes != truth[800:])
    assert (wrong.sum() <= 0.1 * codes.count()).all()


def test_a_survey_is_completed_and_only_its_draws_keep_the_correlations():
    # On a third as many rows, the luck of which answers are hidden can move a correlation by .05.
    rng, ids = np.random.default_rng(0), identifiers(4000)
    scale = ["never", "rarely", "sometimes", "often", "always"]
    age = rng.uniform(20, 80, len(ids)).round()
    liking = ((50 - age) / 30 + rng.normal(size=len(ids)))[:, None]
    places = np.digitize(liking + rng.normal(size=(len(ids), 3)), [-1, -0.3, 0.3, 1])
    truth = pd.DataFrame(np.take(scale, places), ids, ["cycle", "swim", "run"])
    known = rng.random(truth.shape) > 0.3
    truth.where(known).assign(age=age).to_csv("survey.csv")

    exec(SURVEY, {})

    best, draws = read("best.csv"), read("draws.csv")
    tables = [table for _, table in draws.groupby(draws.pop("draw").to_numpy())]
    assert len(tables) == 20
    for table in (best, *tables):
        assert table.where(known).equals(truth.where(known))

    def correlations(table):
        return table.map(scale.index).corr().to_numpy()[np.triu_indices(3, 1)]

    assert (correlations(best) > correlations(truth) + 0.1).all()
    drawn = np.mean([correlations(table) for table in tables], axis=0)
    np.testing.assert_allclose(drawn, correlations(truth), atol=0.05)
