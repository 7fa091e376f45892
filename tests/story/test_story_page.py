"""A new player, from `/story` and hello@ to the ending, over real SMTP and in their language."""

import html
import re
import shutil

import aiosmtplib
import httpx
import pytest
import yaml
from playwright.async_api import async_playwright, expect

from tests.harness import eventually
from tests.mail.mail_tools import PLAYER, letter, reply_to, send, text_of
from tests.web.conftest import EXECUTABLES, PATIENCE_MS
from wulin_schemas.inbox import INBOX, NOBODY
from wulin_schemas.picture import MAX_PICTURE_BYTES, StorePicture
from wulin_schemas.player import Gift, GrantGift
from wulin_schemas.problems import Refusal
from wulin_schemas.world import PublishWorld
from wulin_worlds.folder import SHIPPED_WORLD, STARTER_WORLD, load_files

CHROMIUM = next(filter(None, map(shutil.which, EXECUTABLES["chromium"])), None)
HELLO = "hello@wulin.localhost"


class Mailbox:
    def __init__(self, relay, port, address=PLAYER):
        self.relay, self.port, self.address = relay, port, address

    async def post(self, message, answers=1):
        before = len(self.relay.to(self.address))
        await send(self.port, message)
        return (await self.relay.wait_for(before + answers, self.address))[-1]

    async def walk(self, name):
        last_from = {}
        walkthrough = yaml.safe_load((SHIPPED_WORLD / f"walkthroughs/{name}.yaml").read_text())
        for step in walkthrough["steps"]:
            to, text = step["to"], step["write"]
            first = letter(text, sender=self.address, to=f"{to}@wulin.localhost", subject="")
            message = reply_to(last_from[to], text) if to in last_from else first
            last_from[to] = await self.post(message, 1 + (step.get("expect") == "beat_yan"))
        return last_from[to]


async def test_from_hello_to_the_ending_in_ones_own_language(
    story_client, start, relay, environment
):
    await start("npc-agent")
    await start("arena-sim")
    await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1000)
    port = environment["WULIN_SMTP_PORT"]
    mei, ren = Mailbox(relay, port, "mei@example.com"), Mailbox(relay, port, "ren@example.com")

    hello = await mei.post(letter("請問怎麼玩？", sender=mei.address, to=HELLO))
    assert hello["Subject"] == "白鷺渡啞鐘來信"
    assert re.findall(r"^- \S+ (\w+)\+\w+@", text_of(hello), re.M) == ["jack", "gu", "yan"]
    assert "退訂" in text_of(hello)

    won = await ren.walk("win-ja")
    assert "あなたの勝ちだ。" in text_of(won)
    assert (won["Subject"], won["From"].addresses[0].display_name) == (
        "Re: 明心からの手紙",
        "明心",
    )
    [picture] = [part for part in won.walk() if part.get_content_maintype() == "image"]
    assert picture.get_content() == (SHIPPED_WORLD / "pictures/lanterns.png").read_bytes()
    for message in relay.messages:
        assert not re.search(r"[a-z]{3} [a-z]{3}", text_of(message))

    await send(port, reply_to(won, "配信停止"))
    last = await story_client.link.log.last(INBOX.subject(await story_client.player(ren.address)))
    assert last.envelope.events[0].type == "MailStopped"


async def test_a_number_picks_from_the_list_that_the_player_answers(
    story_client, start, relay, environment
):
    await start("npc-agent")
    await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1000)
    li = Mailbox(relay, environment["WULIN_SMTP_PORT"])
    first = await li.post(letter("Good evening"))
    assert "\n3. The soup was delicious.\n" in text_of(first)
    gift = Gift(items=("cracked_shard",))
    await story_client.link.bus.ask(GrantGift(player=await story_client.player(), gift=gift))
    assert "\n3. 恕我直言，那汤真难喝。\n" in text_of(await li.post(letter("这是什么？")))

    # The older letter's 3 is praise, whether its thread shows which letter that is or its words do.
    renamed = reply_to(first, "３")
    del renamed["References"], renamed["In-Reply-To"]
    for message in reply_to(first, "3."), renamed:
        assert text_of(await li.post(message)).startswith("哈！窍门在陈皮。")
    assert text_of(await li.post(letter("三"))).startswith("说话比你客气的")


