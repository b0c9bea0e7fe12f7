"""The conda environment matches pyproject.toml, and Binder's builder accepts it."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.version import Version

from tools.common import ROOT


def lowest(requirement):
    return max(Version(part.version) for part in requirement.specifier if part.operator == ">=")


def test_binder_has_the_same_environment():
    assert (ROOT / "binder/environment.yml").read_bytes() == (ROOT / "environment.yml").read_bytes()


def test_the_environment_covers_the_package_and_the_course():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    python, *packages = lines
    assert Requirement(f"python{project['requires-python']}").specifier.contains(
        python.removeprefix("python=")
    )
    conda = {r.name.removesuffix("-base"): r for r in map(Requirement, packages)}
    for needed in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["course"]
    ):
        assert needed.name in conda
        assert lowest(conda[needed.name]) >= lowest(needed), needed.name


def test_repo2docker_would_build_the_environment_and_then_install_slem(tmp_path):
    shutil.copytree(ROOT / "binder", tmp_path / "binder")
    for name in ("environment.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan", str(tmp_path)]
    done = subprocess.run(
        [sys.executable, "-m", "repo2docker", *options], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    dockerfile = done.stdout
    assert dockerfile.index('--file "binder/environment.yml"') < dockerfile.index(
        "binder/postBuild"
    )
    assert 'R2D_ENTRYPOINT="${REPO_DIR}/binder/start"' in dockerfile


@pytest.mark.parametrize(("limit", "cpus"), [("", 1), ("1.0", 1), ("0.5", 1), ("2.0", 2)])
def test_binder_starts_with_the_cpus_that_it_grants(limit, cpus):
    code = (
        "import joblib, numpy, threadpoolctl;"
        "print(joblib.cpu_count(), *(p['num_threads'] for p in threadpoolctl.threadpool_info()))"
    )
    many = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "64")
    printed = subprocess.check_output(
        [ROOT / "binder" / "start", sys.executable, "-c", code],
        env={**os.environ, **many, "CPU_LIMIT": limit},
    )
    assert max(map(int, printed.split())) == cpus
