"""`wulin player`: list, inspect, help, export and erase players."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter
from msgspec import UNSET

from wulin.client import Client
from wulin.options import JsonOption, Repeated
from wulin.printing import say, say_json, say_table
from wulin.story.operator import DataOption, operator_client
from wulin.story.printing import describe_calls, describe_progress, describe_timers, transcript
from wulin_schemas.conversation import (
    Blocking,
    ConversationReport,
    PlayerAddress,
    PlayerList,
    PlayerSummary,
)
from wulin_schemas.player import Gift, HistoryPage, PlayerView
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import Erasure

Address = Annotated[str, Parameter(help="The player's mail address, or fighter:ID.")]

_PLAYERS = "/operator/players"

command = App(name="player", help="List, inspect, help, export and erase players.")


@command.command(name="list", sort_key=0)
async def list_players(
    *, offset: int = 0, limit: int = 50, data: DataOption = None, json: JsonOption = False
) -> None:
    """List players, the furthest along first."""
    async with operator_client(data) as client:
        page = await client.call(
            "GET", _PLAYERS, PlayerList, query={"offset": offset, "limit": limit}
        )
    if json:
        return say_json(page)
    rows = (
        (p.address or "erased", p.steps_done, p.letters, _last_letter(p), _situation(p))
        for p in page.players
    )
    say_table(["Player", "Steps", "Letters", "Last letter", "Now"], rows)
    return say(f"{len(page.players)} of {page.total}")


@command.command(sort_key=1)
async def show(address: Address, /, *, data: DataOption = None) -> None:
    """Show a player's letters and the tool calls between them, then tokens and delays."""
    async with _player_at(address, data) as (client, path, view):
        async for page in client.pages(f"{path}/history", HistoryPage):
            for line in transcript(page.entries):
                say(line)
        say(f"\n{describe_progress(view.progress)}\n")
        if view.timers:
            say(f"{describe_timers(view.timers)}\n")
        if view.letters:
            report = await client.call("GET", f"{path}/diagnostics", ConversationReport)
            _say_conversations(report)


@command.command(sort_key=2)
async def grant(
    address: Address,
    /,
    *,
    item: Repeated = (),
    switch: Repeated = (),
    friendship: Repeated = (),
    count: Repeated = (),
    said: Repeated = (),
    data: DataOption = None,
) -> None:
    """Help a player on, whatever the world's conditions. Each option may be repeated.

    Parameters
    ----------
    item
        An item to hold.
    switch
        A switch to set.
    friendship
        The friendship to have with a character, as in jack=10.
    count
        The number that a count is to have, as in coins=3.
    said
        The key of checked words that are to count as said. Their effects do not happen.
    """
    gift = Gift(
        items=item,
        switches=switch,
        friendship=dict(_numbered(each, "friendship", "jack=10") for each in friendship),
        counts=dict(_numbered(each, "count", "coins=3") for each in count) or UNSET,
        words=said or UNSET,
    )
    if gift == Gift():
        raise Refusal(
            "empty_gift", "Give at least one of --item, --switch, --friendship, --count and --said."
        )
    async with _player_at(address, data) as (client, path, _):
        view = await client.call("POST", f"{path}/gifts", PlayerView, gift)
    say(describe_progress(view.progress))


@command.command(sort_key=3)
async def reset(address: Address, /, *, data: DataOption = None) -> None:
    """Start a player's story again. The characters forget them; the letters stay in the log."""
    async with _player_at(address, data) as (client, path, _):
        await client.call("POST", f"{path}/reset", PlayerView)
    say(f"{address} is back at the beginning.")


@command.command(sort_key=4)
async def block(address: Address, /, *, data: DataOption = None) -> None:
    """Set a player's letters aside, unanswered."""
    await _set_blocked(address, data, blocked=True)
    say(f"{address} is blocked.")


@command.command(sort_key=5)
async def unblock(address: Address, /, *, data: DataOption = None) -> None:
    """Answer a player's new letters again."""
    await _set_blocked(address, data, blocked=False)
    say(f"{address} is not blocked.")


@command.command(sort_key=6)
async def export(address: Address, /, *, data: DataOption = None) -> None:
    """Print what the log holds of a player's letters and story, decrypted, as JSON."""
    async with _player_at(address, data) as (client, path, view):
        pages = client.pages(f"{path}/history", HistoryPage)
        history = [entry async for page in pages for entry in page.entries]
    say_json(
        {"address": address, "player": view.player, "progress": view.progress, "history": history}
    )


@command.command(sort_key=7)
async def erase(address: Address, /, *, data: DataOption = None) -> None:
    """Destroy a player's key, so that nobody can read their address or letters. It is final."""
    async with _player_at(address, data) as (client, path, _):
        await client.call("DELETE", path, Erasure)
    say(f"{address} is erased.")


@asynccontextmanager
async def _player_at(
    address: str, data: Path | None
) -> AsyncIterator[tuple[Client, str, PlayerView]]:
    async with operator_client(data) as client:
        view = await client.call(
            "POST", f"{_PLAYERS}/lookup", PlayerView, PlayerAddress(address=address)
        )
        yield client, f"{_PLAYERS}/{view.player}", view


async def _set_blocked(address: str, data: Path | None, *, blocked: bool) -> None:
    async with _player_at(address, data) as (client, path, _):
        await client.call("PATCH", path, PlayerView, Blocking(blocked=blocked))


def _numbered(text: str, option: str, example: str) -> tuple[str, int]:
    key, _, value = text.partition("=")
    try:
        return key, int(value)
    except ValueError:
        raise Refusal(f"bad_{option}", f"Write --{option} as {example}, not {text}.") from None


def _last_letter(player: PlayerSummary) -> str:
    return f"{player.last_letter_at:%Y-%m-%d %H:%M}" if player.last_letter_at else ""


def _situation(player: PlayerSummary) -> str:
    place = f"ending {player.ending}" if player.ending else ", ".join(player.next_steps)
    marks = [player.blocked and "blocked", player.held and f"waiting ({player.held})"]
    return ", ".join(part for part in [place, *marks] if isinstance(part, str) and part)


def _say_conversations(report: ConversationReport) -> None:
    rows = (
        (
            c.character,
            c.letters,
            c.tokens,
            f"{c.mean_delay_s:.1f} s / {c.longest_delay_s:.1f} s",
            describe_calls(c.calls),
        )
        for c in report.conversations
    )
    say_table(["With", "Letters", "Tokens", "Mean / longest delay", "Tools"], rows)
