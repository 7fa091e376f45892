"""An agent that plays the demo's walkthrough again and again, and what the log must hold of it."""

import os
import secrets

from tests.paladin.recorded_engine import write_program
from tests.paladin.scenarios import SEED, WALK
from wulin.pal.engine_setup import write_demo
from wulin_schemas.playthrough import CommandPlayed, NoteWritten, PlaythroughStarted

# A pause of the proxy can make its engine seem stuck. The command is then recorded as refused.
_ENGINE_LOST = ("engine_stuck", "engine_ended")
_COMMANDS_PER_NOTE = 8


def engine_settings(folder):
    write_demo(folder / "demo")
    engine = os.environ.get("WULIN_SDLPAL") or write_program(folder / "recorded-engine")
    return {"sdlpal": engine, "pal_data": folder / "demo"}


async def play(clients):
    for _ in clients.turns():
        key = secrets.token_hex(16)
        game = await clients.repeatable("POST", "/playthroughs", {"seed": SEED}, key=key, same="id")
        path, replies = f"/playthroughs/{game['id']}", []
        clients.told.playthroughs[game["id"]] = replies
        for turn, line in zip(clients.turns(), WALK, strict=False):
            reply = await clients.repeatable(
                "POST",
                f"{path}/commands",
                {"command": line},
                token=game["token"],
                key=f"{turn}",
                same="number",
            )
            replies.append((reply.get("number"), line, reply["reason"]))
            if reply["status"] != "done":
                break
            if turn % _COMMANDS_PER_NOTE == 0:
                await _note(clients, game, turn)
            await clients.rest(0.5)
        await clients.call("POST", f"{path}/stop", token=game["token"])


async def _note(clients, game, turn):
    """Then the note before it comes again, as a copy that a slow link has held back."""

    def send(number, **options):
        path, note = f"/playthroughs/{game['id']}/commands", {"command": f"note Step {number}"}
        return clients.call("POST", path, note, token=game["token"], key=f"n{number}", **options)

    await send(turn)
    clients.told.notes[game["id"]] += 1
    if turn:
        await send(turn - _COMMANDS_PER_NOTE, unless="command_superseded")


def each_command_was_played_once(told, seen):
    if not any(told.playthroughs.values()):
        yield "no command was played, so there is nothing to check"
    digests = {}
    for game, events in seen.events["playthrough"].items():
        starts = sum(isinstance(event, PlaythroughStarted) for event in events)
        if game not in told.playthroughs or starts != 1:
            yield f"playthrough {game} was started more often than it was asked for"
        for played in (event for event in events if isinstance(event, CommandPlayed)):
            if played.reason in _ENGINE_LOST:
                continue
            # All have one seed, so a game that was resumed wrongly stands out.
            first_digest = digests.setdefault(played.number, played.digest)
            if played.status != "done" or played.digest != first_digest:
                yield f"playthrough {game} left the walkthrough at command {played.number}"
                break
    for game, replies in told.playthroughs.items():
        events = seen.events["playthrough"].get(game, ())
        logged = [(e.number, e.command, e.reason) for e in events if isinstance(e, CommandPlayed)]
        if not events:
            yield f"playthrough {game} is not in the log"
        for number, line, _ in set(replies) - set(logged):
            yield f"playthrough {game} lacks its command {number}, {line!r}"
        if len(logged) > len(replies):
            yield f"playthrough {game} has {len(logged)} commands for {len(replies)} that were sent"
        if (notes := sum(isinstance(e, NoteWritten) for e in events)) != told.notes[game]:
            yield f"playthrough {game} has {notes} notes for {told.notes[game]} that were sent"
