"""MATLAB files in the layout of the authors' collection."""

import struct

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from slem.datasets import load

X = np.array([[0, 255], [1, 3], [1, 0], [0, 7]], dtype=np.uint8)
Y = np.array([[1, 2], [2, 1], [3, 1], [1, 1]], dtype=np.uint8)


def folds(*pairs):
    cells = np.empty((len(pairs), 1), dtype=object)
    cells[:, 0] = [{"train": train, "test": test} for train, test in pairs]
    return cells


@pytest.fixture
def write(tmp_path):
    def save(name="set.mat", **changes):
        variables = {
            "data": {"orig": X + 1, "norm": X},
            "target": Y,
            "idx_folds": folds(([1, 2, 3], [4]), ([4, 3], [2, 1])),
        } | changes
        kept = {key: value for key, value in variables.items() if value is not None}
        savemat(tmp_path / name, kept, appendmat=False, do_compression=True)
        return tmp_path / name

    return save


def as_lists(pairs):
    return [(train.tolist(), test.tolist()) for train, test in pairs]


@pytest.mark.parametrize("name", ["set.mat", "set"])
def test_norm_loads_as_floats_with_folds_from_zero(write, name):
    found = load(write(name))
    assert found.data.to_dict("list") == {"x1": [0, 1, 1, 0], "x2": [255, 3, 0, 7]}
    assert (found.data.dtypes == np.float64).all()
    assert found.target.to_dict("list") == {"y1": [1, 2, 3, 1], "y2": [2, 1, 1, 1]}
    assert (found.target.dtypes == np.int64).all()
    assert as_lists(found.folds) == [([0, 1, 2], [3]), ([3, 2], [1, 0])]


@pytest.mark.parametrize("data", [X, sparse.csc_matrix(X.astype(float)), X[:, :1]])
def test_a_plain_matrix_without_folds(write, data):
    found = load(write(data=data, target=Y[:, 0], idx_folds=None))
    np.testing.assert_array_equal(found.data, X[:, : data.shape[1]])
    assert found.target["y1"].tolist() == [1, 2, 3, 1]
    assert found.folds is None


def test_folds_follow_their_rows_when_one_is_dropped(write):
    target = Y.astype(float)
    target[1, 0] = np.nan
    with pytest.raises(ValueError, match=r"'y1' is missing .* row 2"):
        load(write(target=target))
    found = load(write(target=target), missing_targets="drop")
    assert found.data["x2"].tolist() == [255, 0, 7]
    assert as_lists(found.folds) == [([0, 1], [2]), ([2, 1], [0])]


def test_gaps_in_targets_are_kept_on_request(write):
    found = load(write(), missing_values=[3], missing_targets="keep")
    assert found.target["y1"].dtype == "Int64"
    assert found.target["y1"].dropna().to_dict() == {0: 1, 1: 2, 3: 1}
    assert as_lists(found.folds) == [([0, 1, 2], [3]), ([3, 2], [1, 0])]


@pytest.mark.parametrize("target", [Y, None, np.full((4, 2), np.nan)])
def test_new_rows_come_without_their_targets(write, target):
    found = load(write(target=target), targets=[])
    np.testing.assert_array_equal(found.data, X)
    assert found.target.shape == (4, 0)


@pytest.mark.parametrize("data", [X, X[:, :1], np.hstack([X, X, X])])
@pytest.mark.parametrize("target", [Y.T, sparse.csc_matrix(Y.T.astype(float))])
def test_a_target_with_one_column_an_example_is_turned(write, data, target):
    np.testing.assert_array_equal(load(write(data=data, target=target)).target, Y)


def test_data_and_target_that_may_both_be_on_their_side_are_refused(write):
    with pytest.raises(ValueError, match="each column may be an example"):
        load(write(data=X.T, target=Y.T, idx_folds=None))


def test_version_4_is_read(tmp_path):
    savemat(tmp_path / "set.mat", {"data": sparse.csc_matrix(X * 1.0), "target": Y}, format="4")
    found = load(tmp_path / "set.mat")
    np.testing.assert_array_equal(found.data, X)
    np.testing.assert_array_equal(found.target, Y)


@pytest.mark.parametrize(
    ("rows", "starts"),
    [
        ((1, 2, 0, 1, 4), (0, 2, 5)),
        ((1, 2, 0, 1, 2**30), (0, 2, 5)),
        ((-1, 2, 0, 1, 3), (0, 2, 5)),
        ((1, 2, 0, 1, 3), (0, 6, 5)),
        ((1, 2, 0, 1, 3), (1, 2, 5)),
        ((1, 2, 0, 1, 3), (0, 2, 2**30)),
    ],
)
def test_a_wrong_sparse_index_is_refused(tmp_path, rows, starts):
    path = tmp_path / "set.mat"
    savemat(path, {"data": sparse.csc_matrix(X * 1.0), "target": Y})
    content = path.read_bytes().replace(struct.pack("5i", 1, 2, 0, 1, 3), struct.pack("5i", *rows))
    path.write_bytes(content.replace(struct.pack("3i", 0, 2, 5), struct.pack("3i", *starts)))
    with pytest.raises(ValueError, match="damaged"):
        load(path)


def test_categorical_marks_a_feature(write):
    assert load(write(), categorical="x1").data.dtypes.astype(str).tolist() == [
        "category",
        "float64",
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"target": None}, "holds 'data', 'idx_folds'"),
        ({"data": {"orig": X}}, "field 'norm'"),
        ({"data": X.T}, r"\(2, 4\) and target \(4, 2\)"),
        ({"target": np.array(["a", "b", "c", "d"])}, "target must be a matrix of real numbers"),
        ({"idx_folds": folds(([0, 1], [2, 3]))}, "fold 1 .* from 1 to 4"),
        ({"idx_folds": folds(([1, 2], [2, 3]))}, "same row in train and test"),
        ({"idx_folds": np.array([1, 1, 2, 2])}, "field 'train'"),
    ],
)
def test_another_layout_is_refused_with_its_cause(write, changes, message):
    with pytest.raises(ValueError, match=message):
        load(write(**changes))


def test_a_file_cut_anywhere_says_so(write):
    path = write(idx_folds=None)
    content = path.read_bytes()
    for length in range(0, len(content), 7):
        path.write_bytes(content[:length])
        with pytest.raises(ValueError, match=r"truncated|is empty"):
            load(path)


def hdf5_under(version):
    header = f"MATLAB {version} MAT-file, HDF5 schema 1.00 .".encode().ljust(124) + b"\x00\x02IM"
    return header.ljust(512, b"\0") + b"\x89HDF\r\n\x1a\n"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (hdf5_under("7.3"), "HDF5"),
        (hdf5_under("7.0"), "HDF5"),
        (hdf5_under("5.0"), "HDF5"),
        (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"),
        (b"# Created by Octave 9.2.0\n# name: data\n# type: scalar\n1\n", "Octave's text"),
        (b"# name: data\r\n# type: scalar\r\n1\r\n", "Octave's text"),
        (b"Octave-1-L\0\4\0\0\0data", "Octave's binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("name", ["set.mat", "set"])
def test_other_formats_say_how_to_save_again(tmp_path, content, kind, name):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=rf"{kind}.*save\('new\.mat', '-v7'"):
        load(tmp_path / name)


def test_text_options_are_refused(write):
    with pytest.raises(ValueError, match="does not apply"):
        load(write(), decimal=",")
