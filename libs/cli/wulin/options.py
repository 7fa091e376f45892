"""Options that every command that talks to a server takes."""

from typing import Annotated

from cyclopts import Parameter

ServerOption = Annotated[str, Parameter(name="--server", env_var="WULIN_URL", help="Its address.")]
TokenOption = Annotated[
    str, Parameter(name="--token", env_var="WULIN_TOKEN", help="Prefer the variable.")
]
