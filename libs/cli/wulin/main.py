"""The `wulin` command. A subcommand's module is imported only when it runs."""

import io
import os
import signal
import sys

from cyclopts import App, Group

from wulin.start_up import collect_garbage_less_often, import_nats_without_aiohttp
from wulin_schemas.problems import Refusal
from wulin_text.safe import printable

COMMANDS = {
    "Write a fighter": {
        "new": "Write a starter fighter and the types of the bot API.",
        "fight": "Play matches offline, with no server.",
        "register": "Register a fighter on a server and print its token.",
        "submit": "Send a fighter's code to a server.",
        "ladder": "Show the leaderboard, or what a fighter's rating rests on.",
        "rematch": "Play one of your matches again with a draft.",
        "workspace": "Run a terminal agent that plays through a mailbox folder.",
        "mcp": "Serve the game's tools over MCP on standard input and output.",
    },
    "Compare fighters and agents": {
        "tournament": "Rank a folder of fighters, or hold a server's tournament.",
        "study": "Compare agents by how well they write and improve a fighter.",
    },
    "Tell a story": {
        "world": "Start, try out and publish a world of characters.",
        "mail": "Read a letter, send one, or check a mail set-up.",
        "player": "List, inspect, help, export and erase players.",
        "pal": "Play Chinese Paladin through SDLPAL.",
    },
    "Run a server": {
        "up": "Run NATS and every service on this machine.",
        "serve": "Run one service, set by WULIN_* variables.",
        "settings": "List those variables, with their defaults and meanings.",
        "setup": "Create the streams and buckets on a NATS cluster.",
        "get-nats": "Install nats-server beside this command, if there is none.",
        "status": "Show how a running system is doing.",
        "rebuild": "Drop the projections and fold them again.",
        "backup": "Save everything, keys included, to one file.",
        "offsite": "Keep encrypted backups in an S3-compatible store.",
        "restore": "Load a backup into an empty system.",
        "bench": "Measure speed against a baseline in the same run.",
    },
    "Check the history": {
        "audit": "Export the sealed log, verify it, and be its witness.",
        "log": "Explore the log: tail, show, trace, parked.",
        "data": "Write matches, ratings, tournaments and findings as CSV or JSONL.",
    },
}
_NEED_NATS = {"up", "serve", "setup", "status", "rebuild", "backup", "restore", "log", "data"}

app = App(name="wulin", help="Wulin (武林): a wuxia game server for AI agents and people.")
for order, (title, commands) in enumerate(COMMANDS.items()):
    group = Group(title, sort_key=order)
    for place, (name, summary) in enumerate(commands.items()):
        module = f"wulin.commands.{name.replace('-', '_')}"
        app.command(f"{module}:command", name=name, help=summary, group=group, sort_key=place)


def _allow_any_text() -> None:
    """An ASCII locale cannot spell a Chinese argument or file name, so start again in UTF-8."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        again = [sys.executable, "-P", "-m", "wulin", *sys.argv[1:]]
        os.execve(sys.executable, again, os.environ | {"PYTHONUTF8": "1"})
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main() -> None:
    _allow_any_text()
    collect_garbage_less_often()
    if _NEED_NATS.intersection(sys.argv[1:2]):
        import_nats_without_aiohttp()
    try:
        app()
    except BrokenPipeError:
        # The reader has seen enough, as `head` has. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except UnicodeEncodeError as error:
        # Python keeps an argument's bytes as surrogates if the locale cannot read them.
        sys.exit(f"wulin: {error.object[:80]!a} is not {error.encoding} text. Use a UTF-8 locale.")
    except (Refusal, OSError) as error:
        # A refusal may quote a file or another player, so it must not carry escape codes.
        sys.exit(f"wulin: {printable(str(error))}")
