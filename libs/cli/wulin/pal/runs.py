"""One player on one seed, here or on a server, and how it did."""

import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from wulin.client import Client, Playthrough
from wulin.pal.engine_setup import write_demo
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import Divergence, open_session
from wulin_paladin import adventures
from wulin_paladin.playable import Playable, Player
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import CommandPlayed
from wulin_schemas.problems import Refusal

_LABEL_CHARS = 80


class Run(msgspec.Struct, kw_only=True):
    player: str
    seed: int
    finished: bool = False
    score: int = 0
    of: int | None = None
    milestones: dict[str, int] = {}
    """The command with which each was reached."""
    commands: int = 0
    questions: int = 0
    """And notes: the lines that change nothing in the game."""
    refusals: int = 0
    deaths: int = 0
    replays: bool | None = None
    """Whether a second engine gave the same digest after every command. None if not tried."""
    playthrough: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Setting:
    adventure: str | None
    """None for the game in `folder`, or the server's own."""
    budget: int
    replay: bool = False
    engine: Path | None = None
    folder: Path | None = None
    server: str | None = None
    operator_token: str | None = None

    def variation(self, seed: int) -> int:
        return seed if self.adventure in adventures.WITH_VARIATIONS else 0


class _BudgetSpent(BaseException):
    """Like a cancellation, it passes a player's `except Exception`."""


class _Counted:
    """The game as the player gets it."""

    def __init__(self, game: Playable, run: Run, budget: int) -> None:
        self._game, self._run, self._budget = game, run, budget

    async def do(self, line: str) -> Reply:
        run = self._run
        if run.commands + run.questions >= self._budget:
            raise _BudgetSpent
        reply = await self._game.do(line)
        run.commands += reply.number is not None
        run.questions += reply.number is None
        run.refusals += reply.number is not None and reply.status == "refused"
        if progress := reply.progress:
            run.score, run.deaths, run.finished = progress.score, progress.deaths, progress.finished
            run.milestones = dict.fromkeys(progress.reached, run.commands) | run.milestones
        return reply


@asynccontextmanager
async def installed(
    engine: Path | None, adventure: str | None, variation: int, folder: Path | None
) -> AsyncIterator[Installation]:
    """One of our adventures in a temporary folder, or else the game in `folder`."""
    with TemporaryDirectory(prefix="wulin-adventure-") as scratch:
        if adventure:
            write_demo(folder := Path(scratch), adventure=adventure, variation=variation)
        yield Installation.at(engine, folder)


async def play_once(name: str, player: Player, seed: int, setting: Setting) -> Run:
    """A game that cannot begin raises. What goes wrong later is the run's `error`."""
    run = Run(player=name, seed=seed)
    history = await (_on_server if setting.server else _here)(player, run, setting)
    if setting.replay:
        try:
            await _replay(history, seed, setting)
            run.replays = True
        except Divergence as divergence:
            run.replays, run.error = False, str(divergence)
    run.milestones = dict(sorted(run.milestones.items(), key=lambda each: each[1]))
    return run


async def _here(player: Player, run: Run, setting: Setting) -> list[CommandPlayed]:
    game = installed(setting.engine, setting.adventure, setting.variation(run.seed), setting.folder)
    async with game as installation, open_session(installation, run.seed) as session:
        await _play(player, session, run, setting.budget)
        return session.history


async def _on_server(player: Player, run: Run, setting: Setting) -> list[CommandPlayed]:
    assert setting.server
    async with Client(setting.server, setting.operator_token) as wulin:
        label, variation = run.player[-_LABEL_CHARS:], setting.variation(run.seed)
        game = await Playthrough.start(
            wulin, label, run.seed, adventure=setting.adventure, variation=variation
        )
        run.playthrough = game.id
        try:
            await _play(player, game, run, setting.budget)
        finally:
            await game.stop()
        pages = [page async for page in game.record()] if setting.replay else []
    return [played for page in pages for played in page.commands]


async def _play(player: Player, game: Playable, run: Run, budget: int) -> None:
    progress = (await game.do("journal")).progress
    run.of = progress.of if progress else None
    try:
        with suppress(_BudgetSpent):
            await player(_Counted(game, run, budget))
    except Refusal as refusal:
        run.error = str(refusal)
    except Exception as error:
        # A bug in one player must not cost the results of the other runs.
        traceback.print_exc()
        run.error = f"{type(error).__name__}: {error}"


async def _replay(history: list[CommandPlayed], seed: int, setting: Setting) -> None:
    game = installed(setting.engine, setting.adventure, setting.variation(seed), setting.folder)
    async with game as installation, open_session(installation, seed) as session:
        for played in history:
            await session.repeat(played)
