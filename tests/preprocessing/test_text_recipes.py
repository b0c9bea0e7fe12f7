"""The programs in docs/text.md. That for embeddings needs a library that is no requirement."""

import pandas as pd
import pytest

from tests.project.examples import examples

JOBS = {
    (2, 22, 221): ["doctor", "surgeon", "paediatrician", "cardiologist"],
    (5, 53, 531): ["plumber", "bricklayer", "roofer", "plasterer"],
    (5, 54, 543): ["cook", "baker", "butcher", "caterer"],
}
RANKS = ["senior", "junior", "trainee", "head", "assistant", "relief", "night", "agency"]


@pytest.fixture(autouse=True)
def titles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [(f"{rank} {job}", *codes) for codes in JOBS for job in JOBS[codes] for rank in RANKS]
    table = pd.DataFrame(rows, columns=["title", "major", "submajor", "minor"])
    table.sample(frac=1, random_state=0).to_csv("titles.csv", index=False)


def codes_by_recipe(number, new):
    variables = {}
    exec(examples("docs/text.md")[number], variables)
    return list(variables["model"].predict(new).itertuples(index=False, name=None))


def test_misspelt_titles_are_coded():
    new = pd.DataFrame({"title": ["Pediatrician", "brick layer", "head of catering"]})
    assert codes_by_recipe(0, new) == list(JOBS)


def test_an_embedding_codes_titles_that_share_no_fragment_with_training():
    pytest.importorskip("sentence_transformers")
    titles = ["physician", "tiling", "chef"]
    assert codes_by_recipe(1, pd.DataFrame({"title": titles, "meaning": titles})) == list(JOBS)
