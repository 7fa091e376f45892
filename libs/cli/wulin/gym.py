"""Chinese Paladin as a Gymnasium environment. It needs an engine, and no server.

env = gymnasium.make("wulin.gym:Paladin-v0", adventure="lamp")
text, info = env.reset(seed=7)
text, reward, finished, truncated, info = env.step(info["valid_actions"][0])
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from wulin.pal.runs import installed
from wulin_pal_engine.session import Session, open_session
from wulin_paladin import adventures, wire
from wulin_paladin.game import ask
from wulin_paladin.valid_commands import valid_commands
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import MAX_LINE_CHARS
from wulin_text.paladin import reply_lines

try:
    import gymnasium
    import numpy
except ModuleNotFoundError as missing:
    message = f"wulin.gym needs {missing.name}, an optional extra: pip install 'wulin[gym]'"
    raise ModuleNotFoundError(message, name=missing.name) from None

T = TypeVar("T")
Info = dict[str, Any]

MAX_OBSERVATION_CHARS = 20_000
# The engine's text has 16 bits to a character, and a translation may use any of them.
_CHARACTERS = "".join(filter(str.isprintable, map(chr, range(0x10000)))) + "\u3000"


class PaladinEnv(gymnasium.Env[str, str]):
    """An action is a command, an observation its reply, and the reward what the score gained.

    `info` has `valid_actions`, `score`, `milestones`, `deaths` and the `reply` as plain data.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        adventure: str = "lamp",
        *,
        variation: int | None = None,
        game: str | Path | None = None,
        engine: str | Path | None = None,
        render_mode: str | None = None,
    ) -> None:
        """`game` is a folder to play in place of the adventure.

        Without `variation`, each reset's seed chooses it. `engine` defaults to WULIN_SDLPAL.
        """
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is ansi, rgb_array or None, not {render_mode!r}.")
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Text(MAX_LINE_CHARS, charset=_CHARACTERS)
        self.observation_space = gymnasium.spaces.Text(
            MAX_OBSERVATION_CHARS, charset=f"{_CHARACTERS}\n"
        )
        self._adventure = None if game else adventure
        self._variation = variation
        self._folder = Path(game) if game else None
        program = engine or os.environ.get("WULIN_SDLPAL")
        self._engine = Path(program) if program else None
        self._running = AsyncExitStack()
        self._thread: tuple[threading.Thread, asyncio.AbstractEventLoop] | None = None
        self._session: Session | None = None
        self._text = ""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, Info]:
        super().reset(seed=seed)
        seeds = adventures.MAX_VARIATION + 1
        number = int(self.np_random.integers(seeds)) if seed is None else seed % seeds
        self._run(self._start(number))
        return self._run(self._do("look"))

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        if not isinstance(action, str):
            raise TypeError(f"An action is a command such as 'interact 3', not {action!r}.")
        before = self._playing.progress.score
        text, info = self._run(self._do(action))
        return text, float(info["score"] - before), self._playing.progress.finished, False, info

    def render(self) -> Any:
        if self.render_mode != "rgb_array":
            return self._text if self.render_mode else None
        screen = self._run(self._playing.engine.run(ask("screen", wire.Screen)))
        palette = numpy.frombuffer(bytes.fromhex(screen.palette), numpy.uint8).reshape(-1, 3)
        pixels = numpy.frombuffer(bytes.fromhex(screen.pixels), numpy.uint8)
        return palette[pixels.reshape(-1, screen.width)]

    def close(self) -> None:
        if self._thread:
            self._run(self._running.aclose())
            (thread, loop), self._thread, self._session = self._thread, None, None
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    @property
    def _playing(self) -> Session:
        if self._session is None:
            raise gymnasium.error.ResetNeeded("Call reset first.")
        return self._session

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        """In a thread of its own, since the caller's may be running a loop, as a notebook's is."""
        if self._thread is None:
            loop = asyncio.new_event_loop()
            self._thread = threading.Thread(target=loop.run_forever, daemon=True), loop
            self._thread[0].start()
        return asyncio.run_coroutine_threadsafe(work, self._thread[1]).result()

    async def _start(self, seed: int) -> None:
        self._session = None
        await self._running.aclose()
        variation = self._variation
        if variation is None:
            variation = seed if self._adventure in adventures.WITH_VARIATIONS else 0
        game = installed(self._engine, self._adventure, variation, self._folder)
        installation = await self._running.enter_async_context(game)
        self._session = await self._running.enter_async_context(open_session(installation, seed))

    async def _do(self, line: str) -> tuple[str, Info]:
        session = self._playing
        reply = await session.do(line[:MAX_LINE_CHARS])
        self._text = _text(reply)
        progress = session.progress
        return self._text, {
            "valid_actions": await _valid_actions(session, reply),
            "score": progress.score,
            "milestones": progress.of or 0,
            "deaths": progress.deaths,
            "reply": msgspec.json.decode(msgspec.json.encode(reply)),
        }


def _text(reply: Reply) -> str:
    text = ("\n".join(reply_lines(reply)) or reply.reason)[-MAX_OBSERVATION_CHARS:]
    return "".join(
        char if char in "\n\u3000" or (char.isprintable() and char <= "\uffff") else "\ufffd"
        for char in text
    )


async def _valid_actions(session: Session, reply: Reply) -> list[str]:
    seen = reply.observation or (await session.do("look")).observation
    assert seen
    if seen.mode not in ("world", "battle"):
        return valid_commands(seen)
    return valid_commands(
        seen,
        ((await session.do("events")).events or ()) if seen.more_events else seen.events,
        (await session.do("inventory")).inventory or (),
        (await session.do("party")).party or (),
        (await session.do("scenes")).scenes or (),
    )


gymnasium.register("Paladin-v0", entry_point="wulin.gym:PaladinEnv", max_episode_steps=2000)
