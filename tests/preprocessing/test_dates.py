"""Dates, however a form or a person writes them, and text that only looks like them."""

import numpy as np
import pandas as pd
import pytest

from slem import make_preprocessor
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
        "%d-%b-%y",
        "%Y%m%dT%H%M%S",
        "%Y年%m月%d日 %H:%M",
        "%b %d, %Y at %I:%M\u202f%p",
        "%a %b %d %H:%M:%S PST %Y",
        "%a %b %e %H:%M:%S %Y",
        "%B %d, %Y",
        "%A, %B %d, %Y",
        "%a %d %b %Y",
        "%A, %d %B %Y %H:%M:%S",
    ],
)
def test_dates_as_text_are_dates(form):
    dates = (HOURS if "%M" in form else DAYS).mask(HOURS.index == 3)[:100]
    text = dates.dt.strftime(form).fillna("NA")
    expected = prepared(dates)
    pd.testing.assert_frame_equal(prepared(text), expected)
    pd.testing.assert_frame_equal(prepared(text, text[:1]), expected[:1])


def test_a_later_table_may_hold_typed_or_iso_dates():
    text = DAYS.dt.strftime("%d/%m/%Y")
    for new in (DAYS[:1], DAYS[:1].astype(str), DAYS[:1].dt.date):
        pd.testing.assert_frame_equal(prepared(text, new), prepared(DAYS)[:1])


def test_short_and_long_month_names_are_one_format():
    training, later = ["3 May 2020", "20 May 2020"], ["3 June 2020", "3 Jun 2020", "3 Sept 2020"]
    assert prepared(training, later)["c"].tolist() == pytest.approx([31 / 17, 31 / 17, 123 / 17])


@pytest.mark.parametrize("form", ["%b-%y", "%m.%Y", "%m/%Y", "%Y-%m", "%B %Y"])
def test_months_are_dates(form):
    months = pd.date_range("2019-01-01", periods=30, freq="MS")
    pd.testing.assert_frame_equal(prepared(months.strftime(form)), prepared(months))


def test_times_of_day_with_offsets():
    found = prepared(["09:15:00+03:00", "09:15:00+02:00", "10:15:00Z"])
    assert found["c"].tolist() == pytest.approx([0, 0.25, 1])


def test_a_weekday_before_a_bare_time_is_kept():
    assert list(prepared(["Mon 12:30", "Tue 12:30"])) == ["c=Mon 12:30", "c=Tue 12:30"]


def test_a_date_that_stands_for_never():
    assert prepared(["2020-01-01", "9999-12-31"])["c"].tolist() == [0, 1]


def assert_read_as(text, iso, training=("2024-01-01", "2024-12-31 12:00")):
    """Compare two spellings of some new rows."""
    if iso[0].endswith("Z"):
        training = pd.to_datetime(list(training), format="ISO8601", utc=True)
    training = list(training)
    pd.testing.assert_frame_equal(prepared(training, text), prepared(training, iso))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024/05/03 9:15:00 AM GMT+1", "2024-05-03 08:15Z"),
        ("2024/05/03 9:15:00 p.m. GMT-5", "2024-05-04 02:15Z"),
        ("2024/05/03 9:15:00 p.\xa0m. GMT-5", "2024-05-04 02:15Z"),
        ("2024/05/03 12:15:00 a. m. GMT+2", "2024-05-02 22:15Z"),
        ("2024/05/03 12:15:00 AM UTC+05:30", "2024-05-02 18:45Z"),
        ("Fri May 03 2024 09:15:00 GMT+0200 (Central European Summer Time)", "2024-05-03 07:15Z"),
        ("Fri, 3 May 2024 09:15:00 -0400", "2024-05-03 13:15Z"),
        ("Thurs 2nd of May 2024", "2024-05-02"),
        ("03.05.24", "2024-05-03"),
        ("03.05.70", "1970-05-03"),
        ("3 May 39", "2039-05-03"),
        ("May 2024", "2024-05-01"),
        ("31/12/9999", "9999-12-31"),
    ],
)
def test_a_date_worked_by_hand(written, meant):
    assert_read_as([written], [meant])


