"""In a made-up class, every total is the planted one, or its row says why not.

The class is marked, resubmits, and has its sheet edited.
"""

import re
from dataclasses import dataclass
from random import Random

import pytest
from nbformat.v4 import new_markdown_cell

from tests.marking.classroom import attempt, cell_named, read_rows, with_stub_below, write_rows
from tests.marking.gradebooks import blackboard, canvas, moodle

PLATFORMS = {
    "canvas": (canvas, "{name}_{id}_5{id}{n}_"),
    "canvas, groups": (canvas, "team_{number}_{id}_5{id}{n}_"),
    "canvas, newly installed": (canvas, "{name}_{id}_{number}{n}_"),
    "moodle": (moodle, "{name}_{id}_assignsubmission_file/"),
    "blackboard": (blackboard, "Week 1_{id}_attempt_2026-10-01-11-00-00_"),
}
# The marks that each kind of code deserves from the checks
CODE = {"right": 7, "wrong": 4, "clash": 7, "stub below": 7, "damaged": 2, "wrong week": 0}
WRITING = ["in place", "blank", "added cell", "PDF"]
NAMES = ["ada", "ben", "cleo", "dev", "eve", "łucja", "o_neil", "zoë"]


@dataclass
class Person:
    number: int
    code: str
    writing: str
    worth: float  # of the written answer, which changes when this does

    @property
    def id(self):
        return str(1000 + self.number)

    @property
    def deserved(self):
        is_blank = self.writing == "blank" and self.code not in ("damaged", "wrong week")
        return {"checks": CODE[self.code], "why1": 0 if is_blank else self.worth}

    def files(self, course):
        answer = f"An answer that is worth {self.worth}."
        if self.code == "damaged":
            return {"1_sums.ipynb": answer}
        if self.code == "wrong week":
            return {"hw.ipynb": attempt(course, why=answer, n=2)}
        notebook = attempt(course, "return 0" if self.code == "wrong" else "return 2 * x")
        if self.code == "stub below":
            notebook = with_stub_below(course)
        if self.code == "clash":
            cell_named(notebook, "double1").source += "\ndef distances(x): return x * x"
            cell_named(notebook, "square1").source = "def square(x): return distances(x)"
        if self.writing != "blank":
            notebook.cells[-1].source = answer if self.writing == "in place" else "See elsewhere."
        if self.writing == "added cell":
            notebook.cells.append(new_markdown_cell(answer))
        return {"hw.ipynb": notebook} | ({"proof.pdf": answer} if self.writing == "PDF" else {})


def export(course, prefix, people):
    return {
        prefix.format(name=NAMES[p.number - 1], id=p.id, number=p.number, n=n) + name: content
        for p in people
        for n, (name, content) in enumerate(p.files(course).items())
    }


def fill_in(desk, people, random):
    """Give each empty mark of today's work, and save the sheet in another order and form."""
    rows = read_rows(desk.sheet)
    for row in rows:
        (person,) = [person for person in people if person.id in row["student"]]
        row["mark"] = row["mark"] or str(person.deserved[row["question"]])
        row["mark"] = row["mark"].replace(".", random.choice(".,"))
    write_rows(desk.sheet, random.sample(rows, len(rows)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_total_is_the_planted_one_or_its_row_says_why_not(
    course, desk, tmp_path, platform, seed
):
    random, (book, prefix) = Random(f"{platform} {seed}"), PLATFORMS[platform]
    people = [
        Person(number, random.choice([*CODE]), random.choice(WRITING), random.randrange(4) / 2)
        for number in range(1, len(NAMES) + 1)
    ]
    people[0].code = "right"
    register = [(p.id, NAMES[p.number - 1], "") for p in people] + [("1999", "absent", "")]
    (tmp_path / "book.csv").write_bytes(book(register))
    corrected, misdirected = {}, set()  # marks for the checks, and whose corrections cannot count

    def mark():
        """Mark the class, test the property, and return the IDs whose totals are not final."""
        desk.mark(export(course, prefix, people), assignment="1", gradebook=tmp_path / "book.csv")
        rows = {row["id"]: row for row in read_rows(desk.output / "marks.csv")}
        assert sorted(rows) == [person.id for person in people]
        final = {}
        for person in people:
            row, deserved = rows[person.id], person.deserved
            if row["status"] == "marked":
                planted = corrected.get(person.id, deserved["checks"]) + deserved["why1"]
                assert float(row["total"]) == planted
                final[person.id] = f"{planted:g}"
            if person.id in misdirected:
                assert re.search(r"line \d+ of the sheet does not count", row["notes"])
        filled = book([(id, name, final.get(id, "")) for id, name, _ in register])
        assert (desk.output / "upload.csv").read_bytes() == filled
        return rows.keys() - final.keys()

    mark()
    fill_in(desk, people, random)
    assert not mark()

    changed = random.sample(people[1:], 4)
    for person in changed:
        person.worth += 1
        person.code = random.choice([person.code, *CODE])
    lucky, unlucky = random.sample([person for person in people if person not in changed], 2)
    desk.add(f"{lucky.id},1,checks,,6")
    desk.add(f"{lucky.id},1,double1-hidden,,1")
    desk.add(f"{unlucky.id},2,why1,,3")
    corrected[lucky.id], misdirected = 6, {lucky.id, unlucky.id}
    assert mark() <= {person.id for person in changed}
    fill_in(desk, people, random)
    assert not mark()

    rows = read_rows(desk.sheet)
    keys = [row["key"] for row in rows]
    rows.sort(key=lambda row: row["student"])
    write_rows(desk.sheet, [row | {"key": key} for row, key in zip(rows, keys, strict=True)])
    with pytest.raises(ValueError, match="sorted without the column key"):
        mark()
