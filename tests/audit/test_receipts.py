"""Receipts from a running server, checked offline."""

import asyncio
import json

import httpx
import msgspec
import pytest
from msgspec.structs import replace

from tests.audit import forging, live, recorded, rfc9162
from tests.audit.witnessing import cosigned, note_of, our_witness, policy_text
from tests.harness import wulin
from tests.tournaments.every_event import CUP, MODELS, hold_tournaments
from wulin_audit.notes import PrivateKey, sign
from wulin_audit.receipts import check_receipt
from wulin_audit.statements import names_text
from wulin_audit.witnessing.policy import Policy
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.audit import Inclusions, Receipt, SealedRecord, SignedNames
from wulin_schemas.fighter import ModerateFighter
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Refusal

HISTORY = recorded.first()
PLAYED = HISTORY.find("MatchPlayed")[0]
POSITIONS = [record.sequence for record in HISTORY.records if record.subject == PLAYED.subject]
BOTH = Policy.parse(policy_text("a", "b", rest="group g all a b\nquorum g"))


def inclusions(raws, *witnesses, positions=POSITIONS):
    paths = [rfc9162.path(position - 1, tuple(raws)) for position in positions]
    return Inclusions(checkpoint=cosigned(note_of(raws), *witnesses), paths=paths)


def receipt_of(raws, *witnesses, positions=POSITIONS):
    return Receipt(
        **msgspec.structs.asdict(inclusions(raws, *witnesses, positions=positions)),
        key=str(forging.KEY),
        handovers=(),
        records=[SealedRecord(position=p, record=raws[p - 1].decode()) for p in positions],
    )


def test_witnesses_at_two_checkpoints_make_a_quorum_together():
    receipt = receipt_of(HISTORY.raws, "a")
    assert check_receipt(receipt, forging.KEY, BOTH).lacks_quorum
    receipt = replace(receipt, earlier=[inclusions(HISTORY.raws[: PLAYED.sequence], "b")])
    assert not check_receipt(receipt, forging.KEY, BOTH).lacks_quorum


def test_a_receipt_that_was_changed_or_put_together_wrongly_is_refused():
    good = receipt_of(HISTORY.raws, "a", "b")
    scheduled, played = good.records
    spaced = replace(played, record=played.record + " ")
    unfolding = forging.edited(
        HISTORY.raws, PLAYED, lambda e: forging.data(e, "MatchPlayed")["recording"].update(frames=1)
    )
    names = {"ann": "Ann"}
    honest = SignedNames(fighters=names, note=forging.signed(names_text(names)))
    assert check_receipt(replace(good, names=honest), forging.KEY).names == names
    by_holder = sign(names_text(names), (forging.ORIGIN, PrivateKey("x" * 32)))
    mixed = [HISTORY.find("MatchScheduled")[-1].sequence, PLAYED.sequence]
    for receipt, code in (
        (replace(good, records=[scheduled, spaced]), "record_changed"),
        (replace(good, records=[replace(scheduled, position=1), played]), "record_changed"),
        (replace(good, earlier=[inclusions([*HISTORY.raws[:-1], b"x"][::-1])]), "record_changed"),
        (replace(good, checkpoint=good.checkpoint.replace("— wulin", "— other")), "wrong_key"),
        (replace(good, key=str(HISTORY.key)), "wrong_key"),
        (replace(good, names=replace(honest, fighters={"ann": "Eve"})), "names_changed"),
        (replace(good, names=replace(honest, note=by_holder)), "names_changed"),
        (replace(good, paths=good.paths[:1]), "bad_receipt"),
        (replace(good, records=[], paths=[]), "bad_receipt"),
        (replace(good, records=[played] * 9, paths=good.paths[1:] * 9), "bad_receipt"),
        (replace(good, earlier=[good] * 64), "bad_receipt"),
        (receipt_of(HISTORY.raws, positions=mixed), "bad_receipt"),
        (receipt_of(HISTORY.raws, positions=POSITIONS[:1]), "bad_receipt"),
        (receipt_of(unfolding), "recording_mismatch"),
    ):
        with pytest.raises(Refusal) as refused:
            check_receipt(receipt, forging.KEY, BOTH)
        assert refused.value.code == code


