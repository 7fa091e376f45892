"""The viewer, as `wulin fight --html` writes it, opened from a file with no network."""

import json

import pytest
from playwright.sync_api import expect

from tests.harness import wulin

WALKER = 'function onIdle(me) { me.move("north"); }'


def fight(folder, *arguments):
    file = folder / "replay.html"
    played = wulin("fight", *arguments, "--html", file, "--json", cwd=folder)
    assert played.returncode == 0, played.stderr
    return file.as_uri(), json.loads(played.stdout)


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """A fighter walks into the north wall, and is cut down there."""
    folder = tmp_path_factory.mktemp("walk")
    (folder / "walker.js").write_text(WALKER)
    return fight(folder, "walker.js", "badao_adept")


def expect_frame(page, frame):
    expect(page.get_by_role("slider")).to_have_value(str(frame))


def picture(page):
    return page.locator(".stage").evaluate("canvas => canvas.toDataURL()")


def test_it_plays_offline_to_the_verdict(walk, open_page):
    url, match = walk
    page = open_page(url, offline=True, reduced_motion="no-preference")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("slider").fill(str(match["frames"] - 10))
    page.get_by_role("button", name="Play").click()
    expect_frame(page, match["frames"] - 1)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator(".side-a .hp")).to_have_attribute("aria-valuenow", "0")
    expect(page.locator(".log .now").last).to_contain_text("falls")


def test_the_keyboard_moves_it(walk, open_page):
    url, match = walk
    page = open_page(f"{url}#frame=20")
    for key, frame in (
        ("ArrowRight", 21),
        ("Shift+ArrowLeft", 11),
        ("End", match["frames"] - 1),
        ("ArrowRight", match["frames"] - 1),
        ("Home", 0),
        ("]", int(page.locator(".log .when").first.inner_text())),
    ):
        page.keyboard.press(key)
        expect_frame(page, frame)
    page.keyboard.press("-")
    expect(page.get_by_label("Speed")).to_have_value("0.5")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_frame_looks_the_same_however_it_was_reached(walk, open_page):
    page = open_page(f"{walk[0]}#frame=40")
    expect_frame(page, 40)
    linked = picture(page)
    page.get_by_role("slider").fill("41")
    assert picture(page) != linked
    page.get_by_role("button", name="One frame back").click()
    assert picture(page) == linked
    page.keyboard.press("z")
    assert picture(page) != linked


def test_a_blocked_move_the_log_and_the_chart_lead_to_their_frames(walk, open_page):
    url, match = walk
    blocked = match["diagnostics"]["a"]["moves_blocked"]["first_frames"]["wall"][0]
    page = open_page(url)
    page.get_by_role("button", name=f"Frame {blocked}", exact=True).first.click()
    expect_frame(page, blocked)
    expect(page.locator(".log .now.refusal")).to_contain_text("cannot step: Wall")

    page.locator(".log button").last.click()
    expect_frame(page, match["frames"] - 1)
    page.locator(".plot.hp svg").click(position={"x": 0.1, "y": 20})
    expect_frame(page, 0)

    page.get_by_label("Refusals only").check()
    expect(page.locator(".log li:not(.refusal):visible")).to_have_count(0)


def test_the_deciding_moments_are_marked_and_lead_to_their_frames(walk, open_page):
    url, match = walk
    review = match["review"]
    first, second, third = (moment["frame"] for moment in review["moments"])
    page = open_page(url)
    expect(page.locator(".review")).to_contain_text(review["verdict"]["text"])
    expect(page.locator(".plot.hp rect")).to_have_count(3)
    page.keyboard.press("3")
    expect_frame(page, third)
    page.get_by_role("button", name="Deciding moment 2").click()
    expect_frame(page, second)
    page.locator(".review button").first.press("Enter")
    expect_frame(page, first)
    expect(page.locator(".review [aria-current=true]")).to_contain_text(f"Frames {first}")


def test_it_opens_at_the_frame_that_was_asked_for(tmp_path, open_page):
    url, _ = fight(tmp_path, "badao_novice", "--frame", "17")
    expect_frame(open_page(url, reduced_motion="no-preference"), 17)


@pytest.mark.parametrize(
    "arguments",
    [
        "chunyang_master badao_master --map huashan --seed 3 --lang ja",
        "tangmen_master shaolin_master --map ferry --seed 2 --lang zh-Hant",
        "badao_novice chunyang_novice --map temple --lang zh-Hans",
        "forfeits.js shaolin_novice --map bamboo_grove",
    ],
)
def test_every_kind_of_happening_can_be_drawn(tmp_path, open_page, arguments):
    """Between them, these matches have all twenty skills, every status, the mist and a forfeit."""
    (tmp_path / "forfeits.js").write_text("function onIdle() { for (;;); }")
    url, match = fight(tmp_path, *arguments.split())
    page = open_page(url, viewport={"width": 360, "height": 640})
    happenings = json.loads(page.locator("#showing").text_content())["replay"]["happenings"]
    kinds = {(h["kind"], h.get("skill"), h.get("reason")): h["frame"] for h in happenings}
    page.get_by_role("slider").evaluate(
        """(slider, frames) => {
          for (slider.value of frames) slider.dispatchEvent(new Event("input"));
        }""",
        sorted(set(kinds.values())),
    )
    page.keyboard.press("End")
    expect_frame(page, max(0, match["frames"] - 1))
    assert "undefined" not in page.locator("main").inner_text()


def test_a_tournaments_report_plays_a_pairing(tmp_path, open_page):
    (tmp_path / "<i>北.js").write_text(WALKER)
    (tmp_path / f"{'long' * 30}.js").write_text(WALKER.replace("north", "toward_enemy"))
    report = tmp_path / "report.html"
    flags = "--map", "huashan", "--sets", 1, "--workers", 1, "--lang", "ja", "--html", report
    played = wulin("tournament", "run", tmp_path, *flags, "--cache", tmp_path / ".cache")
    assert played.returncode == 0, played.stderr
    page = open_page(report.as_uri(), viewport={"width": 360, "height": 740})
    page.locator("[data-replay]").first.click()
    expect(page.locator("#replay-title")).to_contain_text("<i>北.js")
    page.locator("#replay .play").click()
    expect(page.get_by_role("slider")).not_to_have_value("0")
    page.keyboard.press("Escape")
    expect(page.locator("#replay")).to_be_hidden()
