import shutil
from functools import cache

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import ARENA, Up

PATIENCE_MS = 60_000
EXECUTABLES = {
    # The headless shell has no window to draw, and opens a page with much less work.
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """The arena's services as real processes, with the ladder off."""
    flags = ("--no-ladder", "--no-rate-limits")
    with Up(tmp_path_factory.mktemp("site"), *flags, only=ARENA) as up:
        yield up


@pytest.fixture(scope="module")
def site(system):
    return system.url


@pytest.fixture
def api(site):
    with httpx.Client(base_url=f"{site}/api/v1", timeout=90) as client:
        yield client


# Not for the session: Playwright's event loop must be gone before an async test runs.
@pytest.fixture(scope="module")
def launch():
    """`launch(name)`: that browser, from PATH, started once."""

    @cache
    def launch(name):
        executable = next(filter(None, map(shutil.which, EXECUTABLES[name])), None)
        if executable is None:
            pytest.skip(f"{name} is not on PATH")
        # This channel drives an unpatched Firefox, over WebDriver BiDi.
        channel = "moz-firefox" if name == "firefox" else None
        return playwright[name].launch(executable_path=executable, channel=channel)

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def browser(request, launch):
    """Chromium, unless the test is marked `in_both_browsers`."""
    return launch(getattr(request, "param", "chromium"))


@pytest.fixture
def open_page(browser):
    """`open_page(url, **context)`. Any console error, or any request elsewhere, fails the test.

    Chromium logs each 4xx reply as an error: a test lists those that it means to cause in
    `page.refusals`. Replays start paused, unless the test asks for motion. With `beside=page`,
    it is another tab of that page's browser.
    """
    opened = []
    usual = {"locale": "en-US"}
    if browser.browser_type.name == "chromium":
        usual["reduced_motion"] = "reduce"

    def open_page(url, beside=None, **options):
        page = (beside.context if beside else browser.new_context(**usual | options)).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.refusals, page.complaints = [], []
        home = "/".join(url.split("/")[:3]) + "/"
        page.on("pageerror", lambda error: page.complaints.append(error.stack))
        page.on("console", lambda line: line.type == "error" and page.complaints.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(home) or page.complaints.append(sent))
        opened.append(page)
        page.goto(url)
        return page

    yield open_page
    for context in {page.context for page in opened}:
        context.close()
    for page in opened:
        meant = [f"status of {status}" for status in page.refusals]
        assert [each for each in page.complaints if not any(m in str(each) for m in meant)] == []
