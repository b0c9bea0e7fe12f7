"""Write a student's feedback page, without the hidden checks or anything that they printed."""

import ast
import base64
import re
from html import escape
from pathlib import Path

from tools.grading import markup
from tools.grading.cells import HIDDEN, Cell
from tools.grading.results import ALL_CHECKS, Result
from tools.grading.runner import Outcome
from tools.grading.students import Student
from tools.grading.uploads import PICTURES, Upload

# The page holds a student's text and the instructor opens it, so it may run and fetch nothing.
HEAD = f"""<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
{Path(__file__).with_suffix(".css").read_text(encoding="utf-8")}</style>"""


def _hidden_verdict(cell: Cell, outcome: Outcome) -> str:
    """Explain a failed hidden check. Only fixed words may pass: others could quote its inputs."""
    asserts = [node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Assert)]
    advice = [node.msg.value for node in asserts if isinstance(node.msg, ast.Constant)]
    if outcome.error == "Stopped" or outcome.message in advice:
        return outcome.message
    return f"The check ended with {outcome.error}."


def _caption(upload: Upload | None) -> str:
    return f"{upload}, from an earlier attempt" if upload and upload.is_earlier else str(upload)


def _as_picture(upload: Upload) -> str:
    """Return a file as a data URL, if it is a picture."""
    kind = None if upload.fault else PICTURES.get(upload.path.suffix.lower())
    return f"data:image/{kind};base64,{base64.b64encode(upload.content).decode()}" if kind else ""


def _pictures_beside(work: Upload | None, student: Student) -> dict[str, str]:
    """Return the pictures that were handed in with a file, by the names that it may call them."""
    named, renamed = {}, {}
    for upload in sorted(student.uploads, key=lambda upload: upload.order):
        if work and upload.came_with(work) and (picture := _as_picture(upload)):
            named[upload.name] = picture
            # Canvas turns a second proof.png into proof-1.png, and people into Ada_proof.png.
            affix = r"-\d+(?=\.\w+$)" if student.platform else rf"^{re.escape(student.name)}[-_]"
            renamed[re.sub(affix, "", upload.name)] = picture
    return renamed | named


def _wrapped(text: str) -> str:
    return f'<pre class="wrapped">{escape(text)}</pre>'


def _outputs(outcome: Outcome) -> str:
    """Render what a cell printed, drew and raised."""
    shown = "".join(markup.output(kind, data) for kind, data in outcome.outputs)
    return shown + (_wrapped(f"{outcome.error}: {outcome.message}") if outcome.error else "")


def _score(mark: float | None, out_of: float) -> str:
    return f"not marked yet, out of {out_of:g}" if mark is None else f"{mark:g} / {out_of:g}"


def _comment(result: Result, part: str) -> str:
    comment = result.comments.get(part, "")
    if part in result.assignment.points("written") and result.marks.get(part) == 0:
        is_blank = not (result.answer(part) or result.copies or result.fault)
        comment = comment or "No answer." * is_blank
    lines = "<br>".join(map(escape, comment.splitlines()))
    return f'<p class="comment">{lines}</p>' if comment else ""


def _heading(result: Result, part: str, mark: float | None) -> str:
    score = _score(mark, result.assignment.cells[part].points)
    by_hand = ", set by hand" if part in result.earned and part in result.marks else ""
    return f"<p><b>{escape(part)}: {score}{by_hand}</b></p>"


def _check(cell: Cell, outcome: Outcome, result: Result) -> str:
    mark = result.marks.get(cell.name, result.earned[cell.name])
    heading = _heading(result, cell.name, mark) + _comment(result, cell.name)
    if not outcome.error:
        return f'<section class="passed">{heading}</section>'
    if HIDDEN.search(cell.source):
        lines = HIDDEN.sub("", cell.source).splitlines()
        subject = " ".join(line.strip("# ") for line in lines if line.lstrip().startswith("#"))
        detail = f"<p>{escape(subject)}</p>{_wrapped(_hidden_verdict(cell, outcome))}"
    else:
        detail = _outputs(outcome)
    return f'<section class="failed">{heading}{detail}</section>'


