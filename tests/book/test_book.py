"""The book builds, its links are alive, and a real browser typesets and searches it."""

import inspect
import re
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import jupytext
import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import slem
from tests.chromium import PATIENCE, browser_page, needs_chromium
from tools.book.build import build
from tools.book.mathjax import local_mathjax
from tools.book.pages import gather
from tools.book.repository import Repository
from tools.chapters import HOUR, chapters, lessons
from tools.chapters.run import slider_outputs
from tools.common import ROOT

CHAPTERS = [script.stem for script in lessons()]
# Drawing a slider means running its chapter. nbval does that for all of them, so one will do here.
MOVING = next(s.stem for s in chapters() if '"slider"' in s.read_text(encoding="utf-8"))
LAYOUT = Path(__file__).with_name("book_layout.js").read_text(encoding="utf-8")
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book").resolve()
    cache = tmp_path_factory.mktemp("frames")
    build(folder, sliders=lambda path: slider_outputs(path, cache) if path.stem == MOVING else [])
    return folder


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:
        yield page


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def pages(book):
    return [path for path in book.rglob("*.html") if "_static" not in path.parts]


def test_every_internal_link_is_alive(book):
    anchors = {path: {tag["id"] for tag in parse(path).select("[id]")} for path in pages(book)}
    assert len(anchors) > len(CHAPTERS)
    dead = []
    for path in anchors:
        for tag in parse(path).select("a[href], link[href], img[src], script[src]"):
            url = urlsplit(tag.get("href") or tag.get("src") or "")
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            found = target.is_file() and target.is_relative_to(book)
            if not found or (url.fragment and unquote(url.fragment) not in anchors[target]):
                dead.append(f"{path.name}: {url.geturl()}")
    assert dead == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_keeps_its_pictures_and_folded_answers(book, name):
    cells = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells
    article = parse(book / "notebooks" / f"{name}.html").select_one("article")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    pictures = article.select(".cell:not(.tag_slider) .cell_output img")
    described = [figure.metadata.get("image/png", {}).get("alt", "") for figure in figures]
    assert [picture["alt"] for picture in pictures] == described
    assert all(picture.parent["href"] == picture["src"] for picture in pictures)  # full size

    folds = article.select("details")
    assert len(folds) == sum(c.source.count("<details") for c in cells if c.cell_type == "markdown")
    assert not any("```" in fold.text or fold.has_attr("open") for fold in folds)
    for choice in article.select("details.choice"):
        assert ("right" in choice["class"]) == choice.p.text.startswith("Right")


def test_the_contents_list_every_chapter_in_order_and_every_other_page(book):
    listed = [link["href"] for link in parse(book / "index.html").select(".bd-sidenav a")]
    course = [f"notebooks/{name}.html" for name in [*CHAPTERS, "glossary"]]
    assert [page for page in listed if page.startswith("notebooks/")] == course
    assert {f"docs/{page.stem}.html" for page in ROOT.glob("docs/*.md")} <= set(listed)


@needs_chromium
def test_a_slider_moves_without_a_kernel(book, page):
    page.goto((book / "notebooks" / f"{MOVING}.html").as_uri())
    slider = page.locator(".slem-slider").first
    seen = []
    slider.get_by_role("slider").press("Home")
    for _ in range(slider.locator(".slem-frame").count()):
        picture = slider.locator(".slem-frame:visible img")
        assert picture.evaluate("picture => picture.naturalWidth") > 0
        assert picture.get_attribute("alt")
        seen.append((slider.locator("label").inner_text(), picture.get_attribute("src")))
        slider.get_by_role("slider").press("ArrowRight")
    assert len({label for label, _ in seen}) == len(seen) >= len({src for _, src in seen}) > 1
    assert not slider.get_by_text("Run this cell").is_visible()


def test_the_reference_has_every_public_name(book):
    documented = {tag["id"] for tag in parse(book / "reference.html").select("dt[id]")}
    for module in (slem, slem.datasets, slem.baselines, slem.evaluation):
        names = [name for name in module.__all__ if not inspect.ismodule(getattr(module, name))]
        assert documented >= {f"{module.__name__}.{name}" for name in names}
    assert documented >= {
        "slem.SLEMClassifier.predict",
        "slem.datasets.load",
        "slem.evaluation.compare",
    }


