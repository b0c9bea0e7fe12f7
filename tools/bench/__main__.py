"""Run the benchmarks and print each figure beside its target."""

import argparse
import os
import platform

from tools.bench import course, decisions, grading, imputation, published, text, tuned, unlike

# Each benchmark is a function that yields `Figure`s.
BENCHMARKS = {
    "pursuit": published.pursuit,
    "linear": published.linear,
    "kernel": published.kernel,
    "tuned": tuned.tuned,
    "unlike": unlike.unlike,
    "extras": tuned.extras,
    "wide": tuned.wide,
    "text": text.text,
    "embeddings": text.embeddings,
    "growth": tuned.growth,
    "sparse": tuned.tall_and_sparse,
    "draws": decisions.draws,
    "triage": decisions.triage,
    "dependent": decisions.dependent,
    "jobs": decisions.jobs,
    "intervals": imputation.intervals,
    "survey": imputation.survey,
    "course": course.course,
    "grading": grading.grading,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = 0
    for name in names:
        for figure in BENCHMARKS[name]():
            print(figure, flush=True)
            missed += not figure.met
    if missed:
        raise SystemExit(f"Targets missed: {missed}. Was the machine busy with something else?")


if __name__ == "__main__":
    main()
