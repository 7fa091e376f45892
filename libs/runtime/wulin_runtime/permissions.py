"""What each NATS user may publish and subscribe to. Running this prints deploy/nats/users.conf."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wulin_eventlog.streams import (
    BUDGETS_BUCKET,
    LOG_STREAM,
    PARKED_BUCKET,
    PRIVATE_BUCKET,
    RATES_BUCKET,
    SEALS_STREAM,
    SEALS_SUBJECT,
    SNAPSHOTS_BUCKET,
)
from wulin_runtime.link import COMMAND_NAME, inbox_of
from wulin_runtime.replicas import REPLICAS_SUBJECT
from wulin_schemas.envelope import LOG_SUBJECTS
from wulin_schemas.requests import ASK_SUBJECTS, REBUILD_SUBJECT

_API = "$JS.API"
_COUNTERS = (RATES_BUCKET, BUDGETS_BUCKET)


@dataclass(frozen=True, kw_only=True)
class Needs:
    appends: Sequence[str] = ()
    reactions: Sequence[str] = ()
    asks: Sequence[str] = ()
    """`service.Request`, or `service.>` for all that it answers."""
    reads: Sequence[str] = ()
    writes: Sequence[str] = ()
    """Buckets. Whoever writes to one also reads it."""
    streams: Sequence[str] = (LOG_STREAM,)
    """The streams that it reads."""
    publishes: Sequence[str] = ()


def _vault(*requests: str) -> list[str]:
    return [f"vault.{request}" for request in requests]


SERVICES = {
    "gateway": Needs(
        asks=[
            "arena-sim.>",
            "diagnostics.>",
            "mail-egress.>",
            "mail-ingress.>",
            "npc-agent.>",
            "pal-bridge-proxy.>",
            "replay-store.>",
            *_vault("CheckReady", "FindPlayer", "IdentifyPlayer"),
        ],
        reads=[PRIVATE_BUCKET],
        writes=_COUNTERS,
        streams=[LOG_STREAM, SEALS_STREAM],
    ),
    "arena-sim": Needs(
        appends=["fighter", "match", "ladder", "tournament"],
        reactions=["play", "place"],
        asks=["replay-store.>", *_vault("Decrypt")],
        writes=[PRIVATE_BUCKET],
    ),
    "diagnostics": Needs(appends=["diagnosis"], reactions=["diagnose"], reads=[PRIVATE_BUCKET]),
    "replay-store": Needs(
        asks=_vault("CheckKeys"),
        streams=[LOG_STREAM, SEALS_STREAM, f"KV_{PRIVATE_BUCKET}"],
        publishes=[SEALS_SUBJECT],
    ),
    "mail-ingress": Needs(
        appends=["inbox", "postmaster"],
        reactions=["erase"],
        asks=[
            "mail-egress.PurgeOutbox",
            *_vault("EnrolPlayer", "FindPlayer", "IdentifyPlayer", "Fingerprint"),
            *_vault("Encrypt", "Decrypt", "DestroyKey"),
        ],
        writes=_COUNTERS,
    ),
    "npc-agent": Needs(
        appends=["world", "picture", "player"],
        reactions=["letters", "turns", "duels"],
        asks=["arena-sim.ScheduleDuel", *_vault("Encrypt", "Decrypt", "IdentifyPlayer")],
        writes=[PRIVATE_BUCKET, *_COUNTERS],
    ),
    "mail-egress": Needs(
        appends=["delivery"],
        reactions=["replies", "invitations", "resends", "bounces"],
        asks=["mail-ingress.StopMailTo", *_vault("FindPlayer", "IdentifyPlayer", "Decrypt")],
        writes=_COUNTERS,
    ),
    "vault": Needs(streams=[]),
    "pal-bridge-proxy": Needs(
        appends=["playthrough"], asks=["pal-bridge-proxy.>"], writes=[PRIVATE_BUCKET]
    ),
}

OPERATOR = Needs(
    asks=[">"],
    reads=[PRIVATE_BUCKET, PARKED_BUCKET, *_COUNTERS],
    streams=[LOG_STREAM, SEALS_STREAM],
    publishes=[
        REBUILD_SUBJECT,
        REPLICAS_SUBJECT,
        f"{_API}.CONSUMER.LIST.{LOG_STREAM}",
        # Listing a bucket, or backing it up, takes a consumer.
        *(
            subject
            for stream in (f"KV_{b}" for b in (PRIVATE_BUCKET, PARKED_BUCKET, BUDGETS_BUCKET))
            for subject in (
                f"{_API}.CONSUMER.*.{stream}",
                f"{_API}.CONSUMER.*.{stream}.>",
                f"{_API}.CONSUMER.MSG.NEXT.{stream}.*",
                f"$JS.FC.{stream}.>",
            )
        ),
    ],
)


@dataclass(frozen=True)
class Permissions:
    publish: Sequence[str]
    never_publish: Sequence[str]
    subscribe: Sequence[str]


def users() -> dict[str, Permissions]:
    own_inbox = [f"{inbox_of(COMMAND_NAME)}.>"]
    operator = list(_as_client(COMMAND_NAME, OPERATOR))
    everything = [f"{_API}.>", "$JS.FC.>", "$KV.>", "wulin.>"]
    return {name: _of_service(name, needs) for name, needs in SERVICES.items()} | {
        "operator": Permissions(operator, list(_others_consumers(COMMAND_NAME)), own_inbox),
        "setup": Permissions(everything, [], own_inbox),
    }


def _of_service(name: str, needs: Needs) -> Permissions:
    askers = [
        other for other, its in SERVICES.items() if any(a.startswith(f"{name}.") for a in its.asks)
    ]
    publish = [*_as_client(name, needs), *(f"{inbox_of(a)}.>" for a in (*askers, COMMAND_NAME))]
    subscribe = [
        f"{inbox_of(name)}.>",
        f"{ASK_SUBJECTS}.{name}.>",
        REBUILD_SUBJECT,
        REPLICAS_SUBJECT,
    ]
    return Permissions(publish, list(_others_consumers(name)) if needs.streams else [], subscribe)


def _as_client(name: str, needs: Needs) -> Iterator[str]:
    yield from (f"{LOG_SUBJECTS}.{kind}.*" for kind in needs.appends)
    yield from needs.publishes
    yield from (f"{ASK_SUBJECTS}.{request}" for request in needs.asks)
    yield f"{_API}.STREAM.INFO.*"
    if needs.appends:
        yield f"{_API}.STREAM.MSG.GET.{SEALS_STREAM}"
    for stream in needs.streams:
        yield f"{_API}.STREAM.MSG.GET.{stream}"
        yield from _consumer_subjects(stream, "*")
    for reaction in needs.reactions:
        yield f"{_API}.CONSUMER.DURABLE.CREATE.{LOG_STREAM}.{name}-{reaction}"
        yield f"$JS.ACK.{LOG_STREAM}.{name}-{reaction}.>"
        yield f"$JS.ACK.*.*.{LOG_STREAM}.{name}-{reaction}.>"
    keys = dict.fromkeys(needs.writes, ">")
    if needs.streams:
        keys[SNAPSHOTS_BUCKET] = f"{name}.>"
    if needs.reactions:
        keys[PARKED_BUCKET] = f"{name}.>"
    yield from (f"{_API}.STREAM.MSG.GET.KV_{bucket}" for bucket in (*needs.reads, *keys))
    yield from (f"$KV.{bucket}.{key}" for bucket, key in keys.items())


def _consumer_subjects(stream: str, consumer: str) -> Iterator[str]:
    yield f"{_API}.CONSUMER.CREATE.{stream}.{consumer}.>"
    for verb in ("CREATE", "INFO", "DELETE", "MSG.NEXT"):
        yield f"{_API}.CONSUMER.{verb}.{stream}.{consumer}"


def _others_consumers(name: str) -> Iterator[str]:
    """A reader's consumer has a random name, so every name is allowed but these."""
    for other, needs in SERVICES.items():
        for reaction in needs.reactions if other != name else ():
            durable = f"{LOG_STREAM}.{other}-{reaction}"
            yield f"{_API}.CONSUMER.*.{durable}"
            yield f"{_API}.CONSUMER.CREATE.{durable}.>"
            yield f"{_API}.CONSUMER.MSG.NEXT.{durable}"


def configuration() -> str:
    def listed(key: str, subjects: Sequence[str]) -> str:
        lines = "".join(f'        "{subject}"\n' for subject in subjects)
        return f"      {key}: [\n{lines}      ]\n" if subjects else ""

    entries = (
        f"  {{\n    user: {name}\n"
        f"    password: $NATS_PASSWORD_{name.upper().replace('-', '_')}\n"
        f"    permissions: {{ publish: {{\n"
        f"{listed('allow', may.publish)}{listed('deny', may.never_publish)}"
        f"    }}, subscribe: {{\n{listed('allow', may.subscribe)}    }} }}\n  }}\n"
        for name, may in users().items()
    )
    header = "# Generated: python -m wulin_runtime.permissions > deploy/nats/users.conf\n"
    return f"{header}users: [\n{''.join(entries)}]\n"


if __name__ == "__main__":
    print(configuration(), end="")
