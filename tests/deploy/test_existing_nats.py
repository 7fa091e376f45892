"""Somebody else's NATS, which wants TLS and a certificate or a credentials file."""

import asyncio
import base64
import json
import os

import nkeys
import pytest

from tests.deploy.cluster import Node
from tests.harness import eventually, wulin
from tests.mail.mail_tools import certificate
from wulin.local.system import free_ports
from wulin_runtime.lifecycle import started, wiring_of
from wulin_runtime.link import Connector, connect
from wulin_runtime.vault import Vault


@pytest.fixture
def serve(tmp_path):
    node = Node(tmp_path, "theirs", free_ports(3))

    def serve(configuration):
        (tmp_path / "theirs.conf").write_text(f"jetstream {{}}\n{configuration}")
        node.flags += ["--config", tmp_path / "theirs.conf"]
        node.start()
        return {"WULIN_NATS_URL": f"tls://127.0.0.1:{node.port}", "WULIN_DATA_DIR": str(tmp_path)}

    yield serve
    node.kill()


async def check_wulin_works(environment):
    done = wulin("setup", env=environment)
    assert done.returncode == 0, done.stderr
    async with started("vault", wiring_of("vault"), environment), connect(environment) as link:
        assert (await Vault(link.bus).enrol("a@example.com")).address == "a@example.com"


async def why_refused(environment):
    connector = Connector("wulin", environment)
    connecting = asyncio.create_task(connector.open())
    await eventually(lambda: connector.last_error != "no answer" or connecting.done())
    assert not connecting.done()
    while not connecting.done():
        connecting.cancel()
        await asyncio.wait([connecting], timeout=0.2)
    return connector.last_error


async def test_mutual_tls_and_a_password(serve, tmp_path):
    pem, _ = certificate(tmp_path)
    environment = serve(f"""
        tls {{ cert_file: "{pem}", key_file: "{pem}", ca_file: "{pem}", verify: true, timeout: 30 }}
        authorization {{ user: wulin, password: "p@ss:word", timeout: 30 }}
    """)
    environment |= {"WULIN_NATS_USER": "wulin", "WULIN_NATS_PASSWORD": "p@ss:word"}
    environment |= {f"WULIN_NATS_{part}_FILE": str(pem) for part in ("CA", "CERT", "KEY")}
    await check_wulin_works(environment)

    assert "CERTIFICATE_VERIFY_FAILED" in await why_refused(
        environment | {"WULIN_NATS_CA_FILE": ""}
    )
    wrong = wulin("setup", env=environment | {"WULIN_NATS_PASSWORD": "wrong"})
    assert wrong.stderr.splitlines()[-1].startswith("wulin: NATS refuses our credentials")
    missing = wulin("setup", env=environment | {"WULIN_NATS_CA_FILE": "absent.pem"})
    assert missing.stderr.startswith("wulin: WULIN_NATS_CA_FILE")


async def test_tls_is_never_given_up_for_a_server_that_lacks_it(serve, tmp_path):
    environment = serve("") | {"WULIN_NATS_CA_FILE": str(certificate(tmp_path)[0])}
    assert "secure connection not available" in await why_refused(environment)


async def test_a_credentials_file(serve, tmp_path):
    prefixes = (
        nkeys.PREFIX_BYTE_OPERATOR,
        *[nkeys.PREFIX_BYTE_ACCOUNT] * 2,
        nkeys.PREFIX_BYTE_USER,
    )
    operator, system, account, user = (
        nkeys.from_seed(nkeys.encode_seed(os.urandom(32), prefix)) for prefix in prefixes
    )
    unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
    storage = dict.fromkeys(["conn", "mem_storage", "disk_storage", "streams", "consumer"], -1)
    limits = unlimited | storage | {"imports": -1, "exports": -1, "wildcards": True}
    pem, _ = certificate(tmp_path)
    environment = serve(f"""
        tls {{ cert_file: "{pem}", key_file: "{pem}", timeout: 30 }}
        operator: "{jwt(operator, operator, type="operator")}"
        system_account: {system.public_key.decode()}
        resolver: MEMORY
        resolver_preload {{
          {system.public_key.decode()}: "{jwt(operator, system, type="account")}"
          {account.public_key.decode()}: "{jwt(operator, account, type="account", limits=limits)}"
        }}
    """)
    creds = tmp_path / "wulin.creds"
    parts = {"NATS USER JWT": jwt(account, user, type="user", **unlimited)}
    parts["USER NKEY SEED"] = user.seed.decode()
    creds.write_text(
        "".join(f"-----BEGIN {k}-----\n{v}\n------END {k}------\n" for k, v in parts.items())
    )
    files = {"WULIN_NATS_CA_FILE": str(pem), "WULIN_NATS_CREDS_FILE": str(creds)}
    await check_wulin_works(environment | files)


def jwt(issuer, subject, **nats):
    def encoded(raw):
        return base64.urlsafe_b64encode(raw).rstrip(b"=")

    header = {"typ": "JWT", "alg": "ed25519-nkey"}
    names = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode()}
    claims = names | {"iat": 1, "nats": nats | {"version": 2}}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in (header, claims))
    return (signed + b"." + encoded(issuer.sign(signed))).decode()
