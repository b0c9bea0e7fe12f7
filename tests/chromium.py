"""Open a page in the Chromium on PATH, with Playwright."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

# Generous, because other tests share the machine. Nothing waits this long unless it is broken.
PATIENCE = 240
BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(BROWSER is None, reason="chromium is not on PATH")


@contextmanager
def browser_page():
    """Yield a page that can reach this machine only."""
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=flags)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE * 1000)
        page.route(
            lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"),
            lambda route: route.abort(),
        )
        try:
            yield page
        finally:
            browser.close()
