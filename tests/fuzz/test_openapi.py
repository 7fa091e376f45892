"""Schemathesis calls every operation that the API describes, with a whole system behind it."""

import asyncio
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.fuzz.mutating import EFFORT
from tests.harness import AUDITOR_TOKEN, OPERATOR_TOKEN
from wulin.client import Client
from wulin_arena_sim import trials
from wulin_audit.exporting import close_export
from wulin_client.tournaments import Tournaments
from wulin_runtime.lifecycle import SERVICES
from wulin_runtime.vault import Vault
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.tournament_views import TournamentOrder

CODE = HOUSE_FIGHTERS["chunyang_novice"].code
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "ignored_auth",
]


@pytest.mark.timeout(600 * EFFORT)
async def test_no_request_breaks_the_api_or_its_description(
    start, link, environment, tmp_path, monkeypatch
):
    monkeypatch.setattr(trials, "GAUNTLET_S", 1)
    (seal_key := tmp_path / "seal.key").write_text("0123456789abcdef" * 4)
    for name in sorted(SERVICES.names):
        await start(name, rate_limits=False, seal_key_file=seal_key)
    url = environment["WULIN_URL"]
    async with Client(url) as me, Client(url) as victim:
        fighter, moderated = await me.register("Li"), await victim.register("Zhao")
        await me.submit(CODE)
        match = await me.challenge("badao_novice")
        await me.diagnosis(match)
        await me.send("POST", "/api/v1/letters", {"to": "jack", "text": "A room, please."})
        await me.send("GET", "/api/v1/letters", query={"wait": 60})
        await close_export(link)
    async with Client(url, OPERATOR_TOKEN) as operator:
        order = TournamentOrder(name="Cup", deadline=datetime.now(UTC) + timedelta(days=1))
        tournament = (await Tournaments(operator).open(order)).id
    player = (await Vault(link.bus).find(f"fighter:{fighter.id}")).player
    # Made-up ids would only ever find the 404.
    (tmp_path / "schemathesis.toml").write_text(f"""
        [dictionaries]
        fighters.values = ["{fighter.id}"]
        matches.values = ["{match}"]
        tournaments.values = ["{tournament}"]
        opponents.values = ["badao_novice"]
        code.values = ["function onIdle(me) {{ me.wait() }}"]
        characters.values = ["jack"]
        [parameters]
        "query.wait" = 0
        # An export that follows the log never ends.
        "query.follow" = false
        "path.fighter" = {{ dictionary = "fighters", probability = 0.7 }}
        "path.match" = {{ dictionary = "matches", probability = 0.7 }}
        "path.tournament" = {{ dictionary = "tournaments", probability = 0.7 }}
        "body.opponent" = {{ dictionary = "opponents", probability = 0.7 }}
        "body.vs" = {{ dictionary = "opponents", probability = 0.7 }}
        "body.match" = {{ dictionary = "matches", probability = 0.7 }}
        "body.code" = {{ dictionary = "code", probability = 0.7 }}
        "body.to" = {{ dictionary = "characters", probability = 0.7 }}
        [checks.not_a_server_error]
        # 501 is the answer of a server that has no SDLPAL engine.
        expected-statuses = ["2xx", "3xx", "4xx", "501"]
        [headers]
        Authorization = "Bearer {fighter.token}"
        [[operations]]
        include-path-regex = "/operator/"
        headers.Authorization = "Bearer {OPERATOR_TOKEN}"
        parameters."path.fighter" = "{moderated.id}"
        parameters."path.player" = "{player}"
        [[operations]]
        include-path-regex = "/audit"
        headers.Authorization = "Bearer {AUDITOR_TOKEN}"
        [[operations]]
        include-name = "POST /api/v1/fighters/{{fighter}}/token"
        headers.Authorization = "Bearer {moderated.token}"
        parameters."path.fighter" = "{moderated.id}"
        """)
    run = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{url}/api/v1/openapi.json"),
        *(f"--checks={','.join(CHECKS)}", f"--seed={EFFORT}", f"--max-examples={4 * EFFORT}"),
        f"--phases={'fuzzing' if EFFORT == 1 else 'coverage,fuzzing'}",
        *("--generation-database=none", "--suppress-health-check=all", "--request-timeout=120"),
        cwd=tmp_path,
    )
    assert await run.wait() == 0
