"""What a learner finds on opening JupyterLab: a first page, and the assignments."""

from pathlib import Path

from tools.common import ROOT, write_atomically
from tools.grading.masters import student_versions

NOTEBOOKS = ROOT / "notebooks"
FIRST_PAGE = "/lab/tree/notebooks/slem_in_an_hour.ipynb"


def offer_assignments(folder: Path = NOTEBOOKS / "my_assignments") -> None:
    """Write each assignment's student version, unless its file exists and so may hold work."""
    for name, notebook in student_versions().items():
        if not (folder / name).exists():
            write_atomically(folder / name, notebook)
