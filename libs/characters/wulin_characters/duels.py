"""The end of a duel, wherever it was fought."""

from collections.abc import Callable

from wulin_characters.context import StoryContext
from wulin_schemas.player import DuelOutcome
from wulin_story import replies
from wulin_story.commands import SettleDuel


async def settle_duel(
    context: StoryContext,
    player: str,
    match: str,
    outcome: DuelOutcome,
    postscript: Callable[[str], str],
) -> None:
    """`postscript` gives the letter's last lines in a language."""
    bout = (await context.players.load(player)).bout
    if bout is None or bout.match != match:
        return
    world = await context.worlds.edition(bout.challenge.edition)
    state = (await context.players.execute(player, SettleDuel(match, outcome, world))).state
    world = await context.translated(world, state)
    verdict = replies.duel_words(world.characters[bout.challenge.character], outcome, world.reader)
    reply = await context.reply(
        state,
        world,
        await context.received(bout.challenge),
        "duel",
        f"{verdict}\n\n{postscript(world.reader)}",
        remembered_as=f"[The player's duel with you: {outcome.replace('_', ' ')}.]",
        with_choices=True,
    )
    await context.players.execute(player, reply)
