"""Fetch the JavaScript that the book and the slides carry, so that they work without a network."""

import base64
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

from tools.common import ROOT


class Package(NamedTuple):
    """One release on npm, with its checksum and the files that we want of it."""

    name: str
    version: str
    sha512: str
    files: tuple[str, ...]


MATHJAX = Package(
    "mathjax",
    "3.2.2",
    "Bt+SSVU8eBG27zChVewOicYs7Xsdt40qm4+UpHyX7k0/O9NliPc+x77k1/FEsPsjKPZGJvtRZM1vO+geW0OhGw==",
    ("es5/tex-svg-full.js", "LICENSE"),
)
REVEAL = Package(
    "reveal.js",
    "5.2.1",
    "r7//6mIM5p34hFiDMvYfXgyjXqGRta+/psd9YtytsgRlrpRzFv4RbH76TXd2qD+7ZPZEbpBDhdRhJaFgfQ7zNQ==",
    ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"),
)


class Unavailable(ValueError):
    """npm is missing, or could not deliver."""


def fetch(package: Package, cache: Path = ROOT / ".cache") -> Path:
    """Return a folder that holds the package's files. Only the first call needs npm."""
    release = f"{package.name}-{package.version}"
    folder = cache / release
    if folder.exists():
        return folder
    if (npm := shutil.which("npm")) is None:
        raise Unavailable(f"npm is not installed, and is needed once to fetch {package.name}.")
    cache.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        wanted = f"{package.name}@{package.version}"
        command = [npm, "pack", wanted, "--fetch-retries=1", "--loglevel=error"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise Unavailable(f"npm could not fetch {wanted}:\n{done.stderr}")
        archive = Path(scratch, f"{release}.tgz")
        if hashlib.sha512(archive.read_bytes()).digest() != base64.b64decode(package.sha512):
            raise ValueError(f"npm delivered a {wanted} with the wrong checksum.")
        draft = Path(scratch, "draft")
        draft.mkdir()
        with tarfile.open(archive) as tar:
            for name in package.files:
                member = tar.extractfile(f"package/{name}")
                assert member is not None
                (draft / Path(name).name).write_bytes(member.read())
        if not folder.exists():  # another build may have been quicker
            draft.rename(folder)
    return folder
