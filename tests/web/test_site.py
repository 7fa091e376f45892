"""Every page and report, in every language, on a phone and with long names.

Set SCREENSHOTS to a folder to get a picture of each.
"""

import os
import re
import shutil
from itertools import cycle
from pathlib import Path

import httpx
import pytest
from litestar import Litestar
from playwright.async_api import async_playwright

from tests.audit import live, recorded
from tests.audit.witnessing import cosigned, policy_text
from tests.harness import OPERATOR_TOKEN, eventually
from tests.paladin.conftest import demo, recording, short_tmp, start_proxy  # noqa: F401
from tests.paladin.playing import play
from tests.paladin.scenarios import SEED, WALK
from tests.story.conftest import StoryClient
from tests.web import page_checks, reports
from tests.web.conftest import EXECUTABLES, PATIENCE_MS
from wulin.client import Client
from wulin_arena.packed import pack
from wulin_client.paladin import Playthrough
from wulin_gateway import main as gateway
from wulin_gateway.routes import pages
from wulin_letters.tokens import unsubscribe_token
from wulin_mail.lookups import current_world
from wulin_names import LANGUAGES
from wulin_paladin.game_file import in_language as game_words
from wulin_schemas.audit import AddCosignature
from wulin_schemas.match import MATCH
from wulin_schemas.playthrough_views import GetPlaythroughStandings
from wulin_story.translation import in_language, texts_of

SCREENSHOTS = os.environ.get("SCREENSHOTS")
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 900}
LATIN, HAN = "W" * 64, "龘" * 64
AGENT, CUP, SHORT = "M" * 64, "Q" * 32 + "鱻" * 32, "Ling'er"
RENAMED = {
    b'"name":"Li"': f'"name":"{LATIN}"',
    b'"name":"ann"': f'"name":"{HAN}"',
    b'"name":"bo"': f'"name":"{LATIN}"',
    b'"name":"cy"': f'"name":"{SHORT}"',
    b'"agent":"a test"': f'"agent":"{AGENT}"',
    '"name":"華山論劍"'.encode(): f'"name":"{CUP}"',
}
USERS_WORDS = [LATIN, HAN, AGENT, CUP, SHORT, "李逍遙", "gone", "rude", "Rain", "It rained."]
USERS_WORDS += ["no_such_skill", "The Keeper", "#ann", "#bo", "#cy", *reports.USERS_WORDS]
NOT_PAGES = {
    "/docs/agent.md",
    "/llms.txt",
    "/pictures/{id:str}",
    "/proof/key.txt",
    "/readyz",
    *("/schema", "/schema/openapi.json", "/schema/{path:str}"),
    "/static/{edition:str}/{name:path}",
}
DRAFT = "function onIdle(me, enemy, game) { if (game.frame > 1) for (;;); me.move('north'); }"
SHORT_TRIALS = """() => {
  const send = fetch;
  window.fetch = (url, options) => {
    if (!/trials(\\/gauntlet)?$/.test(url)) return send(url, options);
    const body = JSON.stringify({ ...JSON.parse(options.body), matches: 2, seed: 1 });
    return send(url, { ...options, body });
  };
}"""


class Walk:
    """Opens pages and gathers their faults, so that one run shows them all."""

    def __init__(self, page, site):
        self.page, self.site = page, site
        self.faults, self.paths = [], set()
        self.given = {language: list(USERS_WORDS) for language in LANGUAGES}
        # axe is slow, so it reads each page in one language, as does the check of a wide screen.
        self._thorough = cycle(LANGUAGES)
        page.on("pageerror", lambda error: self.faults.append(error.stack))

    async def visit(self, address, ready="main", prepare=None, status=200):
        path = address.partition("?")[0]
        self.paths.add(path)
        join = "&" if "?" in address else "?"

        async def show(language):
            reply = await self.page.goto(f"{self.site}{address}{join}lang={language}")
            assert reply.status == status, address
            way_home = f".masthead a[href='/?lang={language}']"
            await page_checks.wait_for(self.page, f"body:has({way_home}) {ready}")
            if prepare:
                await prepare(self.page)

        await self.check(address, show)

    async def open_file(self, file, html_in, ready="main", prepare=None):
        async def show(language):
            own = file.with_suffix(f".{language}.html")
            own.write_text(html_in(language), "utf-8")
            await self.page.goto(own.as_uri())
            await page_checks.wait_for(self.page, ready)
            if prepare:
                await prepare(self.page)

        await self.check(file.name, show)

    async def check(self, name, show):
        page, thorough = self.page, next(self._thorough)
        for language in LANGUAGES:
            await show(language)
            found = await page_checks.layout_faults(page)
            found += await page_checks.language_faults(page, language, self.given[language])
            if language == thorough:
                await self._photograph(name, language)
                found += await page_checks.access_faults(page)
                await page.set_viewport_size(DESKTOP)
                found += await page_checks.layout_faults(page)
                await self._photograph(name, "wide")
                await page.set_viewport_size(PHONE)
            self.faults += [f"{name[:40]} [{language}] {fault}" for fault in found]

    async def _photograph(self, name, view):
        if SCREENSHOTS:
            file = f"{len(self.paths):02}{re.sub(r'[^a-z]+', '-', name[:30])}.{view}.png"
            await self.page.screenshot(path=Path(SCREENSHOTS, file), full_page=True)


