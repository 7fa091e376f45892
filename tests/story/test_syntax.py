"""How conditions, counts, words, tools and times are written, and how a mistake is told."""

import random
import re

import pytest

from tests.harness import ROOT
from tests.story.ferry import FERRYMAN, FILES, HERMIT, WORLD, Game, ferry
from tests.story.playing import read
from tests.story.test_source import edited, line_of
from wulin_schemas.player import Progress
from wulin_schemas.world import Term
from wulin_story.progress import holds
from wulin_story.source.conditions import read_condition
from wulin_story.source.findings import Place
from wulin_story.source.vocabulary import Vocabulary, vocabulary_of
from wulin_worlds.folder import load_files

IN_PYTHON = {
    "asked": "'asked' in p.switches",
    "has map": "'map' in p.items",
    "said riddle": "'riddle' in p.said",
    "friend of hermit": "p.friendship['hermit'] >= 5",
    "has 2 coins": "p.counts['coins'] >= 2",
    "letters to hermit > 1": "p.letters['hermit'] > 1",
    "letters<=3": "sum(p.letters.values()) <= 3",
    "days = 2": "p.days == 2",
    "coins != 1": "p.counts['coins'] != 1",
    "COINS ＜ ３": "p.counts['coins'] < 3",
    "coins ≥ 1": "p.counts['coins'] >= 1",
}


def test_a_condition_means_what_it_would_in_python():
    rng, world = random.Random(1), ferry()

    def phrase(depth):
        if depth == 0 or rng.random() < 0.2:
            return [rng.choice(list(IN_PYTHON))]
        words = [*phrase(depth - 1), rng.choice(["and", "or"]), *phrase(depth - 1)]
        return ["not"] * rng.choice([0, 0, 1, 2]) + rng.choice([words, ["(", *words, ")"]])

    for _ in range(200):
        words, place = phrase(3), Place([], WORLD)
        condition = read_condition(" ".join(words), vocabulary_of(world), place)
        assert place.findings == []
        python = compile(" ".join(IN_PYTHON.get(word, word) for word in words), "", "eval")
        for _ in range(8):
            progress = Progress(
                switches=rng.choice([(), ("asked",)]),
                items=rng.choice([(), ("map",)]),
                said=rng.choice([(), ("riddle",)]),
                friendship={"hermit": rng.choice([4, 5])},
                counts={"coins": rng.randrange(4)},
                letters={"hermit": rng.randrange(3), "ferryman": rng.randrange(3)},
                days=rng.randrange(4),
            )
            assert holds(condition, world, progress) == eval(python, {"p": progress}), words


def test_an_old_worlds_key_may_be_a_word_that_is_new():
    names = Vocabulary(["friend"], ["or"], ["or", "days", "said", "not"], ["or"])
    place = Place([], WORLD)
    text = "has or and not or and friend of or and days and said and not not"
    assert read_condition(text, names, place) == (
        Term(about="item", key="or"),
        Term(about="switch", key="or", negated=True),
        Term(about="stage", key="friend", character="or"),
        Term(about="switch", key="days"),
        Term(about="switch", key="said"),
        Term(about="switch", key="not", negated=True),
    )
    assert place.findings == []


def test_an_old_worlds_own_heading_stays_in_its_persona():
    reading = read(
        edited((HERMIT, "You live in", "### Writes\nIn verse.\n\nYou live in"), files=FILES)
    )
    assert "In verse." in reading.world.characters["hermit"].persona
    assert ["a letter begins '## Writes'" in each.message for each in reading.findings] == [True]


