"""A Playwright page in the Chromium on PATH. A conftest imports `browser` and `page` from here."""

import shutil

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
DESKTOP = {"width": 1180, "height": 760}
PHONE = {"width": 375, "height": 700}


# Playwright keeps an event loop running in this thread, so it must not outlive the module.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def page(browser):
    """An error in the page's scripts fails the test."""
    errors = []
    with browser.new_context(viewport=DESKTOP, locale="en-US", timezone_id="UTC") as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
    assert errors == []
