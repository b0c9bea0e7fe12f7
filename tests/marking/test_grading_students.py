"""Who handed in what: the platforms' exports, and folders that people arrange themselves."""

import pytest

from tests.marking.classroom import as_bytes, attempt, write_files
from tools.grading.course import read_course
from tools.grading.students import find_students
from tools.grading.uploads import read_uploads

ATTEMPT = "attempt_2026-10-01-11-00-00"
RECEIPT = """\ufeffName: {name} ({user})\r
Assignment: {title}\r
Date Submitted: Thursday, 1 October 2026 11:00:00 o'clock BST\r
\r
Submission Field:\r
There is no student submission text data for this assignment.\r
\r
Comments:\r
{comment}\r
\r
Files:\r
\tOriginal filename: hw1.ipynb\r
"""


def blackboard(title, receipts=True):
    files = {
        f"{title}_a_l1_{ATTEMPT}_hw1.ipynb": None,
        f"{title}_a_l1_attempt_2026-10-02-09-30-00_1_sums.ipynb": None,
        f"{title}_bo2_{ATTEMPT}_hw1.ipynb": None,
        f"{title}_bo2_{ATTEMPT}_notes.txt": "Notes.",
    }
    comment = "There are no student comments for this assignment."
    for name, user in [("Ada L", "a_l1"), ("Ben O", "bo2")] * receipts:
        text = RECEIPT.format(name=name, user=user, title=title, comment=comment)
        files[f"{title}_{user}_{ATTEMPT}.txt"] = text
    return files


