import json

import jsonschema
import msgspec
import pytest
from referencing import Registry, Resource

from tests.harness import ROOT
from wulin_eventlog.causes import Cause
from wulin_schemas.documents import documents
from wulin_schemas.fighter import FIGHTER, FighterRenamed

COMMITTED = ROOT / "schemas/json"


def test_the_committed_documents_are_what_the_structs_give():
    committed = {file.name: file.read_bytes() for file in COMMITTED.iterdir()}
    if committed != documents():
        pytest.fail("schemas/json is out of date: run `make schemas`")


async def test_a_stored_record_fits_its_channel_and_a_wrong_one_does_not(link):
    schema, asyncapi = (json.loads(document) for document in documents().values())
    validator = jsonschema.Draft202012Validator(
        asyncapi["channels"]["fighter"]["messages"]["record"]["payload"],
        registry=Registry().with_resource("wulin.schema.json", Resource.from_contents(schema)),
    )
    events = [FighterRenamed(name="Zhao Ling'er")]
    record = await link.log.append(FIGHTER, "f", events, after=0, cause=Cause.fresh())
    stored = msgspec.json.decode(record.raw)
    validator.validate(stored)
    stored["events"][0]["data"]["name"] = 7
    assert not validator.is_valid(stored)