async def test_hello_keeps_the_safeguards_of_other_mail(link, start, relay, environment):
    await start("vault")
    await start("npc-agent")
    await start("mail-ingress", verify_senders=True)
    await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1000)
    port = environment["WULIN_SMTP_PORT"]
    li = Mailbox(relay, port)
    answer = await li.post(letter("Buy my pills", to=HELLO, subject="Pills"))
    assert "pills" not in answer.as_string().lower()
    for message in (
        letter("Again", to=HELLO),
        letter("Away", to=HELLO, auto_submitted="auto-replied"),
        letter("Loop", to=HELLO, sender=HELLO),
    ):
        await send(port, message)
    records = [record async for record in link.log.history(INBOX.subject(NOBODY))]
    reasons = [event.reason for record in records for event in INBOX.events(record)]
    assert reasons == ["unverified", "auto_reply", "own_mail"]
    invited = await li.post(letter("こんばんは"))
    assert (invited["Subject"], text_of(invited)[:5]) == ("Re: お手紙について", "あなたの名")

    with pytest.raises(aiosmtplib.SMTPDataError, match="450"):
        for number in range(11):
            await send(port, reply_to(answer, f"Tell me again, {number}."))
    assert number == 10
    keyed = re.search(r"jack\+\S+", text_of(answer))[0]
    await send(port, letter("Good evening", to=keyed))
    await eventually(lambda: any(text_of(m).startswith("Welcome") for m in relay.messages))

    starter = load_files(STARTER_WORLD)
    await link.bus.ask(
        PublishWorld(files=starter | {"characters/hello.md": starter["characters/poet.md"]})
    )
    await send(port, reply_to(answer, "Who are you?"))
    await eventually(lambda: any(text_of(m).startswith("Alas.") for m in relay.messages))


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
async def test_the_pages_lead_from_the_story_to_a_duels_replay(story_client, start, environment):
    for service in "npc-agent", "arena-sim", "replay-store", "diagnostics", "mail-egress":
        await start(service)
    await start("gateway", post_office=True)
    home = environment["WULIN_URL"]
    await story_client.write("jack", "Hello")
    gift = Gift(switches=("tassel_returned",))
    await story_client.link.bus.ask(GrantGift(player=await story_client.player(), gift=gift))
    await story_client.post("yan", "いざ、勝負！")
    await story_client.replies(3)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page(viewport={"width": 360, "height": 700})
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        await page.goto(f"{home}/?lang=ja")
        await page.locator("main a[href^='/story']").click()
        await expect(page.locator("h1")).to_have_text("白鷺の渡し、鳴らずの鐘")
        await expect(page.locator(".contacts a[href^='mailto:']")).to_have_count(3)
        await expect(page.locator("main img")).to_have_js_property("naturalWidth", 720)

        await page.goto(f"{home}/post-office?from={PLAYER}")
        await expect(page.locator(".reply img")).to_have_js_property("naturalWidth", 720)
        await page.get_by_role("link", name="gu@wulin.localhost").first.click()
        await expect(page.get_by_label("Old Gu")).to_be_checked()
        await page.locator(".reply a[href*='/matches/']").click()
        await expect(page.locator("canvas").first).to_be_visible()
        await expect(page.locator("main")).to_contain_text("燕紅袖")

    largest = b"GIF89a".ljust(MAX_PICTURE_BYTES, b"x")
    files = load_files(STARTER_WORLD)
    files["world.yaml"] = files["world.yaml"].replace("A tea house", "<i>![Rain](pictures/a.gif)")
    with pytest.raises(Refusal, match="store it first"):
        await story_client.link.bus.ask(PublishWorld(files=files | {"pictures/a.gif": "0" * 64}))
    stored = await story_client.link.bus.ask(StorePicture(content=largest))
    await story_client.link.bus.ask(PublishWorld(files=files | {"pictures/a.gif": stored.hash}))
    async with httpx.AsyncClient(base_url=home, timeout=90) as client:
        story = (await client.get("/story")).text
        assert f'{html.escape("<i>")}<img src="/pictures/{stored.hash}" alt="Rain">' in story
        assert (await client.get(f"/pictures/{stored.hash}")).content == largest
        assert (await client.get("/pictures/*")).status_code == 404
