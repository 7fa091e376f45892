"""Matches as the viewer takes them."""

from collections.abc import Sequence

from msgspec.structs import replace

from wulin_gateway.pages.fighter_names import fighter_name
from wulin_gateway.usecases.arena import Arena
from wulin_gateway.usecases.watching import Watching
from wulin_names import DEFAULT_LANGUAGE
from wulin_runtime.service import Service
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.problems import Unavailable
from wulin_schemas.views import EntrantView, MatchView
from wulin_viewer.page_data import FighterLabel, ViewerData


class Replays:
    def __init__(self, service: Service) -> None:
        self._watching = Watching(service)
        self._arena = Arena(service)

    async def feature(
        self, latest: Sequence[MatchView], language: str = DEFAULT_LANGUAGE
    ) -> ViewerData | None:
        """The newest knockout, since a forfeit or a long stand-off is dull to watch."""
        played = [match for match in latest if match.status == "played"]
        best = max(played, key=lambda match: match.reason == "knockout", default=None)
        return await self._viewer_data(best.id, language) if best else None

    async def diagnosed(self, match: str, language: str) -> ViewerData:
        """While the diagnostics service is away, the match is shown without it."""
        showing = await self._viewer_data(match, language)
        try:
            report = await self._arena.diagnosis("", match, language)
        except Unavailable:
            return showing
        sides = report.diagnostics
        return replace(showing, diagnoses={"a": sides.a, "b": sides.b}, review=report.review)

    async def _viewer_data(self, match: str, language: str) -> ViewerData:
        replay = await self._watching.replay(match)
        a, b = (_label(each, language) for each in (replay.match.a, replay.match.b))
        return ViewerData(replay=replay, fighters={"a": a, "b": b})


def _label(entrant: EntrantView, language: str) -> FighterLabel:
    url = entrant.id and f"/fighters/{entrant.id}"
    name = fighter_name(entrant.id, entrant.name, language)
    return FighterLabel(name, url, house=entrant.id in HOUSE_FIGHTERS)
