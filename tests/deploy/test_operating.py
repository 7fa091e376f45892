"""Readiness, liveness, logs, metrics and alerts, and the pages that describe them."""

import asyncio
import importlib
import logging
import re
import subprocess
import sys

import httpx
import msgspec
import pytest
import yaml
from prometheus_client import REGISTRY

from tests.deploy.cluster import DEPLOY, Cluster, make_secrets, read_env
from tests.deploy.programs import output_of
from tests.harness import ROOT, eventually, free_port
from wulin.commands import settings
from wulin_eventlog import projections
from wulin_eventlog.projections import Projection
from wulin_runtime.lifecycle import started, wiring_of
from wulin_runtime.logs import JsonFormatter, RepeatFilter
from wulin_runtime.parking import MAX_TRIES
from wulin_runtime.replicas import list_replicas
from wulin_runtime.status import take_status
from wulin_schemas.inbox import INBOX
from wulin_schemas.requests import Request

ADDRESS = "li.xiaoyao@example.com"


class Who(Request[str], frozen=True):
    service = "store"


async def test_a_new_replica_is_unready_and_takes_no_request_until_it_has_caught_up(
    start, link, monkeypatch
):
    def replica(name):
        async def wire(service):
            service.project(Projection(name="all", tables="SELECT 1", apply=lambda *_: None))
            service.answer(Who, lambda _: asyncio.sleep(0, name))

        return wire

    await link.jetstream.publish("wulin.log.match.abc", b"{}")
    await start("store", replica("old"))
    let_read, read = asyncio.Event(), projections.read

    async def held_back(*arguments, **options):
        await let_read.wait()
        async for batch in read(*arguments, **options):
            yield batch

    monkeypatch.setattr(projections, "read", held_back)
    await start("store", replica("new"), wait=False, health_port=(port := free_port()))

    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=30) as health:
        assert (await health.get("/readyz")).status_code == 503
        assert 'wulin_ready{service_name="store"} 0' in (await health.get("/metrics")).text
        assert {await link.bus.ask(Who()) for _ in range(40)} == {"old"}
        roll = await list_replicas(link.nats, {"store"})
        assert any("folded 0 of 1" in (each.unready or "") for each in roll)

        async def the_new_one_answers():
            return await link.bus.ask(Who()) == "new"

        let_read.set()
        await eventually(the_new_one_answers)
        assert (await health.get("/readyz")).status_code == 200


async def test_a_service_whose_password_is_withdrawn_asks_to_be_restarted(tmp_path):
    async with Cluster(tmp_path, size=1) as cluster:
        own = {"WULIN_DATA_DIR": str(tmp_path), "WULIN_HEALTH_PORT": str(port := free_port())}
        async with (
            started("vault", wiring_of("vault"), cluster.environment("vault") | own),
            httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=30) as health,
        ):

            async def is_dead():
                return (await health.get("/healthz")).status_code == 503

            cluster.kill()
            assert not await is_dead()
            cluster.nodes[0].variables["NATS_PASSWORD_VAULT"] = "another"
            cluster.start()
            await eventually(is_dead)


async def test_a_parked_record_is_counted_and_its_error_quotes_no_letter(start, link):
    async def wire(service):
        wire.reaction = service.react("fail", INBOX, None)

    await start("mail-egress", wire)
    record = type("Record", (), {"sequence": 7, "subject": "wulin.log.inbox.abc"})
    for tries in range(1, MAX_TRIES + 1):
        failure = await link.parking.note("mail-egress", "fail", record, KeyError(ADDRESS))
        await wire.reaction.count_parked()
        count = REGISTRY.get_sample_value("wulin_parked_records", {"reaction": "mail-egress-fail"})
        assert count == (tries == MAX_TRIES)
    assert failure.error == "KeyError"
    assert "mail-egress-fail has parked 1" in " ".join((await take_status(link)).problems)


