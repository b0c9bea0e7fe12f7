"""Every table of tests or scores typesets, whatever the names in it."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from slem import SCORERS
from slem.evaluation import rank_tests, report, summary, t_tests, wilcoxon_tests, win_tie_loss

SETS = ["[0,30) & 5%", "*a_b #1", "Größe\nCafé", "1--2 ?`", "mean rank", 7]
MODELS = [r"$x^2$ \ {", "~<|>", "SLEM λ≥1", "-1"]


@pytest.fixture(scope="module")
def results():
    index = pd.MultiIndex.from_product([SETS, MODELS, range(3)], names=["dataset", "model", "fold"])
    noise = np.random.default_rng(0).normal(0, 0.01, len(index))
    scores = np.tile(np.repeat([0.6, 0.5, 0.6, 0.7], 3), len(SETS)) + noise
    table = pd.DataFrame(dict.fromkeys(SCORERS, scores), index).reset_index()
    return table.assign(n_train=2, n_test=1)


@pytest.fixture(scope="module")
def tables(results):
    counts, tests = win_tie_loss(results, MODELS[0]), t_tests(results, MODELS[0])
    marked = summary(results, "exact_match", versus=MODELS[0])
    labels = pd.DataFrame({"age_band": ["<30", "30% & up"], "n_#": [1, 2]})
    return [
        summary(results, "exact_match").to_latex(caption="Exact match."),
        marked.to_latex(),
        marked.T.to_latex(),
        counts.to_latex(),
        pd.concat({"plain_test": counts, "again": counts}).to_latex(),
        tests.head(8).to_latex(index=False),
        tests.set_index(["rival", "metric"]).head(8).to_latex(),
        wilcoxon_tests(results, MODELS[0]).to_latex(),
        rank_tests(results, "exact_match").to_latex(),
        report(labels, labels).round(2).to_latex(),
    ]


def test_no_table_has_a_bare_underscore(tables):
    assert r"sub\_exact\_match" in tables[3]
    assert [text for text in tables if "_" in text.replace(r"\_", "")] == []


def test_a_name_is_kept_and_a_number_is_left_to_pandas(results):
    assert r"SLEM $\lambda$$\geq$1" in win_tie_loss(results, MODELS[0]).to_latex()
    assert "Größe " in summary(results, "exact_match").to_latex()
    table = rank_tests(results, "exact_match").assign(holm_p=0.125, friedman_p=0.5)
    options = {"float_format": "%.2f", "formatters": {"holm_p": "{:.1%}".format}, "index": False}
    assert "0.50 & 12.5%" in table.to_latex(columns=["friedman_p", "holm_p"], **options)


def test_other_scripts_are_left_to_the_document_and_no_signs_are_joined():
    text = report(["数据", "a--b?`"], ["数据", "a--b?`"]).to_latex()
    assert text.startswith(r"\begin{tabular}")
    assert "& 数据 &" in text
    assert "& a-{}-b?{}` &" in text


def test_a_data_set_may_have_the_name_of_the_last_row(results):
    assert summary(results, "exact_match").index.tolist() == [*SETS, "mean rank"]


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_every_table_compiles(tables, engine, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    page = "\n\n".join([start, *tables, r"\end{document}"])
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
