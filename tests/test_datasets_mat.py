"""MATLAB files in the layout of the authors' collection."""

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
    for length in range(len(content)):
        path.write_bytes(content[:length])
        with pytest.raises(ValueError, match=r"truncated|is empty"):
            load(path)


def test_version_7_3_says_how_to_save_again(tmp_path):
    path = tmp_path / "set.mat"
    header = b"MATLAB 7.3 MAT-file, HDF5 schema 1.00 .".ljust(124) + b"\x00\x02IM"
    path.write_bytes(header.ljust(512, b"\0") + b"\x89HDF\r\n\x1a\n")
    with pytest.raises(ValueError, match=r"v7\.3.*save\('new\.mat', '-v7'"):
        load(path)


def test_text_options_are_refused(write):
    with pytest.raises(ValueError, match="do not apply"):
        load(write(), decimal=",")