CROSS = "has map and not flooded"


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (WORLD, CROSS, "(has map or asked", "a '(' has no ')'"),
        (WORLD, CROSS, "has map) or asked", "a ')' has no '('"),
        (WORLD, CROSS, "has map or", "a term is missing"),
        (WORLD, CROSS, "has map || asked", "write 'or' for '||'"),
        (WORLD, CROSS, "coins => 3", "write '>=' for '=>'"),
        (WORLD, CROSS, "coins at least 3", "COUNT >= 3"),
        (WORLD, CROSS, "3 < coins", "a count, then the sign"),
        (WORLD, CROSS, "coin >= 3", "did you mean 'coins'?"),
        (WORLD, CROSS, "coins >= 21", "from 0 to 20"),
        (WORLD, CROSS, "has coins", "write 'coins >= 1'"),
        (WORLD, CROSS, "asked == true", "write 'asked' or 'not asked'"),
        (WORLD, CROSS, "map > 0", "write 'has map'"),
        (WORLD, CROSS, "friendship of hermit >= 5", "write 'STAGE of CHARACTER'"),
        (WORLD, CROSS, "riddle", "write 'said riddle'"),
        (WORLD, CROSS, "said ridle", "did you mean 'riddle'?"),
        (WORLD, CROSS, "letters to hermet > 2", "did you mean 'hermit'?"),
        (WORLD, CROSS, "days > 9999", "from 0 to 3650"),
        (WORLD, CROSS, "(" * 9 + "asked" + ")" * 9, "nest at most 8"),
        (WORLD, CROSS, "not " * 5000 + "(" * 5000, "nest at most 8"),
        (WORLD, "  suspicion:", "  suspicion: 3", "start: 3"),
        (WORLD, "  suspicion:", "  days:", "choose another key"),
        (WORLD, "start: 2", "start: 21", "from 0 to 20"),
        (WORLD, "open sesame", "'?!'", "no letter or digit"),
        (WORLD, "open sesame", "[]", "1 to 20 alternatives"),
        (WORLD, "open sesame", "x" * 101, "at most 100 characters"),
        (WORLD, "to: ferryman", "to: feryman", "did you mean 'ferryman'?"),
        (WORLD, "add 3 coins", "add coins 3", "like 'add 3 coins'"),
        (WORLD, "add 3 coins", "add three coins", "a whole number"),
        (WORLD, "add 3 coins", "ad 3 coins", "did you mean 'add'?"),
        (WORLD, "add 3 coins", "give_item coins", "write 'add 1 coins'"),
        (WORLD, "add 3 coins", "add 3 coins and give_item map", "a comma before the next"),
        (WORLD, "add 3 coins", "add 1 coins, " * 9, "at most 8 effects"),
        (WORLD, "2 * amount", "2 * amont", "did you mean 'amount'?"),
        (WORLD, "give_item ware", "set_switch ware", "unknown switch 'map'"),
        (WORLD, "one of map, lamp", "text", "Free text is not logged"),
        (WORLD, "type: 1 to 5", "type: 5 to 1", "from 5 to"),
        (WORLD, "      ware:", "      coins: 1 to 2\n      ware:", "rename the argument"),
        (WORLD, "    arguments:", "    arguments:\n      n: 1 to 501", "over 1,000 calls"),
        (WORLD, "Sell buns at", "x" * 501, "longer than 500"),
        (WORLD, "  cross:", "  duel:", "choose another key"),
        (
            WORLD,
            "counts:\n",
            "counts: {" + "".join(f"c{n}: ," for n in range(51)) + "}\nx:\n",
            "at most 50",
        ),
        (FERRYMAN, "  - sell_buns", "  - sell_bun", "did you mean 'sell_buns'?"),
        (FERRYMAN, "  - sell_buns", "  - sell_buns 2", "write 'sell_buns' or"),
        (FERRYMAN, "does: sell map", "does: sell", "write it as 'sell WARE'"),
        (FERRYMAN, "does: sell map", "does: sell mop", "did you mean 'map'?"),
        (FERRYMAN, "does: sell map", "does: add 3 coins", "a tool in world.yaml"),
        (FERRYMAN, "after: 1 day", "after: soon", "like '2 hours'"),
        (FERRYMAN, "after: 1 day", "after: 1.5 days", "like '2 hours'"),
        (FERRYMAN, "after: 1 day", "after: 2 huors", "did you mean 'hour'?"),
        (FERRYMAN, "after: 1 day", "after: 53 weeks", "at most 365 days"),
        (FERRYMAN, "after: 1 day", "afer: 1 day", "did you mean 'after'?"),
        (FERRYMAN, "## Writes storm", "## Write storm", "did you mean 'writes'?"),
        (FERRYMAN, "## Writes storm", "## Writes after 2 days", "'- after: 2 days'"),
        (FERRYMAN, "## Nudges again", "## Nudges", "a name of its own"),
        (FERRYMAN, "## Nudges again\n\n- after: 5 days", "## Nudges again", "must be quiet"),
        (HERMIT, "## Says", "## Says if asked", "write '## Says when CONDITION'"),
        (HERMIT, "2 hours when", "2 when", "like '2 hours'"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_with_its_file_and_line(path, old, new, message):
    reading = read(edited((path, old, new), files=FILES))
    assert reading.world is None
    found = [(f.file, f.line) for f in reading.findings if message in f.message]
    assert found == [(path, line_of(old, FILES, path))], reading.findings


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (WORLD, "one of map, lamp", "[map, lamp]"),
        (WORLD, "one of map, lamp", "One of map or lamp"),
        (WORLD, "2 * amount", "amount×２"),
        (
            WORLD,
            "subtract 3 coins, give_item ware",
            "\n      - Subtract 3 Coins\n      - give_item ware",
        ),
        (WORLD, "to: ferryman", "to: [Ｆerryman＠]"),
        (FERRYMAN, "does: sell map", "does: ｓｅｌｌ　ｍａｐ"),
        (FERRYMAN, "hears: map", "hears: [map]"),
        (FERRYMAN, "hears: map", 'hears: ["map"]'),
        (FERRYMAN, "hears: map", "hears: “map”"),
        (FERRYMAN, "  - cross", "  - ｃｒｏｓｓ"),
        (FERRYMAN, "- after: 1 day", "* After：２３ hours and 60 minutes"),
        (FERRYMAN, "## Writes storm when", "##WRITES Storm When"),
        (HERMIT, "\n  - 2 hours", " 2hours"),
    ],
)
def test_other_spellings_give_the_same_world(path, old, new):
    assert read(edited((path, old, new), files=FILES)).world == ferry()


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (FERRYMAN, "- after: 1 day", "after: 1 day", "begins '- after:'"),
        (FERRYMAN, "- hears: map", "- hears：地图", "begins '- hears:'"),
        (FERRYMAN, "Good day.", "Good day.\n\n- does: cross", "begins '- does:'"),
        (FERRYMAN, "Good day.", "Good day.\n### Knows if asked", "nothing holds it back"),
        (FERRYMAN, "Good day.", "Good day.\n## Away", "has no 'reachable_when'"),
        (FERRYMAN, "Good day.", "Good day.\n## Duel won", "has no 'duel'"),
        (FERRYMAN, "Good day.", "![A map](pictures/map (1).png)", "shows no picture"),
        (FERRYMAN, "Good day.", "![[map.png]]", "shows no picture"),
        (FERRYMAN, "Good day.", '<img src="pictures/map.png">', "shows no picture"),
    ],
)
def test_what_would_not_do_as_its_writer_meant_gets_a_warning(path, old, new, message):
    reading = read(edited((path, old, new), files=FILES))
    assert reading.world
    found = [(f.file, f.line) for f in reading.findings if message in f.message]
    assert found == [(path, line_of(old, FILES, path) + new.count("\n"))], reading.findings


