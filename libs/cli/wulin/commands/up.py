"""`wulin up`: NATS and every service on this machine."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.local.folder import DEFAULT_FOLDER, DataFolder
from wulin.local.nats_server import find_nats_server
from wulin.local.system import run_system
from wulin.options import Repeated
from wulin_runtime.http import listen
from wulin_runtime.installed import SERVICES, check_service_name
from wulin_schemas.problems import Refusal

Port = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=65535))]


def command(
    *,
    data: Path = DEFAULT_FOLDER,
    http_port: Port = 8080,
    smtp_port: Port = 2525,
    rate_limits: bool = True,
    ladder: bool = True,
    only: Repeated = (),
) -> None:
    """Run NATS and every service on this machine, until Ctrl-C.

    Parameters
    ----------
    data
        Where the log, the keys and the services' logs are kept.
    http_port
        For the pages and the API, on loopback.
    smtp_port
        For letters, on loopback.
    rate_limits
        Refuse callers who go too fast.
    ladder
        Play rated matches.
    only
        Run just this service. May be repeated.
    """
    services = list(only) or sorted(SERVICES.names)
    for name in services:
        check_service_name(name)
    folder = DataFolder(data)
    folder.claim().close()
    for flag, port, service in ("http", http_port, "gateway"), ("smtp", smtp_port, "mail-ingress"):
        if service in services:
            _check_free(port, f"--{flag}-port")
    find_nats_server()  # so that its refusal is the only line printed
    print(f"Starting NATS and the services. Their logs are in {folder.logs}", file=sys.stderr)
    address = f"http://127.0.0.1:{http_port}"
    settings = {
        "WULIN_URL": address,
        "WULIN_PUBLIC_URL": os.environ.get("WULIN_PUBLIC_URL", address),
        "WULIN_HTTP_PORT": str(http_port),
        "WULIN_SMTP_PORT": str(smtp_port),
        "WULIN_RATE_LIMITS": str(rate_limits),
        "WULIN_LADDER": str(ladder),
        "WULIN_POST_OFFICE": os.environ.get("WULIN_POST_OFFICE", "true"),
        "WULIN_AWAITED_SERVICES": ",".join(services),
    }
    with suppress(asyncio.CancelledError):
        asyncio.run(_run(folder, services, settings))


async def _run(folder: DataFolder, services: list[str], settings: dict[str, str]) -> None:
    task = asyncio.current_task()
    assert task
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # A second Ctrl-C must not cut the shutdown short and leave children behind.
        asyncio.get_running_loop().add_signal_handler(
            number, lambda: task.cancelling() or task.cancel()
        )
    async with run_system(folder, services, settings) as link:
        print(_welcome(folder, dict(link.environment)), flush=True)
        await asyncio.Event().wait()


def _check_free(port: int, flag: str) -> None:
    try:
        listen("127.0.0.1", port).close()
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{refusal} Choose another with {flag}.") from None


def _welcome(folder: DataFolder, environment: dict[str, str]) -> str:
    url = environment["WULIN_URL"]
    domain = environment.get("WULIN_MAIL_DOMAIN", "wulin.localhost")
    paladin = (
        "wulin pal new"
        if environment.get("WULIN_SDLPAL") and environment.get("WULIN_PAL_DATA")
        else "no SDLPAL engine: set WULIN_SDLPAL and WULIN_PAL_DATA, then `wulin pal doctor`"
    )
    replies = (
        "through the relay"
        if environment.get("WULIN_RELAY_URL")
        else f"{url}/post-office, and the Maildir {environment['WULIN_OUTBOX']}"
    )
    return f"""\
Wulin is up. Ctrl-C stops it.

  Watch         {url}/
  Agent's guide {url}/docs/agent.md
  API           {url}/api/v1
  Letters       SMTP on port {environment["WULIN_SMTP_PORT"]}, to jack@{domain}
  Replies       {replies}
  Paladin       {paladin}
  Data          {folder.path} (logs/, operator.token, auditor.token)

Try next:

  wulin new fighter.js && wulin fight fighter.js chunyang_novice
  export WULIN_URL={url}
  export WULIN_TOKEN=$(wulin register "Li Xiaoyao") && wulin submit fighter.js
"""
