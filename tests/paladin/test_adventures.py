import hashlib
from dataclasses import replace

import pytest

from tests.paladin.solver import Solver
from wulin_pal_engine.installation import DATA_FILES
from wulin_paladin import adventures
from wulin_paladin.demo.content import BLOCKED
from wulin_paladin.demo.lamp.generator import generate
from wulin_paladin.demo.script import Op, assemble
from wulin_schemas.problems import Refusal


@pytest.fixture(scope="module")
def variations():
    return [generate(seed) for seed in range(12)]


def fingerprint(files):
    joined = b"".join(name.encode() + files[name] for name in sorted(DATA_FILES))
    return hashlib.sha256(joined).hexdigest()[:16]


@pytest.mark.parametrize(
    ("adventure", "recorded"),
    [
        (("jade", 0, "big5"), "3abc7de180803cc6"),
        (("jade", 0, "gbk"), "7bd4eaf9abb1040f"),
        (("lamp", 0, "big5"), "3f3713a4adaa4509"),
    ],
)
def test_the_files_that_playthroughs_were_recorded_on_never_change(adventure, recorded):
    assert fingerprint(adventures.build(*adventure)) == recorded


def test_every_variation_can_be_won(variations):
    assert [n for n, v in enumerate(variations) if not Solver(v.content).can_be_won()] == []


def test_no_play_makes_the_game_unwinnable(variations):
    assert Solver(variations[0].content).dead_ends() == set()


@pytest.mark.parametrize("event", ["stone", "boat", "金鐘", "companion"])
def test_it_cannot_be_won_without(variations, event):
    content = variations[1].content
    stages = [
        stage._replace(
            events=[e._replace(trigger=0) if e.name == event else e for e in stage.events]
        )
        for stage in content.stages
    ]
    assert not Solver(replace(content, stages=stages)).can_be_won()


def test_the_storyteller_tells_the_order_that_lights_the_candles(variations):
    for variation in variations:
        scripts = variation.content.scripts
        told = "".join(row[1] for row in scripts["storyteller: script"] if row[0] == Op.SAY)
        recital = told[told.index("先敲") : told.index("。")]
        bells = [recital[n - 1 : n + 1] for n, char in enumerate(recital) if char == "鐘"]
        assert len(bells) == 5
        assert all(
            f"light candle {n}" in scripts[f"{bell}: script"] for n, bell in enumerate(bells)
        )


def test_variations_differ_in_more_than_names(variations):
    def shape(variation, scene):
        """Alike for scenes that are only turned or mirrored."""
        tiles = variation.content.stages[variation.scenes[scene] - 1].tiles
        floor = [cell for cell, tile in tiles.items() if not tile & BLOCKED]
        return tuple(sorted(abs(x - 75) * abs(y - 30) for x, y in floor))

    def joins(variation):
        names = {
            f"{a} to {n}": (a, b) for a in variation.scenes for b, n in variation.scenes.items()
        }
        return frozenset(pair for name, pair in names.items() if name in variation.content.scripts)

    for scene in ("maze", "quarry"):
        assert len({shape(variation, scene) for variation in variations}) == len(variations)
    assert len(set(map(joins, variations))) == len(variations)


def test_the_simplified_edition_has_no_traditional_character():
    for seed in (0, 1, 2):
        files = adventures.build("lamp", seed, "gbk")
        assert "沉雾洞" in (files["word.dat"] + files["m.msg"] + files["desc.dat"]).decode("gb2312")


@pytest.mark.parametrize(
    ("adventure", "detail"),
    [(("opal", 0), "jade and lamp"), (("jade", 1), "no variations"), (("lamp", -1), "0 to")],
)
def test_an_adventure_that_is_not_there_is_refused(adventure, detail):
    with pytest.raises(Refusal, match=detail):
        adventures.build(*adventure)


def test_a_name_stands_for_one_thing():
    with pytest.raises(ValueError, match="gate"):
        assemble({"door": ["gate", (Op.END,)]}, events={"gate": 1})