# Each export, in which None is a notebook, and its students: name, ID and number of files.
EXPORTS = {
    "canvas": (
        {
            "lada_1003_50003_1_sums.ipynb": None,
            "lada_1003_50004_hw1_question_2_3_proof.pdf": "%PDF",
            "lada_LATE_1003_50099_hw1-1.ipynb": None,
            "lada_1004_50005_hw_1_2026.ipynb": None,
            "o_ben_1005_50006_work.zip": {"work/hw.ipynb": None, "__MACOSX/._hw.ipynb": "x"},
            "cleo_1006_text.html": "<p>See my e-mail.</p>",
        },
        [("cleo", "1006", 1), ("lada", "1003", 3), ("lada", "1004", 1), ("o_ben", "1005", 1)],
    ),
    "canvas, anonymous": (
        {"anon_aB3dE_50003_hw.ipynb": None, "LATE_anon_Zz9Yy_50004_hw.ipynb": None},
        [("anon_aB3dE", "anon_aB3dE", 1), ("anon_Zz9Yy", "anon_Zz9Yy", 1)],
    ),
    "canvas, quiz": (
        {
            "lee_ada1003_question_771_50003_hw.ipynb": None,
            "lee_ada1003_question_772_50004_proof.pdf": "%PDF",
            "oben1004_question_771_50005_1_sums.ipynb": None,
            "_1005_question_771_50006_hw.ipynb": None,
        },
        [("1005", "1005", 1), ("lee_ada", "1003", 2), ("oben", "1004", 1)],
    ),
    "canvas, names without a Latin letter": (
        {"_1005_50005_hw.ipynb": None, "_LATE_1006_50006_1_sums.ipynb": None},
        [("1005", "1005", 1), ("1006", "1006", 1)],
    ),
    "canvas, groups": (
        {
            "team_1_1003_50003_hw.ipynb": None,
            "team_1_1003_50004_2026_notes.pdf": "%PDF",
            "team_2_LATE_1004_50005_1_sums.ipynb": None,
            "team_3_1005_text.html": "<p>See our e-mail.</p>",
            "group_101_112_34_1_sums.ipynb": None,
            "owls_4_1006_50006_1_sums.ipynb": None,
            "red_team_1007_50007_20261234_hw.ipynb": None,
        },
        [
            ("group_101", "112", 1),
            ("owls_4", "1006", 1),
            ("red_team", "1007", 1),
            ("team_1", "1003", 2),
            ("team_2", "1004", 1),
            ("team_3", "1005", 1),
        ],
    ),
    "canvas, newly installed": (
        {
            "ada_7_1_1_sums.ipynb": None,
            "ben_8_42_hw.ipynb": None,
            "ben_8_143_20261001_notes.pdf": "%PDF",
            "cleo_1003_57_hw.ipynb": None,
        },
        [("ada", "7", 1), ("ben", "8", 2), ("cleo", "1003", 1)],
    ),
    "moodle, teams": (
        {
            "Team 1_17_assignsubmission_file/hw.ipynb": None,
            "Default group_assignsubmission_file/hw.ipynb": None,
            "Default group_assignsubmission_onlinetext/onlinetext.html": "<p>Our proof.</p>",
        },
        [("Default group", "Default group", 2), ("Team 1", "17", 1)],
    ),
    "moodle": (
        {
            "Ada L_2001_assignsubmission_file_/hw.ipynb": None,
            "Ada L_2001_assignsubmission_onlinetext_/onlinetext.html": "<p>My proof.</p>",
            "Ada L_2002_assignsubmission_file/hw.ipynb": None,
            "Ada L_2002_assignsubmission_onlinetext/onlinetext.html": "<html><body></body></html>",
            "Łucja_2003_assignsubmission_file_hw_1_2026_final.ipynb": None,
        },
        [("Ada L", "2001", 2), ("Ada L", "2002", 1), ("Łucja", "2003", 1)],
    ),
    "blackboard": (blackboard("Week 1"), [("Ada L", "a_l1", 2), ("Ben O", "bo2", 2)]),
    "blackboard, titled like the assignment": (
        blackboard("Assignment 1_sums"),
        [("Ada L", "a_l1", 2), ("Ben O", "bo2", 2)],
    ),
    "blackboard, without receipts": (
        blackboard("Assignment 1_sums", receipts=False),
        [("a_l1", "a_l1", 2), ("bo2", "bo2", 2)],
    ),
    "folders and files": (
        {
            "Ada/1_sums.ipynb": None,
            "Ada/draft.ipynb": None,
            "Ben/anything/final (2).ipynb": None,
            "Cleo_1_sums.ipynb": None,
            "Cleo_proof.pdf": "%PDF",
            "Dev.zip": {"hw.ipynb": None},
            "Eve_draft.ipynb": None,
            "Eve_final (1).ipynb": None,
        },
        [("Ada", "", 2), ("Ben", "", 1), ("Cleo", "", 2), ("Dev", "", 1), ("Eve", "", 2)],
    ),
    "nbgrader's own": (
        {f"{name}/1_sums/1_sums.ipynb": None for name in ("ada", "ben")}
        | {"ada/1_sums/timestamp.txt": "2026"},
        [("ada", "", 1), ("ben", "", 1)],
    ),
    "names after the assignment's": (
        {"1_sums_Ada.ipynb": None, "1_sums_Ben.ipynb": None},
        [("1_sums_Ada", "", 1), ("1_sums_Ben", "", 1)],
    ),
}


@pytest.fixture(scope="module")
def find(course, tmp_path_factory):
    """Return a function that writes some files, and finds the students in them."""
    assignments = read_course(course)

    def filled(name, content):
        if isinstance(content, dict):
            return {inner: filled(name + inner, member) for inner, member in content.items()}
        return attempt(course, why=name) if content is None else content

    def find(files, zipped=False):
        inbox, files = tmp_path_factory.mktemp("in"), filled("", files)
        if zipped:
            (inbox := inbox / "download.zip").write_bytes(as_bytes(files))
        else:
            write_files(inbox, files)
        return find_students(read_uploads(inbox, assignments), ["1_sums", "2_sums"])[0]

    return find


