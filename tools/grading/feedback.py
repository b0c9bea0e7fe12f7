"""Write a student's feedback page, without the hidden checks or anything that they printed."""

import ast
import re
from contextlib import suppress
from html import escape
from typing import Any

import mistune
from docutils.utils.math.latex2mathml import tex2mathml

from tools.grading.marking import Result
from tools.grading.masters import HIDDEN
from tools.grading.restore import Cell
from tools.grading.runner import Outcome

# The page holds a student's text and the instructor opens it, so it may run and fetch nothing.
HEAD = """<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 54rem; margin: 2rem auto;
  padding: 0 1rem }
h2 { border-top: 2px solid #222; padding-top: 1rem; margin-top: 2.5rem }
pre { font-size: 13px; padding: .5rem; margin: .5rem 0; white-space: pre-wrap }
pre.code { background: #f3f3f3 }
img { max-width: 100% }
td, th { padding: 0 1rem 0 0; text-align: left }
section { border-left: 4px solid #8C8C8C; padding-left: 1rem; margin: 1rem 0 }
section p { margin: .4rem 0 }
.passed { border-color: #009E73 } .failed { border-color: #D55E00 }
.written { border-color: #0072B2 }
</style>"""


class AnswerRenderer(mistune.HTMLRenderer):
    """Renders Markdown with formulas as MathML, which browsers typeset without any script."""

    def inline_math(self, text: str, as_block: bool = False) -> str:
        with suppress(Exception):  # a formula that cannot be converted is shown as it was typed
            return tex2mathml(re.sub(r"\\dots\b", r"\\ldots", text), as_block=as_block)
        return f"<code>{escape(text)}</code>"

    def block_math(self, text: str) -> str:
        return self.inline_math(text, as_block=True)


markdown: Any = mistune.create_markdown(renderer=AnswerRenderer(), plugins=["math", "table"])


def hidden_verdict(cell: Cell, outcome: Outcome) -> str:
    """Explain a failed hidden check. Only fixed words may pass: others could quote its inputs."""
    asserts = [node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Assert)]
    advice = [node.msg.value for node in asserts if isinstance(node.msg, ast.Constant)]
    if outcome.error == "Stopped" or outcome.message in advice:
        return outcome.message
    return f"The check ended with {outcome.error}."


def outputs(outcome: Outcome) -> str:
    """Render what a cell printed, drew and raised."""
    text = outcome.text + (f"{outcome.error}: {outcome.message}" if outcome.error else "")
    pictures = (
        f'<img alt="A figure that the cell drew" src="data:image/png;base64,{escape(picture)}">'
        for picture in outcome.pictures
    )
    return (f"<pre>{escape(text)}</pre>" if text.strip() else "") + "".join(pictures)


def written_mark(result: Result, name: str) -> str:
    mark, out_of = result.written[name], result.assignment.points("written")[name]
    return f"not marked yet, out of {out_of:g}" if mark is None else f"{mark:g} / {out_of:g}"


def render_cell(cell: Cell, outcome: Outcome, result: Result) -> str:
    if cell.role == "check":
        out_of = result.assignment.points("check")[cell.name]
        heading = f"<p><b>{escape(cell.name)}: {result.checks[cell.name]:g} / {out_of:g}</b></p>"
        if not outcome.error:
            return f'<section class="passed">{heading}</section>'
        if HIDDEN.search(cell.source):
            scope = HIDDEN.sub("", cell.source).replace("# ", "")
            detail = f"<p>{escape(scope)}</p><pre>{escape(hidden_verdict(cell, outcome))}</pre>"
        else:
            detail = outputs(outcome)
        return f'<section class="failed">{heading}{detail}</section>'
    if cell.role == "given":
        shown = outputs(outcome)
        return (
            f"<section><p>The given cell {escape(cell.name)}:</p>{shown}</section>" if shown else ""
        )
    work = (
        f'<pre class="code">{escape(cell.source)}</pre>' if cell.is_code else markdown(cell.source)
    )
    if cell.role != "written":
        return work + outputs(outcome)
    heading = f"<p><b>{escape(cell.name)}: {written_mark(result, cell.name)}</b></p>"
    return f'<section class="written">{heading}{work}{outputs(outcome)}</section>'


def render_result(result: Result) -> list[str]:
    parts = [f"<h2>{escape(result.assignment.title)}: {result.total:g} / {result.out_of:g}</h2>"]
    facts = [f"File: {result.file}." if result.file else "", f"Status: {result.status}."]
    parts.append(f"<p>{escape(' '.join(facts + result.notes))}</p>")
    if result.cells:
        checked, out_of = (
            sum(result.checks.values()),
            sum(result.assignment.points("check").values()),
        )
        rows = [("all checks", f"{checked:g} / {out_of:g}", "")]
        rows += [
            (name, written_mark(result, name), result.comments[name]) for name in result.written
        ]
        parts.append("<table><tr><th>Part<th>Marks<th>Comment")
        parts += ["<tr>" + "".join(f"<td>{escape(entry)}" for entry in row) for row in rows]
        parts.append("</table>")
    return parts + [render_cell(cell, outcome, result) for cell, outcome in result.cells]


def feedback_page(student: str, results: list[Result], notes: list[str]) -> str:
    """Return one self-contained page with all of a student's results."""
    title = f"Feedback for {escape(student)}"
    parts = [HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"]
    parts += [f"<p>{escape(note)}</p>" for note in notes]
    return "\n".join(parts + [part for result in results for part in render_result(result)])
