"""Every way to set the course up installs from the lock, and Binder's builder accepts its files."""

import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.common import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LOCK = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
PINS = [Requirement(line) for line in LOCK if not line.startswith("#")]


def version_of(pin):
    (specifier,) = pin.specifier
    assert specifier.operator == "==", pin
    return specifier.version


def test_the_lock_holds_versions_and_no_addresses():
    assert all(version_of(pin) for pin in PINS)
    assert [line for line in LOCK if "/" in line] == []


def test_the_lock_gives_each_requirement_one_version_in_its_range_on_every_python():
    extras = PROJECT["optional-dependencies"]
    lists = [PROJECT["dependencies"], *(extras[name] for name in extras if name != "embeddings")]
    for needed in (Requirement(line) for lines in lists for line in lines):
        if needed.name != "slem":
            found = [version_of(pin) for pin in PINS if pin.name == canonicalize_name(needed.name)]
            assert len(found) == 1, f"run: make lock ONLY={needed.name}"
            assert found[0] in needed.specifier, f"run: make lock ONLY={needed.name}"


def test_the_packages_own_requirements_are_open_ranges():
    for needed in map(Requirement, PROJECT["dependencies"]):
        assert [part.operator for part in needed.specifier] == [">="], needed


def test_the_libraries_that_print_the_chapters_outputs_are_the_locked_ones():
    installed = {canonicalize_name(found.name): found.version for found in distributions()}
    locked = {pin.name: version_of(pin) for pin in PINS}
    for name in ("numpy", "pandas", "scikit-learn", "scipy"):
        assert installed[name] == locked[name], "install with: pip install -c constraints.txt"


def test_conda_and_binder_ask_for_one_python_that_slem_supports():
    files = [ROOT / "environment.yml", ROOT / "binder/environment.yml"]
    (python,) = {yaml.safe_load(path.read_bytes())["dependencies"][0] for path in files}
    supported = Requirement(f"python{PROJECT['requires-python']}").specifier
    assert python.removeprefix("python=") in supported


@pytest.mark.parametrize("name", ["Makefile", "README.md", "binder/postBuild", "environment.yml"])
def test_each_way_to_set_up_the_course_names_the_lock(name):
    assert "constraints.txt" in (ROOT / name).read_text(encoding="utf-8")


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
