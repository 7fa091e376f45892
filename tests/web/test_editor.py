"""The editor in real browsers: it keeps the work or asks first, and it helps to write it."""

import pytest
from playwright.sync_api import expect

from tests.web.owner import (
    WALKER,
    Owner,
    editor,
    expect_code,
    in_both_browsers,
    press,
    write,
)
from wulin_arena.rulebook import CURRENT
from wulin_names import names

WAITER = "function onIdle(me) { me.wait(); }"
MINE = "function onIdle() {} // mine"
THEIRS = "function onIdle() {} // theirs"
# Whether the browser would ask before the tab is closed.
ASKS_ON_CLOSING = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


@pytest.fixture
def owner(api):
    return Owner(api)


@pytest.fixture
def open_editor(site, owner, open_page):
    def open_editor(**options):
        page = open_page(f"{site}/fighters/{owner.id}", **options)
        owner.unlock(page)
        return page

    return open_editor


def in_force(owner):
    return owner.api.get("/me", headers=owner.headers).json()["code"]


def other_drafts(page):
    return page.locator("#drafts li code")


def register(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#token")).not_to_be_empty()
    return page.locator("#token").inner_text()


def test_forgetting_the_token_asks_what_becomes_of_the_draft(owner, open_editor):
    page = open_editor()
    write(page, MINE)
    press(page, "Forget the token")
    page.keyboard.press("Escape")
    press(page, "Forget the token")
    press(page, "Keep the drafts")
    owner.unlock(page)
    expect_code(page, MINE)

    press(page, "Forget the token")
    press(page, "Delete the drafts")
    expect(page.get_by_label("Its token")).to_be_visible()
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_restore_sets_the_draft_aside(owner, open_editor):
    owner.submit(WAITER)
    page = open_editor()
    write(page, MINE)
    page.get_by_role("button", name="Restore").last.click()
    expect_code(page, WALKER)
    page.reload()
    expect_code(page, WALKER)
    press(page, "Submit")
    expect(page.locator("#saved")).to_have_text("Version 3")
    assert in_force(owner) == WALKER

    expect(other_drafts(page)).to_have_text([MINE])
    press(page, "Open")
    expect_code(page, MINE)
    expect(other_drafts(page)).to_have_count(0)


def test_a_draft_and_a_newer_version_do_not_bury_each_other(owner, open_editor):
    page = open_editor()
    page.refusals.append(409)
    write(page, MINE)
    owner.submit(THEIRS)
    page.reload()
    expect_code(page, MINE)
    expect(page.locator("#newer:visible")).to_contain_text("A newer version, 2,")
    press(page, "Submit")
    press(page, "Cancel")
    assert in_force(owner) == THEIRS

    press(page, "Open version 2")
    expect_code(page, THEIRS)
    expect(page.locator("#newer")).to_be_hidden()
    owner.submit(WAITER)
    expect_code(page, WAITER)

    press(page, "Open")
    press(page, "Submit")
    press(page, "Submit anyway")
    expect(page.locator("#saved")).to_have_text("Version 4")
    assert in_force(owner) == MINE
    assert page.evaluate("localStorage.length") == 0


@in_both_browsers
def test_each_tab_has_its_own_draft_and_a_closed_tab_leaves_it(open_editor):
    first = open_editor()
    write(first, MINE)
    second = open_editor(beside=first)
    expect_code(second, MINE)
    write(second, THEIRS)
    expect(other_drafts(second)).to_have_text([MINE])
    second.close()

    first.reload()
    expect_code(first, MINE)
    expect(other_drafts(first)).to_have_text([THEIRS])
    press(first, "Delete")
    first.get_by_role("alertdialog").get_by_role("button", name="Delete").click()
    expect(first.locator("#drafts")).to_be_hidden()
    assert first.evaluate("localStorage.length") == 1


def test_a_draft_of_the_first_release_opens_and_a_full_storage_is_told(site, owner, open_page):
    page = open_page(f"{site}/fighters/{owner.id}")
    page.evaluate("([key, code]) => localStorage.setItem(key, code)", [f"draft:{owner.id}", MINE])
    owner.unlock(page)
    expect_code(page, MINE)
    expect(page.locator("#newer:visible")).to_contain_text("may be newer than this draft")
    assert not page.evaluate(ASKS_ON_CLOSING)

    page.evaluate(
        """() => {
          for (let size = 1 << 23; size; size >>= 1) {
            try { localStorage.setItem(size, "x".repeat(size)); } catch {}
          }
        }"""
    )
    longer = MINE + " and more" * 9
    write(page, longer)
    expect(page.locator("#unstored")).to_be_visible()
    assert page.evaluate(ASKS_ON_CLOSING)
    press(page, "Open version 1")
    press(page, "Cancel")
    expect_code(page, longer)


def test_a_token_that_was_not_copied_is_not_lost(site, open_page):
    page = open_page(f"{site}/register", permissions=["clipboard-read", "clipboard-write"])
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    token = register(page, "Hasty")
    assert page.evaluate(ASKS_ON_CLOSING)
    page.get_by_role("link", name="Open the editor").click()
    expect(page.locator(".reminders")).to_contain_text(
        "You have not copied the token of \u2068Hasty"
    )
    assert asked == []
    press(page, "Forget the token")
    expect(page.get_by_role("alertdialog")).to_contain_text("not copied")
    press(page, "Cancel")
    assert page.evaluate(ASKS_ON_CLOSING)

    press(page, "Copy the token")
    expect(page.locator(".reminders")).to_be_empty()
    assert page.evaluate("navigator.clipboard.readText()") == token
    assert not page.evaluate(ASKS_ON_CLOSING)

    page.goto(f"{site}/register")
    register(page, "Careful")
    page.locator("#token").click()
    page.keyboard.press("ControlOrMeta+c")
    assert not page.evaluate(ASKS_ON_CLOSING)


def test_the_token_leads_home_to_a_page_that_follows_the_fighter(site, api, open_page):
    owner = Owner(api, code=None)
    page = open_page(f"{site}/?lang=en")
    page.get_by_label("Already have a fighter?").fill(f' "Bearer {owner.token}" ')
    page.keyboard.press("Enter")
    expect(editor(page)).to_contain_text("sanhuan_taoyue")
    assert page.url == f"{site}/fighters/{owner.id}?lang=en"

    editor(page).focus()
    owner.submit(WALKER)
    owner.fight()
    expect(page.locator(".matches li")).to_have_count(1)
    expect(page.locator("main")).to_contain_text("Being placed")
    expect_code(page, WALKER)
    expect(editor(page)).to_be_focused()


@in_both_browsers
def test_it_highlights_indents_undoes_marks_a_fault_and_lets_the_keyboard_out(open_editor):
    page = open_editor()
    colour = "(word) => getComputedStyle(word).color"
    keyword, string = (editor(page).get_by_text(word) for word in ("function", '"north"'))
    assert len({each.evaluate(colour) for each in (keyword, string, editor(page))}) == 3

    write(page, "function onIdle(me) {")
    page.keyboard.type("\nme.fly(); }")
    typed = "function onIdle(me) {\n  me.fly(); }"
    expect_code(page, typed)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".cm-line.fault")).to_have_text("me.fly(); }")
    expect(page.locator(".fault-message")).to_contain_text("not a function")

    page.keyboard.press("Tab")
    expect_code(page, typed.replace("  ", "    "))
    expect(page.locator(".fault-message")).to_have_count(0)
    page.keyboard.press("ControlOrMeta+z")
    expect_code(page, typed)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#editor-form [name=opponent]")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.type(" game.fr")
    page.get_by_role("option", name="frame").click()
    expect_code(page, f"{typed} game.frame")
    press(page, "Undo")
    expect_code(page, f"{typed} game.fr")


