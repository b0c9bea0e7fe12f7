"""Marking a class more than once: what is due, which notebook counts, and the sheet."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.marking.classroom import attempt, outcome, page_of, read_rows, write_rows


def test_a_resubmission_on_canvas_keeps_its_written_marks_and_its_page(course, desk):
    desk.mark({"lada_1003_50003_1_sums.ipynb": attempt(course, "return 0", "Because.")})
    desk.enter(mark="2", comment="Nearly.")
    (row,) = desk.mark(
        {"lada_LATE_1003_50099_hw1-1.ipynb": attempt(course, why="Because.")}
    ).values()
    assert outcome(row) == (9, "marked")
    assert (row["id"], row["page"]) == ("1003", "lada_1003.html")
    assert "late" in row["notes"]
    assert len(read_rows(desk.sheet)) == 1
    assert "Nearly." in page_of(desk.output, "lada_1003").get_text()


def test_a_page_that_is_nobodys_is_set_aside(course, desk):
    desk.mark({"Ada.ipynb": attempt(course), "Bne.ipynb": attempt(course)})
    rows = desk.mark({"Ada.ipynb": attempt(course), "Ben.ipynb": attempt(course)})
    pages = {page.name for page in (desk.output / "feedback").iterdir()}
    assert pages == {row["page"] for row in rows.values()} == {"Ada.html", "Ben.html"}
    assert (desk.output / "earlier" / "Bne-1.html").exists()


@pytest.mark.parametrize("due", ["", "1", "1_sums"])
def test_the_wrong_weeks_upload_touches_no_classmate(course, desk, due):
    work = {"Ada": 1, "Ben": 1, "Cleo": 2}
    desk.mark({f"{name}.ipynb": attempt(course, n=n) for name, n in work.items()}, assignment=due)
    rows = read_rows(desk.output / "marks.csv")
    assert [(row["student"], row["assignment"], *outcome(row)) for row in rows] == [
        ("Ada", "1_sums", 7, "marked"),
        ("Ben", "1_sums", 7, "marked"),
        ("Cleo", "1_sums", "", "missing"),
        *[("Cleo", "2_sums", 7, "marked")] * (not due),
    ]
    assert "2_sums, which is not due" in rows[2]["notes"]
    assert "Arithmetic 2" not in page_of(desk.output, "Ada").get_text()


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("ada_1003_50003_z.ipynb", "ada_1003_50099_a.ipynb"),
        ("W_al1_attempt_2026-10-01-11-00-00_z.ipynb", "W_al1_attempt_2026-10-02-09-00-00_a.ipynb"),
    ],
)
def test_of_two_equal_notebooks_the_platforms_later_one_counts(course, desk, earlier, later):
    files = {earlier: attempt(course, why="Notes."), later: attempt(course, why="Final.")}
    (row,) = desk.mark(files).values()
    assert f"written answers differ in {earlier}: why1." in row["notes"]
    page = page_of(desk.output, row["page"].removesuffix(".html"))
    assert "Final." in page.select_one(".written").get_text()
    assert "Notes." in page.select_one("details[open]").get_text()


def test_an_answer_in_comments_waits_for_a_person(course, desk):
    notebook = attempt(course)
    notebook.cells.append(new_code_cell("# Because\n# it is so."))
    assert outcome(desk.mark({"ada.ipynb": notebook})["ada"]) == (7, "awaiting written marks")
    desk.enter(mark="3")
    assert outcome(desk.mark()["ada"]) == (10, "marked")
    text = page_of(desk.output, "ada").get_text()
    assert "No answer" not in text and "may stand in an added cell" in text


def test_every_mark_can_be_corrected_and_stays_so(course, desk):
    files = {"ada.ipynb": attempt(course, "return 0"), "ben/x.ipynb": "{", "cy/cy.pdf": "%PDF"}
    rows = desk.mark(files)
    assert [*map(outcome, rows.values())] == [(4, "marked"), ("", "unreadable"), ("", "missing")]
    sheet = read_rows(desk.sheet)
    assert [row["mark"] for row in sheet] == ["0", "", "", "", ""]
    write_rows(desk.sheet, [row | {"mark": "1.5"} for row in sheet])
    desk.add("ada,1,double1-hidden,,2,The idea is right.")
    desk.add("cy,1_sums,checks,,6")
    desk.add("cy,1_sums,why1,,3")
    for _ in range(2):
        rows = desk.mark()
        assert [*map(outcome, rows.values())] == [(7.5, "marked"), (3, "marked"), (9, "marked")]
    text = page_of(desk.output, "ada").get_text()
    assert "double1-hidden: 2 / 2" in text and "The idea is right." in text


def test_a_doubt_lasts_until_a_person_confirms_the_checks(course, desk):
    files = {"ada.ipynb": attempt(course, "import my_helpers")}
    assert outcome(desk.mark(files)["ada"]) == (4, "to review")
    write_rows(desk.sheet, [row | {"mark": row["out_of"]} for row in read_rows(desk.sheet)])
    assert outcome(desk.mark()["ada"]) == (10, "marked")


def test_adding_rows_changes_nothing_that_a_spreadsheet_saved(course, desk):
    files = {"007.ipynb": attempt(course, why="One reason.")}
    desk.mark(files)
    (row,) = read_rows(desk.sheet)
    # A German locale: semicolons, a decimal comma, 007 turned into 7, and two unnamed columns.
    saved = "\ufeffstudent;assignment;question;out_of;mark;comment;key;;\r\n"
    saved += f"7;1_sums;why1;3;2,5;Schön;{row['key']};ask Ben;second marker\r\n;;;;;;;a note;"
    desk.sheet.write_bytes(saved.encode())
    rows = desk.mark(files | {"late.ipynb": attempt(course, why="Late.")})
    assert outcome(rows["007"]) == (9.5, "marked")
    assert desk.sheet.read_bytes().startswith(f'{saved}\r\n"late";'.encode())
    assert "Schön" in page_of(desk.output, "007").get_text()


def test_a_changed_answer_is_marked_afresh_and_no_table_is_lost(course, desk):
    desk.mark({"ada.ipynb": attempt(course, why="One reason.")})
    desk.enter(mark="3")
    (desk.output / "marks.csv").write_text("my own edits")
    row = desk.mark({"ada.ipynb": attempt(course, why="Another reason.")})["ada"]
    assert outcome(row) == (7, "awaiting written marks")
    assert "changed since it was marked" in row["notes"]
    assert [row["mark"] for row in read_rows(desk.sheet)] == ["3", ""]
    assert b"my own edits" in [path.read_bytes() for path in (desk.output / "earlier").iterdir()]


def test_a_new_picture_under_the_same_name_is_a_new_answer(course, desk):
    notebook = attempt(course, why="![proof](attachment:image.png)")
    notebook.cells[-1].attachments = {"image.png": {"image/png": "AAAA"}}
    desk.mark({"ada.ipynb": notebook})
    assert page_of(desk.output, "ada").img["src"] == "data:image/png;base64,AAAA"
    desk.enter(mark="3")
    notebook.cells[-1].attachments = {"image.png": {"image/png": "BBBB"}}
    assert outcome(desk.mark({"ada.ipynb": notebook})["ada"]) == (7, "awaiting written marks")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ada,1,why1,,4", r"line 3, gives ada the mark '4' for why1 .* from 0 to 3"),
        ("ada,1,why1,,nan", "must be a number"),
        ("ada,1,why1,,-1", "must be a number"),
        ("adda,1,why1,,1", "names no student"),
        ("ada,9,why1,,1", "names an assignment that ada is not marked in"),
        ("ada,1,why,,1", "needs one of these as its question: why1, double1-visible"),
        ('ada,1,why1,,1,"Good', "stray quote"),
        ("ada,1,why1,3,1,Good, but short,KEY", "Put quotes round a comment"),
        ("ada,1,why1,3,1,,KEY", "repeats a key"),
    ],
)
def test_a_faulty_row_is_refused_by_its_line(course, desk, line, message):
    desk.mark({"ada.ipynb": attempt(course, why="Because.")})
    desk.add(line.replace("KEY", read_rows(desk.sheet)[0]["key"]))
    before = desk.sheet.read_bytes()
    with pytest.raises(ValueError, match=message):
        desk.mark()
    assert desk.sheet.read_bytes() == before


def pointing(course, *added):
    notebook = attempt(course, why="See what I added.")
    notebook.cells += added
    return notebook


# Places in which an answer may stand, each as a student's files.
ELSEWHERE = {
    "added text": lambda c, text: {"a/hw.ipynb": pointing(c, new_markdown_cell(text))},
    "added code": lambda c, text: {"a/hw.ipynb": pointing(c, new_code_cell(f"print({text!r})"))},
    "a PDF": lambda c, text: {"a/hw.ipynb": pointing(c), "a/proof.pdf": text},
    "a picture": lambda c, text: {"a/hw.ipynb": pointing(c), "a/proof.png": text},
    "a PDF alone": lambda c, text: {"a/all.pdf": text},
    "a damaged notebook": lambda c, text: {"a/1_sums.ipynb": text},
    "a second notebook": lambda c, text: {
        "a/final.ipynb": pointing(c),
        "a/draft.ipynb": attempt(c, why=text),
    },
    "the platform's form": lambda c, text: {
        "a_21_assignsubmission_file/hw.ipynb": pointing(c),
        "a_21_assignsubmission_onlinetext/onlinetext.html": text,
    },
}


@pytest.mark.parametrize("place", ELSEWHERE)
def test_an_answer_that_changes_anywhere_is_asked_for_again(course, desk, place):
    desk.mark(ELSEWHERE[place](course, "One reason."), assignment="1")
    write_rows(desk.sheet, [row | {"mark": row["out_of"]} for row in read_rows(desk.sheet)])
    assert outcome(desk.mark(assignment="1")["a"]) == (10, "marked")
    row = desk.mark(ELSEWHERE[place](course, "Another reason."), assignment="1")["a"]
    assert row["status"] != "marked" and "why1 has changed" in row["notes"]
    assert read_rows(desk.sheet)[-1]["mark"] == ""


def test_a_mended_helper_costs_no_written_mark(course, desk):
    desk.mark({"a.ipynb": pointing(course, new_code_cell("def helper():\n    return 1"))})
    desk.enter(mark="3")
    rows = desk.mark({"a.ipynb": pointing(course, new_code_cell("def helper():\n    return 2"))})
    assert outcome(rows["a"]) == (10, "marked")


def test_the_wrong_weeks_notebook_gets_rows_that_close_it(course, desk):
    desk.mark({"ada.ipynb": attempt(course), "ben.ipynb": attempt(course, n=2)}, assignment="1")
    write_rows(desk.sheet, [row | {"mark": "0"} for row in read_rows(desk.sheet)])
    assert outcome(desk.mark(assignment="1")["ben"]) == (0, "marked")


@pytest.mark.parametrize(("first", "second"), [(1, 3), (1, 2), (0, 2)])
def test_keys_that_were_left_behind_in_a_sort_are_refused(course, desk, first, second):
    files = {"ada_1_sums.ipynb": attempt(course), "ada_2_sums.ipynb": attempt(course, n=2)}
    desk.mark(files | {"ben.ipynb": "{"}, assignment="1,2")
    rows = read_rows(desk.sheet)
    rows[first]["key"], rows[second]["key"] = rows[second]["key"], rows[first]["key"]
    write_rows(desk.sheet, rows)
    with pytest.raises(ValueError, match=f"line {first + 2}, has a key that was not made for ada"):
        desk.mark(assignment="1,2")


@pytest.mark.parametrize(
    ("file", "saved"),
    [("Zo\u00eb.ipynb", "Zoe\u0308"), ("W_007_attempt_2026-10-01-11-00-00_hw.ipynb", "7")],
)
def test_a_name_that_a_program_respelt_still_agrees_with_its_key(course, desk, file, saved):
    desk.mark({file: attempt(course, why="Because.")})
    desk.enter(student=saved, mark="3")
    assert [*map(outcome, desk.mark().values())] == [(10, "marked")]


def test_rows_that_were_sorted_above_the_header_count(course, desk):
    desk.mark({"ada.ipynb": attempt(course, why="Because.")})
    desk.enter(mark="3")
    header, row = desk.sheet.read_text(encoding="utf-8").splitlines()
    desk.sheet.write_text(f"Week 1\n{row}\nada,1,checks,,5\n{header}\n", encoding="utf-8")
    assert outcome(desk.mark()["ada"]) == (8, "marked")


@pytest.mark.parametrize(
    ("lines", "total", "reason"),
    [
        (["ada,2,why1,,1"], 7, "assignment 2 is not being marked"),
        (["ada,1,double1-hidden,,1", "ada,1,checks,,5"], 5, "line 4 sets all the checks together"),
        (["ada,1,checks,,1", "ada,1,checks,,2"], 2, "line 4 takes its place"),
    ],
)
def test_a_mark_that_does_not_count_is_reported(course, desk, capsys, lines, total, reason):
    desk.mark({"ada.ipynb": attempt(course)})
    for line in lines:
        desk.add(line)
    row = desk.mark()["ada"]
    assert outcome(row) == (total, "marked")
    assert f"line 3 of the sheet does not count: {reason}" in row["notes"]
    (report,) = [line for line in capsys.readouterr().out.splitlines() if "not count" in line]
    assert report.startswith("written.csv, line 3: ") and reason in report
    assert "of the sheet" not in page_of(desk.output, "ada").get_text()


def test_the_mark_of_a_student_who_is_gone_is_reported(course, desk, capsys):
    desk.mark({"ada.ipynb": attempt(course, why="Because.")})
    desk.enter(mark="3")
    desk.mark({"ben.ipynb": attempt(course)})
    assert "line 2: The mark for ada in why1 does not count" in capsys.readouterr().out
