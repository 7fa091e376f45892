"""Parameters that several routes take, with their bounds."""

from typing import Annotated

from litestar.params import HeaderParameter, PathParameter, QueryParameter

from wulin_gateway.usecases.watching import MAX_WAIT_S

MAX_PAGE = 500

Limit = Annotated[int, QueryParameter(ge=1, le=MAX_PAGE)]
Position = Annotated[int, QueryParameter(ge=0, le=2**53)]
Number = Annotated[int | None, QueryParameter(ge=1, le=2**53)]
Wait = Annotated[
    float, QueryParameter(ge=0, description=f"Seconds to wait for the result, up to {MAX_WAIT_S}")
]
Replaces = Annotated[
    int | None,
    QueryParameter(ge=0, le=2**31, description="Refuse unless this is the latest version"),
]
Version = Annotated[int, PathParameter(ge=1, le=2**31)]
IdempotencyKey = Annotated[str | None, HeaderParameter(name="Idempotency-Key")]
