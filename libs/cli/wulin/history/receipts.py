"""`wulin audit receipt`."""

import sys
from pathlib import Path

from wulin.files import read_json, read_text
from wulin.history.trust import read_trust, witnesses_in_words
from wulin.options import JsonOption
from wulin.printing import say_json, say_lines
from wulin_audit.receipts import Match, Proven, Standings, Submission, check_receipt
from wulin_schemas.audit import Receipt
from wulin_schemas.envelope import NeedsUpgrade
from wulin_schemas.ids import content_hash
from wulin_schemas.match import Entrant
from wulin_schemas.problems import Refusal

_UNCONFIRMED = 3


def receipt(
    file: Path,
    *,
    key: str | None = None,
    policy: Path | None = None,
    code: Path | None = None,
    json: JsonOption = False,
) -> None:
    """Check a receipt, offline. Exits 0 if it holds, 1 if not, and 3 if it lacks the quorum.

    Parameters
    ----------
    file
        A receipt from a page, or from /api/v1/audit/receipts.
    key
        The log's public key, or a file that holds it.
    policy
        The witnesses that you trust, and their quorum. Its `log` line can replace --key.
    code
        A fighter's file. The receipt must name exactly this code.
    """
    saved = read_json(file, Receipt, "bad_receipt", "a receipt")
    try:
        proven = check_receipt(saved, *read_trust(key, policy))
    except NeedsUpgrade as unknown:
        print(f"UNCONFIRMED: {unknown}", file=sys.stderr)
        sys.exit(_UNCONFIRMED)
    hashes = _hashes_of(code) if code else set()
    if code and hashes.isdisjoint(proven.code_hashes):
        raise Refusal("other_code", f"The receipt holds, but {code} is not the code that it names.")
    if json:
        say_json(proven)
    else:
        named = [f"Code       it names {code}{_whose(hashes, proven)}"] if code else []
        say_lines([*_claim_in_words(proven), *named, *_proof_in_words(proven)])
    sys.exit(_UNCONFIRMED if proven.lacks_quorum else 0)


def _hashes_of(code: Path) -> set[str]:
    """An editor may have changed the line ends or the BOM since the code was sent."""
    text = read_text(code)
    spellings = (code.read_bytes(), text.encode(), text.replace("\n", "\r\n").encode())
    return set(map(content_hash, spellings))


def _whose(hashes: set[str], proven: Proven) -> str:
    """A loser's code is in a receipt too, so say where it is."""
    match proven.claim:
        case Match(a=a, b=b):
            sides = [side for side, each in (("a", a), ("b", b)) if each.code_hash in hashes]
            return f", on side {' and '.join(sides)}"
        case Standings():
            # A tournament's result lists its entries in the order of their places.
            places = [str(n) for n, each in enumerate(proven.code_hashes, 1) if each in hashes]
            return f", in place {' and '.join(places)}"
    return ""


def _claim_in_words(proven: Proven) -> list[str]:
    def named(fighter: str) -> str:
        name = proven.names.get(fighter, fighter)
        return fighter if name == fighter else f"{fighter} ({name})"

    def entrant(side: Entrant) -> str:
        return f"{named(side.fighter)}, version {side.version}" if side.fighter else str(side.name)

    match proven.claim:
        case Submission() as sent:
            return [
                f"Submission version {sent.version} of the fighter {named(sent.id)}",
                f"           SHA-256 {sent.code_hash}",
            ]
        case Match() as played:
            result = f"side {played.winner} won" if played.winner else "a draw"
            return [
                f"Match      {played.id} ({played.purpose})",
                f"           side a: {entrant(played.a)}",
                f"           side b: {entrant(played.b)}",
                f"           {result} ({played.reason}) after {played.frames} frames, folded again",
            ]
        case Standings() as final:
            return [
                f"Tournament {final.name} ({final.id})",
                *(
                    f"{place:>10} {row.rating} ({row.low} to {row.high})  {named(row.entry)}"
                    for place, row in enumerate(final.standings, 1)
                ),
            ]


def _proof_in_words(proven: Proven) -> list[str]:
    places = " and ".join(map(str, proven.positions))
    lines = [f"Sealed     at {places} in the log, written {proven.claim.time:%Y-%m-%d %H:%M} UTC"]
    if proven.witnessed is None:
        return [*lines, "", "PROVEN: the log's key signed this. No witness was checked (--policy)."]
    verdict = (
        "UNCONFIRMED: the log's key signed this, but your quorum of witnesses did not."
        if proven.lacks_quorum
        else "PROVEN: the log's key signed this, and your policy's quorum is met."
    )
    return [*lines, "Witnesses", *witnesses_in_words(proven.witnessed), "", verdict]
