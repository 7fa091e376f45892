"""One playthrough on this machine's engine, with its memory and its score. It needs no server."""

import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from typing import NamedTuple

from msgspec.structs import replace

from wulin_pal_engine import moving
from wulin_pal_engine.engine import Engine, EngineLost
from wulin_pal_engine.games import game_info
from wulin_pal_engine.installation import Installation
from wulin_paladin import checkpoints, turns, wire
from wulin_paladin.checkpoints import Moment
from wulin_paladin.commands import Note, Question, parse
from wulin_paladin.dialog import pack_lines
from wulin_paladin.game import Game, ask
from wulin_paladin.geometry import Cell
from wulin_paladin.memory import journal, recalling, traces
from wulin_paladin.memory.remembering import Memory
from wulin_paladin.outcomes import Halt
from wulin_paladin.screenshot import png
from wulin_schemas.ids import content_hash
from wulin_schemas.paladin import Observation, Progress, Reply
from wulin_schemas.playthrough import (
    Checkpoint,
    CommandPlayed,
    DialogHeard,
    GameInfo,
    GameSaved,
    NoteWritten,
)
from wulin_schemas.problems import Refusal

logger = logging.getLogger(__name__)

Launch = Callable[[int], Engine]
"""Gives an engine, not yet started, whose game goes on at that command."""


class Divergence(Refusal):
    def __init__(self, where: str, recorded: str, found: str) -> None:
        detail = f"The first difference is at {where}: the log has {recorded}, the engine {found}."
        super().__init__("diverged", detail, 409)


class Turn(NamedTuple):
    """A reply, and what must be stored before it is given."""

    reply: Reply
    event: CommandPlayed | NoteWritten | None = None
    content: Mapping[str, bytes] = {}
    """The private content that the event names, by hash."""


