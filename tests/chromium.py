"""Open a page in the Chromium on PATH, with Playwright."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# Generous, because other tests share the machine. Nothing waits this long unless it is broken.
PATIENCE = 240
# The headless shell has no window to draw, and is the quickest.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")
BROWSER = next(filter(None, map(shutil.which, NAMES)), None)
needs_chromium = pytest.mark.skipif(BROWSER is None, reason="chromium is not on PATH")
FLAGS = [
    "--disable-gpu",
    # No other host is found. Playwright's routes could refuse them too, but turn the cache off.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]


@contextmanager
def browser_page():
    """Yield a page that can reach this machine only."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE * 1000)
        try:
            yield page
        finally:
            browser.close()
