"""What the explorer has seen and tried in one scene, and what is left to try there."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wulin_schemas.paladin import EventView, ItemView

Layout = frozenset[tuple[int, tuple[int, int]]]
"""Where the things of a scene are. A puzzle is a walk from one layout to another."""

_SIDES = ("north", "south", "east", "west")
_THINGS = ("searchable", "movable", "object")
_GOING_OFF = ("trigger", "exit")


class Move(NamedTuple):
    command: str
    event: int
    at: tuple[int, int] | None = None
    """Given for what goes off by touch: in another place, it may do something else."""


@dataclass
class Scene:
    events: tuple[EventView, ...] = ()
    """As last seen, nearest first."""
    words: dict[int, str] = field(default_factory=dict)
    tried: set[Move] = field(default_factory=set)
    leads_to: dict[Layout, dict[Move, Layout]] = field(default_factory=dict)
    possible: dict[Layout, list[Move]] = field(default_factory=dict)
    """They differ by layout: a stone in a corner can no longer be pushed."""
    in_vain: Counter[Move] = field(default_factory=Counter)
    """How often a move has left the layout as it was."""

    @property
    def layout(self) -> Layout:
        return frozenset((event.id, event.at) for event in self.events if event.kind in _THINGS)

    def record(self, move: Move, before: Layout) -> None:
        self.tried.add(move)
        self.leads_to.setdefault(before, {})[move] = self.layout
        self.in_vain[move] += self.layout == before

    def forget(self, events: Iterable[int]) -> None:
        """They may do something else now."""
        if ids := set(events):
            self.tried = {move for move in self.tried if move.event not in ids}
            self.leads_to = {}

    def mentioning(self, item: ItemView) -> list[int]:
        return [id for id, words in self.words.items() if item.name in words]

    def _within_reach(self, *kinds: str) -> list[EventView]:
        return [event for event in self.events if event.reachable and event.kind in kinds]

    def _untried(self, moves: Iterable[Move]) -> Move | None:
        return next((move for move in moves if move not in self.tried), None)

    def something_to_meet(self) -> Move | None:
        found = self._within_reach("person", "searchable")
        return self._untried(Move(f"interact {event.id}", event.id) for event in found)

    def something_to_step_on(self) -> Move | None:
        found = self._within_reach("trigger")
        return self._untried(Move(f"interact {event.id}", event.id, event.at) for event in found)

    def new_way_out(self) -> Move | None:
        # The nearest is likely the one that the party came in by.
        found = [event for event in self._within_reach("exit")[::-1] if not event.to_scene]
        return self._untried(Move(f"interact {event.id}", event.id) for event in found)

    def monster(self) -> Move | None:
        return next((Move(f"interact {e.id}", e.id) for e in self._within_reach("monster")), None)

    def use_of(self, items: Iterable[ItemView], *, asked_for: bool) -> Move | None:
        """On an event that has spoken of the item, or else on any."""
        targets = [event.id for event in self._within_reach("person", *_THINGS)]
        return self._untried(
            Move(f"use {item.name} on {id}", id)
            for item in items
            if "use" in item.can and "sell" not in item.can
            for id in targets
            if not asked_for or id in self.mentioning(item)
        )

    def puzzle_step(self) -> Move | None:
        """The first step to the nearest layout in which some move is untried."""
        if all(event.reachable for event in self.events if event.kind in (*_THINGS, *_GOING_OFF)):
            return None
        self.possible[self.layout] = here = list(self._puzzle_moves())
        first_steps: dict[Layout, Move | None] = {self.layout: None}
        frontier = [self.layout]
        for layout in frontier:
            known = self.leads_to.get(layout, {})
            moves = sorted(self.possible.get(layout, here), key=self._unlikeliness)
            if untried := next((move for move in moves if move not in known), None):
                return first_steps[layout] or untried
            for move in moves:
                if known[move] not in first_steps:
                    first_steps[known[move]] = first_steps[layout] or move
                    frontier.append(known[move])
        return None

    def _unlikeliness(self, move: Move) -> tuple[bool, int]:
        return "from" not in move.command, self.in_vain[move]

    def _puzzle_moves(self) -> Iterator[Move]:
        for event in self._within_reach("searchable", "movable"):
            sides = [f" from {side}" for side in _SIDES] if event.kind == "movable" else [""]
            yield from (Move(f"interact {event.id}{side}", event.id) for side in sides)