@pytest.mark.parametrize("logger", ["wulin_runtime.answers", "mail.log"])
def test_a_log_line_says_where_it_broke_and_quotes_no_letter(logger):
    try:
        try:
            {}[ADDRESS]
        except KeyError as error:
            raise ValueError(ADDRESS) from error
    except ValueError:
        message = "it failed" if logger.startswith("wulin") else f"bad sender {ADDRESS}"
        record = logging.makeLogRecord({"name": logger, "msg": message, "exc_info": sys.exc_info()})
    line = JsonFormatter("mail-ingress").format(record)
    assert ADDRESS not in line
    assert "KeyError" in line and "ValueError" in line and "test_operating.py" in line
    assert ADDRESS in JsonFormatter("replay-store").format(record)


def test_a_warning_that_repeats_is_logged_once_a_minute():
    def record(second, level=logging.WARNING):
        return logging.makeLogRecord(
            {"msg": f"node {second % 2}", "created": second, "levelno": level}
        )

    passes = RepeatFilter().filter
    assert [second for second in range(100, 200) if passes(record(second))] == [100, 101, 160, 161]
    assert passes(record(199, logging.ERROR))


def test_with_no_endpoint_opentelemetry_is_not_even_imported():
    script = """
import sys
from wulin_runtime import lifecycle, tracing
with tracing.exporting("vault", {}), tracing.span("anything"):
    lifecycle.wiring_of("vault")
sys.exit("opentelemetry.sdk" in sys.modules or "opentelemetry.trace" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_secrets_differ_stay_private_and_survive_a_second_run(tmp_path):
    folder = make_secrets(tmp_path / "my secrets")
    first = {file.name: file.read_text() for file in folder.iterdir()}
    (folder / "vault.env").unlink()
    assert {file.name: file.read_text() for file in make_secrets(folder).iterdir()} == first
    passwords = read_env(folder / "nats.env").values()
    assert len(set(passwords)) == len(passwords) == 12
    assert folder.stat().st_mode & 0o077 == 0
    assert first[".gitignore"] == "*\n"


def test_every_alert_fires_in_promtool_and_has_a_section_in_the_runbook():
    rules, cases = DEPLOY / "monitoring/alerts.yaml", ROOT / "tests/deploy/alerts_test.yaml"
    alerts = {rule["alert"] for rule in yaml.safe_load(rules.read_text())["groups"][0]["rules"]}
    assert alerts == set(re.findall(r"- alertname: (\w+)", cases.read_text()))
    assert alerts == set(re.findall(r"### (Wulin\w+)", (ROOT / "docs/runbook.md").read_text()))
    output_of("promtool", "check", "rules", rules)
    output_of("promtool", "test", "rules", cases)


def test_wulin_settings_explains_every_setting_and_the_manifests_use_no_other(capsys):
    known = set()
    for file in [*ROOT.glob("services/*/wulin_*/**/*.py"), *ROOT.glob("libs/runtime/*/*.py")]:
        for name in re.findall(r"^class (\w*Settings)\(", file.read_text(), re.MULTILINE):
            module = ".".join(file.relative_to(ROOT).with_suffix("").parts[2:])
            fields = msgspec.structs.fields(getattr(importlib.import_module(module), name))
            known |= {f"WULIN_{field.name.upper()}" for field in fields}
    settings.command()
    printed = capsys.readouterr().out
    assert set(re.findall(r"^(WULIN_\w+) .*\n    \S", printed, re.MULTILINE)) == known
    assert "WULIN_HTTP_PORT (default 8080), for gateway\n" in printed
    assert "WULIN_NATS_URL (required), for every service\n" in printed
    settings.command("vault")
    printed = capsys.readouterr().out
    assert "WULIN_VAULT_DIR (" in printed and "WULIN_HTTP_PORT" not in printed
    files = [*ROOT.glob("k8s/**/*.yaml"), *DEPLOY.glob("*.yaml"), *DEPLOY.glob("*.env")]
    used = re.findall(r"WULIN_\w+", "".join(f.read_text() for f in [*files, DEPLOY / "Dockerfile"]))
    assert set(used) <= {*known, "WULIN_URL"}
