"""One folder of an S3 bucket."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path
from typing import IO

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from wulin_schemas.problems import Refusal

# Many stores other than Amazon's refuse the checksums that boto3 adds by default.
_CONFIG = Config(
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
    connect_timeout=10,
    retries={"mode": "standard"},
)


class Store:
    def __init__(self, url: str) -> None:
        if not (found := re.fullmatch(r"(?i:s3)://([^/]+)/?(.*?)/*", url.strip())):
            raise Refusal("bad_store", f"{url!r} is not an address such as s3://BUCKET/FOLDER.")
        self.url = url
        self._bucket, self._prefix = found[1], found[2] and f"{found[2]}/"
        with self._reaching():
            self._client = boto3.client("s3", config=_CONFIG)

    def sizes(self) -> dict[str, int]:
        """In bytes, by name."""
        with self._reaching():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix, Delimiter="/"
            )
            objects = (each for page in pages for each in page.get("Contents", []))
            return {each["Key"].removeprefix(self._prefix): each["Size"] for each in objects}

    def upload(self, name: str, file: Path) -> None:
        """It is read back and compared. A copy that differs is deleted."""
        with self._reaching(), file.open("rb") as original:
            self._client.upload_file(str(file), self._bucket, self._prefix + name)
            stored = self._client.get_object(Bucket=self._bucket, Key=self._prefix + name)["Body"]
            digests = {file_digest(each, "sha256").digest() for each in (original, stored)}
        if len(digests) > 1:
            self.delete(name)
            raise Refusal("bad_copy", f"{self.url} gave back another {name} than it was sent.")

    def download(self, name: str, out: IO[bytes]) -> None:
        with self._reaching():
            self._client.download_fileobj(self._bucket, self._prefix + name, out)

    def delete(self, name: str) -> None:
        with self._reaching():
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + name)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError, ValueError) as error:
            raise Refusal("store_failed", f"{self.url}: {error}") from None
