import asyncio
import json
from base64 import b64decode

import httpx
import pytest

from tests.audit import live, rfc9162
from tests.audit.live import write
from tests.harness import AUDITOR_TOKEN, OPERATOR_TOKEN
from wulin_audit.statements import open_checkpoint
from wulin_audit.verification import verify
from wulin_runtime.rates import Rate

AUDITOR = {"Authorization": f"Bearer {AUDITOR_TOKEN}"}
OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}


@pytest.fixture
async def gateway(start, link):
    await start("replay-store")
    await write(link, 7)
    return await start("gateway")


@pytest.fixture
async def http(gateway, environment):
    address = f"{environment['WULIN_URL']}/api/v1/audit"
    async with httpx.AsyncClient(base_url=address, timeout=90) as http:
        yield http


async def test_the_checkpoint_and_proofs_need_no_token(http, link):
    await live.sealed(link, 7)
    raws = tuple(record.raw for record in await live.records(link))
    latest, note = (await http.get("checkpoint")).json(), (await http.get("checkpoint.txt")).text
    assert open_checkpoint(note, await live.public_key(link)).root == rfc9162.mth(raws)
    assert (latest["checkpoint"], latest["size"], latest["alarm"]) == (note, 7, None)

    for query, expected in {
        "inclusion?position=3": rfc9162.path(2, raws),
        "inclusion?position=3&size=5": rfc9162.path(2, raws[:5]),
        "consistency?old_size=3": rfc9162.subproof(3, raws),
        "consistency?old_size=0": [],
    }.items():
        assert [
            b64decode(h) for h in (await http.get(f"proofs/{query}")).json()["path"]
        ] == expected
    for query in "inclusion?position=0", "inclusion?position=8", "consistency?old_size=2&size=8":
        assert (await http.get(f"proofs/{query}")).status_code == 422


async def test_who_may_read_the_records_the_code_and_the_erasures(http, start):
    await start("vault")
    for path, headers, status in [
        ("export", {}, 401),
        ("export", {"Authorization": "Bearer guess"}, 401),
        ("export", AUDITOR, 200),
        ("export?with_code=true", AUDITOR, 401),
        ("export?with_code=true", OPERATOR, 200),
        ("export?after=8", AUDITOR, 422),
        ("erasures", {}, 401),
        ("erasures", AUDITOR, 200),
    ]:
        assert (await http.get(path, headers=headers)).status_code == status, path


async def test_exports_have_a_rate(http, monkeypatch):
    monkeypatch.setattr("wulin_gateway.usecases.audit.EXPORTS", Rate("exports", 1, window_s=86400))
    assert [(await http.get("export", headers=AUDITOR)).status_code for _ in "ab"] == [200, 429]


async def test_an_export_can_be_taken_from_any_position_and_joined_to_the_last(http, link):
    first = (await http.get("export", headers=AUDITOR)).content
    assert (await http.get("export?after=7", headers=AUDITOR)).content == b""
    await write(link, 4)
    rest = (await http.get("export?after=7", headers=AUDITOR)).content
    report = verify([first + rest], await live.public_key(link), check_rules=False)
    assert (report.verdict, report.checked.records) == ("whole", 11)
    middle = map(json.loads, (await http.get("export?after=2", headers=AUDITOR)).iter_lines())
    assert [line["position"] for line in middle if "position" in line] == list(range(3, 12))


async def test_a_follower_gets_each_seal_and_does_not_hold_up_a_shutdown(
    http, link, gateway, key_file
):
    key, received = await live.public_key(link), []
    async with http.stream("GET", "export?follow=true", headers=AUDITOR) as response:
        lines = response.aiter_lines()
        for size in (7, 8, 9):
            while (
                not (received and json.loads(received[-1]).get("end"))
                or f"\\n{size}\\n" not in received[-1]
            ):
                received.append(await anext(lines))
            report = verify(
                ["".join(f"{line}\n" for line in received).encode()], key, check_rules=False
            )
            assert (report.verdict, report.checked.records) == ("whole", size)
            if size < 9:
                key_file.rotate()
                await write(link)
        stopping = asyncio.create_task(gateway.stop())
        # A connection that had to be broken off would raise here.
        assert [line async for line in lines] == []
        await stopping