class Session:
    """`engine` and `game` are replaced at each checkpoint."""

    def __init__(
        self,
        engine: Engine,
        title: wire.State,
        digest: str,
        info: GameInfo | None = None,
        launch: Launch | None = None,
    ) -> None:
        self.engine = engine
        self.game = Game(title)
        self.title_digest = self.digest = digest
        self.info = info or GameInfo()
        self.memory = Memory()
        self.last: CommandPlayed | None = None
        self.next_number = 1
        self.history: list[CommandPlayed] = []
        """The commands since the title, or since the checkpoint that it was restored from."""
        self.running = AsyncExitStack()
        """Ends the engine."""
        self.takes_checkpoints = True
        self._launch = launch
        self._fast = True
        self._change: Progress | None = None
        self._floor: frozenset[Cell] | None = None
        self._content: dict[str, bytes] = {}
        self._stored_parts: set[str] = set()
        self._engine_began, self._engine_inputs = 1, 0

    @property
    def progress(self) -> Progress:
        return self.memory.progress(self.info)

    async def aclose(self) -> None:
        await self.running.aclose()

    async def do(self, line: str) -> Reply:
        """Any line that a player can type."""
        return (await self.take(line)).reply

    async def take(self, line: str, key_hash: str | None = None) -> Turn:
        """As `do`, for a caller that keeps a record."""
        request = None
        with suppress(Halt):
            request = parse(line)
        if isinstance(request, Question):
            return Turn(await self.answer(request))
        if self.memory.finished:
            detail = "The game has reached its ending. Only questions are answered."
            reply = Reply(status="refused", reason="finished", detail=detail)
            return Turn(self._with_memory(replace(reply, progress=self.progress)))
        if isinstance(request, Note):
            # As it was typed: parsing narrows Chinese punctuation.
            text = "".join(line.split(maxsplit=1)[1:]).strip() or request.text
            return self._take_note(text, key_hash)
        played = await self.play(line)
        reply = await self.report()
        floor = await self._new_floor(played.scene)
        seen = reply.observation and traces.for_the_log(reply.observation)
        played = replace(played, observation=seen, progress=reply.progress, floor_hash=floor)
        self.last = self.history[-1] = played
        return Turn(reply, played, self._content)

    async def play(self, line: str) -> CommandPlayed:
        """A line that is neither a question nor a note."""
        number, self._content = self.next_number, {}
        self.game.begin_command()
        checkpoint = await self.take_checkpoint() if self._checkpoint_is_due() else None
        game = self.game
        played = await self.engine.run(turns.play(game, line, number, self.memory.known_scenes))
        slots, lines = sorted({saved.slot for saved in game.heard(wire.Saved)}), game.new_lines
        played = replace(
            played,
            gained=self.memory.gains(game, played),
            saves=tuple(GameSaved(n, self._keep(self.engine.read_save(n))) for n in slots),
            dialog=DialogHeard(lines[0].seq, self._keep(pack_lines(lines))) if lines else None,
            walked=traces.walks(game.states),
            checkpoint=checkpoint,
        )
        self._change = self.memory.add(self.info, game, played)
        return self._advance(replace(played, finished=self.memory.finished))

    async def report(self) -> Reply:
        assert self.last
        reply = await self.engine.run(turns.report(self.game, self.last))
        return self._with_memory(replace(reply, progress=self._change))

    async def answer(self, question: Question) -> Reply:
        if question.topic in recalling.TOPICS:
            return recalling.answer(self.memory, self.info, question)
        if question.topic == "liveness":
            return Reply(status="done", reason="answered", liveness=await self.engine.liveness())
        if question.topic in ("fast on", "fast off"):
            self._fast = question.topic == "fast on"
        reply = await self.engine.run(turns.answer(self.game, question))
        return self._with_memory(reply) if reply.observation else reply

    async def picture(self) -> bytes | None:
        """The screen as a PNG file, or None while it is faded out."""
        screen = await self.engine.run(ask("screen", wire.Screen))
        return png(screen) if screen.palette.strip("0") else None

    async def set_fast_forward(self, on: bool) -> None:
        self._fast = on
        await self.engine.ask("fast on" if on else "fast off")

    def check_title(self, digest: str) -> None:
        if digest != self.title_digest:
            raise Divergence("the title", digest, self.title_digest)

    async def repeat(self, played: CommandPlayed) -> None:
        where = f"command {played.number} ({played.command!r})"
        if played.checkpoint and self._engine_began != played.number:
            moment = await self._moment()
            if not (moment and await self._move(moment, played.number)):
                raise Divergence(where, "a checkpoint", "cannot take one")
        try:
            digest = await self.engine.run(turns.repeat(self.game, played))
        except Halt as halt:
            digest = f"cannot take its inputs ({halt.outcome.reason})"
        if digest != played.digest:
            raise Divergence(where, played.digest, digest)
        self._change = self.memory.add(self.info, self.game, played)
        if played.floor_hash:
            self.memory.floors[played.scene] = played.floor_hash
        self._advance(played)

    def repeat_note(self, text: str) -> None:
        world = self.game.state.world
        self.memory.note(text, self.next_number - 1, world.scene if world else 0)

    async def restore(self, checkpoint: Checkpoint, parts: Mapping[str, bytes]) -> None:
        """For a session opened `at` the checkpoint. Its command is the next to be repeated."""
        moment = checkpoints.unpack({digest: parts[digest] for digest in checkpoint.part_hashes})
        if (game := await moving.start_from(self.engine, moment)) is None:
            raise checkpoints.Unreadable("the engine does not start from it")
        self.game, self.memory, self.digest = game, moment.memory, moment.digest
        self.next_number = self._engine_began = checkpoint.number
        self._stored_parts = set(parts)

    def _advance(self, played: CommandPlayed) -> CommandPlayed:
        self.last, self.digest, self.next_number = played, played.digest, played.number + 1
        self._engine_inputs += len(self.game.inputs)
        self.history.append(played)
        return played

    def _keep(self, content: bytes) -> str:
        self._content[digest := content_hash(content)] = content
        return digest

    def _take_note(self, text: str, key_hash: str | None) -> Turn:
        reply, entries = Reply(status="done", reason="noted", detail="Noted."), self.memory.entries
        # A client sends a note again when it has lost the answer.
        if entries and (entries[-1].note, entries[-1].number) == (text, self.next_number - 1):
            return Turn(reply)
        self.repeat_note(text)
        self._content = {}
        note_hash = self._keep(journal.pack_note(text, key_hash))
        return Turn(reply, NoteWritten(note_hash=note_hash), self._content)

    def _with_memory(self, reply: Reply) -> Reply:
        seen = reply.observation or Observation(mode="finished", actions=())
        if self.memory.finished:
            seen = replace(seen, mode="finished", events=(), more_events=0, actions=())
        elif seen.mode == "world" and self.memory.known_scenes.joins:
            seen = replace(seen, actions=(*seen.actions, "goto scene N"))
        return replace(reply, observation=seen)

    async def _new_floor(self, scene: int) -> str | None:
        if self.game.state.wait != "world":
            return None
        floor = (await self.engine.run(self.game.survey())).floor
        if floor is self._floor and scene in self.memory.floors:
            return None
        self._floor, content = floor, traces.pack_floor(floor)
        if self.memory.floors.get(scene) == content_hash(content):
            return None
        self.memory.floors[scene] = digest = self._keep(content)
        return digest

    def _checkpoint_is_due(self) -> bool:
        """Only while the party can walk: no script, menu or battle is then under way."""
        if not self.takes_checkpoints or self.game.state.wait != "world":
            return False
        return (
            self.next_number - self._engine_began >= checkpoints.EVERY_COMMANDS
            or self._engine_inputs >= checkpoints.EVERY_INPUTS
        )

    async def take_checkpoint(self) -> Checkpoint | None:
        """If it fails, the game stays in its engine, and only a resume takes longer."""
        number = self.next_number
        moment = await self._moment()
        parts = checkpoints.pack(moment) if moment else {}
        fits = all(len(part) <= checkpoints.MAX_PART_BYTES for part in parts.values())
        self._engine_began, self._engine_inputs = number, 0
        with suppress(EngineLost):
            if moment and fits and await self._move(moment, number):
                self._content |= {
                    h: part for h, part in parts.items() if h not in self._stored_parts
                }
                self._stored_parts = set(parts)
                return Checkpoint(number=number, part_hashes=tuple(parts))
        logger.warning("no checkpoint could be taken before command %d", number)
        return None

    async def _moment(self) -> Moment | None:
        image = await moving.take_image(self.engine)
        saves = {slot: self.engine.read_save(slot) for slot in sorted(self.game.saved_slots)}
        passages = tuple(self.game.passages.values())
        return Moment(self.digest, image, saves, self.memory, passages) if image else None

    async def _move(self, moment: Moment, number: int) -> bool:
        """Go on in a new engine, provided that it shows the same game."""
        if self._launch is None:
            return False
        async with AsyncExitStack() as starting:
            engine = await starting.enter_async_context(self._launch(number))
            game = await moving.start_from(engine, moment)
            if game is None:
                return False
            await engine.ask("fast on" if self._fast else "fast off")
            old, self.running = self.running, starting.pop_all()
        self.engine, self.game = engine, game
        self._engine_began, self._engine_inputs = number, 0
        await old.aclose()
        return True


@asynccontextmanager
async def open_session(
    installation: Installation,
    seed: int,
    *,
    window: bool = False,
    info: GameInfo | None = None,
    at: Checkpoint | None = None,
) -> AsyncIterator[Session]:
    """Without `info`, the milestones are those of the game's folder."""
    info = game_info(installation.data) if info is None else info

    def launch(number: int) -> Engine:
        return Engine(installation, checkpoints.dice(seed, number), window=window)

    first = launch(at.number) if at else Engine(installation, seed, window=window)
    async with AsyncExitStack() as starting:
        engine = await starting.enter_async_context(first)
        title = await engine.run(ask("state", wire.State))
        if title.protocol != wire.PROTOCOL:
            detail = (
                "The engine has another release's bridge; run `wulin pal bridge` and link again."
            )
            raise Refusal("no_bridge", detail, 501)
        digest = (await engine.run(ask("digest", wire.Digest))).digest
        session = Session(engine, title, digest, info, launch)
        # Each would close the window that someone is watching, and open another.
        session.takes_checkpoints = not window
        session.running = starting.pop_all()
    async with aclosing(session):
        yield session
