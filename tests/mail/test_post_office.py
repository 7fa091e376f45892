import shutil

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from tests.harness import eventually, free_port
from tests.mail.mail_tools import PLAYER
from tests.web.conftest import EXECUTABLES, PATIENCE_MS

CHROMIUM = next(filter(None, map(shutil.which, EXECUTABLES["chromium"])), None)
MARKUP = "<img src=x onerror=alert(1)> 酒"


@pytest.fixture
async def office(npc_agent, start, environment):
    await start("mail-ingress")
    await start("mail-egress")
    await start("gateway", post_office=True)
    return f"{environment['WULIN_URL']}/post-office"


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
async def test_a_designer_writes_and_reads_in_a_browser(npc_agent, office):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        await page.goto(office)
        await page.get_by_label("From", exact=True).fill("not an address")
        await page.get_by_label("Your letter").fill(MARKUP)
        await page.get_by_label("Jack").check()
        await page.get_by_role("button", name="Send").click()
        await expect(page.get_by_role("alert")).to_contain_text("not a mail address")
        await expect(page.locator("#letters")).not_to_contain_text("No letters yet.")

        await page.get_by_label("From", exact=True).fill(PLAYER)
        await page.get_by_label("梅").check()
        script = {"name": "f.js", "mimeType": "text/javascript", "buffer": b"// mine"}
        await page.get_by_label("A fighter").set_input_files(script)
        await page.get_by_role("button", name="Send").click(no_wait_after=True)
        assert await eventually(npc_agent.texts) == [MARKUP]
        await npc_agent.answer(MARKUP)
        await expect(page.locator(".reply")).to_have_text(MARKUP)
        await expect(page.get_by_label("梅")).to_be_checked()
        assert (
            await npc_agent.vault.decrypt((await npc_agent.letters())[0].script, str) == "// mine"
        )

        await page.get_by_label("From", exact=True).fill("other@example.com")
        await page.get_by_label("Your letter").fill("A draft")
        await page.get_by_role("button", name="Switch player").click()
        await expect(page.locator("#letters")).to_contain_text("No letters yet.")
        await expect(page.get_by_label("Your letter")).to_have_value("A draft")


async def test_it_serves_only_this_machine_and_its_own_form(npc_agent, office):
    async with httpx.AsyncClient(timeout=90) as client:
        assert "default-src 'none'" in (await client.get(office)).headers["Content-Security-Policy"]
        for headers in {"Host": "play.example.com"}, {"X-Forwarded-For": "192.0.2.1"}:
            assert (await client.get(office, headers=headers)).status_code == 404
        form = {"from": PLAYER, "to": "jack", "text": "Hello"}
        forged = await client.post(office, data=form, headers={"Origin": "https://other.example"})
    assert (forged.status_code, await npc_agent.letters()) == (403, [])


@pytest.mark.parametrize("settings", [{}, {"post_office": True, "relay_url": "smtp://127.0.0.1"}])
async def test_it_is_closed_by_default_and_with_a_relay(start, settings):
    await start("gateway", http_port=(port := free_port()), **settings)
    async with httpx.AsyncClient(timeout=90) as client:
        assert (await client.get(f"http://127.0.0.1:{port}/post-office")).status_code == 404
