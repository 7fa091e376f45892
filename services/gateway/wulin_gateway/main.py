"""gateway: settings and wiring."""

import importlib
import pkgutil

from litestar import Litestar

from wulin_gateway import openapi, routes
from wulin_gateway.admission import Admission
from wulin_gateway.callers import IDLE_CONNECTION_S, MAX_BODY_BYTES, Call
from wulin_gateway.middleware import abandonable, stamped
from wulin_gateway.problems import problem_response
from wulin_gateway.settings import Settings
from wulin_names import check_complete
from wulin_runtime.http import serving
from wulin_runtime.service import Service


async def wire(service: Service) -> None:
    check_complete()
    settings = service.settings(Settings)
    areas = pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")
    app = Litestar(
        [importlib.import_module(area.name).router(service) for area in areas],
        middleware=[Admission(service.rates).middleware] if service.common.rate_limits else [],
        exception_handlers={Exception: problem_response},
        request_class=Call,
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=openapi.configuration(),
        logging_config=None,
    )
    service.listen(
        serving(
            stamped(abandonable(app)),
            service.common.host,
            settings.http_port,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_keep_alive=IDLE_CONNECTION_S,
            timeout_graceful_shutdown=service.common.drain_s,
        )
    )
