"""An engine together with what is known of its game, from the title on."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wulin_pal_engine.engine import Engine
from wulin_pal_engine.installation import Installation
from wulin_paladin import turns, wire
from wulin_paladin.commands import Question
from wulin_paladin.game import Game, ask
from wulin_paladin.outcomes import Halt
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import CommandPlayed
from wulin_schemas.problems import Refusal


class Divergence(Refusal):
    def __init__(self, where: str, recorded: str, found: str) -> None:
        detail = f"The first difference is at {where}: the log has {recorded}, the engine {found}."
        super().__init__("diverged", detail, 409)


class Session:
    def __init__(self, engine: Engine, title: wire.State, digest: str) -> None:
        self.engine = engine
        self.game = Game(title)
        self.title_digest = digest
        self.last: CommandPlayed | None = None

    @property
    def digest(self) -> str:
        return self.last.digest if self.last else self.title_digest

    @property
    def next_number(self) -> int:
        return self.last.number + 1 if self.last else 1

    async def play(self, line: str) -> CommandPlayed:
        self.last = await self.engine.run(turns.play(self.game, line, self.next_number))
        return self.last

    async def report(self) -> Reply:
        assert self.last
        return await self.engine.run(turns.report(self.game, self.last))

    async def answer(self, question: Question) -> Reply:
        return await self.engine.run(turns.answer(self.game, question))

    async def set_fast_forward(self, on: bool) -> None:
        await self.engine.ask("fast on" if on else "fast off")

    def check_title(self, digest: str) -> None:
        if digest != self.title_digest:
            raise Divergence("the title", digest, self.title_digest)

    async def repeat(self, played: CommandPlayed) -> None:
        try:
            digest = await self.engine.run(turns.repeat(self.game, played))
        except Halt as halt:
            digest = f"cannot take its inputs ({halt.outcome.reason})"
        if digest != played.digest:
            raise Divergence(f"command {played.number} ({played.command!r})", played.digest, digest)
        self.last = played


@asynccontextmanager
async def open_session(
    installation: Installation, seed: int, *, window: bool = False
) -> AsyncIterator[Session]:
    async with Engine(installation, seed, window=window) as engine:
        title = await engine.run(ask("state", wire.State))
        if title.protocol != wire.PROTOCOL:
            detail = (
                "The engine has another release's bridge; run `wulin pal bridge` and link again."
            )
            raise Refusal("no_bridge", detail, 501)
        yield Session(engine, title, (await engine.run(ask("digest", wire.Digest))).digest)
