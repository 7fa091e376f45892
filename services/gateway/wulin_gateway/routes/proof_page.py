"""`/proof`: the latest checkpoint, its witnesses, and how a reader checks them."""

from contextlib import suppress

from litestar import Response, Router, get

from wulin_gateway.callers import Call
from wulin_gateway.pages.rendering import Page, render
from wulin_gateway.settings import Settings
from wulin_runtime.service import Service
from wulin_schemas.audit import GetSealStatus, ListWitnesses, SealStatus, WitnessStatus
from wulin_schemas.problems import Refusal


def router(service: Service) -> Router:
    ask = service.bus.ask
    base_url = service.settings(Settings).public_url.rstrip("/")

    @get("/")
    async def proof(request: Call) -> Page:
        seal: SealStatus | None = None
        witnesses: list[WitnessStatus] | None = None
        # First, so that no witness is ahead of the checkpoint. If the list cannot be had,
        # the page says so and still shows the checkpoint.
        with suppress(Refusal):
            witnesses = (await ask(ListWitnesses())).witnesses
        try:
            seal = await ask(GetSealStatus())
        except Refusal as refusal:
            if refusal.code != "not_sealed":
                raise
        return render(request, "proof.html", seal=seal, witnesses=witnesses, base_url=base_url)

    @get("/key.txt")
    async def key() -> Response[str]:
        return Response(f"{(await ask(GetSealStatus())).key}\n", media_type="text/plain")

    return Router("/proof", route_handlers=[proof, key], include_in_schema=False)
