"""A duel is an unrated arena match. The player is side a."""

from functools import partial

from wulin_characters.duels import settle_duel
from wulin_npc_agent.context import ServerContext
from wulin_runtime.reactions import Postponed
from wulin_sandbox.source import declared_sect
from wulin_schemas.match import MATCH, Duellist, MatchPlayed, MatchScheduled, ScheduleDuel
from wulin_schemas.player import DuelOutcome
from wulin_schemas.problems import Refusal
from wulin_story import replies
from wulin_story.notices import notices
from wulin_story.state import OpenDuel


class Duels:
    def __init__(self, context: ServerContext) -> None:
        self._context = context

    async def begin(self, player: str, letter: int) -> None:
        """Called once the reply that accepts is written, so the outcome never overtakes it."""
        bout = (await self._context.players.load(player)).bout
        if bout is None or bout.challenge.letter != letter:
            return
        try:
            await self._context.bus.ask(await self._request(player, bout))
        except Refusal as refusal:
            # 404: a new arena has not registered its house fighters yet.
            if refusal.problem.status in (404, 429):
                raise Postponed(refusal.problem.retry_after_s or 5) from None
            if refusal.problem.status >= 500:
                raise
            why = partial(replies.called_off, refusal.problem)
            await settle_duel(self._context, player, bout.match, "called_off", why)

    async def conclude(self, match: str, played: MatchPlayed) -> None:
        first = await self._context.log.next(MATCH.subject(match), 0)
        for event in MATCH.events(first) if first else []:
            if isinstance(event, MatchScheduled) and event.player:
                link = f"{self._context.settings.public_url.rstrip('/')}/matches/{match}"
                outcome: DuelOutcome = "won" if played.recording.winner == "a" else "lost"
                watch = partial(replies.watch_duel, link)
                await settle_duel(self._context, event.player, match, outcome, watch)

    async def _request(self, player: str, bout: OpenDuel) -> ScheduleDuel:
        world = await self._context.worlds.edition(bout.challenge.edition)
        world = await self._context.translated(world, await self._context.players.load(player))
        # Matches are public, so the player goes by no name of their own.
        name = notices(world.reader).challenger
        character = world.characters[bout.challenge.character]
        terms = character.duel
        assert terms, "a world with a duel tool and no terms is never published"
        challenger = Duellist(name=name, house=terms.stand_in)
        if bout.script_from and (script := (await self._context.received(bout.script_from)).script):
            sect = declared_sect(await self._context.vault.decrypt(script, str))
            challenger = Duellist(name=name, script=script, sect=sect)
        host = Duellist(name=character.name, house=terms.fighter)
        if terms.code_hash:
            code = (await self._context.private.get(terms.code_hash)).decode()
            host = Duellist(name=character.name, code=code, sect=declared_sect(code))
        return ScheduleDuel(match=bout.match, player=player, a=challenger, b=host)
