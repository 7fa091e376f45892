"""One pass over a recording, which gathers all that a review is made from."""

from collections.abc import Iterable
from typing import NamedTuple

from wulin_arena.actions import IDLE
from wulin_arena.field import Field
from wulin_arena.geometry import DISTANCE, cell_at
from wulin_arena.replay import Refold
from wulin_arena.review.casts import Casts
from wulin_arena.review.defence import Defence
from wulin_arena.review.incidents import Incident, findings
from wulin_arena.review.offence import Offence
from wulin_arena.review.watcher import Watcher
from wulin_arena.review.weights import Weights
from wulin_arena.skills import ROOTED, STUNNED
from wulin_schemas.combat import Happening, Recording, Setup, Side
from wulin_schemas.review import Finding


class HpLoss(NamedTuple):
    """`distance` is None for poison and mist."""

    frame: int
    source: str
    damage: int
    distance: int | None = None


class Timeline(Watcher):
    """How the match went for one side. `hp[n]` is its HP as frame `n` begins."""

    def __init__(self, field: Field, side: int, weights: Weights) -> None:
        super().__init__(field, side, weights)
        self.hp = [self.me.hp]
        self.hp_losses: list[HpLoss] = []
        self.frames = dict.fromkeys(("out_of_reach", "in_mist", "held"), 0)
        self._watchers = [each(field, side, weights) for each in (Defence, Offence, Casts)]
        self._poison_damage = self._mist_damage = 0
        # The frames in which its action came to nothing, each with its key and skill.
        self._lapses: dict[int, tuple[str, str | None]] = {}
        self._strike_ready: set[int] = set()

    def before_frame(self) -> None:
        me, frame = self.me, self.field.frame
        if me.free_at <= frame:
            if self.next_action() == IDLE:
                self._lapses[frame] = "idle", None
            if me.ready_at[0] <= frame:
                self._strike_ready.add(frame)
        self.frames["out_of_reach"] += DISTANCE[self.enemy.cell - me.cell] > me.sect.skills[0].range
        self.frames["held"] += me.status_until[ROOTED] > frame or me.status_until[STUNNED] > frame
        for watcher in self._watchers:
            watcher.before_frame()

    def see(self, happening: Happening) -> None:
        frame, kind = happening.frame, happening.kind
        if happening.side != self.me.side:
            if kind == "hit" and happening.origin and happening.target:
                distance = DISTANCE[cell_at(*happening.target) - cell_at(*happening.origin)]
                self.hp_losses.append(
                    HpLoss(frame, str(happening.skill), happening.damage, distance)
                )
        elif kind == "blocked" and happening.reason not in ("rooted", "occupied"):
            self._lapses[frame] = "move_blocked", None
        elif kind == "refused" and happening.reason != "queue_full":
            self._lapses[frame] = "cast_refused", happening.skill
        elif kind == "forfeit":
            self.incidents.append(Incident("forfeit", frame, frame, self.me.sect.max_hp))
        for watcher in self._watchers:
            watcher.see(happening)

    def after_frame(self) -> None:
        me, frame = self.me, len(self.hp) - 1
        self.hp.append(me.hp)
        if poison := me.poison_damage - self._poison_damage:
            self.hp_losses.append(HpLoss(frame, "poison", poison))
        if mist := me.mist_damage - self._mist_damage:
            self.hp_losses.append(HpLoss(frame, "mist", mist))
            self.incidents.append(Incident("in_mist", frame, frame, mist, source="mist"))
            self.frames["in_mist"] += 1
        self._poison_damage, self._mist_damage = me.poison_damage, me.mist_damage

    def finish(self) -> None:
        """What went wrong in a frame whose action came to nothing is put down to that."""
        strike = self.me.sect.skills[0]
        unpaid = self._strike_ready.intersection(self._lapses)
        for incident in (each for watcher in self._watchers for each in watcher.incidents):
            if lapse := self._lapses.get(incident.frame):
                unpaid.discard(incident.frame)
                incident = incident._replace(key=lapse[0], skill=lapse[1], forced=False)
            self.incidents.append(incident)
        for frame in sorted(unpaid):
            key, skill = self._lapses[frame]
            self.incidents.append(
                Incident(key, frame, frame, strike.damage // strike.cooldown, skill)
            )

    def findings(self) -> list[Finding]:
        return findings(self.incidents, self.weights, most_cost=self.me.sect.max_hp)


def timelines(setup: Setup, recording: Recording, weights: Weights, *sides: Side) -> list[Timeline]:
    """One for each of `sides`. A recording that does not fold to itself is refused."""
    refold = Refold(setup, recording)
    return follow(refold.bout.field, refold.frames(), weights, *sides)


def follow(field: Field, frames: Iterable[int], weights: Weights, *sides: Side) -> list[Timeline]:
    """`frames` plays the match on `field`, and pauses before each frame."""
    followed = [Timeline(field, "ab".index(side), weights) for side in sides]
    seen = 0

    def catch_up() -> None:
        nonlocal seen
        for timeline in followed:
            for happening in field.happenings[seen:]:
                timeline.see(happening)
            if len(timeline.hp) <= field.frame:
                timeline.after_frame()
        seen = len(field.happenings)

    for _ in frames:
        catch_up()
        for timeline in followed:
            timeline.before_frame()
    catch_up()
    for timeline in followed:
        timeline.finish()
    return followed
