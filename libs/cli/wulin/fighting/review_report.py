"""Why a match was lost, or many, for a person at a terminal."""

import shlex
from collections.abc import Callable, Iterable, Mapping

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wulin.fighting.diagnosis_report import plain
from wulin_sandbox.entrants import Entrant
from wulin_schemas.gauntlet import Example
from wulin_schemas.review import LostMatch, Patterns, Review
from wulin_text import review as words

REPLAY_FILE = "lost.html"


def show_review(console: Console, review: Review, labels: Mapping[str, str]) -> None:
    """`labels` names each side."""
    loser = review.loser
    moments = (
        (words.frames(each), each.text if loser else f"{labels[each.side]}: {each.text}")
        for each in review.moments
    )
    title = f"Why {labels[loser]} lost" if loser else "The draw"
    _section(console, title, plain(review.verdict.text), _columns(moments))
    for side in [loser] if loser else ("a", "b"):
        own = words.side_of(review, side)
        costs = ((f"Frame {f.frame}", f.text) for f in own.findings[: words.FINDINGS_SHOWN])
        _section(console, f"What it cost {labels[side]}", _columns(costs), plain(own.text, "dim"))


def show_patterns(
    console: Console, found: Patterns, draft: Entrant, opponent: Callable[[LostMatch], Entrant]
) -> None:
    if not found.losses:
        return
    _section(console, f"What the losses of {draft.label} have in common", plain(found.text, "dim"))
    for rank, pattern in enumerate(found.patterns, 1):
        example = pattern.example
        console.print(_indented(_columns([(f"{rank}.", pattern.text)])))
        command = fight_command(draft, opponent(example), example)
        watch = f"     {command} --html {REPLAY_FILE} --frame {example.frame}"
        console.print(plain(watch, "dim"), soft_wrap=True)


def fight_command(draft: Entrant, opponent: Entrant, example: Example | LostMatch) -> str:
    """Plays that match again."""
    a, b = (draft, opponent) if example.side == "a" else (opponent, draft)
    flags = f"--map {example.map} --seed {example.seed} --sect-a {a.sect} --sect-b {b.sect}"
    return f"wulin fight {shlex.join((a.label, b.label))} {flags}"


def _section(console: Console, title: str, *parts: RenderableType) -> None:
    console.print(Text("\n"), plain(title, "bold"), sep="")
    for part in parts:
        console.print(_indented(part))


def _indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)


def _columns(rows: Iterable[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True, style="cyan")
    table.add_column(overflow="fold")
    for label, text in rows:
        table.add_row(plain(label), plain(text))
    return table
