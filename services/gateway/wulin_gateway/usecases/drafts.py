"""Whether a draft is better: a gauntlet, or a recorded match played again."""

from wulin_gateway.access import Access
from wulin_gateway.usecases.arena import TRIAL_MATCHES, Arena
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service
from wulin_schemas.api import GauntletOrder, RematchOrder
from wulin_schemas.gauntlet import Gauntlet
from wulin_schemas.problems import Refusal
from wulin_schemas.rematch import Rematch
from wulin_schemas.trial import RunGauntlet, RunRematch

GAUNTLETS = Rate("gauntlets", most=20, window_s=60)


class Drafts:
    def __init__(self, service: Service) -> None:
        self._access = Access(service)
        self._arena = Arena(service)
        self._ask = service.bus.ask
        self._spend = service.rates.spend

    async def gauntlet(self, token: str, order: GauntletOrder, language: str) -> Gauntlet:
        caller = await self._access.fighter(token)
        await self._spend(GAUNTLETS, caller.id)
        sect = order.sect or caller.state.sect
        baseline, baseline_sect = order.baseline, sect
        if order.baseline_version is not None:
            if baseline is not None:
                raise Refusal("two_baselines", "Give `baseline` or `baseline_version`, not both.")
            past = await self._arena.past_code(token, caller.id, order.baseline_version)
            baseline, baseline_sect = past.code, caller.state.sect
        request = RunGauntlet(
            fighter=caller.id,
            code=order.code,
            sect=sect,
            baseline=baseline,
            baseline_sect=baseline_sect,
            opponents=_listed(order.vs),
            maps=_listed(order.map),
            both_sides=order.both_sides,
            matches=order.matches,
            margin=order.margin,
            seed=order.seed,
            language=language,
        )
        return await self._ask(request)

    async def rematch(self, token: str, order: RematchOrder, language: str) -> Rematch:
        caller = await self._access.fighter(token)
        await self._spend(TRIAL_MATCHES, caller.id)
        request = RunRematch(
            fighter=caller.id,
            code=order.code,
            match=order.match,
            replay=order.replay,
            language=language,
        )
        return await self._ask(request)


def _listed(names: str | list[str]) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
