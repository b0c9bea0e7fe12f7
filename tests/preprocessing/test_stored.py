"""Readings that today's rules refuse, and that a stored preprocessor keeps."""

import numpy as np
import pandas as pd

from slem._core.numerals import Notation
from slem._released.preprocessor import LenientDates, LenientNotation


def test_stored_dates_are_still_guessed_as_their_model_expects():
    cells = pd.Series(["02/01/70", "31/12/69 23:59 EST", "see note"])
    np.testing.assert_array_equal(LenientDates().read(cells), [86_400, -60, np.nan])


def test_a_stored_format_still_reads_long_month_names():
    stored = LenientDates(date_format="%b-%y %H:%M")
    assert stored.read(pd.Series(["January-70 00:01", "FEB-70 00:00"])).tolist() == [60, 2_678_400]


def test_a_stored_unit_may_be_left_out_but_not_changed():
    assert LenientNotation("mm").conflict(Notation("")) is None
    assert "'cm'" in LenientNotation("mm").conflict(Notation("cm"))
    assert "'%'" in LenientNotation("%").conflict(Notation(""))
