"""`wulin pal new`, `do`, `play` and `stop`."""

import importlib
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.client import DEFAULT_SERVER, Client
from wulin.files import read_text
from wulin.options import Flag, JsonOption, ServerOption
from wulin.pal.options import TokenOption
from wulin.printing import say, say_json, say_lines
from wulin_client.paladin import Playthrough, start
from wulin_paladin.commands import script_lines
from wulin_schemas.paladin import Reply
from wulin_text.paladin import reply_lines
from wulin_text.safe import printable

OperatorToken = Annotated[str | None, Parameter(env_var="WULIN_OPERATOR_TOKEN")]


async def new(
    *,
    agent: str = "",
    seed: int | None = None,
    adventure: str | None = None,
    variation: int = 0,
    operator_token: OperatorToken = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Start a playthrough, and print its token alone on standard output.

    Parameters
    ----------
    agent
        Who plays, for `wulin pal compare`.
    seed
        The game's dice. Default: at random.
    adventure
        One of Wulin's own, jade or lamp, in place of the server's game.
    variation
        Of that adventure.
    operator_token
        For a server on which only the operator may start one.
    """
    async with Client(server, operator_token) as wulin:
        started = await start(wulin, agent, seed, adventure=adventure, variation=variation)
    note = f"Started {started.id} with seed {started.seed}; its socket is {started.socket}"
    print(printable(note), file=sys.stderr)
    print(printable(f"Watch it at {server.rstrip('/')}/playthroughs/{started.id}"), file=sys.stderr)
    print(started.token)


async def do(
    *words: Annotated[str, Parameter(allow_leading_hyphen=True)],
    json: JsonOption = False,
    token: TokenOption = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Send one command, such as "goto event 3" or "help". Exits 2 if the game refuses it."""
    async with Client(server, token) as wulin:
        reply = await Playthrough(wulin).do(" ".join(words) or "look")
    _print(reply, json)
    if reply.status == "refused":
        sys.exit(2)


async def play(
    script: Path | None = None,
    /,
    *,
    json: Flag = False,
    token: TokenOption = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Play a command a line, from the keyboard or a pipe, or from a file.

    Parameters
    ----------
    script
        A file of commands. It stops, and exits 2, at the first that is not carried out.
    json
        Print each reply as one line of JSON.
    """
    async with Client(server, token) as wulin:
        game = Playthrough(wulin)
        for line in script_lines(read_text(script).splitlines() if script else _typed()):
            if line.lower() in ("quit", "exit"):
                return
            if not json and (script or not sys.stdin.isatty()):
                say(f"> {line}")
            _print(reply := await game.do(line), json)
            if script and reply.status != "done":
                sys.exit(2)


async def stop(
    id: str | None = None,
    /,
    *,
    token: TokenOption = None,
    operator_token: OperatorToken = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """End a playthrough for good. Its history stays.

    Parameters
    ----------
    id
        Default: the token's own.
    operator_token
        Stops anyone's.
    """
    async with Client(server, (id and operator_token) or token) as wulin:
        game = Playthrough(wulin, id)
        await game.stop()
    say(f"Stopped {game.id}.")


def _typed() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")
        return
    importlib.import_module("readline")  # gives input() its history and editing
    # asyncio's own handler would hold back Ctrl-C until the prompt is answered.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("Type help for the commands. Ctrl-D leaves, and the playthrough waits.")
    yield "look"
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("pal> ")


def _print(reply: Reply, json: bool) -> None:
    if json:
        say_json(reply, compact=True)
    elif reply.screenshot:
        names = (Path(f"screenshot-{number}.png") for number in count(1))
        path = next(name for name in names if not (name.exists() or name.is_symlink()))
        path.write_bytes(reply.screenshot)
        print(f"Wrote {path}.")
    else:
        say_lines(reply_lines(reply))
