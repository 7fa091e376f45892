"""The production overlay at work: three NATS nodes, and every service under its own user."""

import json
import re

import pytest
import yaml
from aiosmtpd.controller import Controller
from pyrage.x25519 import Identity

from tests.deploy.cluster import DEPLOY, make_secrets, read_env
from tests.deploy.collector import running_collector
from tests.deploy.host import Host
from tests.deploy.manifests import compose_containers, containers_of, render, render_compose
from tests.deploy.programs import output_of
from tests.deploy.s3 import BUCKET, running_s3
from tests.harness import eventually, free_port, wulin
from tests.mail.mail_tools import PLAYER, Relay, letter, send, text_of
from tests.story.playing import CHALLENGE, WALKTHROUGH
from wulin.client import Client
from wulin_runtime.permissions import SERVICES

STORE = f"s3://{BUCKET}/wulin"
LADDER_REACTION = "arena-sim-place"
WORDS = "Thank you for the osmanthus wine."
CODE = "function onIdle(me) { me.move('toward_enemy') }"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    identity = Identity.generate()
    (folder / "identity.txt").write_text(f"# From age-keygen\r\n{identity}\r\n", "utf-8-sig")
    literals = [f"BACKUP_URL={STORE}", f"BACKUP_TO={identity.to_public()}", "BACKUP_KEEP=2"]
    backups = [{"name": "backup", "literals": literals}]
    objects, secrets = render(
        folder, "production", ["nats-tls", "backup"], configMapGenerator=backups
    )
    relay = Controller(Relay(), "127.0.0.1", free_port(), ready_timeout=60, server_hostname="relay")
    relay.start()
    with running_collector() as collector, running_s3(folder / "s3") as s3:
        outside = s3.variables | {
            "WULIN_RELAY_URL": f"smtp://127.0.0.1:{relay.port}",
            "WULIN_VERIFY_SENDERS": "false",
            # It would take a core throughout. tests/chaos runs it under the same NATS users.
            "WULIN_LADDER": "false",
            "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
            "OTEL_BSP_SCHEDULE_DELAY": "200",
        }
        with Host(folder, containers_of(objects), secrets, outside) as host:
            host.relay, host.collector, host.s3 = relay.handler, collector, s3
            host.boot()
            yield host
            assert host.violations() == []
    relay.stop()


async def play(host):
    async with Client(host.url) as me:
        await me.register("Li Xiaoyao")
        await me.submit(CODE)
        match = await me.challenge("badao_novice")
        assert (await me.match(match)).status == "played"
        await me.diagnosis(match)
    return match


async def correspond(host):
    answered = len(host.relay.to(PLAYER))
    await send(host.ports["mail-ingress", 2525], letter(WORDS, to="jack@wulin.example.com"))
    return (await host.relay.wait_for(answered + 1))[-1]


async def test_a_trace_follows_a_letter_and_nothing_written_down_holds_it(host):
    reply = await correspond(host)

    def whole_trace():
        spans = host.collector.spans
        ids = {span.trace_id for _, span in spans if span.name == "append delivery"}
        trace = {span.span_id: (service, span) for service, span in spans if span.trace_id in ids}
        roots = [span.name for _, span in trace.values() if span.parent_span_id not in trace]
        return roots == ["take in a mail"] and trace

    trace = await eventually(whole_trace)
    path, step = [], next(each for each in trace.values() if each[1].name == "append delivery")
    while step:
        path.insert(0, f"{step[0]}: {step[1].name}")
        step = trace.get(step[1].parent_span_id)
    assert path == [
        "mail-ingress: take in a mail",
        "mail-ingress: append inbox",
        "npc-agent: react npc-agent-letters",
        "npc-agent: append player",
        "npc-agent: react npc-agent-turns",
        "npc-agent: append player",
        "mail-egress: react mail-egress-replies",
        "mail-egress: append delivery",
    ]
    await eventually(lambda: "vault" in {service for service, _ in whole_trace().values()})
    correlation = next(iter(trace.values()))[1].trace_id.hex()
    assert "ReplyWritten" in host.command("log", "trace", correlation)

    written = b"".join(host.collector.bodies) + "".join(map(host.log, host.processes)).encode()
    for secret in (PLAYER, "osmanthus", "Good evening", text_of(reply)[:30]):
        assert secret.encode() not in written