def _work(cell: Cell, pictures: dict[str, str]) -> str:
    if cell.role == "answer" and not cell.is_code:
        return f"<p><i>This is not a code cell, so it did not run.</i></p>{_wrapped(cell.source)}"
    if cell.is_code:
        is_prose = all(line.lstrip()[:1] in ("", "#") for line in cell.source.splitlines())
        return f'<pre class="code{" wrapped" * is_prose}">{escape(cell.source)}</pre>'
    typed = f"<details><summary>As typed</summary>{_wrapped(cell.source)}</details>"
    is_marked_up = any(sign in cell.source for sign in "<$\\") and "data:" not in cell.source
    return markup.markdown(cell.source, pictures | cell.pictures) + typed * is_marked_up


def _cell(cell: Cell, outcome: Outcome, result: Result, pictures: dict[str, str]) -> str:
    if cell.role == "check":
        return "" if result.fault else _check(cell, outcome, result)
    shown = _outputs(outcome)
    if cell.role == "given":
        return shown and f"<section><p>The given cell {escape(cell.name)}:</p>{shown}</section>"
    shown = _work(cell, pictures) + shown
    if cell.role == "edited":
        return f"<details><summary>Your version of a locked cell</summary>{shown}</details>"
    if cell.role == "written":
        heading = _heading(result, cell.name, result.marks.get(cell.name))
        answer = result.answer(cell.name) or result.copies
        if answer and all(other.name != cell.name for other in answer):
            shown += "<p><i>Left blank here. The answer may stand in an added cell.</i></p>"
        return f'<section class="written">{heading}{shown}</section>'
    return shown


def _summary(result: Result) -> list[str]:
    """List the marks, each with its comment."""
    written = result.assignment.points("written")
    rows = {ALL_CHECKS: _score(result.checks, result.parts[ALL_CHECKS])}
    if ALL_CHECKS in result.marks and not result.fault:
        rows[ALL_CHECKS] += f", set by hand. The checks below gave {sum(result.earned.values()):g}."
    rows |= {part: _score(result.marks.get(part), out_of) for part, out_of in written.items()}
    cells = [f"<tr><td>{escape(p)}<td>{score}{_comment(result, p)}" for p, score in rows.items()]
    return ["<table><tr><th>Part<th>Marks", *cells, "</table>"]


def _result(result: Result, student: Student) -> list[str]:
    pictures = _pictures_beside(result.upload, student)
    score = result.status if result.total is None else _score(result.total, result.out_of)
    so_far = "" if result.total is None or result.status == "marked" else " so far"
    facts = [f"File: {_caption(result.upload)}."] * bool(result.upload) + [
        f"Status: {result.status}."
    ]
    parts = [f"<h2>{escape(result.assignment.title)}: {score}{so_far}</h2>"]
    parts += [f"<p>{escape(fact)}</p>" for fact in (" ".join(facts), *result.notes)]
    if result.cells or result.marks or result.comments:
        parts += _summary(result)
    outcomes = result.outcomes or [Outcome() for _ in result.cells]
    parts += [_cell(*ran, result, pictures) for ran in zip(result.cells, outcomes, strict=True)]
    for rival in result.rivals:
        pictures = _pictures_beside(rival.upload, student)
        for question in result.differs_from(rival):
            work = "".join(_work(cell, pictures) for cell in rival.answer(question))
            label = escape(f"{question}, as answered in {_caption(rival.upload)}")
            parts.append(f"<details open><summary>{label}</summary>{work}</details>")
    return parts


def feedback_page(student: Student, results: list[Result]) -> str:
    """Return one self-contained page with all of a student's results."""
    title = f"Feedback for {escape(student.name)}"
    parts = [HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    parts += [part for result in results for part in _result(result, student)]
    page = "\n".join(parts)
    for upload in student.uploads:
        picture = _as_picture(upload)
        if upload.typed or (picture and picture not in page):
            html = upload.typed or f'<img alt="A picture that was handed in" src="{picture}">'
            page += f"\n<h2>Also handed in</h2><p>{escape(_caption(upload))}</p>"
            page += markup.clean(html, _pictures_beside(upload, student))
    return page
