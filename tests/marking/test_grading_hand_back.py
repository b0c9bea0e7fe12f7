"""The marks go back to the platform, in a copy of its own file."""

import zipfile
from contextlib import nullcontext

import pytest

from tests.marking.classroom import attempt
from tests.marking.gradebooks import blackboard, canvas, moodle
from tools.grading.course import read_course
from tools.grading.gradebooks import GradeBook

FILES = {
    canvas: "{name}_{id}_5{id}_hw.ipynb",
    moodle: "{name}_{id}_assignsubmission_file/hw.ipynb",
    blackboard: "Week 1_{id}_attempt_2026-10-01-11-00-00_hw.ipynb",
}
ADA = [("11", "ada", "")]


@pytest.fixture
def hand_back(course, desk, tmp_path):
    """Return a function that marks some files, by default Ada's, and returns the book's copy."""

    def hand_back(book, files=None, **options):
        (path := tmp_path / "grades.csv").write_bytes(book)
        desk.mark(files or {"ada_11_511_hw.ipynb": attempt(course)}, gradebook=path, **options)
        assert path.read_bytes() == book
        return (desk.output / "upload.csv").read_bytes()

    return hand_back


@pytest.mark.parametrize("book", FILES)
def test_only_final_totals_change_and_everybody_else_is_listed(
    course, desk, hand_back, capsys, book
):
    right, waiting = attempt(course), attempt(course, why="Because.")
    work = [(11, "ada", right), (12, "ben", waiting), (14, "dev", right), (15, "eve", right)]
    files = {FILES[book].format(id=id, name=name): notebook for id, name, notebook in work}
    desk.mark(files)
    desk.add("11,1,checks,,6.5")
    others = [("12", "ben", "1"), ("13", "Zoë", "")]
    copy = hand_back(book([*ADA, *others, ("15", "eve", "2")]), files)
    assert copy == book([("11", "ada", "6.5"), *others, ("15", "eve", "2")])
    printed = capsys.readouterr().out
    assert "handed in nothing:\n  Zoë" in printed
    assert "12): awaiting written marks" in printed
    assert "15): 2, where the total is 7" in printed
    assert "14" in printed.partition("not on the register:\n")[2].splitlines()[0]


def test_a_moodle_team_has_a_mark_for_each_member_and_one_page(course, desk, hand_back, capsys):
    teams = {"11": "R&D_1", "12": "R&D_1", "13": "Standard", "17": "Team 2"}
    files = {
        "RD 1_17_assignsubmission_file/hw.ipynb": attempt(course),
        "Standard_assignsubmission_file/hw.ipynb": attempt(course, "return 0"),
        "Gone_11_assignsubmission_file/hw.ipynb": attempt(course, "return 0"),
    }
    copy = hand_back(moodle([(id, "Ada L", "") for id in teams], teams), files)
    marks = zip(teams, ["7", "7", "4", ""], strict=True)
    assert copy == moodle([(id, "Ada L", mark) for id, mark in marks], teams)
    with zipfile.ZipFile(desk.output / "feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}
    page = (desk.output / "feedback" / "RD 1_17.html").read_bytes()
    assert pages == {"RD 1_17_assignsubmission_file_/feedback.html": page}
    assert "for no team:\n  Standard.html" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["王 伟", "राम सिंह", "রিতা দে", "O'Neil · J"])
def test_moodle_goes_by_the_participants_number(course, desk, hand_back, name):
    files = {
        f"{name}_11_assignsubmission_file/hw.ipynb": attempt(course),
        "Spelt otherwise_12_assignsubmission_file/hw.ipynb": attempt(course, "return 0"),
    }
    copy = hand_back(moodle([("11", name, ""), ("12", "Ben", "")]), files)
    assert copy == moodle([("11", name, "7"), ("12", "Ben", "4")])
    with zipfile.ZipFile(desk.output / "feedback.zip") as archive:
        page = archive.read(f"{name}_11_assignsubmission_file_/feedback.html")
    assert page == (desk.output / "feedback" / f"{name}_11.html").read_bytes()


def test_a_team_that_is_named_like_a_department_marks_only_its_members(course, hand_back):
    columns = {"11": "Physics", "12": "Owls"}, {"11": "History", "12": "Physics"}
    files = {"Physics_12_assignsubmission_file/hw.ipynb": attempt(course)}
    copy = hand_back(moodle([("11", "Ada", ""), ("12", "Ben", "")], *columns), files)
    assert copy == moodle([("11", "Ada", "7"), ("12", "Ben", "")], *columns)


