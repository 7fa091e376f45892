"""The gauntlet and the rematch, under the editor."""

from playwright.sync_api import expect

from tests.web.owner import PHONE, Owner, press, write
from wulin_arena.actions import MOVES
from wulin_gateway.pages.rendering import page_lexicon
from wulin_sandbox.house import STRENGTHS
from wulin_schemas.gauntlet import Stop, Verdict
from wulin_schemas.rematch import Action

QUITTER = "function onIdle(me, enemy, game) { if (game.frame) for (;;); me.wait(); }"
# It tries a new way in every match, and so never repeats a game.
WANDERER = """function onIdle(me, enemy, game) {
  if (game.frame > 9) for (;;);
  me.move(["north", "south", "east", "west"][Math.floor(4 * Math.random())]);
}"""
FAULTY = 'function onIdle(me, enemy, game) {\n  me.cast("<b>");\n  if (!game.frame) null.x;\n}'
MARKUP = "<i>Lin</i>"


def test_a_draft_is_compared_with_the_version_in_force_and_plays_a_loss_again(site, api, open_page):
    owner, rival = Owner(api, code=QUITTER), Owner(api, MARKUP, code=WANDERER)
    owner.fight(rival.id)
    page = open_page(f"{site}/fighters/{owner.id}", **PHONE)
    expect(page.locator("#gauntlet")).to_be_hidden()
    owner.unlock(page)
    write(page, FAULTY)

    page.locator("#editor-form [name=opponent]").select_option(rival.id)
    page.get_by_label("Against").select_option(label="The opponent chosen above")
    expect(page.get_by_label("Compare with")).to_have_value("1")
    press(page, "Run a gauntlet")
    gauntlet = page.locator("#gauntlet-result")
    expect(gauntlet.get_by_role("status")).to_contain_text("Better+100.0 points")
    expect(gauntlet.locator(".scores tbody tr")).to_have_text(
        f"{MARKUP} #{rival.id[:6]}" + "100% +100" * 5
    )
    expect(page.locator("#gauntlet .notice")).to_contain_text("Line 3:")

    expect(page.get_by_label("A recent match")).to_contain_text("Lost · v1")
    press(page, "Play it again")
    rematch = page.locator("#rematch-result").get_by_role("status").first
    expect(rematch).to_contain_text("frame 0: the draft cast <b>, where the original rested")
    expect(rematch.locator("dd b")).to_have_text(["Won", "Lost"])

    # On a wide screen the editor follows the scrolling, and must not cover them.
    page.set_viewport_size({"width": 1280, "height": 900})
    page.locator("#rematch").evaluate("form => form.scrollIntoView()")
    editor, form = (page.locator(each).bounding_box() for each in ("#editor-form", "#gauntlet"))
    assert editor["y"] + editor["height"] <= form["y"]


def test_every_answer_of_the_server_has_its_words():
    keys = {
        *(f"gauntlet.{strength}" for strength in STRENGTHS),
        *(f"direction.{direction}" for direction in MOVES),
        *(f"verdict.{verdict}" for verdict in Verdict.__args__),
        *(f"stopped.{stop}" for stop in Stop.__args__ if stop != "verdict"),
        *(f"action.{kind}" for kind in Action.__annotations__["kind"].__args__),
    }
    assert keys <= page_lexicon("en").words.keys()
