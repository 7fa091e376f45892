"""`wulin mail doctor`."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Mapping, Sequence

import aiosmtplib
import httpx
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wulin.local.system import DataOption, running_system
from wulin.mail.records import Records
from wulin.options import Repeated
from wulin_client.proxies import http_client
from wulin_mail.relay import Relay, RelaySettings
from wulin_mail.settings import is_loopback
from wulin_mail.signing import signer_of
from wulin_runtime.link import connect
from wulin_runtime.replicas import list_replicas
from wulin_runtime.settings import read_settings
from wulin_schemas.player import CheckModel
from wulin_schemas.problems import Refusal
from wulin_text.safe import printable


async def doctor(
    *,
    selector: Repeated = (),
    data: DataOption = None,
) -> None:
    """Check MX, SPF, DKIM, DMARC, the relay, the model and the public address. No mail is sent.

    Run it with the server up, and with its WULIN_* variables. It exits 1 if any check fails.

    Parameters
    ----------
    selector
        A DKIM selector that the relay signs with. Repeat it for each.
    """
    system = running_system(data)
    environment = system | dict(os.environ)
    settings = read_settings(RelaySettings, environment)
    records = Records(settings)
    checks = {
        "MX": records.mx(),
        "SPF": records.spf(),
        "DKIM": _dkim(records, settings, selector),
        "DMARC": records.dmarc(),
        "relay": _relay(settings, system),
        "model": _model(system),
        "public address": _public_address(environment),
    }
    verdicts = await asyncio.gather(*map(_verdict, checks.values()))
    table = Table(box=None, show_header=False, pad_edge=False)
    for _ in range(3):
        table.add_column(overflow="fold")
    for name, (passed, finding) in zip(checks, verdicts, strict=True):
        mark = Text("ok", "green") if passed else Text("FAIL", "bold red")
        table.add_row(mark, name, Text(printable(" ".join(finding.split()))))
    Console(highlight=False).print(table)
    if not all(passed for passed, _ in verdicts):
        sys.exit(1)


async def _verdict(check: Awaitable[str]) -> tuple[bool, str]:
    try:
        return True, await check
    except Refusal as refusal:
        return False, str(refusal)


async def _dkim(records: Records, settings: RelaySettings, selectors: Sequence[str]) -> str:
    findings = [await records.own_dkim(signer)] if (signer := signer_of(settings)) else []
    if selectors or not findings:
        findings.append(await records.dkim(selectors))
    return " ".join(findings)


async def _relay(settings: RelaySettings, system: Mapping[str, str]) -> str:
    if not settings.relay_url:
        raise Refusal("no_relay", "WULIN_RELAY_URL is not set, so replies stay in the Maildir.")
    relay = Relay(settings)
    where = f"{relay.host}:{relay.port}"
    try:
        async with relay.session() as client:
            await client.mail(f"doctor@{settings.domain}")
            await client.rset()
    except (aiosmtplib.SMTPException, OSError) as error:
        raise Refusal("relay_failed", f"{where}: {error}") from None
    # A paused account shows only once a letter is sent, so ask those who have tried.
    async with connect(system) as link:
        for replica in await list_replicas(link.nats, set()):
            if replica.service == "mail-egress" and replica.alarms:
                raise Refusal("relay_failed", " ".join(replica.alarms.values()))
    return f"{where} lets us in and takes our domain as sender."


async def _model(system: Mapping[str, str]) -> str:
    async with connect(system) as link:
        return await link.bus.ask(CheckModel())


async def _public_address(environment: Mapping[str, str]) -> str:
    url = environment.get("WULIN_PUBLIC_URL", "").rstrip("/")
    if not url:
        raise Refusal("no_public_url", "WULIN_PUBLIC_URL is not set. Links to replays need it.")
    try:
        async with http_client(url, httpx.Timeout(10)) as client:
            response = await client.get(f"{url}/readyz", follow_redirects=True)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Refusal("unreachable", f"{url} cannot be reached: {error!r}") from None
    if response.status_code != httpx.codes.OK:
        raise Refusal("not_ready", f"{url}/readyz answers {response.status_code}.")
    if is_loopback(httpx.URL(url).host):
        raise Refusal("local_only", f"{url} answers, but only here. Set WULIN_PUBLIC_URL.")
    return f"{url} answers."