@pytest.mark.parametrize("name", ["slem.SLEMClassifier", "slem.baselines.BinaryRelevance"])
def test_the_reference_has_the_attributes_of_every_classifier(book, name):
    entry = parse(book / "reference.html").find(id=name).find_next_sibling("dd")
    shown = [field.text for field in entry.select("strong, .attribute .sig-name")]
    for attribute in ("classes_", "n_features_in_", "feature_names_in_"):
        assert shown.count(attribute) == 1


def test_the_reference_spells_names_and_defaults_as_the_docstrings_do(book):
    reference = parse(book / "reference.html")
    checked = set()
    for name in slem.__all__:
        if inspect.isclass(value := getattr(slem, name)):
            entry = reference.find(id=f"slem.{name}").find_next_sibling("dd")
            shown = {field.text for field in entry.select("strong")}
            fields = re.findall(r"^(\w+_(?:, \w+_)*)(?: :|$)", inspect.getdoc(value), re.M)
            assert set(fields) <= shown
            checked.update(fields)
    assert {"classes_", "coef_, intercept_"} <= checked
    assert 'default="linear+rbf"' in reference.text
    assert not re.search(r"[“”]| --\s", reference.text)


@needs_chromium
@pytest.mark.parametrize(
    "name",
    [f"notebooks/{name}" for name in [*CHAPTERS, "glossary"]]
    + [f"docs/{page.stem}" for page in sorted(ROOT.glob("docs/*.md"))]
    + ["index", "README", "reference"],
)
def test_a_page_is_typeset_offline_and_fits_a_laptop_and_a_phone(book, page, name):
    path = book / f"{name}.html"
    formulas = len(parse(path).select("article .math"))
    if formulas and local_mathjax() is None:
        pytest.skip("npm could not supply MathJax")
    page.set_viewport_size(LAPTOP)
    page.goto(path.as_uri())
    if formulas:
        page.evaluate("MathJax.startup.promise.then(() => true)")
    assert page.locator("article .math mjx-container > svg").count() == formulas
    # MathJax marks a syntax error, and draws an unknown command in red.
    assert page.locator("mjx-container:has([data-mjx-error], [fill=red])").all_text_contents() == []

    laptop = page.evaluate(LAYOUT)
    page.set_viewport_size(PHONE)
    phone = page.evaluate(LAYOUT)
    assert (laptop["cut"], phone["cut"]) == ([], [])
    assert not laptop["pageScrolls"] and not phone["pageScrolls"]
    if name.startswith("notebooks/") or name == "docs/results":  # others have some wide tables
        assert laptop["scrolling"] == []


@needs_chromium
def test_on_a_phone_the_contents_show_the_current_page_and_get_out_of_the_way(book, page):
    page.set_viewport_size(PHONE)
    page.goto((book / "notebooks" / f"{CHAPTERS[-1]}.html").as_uri())
    drawer = page.locator("dialog[open]")
    page.locator("button.primary-toggle:visible").first.click()
    expect(drawer.locator("a.current")).to_be_in_viewport()
    drawer.get_by_role("button", name="Close").click()
    page.locator("button.secondary-toggle:visible").first.click()
    drawer.get_by_role("link", name="Exercises").click()
    expect(drawer).to_have_count(0)
    expect(page.locator("#exercises h2")).to_be_in_viewport()


@needs_chromium
def test_on_a_laptop_the_contents_scroll_to_a_late_chapter(book, page):
    page.set_viewport_size(LAPTOP)
    page.goto((book / "notebooks" / f"{CHAPTERS[-1]}.html").as_uri())
    expect(page.locator(".bd-sidebar-primary a.current")).to_be_in_viewport(ratio=1)


@needs_chromium
def test_a_device_that_is_set_to_dark_gets_the_dark_theme(book, page):
    with page.context.browser.new_page(color_scheme="dark", viewport=PHONE) as page:
        page.goto((book / "index.html").as_uri())
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_an_answer_shows_what_it_prints_and_an_assignment_comes_without_its_solutions(book):
    article = parse(book / "notebooks" / "03_one_hot.html").select_one("article")
    assert "[[1 2 2]]" in [text.text.strip() for text in article.select("details .highlight-text")]
    assignment = book / "notebooks" / article.select_one("a[download]")["href"]
    assert "NotImplementedError" in assignment.read_text(encoding="utf-8")
    assert "BEGIN SOLUTION" not in assignment.read_text(encoding="utf-8")


