"""The pages, in Chromium, against the arena's real services."""

import re
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect

from tests.harness import wulin
from tests.web.owner import PHONE, WALKER, Owner, editor, expect_code, press, write
from wulin_arena.sects import SKILLS
from wulin_names import LANGUAGES, names

MARKUP = '</script><img src=x onerror="alert(1)">{name}'


def test_register_edit_try_submit_fight_scrub_and_switch_language(site, open_page):
    page = open_page(site)
    page.refusals.append(422)
    page.get_by_role("link", name="write one yourself").click()
    page.wait_for_url("**/register")
    page.get_by_label("Name", exact=True).fill("Zhao Ling'er")
    page.get_by_label("Badao").check()
    press(page, "Register")
    expect(page.locator("#token")).not_to_be_empty()
    token = page.locator("#token").inner_text()
    expect(page.locator("#briefing")).to_contain_text(token)

    page.get_by_role("link", name="Open the editor").click()
    expect(editor(page)).to_contain_text("lie_shi")
    assert token not in page.url + page.content()
    write(page, "function onIdle(me) {\n  me.wait();\n  let = = 1;\n}")
    press(page, "Submit")
    expect(page.locator("#editor-form .notice")).to_contain_text("Line 3:")
    expect(page.locator(".cm-line.fault")).to_have_text("let = = 1;")

    write(page, WALKER)
    expect(page.locator(".cm-line.fault")).to_be_hidden()
    page.get_by_label("Trial matches").fill("2")
    press(page, "Run a trial")
    expect(page.locator(".win-rate")).to_contain_text("0 won, 2 lost")
    expect(page.locator("#trial .console")).to_contain_text("marching")
    expect(page.locator("#trial .stage")).to_be_visible()
    expect(page.locator("#saved")).to_have_text("Not submitted")

    editor(page).press("Control+s")
    expect(page.locator("#versions tbody tr")).to_have_count(1)
    press(page, "Challenge with the submitted code")
    page.wait_for_url("**/matches/*")
    expect(page.locator(".console")).to_contain_text("marching")
    page.get_by_role("slider").fill("31")
    page.wait_for_url("**#frame=31")

    page.get_by_role("link", name="日本語").click()
    expect(page.get_by_role("heading", name="戦闘記録")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_value("31")
    expect(page.locator(".log")).to_contain_text(names("ja").name("skill", "sanhuan_taoyue"))
    page.get_by_role("link", name="Zhao Ling'er").click()
    expect(page.get_by_role("heading", name="稽古場")).to_be_visible()


def test_the_token_is_not_shown_a_second_time(site, open_page):
    page = open_page(f"{site}/register")
    page.get_by_label("Name", exact=True).fill("Once")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Open the editor").click()
    expect(editor(page)).to_be_visible()
    page.go_back()
    expect(page.locator("#registration")).to_be_visible()
    expect(page.locator("#token")).to_be_empty()


def test_a_wrong_token_and_a_silent_server_are_explained(site, api, open_page):
    owner, other = Owner(api), Owner(api)
    page = open_page(f"{site}/fighters/{owner.id}")
    page.refusals.append(401)
    for token, reason in (
        ("nonsense", "does not work"),
        (other.token, "another fighter's"),
        ("令符", "does not work"),
    ):
        page.get_by_label("Its token").fill(token)
        press(page, "Open the editor")
        expect(page.locator("#unlock .notice")).to_contain_text(reason)

    owner.unlock(page)
    page.refusals.append(502)
    page.route("**/trials", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    press(page, "Run a trial")
    expect(page.locator("#editor-form .notice")).to_contain_text("did not answer")
    expect_code(page, WALKER)


def test_names_logs_and_errors_stay_text(site, api, open_page):
    text = repr(MARKUP)
    code = f"function onIdle(me) {{ console.log({text}); me.cast('<b>x</b>'); throw {text}; }}"
    owner = Owner(api, MARKUP, code, agent=MARKUP)
    match = owner.fight()
    page = open_page(f"{site}/fighters/{owner.id}")
    owner.unlock(page)
    for path in ("/", "/matches", "/leaderboard", f"/fighters/{owner.id}", f"/matches/{match}"):
        page.goto(site + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
    expect(page.locator(".console")).to_contain_text(MARKUP)
    expect(page.locator(".findings").first).to_contain_text(MARKUP)
    expect(page.locator(".log")).to_contain_text("<b>x</b>")


def test_only_a_house_fighter_has_the_badge(site, api, open_page):
    match = Owner(api).fight("tangmen_novice")
    page = open_page(f"{site}/matches/{match}")
    for path, scope in ((f"/matches/{match}", ".bars"), ("/matches", ".matches li:first-child")):
        page.goto(site + path)
        expect(page.locator(f"{scope} .side-b .house")).to_be_visible()
        expect(page.locator(f"{scope} .side-b bdi")).to_have_text("Tangmen Novice")
        expect(page.locator(f"{scope} .side-a .house")).to_have_count(0)


def test_the_keyboard_leads_from_the_home_page_to_each_area_and_back(site, open_page):
    page = open_page(f"{site}/?lang=ja")
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    reached = []
    for _ in range(5):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.getAttribute('href')"))
    areas = "matches", "story", "playthroughs", "tournaments", "proof"
    assert reached == [f"/{area}?lang=ja" for area in areas]
    page.keyboard.press("Enter")
    expect(page.locator(".areas [aria-current]")).to_have_text("証明")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    page.wait_for_url(f"{site}/?lang=ja")


def test_a_receipt_is_checked_as_the_proof_page_says(site, api, tmp_path):
    match = Owner(api).fight()
    (tmp_path / "receipt.json").write_bytes(api.get(f"/audit/receipts/match/{match}").content)
    page = httpx.get(f"{site}/proof", timeout=90).text
    assert "This server has no witness." in page
    for address, file in re.findall(r'href="([^"]+)" download="([^"]+)"', page):
        (tmp_path / file).write_bytes(httpx.get(site + address, timeout=90).content)
    checked = wulin(*re.search(r"<kbd>wulin (audit receipt .*?)<", page)[1].split(), cwd=tmp_path)
    assert "PROVEN" in checked.stdout, checked.stderr


def test_only_the_owner_sees_the_console(site, api):
    match = Owner(api).fight()
    assert "marching" not in httpx.get(f"{site}/matches/{match}", timeout=90).text


def test_the_home_page_plays_a_match_and_its_paragraph_leads_to_the_guide(site, api, open_page):
    Owner(api).fight()
    page = open_page(site, reduced_motion="no-preference")
    expect(page.get_by_role("slider")).not_to_have_value("0")
    press(page, "Pause")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    guide = re.search(r"http\S+", page.evaluate("navigator.clipboard.readText()"))[0]
    assert httpx.get(guide, timeout=90).text.startswith("# Wulin")


def test_lists_are_paged_and_filtered(site, api, open_page):
    owner = Owner(api, "Paged")
    for _ in range(21):
        owner.fight()
    for number in range(40):
        api.post("/fighters", json={"name": f"Extra {number}"})

    page = open_page(f"{site}/fighters/{owner.id}?lang=en&result=loss")
    expect(page.locator(".matches li")).to_have_count(20)
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".matches li")).to_have_count(1)
    assert "lang=en&result=loss" in page.url
    page.get_by_role("link", name="Wins").click()
    expect(page.locator("#matches .empty")).to_have_text("No matches here yet.")

    page.goto(f"{site}/matches")
    page.get_by_role("link", name="Older").click()
    page.get_by_role("link", name="Newest").click()
    expect(page.locator(".matches li")).to_have_count(20)

    page.goto(f"{site}/leaderboard")
    last = page.locator("#fighters tbody a").last.get_attribute("href").rpartition("/")[2]
    page.get_by_role("link", name="Lower").click()
    ids = [each["id"] for each in api.get("/leaderboard").json()["fighters"]]
    assert ids[49] == last
    expect(page.locator("#fighters tbody a").first).to_have_attribute(
        "href", f"/fighters/{ids[50]}"
    )
    expect(page.get_by_role("link", name="See it as it is now")).to_be_visible()


def test_an_invited_person_enters_a_tournament_with_a_version_or_a_file(system, api, open_page):
    operator = {"Authorization": f"Bearer {system.environment['WULIN_OPERATOR_TOKEN']}"}
    name, deadline = "<b>" + "W" * 61, (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    terms = {"deadline": deadline, "maps": ["temple"], "invitations": 3, "finalists": 3}
    cup = api.post("/operator/tournaments", json=terms | {"name": name}, headers=operator).json()
    home, (mine, *others) = f"/tournaments/{cup['id']}", cup["invitations"]
    for each in others:
        api.put(f"{home}/entry", json={"invitation": each["code"]}, headers=Owner(api).headers)
    page = open_page(mine["link"], **PHONE)
    assert page.url == cup["link"]
    page.clock.install()
    page.reload()
    owner = Owner(api, name)
    page.get_by_label("Token").fill(owner.token)

    def enter_file(content, told):
        file = {"name": "mine.js", "mimeType": "text/javascript", "buffer": content}
        page.get_by_label("A file").set_input_files(file)
        press(page, "Submit the file and enter")
        expect(page.locator(".notice")).to_contain_text(told)
        return api.get("/me", headers=owner.headers).json()

    page.refusals += [403, 422]
    better = f"// 改\n{WALKER}"
    code = page.get_by_label("Invitation code")
    code.clear()
    assert enter_file(better.encode(), "needs an invitation")["version"] == 1
    code.fill("wrong")
    assert enter_file(better.encode("utf-16"), "Save it as UTF-8")["version"] == 1
    assert enter_file(b"/" * 300_000, "too large")["version"] == 1
    assert enter_file(b"\nlet = = 1", "Line 2:")["version"] == 1
    enter_file(better.encode(), "is version 2 on the ladder, but is not entered")
    code.fill(mine["code"])
    as_notepad_saves_it = better.replace("\n", "\r\n").encode("utf-8-sig")
    assert enter_file(as_notepad_saves_it, "entered with version 2")["code"] == better
    for button, told, entries in [
        ("Withdraw", "not entered", 2),
        ("Enter the latest version", f"{name} is entered", 3),
    ]:
        press(page, button)
        expect(page.locator(".notice")).to_contain_text(told)
        expect(page.locator("#entries li")).to_have_count(entries)

    api.post(f"/operator{home}/close", headers=operator)
    assert api.get(home, params={"wait": 60}).json()["status"] == "finished"
    page.clock.fast_forward(10_000)
    expect(page.locator("#standings")).to_be_visible()
    page.get_by_role("link", name="Cross table").click()
    page.locator(".cross td a").first.click()
    expect(page.locator(".matches li")).not_to_have_count(0)
    assert home in httpx.get(system.url, timeout=90).text


def test_every_skill_has_a_mark_of_its_own(site, open_page):
    page = open_page(f"{site}/register")
    module = page.locator("script[src]").first.get_attribute("src").replace("site", "skills")
    pictures = page.evaluate(
        """async (url) => Object.entries((await import(url)).SKILL_LOOKS).map(([key, look]) => {
          const canvas = document.createElement("canvas");
          const scene = { from: [60, 130], to: [200, 130], grown: 1, radius: 1, seed: 1 };
          look.paint(canvas.getContext("2d"), { ...scene, colour: "0 0 0" });
          return [key, canvas.toDataURL()];
        })""",
        module,
    )
    assert dict(pictures).keys() == SKILLS.keys()
    assert len(set(dict(pictures).values())) == len(SKILLS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_pages_follow_lang_before_accept_language(site, language):
    asked = [
        httpx.get(
            f"{site}/register", headers={"Accept-Language": f"fr, {language};q=0.5"}, timeout=90
        ),
        httpx.get(
            f"{site}/register?lang={language}", headers={"Accept-Language": "ja"}, timeout=90
        ),
    ]
    for reply in asked:
        assert f'<html lang="{language}">' in reply.text
        assert names(language).text("sect", "badao") in reply.text


@pytest.mark.parametrize(
    ("path", "status", "heading"),
    [
        ("/nowhere", 404, "No road leads here."),
        ("/static/any/secret.py", 404, "No road leads here."),
        ("/fighters/nobody", 404, "Nobody has heard of this fighter."),
        ("/matches/none?lang=ja", 404, "その試合の記録はありません。"),
        ("/tournaments/none/table", 404, "No such tournament is on record."),
        ("/leaderboard?offset=x", 400, "That request makes no sense here."),
    ],
)
def test_an_error_is_a_page_under_the_same_policy(site, path, status, heading):
    reply = httpx.get(site + path, timeout=90)
    assert reply.status_code == status
    assert f"<h1>{heading}</h1>" in reply.text
    policy = reply.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
