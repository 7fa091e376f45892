"""Three adventures from outside the project, which use more of the engine than ours do."""

import shutil

import pytest

from tests.harness import SHARED
from tests.paladin.trials.tiny_games import Trial, facts
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import open_session

ARCHIVE = SHARED / "paladin" / "adventures.tar.xz"
pytestmark = pytest.mark.skipif(not ARCHIVE.exists(), reason=f"{ARCHIVE} is absent")

MET = '"路人：你好。"; [dialog]'
HUB = {
    "the ending": """
        interact 2 -> triggered; "乙：故事結束了。"; [dialog]
        advance -> advanced; [finished]
        key confirm -> refused finished; [finished]
        look -> [finished]
    """,
    "a scene changes, then somebody speaks": f"""
        interact 4 -> triggered; entered scene 2; "船家：坐穩了。"; [dialog]
        events -> 20 person
        advance -> advanced
        interact 20 -> triggered; {MET}
    """,
    "silent triggers in a corridor": f"""
        interact 8
        interact 24 -> triggered; {MET}
    """,
    "monsters that chase": """
        interact 12
        events -> 46 monster; 47 monster; 48 exit
        goto event 48 avoid -> refused no_path
        goto event 48 -> interrupted battle; [battle]
        flee
        goto event 48 -> interrupted battle; [battle]
        flee
        goto event 48 -> triggered; entered scene 1
    """,
    "an enemy speaks in mid-round": """
        interact 10
        flee -> fled; battle 3 fled; 月兒 HP -20; "話癆：別想跑！"; "狼群散去了"
        advance -> advanced
    """,
    "an item on the wrong target": """
        use 銅鑰匙 on 1 -> refused no_effect; 銅鑰匙 had no effect; "青禾：嗯……"
        use 銅鑰匙 on 11 -> used; 銅鑰匙 -1; "青禾：打開了。"
    """,
    "doors of three tiles": """
        interact 9
        events -> 45 person; 42 exit; 39 exit; 36 exit; 33 exit
    """,
    "a switch, a pad, a boat and an exit behind a jump": f"""
        interact 8
        interact 27 -> triggered; event 28 vanished
        save 1
        interact 25 -> triggered; party carried to 44 13
        load 1
        goto 45 13 -> arrived; party carried to 44 13
        load 1
        interact 31 -> refused no_path
        interact 30 -> triggered; party carried to 50 17; event 30 moved to 50 17
        load 1
        interact 31 -> triggered; party carried to 50 17; event 30 moved to 50 17; {MET}
        advance
        load 1
        interact 32 -> triggered; entered scene 1
        interact 8
        goto scene 1 -> arrived; entered scene 1
    """,
    "a wait for a key": """
        interact 1 -> triggered; "甲：看這張圖。"; [dialog]
        advance -> advanced; "甲：看完了。"
    """,
    "a page break and a portrait": """
        interact 3 -> triggered; "丙：第一頁。"; [dialog]
        advance -> advanced; "丙：第二頁。"
        interact 16 -> triggered; "(1)有頭像的人說話。"; [dialog]
        advance -> advanced; "沒有頭像的人回答。"
    """,
    "an item that speaks": """
        use 書信 on 青禾 -> used; "書信：速來。"
        advance -> advanced
    """,
}
OVERLAPPING = {
    f"overlapping exits, by {tile}": f"""
        interact 3
        events -> 54 exit
        goto event {tile} -> triggered; entered scene 1
    """
    for tile in (54, 55, 56)
}


@pytest.fixture(scope="module")
def adventures(tmp_path_factory):
    shutil.unpack_archive(ARCHIVE, folder := tmp_path_factory.mktemp("adventures"))
    return folder


@pytest.fixture
def play(real_engine, adventures):
    async def play(game, *lines):
        async with open_session(Installation.at(real_engine, adventures / game), 1) as session:
            return [await session.do(line) for line in lines]

    return play


@pytest.mark.parametrize("name", HUB | OVERLAPPING)
async def test_each_reply_tells_what_happened(play, name):
    lines, expected = zip(*Trial((HUB | OVERLAPPING)[name]).lines(), strict=True)
    replies = await play("hub" if name in HUB else "doors", *lines)
    for line, told, reply in zip(lines, expected, replies, strict=True):
        assert facts(reply) == told if told else reply.status == "done", (line, facts(reply))


async def test_the_person_beside_the_party_is_listed_among_many_doors(play):
    *_, reply = await play("hub", "choose 1", "interact 9")
    assert [event.kind for event in reply.observation.events] == ["person", *["exit"] * 4]


async def test_a_stone_is_pushed_from_the_side_that_is_asked_for(play):
    sides = ("interact 49 from north", "interact 49 from south")
    _, entered, north, south = await play("hub", "choose 1", "interact 18", *sides)
    assert [event.kind for event in entered.observation.events] == ["movable"]
    stances = [(r.observation.position, r.observation.facing, r.changes) for r in (north, south)]
    assert stances == [
        ((44, 11), "south", ("event 49 moved to 45 12",)),
        ((45, 13), "north", ("event 49 moved to 46 12",)),
    ]


async def test_a_battle_of_over_three_minutes_is_one_command(play):
    *_, reply = await play("hub", "choose 1", "interact 15", "key auto")
    assert (reply.changes[0], reply.observation.mode) == ("battle 4 won: 500 exp, 1 cash", "world")


async def test_a_message_file_is_loaded(play):
    (reply,) = await play("doors", "look")
    assert [option.name for option in reply.observation.menu.options] == ["New story", "Load"]


async def test_the_windows_95_edition_describes_its_items(play):
    _, carried, menu = await play("win95", "choose 1", "inventory", "key use")
    assert carried.inventory[0].description == "气血+50"
    assert menu.observation.menu.options[0].description == "气血+50"