@needs_chromium
def test_search_from_a_file_says_why_it_has_no_excerpts(book, page):
    page.goto(f"{(book / 'search.html').as_uri()}?q=isometry")
    page.locator("ul.search a[href*='04_sparse_encoding']").first.wait_for()
    assert page.get_by_text("excerpts only when").is_visible()


def test_no_formula_is_left_as_text(book):
    for path in pages(book):
        for article in parse(path).select("article"):
            raw = [
                text
                for text in article.find_all(string=lambda text: "$" in text)
                if not text.find_parent(["code", "pre", "script"])
                and not text.find_parent(class_="math")
            ]
            assert [text for text in raw if "\\" in text or text.count("$") > 1] == [], path.name


@needs_chromium
def test_search_finds_a_chapter_and_quotes_only_its_words(book, page):
    with page.context.browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error.message))
        # Summaries are fetched, which a browser does not do from files.
        page.route(
            "http://127.0.0.1/**",
            lambda route: route.fulfill(path=book / urlsplit(route.request.url).path[1:]),
        )
        page.goto("http://127.0.0.1/search.html?q=isometry", wait_until="networkidle")
        page.locator("ul.search li:has(a[href*='04_sparse_encoding']) .context").first.wait_for()
        summaries = " ".join(page.locator("ul.search .context").all_inner_texts())
        assert "isometry" in summaries
        assert not re.search(r"\\|Contents|\.pdf", summaries)

        page.goto("http://127.0.0.1/search.html?q=t-test", wait_until="networkidle")
        result = page.locator("ul.search li:has(a[href$='glossary.html'])")
        expect(result.locator(".context")).to_contain_text("t-test", timeout=PATIENCE * 1000)
        assert page.locator("ul.search a[href*='00_start']").count() == 0  # it has only "test"
        result.locator("a").click()
        marked = page.locator("article .highlighted")
        expect(marked.first).to_be_in_viewport(timeout=PATIENCE * 1000)
        assert set(marked.all_text_contents()) == {"t-test"}

        page.goto("http://127.0.0.1/search.html?q=mathbf", wait_until="networkidle")
        page.get_by_text("did not match any documents").wait_for()
    assert errors == []


@pytest.fixture
def small_checkout(tmp_path):
    """One chapter, and a front page that links to nothing."""
    root = tmp_path.resolve() / "checkout"
    shutil.copytree(ROOT / "docs" / "book", root / "docs" / "book")
    (root / "notebooks").mkdir()
    for name in ("README.md", "docs/book/index.md", "pyproject.toml"):
        (root / name).write_text("# Title\n")
    cells = [nbformat.v4.new_markdown_cell("# One\n\n[Next](02_gone.ipynb)")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "notebooks" / "01_one.ipynb")
    jupytext.write(
        jupytext.reads("# An hour", "md"), (root / "notebooks" / HOUR).with_suffix(".ipynb")
    )
    return root


def test_a_dead_link_stops_the_build_and_spares_the_last_one(small_checkout, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("the last build")
    with pytest.raises(ValueError, match=r"01_one\.ipynb.*02_gone"):
        build(tmp_path / "site", small_checkout)
    assert (tmp_path / "site" / "index.html").read_text() == "the last build"


def test_a_chapter_links_to_binder_only_if_there_is_a_repository(small_checkout, tmp_path):
    def chapter(repository):
        gather(small_checkout, tmp_path / "stage", repository, slider_outputs)
        return nbformat.read(tmp_path / "stage" / "notebooks" / "01_one.ipynb", 4).cells[0].source

    repository = Repository("https://example.org/a/b")
    assert "Binder" not in chapter(None)
    assert repository.binder_link("notebooks/01_one.ipynb") in chapter(repository)


def test_without_npm_the_build_says_where_formulas_come_from(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert local_mathjax(tmp_path) is None
    assert "npm is not installed" in capsys.readouterr().out