@pytest.mark.parametrize("day", ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y"])
def test_one_column_may_mix_forms(day):
    forms = np.resize([day, f"{day} %H:%M", "%Y-%m-%d %H:%M", "%d %B %Y %I:%M %p"], len(HOURS))
    text = [time.strftime(form) for time, form in zip(HOURS, forms, strict=True)]
    pd.testing.assert_frame_equal(prepared(text), prepared(HOURS.mask(forms == day, DAYS)))


@pytest.mark.parametrize(
    "stray", ["see note", "-", "999", "10:15", "31/02/2020", "05/13/2020", "13/05/2020 10.05"]
)
def test_a_stray_cell_is_refused_in_training_and_later(stray):
    text = DAYS[:50].dt.strftime("%d/%m/%Y").tolist()
    for training in ([*text, stray], text):
        with pytest.raises(ValueError, match=f"'c' has {stray!r}"):
            prepared(training, [*text, stray])


UNCLEAR = {
    "order": (["03/05/2024", "07/05/2024"], "'03/05/2024'.*dayfirst"),
    "year first": (["23-01-30", "23-01-31", "23-02-01"], "'23-01-30'.*year or the day"),
    "day or year": (["Jan-20", "Jan-21", "Jan-22"], "'Jan-20'.*year or the day"),
    "century": (["13/05/85", "13/06/55", "14/07/01"], "'13/06/55'.*century"),
    "two names": (["2024-01-03 09:00 EST", "2024-07-03 09:00 EDT"], "EDT'.*zone EST"),
    "no zone": (["2024-01-03 09:00", "2024-07-03 09:00+02:00"], "02:00'.*no zone"),
    "day numbers": (["44197", "44202", "16/01/2021"], "'44197'.*spreadsheet"),
    "a word in most rows": (["never"] * 9 + ["3 May 2020", "4 May 2020"], "missing_values"),
}


@pytest.mark.parametrize(("cells", "message"), UNCLEAR.values(), ids=UNCLEAR)
def test_what_a_column_leaves_open_is_not_guessed(cells, message):
    with pytest.raises(ValueError, match=message):
        prepared(cells)


@pytest.mark.parametrize(("dayfirst", "middle"), [(True, 1 / 4), (False, 31 / 122)])
def test_dayfirst_settles_the_order(dayfirst, middle):
    table = pd.DataFrame({"c": ["03/05/2024", "04/05/2024", "07/05/2024"]})
    found = make_preprocessor(dayfirst=dayfirst).fit_transform(table)
    assert found["c"].tolist() == pytest.approx([0, middle, 1])


def test_a_wrong_dayfirst_is_not_obeyed():
    with pytest.raises(ValueError, match=r"'05/13/2024', among dates with the day first"):
        make_preprocessor(dayfirst=True).fit(pd.DataFrame({"c": ["05/12/2024", "05/13/2024"]}))


def test_a_later_file_keeps_the_order_of_training_or_else_shows_its_own():
    assert_read_as(["03/05/2024"], ["2024-03-05"], training=["01/13/2024", "12/31/2024"])
    assert_read_as(["03/05/2024", "03/15/2024"], ["2024-03-05", "2024-03-15"])
    with pytest.raises(ValueError, match="dayfirst"):
        assert_read_as(["03/05/2024"], ["2024-05-03"])


@pytest.mark.parametrize("later", ["2024-05-03 09:00 PST", "2024-05-03 09:00", "09:00 EST"])
def test_a_later_file_on_another_clock_is_refused(later):
    with pytest.raises(ValueError, match="had dates in the zone EST in fit"):
        prepared(["2024-01-03 09:00 EST", "2024-02-03 09:00 EST"], [later])


@pytest.mark.parametrize(
    "values",
    [
        [f"{a}.{b}.{c}" for a in (1, 2) for b in (1, 2, 3) for c in range(8, 30)],
        [f"{year}-{year % 100 + 1:02}" for year in range(2001, 2013)],
        [f"{minutes}:30" for minutes in range(15, 30)],
        [f"10.1.{n}.5" for n in range(10, 25)],
        ["SKU-41", "SKU-55", "BOX-62"],
        ["40-47-55", "20-31-60"],
        ["1,3,5", "2,4,12", "1,2,10"],
        ["9:00-17:00", "8:00-16:00"],
        ["5 May", "7 June"],
        ["May", "June", "Monday"],
        ["2020-01-01", "before", "after"],
    ],
)
def test_codes_that_resemble_dates_stay_categories(values):
    assert list(prepared(values * 3)) == [f"c={value}" for value in sorted(values)]


@pytest.mark.parametrize(
    "form",
    ["%d.%m.%Y klo %H.%M", "%d %m %Y", "%d de enero de %Y", "Montag, %d. Mai %Y", "%I.%M %p"],
)
def test_dates_in_an_unknown_form_are_refused(form):
    with pytest.raises(ValueError, match=r"no date in a known form.*to_datetime"):
        prepared(HOURS[:12].dt.strftime(form))


def test_times_west_of_greenwich_are_times():
    found = prepared(pd.Series(["09:00 GMT-5", "15:00 GMT", "18:00 GMT+0"]))
    assert found.iloc[:, 0].tolist() == pytest.approx([0, 0.25, 1])
