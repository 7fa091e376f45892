"""The pages of playthroughs and the routes behind them, on the recorded engine."""

import shutil

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from tests.harness import free_port
from tests.paladin.playing import play
from tests.paladin.scenarios import WALK
from tests.web.conftest import EXECUTABLES, PATIENCE_MS
from wulin_pal_engine.session import Session
from wulin_paladin.screenshot import png
from wulin_paladin.wire import Screen

PICTURE = png(Screen(width=1, pixels="00", palette="ff0000"))
MARKUP = '<img src=x onerror="alert(1)">'
TO_THE_SHOP = WALK[: WALK.index("buy 青竹杖") + 1]


@pytest.fixture
async def site(start_proxy, start, environment, monkeypatch):
    async def picture(_):
        return PICTURE

    monkeypatch.setattr(Session, "picture", picture)
    await start("diagnostics")
    async with httpx.AsyncClient(base_url=environment["WULIN_URL"], timeout=60) as client:
        yield client


@pytest.fixture
def commercial(demo, tmp_path):
    """The demo, without the file that says that anyone may see it."""
    return shutil.copytree(demo, tmp_path / "game", ignore=shutil.ignore_patterns("wulin.toml"))


async def test_a_games_words_and_art_are_withheld_until_the_operator_allows_them(
    site, start, start_proxy, new_game, commercial
):
    await start_proxy(pal_data=commercial, pal_public=True)
    game = await new_game()
    await play(game, [*TO_THE_SHOP, f"note my plan, {game.client.token}"])
    page, api = f"/playthroughs/{game.id}", f"/api/v1/playthroughs/{game.id}"
    secrets = ["山魈", "青竹杖", "青禾", "my plan"]

    async def shown(path, **options):
        text = (await site.get(path, **options)).raise_for_status().text
        assert game.client.token not in text
        return [secret for secret in secrets if secret in text]

    assert await shown(page) == await shown(f"{api}/steps") == []
    assert "buy …" in (await site.get(page)).text
    owner = {"Authorization": f"Bearer {game.client.token}"}
    assert await shown(f"{api}/steps", headers=owner) == secrets
    picture = f"{api}/pictures/1"
    assert (await site.get(picture)).status_code == 403
    assert (await site.get(picture, headers=owner)).content == PICTURE

    await start("gateway", pal_public=True, http_port=(port := free_port()))
    site.base_url = f"http://127.0.0.1:{port}"
    assert await shown(page) == secrets
    assert (await site.get(picture)).content == PICTURE
    for path in ("/playthroughs/nobody", "/playthroughs?game=none", f"{api}/pictures/99"):
        assert (await site.get(path)).status_code == 404


async def test_a_playthrough_is_watched_live_stepped_through_and_ranked(
    site, start_proxy, new_game
):
    executable = next(filter(None, map(shutil.which, EXECUTABLES["chromium"])), None)
    if executable is None:
        pytest.skip("chromium is not on PATH")
    await start_proxy()
    idle, game = await new_game("idle"), await new_game(MARKUP + "W" * 40)
    await play(idle, [WALK[0], MARKUP])
    await play(game, TO_THE_SHOP)
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=executable)
        page = await browser.new_page(viewport={"width": 360, "height": 740}, locale="en-US")
        page.set_default_timeout(PATIENCE_MS)
        complaints = []
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda line: line.type == "error" and complaints.append(line.text))

        await page.goto(f"{site.base_url}/playthroughs/{game.id}")
        await expect(page.locator("h1")).to_have_text(f"{MARKUP}{'W' * 40} Live")
        await play(game, WALK[len(TO_THE_SHOP) :])
        await expect(page.locator("h1 .state")).to_have_text("Finished")
        await expect(page.locator("#score")).to_have_text("5 / 5")

        await page.locator("#milestones a").first.click()
        await expect(page.locator(".steps > li").first).to_contain_text("得到醒神花")
        await expect(page.locator("#milestones .met")).to_have_count(1)
        assert await page.locator("#map path.latest").get_attribute("d") != ""
        await page.keyboard.press("ArrowRight")
        await expect(page.locator(".steps kbd").first).to_have_text("use 止血草 on 青禾")

        await page.goto(f"{site.base_url}/playthroughs")
        ranked = page.locator("#standings tbody th > a")
        await expect(ranked).to_have_text([MARKUP + "W" * 40, "idle"])
        await expect(page.locator(".runs .state.live")).to_have_count(1)
        await browser.close()
    assert complaints == []
