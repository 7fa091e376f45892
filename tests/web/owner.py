"""A fighter's owner, through the API and in the editor."""

import re

import pytest
from playwright.sync_api import expect

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
WALKER = 'function onIdle(me) {\n  console.log("marching");\n  me.move("north");\n}\n'


class Owner:
    def __init__(self, api, name="Li Xiaoyao", code=WALKER, **fields):
        credentials = api.post("/fighters", json={"name": name, **fields}).json()
        self.api, self.id, self.token = api, credentials["id"], credentials["token"]
        self.headers = {"Authorization": f"Bearer {self.token}"}
        if code:
            self.submit(code)

    def submit(self, code):
        path = f"/fighters/{self.id}/code"
        self.api.put(path, json={"code": code}, headers=self.headers).raise_for_status()

    def fight(self, opponent="tangmen_novice"):
        match = self.api.post("/matches", json={"opponent": opponent}, headers=self.headers).json()
        return self.api.get(f"/matches/{match['id']}", params={"wait": 60}).json()["id"]

    def unlock(self, page):
        page.get_by_label("Its token").fill(self.token)
        page.keyboard.press("Enter")
        expect(editor(page)).to_be_visible()


def editor(page):
    return page.get_by_label("The fighter's code")


def write(page, code):
    """Replace the editor's code, as a paste does."""
    page.locator(".cm-content").press("ControlOrMeta+a")
    page.locator(".cm-content").evaluate(
        """(content, text) => {
          const paste = new ClipboardEvent("paste", { clipboardData: new DataTransfer() });
          paste.clipboardData.setData("text/plain", text);
          content.dispatchEvent(paste);
        }""",
        code,
    )
    expect_code(page, code)


def expect_code(page, code):
    lines = [re.compile(f"^{re.escape(line)}$") for line in code.split("\n")]
    expect(page.locator(".cm-line")).to_have_text(lines)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
