"""A file damaged at random is read as a sound table or refused with a ValueError."""

import gzip
import io
import random

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from slem.datasets import load

CSV = """\
Birds;;;;
bill;price;note;kind;ring
39,1 mm;"1.200,50 €";"seen; twice";Adélie;1
46,5 mm;(810 €);NA;Gentoo;2
-;3 €;;Gentoo;?
""".encode()
ARFF = b"""\
@relation 'birds: -C 2'
@attribute kind {Adelie,'King penguin'}
@attribute ring {1,2}
@attribute bill real % in mm
@attribute note string
@data
Adelie,1,39.5,'it\\'s'
'King penguin'\t?\t-\tb
{1 2, 2 46.5, 3 c}
"""
X = np.array([[0, 2.5], [1, 3], [1, 0], [0, 7]])


def mat():
    buffer = io.BytesIO()
    savemat(buffer, {"data": sparse.csc_matrix(X), "target": np.uint8(X > 0)}, format="4")
    return buffer.getvalue()


# Later MATLAB formats are left out: SciPy's compiled reader trusts their bytes, and can crash.
FILES = {
    "table.csv": (CSV, ["kind", "ring"]),
    "new rows.csv": (CSV, []),
    "table.csv.gz": (gzip.compress(CSV, mtime=0), ["kind", "ring"]),
    "table.arff": (ARFF, None),
    "version 4.mat": (mat(), None),
}


def mutate(content, rng):
    """Overwrite, insert, remove or repeat a few bytes, or cut the file short."""
    content = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content) + 1)
        byte = rng.choice([rng.randbytes(1), rng.choice(b"\0\1\xff\n\t ,;'\"{}%?()-9").to_bytes()])
        edits = [(1, byte), (0, byte), (3, b""), (0, content[at : at + 9]), (len(content), b"")]
        ((length, new),) = rng.choices(edits, weights=[12, 3, 2, 2, 1])
        content[at : at + length] = new
    return content


def loads(path, targets):
    """Say whether a file is read, and check the table if it is."""
    try:
        found = load(path, targets, missing_values="-", missing_targets="keep")
    except ValueError as error:
        assert str(error).startswith(path.name)
        return False
    assert found.data.size and found.data.index.equals(found.target.index)
    assert not np.isinf(found.data.select_dtypes("number")).any(axis=None)
    assert found.target.notna().any().all()
    return True


@pytest.mark.parametrize("name", FILES)
def test_damage_gives_a_table_or_a_value_error(tmp_path, monkeypatch, name):
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.1")
    (content, targets), path, rng = FILES[name], tmp_path / name, random.Random(0)
    path.write_bytes(content)
    assert loads(path, targets)
    outcomes = set()
    for _ in range(80):
        path.write_bytes(mutate(content, rng))
        outcomes.add(loads(path, targets))
    assert False in outcomes
