"""The explorer's party: it reads dialog, answers menus, shops, fights and heals."""

from collections import Counter
from dataclasses import dataclass, field

from wulin_paladin.playable import Playable
from wulin_schemas.paladin import (
    BattleView,
    ItemView,
    MemberSheet,
    MemberView,
    MenuView,
    Observation,
    Reply,
)

_LOW_IN_BATTLE, _LOW_IN_FIELD = 0.4, 0.6
_MAX_LINES_PER_ACT = 1000


class Over(Exception):
    """The game has reached its ending, or no longer lets the party walk."""


@dataclass
class Choices:
    """What was done once, and so is not done again."""

    bought: set[str] = field(default_factory=set)
    tried_on: set[int] = field(default_factory=set)
    answers: Counter[tuple[str, int]] = field(default_factory=Counter)


@dataclass
class Result:
    """All that came of a command, until the party could walk again."""

    reply: Reply
    words: str = ""
    died: bool = False
    wanted: list[int] = field(default_factory=list)
    """The prices of goods that the cash was too little for."""


class Party:
    def __init__(self, game: Playable) -> None:
        self._game = game
        self.seen = Observation(mode="menu", actions=())
        self.items: tuple[ItemView, ...] = ()
        self.score = self.deaths = 0
        self._sheets: dict[str, MemberSheet] = {}
        self._treated: MemberView | None = None
        self.choices = Choices()

    async def ask(self, line: str) -> Reply:
        reply = await self._game.do(line)
        self.seen = reply.observation or self.seen
        if reply.progress:
            self.score, self.deaths = reply.progress.score, reply.progress.deaths
        if self.seen.mode == "finished":
            raise Over
        return reply

    async def act(self, line: str) -> Result:
        deaths = self.deaths
        replies = [await self.ask(line)]
        result = Result(replies[0])
        while self.seen.mode != "world":
            if len(replies) >= _MAX_LINES_PER_ACT:
                raise Over
            if self.seen.menu:
                order = self._answer(self.seen.menu, line, result)
            elif self.seen.battle and self.seen.mode == "battle":
                order = await self._order(self.seen.battle, replies[-1].status == "refused")
            else:
                order = "advance"
            replies.append(await self.ask(order))
        result.words = "".join(said.text for reply in replies for said in reply.dialog)
        result.died = self.deaths > deaths
        # A change reads like "NAME +1".
        if any("+" in change or "-" in change for reply in replies for change in reply.changes):
            self._sheets = {}
            await self._count_items()
        return result

    async def look_after(self) -> None:
        """Puts on whatever is new, and heals."""
        for item in self.items:
            if "equip" in item.can and item.id not in self.choices.tried_on:
                self.choices.tried_on.add(item.id)
                await self.act(f"equip {item.name} on {self.seen.party[0].name}")
        while patient := self._weakest(_LOW_IN_FIELD):
            health = self._health()
            spells = [
                s for m in self.seen.party if m.hp[0] for s in await self._spells(m, "member")
            ]
            cure = self._cure(patient, spells)
            if cure:
                await self.act(cure)
            if self._health() <= health:
                return

    async def _count_items(self) -> None:
        self.items = (await self.ask("inventory")).inventory or ()

    def _answer(self, menu: MenuView, cause: str, result: Result) -> str:
        if menu.kind == "title":
            return f"choose {menu.default}"
        if menu.kind == "confirm":
            # A game's default is the careful answer, so begin with the other.
            numbers = [option.number for option in menu.options]
            number = min(numbers, key=lambda n: (self.choices.answers[cause, n], n == menu.default))
            self.choices.answers[cause, number] += 1
            return f"choose {number}"
        if menu.kind == "shop":
            bought = self.choices.bought
            new = [(o.price or 0, o.name) for o in menu.options if o.name not in bought]
            if affordable := [each for each in new if each[0] <= (self.seen.cash or 0)]:
                bought.add(name := max(affordable)[1])
                return f"buy {name}"
            result.wanted = [price for price, _ in new]
        return "cancel"

    async def _order(self, battle: BattleView, refused: bool) -> str:
        member = next(each for each in self.seen.party if each.name == battle.turn)
        target = min(battle.enemies, key=lambda enemy: enemy.hp).number
        if refused:
            await self._count_items()
            return f"attack {target}"
        # A cure takes effect only when the round is played, so one order for it is enough.
        patient, treated, self._treated = self._weakest(_LOW_IN_BATTLE), self._treated, None
        if patient and patient != treated:
            cure = self._cure(patient, await self._spells(member, "member"))
            if cure:
                self._treated = patient
                return cure
        if battle.boss and (spells := await self._spells(member, "enemy")):
            return f"cast {spells[-1]} on {target}"
        return f"attack {target}"

    def _health(self) -> int:
        return sum(member.hp[0] for member in self.seen.party)

    def _weakest(self, below: float) -> MemberView | None:
        hurt = [member for member in self.seen.party if 0 < member.hp[0] < below * member.hp[1]]
        return min(hurt, key=lambda member: member.hp[0], default=None)

    def _cure(self, patient: MemberView, spells: list[str]) -> str | None:
        # What shops deal in is for the party. The story's own items cannot be sold.
        remedies = [item.name for item in self.items if {"use", "sell"} <= set(item.can)]
        if spells:
            return f"cast {spells[0]} on {patient.name}"
        return f"use {remedies[0]} on {patient.name}" if remedies else None

    async def _spells(self, member: MemberView, target: str) -> list[str]:
        if member.name not in self._sheets:
            self._sheets = {sheet.name: sheet for sheet in (await self.ask("party")).party or ()}
        known = self._sheets[member.name].spells
        return [
            spell.name for spell in known if spell.target == target and spell.mp <= member.mp[0]
        ]
