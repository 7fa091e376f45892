"""The memory of one playthrough, and how each command adds to it."""

from collections.abc import Iterator
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from wulin_paladin import scoring, wire
from wulin_paladin.game import Game
from wulin_paladin.game_file import in_language
from wulin_paladin.memory import journal
from wulin_paladin.memory.known_scenes import KnownScenes
from wulin_schemas.paladin import JournalEntry, Progress
from wulin_schemas.playthrough import CommandPlayed, GameInfo, ItemGained


class Memory(msgspec.Struct):
    """Loading a save takes the game back, and leaves this as it is: the player still knows."""

    known_scenes: KnownScenes = msgspec.field(default_factory=KnownScenes, name="atlas")
    entries: list[JournalEntry] = []
    entry_is_open: bool = False
    """The script of the last entry is still running."""
    names: dict[int, str] = {}
    """By event: who spoke first when it went off, the party aside."""
    held: set[int] = set()
    points: dict[str, int] = {}
    """By goal, the command that first met it."""
    deaths: int = 0
    finished: bool = False
    floors: dict[int, str] = {}
    """By scene, the hash of its ground as last recorded."""

    def gains(self, game: Game, played: CommandPlayed) -> tuple[ItemGained, ...]:
        """With what a new game starts with, and what was used up before the command ended."""
        gained = {item.id: item for item in played.gained}
        for before, state in pairwise(game.states):
            if (state.inventory, state.party) != (before.inventory, before.party):
                worn = (item for member in state.party for item in member.equipment)
                for item in (*state.inventory, *worn):
                    if item.count and item.id not in self.held:
                        gained.setdefault(item.id, ItemGained(item.id, item.name))
        return tuple(gained.values())

    def add(self, info: GameInfo, game: Game, played: CommandPlayed) -> Progress | None:
        """Take in the command that the game has just played. Gives the progress, if it changed."""
        before = self.progress(info)
        known = set(self.known_scenes.scenes)
        self.known_scenes.see(game.states)
        self.held.update(item.id for item in played.gained)
        self.deaths += scoring.deaths(played)
        for goal in scoring.points(info, played):
            self.points.setdefault(goal, played.number)
        ended = any(each.ending and each.goal in self.points for each in info.milestones)
        self.finished |= game.state.wait == "finished" or (ended and game.state.wait == "world")
        after = self.progress(info, since=played.number)
        facts = (
            *(first_came_to(scene) for scene in self.known_scenes.scenes if scene not in known),
            *_facts(game, played),
            *(f"milestone: {name}" for name in after.reached),
            *["the game is finished"] * (after.finished and not before.finished),
        )
        self._write(game, played, facts)
        return None if replace(after, reached=before.reached) == before else after

    def note(self, text: str, number: int, scene: int) -> None:
        self.entries.append(JournalEntry(number=number, scene=scene, note=text))

    def progress(self, info: GameInfo, since: int = 0) -> Progress:
        reached = [each for each in info.milestones if self.points.get(each.goal, -1) >= since]
        return Progress(
            score=len(self.points),
            of=len(info.milestones) or None,
            reached=tuple(in_language(each.name) for each in reached),
            deaths=self.deaths,
            finished=self.finished,
        )

    def _write(self, game: Game, played: CommandPlayed, facts: tuple[str, ...]) -> None:
        if game.new_lines or facts:
            entry = JournalEntry(
                number=played.number,
                scene=played.scene,
                event=self._cause(game, played.scene),
                dialog=game.new_lines,
                facts=facts,
            )
            if self.entry_is_open and (whole := journal.continued(self.entries[-1], entry)):
                entry = self.entries[-1] = whole
            else:
                self.entries.append(entry)
            party = {member.name for member in game.before.party}
            speakers = (line.speaker for line in entry.dialog if line.speaker not in party)
            if entry.event and (name := next(filter(None, speakers), None)):
                self.names[entry.event] = name
            self.entry_is_open = True
        if game.state.wait == "world":
            self.entry_is_open = False

    def _cause(self, game: Game, scene: int) -> int | None:
        """The last event of this scene that went off."""
        here = self.known_scenes.scenes.get(scene, {})
        events = (news.event for news in reversed(game.heard(wire.Triggered)))
        return next((event for event in events if event in here), None)


def first_came_to(scene: int) -> str:
    return f"first came to scene {scene}"


def _facts(game: Game, played: CommandPlayed) -> Iterator[str]:
    yield from (f"gained {item.name}" for item in played.gained)
    yield from (f"battle {battle.team} {battle.result}" for battle in played.battles)
    yield from (f"saved in slot {news.slot}" for news in game.heard(wire.Saved))
    loads = (news.slot for news in game.heard(wire.Loaded))
    yield from (f"back at save {slot}" if slot else "new game" for slot in loads)
