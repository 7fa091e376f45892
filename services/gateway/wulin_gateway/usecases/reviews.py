"""Why a fighter loses, and the replays that its patterns link to."""

from wulin_arena.packed import unpack
from wulin_arena.replay import replay
from wulin_arena.review.match import review
from wulin_gateway.usecases.watching import Watching
from wulin_names import names
from wulin_names.review import explain_review
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service
from wulin_schemas.diagnosis import ReviewLosses
from wulin_schemas.review import Patterns
from wulin_schemas.views import ListMatches
from wulin_viewer.page_data import FighterLabel, ViewerData, lexicon

REVIEWS = Rate("reviews of a fighter from one address", most=20, window_s=60)
LATEST_MATCHES = 100


class Reviews:
    def __init__(self, service: Service) -> None:
        self._watching = Watching(service)
        self._ask = service.bus.ask
        self._spend = service.rates.spend

    async def losses(
        self, fighter: str, version: int | None, address: str, language: str
    ) -> Patterns:
        """Of the latest matches of one version, which is by default the newest."""
        versions = (await self._watching.fighter(fighter, language)).versions
        await self._spend(REVIEWS, address)
        newest = versions[0].version if versions else None
        query = ListMatches(fighter=fighter, version=version or newest, limit=LATEST_MATCHES)
        latest = (await self._watching.matches(query)).matches
        played = [each.id for each in latest if each.status == "played"]
        return await self._ask(ReviewLosses(fighter=fighter, matches=played, language=language))


def linked_match(packed: str, language: str) -> ViewerData:
    """Anyone can make such a link, so its fighters go by their sects and never by a name."""
    setup, recording = unpack(packed)
    a, b = (
        FighterLabel(lexicon(language).words[key].format(sect=names(language).name("sect", sect)))
        for key, sect in (("stage.side_a", setup.sect_a), ("stage.side_b", setup.sect_b))
    )
    return ViewerData(
        replay=replay(setup, recording),
        fighters={"a": a, "b": b},
        review=explain_review(review(setup, recording), language),
    )
