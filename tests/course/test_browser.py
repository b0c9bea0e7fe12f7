"""JupyterLab, started by `make lab`, in a real browser. The book's turn is in test_book.py."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from tests.chromium import PATIENCE, browser_page, needs_chromium
from tools.chapters import chapters, lessons
from tools.common import ROOT

pytestmark = [
    needs_chromium,
    pytest.mark.skipif(shutil.which("make") is None, reason="make is not on PATH"),
]
NOTEBOOK = ".jp-NotebookPanel:not(.lm-mod-hidden)"
PICTURE = r'"image/png": "[^"]+"'
MOVING = next(s.stem for s in chapters() if '"slider"' in s.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Run `make lab` in a copy, since JupyterLab saves by itself. Yield the server's details."""
    copy, home = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("jupyter")
    for name in ("notebooks", "docs", "tools"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    (copy / "data").mkdir()
    shutil.copy(ROOT / "data" / "penguins.csv", copy / "data")
    for script in copy.glob("notebooks/*.py"):
        script.touch()  # as after a clone: jupytext will not open a pair whose notebook is newer
    (copy / ".venv").symlink_to(sys.prefix)

    # In place of a browser, a script notes the address that the user would be sent to.
    opened, recorder = home / "opened.txt", home / "record"
    recorder.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    recorder.chmod(0o755)
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = {**os.environ, **dict.fromkeys(folders, str(home)), "BROWSER": str(recorder)}
    environment.pop("MPLBACKEND", None)
    flags = [
        "--port=0",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--allow-root" if os.geteuid() == 0 else "",
    ]
    command = ["make", "lab", "--assume-old=.venv/has-course", f"LAB_FLAGS={' '.join(flags)}"]
    with (home / "log.txt").open("w") as log:
        server = subprocess.Popen(
            command, cwd=copy, env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (opened.exists() and opened.read_text().strip()):
            assert server.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
            time.sleep(0.2)
        (details,) = home.glob("jpserver-*.json")
        printed = re.findall(r"http://127\.0\.0\.1\S+", Path(log.name).read_text())[-1]
        addresses = {"opened": opened.read_text().strip(), "printed": printed}
        yield {**json.loads(details.read_text()), **addresses, "at": copy}
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)
            server.wait(PATIENCE)


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:
        yield page


def contents(lab, path, save=None):
    """Open a file, or save one, as JupyterLab's page does."""
    request = Request(f"{lab['url']}api/contents/{path}?token={lab['token']}")
    if save:
        request.method, request.data = "PUT", json.dumps(save).encode()
    with build_opener(ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def pair(folder, name):
    return [
        (folder / "notebooks" / f"{name}.{half}").read_text("utf-8") for half in ("py", "ipynb")
    ]


def wait_for_kernel(page):
    page.locator(f"{NOTEBOOK} .jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()


def scroll_to(page, selector):
    """JupyterLab draws only the cells in view, so page through the notebook to find something."""
    wanted = page.locator(f"{NOTEBOOK} {selector}:visible").first
    deadline = time.monotonic() + PATIENCE
    while not wanted.count():
        assert time.monotonic() < deadline, f"There is no {selector}."
        page.locator(f"{NOTEBOOK} .jp-WindowedPanel-outer").evaluate(
            "p => p.scrollTop = p.scrollTop > 0 ? p.scrollTop - 800 : p.scrollHeight"
        )
        page.wait_for_timeout(200)
    return wanted


def run_all(lab, page, name):
    cells = json.loads(pair(lab["at"], name)[1])["cells"]
    n_code_cells = sum(cell["cell_type"] == "code" for cell in cells)
    wait_for_kernel(page)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-item[data-command='runmenu:run-all']").click()
    page.get_by_text("Python 3 (ipykernel) | Busy").wait_for()
    # The kernel is also idle between two cells, so wait for the last cell's number.
    scroll_to(page, f".jp-InputPrompt:text-is('[{n_code_cells}]:')")
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()


def test_the_server_is_on_loopback_and_wants_its_token(lab):
    assert lab["hostname"] == "127.0.0.1"
    with pytest.raises(HTTPError, match="403") as refusal:
        contents({**lab, "token": ""}, "")
    refusal.value.close()  # it holds a socket


def test_the_server_reaches_what_the_chapters_point_to(lab):
    assert contents(lab, "docs/teaching.md")["name"] == "teaching.md"
    assert "Adelie" in contents(lab, "data/penguins.csv")["content"]


@pytest.mark.parametrize("name", [script.stem for script in lessons()])
def test_opening_and_saving_a_chapter_changes_neither_half(lab, name):
    before = pair(lab["at"], name)
    model = contents(lab, f"notebooks/{name}.ipynb")
    model["content"]["metadata"]["language_info"]["version"] = "3.99"  # a kernel reports its own
    contents(lab, f"notebooks/{name}.ipynb", save=model)
    assert pair(lab["at"], name) == before


def test_make_lab_leads_to_the_hours_notebook(lab, page):
    page.goto(lab["opened"], wait_until="commit")
    title = page.locator(f"{NOTEBOOK} .jp-RenderedMarkdown h1").first
    assert "SLEM in an hour" in title.inner_text()
    page.locator(f"{NOTEBOOK} .jp-CodeCell").first.wait_for(state="attached")
    assert page.locator(".jp-Dialog").count() == 0


def test_the_printed_address_opens_the_hour_where_an_exercise_fails_and_then_passes(lab, page):
    page.goto(lab["printed"], wait_until="commit")
    run_all(lab, page, "slem_in_an_hour")
    scroll_to(page, ".jp-OutputArea-output:has-text('The same 300 labels')")
    cell = scroll_to(page, ".jp-CodeCell:has-text('Exercise H.1: not done yet')")
    cell.locator(".cm-content").click()
    verdict = page.locator(f"{NOTEBOOK} .jp-mod-active .jp-OutputArea-output")
    for attempt, reply in (("[1, 9]", "Count from 0"), ("[0, 8]", "Exercise H.1: right.")):
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(f'ones_at = {attempt}\ncheck("H.1", ones_at)')
        page.keyboard.press("ControlOrMeta+Enter")
        expect(verdict).to_contain_text(reply, timeout=PATIENCE * 1000)
        page.locator(f"{NOTEBOOK} .jp-mod-active .cm-content").click()


@pytest.fixture(scope="module")
def chapter(lab, page):
    """Open a chapter that has a slider. Loading JupyterLab is slow, so two tests share it."""
    page.goto(
        f"{lab['url']}lab/workspaces/chapter/tree/notebooks/{MOVING}.ipynb?token={lab['token']}"
    )
    wait_for_kernel(page)


def test_a_slider_moves_and_is_not_saved(lab, page, chapter):
    script, _ = pair(lab["at"], MOVING)
    run_all(lab, page, MOVING)

    slider = scroll_to(page, ".slem-slider")
    pictures = set()
    for key in ("Home", "End"):
        slider.get_by_role("slider").press(key)
        pictures.add(slider.locator(".slem-frame:visible img").get_attribute("src"))
    assert len(pictures) == 2

    with page.expect_response(lambda r: r.request.method == "PUT" and "api/contents" in r.url):
        page.locator(f"{NOTEBOOK} .jp-Toolbar [data-command='docmanager:save']").click()
    # A picture's bytes depend on matplotlib's version. Everything else is as it was committed.
    saved, committed = (re.sub(PICTURE, "", pair(at, MOVING)[1]) for at in (lab["at"], ROOT))
    assert saved == committed
    assert pair(lab["at"], MOVING)[0] == script


def test_a_quick_question_unfolds_and_a_term_opens_its_glossary_entry(page, chapter):
    choice = scroll_to(page, "details.choice")
    assert choice.evaluate("choice => getComputedStyle(choice).borderTopStyle") == "solid"
    assert not choice.locator("p").first.is_visible()
    choice.locator("summary").click()
    assert choice.locator("p").first.inner_text().startswith(("Right.", "Wrong."))

    choice.locator("p").first.dblclick()
    source = page.locator(f"{NOTEBOOK} .jp-MarkdownCell:not(.jp-mod-rendered) .jp-InputArea-editor")
    assert "Shift+Enter" in source.evaluate(
        "source => getComputedStyle(source, '::before').content"
    )
    page.keyboard.press("Shift+Enter")
    expect(source).to_have_count(0, timeout=PATIENCE * 1000)

    link = scroll_to(page, "a[href*='glossary.md']")
    anchor = link.get_attribute("href").partition("#")[2]
    link.click()
    expect(page.locator(f".jp-MarkdownViewer h2:has(a[href='#{anchor}'])")).to_be_in_viewport(
        timeout=PATIENCE * 1000
    )
