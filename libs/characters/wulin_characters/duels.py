"""The end of a duel, wherever it was fought."""

from collections.abc import Callable

from wulin_characters.context import Desk
from wulin_schemas.player import DuelOutcome
from wulin_story import replies
from wulin_story.commands import SettleDuel


async def settle_duel(
    desk: Desk, player: str, match: str, outcome: DuelOutcome, postscript: Callable[[str], str]
) -> None:
    """`postscript` gives the letter's last lines in a language."""
    bout = (await desk.players.load(player)).bout
    if bout is None or bout.match != match:
        return
    world = await desk.worlds.edition(bout.challenge.edition)
    state = (await desk.players.execute(player, SettleDuel(match, outcome, world))).state
    world = await desk.translated(world, state)
    verdict = replies.duel_words(world.characters[bout.challenge.character], outcome, world.reader)
    reply = await desk.reply(
        state,
        world,
        await desk.received(bout.challenge),
        "duel",
        f"{verdict}\n\n{postscript(world.reader)}",
        remembered_as=f"[The player's duel with you: {outcome.replace('_', ' ')}.]",
        with_choices=True,
    )
    await desk.players.execute(player, reply)
