"""A review or its patterns, as the words that the terminal and the briefs share."""

from collections.abc import Iterator

from wulin_schemas.combat import Side
from wulin_schemas.review import Cause, LostMatch, Moment, Patterns, Review, SideReview
from wulin_text.safe import one_line, printable_line

FINDINGS_SHOWN = 3


def frames(moment: Moment) -> str:
    if moment.frame == moment.last_frame:
        return f"Frame {moment.frame}"
    return f"Frames {moment.frame} to {moment.last_frame}"


def keys(cause: Cause) -> str:
    """The text has display names, and code needs ids."""
    return " ".join(filter(None, (cause.key, cause.skill)))


def side_of(review: Review, side: Side) -> SideReview:
    return review.a if side == "a" else review.b


def match_brief(review: Review | None, you: Side | None) -> Iterator[str]:
    if review is None:
        return
    loser = review.loser
    who = "you" if loser == you else "the opponent" if you else f"side {loser}"
    yield from ("", f"## Why {who} lost" if loser else "## The draw", review.verdict.text)
    for moment in review.moments:
        whose = "" if loser else f", side {moment.side}"
        yield f"- {frames(moment)}{whose} ({keys(moment)}): {moment.text}"
    if side := you or loser:
        own = side_of(review, side)
        yield from ("", f"## What it cost {'you' if you else who}", own.text)
        for finding in own.findings[:FINDINGS_SHOWN]:
            yield f"- Frame {finding.frame} ({keys(finding)}): {finding.text}"


def patterns_brief(found: Patterns | None, server: str = "") -> Iterator[str]:
    """With no `server`, a replay is given as its path."""
    if found is None:
        return
    yield from ("", "## What the losses have in common", found.text)
    for rank, pattern in enumerate(found.patterns, 1):
        yield f"{rank}. ({keys(pattern)}) {pattern.text}"
        yield f"   {_place(pattern.example)}: {server}{printable_line(pattern.example.replay)}"


def _place(example: LostMatch) -> str:
    against = f" against {one_line(example.opponent)}" if example.opponent else ""
    return f"Frame {example.frame} of seed {example.seed}{against} on {example.map}"
