"""The API's description: Litestar's, plus what every route has in common."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Litestar, Request
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin

from wulin_gateway.ignored_parameters import IgnoredParameter
from wulin_gateway.problems import PROBLEM_JSON, ProblemDetails

BEARER: list[dict[str, list[str]]] = [{"token": []}]

_ENGINE = {
    "type": "object",
    "required": ["engine"],
    "properties": {
        "engine": {
            "type": "object",
            "description": "`version` is opaque: compare it only for equality.",
            "properties": {"version": {"type": "string"}},
        },
        "warnings": {
            "type": "array",
            "description": "Query parameters that had no effect. Absent if there were none.",
            "items": msgspec.json.schema(IgnoredParameter)["$defs"]["IgnoredParameter"],
        },
    },
}


def configuration() -> OpenAPIConfig:
    return OpenAPIConfig(
        title="Wulin",
        version=version("wulin"),
        description="Watching needs no token. Display names follow `?lang=` and Accept-Language.",
        use_handler_docstrings=True,
        # Litestar's own pages load scripts from a CDN, so only the document is served.
        render_plugins=[_Document(path="/openapi.json")],
    )


class _Document(JsonRenderPlugin):
    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        return description_of(request.app)


@cache
def description_of(app: Litestar) -> bytes:
    return msgspec.json.encode(_describe(app))


def _describe(app: Litestar) -> dict[str, Any]:
    document: dict[str, Any] = msgspec.to_builtins(app.openapi_schema.to_schema())
    components = document["components"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Engine"] = _ENGINE
    components["schemas"]["Problem"] = msgspec.json.schema(ProblemDetails)["$defs"][
        "ProblemDetails"
    ]
    problem = {PROBLEM_JSON: {"schema": _with_engine({"$ref": "#/components/schemas/Problem"})}}
    document["paths"] = {p: item for p, item in document["paths"].items() if p.startswith("/api/")}
    for item in document["paths"].values():
        for operation in item.values():
            responses = operation["responses"]
            responses.pop("400", None)
            for response in responses.values():
                if body := response.get("content", {}).get("application/json"):
                    body["schema"] = _with_engine(body["schema"])
            responses["default"] = {"description": "A refusal (RFC 9457)", "content": problem}
    return document


def _with_engine(schema: dict[str, Any]) -> dict[str, Any]:
    return {"allOf": [{"$ref": "#/components/schemas/Engine"}, schema]}
