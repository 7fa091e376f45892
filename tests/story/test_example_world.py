"""The second story, which is written with no Python."""

from pathlib import Path

from wulin.story import testing

CLERICAL_ERROR = Path(__file__).parents[2] / "examples/worlds/clerical-error"


async def test_its_walkthroughs_reach_each_ending(capsys):
    await testing.command(CLERICAL_ERROR)
    printed = capsys.readouterr().out
    assert "warning" not in printed
    for ending in "no_such_case", "the_right_party", "window_five":
        assert f"ending: {ending})" in printed
