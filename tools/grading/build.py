"""Build an nbgrader course from the assignments' sources: masters and student versions."""

import argparse
import io
import logging
import os
import secrets
import sysconfig
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from tools.common import write_atomically
from tools.grading.cells import digest
from tools.grading.console import command
from tools.grading.course import COURSE, RECORD, handed_out
from tools.grading.files import read_record, set_aside, write_record
from tools.grading.masters import SOURCES, make_master


def choose_seed(course: Path, given: int | None) -> int:
    """Return the given seed, else the one of the last build, else a new random one."""
    if given is not None and given < 0:
        raise ValueError(f"The seed must be a whole number from 0 up, not {given}.")
    file = course / "seed.txt"
    stored = file.read_text(encoding="utf-8").strip() if file.exists() else None
    if given is None and stored is not None:
        if not stored.isdecimal():
            raise ValueError(f"{file} should hold a whole number. Set one with SEED=number.")
        return int(stored)
    if stored not in (None, str(given)):
        print(f"The seed was {stored}. `make grade` will now check every submission afresh.")
    return secrets.randbelow(10**9) if given is None else given


def built_files(course: Path) -> dict[str, str]:
    """Hash every file in the folders that a build replaces."""
    files = [path for part in ("source", "release") for path in (course / part).rglob("*")]
    return {
        path.relative_to(course).as_posix(): digest(path.read_bytes())
        for path in files
        if path.is_file() and ".ipynb_checkpoints" not in path.parts
    }


def release(course: Path, name: str) -> None:
    """Have nbgrader write the student version of a master."""
    # nbgrader runs `alembic`, which is installed with this Python but need not be on PATH.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if not path.startswith(scripts + os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path
    errors = io.StringIO()
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    log.addHandler(handler := logging.StreamHandler(errors))
    directory = CourseDirectory(root=str(course.resolve()), assignment_id=name)
    try:
        GenerateAssignment(coursedir=directory, force=True, log=log).start()
    except NbGraderException as error:
        raise ValueError(f"nbgrader cannot build {name}:\n{errors.getvalue() or error}") from None
    finally:
        log.removeHandler(handler)


def build(course: Path, seed: int | None = None, sources: Path = SOURCES) -> list[str]:
    """Write `source/` and `release/` under `course`, and return the assignments' names."""
    seed = choose_seed(course, seed)
    masters = {path.stem: make_master(path, seed) for path in sorted(sources.glob("[0-9]*.py"))}
    write_record(course / RECORD, handed_out(course))

    # Somebody may have worked in a built notebook. Only untouched files are thrown away.
    record = course / "built.json"
    as_built = read_record(record)
    for name, found in built_files(course).items():
        if as_built.get(name) == found:
            (course / name).unlink()
        else:
            kept = set_aside(course / name, course / "earlier")
            print(f"{name} was changed since the last build. It is kept as {kept}.")

    write_atomically(course / "seed.txt", f"{seed}\n")
    try:
        for name, master in masters.items():
            write_atomically(course / "source" / name / f"{name}.ipynb", nbformat.writes(master))
            release(course, name)
    finally:
        write_record(record, built_files(course))
    write_record(course / RECORD, handed_out(course))
    return list(masters)


@command
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="draws the hidden checks' inputs")
    parser.add_argument("--course", type=Path, default=COURSE, help="the folder to build in")
    options = parser.parse_args()
    names = build(options.course, options.seed)
    print("Hand out:")
    for name in names:
        print(f"  {options.course / 'release' / name / name}.ipynb")
    print(f"Keep the rest of {options.course} to yourself: it holds the solutions and the seed.")
