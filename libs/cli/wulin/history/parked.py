"""`wulin log parked`."""

import sys

from wulin.local.system import DataOption, open_system
from wulin.options import JsonOption
from wulin.printing import say, say_json
from wulin_runtime.link import Link
from wulin_runtime.parking import Failure
from wulin_schemas.envelope import LOG_SUBJECTS
from wulin_schemas.problems import Refusal
from wulin_schemas.requests import RetryParked
from wulin_text.safe import printable


async def parked(
    *,
    data: DataOption = None,
    retry: str | None = None,
    json: JsonOption = False,
) -> None:
    """List the records that a service has given up on, each with its last error.

    Parameters
    ----------
    retry
        A sequence, or `all`: have its service, which must be running, try again now.
    """
    async with open_system(data) as link:
        failures = await link.parking.parked()
        if retry is not None:
            chosen = [each for each in failures if retry.lower() in ("all", str(each.sequence))]
            if not chosen and retry.lower() != "all":
                raise Refusal("not_found", f"Record {retry} is not parked.", 404)
            if still := [each for each in chosen if not await _retried(link, each)]:
                raise Refusal(
                    "failed_again", f"{len(still)} of {len(chosen)} are still parked.", 409
                )
            failures = await link.parking.parked()
    if json:
        say_json(failures)
    else:
        say("\n".join(map(_in_words, failures)) or "Nothing is parked.")


async def _retried(link: Link, failure: Failure) -> bool:
    request = RetryParked(reaction=failure.reaction, sequence=failure.sequence)
    try:
        await link.bus.ask(request, failure.service)
    except Refusal as refusal:
        print(printable(f"{failure.sequence}: {refusal}"), file=sys.stderr)
        return False
    print(f"{failure.sequence}: done", file=sys.stderr)
    return True


def _in_words(failure: Failure) -> str:
    entity = failure.subject.removeprefix(f"{LOG_SUBJECTS}.").replace(".", "/")
    where = f"{failure.service} {failure.reaction}, {failure.tries} tries, {failure.time:%FT%TZ}"
    return f"{failure.sequence:>8}  {entity}  {where}\n{'':10}{' '.join(failure.error.split())}"