@pytest.mark.parametrize(
    ("old", "more", "message"),
    [
        ("tools:", ["  - 1 day when asked\n"] * 10, "at most 10"),
        ("## Away", [f"## Writes w{n}\nHello.\n" for n in range(20)], "at most 20"),
    ],
)
def test_a_characters_timers_are_limited(old, more, message):
    assert read(edited((HERMIT, old, "".join(more[1:]) + old), files=FILES)).world
    [finding] = read(edited((HERMIT, old, "".join(more) + old), files=FILES)).findings
    assert finding.fatal and message in finding.message


def test_the_manuals_example_can_be_won_after_the_storm():
    page = (ROOT / "docs/logic.md").read_text()
    texts = (re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("yaml", "markdown"))
    reading = read(dict(zip([WORLD, FERRYMAN], texts, strict=True)))
    assert reading.findings == []
    game = Game(reading.world).send("ferryman", "Hello").wait(days=5)
    game.send("ferryman", "An echo?").wait(hours=2).send("ferryman", "A map, please.")
    assert [(hours, what) for hours, _, what in game.mail] == [
        (0, 1),
        (24, "first"),
        (96, "nudge"),
        (122, 2),
        (122, 3),
    ]
    assert game.state.progress.ending == "across"


@pytest.mark.parametrize("accepts", ["echo, こだま", "[echo、こだま, 回声]"])
def test_alternatives_that_yaml_reads_as_one_phrase_are_a_warning(accepts):
    [finding] = read(edited((WORLD, "[echo, こだま, 回声]", accepts), files=FILES)).findings
    assert (finding.fatal, "this is one phrase" in finding.message) == (False, True)


def test_files_as_windows_saves_them_give_the_same_world(tmp_path):
    (tmp_path / "characters").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read(load_files(tmp_path)).world == ferry()


def test_no_slip_crashes_the_reader():
    rng = random.Random(2)
    slips = [
        "",
        "(",
        ")",
        "*",
        "or",
        "not",
        ">=",
        "0",
        "-1",
        "²",
        "[]",
        "{}",
        "武",
        ":",
        "to",
        "when",
    ]
    for _ in range(60):
        path = rng.choice([WORLD, WORLD, FERRYMAN, HERMIT])
        pieces = re.split(r"(\w+)", FILES[path])
        for _ in range(3):
            pieces[rng.randrange(1, len(pieces), 2)] = rng.choice(slips)
        reading = read(FILES | {path: "".join(pieces)})
        assert (reading.world is None) == any(finding.fatal for finding in reading.findings)
