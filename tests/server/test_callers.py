from types import SimpleNamespace

import pytest

from wulin_gateway.callers import MAX_BODY_BYTES, Call
from wulin_schemas.problems import Refusal


async def test_a_caller_that_hangs_up_in_its_body_is_no_error_of_the_server():
    async def hung_up():
        return {"type": "http.disconnect"}

    route = SimpleNamespace(resolve_request_max_body_size=lambda: MAX_BODY_BYTES)
    call = Call({"type": "http", "headers": [], "route_handler": route}, hung_up)
    with pytest.raises(Refusal) as raised:
        await call.body()
    assert raised.value.problem.status == 400
