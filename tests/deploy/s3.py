"""A real S3 server on loopback: SeaweedFS, with one bucket."""

import json
import subprocess
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.deploy.programs import program
from wulin.local.system import free_ports

BUCKET = "backups"
_PARTS = ("master", "volume", "filer", "s3")


@contextmanager
def running_s3(folder):
    folder.mkdir()
    user = {"name": "wulin", "credentials": [{"accessKey": "wulin", "secretKey": "a-secret"}]}
    (folder / "users.json").write_text(json.dumps({"identities": [user | {"actions": ["Admin"]}]}))
    names = [f"{part}.port{kind}" for part in _PARTS for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = [
        "-dir=.",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-s3",
        "-s3.config=users.json",
        "-s3.port.iceberg=0",
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=64",
        "-volume.max=20",
        "-volume.minFreeSpace=0",
        "-master.electionTimeout=1s",
        "-filer.localSocket=filer.sock",
        "-s3.localSocket=s3.sock",
    ]
    command = [program("weed"), "server", *flags, *(f"-{n}={port}" for n, port in ports.items())]
    url = f"http://127.0.0.1:{ports['s3.port']}"
    client = boto3.client(
        "s3",
        endpoint_url=url,
        aws_access_key_id="wulin",
        aws_secret_access_key="a-secret",
        region_name="us-east-1",
        config=Config(retries={"max_attempts": 0}, proxies={}),
    )
    variables = {
        "AWS_ENDPOINT_URL": url,
        "AWS_ACCESS_KEY_ID": "wulin",
        "AWS_SECRET_ACCESS_KEY": "a-secret",
        "AWS_EC2_METADATA_DISABLED": "true",
    }

    def keys():
        return sorted(each["Key"] for each in client.list_objects_v2(Bucket=BUCKET)["Contents"])

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process,
    ):
        try:
            while not _bucket_made(client):
                assert process.poll() is None, (folder / "log").read_text()
                time.sleep(0.2)
            yield SimpleNamespace(client=client, variables=variables, keys=keys)
        finally:
            process.kill()


def _bucket_made(client):
    with suppress(BotoCoreError, ClientError):
        return client.create_bucket(Bucket=BUCKET)
    return None
