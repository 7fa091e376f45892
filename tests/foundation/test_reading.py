from contextlib import aclosing

import pytest

from tests.foundation import purse
from tests.foundation.purse import PURSE
from wulin_eventlog import reading
from wulin_eventlog.entities import Entities


@pytest.mark.parametrize(
    ("subject", "sequences"),
    [
        (None, [1, 2, 3]),
        (PURSE.subject("p"), [1, 2]),
        ([PURSE.subject("p"), PURSE.subject("r")], [1, 2]),
    ],
)
async def test_a_reader_on_a_node_that_is_behind_still_gets_everything(
    link, monkeypatch, subject, sequences
):
    purses = Entities(link.log, PURSE, purse)
    for owner in "ppq":
        await purses.execute(owner, 1)
    pull = reading._pull

    async def pull_one_record_only(*arguments):
        monkeypatch.undo()
        async with aclosing(pull(*arguments)) as batches:
            yield (await anext(batches))[:1]

    monkeypatch.setattr(reading, "_pull", pull_one_record_only)
    batches = [batch async for batch in reading.read(link.log, subject=subject)]
    assert [record.sequence for batch in batches for record in batch] == sequences
