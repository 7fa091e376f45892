"""Reaching a running gateway with the operator's token."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.client import Client
from wulin.local.folder import DEFAULT_FOLDER, DataFolder

DataOption = Annotated[
    Path | None,
    Parameter(
        name="--data",
        help="The folder of a running `wulin up`. Default: the server at WULIN_URL, with "
        "WULIN_OPERATOR_TOKEN, or else ./.wulin.",
    ),
]


def operator_client(data: Path | None) -> Client:
    if data is None and (server := os.environ.get("WULIN_URL")):
        return Client(server, os.environ.get("WULIN_OPERATOR_TOKEN"))
    folder = DataFolder(data or DEFAULT_FOLDER)
    environment = folder.running_environment("set WULIN_URL and WULIN_OPERATOR_TOKEN.")
    return Client(environment["WULIN_URL"], environment["WULIN_OPERATOR_TOKEN"])