def test_a_receipt_catches_a_history_that_the_operator_signed_again(tmp_path):
    (tmp_path / "receipt").write_bytes(msgspec.json.encode(receipt_of(HISTORY.raws, "a", "b")))
    kinder = [raw.replace(b"Rude.", b"Kind.") for raw in HISTORY.raws]
    (tmp_path / "export").write_bytes(forging.resealed(kinder))
    flags = ["--key", forging.KEY, "--since", tmp_path / "receipt", "--seals-only"]
    done = wulin("audit", "verify", tmp_path / "export", *flags)
    assert (done.returncode, "the key has signed two histories" in done.stdout) == (1, True)


async def test_a_server_gives_receipts_that_the_command_checks(start, link, tmp_path, environment):
    policy, code = tmp_path / "policy", tmp_path / "fighter.js"
    policy.write_text("quorum none")
    # The rounds are so far apart that each receipt has to ask the witness itself.
    await start("replay-store", witness_policy_file=policy, witness_every_s=3600)
    for name in "arena-sim", "diagnostics", "gateway":
        await start(name)
    await hold_tournaments(link)
    for fighter in MODELS:
        await link.bus.ask(ModerateFighter(fighter=fighter, name=f"Master {fighter}"))
    key = await live.public_key(link)
    async with (
        our_witness(tmp_path / "witness", key) as witness,
        httpx.AsyncClient(base_url=environment["WULIN_URL"], timeout=60) as http,
    ):
        policy.write_text(f"log {key}\nwitness w {witness.key} {witness.url}\nquorum w")
        cup = (await http.get(f"/api/v1/tournaments/{CUP}")).json()
        match = (await http.get(f"/api/v1/tournaments/{CUP}/matches")).json()["matches"][0]
        saved = {}
        for page, of in (
            (f"/matches/{match['id']}", f"match/{match['id']}"),
            ("/fighters/ann", "submission/ann/1"),
            (f"/tournaments/{CUP}", f"tournament/{CUP}"),
        ):
            assert f'href="/api/v1/audit/receipts/{of}"' in (await http.get(page)).text
            saved[of.split("/")[0]] = (await http.get(f"/api/v1/audit/receipts/{of}")).content
        for of, status in {
            "match/none": 404,
            "match/*": 404,
            "submission/ann/2": 404,
            "tournament/rain": 409,
            "tournament/>": 404,
        }.items():
            assert (await http.get(f"/api/v1/audit/receipts/{of}")).status_code == status

    async def check(of, *flags):
        laid_out = json.dumps(json.loads(saved[of]), indent=2).replace("\n", "\r\n")
        (tmp_path / of).write_text(laid_out, encoding="utf-8-sig")
        done = await asyncio.to_thread(wulin, "audit", "receipt", tmp_path / of, *flags)
        return done.returncode, done.stdout + done.stderr

    sides = json.loads(json.loads(saved["match"])["records"][0]["record"])["events"][0]["data"]
    house = {content_hash(each.code.encode()): each.code for each in HOUSE_FIGHTERS.values()}
    code.write_text(house[sides["b"]["code_hash"]])
    status, words = await check("match", "--policy", policy, "--code", code)
    assert (status, f"after {match['frames']} frames" in words) == (0, True)
    assert f"side a: {match['a']['id']} ({match['a']['name']}), version" in words
    assert f"it names {code}, on side b\n" in words
    status, proven = await check("tournament", "--policy", policy, "--json")
    entries = [row["entry"] for row in json.loads(proven)["claim"]["standings"]]
    assert (status, entries) == (0, [row["entry"] for row in cup["standings"]])
    code.write_text(HOUSE_FIGHTERS["shaolin_novice"].code)
    _, words = await check("tournament", "--key", key, "--code", code)
    assert f"it names {code}, in place {entries.index('cy') + 1}\n" in words
    assert all(f"  {row['entry']} ({row['name']})\n" in words for row in cup["standings"])

    policy.write_text(policy_text("stranger", rest="quorum stranger"))
    code.write_text(HOUSE_FIGHTERS["chunyang_adept"].code, newline="\r\n")
    status, words = await check("submission", "--key", key, "--policy", policy, "--code", code)
    assert (status, "it names" in words, "UNCONFIRMED" in words) == (3, True, True)
    code.write_text("// Other code")
    status, words = await check("submission", "--key", key, "--code", code)
    assert (status, "is not the code" in words) == (1, True)
