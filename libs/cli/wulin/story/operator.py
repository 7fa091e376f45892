"""Reaching a running gateway with the operator's token."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.client import Client
from wulin.local.folder import DEFAULT_FOLDER, DataFolder
from wulin_schemas.problems import Refusal

DataOption = Annotated[
    Path | None,
    Parameter(
        name="--data",
        help="The folder of a running `wulin up`. Default: the server at WULIN_URL, with "
        "WULIN_OPERATOR_TOKEN, or else ./.wulin.",
    ),
]


def operator_client(data: Path | None) -> Client:
    server = None if data else os.environ.get("WULIN_URL")
    if server and (token := os.environ.get("WULIN_OPERATOR_TOKEN")):
        return Client(server, token)
    folder = DataFolder(data or DEFAULT_FOLDER)
    environment = folder.running_environment("set both WULIN_URL and WULIN_OPERATOR_TOKEN.")
    if server and server.rstrip("/") != environment["WULIN_URL"]:
        detail = f"Set WULIN_OPERATOR_TOKEN for {server}, or pass --data DIR."
        raise Refusal("no_token", detail, 401)
    return Client(environment["WULIN_URL"], environment["WULIN_OPERATOR_TOKEN"])
