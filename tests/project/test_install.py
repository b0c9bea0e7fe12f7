"""The package installs from a wheel and from a git URL, and runs away from the checkout."""

import json
import shutil
import subprocess
import sys

import pytest

from tools.common import ROOT

# The dependencies come from this environment, and so does the build backend: no network is used.
PROGRAM = """
import json, pkgutil, sys
sys.path.insert(0, sys.argv[1])
import slem
from sklearn.pipeline import make_pipeline

for module in pkgutil.walk_packages(slem.__path__, "slem."):
    __import__(module.name)
X, Y = slem.datasets.load_penguins(return_X_y=True)
model = make_pipeline(slem.make_preprocessor(), slem.SLEMClassifier(random_state=0))
score = slem.hamming_score(Y[1::2], model.fit(X[::2], Y[::2]).predict(X[1::2]))
print(json.dumps([slem.__file__, score, len(slem.datasets.load_adult().data)]))
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A git repository with the checkout's present files."""
    if shutil.which("git") is None:
        pytest.skip("git is not on PATH")
    folder = tmp_path_factory.mktemp("project")
    for name in ("slem", "data", "tools"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "Copy"]):
        run("git", *settings, *step, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_package_runs_on_its_bundled_data(project, tmp_path, origin):
    if origin == "wheel":  # built from the source archive, which must therefore be complete too
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, cwd=project)
        (source,) = tmp_path.glob("*.whl")
    else:
        source = f"git+{project.as_uri()}"
    site = tmp_path / "site"
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    run(sys.executable, "-m", "pip", "install", *options, "--target", site, source, cwd=tmp_path)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["slem"]
    assert (site / "slem" / "py.typed").exists()

    location, score, rows = json.loads(run(sys.executable, "-I", "-c", PROGRAM, site, cwd=tmp_path))
    assert location == str(site / "slem" / "__init__.py")
    assert score > 0.7  # always giving each target's commonest class scores under 0.5
    assert rows == 18419
