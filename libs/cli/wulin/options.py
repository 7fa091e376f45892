"""Options that several commands take."""

from typing import Annotated

from cyclopts import Parameter

Flag = Annotated[bool, Parameter(negative=())]
Repeated = Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)]
JsonOption = Annotated[Flag, Parameter(help="Print JSON, and nothing else.")]
ServerOption = Annotated[str, Parameter(name="--server", env_var="WULIN_URL", help="Its address.")]
TokenOption = Annotated[
    str, Parameter(name="--token", env_var="WULIN_TOKEN", help="Prefer the variable.")
]
