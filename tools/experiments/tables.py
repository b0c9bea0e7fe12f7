"""Fill the tables of docs/results.md and the README from data/results.

A table called `name` goes between the lines `<!-- name -->` and `<!-- /name -->`.
"""

import re
import warnings
from itertools import pairwise
from pathlib import Path

import pandas as pd

from slem import SCORERS
from slem.evaluation import wilcoxon_tests, win_tie_loss
from tools.common import ROOT
from tools.experiments import results
from tools.experiments.models import BLOCKS, MODELS

PAGES = [ROOT / "docs" / "results.md", ROOT / "README.md"]
TITLES = dict(zip(SCORERS, ["Hamming score", "Exact match", "Sub-exact match"], strict=True))
TOTALS = {**TITLES, "total": "Total"}
BASELINES = ["BR", "CP", "BCC", "ESC", "gMML"]
REFERENCES = ["Majority", "Logistic", "Forest", "Boosting"]
ONE_CHANGE_AT_A_TIME = ["SLEM", "SLEM no V-hat", "SLEM joint", "SLEM orthogonal", "BR kernel"]
HEADLINE_SETS = ["Jura", "Rf1", "Adult"]


def markdown(table: pd.DataFrame, corner: str) -> str:
    """Lay out a table, with its index as the first column."""
    rows = [[corner, *table.columns], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def without_stand_ins(table: pd.DataFrame) -> pd.DataFrame:
    """Leave out each rebuilt set whose original is there too, so that it does not count twice."""
    originals = [f"{name}-rebuilt" for name in table["dataset"].unique()]
    return table[~table["dataset"].isin(originals)]


def means(folds: pd.DataFrame, column: str) -> pd.DataFrame:
    """Average over folds: models by data sets, NaN where any fold failed or none was run."""
    scores = folds[column].where(folds["error"] == "").groupby([folds["model"], folds["dataset"]])
    table = scores.agg(lambda values: values.mean(skipna=False)).unstack()
    order = [name for name in MODELS if name in table.index]
    return table.reindex(index=order, columns=folds["dataset"].unique())


def score_table(folds: pd.DataFrame, metric: str) -> str:
    """Show each mean score, with a data set's best in bold."""
    table = means(folds, metric).round(3)
    text = table.map("{:.3f}".format)
    return markdown(
        text.mask(table == table.max(), "**" + text + "**").mask(table.isna(), "–"), "Model"
    )


def headline(folds: pd.DataFrame) -> str:
    """Show the recommended estimator, the published method and its peers on a few sets."""
    rows = {
        "`SLEMClassifierCV`, told the metric": ("SLEM-CV Hamming", "SLEM-CV exact"),
        "SLEM as published": ("SLEM", "SLEM"),
        "Logistic regression, one a target": ("Logistic", "Logistic"),
        "Random forest": ("Forest", "Forest"),
        "Gradient boosting, 50 rounds a target": ("Boosting", "Boosting"),
    }
    hamming, exact = means(folds, "hamming_score"), means(folds, "exact_match")
    lines = {}
    for label, (first, second) in rows.items():
        if first in hamming.index and second in exact.index:
            pair = pd.DataFrame([hamming.loc[first], exact.loc[second]])
            shown = pair.filter(HEADLINE_SETS)
            shown[f"Mean of {pair.shape[1]} sets"] = pair.mean(axis=1, skipna=False)
            lines[label] = shown.map("{:.3f}".format).replace("nan", "–").agg(" / ".join)
    return markdown(pd.DataFrame(lines).T, "Hamming score / exact match")


def beside_the_paper(folds: pd.DataFrame, paper: pd.DataFrame) -> str:
    """Show our win/tie/loss counts, with the paper's in brackets."""
    ours = win_tie_loss(folds, "SLEM", BASELINES, corrected=False)
    return markdown((ours + " (" + paper.loc[BASELINES].T + ")").rename(TOTALS), "SLEM against")


def controls(folds: pd.DataFrame) -> str:
    """Show total wins, ties and losses for each variant of SLEM against each rival."""
    variants = ["SLEM", "SLEM linear", "SLEM orthogonal"]
    rivals = [*BASELINES, *(name for name in MODELS if name.endswith(" kernel"))]
    rivals += [name for name in REFERENCES if name in set(folds["model"])]
    table = pd.DataFrame(
        {name: win_tie_loss(folds, name, rivals).loc["total"] for name in variants}
    )
    return markdown(table, "Rival")


def ablations(folds: pd.DataFrame, paper: pd.DataFrame) -> str:
    """Show the Wilcoxon tests, with the paper's where it has them."""
    lines = {}
    for model, rival in [("SLEM", "DeV1"), ("SLEM", "DeV2"), *pairwise(ONE_CHANGE_AT_A_TIME)]:
        lines[f"{model} against {rival}"] = [
            f"{test.outcome} (p = {test.p:.2g}), {test.ahead}:{test.behind}"
            for test in wilcoxon_tests(folds, model, [rival]).itertuples()
        ]
        if rival in paper.index:
            lines[f"{model} against {rival}, in the paper"] = paper.loc[
                rival, list(TITLES)
            ].tolist()
    return markdown(pd.DataFrame(lines, list(TITLES.values())).T, "Comparison")


def failures(folds: pd.DataFrame) -> str:
    """List what failed or was infeasible, with the first fold's reason."""
    failed = folds[folds["error"] != ""].groupby(["model", "dataset"])["error"]
    table = failed.agg(["count", "first"]).reset_index("dataset")
    table["first"] = [
        reason.split(". ")[0].removeprefix("ValueError: ") for reason in table["first"]
    ]
    return markdown(table.set_axis(["Data set", "Folds", "Reason"], axis=1), "Model")


def draw_ranges(draws: pd.DataFrame) -> str:
    """Show the lowest and highest ten-fold mean over the draws of A."""
    scores = draws.groupby(["dataset", "model"])[list(TITLES)].mean().groupby("dataset")
    low, high = (table.map("{:.3f}".format) for table in (scores.min(), scores.max()))
    return markdown((low + " to " + high).rename(columns=TITLES), "Data set")


def time_order(folds: pd.DataFrame, blocks: pd.DataFrame) -> str:
    """Show two scores under shuffled folds, beside those under blocks of consecutive rows."""
    columns = {}
    for name in blocks["dataset"].unique():
        for kind, table in (("shuffled", folds), ("blocks", blocks)):
            pair = [means(table, metric)[name] for metric in ("hamming_score", "exact_match")]
            text = pd.concat(pair, axis=1).reindex(list(BLOCKS)).map("{:.3f}".format)
            columns[f"{name}, {kind}"] = text.agg(" / ".join, axis=1)
    return markdown(pd.DataFrame(columns), "Model")


def environments(runs: pd.DataFrame) -> str:
    """List each combination of versions and processor that is behind some result."""
    used = runs.drop(columns=["dataset", "model", "code"]).astype(str).drop_duplicates()
    return markdown(used.set_index("processor"), "Processor")


def render(folder: Path = results.RESULTS) -> dict[str, str]:
    """Return every table by name."""
    sets = without_stand_ins(results.read("datasets", folder)).sort_values("rows")
    folds = sets[["dataset"]].merge(results.read("folds", folder))
    paper = results.read("paper", folder).set_index("rival")
    sets = sets.drop(columns="digest").set_index("dataset")
    sets.columns = ["Rows", "Features", "Targets", "Classes", "Class vectors", "Folds"]
    shapes = results.read("shapes", folder).set_index("shape_of")
    shapes.columns = ["Rows", "Features", "Targets", "Peak memory, GB", "CPU seconds"]
    seconds = means(folds, "cpu_seconds")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Left out of")  # the table of failures says it
        counts = {"t-tests": beside_the_paper(folds, paper), "controls": controls(folds)}
    return {
        "headline": headline(folds),
        "datasets": markdown(sets, "Data set"),
        **{metric: score_table(folds, metric) for metric in SCORERS},
        **counts,
        "ablations": ablations(folds, paper),
        "draws": draw_ranges(without_stand_ins(results.read("draws", folder))),
        "blocks": time_order(folds, without_stand_ins(results.read("blocks", folder))),
        "failures": failures(folds),
        "seconds": markdown(seconds.map("{:.2f}".format).mask(seconds.isna(), "–"), "Model"),
        "total time": f"All of it took {folds['cpu_seconds'].sum() / 60:.0f} minutes of CPU time.",
        "shapes": markdown(shapes, "Synthetic, in the shape of"),
        "environments": environments(results.read("runs", folder)),
    }


def fill(page: str, tables: dict[str, str]) -> str:
    """Put each table between its two marker lines, wherever the page has them."""
    for name, table in tables.items():
        start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
        block = f"{start}\n\n{table}\n\n{end}".replace("\\", r"\\")
        page = re.sub(f"^{start}$.*?^{end}$", block, page, flags=re.DOTALL | re.MULTILINE)
    return page


def main() -> None:
    tables = render()
    for path in PAGES:
        old = path.read_text(encoding="utf-8")
        if (new := fill(old, tables)) != old:
            path.write_text(new, encoding="utf-8", newline="\n")
            print(f"Updated {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