async def test_a_duel_by_mail_crosses_every_permission(host):
    sender, port = "duellist@example.com", host.ports["mail-ingress", 2525]
    for number, (name, text) in enumerate(WALKTHROUGH[: CHALLENGE + 1]):
        script = CODE if number == CHALLENGE else None
        await send(port, letter(text, sender, f"{name}@wulin.example.com", script=script))
    *_, outcome = await host.relay.wait_for(CHALLENGE + 2, sender, 180)
    assert "https://wulin.example.com/matches/" in text_of(outcome)
    assert "duel" in host.command("player", "export", sender)
    host.command("player", "erase", sender)
    assert host.violations() == []


async def test_every_metric_that_an_alert_or_a_panel_reads_is_exported(host, tmp_path):
    await play(host)
    await correspond(host)
    exported = "".join(host.get(name, 9090, "/metrics").text for name in host.services)
    panels = json.loads((DEPLOY / "monitoring/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    asked = " ".join(queries) + (DEPLOY / "monitoring/alerts.yaml").read_text()
    for metric in set(re.findall(r"wulin_\w+", asked)):
        assert f"# TYPE {metric.removesuffix('_bucket')} " in exported
    assert 'wulin_stream_max_bytes{stream="WULIN"} 1e+10' in exported
    for scaler in (DEPLOY.parent / "k8s/components/keda").iterdir():
        for series in re.findall(r"valueLocation: (.*)", scaler.read_text()):
            assert f"{series} " in host.get(scaler.stem, 9090, "/metrics").text

    rules = [{"record": "panel", "expr": q.replace("$__rate_interval", "5m")} for q in queries]
    (tmp_path / "panels.yaml").write_text(yaml.dump({"groups": [{"name": "p", "rules": rules}]}))
    output_of("promtool", "check", "rules", "--lint=none", tmp_path / "panels.yaml")


@pytest.mark.timeout(900)
async def test_the_operator_can_audit_back_up_and_rebuild_and_a_backup_restores(host, tmp_path):
    match = await play(host)
    assert host.command("mail", "send", "jack", "Thank you.").strip()
    assert "arena: folded again" in host.command("rebuild")
    host.command("audit", "export", "log.jsonl", "--with-code")
    host.command(
        "audit", "verify", "log.jsonl", "--key", key := host.command("audit", "key").strip()
    )

    def offsite(*arguments, installation=host):
        variables = installation.environment() | host.s3.variables
        return wulin("offsite", *arguments, env=variables, cwd=host.folder)

    old = [f"wulin/wulin-2020010{day}T000000Z.backup.age" for day in (1, 2)]
    for name in *old, "wulin/notes.txt":
        host.s3.client.put_object(Bucket=BUCKET, Key=name, Body=b"old")
    await correspond(host)
    assert host.start("backup").wait() == 0, host.log("backup")
    *others, newest = host.s3.keys()
    assert others == ["wulin/checkpoint.txt", "wulin/erasures.txt", "wulin/notes.txt", old[1]]
    stored = host.s3.client.get_object(Bucket=BUCKET, Key=newest)["Body"].read()
    assert stored.startswith(b"age-encryption.org/v1") and b"vault.jsonl" not in stored
    host.command("player", "erase", PLAYER)
    assert host.start("backup-checkpoint").wait() == 0, host.log("backup-checkpoint")

    (host.folder / "other.txt").write_text(str(Identity.generate()))
    assert "does not open" in offsite("fetch", STORE, "back", "--identity=other.txt").stderr
    *_, advice = offsite("fetch", STORE, "back", "--identity=identity.txt").stdout.splitlines()
    restore = [f"{host.folder}/{w}" if w.startswith("back/") else w for w in advice.split()[1:]]

    objects, secrets = render(tmp_path, "laptop")
    with Host(tmp_path, containers_of(objects), secrets) as laptop:
        laptop.boot(["vault"])
        said = laptop.command(*restore, "--accept-loss", "--secrets", "restored", user="setup")
        assert "whose keys stay out: 1" in said
        assert "MatchPlayed" in laptop.command("log", "trace", match)
        laptop.containers["replay-store"].mounts["/seal"]["seal.key"] = (
            tmp_path / "restored/seal.key"
        ).read_text()
        laptop.start("replay-store")
        laptop.wait_for_probes("replay-store")
        laptop.command("audit", "export", "log.jsonl")
        assert "RESTORED" in laptop.command("audit", "verify", "log.jsonl", "--key", key)
        assert offsite("send", STORE, "--no-backup", installation=laptop).returncode == 0
        assert laptop.violations() == []
    # The store now holds the restored history, which the first installation does not go on from.
    assert "does not go on from" in offsite("send", STORE, "--no-backup").stderr

    def lasting(folder):
        own = [read_env(folder / f"{user}.env") for user in ("gateway", "operator")]
        shared = [{k: v for k, v in each.items() if "NATS" not in k} for each in own]
        return shared, (folder / "seal.key").read_text(), (folder / "seal.key").stat().st_mode

    password = read_env(secrets / "gateway.env")["WULIN_NATS_PASSWORD"]
    assert lasting(secrets) != lasting(host.secrets)
    assert lasting(make_secrets(secrets, tmp_path / "restored")) == lasting(host.secrets)
    assert read_env(secrets / "gateway.env")["WULIN_NATS_PASSWORD"] == password
    rotated = (secrets / "seal.key").read_text() + "a later key\n"
    (secrets / "seal.key").write_text(rotated)
    assert (make_secrets(secrets, tmp_path / "restored") / "seal.key").read_text() == rotated


def test_clients_and_nodes_talk_only_over_tls(host):
    clients = [
        c for node in host.nodes for c in host.get(node, 8222, "/connz").json()["connections"]
    ]
    assert {client.get("tls_version") for client in clients} == {"1.3"}
    for node in host.nodes:
        settings = host.get(node, 8222, "/varz").json()
        assert settings["tls_required"] and settings["cluster"]["tls_verify"] and settings["routes"]


async def test_status_shows_every_service_and_then_what_has_gone(host):
    def status():
        done = wulin("status", "--json", env=host.environment())
        shown = json.loads(done.stdout or "{}")
        assert not shown or done.returncode == bool(shown["problems"])
        return shown

    shown = await eventually(lambda: (now := status()).get("problems") == [] and now)
    assert {name: len(up) for name, up in shown["services"].items()} == dict.fromkeys(SERVICES, 1)
    durables = {f"{name}-{each}" for name, needs in SERVICES.items() for each in needs.reactions}
    assert {reaction["name"] for reaction in shown["reactions"]} == durables - {LADDER_REACTION}
    assert {stream["copies"] for stream in shown["streams"]} == {3}

    host.processes["pal-bridge-proxy"].terminate()
    assert host.processes["pal-bridge-proxy"].wait() == 0
    host.processes["nats-2"].kill()
    gone = ["No replica of pal-bridge-proxy answers.", "NATS nodes that are away: 1."]
    await eventually(lambda: status().get("problems") == gone, 180)


@pytest.mark.parametrize("way", ["laptop", "compose"])
async def test_a_small_installation_plays_a_match(way, tmp_path):
    if way == "compose":
        services, secrets = render_compose(tmp_path)
        containers = compose_containers(services, secrets)
    else:
        objects, secrets = render(tmp_path, way)
        containers = containers_of(objects)
    with Host(tmp_path, containers, secrets, {"WULIN_LADDER": "false"}) as host:
        host.boot()
        await play(host)
        await eventually(lambda: "All is well." in wulin("status", env=host.environment()).stdout)
        assert host.violations() == []
