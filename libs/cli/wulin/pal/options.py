"""Options that several `wulin pal` commands take."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

TokenOption = Annotated[
    str | None, Parameter(name="--token", env_var="WULIN_PAL_TOKEN", help="Prefer the variable.")
]
EngineOption = Annotated[
    Path | None,
    Parameter(name="--engine", env_var="WULIN_SDLPAL", help="SDLPAL, linked with the bridge."),
]
GameOption = Annotated[
    Path | None, Parameter(name="--game", env_var="WULIN_PAL_DATA", help="The game's data folder.")
]

ANSWER_TOKENS = 2048
"""The default limit of a model's answer, with its reasoning."""
