"""`make lab`: open the course, with the whole checkout in reach. Arguments go to JupyterLab."""

import os
import sys

from tools.common import ROOT

folders = [str(ROOT / "tools" / "lab"), os.environ.get("JUPYTER_CONFIG_PATH")]
os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))

from jupyterlab.labapp import main  # noqa: E402  (Jupyter reads the variable on import)

main([f"--ServerApp.root_dir={ROOT}", *sys.argv[1:]])
