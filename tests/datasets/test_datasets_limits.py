"""Small files that stand for huge tables, and very long cells."""

import csv
import gzip
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from slem.datasets import load


def sparse_arff(path, n):
    attributes = "".join(f"@attribute a{j} real\n" for j in range(n))
    path.write_text(f"@relation 'r: -C 1'\n{attributes}@data\n" + "{0 1}\n" * n)


def sparse_mat(path, n):
    savemat(path, {"data": sparse.eye(n, format="csc"), "target": np.ones((n, 1))})


def refusal(path, *targets):
    """Return the message with which a file is refused, and the most bytes held until then."""
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"GB of memory.*SLEM_MEMORY_GB") as caught:
            load(path, *targets)
        return str(caught.value), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("write", "name"), [(sparse_arff, "a.arff"), (sparse_mat, "a.mat")])
def test_a_huge_sparse_table_is_refused_before_it_is_written_out(
    tmp_path, monkeypatch, write, name
):
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.1")
    write(tmp_path / name, 3_000)
    message, peak = refusal(tmp_path / name)
    assert "3,000 × 3,000" in message
    assert peak < 20e6


@pytest.mark.parametrize(("write", "name"), [(sparse_arff, "a.arff"), (sparse_mat, "a.mat")])
def test_the_limit_can_be_moved(tmp_path, monkeypatch, write, name):
    write(tmp_path / name, 300)
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.001")
    assert "300 × 300" in refusal(tmp_path / name)[0]
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.01")
    assert len(load(tmp_path / name).data) == 300


def test_a_huge_archive_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.2")
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"1,2\n" * 10**6) * 1000)
    message, peak = refusal(tmp_path / "a.gz", "y")
    assert "at least 25" in message
    assert peak < 25e6


def test_a_huge_compressed_variable_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.008")
    savemat(tmp_path / "a.mat", {"data": np.zeros((10**6, 1))}, do_compression=True)
    assert "1,000,000 × 1" in refusal(tmp_path / "a.mat")[0]


@pytest.mark.parametrize(
    ("row", "size"), [("1,2\n", "20,002 × 2"), ("1," + "a" * 98 + "\n", "2.0 MB")]
)
def test_a_large_csv_file_is_refused_with_its_size(tmp_path, monkeypatch, row, size):
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.005")
    (tmp_path / "a.csv").write_text("x,y\n" + row * 20_000)
    assert size in refusal(tmp_path / "a.csv", "y")[0]


@pytest.mark.parametrize(
    "header", ["x,y\n", "@relation r\n@attribute x string\n@attribute y {a}\n@data\n"]
)
@pytest.mark.parametrize(("unit", "quote"), [("ACGT", ""), ("so, on", '"'), ("12 3", '"')])
def test_a_cell_may_be_very_long(tmp_path, header, unit, quote):
    cell = unit * 50_000
    (tmp_path / "a").write_text(f"{header}{quote}{cell}{quote},a\nshort,a\n")
    before = csv.field_size_limit()
    assert load(tmp_path / "a", "y").data["x"].tolist() == [cell, "short"]
    assert csv.field_size_limit() == before


def test_a_message_shows_only_the_start_of_a_long_cell(tmp_path):
    (tmp_path / "a.csv").write_text(f"x,y\n1,a\n2,a\n{'z' * 200_000},a\n")
    with pytest.raises(ValueError, match="among numbers") as caught:
        load(tmp_path / "a.csv", "y")
    assert len(str(caught.value)) < 500
