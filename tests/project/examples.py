"""The manual's Python examples. As a program, this runs those that need only a plain install."""

import re

from tools.common import ROOT

WHOLE_PROGRAMS = ("README.md", "docs/data.md", "docs/evaluation.md", "docs/tuning.md")


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def run_first_example(page):
    """Run a page's first example, and return its variables."""
    variables = {}
    exec(examples(page)[0], variables)
    if "results" in variables:  # compare catches what a fold raises, and puts it in its table
        assert set(variables["results"][["warning", "error"]].stack()) == {""}, variables["results"]
    return variables


if __name__ == "__main__":
    for page in WHOLE_PROGRAMS:
        print(f"Running the first example of {page}", flush=True)
        run_first_example(page)
