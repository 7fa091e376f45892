"""JSON Schema and AsyncAPI for every event and request, made from the Structs."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from wulin_schemas import catalog
from wulin_schemas.envelope import Envelope, Event, Kind
from wulin_schemas.problems import Problem
from wulin_schemas.requests import Request, reply_type, subject_of

Document = dict[str, Any]

_SCHEMA_FILE = "wulin.schema.json"


def documents() -> dict[str, bytes]:
    """File name to content."""
    events = [event for kind in catalog.kinds().values() for event in kind.types.values()]
    requests = catalog.requests()
    types = list(dict.fromkeys([Envelope, Problem, *events, *requests, *map(reply_type, requests)]))
    _, definitions = msgspec.json.schema_components(types)
    outside, _ = msgspec.json.schema_components(types, ref_template=_SCHEMA_FILE + "#/$defs/{name}")
    schemas = dict(zip(types, outside, strict=True))
    json_schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": definitions}
    return {_SCHEMA_FILE: _formatted(json_schema), "asyncapi.json": _formatted(_asyncapi(schemas))}


def _asyncapi(schemas: dict[Any, Document]) -> Document:
    channels: Document = {}
    operations: Document = {}
    for kind in catalog.kinds().values():
        channels[kind.name] = _log_channel(kind, schemas)
        operations[f"append-{kind.name}"] = {
            "action": "send",
            "summary": f"Only {kind.writer} appends these.",
            "channel": {"$ref": f"#/channels/{kind.name}"},
        }
    for request in catalog.requests():
        name = request.__name__
        channels[name], channels[f"{name}-reply"] = _request_channels(request, schemas)
        operations[name] = {
            "action": "receive",
            "channel": {"$ref": f"#/channels/{name}"},
            "reply": {"channel": {"$ref": f"#/channels/{name}-reply"}},
        }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Wulin", "version": version("wulin")},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
    }


def _log_channel(kind: Kind[Event], schemas: dict[Any, Document]) -> Document:
    events = [
        {"properties": {"type": {"const": n}, "version": {"const": e.version}, "data": schemas[e]}}
        for n, e in kind.types.items()
    ]
    own = {"properties": {"kind": {"const": kind.name}, "events": {"items": {"oneOf": events}}}}
    return {
        "address": kind.subject("{entity}"),
        "parameters": {"entity": {"description": f"The {kind.name}'s id."}},
        "messages": {"record": {"payload": {"allOf": [schemas[Envelope], own]}}},
    }


def _request_channels(
    request: type[Request[Any]], schemas: dict[Any, Document]
) -> tuple[Document, Document]:
    service = getattr(request, "service", None)
    asking: Document = {
        "address": subject_of(request, service or "{service}"),
        "messages": {"request": {"payload": schemas[request]}},
    }
    if service is None:
        asking["parameters"] = {"service": {"description": "Any service."}}
    answer = {"properties": {"result": schemas[reply_type(request)], "problem": schemas[Problem]}}
    return asking, {"address": None, "messages": {"answer": {"payload": answer}}}


def _formatted(document: Document) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document, order="sorted"), indent=1) + b"\n"


if __name__ == "__main__":
    for file_name, content in documents().items():
        Path(sys.argv[1], file_name).write_bytes(content)
