"""The operator's routes. The token is checked before anything else in the request."""

from collections.abc import Sequence
from typing import Any

from litestar import Router
from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler
from litestar.types import ControllerRouterHandler

from wulin_gateway.access import Access
from wulin_gateway.callers import Call, bearer
from wulin_gateway.openapi import BEARER
from wulin_runtime.service import Service


def operator_router(service: Service, handlers: Sequence[ControllerRouterHandler]) -> Router:
    access = Access(service)

    async def operator_only(
        connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler
    ) -> None:
        access.operator(bearer(Call(connection.scope)))

    return Router(
        "/api/v1/operator",
        route_handlers=handlers,
        guards=[operator_only],
        tags=["operator"],
        security=BEARER,
    )
