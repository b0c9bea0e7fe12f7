import re

import pytest

import slem
import slem.baselines
import slem.evaluation
from tests.project.examples import WHOLE_PROGRAMS, examples, run_first_example
from tools.common import ROOT


@pytest.mark.filterwarnings("error")
def test_the_readme_example_runs_and_learns(capsys):
    namespace = run_first_example("README.md")
    hamming, exact = map(float, capsys.readouterr().out.split())
    assert hamming > 0.8
    assert exact > 0.5
    assert namespace["predicted"].index.equals(namespace["Y_test"].index)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", [page for page in WHOLE_PROGRAMS if page != "README.md"])
def test_a_pages_first_example_runs_without_a_warning(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert run_first_example(page).keys() & {"X", "birds", "results"}


@pytest.mark.filterwarnings("ignore:With a code of length")
@pytest.mark.parametrize("example", examples("docs/api.md"))
def test_the_api_pages_examples_make_models_that_fit(example):
    imports, _, expression = example.strip().rpartition("\n\n")
    namespace = {"slem": slem}
    exec(imports, namespace)
    X, Y = slem.datasets.make_mdc(60, random_state=0)
    assert eval(expression, namespace).fit(X, Y).predict(X).shape == Y.shape


@pytest.mark.parametrize(
    "module", [slem, slem.datasets, slem.baselines, slem.evaluation, slem.decisions]
)
def test_the_api_page_names_everything_public(module):
    words = set(re.findall(r"\w+", (ROOT / "docs/api.md").read_text(encoding="utf-8")))
    assert set(module.__all__) <= words


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_the_manuals_links_lead_to_files_and_headings():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / name if name else page
            has_anchor = anchor and target.suffix == ".md"
            if not target.exists() or (has_anchor and anchor not in headings(target)):
                broken.append((page.name, name, anchor))
    assert broken == []