def test_a_grade_that_moodle_has_locked_is_left_and_listed(course, hand_back, capsys):
    book = moodle(ADA, locked=["11"])
    assert hand_back(book, {"ada_11_assignsubmission_file/hw.ipynb": attempt(course)}) == book
    assert "11): Moodle does not let this grade be changed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("book", "title"), [(canvas, "Arithmetic 1"), (moodle, "Bewertung"), (blackboard, "71")]
)
def test_only_our_own_mark_is_replaced_unless_the_column_is_named(
    course, hand_back, capsys, book, title
):
    def ada(mark):
        return book([("11", "ada", mark)])

    name = FILES[book].format(id=11, name="ada")
    assert hand_back(ada(""), {name: attempt(course, "return 0")}) == ada("4")
    mended = {name: attempt(course)}
    assert hand_back(ada("4"), mended) == ada("7")
    assert hand_back(ada("0"), mended) == ada("0")
    assert hand_back(ada("0"), mended, column=title) == ada("7")
    assert "11): 0 by 7" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("title", "is_certain"),
    [
        ("Assignment 1: Metrics and Grouping", True),
        ("Metrics and grouping", True),
        ("1_metrics_and_grouping", True),
        ("Assignment 1: Linear regression", False),
        ("Assignment 1", False),
        ("Assignment 2. Encoding and the RIP", False),
    ],
)
def test_a_title_is_certain_only_if_it_is_the_assignments(today, tmp_path, title, is_certain):
    (path := tmp_path / "book.csv").write_text(f"Student,ID,Section,{title} (5)\nL,11,A,")
    with nullcontext() if is_certain else pytest.raises(ValueError, match="Set COLUMN"):
        assert GradeBook(path, read_course(today)[0], [], "").column.id == "5"


def test_a_namesake_in_moodle_gets_neither_mark_nor_page(course, desk, hand_back):
    files = {"Ada L_11_assignsubmission_file/hw.ipynb": attempt(course)}
    copy = hand_back(moodle([("11", "Ada L", ""), ("12", "Ada L", "")]), files)
    assert copy == moodle([("11", "Ada L", "7"), ("12", "Ada L", "")])
    with zipfile.ZipFile(desk.output / "feedback.zip") as archive:
        assert archive.namelist() == ["Ada L_11_assignsubmission_file_/feedback.html"]


def test_moodles_anonymous_worksheet_is_matched_by_number(course, hand_back):
    book = 'Identifier,Status,Grade,"Maximum Grade"\n"Participant 11",Submitted,{},10.00\n'
    files = {"Participant_11_assignsubmission_file/hw.ipynb": attempt(course)}
    assert hand_back(book.format("").encode(), files) == book.format(7).encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Student;ID;Section;Week 1, part 2 (5)\r\nL, A;11;A;", "7"),
        ("LastName,FirstName,ID,Section,A (5)\nL,A,11,A", ",7"),
        ("Student,ID,Section,A (5)\nL,11,A,EX", ""),
    ],
    ids=["semicolons", "two names and a short row", "excused"],
)
def test_other_forms_of_canvass_file(hand_back, before, after):
    assert hand_back(before.encode(), column="5") == (before + after).encode()


@pytest.mark.parametrize("column", ["Homework", "55", "Homework (55)"])
def test_a_column_is_chosen_by_its_title_or_number(hand_back, column):
    before, after = (canvas([("11", "ada", mark)]) for mark in ("", "7"))
    copy = hand_back(before.replace(b"Arithmetic 1", b"Homework"), column=column)
    assert copy == after.replace(b"Arithmetic 1", b"Homework")


@pytest.mark.parametrize(
    ("book", "options", "message"),
    [
        (canvas(ADA).replace(b"Arithmetic 1", b"Arithmetic 10"), {}, r"Set COLUMN .* Quiz \(54\)"),
        (canvas(ADA).replace(b"Arithmetic 1", b"Arithmetic 1: quiz"), {}, "Set COLUMN"),
        (b"Student,ID,Section,Arithmetic 2 (5)\nL,11,A,", {}, "Set COLUMN"),
        (canvas(ADA), {"column": "Quiz"}, "Quiz is out of 5.00, but the marks are out of 10"),
        (canvas(ADA), {"assignment": "1,2"}, "one assignment at a time"),
        (canvas(ADA).replace(b'"', b""), {}, "line 4, has more cells"),
        (moodle(ADA), {}, "None of these students"),
        (moodle(ADA).replace(b"10,00", b"Gut\nSchlecht"), {}, "no column for marks in points"),
        (b"name,mark\nAda,1\n", {}, "does not begin like a grade book"),
        (b"PK\x03\x04\xff", {}, "CSV UTF-8"),
        (b"", {}, "lists no students"),
    ],
    ids=range(11),
)
def test_a_book_that_cannot_take_the_marks_is_refused_first(
    desk, hand_back, book, options, message
):
    with pytest.raises(ValueError, match=message):
        hand_back(book, **options)
    assert not desk.sheet.exists()


def test_a_copy_is_neither_its_own_source_nor_left_to_go_stale(desk, hand_back):
    copy = hand_back(canvas(ADA))
    with pytest.raises(ValueError, match="the file that you downloaded"):
        desk.mark(gradebook=desk.output / "upload.csv")
    desk.mark()
    assert not (desk.output / "upload.csv").exists()
    assert (desk.output / "earlier" / "upload-1.csv").read_bytes() == copy
