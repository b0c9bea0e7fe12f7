"""Dates, however a form or a person writes them, and text that only looks like them."""

import numpy as np
import pandas as pd
import pytest

from tests.preprocessing.columns import line_learns, prepared

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

HOURS = pd.Series(
    pd.Timestamp("2019-01-01")
    + pd.to_timedelta(np.random.default_rng(0).integers(30_000, size=600), unit="h")
)
DAYS = HOURS.dt.normalize()


@pytest.mark.parametrize(
    ("column", "y"),
    [
        (DAYS, DAYS > "2020-06-01"),
        (DAYS, DAYS.dt.day_of_week >= 5),
        (DAYS, DAYS.dt.month.isin([12, 1, 2])),
        (HOURS, HOURS.dt.hour.between(9, 17)),
        (HOURS.dt.time, HOURS.dt.hour.between(9, 17)),
        (
            local := HOURS.dt.tz_localize("UTC").dt.tz_convert("Europe/Paris"),
            local.dt.hour.between(9, 17),
        ),
    ],
)
def test_a_line_can_read_the_calendar(column, y):
    assert line_learns(column, y)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%d/%m/%Y",
        "%m/%d/%y %I:%M %p",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%d. %m. %Y",
        "%d.%m.%y, %H:%M Uhr",
        "%d-%m-%y",
        "%m.%d.%Y",
        "%Y/%m/%d %I:%M:%S %p GMT",
        "%m/%d/%Y %H:%M EST",
        "%Y-%m-%d %H:%M:%S.%f CEST",
        "%Y-%m-%d %H:%M Europe/Oslo",
        "%H:%M %d/%m/%Y",
        "%d%b%Y",
        "%Y年%m月%d日 %H:%M",
        "%b %d, %Y at %I:%M\u202f%p",
        "%a %b %d %H:%M:%S PST %Y",
        "%B %d, %Y",
        "%A, %B %d, %Y",
        "%a %d %b %Y",
        "%A, %d %B %Y %H:%M:%S",
    ],
)
def test_dates_as_text_are_dates(form):
    dates = (HOURS if "%M" in form else DAYS).mask(HOURS.index == 3)
    text = dates.dt.strftime(form).fillna("NA")
    pd.testing.assert_frame_equal(prepared(text), prepared(dates))
    for new in (text[:1], dates[:1], dates[:1].astype(str)):
        pd.testing.assert_frame_equal(prepared(text, new), prepared(dates)[:1])
    with pytest.warns(UserWarning, match=r"'c' holds dates.*'soon'.*gaps"):
        found = prepared(text, [text[0], "soon"])
    pd.testing.assert_frame_equal(found, prepared(text, [text[0], None]))


def test_short_and_long_month_names_are_one_format():
    training, later = ["3 May 2020", "20 May 2020"], ["3 June 2020", "3 Jun 2020", "3 Sept 2020"]
    assert prepared(training, later)["c"].tolist() == pytest.approx([31 / 17, 31 / 17, 123 / 17])


def test_a_month_with_a_short_year():
    with pytest.warns(UserWarning, match="'Jan-20'.*a month and a year"):
        found = prepared(["Jan-20", "Feb-20", "Mar-20"])
    assert found["c"].tolist() == pytest.approx([0, 31 / 60, 1])


def test_a_stored_format_still_reads_long_month_names():
    stored = FormattedDates(date_format="%b-%y %H:%M")
    assert stored.read(pd.Series(["January-70 00:01", "FEB-70 00:00"])).tolist() == [60, 2_678_400]


def test_a_weekday_before_a_bare_time_is_kept():
    assert list(prepared(["Mon 12:30", "Tue 12:30"])) == ["c=Mon 12:30", "c=Tue 12:30"]


def test_a_date_that_stands_for_never():
    assert prepared(["2020-01-01", "9999-12-31"])["c"].tolist() == [0, 1]


def assert_read_as(text, iso, training=("2024-01-01", "2024-12-31 12:00")):
    """Compare two spellings of some new rows."""
    training = list(training)
    pd.testing.assert_frame_equal(prepared(training, text), prepared(training, iso))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024/05/03 9:15:00 AM GMT+1", "2024-05-03 08:15"),
        ("2024/05/03 9:15:00 p.m. GMT-5", "2024-05-04 02:15"),
        ("2024/05/03 9:15:00 p.\xa0m. GMT-5", "2024-05-04 02:15"),
        ("2024/05/03 12:15:00 a. m. GMT+2", "2024-05-02 22:15"),
        ("2024/05/03 12:15:00 AM UTC+05:30", "2024-05-02 18:45"),
        ("Fri May 03 2024 09:15:00 GMT+0200 (Central European Summer Time)", "2024-05-03 07:15"),
        ("Fri, 3 May 2024 09:15:00 -0400", "2024-05-03 13:15"),
        ("05/23/2024 09:15 EST", "2024-05-23 09:15"),
        ("Thurs 2nd of May 2024", "2024-05-02"),
        ("03.05.24", "2024-05-03"),
        ("03.05.69", "1969-05-03"),
        ("3 May 68", "2068-05-03"),
        ("May 2024", "2024-05-01"),
        ("31/12/9999", "9999-12-31"),
    ],
)
def test_a_date_worked_by_hand(written, meant):
    assert_read_as([written], [meant])