@pytest.fixture
async def page():
    executable = next(filter(None, map(shutil.which, EXECUTABLES["chromium"])), None)
    if executable is None:
        pytest.skip("chromium is not on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu"]
        )
        page = await browser.new_page(viewport=PHONE, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        await page.add_init_script(path=page_checks.SCRIPT)
        if not SCREENSHOTS:
            await page.add_init_script(page_checks.NO_PAINTING)
        yield page
        await browser.close()


@pytest.fixture
def routes(monkeypatch):
    """The gateway's routes that a browser can open, once it has started."""
    found = set()

    def application(*arguments, **options):
        app = Litestar(*arguments, **options)
        found.update(r.path for r in app.routes if "GET" in r.methods and r.path[:4] != "/api")
        return app

    monkeypatch.setattr(gateway, "Litestar", application)
    monkeypatch.setattr(pages, "MATCH_WAIT_S", 0)
    return found


class ArenaHistory:
    """A recorded history with long names, which is put in the log a part at a time."""

    def __init__(self, link):
        self._link, self._recorded = link, recorded.History(recorded.FOLDER / "003")
        kinds = ("fighter", "match", "ladder", "diagnosis", "tournament")
        self._coming = (r for r in self._recorded.records if r.envelope.kind in kinds)

    async def until(self, event_type=None):
        for record in self._coming:
            raw = record.raw
            for short, long in RENAMED.items():
                raw = raw.replace(short, long.encode())
            await self._link.jetstream.publish(record.subject, raw)
            if any(event.type == event_type for event in record.envelope.events):
                return record.envelope.entity
        for code in self._recorded.code:
            await self._link.private.put(code.encode())
        return None

    def packed(self, match):
        own = (r for r in self._recorded.records if r.subject == MATCH.subject(match))
        scheduled, played = (event for record in own for event in MATCH.events(record))
        return pack(scheduled.setup, played.recording)


@pytest.mark.timeout(900)
async def test_every_page_is_whole_translated_and_accessible(
    page,
    routes,
    start_proxy,  # noqa: F811
    start,
    link,
    environment,
    pool,
    tmp_path,
):
    (policy := tmp_path / "policy.txt").write_text(policy_text(LATIN, SHORT[:4]))
    (key := tmp_path / "seal.key").write_text("0" * 64)
    await start("replay-store", seal_key_file=key, witness_policy_file=policy)
    await start("gateway", post_office=True, rate_limits=False)
    walk = Walk(page, environment["WULIN_URL"])
    history = ArenaHistory(link)

    await walk_games_under_way(walk, history)
    await start("diagnostics")
    await start("arena-sim", rate_limits=False)
    await walk_arena(walk, history)
    await walk_proof(walk, link)
    await walk_story(walk, link, start)
    await start_proxy()
    await walk_paladin(walk, link)
    await walk_files(walk, pool, tmp_path)

    def is_walked(route):
        return any(re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", route), p) for p in walk.paths)

    walk.faults += [
        f"{route} is not walked" for route in routes - NOT_PAGES if not is_walked(route)
    ]
    assert not walk.faults, "\n".join(walk.faults)
    assert routes > NOT_PAGES
    require_axe()


async def walk_games_under_way(walk, history):
    await walk.visit(f"/matches/{await history.until('MatchScheduled')}", ".empty")
    await history.until("EntryWithdrawn")
    await walk.visit("/tournaments/cup", "#entering")
    await history.until("TournamentRoundPlayed")
    await walk.visit("/tournaments/cup?playing", ".progress")
    await history.until()


async def walk_arena(walk, history):
    async def to_the_verdict(page):
        await page.keyboard.press("End")

    async def no_column_hides_the_rest(page):
        widths = "cells => cells.map((cell) => cell.offsetWidth)"
        assert max(await page.locator(".cross td").evaluate_all(widths)) < PHONE["width"] / 2

    await walk.visit("/", ".stage")
    await walk.visit("/matches", ".matches")
    await walk.visit("/matches/on-huashan", ".findings", to_the_verdict)
    await walk.visit(f"/replays/{history.packed('on-temple')}", ".stage")
    await walk.visit("/leaderboard", "#agents")
    await walk.visit("/fighters/badao_novice", "#by-opponent")
    await walk.visit("/register")
    await walk.visit("/guide")
    await walk.visit("/tournaments", ".tournaments")
    await walk.visit("/tournaments/cup?finished", "#bracket")
    await walk.visit("/tournaments/cup/table", ".cross", no_column_hides_the_rest)
    await walk.visit("/tournaments/cup/matches?fighter=ann&opponent=bo", ".matches")
    await walk.visit("/fighters/nobody", status=404)

    operator = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
    async with httpx.AsyncClient(
        base_url=f"{walk.site}/api/v1", headers=operator, timeout=90
    ) as api:
        token = (await api.post("/operator/fighters/li/token", timeout=90)).json()["token"]
    await walk.page.evaluate("token => sessionStorage.setItem('token:li', token)", token)

    async def experiment(page):
        await page.locator(".cm-content").fill(DRAFT)
        await page.evaluate(SHORT_TRIALS)
        await page.locator("#editor-form [name=opponent]").select_option("badao_novice")
        await page.locator("#gauntlet [name=vs]").select_option("")
        await page.locator("#gauntlet [name=baseline]").select_option("")
        await page.locator("#gauntlet [name=map]").select_option("huashan")
        await page.locator("#rematch option").first.wait_for(state="attached")
        for form in "#editor-form", "#gauntlet", "#rematch":
            await page.locator(f"{form} .actions button").first.dispatch_event("click")
            await page.locator(f"{form} + div .tallies").wait_for()

    await walk.visit("/fighters/li", ".cm-content", experiment)


async def walk_proof(walk, link):
    checkpoint = (await live.status(link)).checkpoint
    await link.bus.ask(AddCosignature(checkpoint=cosigned(checkpoint, LATIN)))
    for given in walk.given.values():
        given.append(SHORT[:4])
    await walk.visit("/proof", "#witnesses time")


async def walk_story(walk, link, start):
    await start("vault")
    await start("mail-ingress", wait=False, rate_limits=False)
    await start("npc-agent")
    await start("mail-egress")
    story, sender = StoryClient(link), f"{'w' * 60}@example.com"
    reply = await story.write("jack", LATIN + HAN, sender)
    world = await current_world(link.log)
    for language, given in walk.given.items():
        given += [reply.sender_name, *texts_of(in_language(world, language)).values()]
    await walk.visit("/story", ".contacts")
    await walk.visit(f"/post-office?from={sender}", "#letters .reply")
    await walk.visit(f"/unsubscribe/{unsubscribe_token(await story.vault.find(sender))}", "form")


async def walk_paladin(walk, link):
    async with Client(walk.site) as client:
        game = await Playthrough.start(client, AGENT, SEED)
        await play(game, [*WALK[: WALK.index("buy 青竹杖") + 1], LATIN])

    async def standings():
        found = await link.bus.ask(GetPlaythroughStandings())
        return found if found.agents else None

    found = await eventually(standings)
    for language, given in walk.given.items():
        given += [game_words(each, language) for each in (found.game.title, *found.milestones)]
    await walk.visit("/playthroughs", "#standings")
    await walk.visit(f"/playthroughs/{game.id}", "#map")


async def walk_files(walk, pool, folder):
    async def watch_a_pairing(page):
        await page.locator("[data-replay]").first.press("Enter")
        await page.locator("#replay .stage").wait_for()

    made = await reports.Reports.play(pool, [f"{LATIN}.js", f"{HAN}.js"], CUP)
    await walk.open_file(folder / "replay", made.replay, ".stage")
    await walk.open_file(folder / "tournament", made.tournament)
    await walk.open_file(folder / "study", made.study, prepare=watch_a_pairing)


def require_axe():
    if not page_checks.AXE.exists():
        missing = "all but axe has passed; .ci/tools installs it"
        pytest.fail(missing) if os.environ.get("CI") == "true" else pytest.skip(missing)


async def test_each_check_finds_its_fault(page):
    await page.goto("about:blank")
    await page.set_content(
        f"""<main><p>{LATIN}</p>
        <p style="width: 4em; overflow: hidden; white-space: nowrap">純陽の見習い</p>
        <p style="height: 1em; overflow: hidden">道場<br>試合</p>
        <select style="width: 3em" aria-label="試合"><option>純陽の見習い</select>
        <p title="house">chunyang_novice</p>
        <p style="color: #ccc">試合</p>
        <button style="outline: none">登録</button><p style="cursor: pointer">登録</p></main>"""
    )
    layout = "\n".join(await page_checks.layout_faults(page))
    for fault in "overflow: ", "“純陽の見習い” leaves p", "“試合” leaves p", "見習い” in select":
        assert fault in layout
    strangers = await page_checks.language_faults(page, "ja", [LATIN])
    assert [each.split("“")[1][:-5] for each in strangers] == ["chunyang_novice", "house"]
    access = "\n".join(await page_checks.access_faults(page))
    assert "button does not show the focus" in access
    assert "p cannot be reached" in access
    require_axe()
    assert "axe: color-contrast" in access