@pytest.mark.parametrize(
    ("around", "zipped"),
    [("", True), ("submissions/", False), ("Week 1/", True), ("CS_101_2026_hw/all/", False)],
)
@pytest.mark.parametrize("export", EXPORTS)
def test_each_student_is_found_once_with_their_own_files(find, export, around, zipped):
    files, wanted = EXPORTS[export]
    students = find({around + name: content for name, content in files.items()}, zipped)
    assert [(s.name, s.id, len(s.uploads)) for s in students] == wanted
    assert not any(student.doubt for student in students)
    assert len({student.page for student in students}) == len(wanted)


@pytest.mark.parametrize("export", EXPORTS)
def test_a_zip_may_lie_in_the_folder_beside_other_things(find, export):
    files, wanted = EXPORTS[export]
    students = find({"submissions.zip": files, "roster.csv": "name"})
    assert [(s.name, s.id, len(s.uploads)) for s in students] == wanted


def test_a_zip_beside_its_unpacked_copy_counts_once(find):
    text = as_bytes({"lada_1003_50003_proof.pdf": "%PDF"})
    (student,) = find({"submissions.zip": text, "submissions/lada_1003_50003_proof.pdf": "%PDF"})
    assert len(student.uploads) == 1


def test_a_class_of_one_keeps_its_student(find):
    (student,) = find({"Ada/draft.ipynb": None, "Ada/final.ipynb": None})
    assert (student.name, student.doubt) == ("Ada", "")


@pytest.mark.parametrize(
    "names",
    [
        ("Ada_1_2026_hw", "Ben_1_2026_hw"),
        ("Ada_2026_10_31", "Ben_2026_11_1"),
        ("Ada_20261234_1_sums", "Ben_20265678_1_sums"),
    ],
)
def test_numbers_in_a_name_are_not_taken_for_an_id(find, names):
    students = find({f"{name}.ipynb": None for name in names})
    assert [student.id for student in students] == ["", ""]


def test_a_canvas_name_that_can_be_read_in_two_ways_is_doubted(find):
    (student,) = find({"owls_1_1003_57_hw.ipynb": None})
    assert "taken to be 1, but may be 1003" in student.doubt
    _, ben = find({"ada_7_142_hw.ipynb": None, "ben_8_143_20261001_hw.ipynb": None})
    assert "taken to be 8, but may be 143" in ben.doubt


@pytest.mark.parametrize("groups", [("Monday", "Friday"), ("lab_1_2026", "lab_2_2026")])
def test_folders_that_each_hold_a_class_are_refused(find, groups):
    files = {f"{group}/{name}/hw.ipynb": None for group in groups for name in ("Ada", "Ben")}
    with pytest.raises(ValueError, match="several students"):
        find(files)


def test_one_folder_that_holds_several_students_is_doubted(find):
    ada, others = find({f"{name}/hw.ipynb": None for name in ("Ada", "extra/Ben", "extra/Cleo")})
    assert not ada.doubt and "several students" in others.doubt


def test_what_was_typed_into_a_form_is_kept(find):
    receipt = RECEIPT.format(name="Ada L", user="al1", title="W", comment="Proof: a < b")
    (student,) = find({f"W_al1_{ATTEMPT}.txt": receipt, f"W_al1_{ATTEMPT}_hw.ipynb": None})
    assert [upload.typed for upload in student.uploads] == ["<pre>Proof: a &lt; b</pre>", ""]


def test_pages_have_names_that_windows_and_macos_keep_apart(find):
    names = ["Con", "nul.x", "ada", "Ada", "a:b", "a?b", "Zoe\u0308", "Zo\u00eb"]
    pages = [s.page for s in find({f"{name}/hw.ipynb": None for name in names}, zipped=True)]
    assert len({page.casefold() for page in pages}) == len(pages) == 7  # the two Zoës are one
    assert not {page.partition(".")[0].lower() for page in pages} & {"con", "nul"}
    assert not set("".join(pages)) & set(':?"<>|*\\/')