def test_the_machines_own_zone_has_no_say(monkeypatch):
    monkeypatch.setattr("time.tzname", ("EST", "EDT"))
    assert_read_as(["2024/05/03 09:15 EST"], ["2024-05-03 09:15"])


@pytest.mark.parametrize("day", ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y"])
def test_one_column_may_mix_forms(day):
    forms = np.resize([day, f"{day} %H:%M", "%Y-%m-%d %H:%M", "%d %B %Y %I:%M %p"], len(HOURS))
    text = [time.strftime(form) for time, form in zip(HOURS, forms, strict=True)]
    pd.testing.assert_frame_equal(prepared(text), prepared(HOURS.mask(forms == day, DAYS)))


@pytest.mark.parametrize(
    "stray", ["see note", "-", "999", "May", "5 May", "10:15", "31/02/2020", "05/13/2020", "today"]
)
def test_a_stray_cell_is_a_gap_with_one_warning_that_quotes_it(stray):
    text = DAYS.dt.strftime("%d/%m/%Y").mask(DAYS.index == 0, stray)
    with pytest.warns(UserWarning, match=f"'c'.*{stray!r}.*gaps") as caught:
        found = prepared(text, text[1:])
    assert len(caught) == 1
    pd.testing.assert_frame_equal(found, prepared(DAYS.mask(DAYS.index == 0), DAYS[1:]))


def test_a_word_may_fill_most_of_a_column_of_dates():
    dates = DAYS.where(DAYS.index % 3 == 0)
    with pytest.warns(UserWarning, match="'never'"):
        found = prepared(dates.dt.strftime("%d %b %Y").fillna("never"))
    pd.testing.assert_frame_equal(found, prepared(dates))


def test_dates_that_fit_either_order_are_read_day_first_with_a_warning():
    with pytest.warns(UserWarning, match=r"'03/05/2024'.*day first.*format='mixed'"):
        found = prepared(["03/05/2024", "07/05/2024 12:00", "04/05/2024"])
    assert found["c"].tolist() == pytest.approx([0, 1, 1 / 4.5])


def test_a_later_file_keeps_the_order_of_training_or_else_shows_its_own():
    assert_read_as(["03/05/2024"], ["2024-03-05"], training=["01/13/2024", "12/31/2024"])
    assert_read_as(["03/05/2024", "03/15/2024"], ["2024-03-05", "2024-03-15"])
    with pytest.warns(UserWarning, match="day first"):
        assert_read_as(["03/05/2024"], ["2024-05-03"])


def test_a_column_of_times_has_strays_too():
    with pytest.warns(UserWarning, match="'late'"):
        found = prepared(["9:00 AM", "13:00", "10:00:00", "late"])
    assert found["c"].tolist() == [0, 1, 0.25, 0.25]


@pytest.mark.parametrize(
    "values",
    [
        [f"{a}.{b}.{c}" for a in (1, 2) for b in (1, 2, 3) for c in range(8, 30)],
        [f"{year}-{year % 100 + 1:02}" for year in range(2001, 2013)],
        [f"{minutes}:30" for minutes in range(15, 30)],
        [f"10.1.{n}.5" for n in range(10, 25)],
        ["1,3,5", "2,4,12", "1,2,10"],
        ["9:00-17:00", "8:00-16:00"],
        ["5 May", "7 June"],
        ["May", "June", "Monday"],
        ["2020-01-01", "before", "after"],
    ],
)
def test_codes_that_resemble_dates_stay_categories(values):
    assert list(prepared(values * 3)) == [f"c={value}" for value in sorted(values)]


def test_slips_that_resemble_codes_do_not_make_whole_dates_categories():
    with pytest.warns(UserWarning, match="'3/5'.*gaps"):
        found = prepared(["13/05/2024", "15/05/2024", "3/5", "17/05/2024"])
    assert found["c"].tolist() == pytest.approx([0, 0.5, 0.5, 1])


@pytest.mark.parametrize(
    "form",
    ["%d.%m.%Y klo %H.%M", "%d %m %Y", "%d de enero de %Y", "Montag, %d. Mai %Y", "%Y%m%dT%H%M%S"],
)
def test_dates_that_cannot_be_read_do_not_become_words_in_silence(form):
    with pytest.warns(UserWarning, match="'c' holds unknown dates"):
        prepared(HOURS.dt.strftime(form))