def test_it_completes_the_bot_api(open_editor):
    page = open_editor()
    own = sorted(skill.key for skill in CURRENT.sect("chunyang").skills)
    for start, key, offered in (
        ("exports.onIdle = (self) => { self", ".", ["cast", "character", "move", "skills", "wait"]),
        ("function onIdle(a, b) { const at = b.character.position; at", ".", ["x", "y"]),
        ("function onIdle(a, b, { map }) { map.walls[0]", ".", ["framesLeft", "x", "y"]),
        ("for (const wall of game.map.walls) wall.f", "r", ["framesLeft"]),
        ("enemy.character.windup?.framesL", "e", ["framesLeft"]),
        ('enemy.character.sect === "sha', "o", ["shaolin"]),
        ("enemy.skills.lie_", "s", ["lie_shi"]),
        ("me.skills[key].rec", "o", ["recovery"]),
        ("let me = me; me.wa", "i", ["wait"]),
        ("cheb", "y", ["chebyshev"]),
        ("me.cast(", '"', own),
    ):
        write(page, start)
        page.keyboard.type(key)
        expect(page.locator(".cm-completionLabel")).to_have_text(offered)

    page.get_by_role("option", name="sanhuan_taoyue").click()
    expect_code(page, 'me.cast("sanhuan_taoyue"')

    page.get_by_role("link", name="日本語").click()
    page.wait_for_url("**lang=ja")
    page.wait_for_load_state("networkidle")
    expect_code(page, 'me.cast("sanhuan_taoyue"')
    write(page, "me.skills.sanh")
    page.keyboard.type("u")
    name = names("ja").name("skill", "sanhuan_taoyue")
    expect(page.get_by_role("listbox", name="補完候補")).to_contain_text(name)
