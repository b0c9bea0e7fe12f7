"""`make lab`: open chapter 0, with the whole checkout in reach. Arguments go to JupyterLab."""

import os
import sys

from tools.common import ROOT

folders = [str(ROOT / "tools" / "lab"), os.environ.get("JUPYTER_CONFIG_PATH")]
os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))

from jupyterlab.labapp import main  # noqa: E402  (Jupyter reads the variable on import)

# As the default address, and not a file to open, it is also the one that the server prints.
FIRST_PAGE = "/lab/tree/notebooks/00_start_here.ipynb"
main([f"--ServerApp.root_dir={ROOT}", f"--LabApp.default_url={FIRST_PAGE}", *sys.argv[1:]])
