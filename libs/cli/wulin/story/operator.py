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
JsonOption = Annotated[bool, Parameter(name="--json", negative=(), help="Print JSON.")]


def operator_client(data: Path | None) -> Client:
    """A stopped system is not started: without its model and relay it would answer wrongly."""
    if data is None and (server := os.environ.get("WULIN_URL")):
        return Client(server, os.environ.get("WULIN_OPERATOR_TOKEN"))
    folder = DataFolder(data or DEFAULT_FOLDER)
    settings = folder.environment() if folder.exists() and folder.is_in_use() else {}
    if "WULIN_URL" not in settings:
        detail = (
            f"No `wulin up` is running in {folder.path}. Start it, pass --data DIR, "
            "or set WULIN_URL and WULIN_OPERATOR_TOKEN."
        )
        raise Refusal("no_system", detail)
    return Client(settings["WULIN_URL"], settings["WULIN_OPERATOR_TOKEN"])
