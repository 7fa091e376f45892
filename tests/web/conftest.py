import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import ARENA, Up

PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The arena's services as real processes, with the ladder off."""
    flags = ("--no-ladder", "--no-rate-limits")
    with Up(tmp_path_factory.mktemp("site"), *flags, only=ARENA) as up:
        yield up.url


@pytest.fixture
def api(site):
    with httpx.Client(base_url=f"{site}/api/v1", timeout=90) as client:
        yield client


# Not for the session: Playwright's event loop must be gone before an async test runs.
@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    executable = next(filter(None, found), None)
    if executable is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """`open_page(url, **context)`. Any console error, or any request elsewhere, fails the test.

    Chromium logs each 4xx reply as an error: a test lists those that it means to cause in
    `page.refusals`. Replays start paused, unless the test asks for motion.
    """
    opened = []

    def open_page(url, **options):
        page = browser.new_page(**{"reduced_motion": "reduce", "locale": "en-US"} | options)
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
    for page in opened:
        page.context.close()
    for page in opened:
        meant = [f"status of {status}" for status in page.refusals]
        assert [each for each in page.complaints if not any(m in str(each) for m in meant)] == []
