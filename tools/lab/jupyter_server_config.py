"""What JupyterLab does for the course, under `make lab` and on Binder alike."""

import sys
from pathlib import Path
from typing import Any

import nbformat

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1]))  # Jupyter runs this file by its path

from tools.chapters import BUILT_FROM, tidy  # noqa: E402
from tools.lab.learner import FIRST_PAGE, offer_assignments  # noqa: E402


def tidy_chapter(model: dict[str, Any], **_: Any) -> None:
    """Save a chapter as `make chapters` does, so that reading one leaves the clone as it was."""
    if model["type"] == "notebook" and BUILT_FROM in model["content"]["metadata"]:
        model["content"] = nbformat.from_dict(model["content"])
        tidy(model["content"])


c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.ContentsManager.pre_save_hook = tidy_chapter
c.LabApp.custom_css = True
# By itself, Jupyter looks for custom.css only in the reader's own settings folder.
c.ServerApp.tornado_settings.update({"static_custom_path": [str(HERE / "custom")]})
# As the default address, and not a file to open, it is also the one that the server prints.
c.ServerApp.default_url = c.LabApp.default_url = FIRST_PAGE

offer_assignments()
