"""A student's writing reads as in JupyterLab, fits a phone, and can neither run nor fetch."""

import base64
import io

import matplotlib.image
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from tests.chromium import browser_page, needs_chromium
from tests.marking.classroom import (
    SANDBOX,
    attempt,
    page_of,
    read_rows,
    write_files,
    write_rows,
)
from tools.grade import grade
from tools.grading.markup import markdown

COMMENT = f"Good.\nBut a <b> c. See https://example.org/{'a' * 200}"
WIDE = " + ".join(f"x_{{{n}}}" for n in range(40))
ANSWER = rf"""
Let $ x $ be **small**. {"w" * 200}

\begin{{align}}
a &= b \\
  &= {WIDE}
\end{{align}}

![proof](attachment:my proof.png)

<script>document.title = "ran"</script>
<img src="nowhere.png" onerror="document.title = 'ran'">
<style>body, h1 {{ display: none }}</style>
<p style="position: fixed; background: url(nowhere.png)">Styled.</p>
[Link](javascript:alert(1)) $\href{{javascript:alert(1)}}{{y}}$
</div></section><iframe src="nowhere.html"></iframe>
"""
MONDAY, FRIDAY = "attempt_2026-10-05-11-00-00", "attempt_2026-10-09-11-00-00"
OUTPUTS = """
import pandas as pd
from IPython.display import Markdown, display
display(Markdown("The gain is **large**: $ g^2 $."))
pd.DataFrame([range(40)]).style.highlight_max(axis=1, color="yellow")
"""


def rendered(text):
    return BeautifulSoup(markdown(text, {}), "html.parser")


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("$x$ and $ y $", ["x", "y"]),
        ("$$\nx\n$$", ["x"]),
        ("$a_i * b_i$ and $c_i * d$", ["ai*bi", "ci*d"]),
        (r"$\mathbb R$, $\mathcal L$", ["ℝ", "ℒ"]),
        ("$a<b$, $c>d$", ["a<b", "c>d"]),
        (r"\begin{equation} x \end{equation}", ["x"]),
        ("$$\\begin{aligned} a &= b \\\\ &= c \\end{aligned}$$", ["a=b=c"]),
        ("| a |\n|---|\n| $|x|$ |", ["|x|"]),
        (r"`$x$` costs \$5 or \$6", []),
        ("```\n$x$\n```", []),
    ],
)
def test_formulas_are_found_where_jupyterlab_finds_them(text, formulas):
    assert [math.get_text() for math in rendered(text)("math")] == formulas


def test_a_formula_that_cannot_be_typeset_is_shown_as_typed():
    assert r"\left( x^" in rendered(r"$\left( x^$").get_text()


def test_a_picture_that_stayed_at_home_is_named():
    assert "proof.png was not handed in" in rendered("![](proof.png)").get_text()


@pytest.mark.parametrize(
    ("notebook", "picture"),
    [
        ("ada_1003_50003_hw.ipynb", "ada_1003_50004_my proof.png"),
        ("ada_1003_50003_hw-1.ipynb", "ada_LATE_1003_50004_My+proof-1.png"),
        ("team_1_1003_50003_hw.ipynb", "team_1_1003_50004_my proof.png"),
        ("A_21_assignsubmission_file_hw.ipynb", "A_21_assignsubmission_file_my proof.png"),
        (f"W_al1_{MONDAY}_hw.ipynb", f"W_al1_{MONDAY}_my proof.png"),
        ("Ada_1_sums.ipynb", "Ada_my proof.png"),
    ],
)
def test_a_picture_is_found_under_the_name_that_its_student_gave_it(
    course, desk, notebook, picture
):
    work = attempt(course, why="![](my%20proof.png)")
    (row,) = desk.mark({notebook: work, picture: b"abc"}).values()
    page = page_of(desk.output, row["page"].removesuffix(".html"))
    assert [image["src"] for image in page.select(".written img")] == ["data:image/png;base64,YWJj"]
    assert "not handed in" not in page.get_text()


@pytest.mark.parametrize(("second", "shown"), [("return 2 * x", "bmV3"), ("return 0", "b2xk")])
def test_a_page_says_what_is_from_an_earlier_attempt(course, desk, second, shown):
    files = {
        f"W_al1_{MONDAY}_hw.ipynb": attempt(course, why="![](p.png)"),
        f"W_al1_{MONDAY}_p.png": b"old",
        f"W_al1_{MONDAY}.txt": "Name: Ada (al1)\nComments:\nFirst thoughts.\nFiles:",
        f"W_al1_{FRIDAY}_hw.ipynb": attempt(course, second, why="![](p.png)"),
        f"W_al1_{FRIDAY}_p.png": b"new",
    }
    desk.mark(files)
    page = page_of(desk.output, "Ada_al1")
    assert page.select_one(".written img")["src"] == f"data:image/png;base64,{shown}"
    assert f"{MONDAY}.txt, from an earlier attempt" in page.get_text()
    is_earlier = f"File: W_al1_{MONDAY}_hw.ipynb, from an earlier attempt" in page.get_text()
    assert is_earlier == (second == "return 0")


@pytest.fixture(scope="module")
def output(course, tmp_path_factory):
    inbox, output = (tmp_path_factory.mktemp(name) for name in ("in", "out"))
    notebook, picture = attempt(course, why=ANSWER), io.BytesIO()
    matplotlib.image.imsave(picture, np.ones((20, 2000)))
    pasted = base64.b64encode(picture.getvalue()).decode()
    notebook.cells[-1].attachments = {"my proof.png": {"image/png": pasted}}
    notebook.cells.append(new_code_cell(OUTPUTS))
    grade(write_files(inbox, {"ada.ipynb": notebook}), course, output, sandbox=SANDBOX)
    (row,) = read_rows(output / "written.csv")
    write_rows(output / "written.csv", [row | {"mark": "2", "comment": COMMENT}])
    grade(inbox, course, output, sandbox=SANDBOX)
    return output


def test_nothing_on_the_page_can_run(output):
    page = page_of(output, "ada")
    assert not page.select("script, iframe, [onerror], [href], .work style, [style*=url]")
    assert all(image["src"].startswith("data:") for image in page("img"))


@needs_chromium
def test_the_page_on_a_phone(output):
    width = 390
    with browser_page() as page:
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((output / "feedback" / "ada.html").as_uri())
        assert page.title() == "Feedback for ada"
        assert page.locator("h1").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        widths = "images => images.map(image => image.naturalWidth)"
        assert page.locator(".written img").evaluate_all(widths) == [2000]
        first, second = (row.bounding_box() for row in page.locator(".written mtr").all())
        assert second["y"] > first["y"]
        assert page.locator("strong").all_inner_texts() == ["small", "large"]
        colour = "cell => getComputedStyle(cell).backgroundColor"
        assert page.locator(".work td").last.evaluate(colour) == "rgb(255, 255, 0)"
        assert page.locator(".comment").inner_text() == COMMENT
