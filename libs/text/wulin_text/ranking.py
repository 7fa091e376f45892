"""Ratings and records as text, for terminals and models."""

from wulin_schemas.views import FighterView, Profile, ResultCounts


def rating(fighter: FighterView) -> str:
    if fighter.rank == "unranked":
        return "no rating"
    return f"rating {fighter.rating}" + (f" (95%: {interval(fighter)})" if fighter.high else "")


def interval(fighter: FighterView) -> str:
    return f"{fighter.low} to {fighter.high}" if fighter.high else ""


def record(counts: ResultCounts | FighterView) -> str:
    return f"{counts.wins}-{counts.losses}-{counts.draws}"


def results(profile: Profile) -> list[str]:
    """Why its rating last moved, and the results that it rests on."""
    lines = [profile.last_move.text] if profile.last_move else []
    if profile.by_opponent:
        opponents = ", ".join(f"{each.id} {record(each)}" for each in profile.by_opponent)
        maps = ", ".join(f"{each.map} {record(each)}" for each in profile.by_map)
        lines += [f"Won-lost-drawn by opponent: {opponents}.", f"By map: {maps}."]
    return lines
