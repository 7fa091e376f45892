"""`wulin get-nats`: a nats-server for this installation, with no root and no change elsewhere."""

import hashlib
import io
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx

from wulin.local.nats_server import BESIDE_WULIN, OLDEST, find_nats_server, version_of
from wulin_client.proxies import reading_proxy_settings
from wulin_schemas.problems import Refusal

RELEASE = "v2.15.1"
RELEASE_URL = f"https://github.com/nats-io/nats-server/releases/download/{RELEASE}"
# Newest first: the stable suite has 2.10, which is sound as one node and not as a cluster.
_DEBIAN_SUITES = ("sid", "trixie")


def command() -> None:
    """Use the nats-server on PATH, else install Debian's build, else the makers' release."""
    with suppress(Refusal):
        return print(f"nats-server: {find_nats_server()}")
    with tempfile.TemporaryDirectory() as scratch:
        builds = (from_debian(Path(scratch, suite), suite) for suite in _DEBIAN_SUITES)
        server = next(filter(None, builds), None) or from_release(Path(scratch), RELEASE_URL)
        shutil.copy(server, BESIDE_WULIN)
    return print(f"nats-server: {find_nats_server()}")


def from_debian(scratch: Path, suite: str) -> Path | None:
    """Through this machine's own mirror and keyring, with a private list of packages."""
    with suppress(OSError, subprocess.CalledProcessError):
        (scratch / "lists/partial").mkdir(parents=True)
        codename = platform.freedesktop_os_release().get("VERSION_CODENAME")
        sources = _run(scratch, "apt-get", "update", "--print-uris")
        for mirror in re.findall(rf"'(\S+)/dists/{codename}/InRelease'", sources)[:1]:
            keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
            source = f"deb [signed-by={keyring}] {mirror} {suite} main\n"
            (scratch / "sources.list").write_text(source)
            apt = [
                "apt-get",
                f"-oDir::Etc::sourcelist={scratch}/sources.list",
                "-oDir::Etc::sourceparts=-",
                f"-oDir::State::lists={scratch}/lists",
                f"-oDir::Cache={scratch}",
            ]
            _run(scratch, *apt, "update")
            _run(scratch, *apt, "download", f"nats-server/{suite}")
            _run(scratch, "dpkg", "-x", str(next(scratch.glob("*.deb"))), "unpacked")
            server = next(scratch.glob("unpacked/usr/*bin/nats-server"))
            if version_of(server) >= OLDEST:
                return server
    return None


def from_release(scratch: Path, url: str) -> Path:
    machine = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    name = f"nats-server-{RELEASE}-{platform.system().lower()}-{machine}"
    archive, checksums = _download(f"{url}/{name}.tar.gz"), _download(f"{url}/SHA256SUMS")
    if f"{hashlib.sha256(archive).hexdigest()}  {name}.tar.gz" not in checksums.decode():
        raise Refusal("bad_checksum", f"{name}.tar.gz does not match its published checksum.")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        program = tar.extractfile(f"{name}/nats-server")
        assert program
        server = scratch / "nats-server"
        server.write_bytes(program.read())
    server.chmod(0o755)
    return server


def _download(url: str) -> bytes:
    with reading_proxy_settings():
        client = httpx.Client(follow_redirects=True, timeout=60)
    try:
        with client:
            return client.get(url).raise_for_status().content
    except httpx.HTTPError as error:
        detail = f"Cannot download {url} ({type(error).__name__}). Put a nats-server on PATH."
        raise Refusal("download_failed", detail) from None


def _run(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
