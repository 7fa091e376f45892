"""The check finds hashes by patterns. They must find all that a decoder would."""

import json
import sqlite3

import pytest

from tests.harness import ROOT
from wulin_audit.backup.reference_check import ReferenceCheck
from wulin_audit.integrity import SealCheck
from wulin_audit.lines import as_record

FIELDS = ("code_hash", "transcript_hashes", "content_hash", "secret_hash")


@pytest.mark.parametrize("export", sorted(ROOT.glob("tests/audit/histories/*/export.jsonl")))
def test_all_private_content_that_a_recorded_history_names_is_looked_for(export):
    raws = [raw for each in SealCheck(None).read([export.read_bytes()]) for raw in each.records]
    named = set()

    def note(fields):
        for value in filter(None, map(fields.get, FIELDS)):
            named.update(filter(None, value) if isinstance(value, list) else [value])

    for raw in raws:
        json.loads(raw, object_hook=note)
    check = ReferenceCheck(sqlite3.connect(":memory:"))
    check.add_records([as_record(sequence, raw) for sequence, raw in enumerate(raws, 1)])
    assert set(check.missing_content()) == named != set()
