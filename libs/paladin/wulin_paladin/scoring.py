"""A playthrough's score, from its recorded commands alone."""

import msgspec

from wulin_paladin.commands import fold
from wulin_schemas.ids import derive_id
from wulin_schemas.playthrough import CommandPlayed, GameInfo, PlaythroughStarted


def item_goal(id_or_name: str) -> str:
    return f"item:{fold(id_or_name).casefold()}"


def goals(played: CommandPlayed) -> list[str]:
    """Everything that a milestone could ask of this command."""
    return [*_counted(played), *(item_goal(item.name) for item in played.gained)]


def points(game: GameInfo, played: CommandPlayed) -> list[str]:
    """The goals that score, the first time that each is met."""
    if not game.milestones:
        return _counted(played)
    met = set(goals(played))
    return [milestone.goal for milestone in game.milestones if milestone.goal in met]


def deaths(played: CommandPlayed) -> int:
    return sum(battle.result == "lost" for battle in played.battles)


def _counted(played: CommandPlayed) -> list[str]:
    scenes = dict.fromkeys([*(walk.scene for walk in played.walked), played.scene])
    return [
        *(f"scene:{scene}" for scene in scenes if scene),
        *(f"item:{item.id}" for item in played.gained),
        *(f"battle:{battle.team}" for battle in played.battles if battle.result == "won"),
    ]


def game_id(start: PlaythroughStarted) -> str:
    """Alike for playthroughs whose scores mean the same."""
    game = start.game or GameInfo()
    # A variation numbers its scenes and items in its own way, so only the names can agree.
    if game.series:
        listed = [(each.name, each.ending) for each in game.milestones]
        return derive_id("series", game.series, msgspec.json.encode(listed, order="sorted").hex())
    return derive_id(start.data_hash, *(f"{each.goal} {each.ending}" for each in game.milestones))
