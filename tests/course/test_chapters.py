"""The committed notebooks and modules are what the chapters' sources say."""

import ast
import re
from functools import cache
from itertools import pairwise
from urllib.parse import unquote

import jupytext
import pytest

from tools.book.links import LINK
from tools.chapters import BUILT_FROM, NOTEBOOKS, chapters, fingerprint, lessons, tags
from tools.chapters.answers import ANSWER, PYTHON, check_cell, printed
from tools.chapters.export import MODULES, module_path, module_source
from tools.common import ROOT
from tools.grading.masters import student_versions

every_chapter = pytest.mark.parametrize("script", chapters(), ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize("script", lessons(), ids=lambda path: path.stem)
exporting = pytest.mark.parametrize(
    "script", list(filter(module_path, chapters())), ids=lambda path: path.stem
)

GLOSSARY = NOTEBOOKS / "glossary.md"
CLOSING = [
    "Where it fails",
    "What you learned",
    "Quick questions",
    "Exercises",
    "Further reading",
    "Next",
]
CHOICE = r'<details class="choice"><summary>([^\n]+)</summary>\n\n(.*?)\n\n</details>'
LONGEST_CELL = 40  # lines of code, about one screen
LONGEST_EXPORTED_CLASS = 80  # a class cannot be split between cells


read = cache(jupytext.read)


def stored(script):
    return read(script.with_suffix(".ipynb"))


def prose(script):
    if script.suffix == ".md":
        return script.read_text(encoding="utf-8")
    return "\n".join(c.source for c in read(script).cells if c.cell_type == "markdown")


def section(script, title):
    return prose(script).partition(f"## {title}\n")[2].partition("\n## ")[0]


def headings(page):
    return re.findall(r"^#+ (.+)", re.sub(r"```.*?```", "", prose(page), flags=re.S), re.M)


def lines_of_code(source):
    """Count all but blank lines and docstrings, so that cutting those gains nothing."""
    lines = dict(enumerate(source.splitlines(), start=1))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            for number in range(node.body[0].lineno, node.body[0].end_lineno + 1):
                del lines[number]
    return sum(bool(line.strip()) for line in lines.values())


def test_the_files_at_the_top_of_the_package_are_the_exported_ones():
    exported = {module_path(script) for script in chapters()} - {None}
    assert set((ROOT / "slem").glob("*.py")) == exported | {ROOT / "slem" / "__init__.py"}


@every_lesson
def test_both_halves_agree_and_the_outputs_come_from_them(script):
    notebook = stored(script)
    assert fingerprint(read(script)) == fingerprint(notebook), "run make chapters"
    assert notebook.metadata[BUILT_FROM] == fingerprint(notebook), "run make chapters"


@every_lesson
def test_the_notebook_ran_from_top_to_bottom_without_complaint(script):
    cells = [cell for cell in stored(script).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    printed = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    assert not re.search(r"(?<![\w.])/(\w+/){2,}", "\n".join(printed)), "an absolute path"


@exporting
def test_the_module_is_fresh(script):
    assert module_path(script).read_text(encoding="utf-8") == module_source(script)


@exporting
def test_the_module_imports_no_later_chapter(script):
    imported = re.findall(r"^from slem\.([a-z]\w+)", module_path(script).read_text("utf-8"), re.M)
    finished = {name: number for number, name in MODULES.items()}
    later = {name for name in finished if finished[name] >= finished[MODULES[script.name[:2]]]}
    assert not later.intersection(imported)


@every_chapter
def test_the_lesson_has_its_frame(script):
    text = prose(script)
    assert text.startswith(f"# {int(script.name[:2])}. ")
    assert "After this chapter" in text
    found = re.findall(rf"^## ({'|'.join(CLOSING)})\b", text, re.M)
    last = script == chapters()[-1] and "Next" not in found
    assert list(dict.fromkeys(found)) == CLOSING[: -1 if last else None]
    assert len(re.findall(r"^[-*] ", section(script, "Further reading"), re.M)) >= 2
    exercises = re.findall(rf"^\*\*{int(script.name[:2])}\.\d+\*\*", text, re.M)
    assert len(ANSWER.findall(text)) == len(exercises) >= 2
    assert text.count("<details") == text.count("</details>")


@every_lesson
def test_a_coding_exercise_has_a_hint_and_a_starter_that_its_check_rejects(script):
    starters = [cell for cell in stored(script).cells if "exercise" in tags(cell)]
    coded = [answer for answer in ANSWER.findall(prose(script)) if PYTHON.search(answer)]
    assert prose(script).count("<summary>Hint</summary>") >= len(starters) == len(coded) >= 1
    for starter in starters:
        assert "nbval-ignore-output" not in tags(starter)
        assert printed(check_cell(starter)).replace("right.\n", "not ") in printed(starter)


def test_comments_count_as_lines_of_code_and_docstrings_do_not():
    assert lines_of_code('def f():\n    """One.\n\n    Two."""\n\n    # why\n    return 1') == 3


@every_lesson
def test_no_cell_is_too_long_to_take_in(script):
    for cell in read(script).cells:
        if cell.cell_type == "code":
            is_class = "export" in tags(cell) and re.search(r"^class ", cell.source, re.M)
            limit = LONGEST_EXPORTED_CLASS if is_class else LONGEST_CELL
            assert lines_of_code(cell.source) <= limit, cell.source


@every_chapter
def test_a_quick_question_has_one_right_choice_and_explains_them_all(script):
    number, text = int(script.name[:2]), section(script, "Quick questions")
    _, *parts = re.split(r"^\*\*Q([\d.]+)\*\*", text, flags=re.M)
    names, questions = parts[::2], parts[1::2]
    assert 3 <= len(questions) <= 5
    assert names == [f"{number}.{at + 1}" for at in range(len(questions))]
    for name, question in zip(names, questions, strict=True):
        choices = re.findall(CHOICE, question, re.S)
        assert len(choices) == question.count("<details") >= 2, name
        verdicts = [re.match(r"\*\*(Right|Wrong)\.\*\*\s+\S+\s+\S+", reply) for _, reply in choices]
        assert all(verdicts), name
        assert [verdict[1] for verdict in verdicts].count("Right") == 1, name
        # Markdown and formulas are not rendered inside <summary>.
        assert not any(re.search(r"[$`]|\*\*", choice) for choice, _ in choices), name


@every_lesson
def test_every_figure_is_described_in_words(script):
    for cell in stored(script).cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                alt = output.metadata.get("image/png", {}).get("alt", "")
                assert len(alt.split()) >= 6 and "$" not in alt, cell.source


@pytest.mark.parametrize("page", [*lessons(), GLOSSARY], ids=lambda path: path.stem)
def test_links_resolve_as_jupyterlab_follows_them(page):
    links = LINK.findall(prose(page))
    assert links
    dead = []
    for _, name, anchor in links:
        target = NOTEBOOKS / unquote(name) if name else page
        if target.parent.name == "my_assignments":  # `make lab` writes these
            dead += [] if target.name in student_versions() else [name]
        elif not target.exists():
            dead.append(name)
        elif anchor and target.parent == NOTEBOOKS:
            # JupyterLab keeps a heading's capitals and punctuation in its anchor.
            anchors = [heading.replace(" ", "-") for heading in headings(target)]
            dead += [] if unquote(anchor) in anchors else [f"{name}#{anchor}"]
    assert dead == []


def test_each_chapter_leads_to_the_next_and_uses_the_glossary():
    for script, following in pairwise(chapters()):
        assert f"({following.stem}.ipynb)" in section(script, "Next"), script.name
    assert [s.name for s in chapters() if "(glossary.md#" not in prose(s)] == []


def test_the_glossary_is_in_order_and_each_entry_names_its_chapter():
    terms = headings(GLOSSARY)[1:]
    assert terms == sorted(set(terms))
    for term in terms:
        assert term == term.lower(), "JupyterLab's anchor would differ from the book's"
        assert re.search(r"\]\(\d\d_\w+\.ipynb", section(GLOSSARY, term)), term


@every_chapter
def test_a_still_picture_comes_before_each_slider(script):
    cells = [cell for cell in stored(script).cells if cell.cell_type == "code"]
    assert not any("ipywidgets" in cell.source for cell in cells)
    for before, cell in pairwise(cells):
        assert bool(re.search(r"^slider\(", cell.source, re.M)) == ("slider" in tags(cell))
        if "slider" in tags(cell):
            assert "nbval-ignore-output" in tags(cell)
            assert any("image/png" in output.get("data", {}) for output in before.outputs)


def test_every_equation_that_is_cited_exists_once():
    course = "\n".join(script.read_text(encoding="utf-8") for script in chapters())
    numbers = re.findall(r"\\tag\{(\d+\.\d+)\}", course)
    assert len(numbers) == len(set(numbers))
    cited = set(re.findall(r"[Ee]quations?[\s#]+(\d+\.\d+)", course))
    assert cited
    assert cited <= set(numbers)
