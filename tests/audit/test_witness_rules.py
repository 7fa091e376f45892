"""Proofs, cosignatures, policies, and what a witness answers."""

import json
from base64 import b64encode
from dataclasses import replace

import httpx
import msgspec
import pytest
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PrivateKey

from tests.audit import forging, rfc9162
from tests.audit.witnessing import (
    LOG_KEY,
    NOON,
    adding,
    cosigned,
    cosigner,
    note_of,
    our_witness,
    policy_text,
    sigsum_witness,
)
from wulin.witness.folder import open_witness
from wulin_audit import lines, merkle
from wulin_audit.consistency import compare, needs_proof
from wulin_audit.notes import Note, PrivateKey, key_text, sign
from wulin_audit.statements import Checkpoint, Handover
from wulin_audit.verification import verify
from wulin_audit.witnessing.cosignatures import WitnessKey
from wulin_audit.witnessing.evidence import Evidence, check_fork
from wulin_audit.witnessing.policy import Policy
from wulin_audit.witnessing.protocol import origin_hash
from wulin_schemas.problems import Refusal

RAWS = tuple(b"%d" % n for n in range(20))
REWRITTEN = (b"other", *RAWS[1:])


def test_every_proof_of_the_rfc_leads_to_its_roots_and_no_other_proof_does():
    for size in range(1, len(RAWS) + 1):
        raws, root = RAWS[:size], rfc9162.mth(RAWS[:size])
        for index in range(size):
            leaf, path = merkle.leaf_hash(raws[index]), rfc9162.path(index, raws)
            assert merkle.root_from_inclusion(leaf, index, size, path) == root
            assert merkle.root_from_inclusion(leaf, index, size, [*path, root]) is None
            assert merkle.root_from_inclusion(leaf, index + 1, size, path) != root
        for old_size in range(1, size):
            old, path = rfc9162.mth(raws[:old_size]), rfc9162.subproof(old_size, raws)
            assert merkle.roots_from_consistency(old_size, old, size, path) == (old, root)
            assert merkle.roots_from_consistency(old_size, old, size, path[1:]) is None
            for place in range(len(path)):
                wrong = [*path[:place], bytes(32), *path[place + 1 :]]
                assert merkle.roots_from_consistency(old_size, old, size, wrong) != (old, root)


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ((), RAWS, "extends"),
        (RAWS, RAWS, "extends"),
        (RAWS[:7], RAWS, "extends"),
        (RAWS[:8], RAWS, "extends"),
        (RAWS, REWRITTEN, "fork"),
        (RAWS[:7], REWRITTEN, "fork"),
        # The proof from a power of two leaves out the old root, so it cannot show another one.
        (RAWS[:8], REWRITTEN, "unproven"),
        (RAWS, RAWS[:7], "unproven"),
    ],
)
def test_two_checkpoints_are_compared(old, new, relation):
    kept, shown = forging.checkpoint(old), forging.checkpoint(new)
    proof = adding(new, len(old)).proof
    assert needs_proof(kept, shown) == bool(proof)
    assert compare(kept, shown, proof) == relation
    assert compare(kept, shown, [*proof, bytes(32)]) != "extends"


def test_a_cosignature_holds_only_for_its_witness_its_checkpoint_and_its_time():
    key, note = cosigner("见证.example").key, Note.parse(cosigned(note_of(RAWS), "见证.example"))
    assert WitnessKey.parse(str(key)).cosignature_on(note).time_s == NOON
    assert cosigner("other").key.cosignature_on(note) is None
    assert key.cosignature_on(replace(note, text=forging.checkpoint(REWRITTEN).text)) is None
    signature, later = (
        cosigner(key.name).signature_line(forging.checkpoint(RAWS), t) for t in (NOON, NOON + 1)
    )
    head = len(f"— {key.name} ") + 16
    assert key.cosignature_on(Note(note.text, (later[:head] + signature[head:],))) is None


def test_an_ml_dsa_cosignature_is_read_as_the_specification_lays_it_out():
    private, checkpoint = MLDSA44PrivateKey.generate(), forging.checkpoint(RAWS)
    key = WitnessKey.parse(key_text("pq", b"\6" + private.public_key().public_bytes_raw()))
    time, span = NOON.to_bytes(8), bytes(15) + b"\x14"
    message = b"subtree/v1\n\0\x02pq" + time + b"\x0bwulin/tests" + span + checkpoint.root
    line = f"— pq {b64encode(key.id + time + private.sign(message)).decode()}\n"
    assert key.cosignature_on(Note(checkpoint.text, (line,))).time_s == NOON
    assert key.cosignature_on(Note(forging.checkpoint(REWRITTEN).text, (line,))) is None


def test_a_quorum_covers_what_enough_of_each_group_has_cosigned():
    groups = "# Two teams\ngroup x 2 a b c\n\n\tGROUP y Any d e\ngroup both all x y\nquorum both"
    policy = Policy.parse(policy_text(*"abcde", rest=groups).replace("\n", " \r\n"))
    assert policy.covered({"a": 9, "b": 7, "c": 3, "e": 8}, 10) == 7
    assert policy.covered({"a": 9, "b": 9, "c": 9}, 10) == 0
    assert Policy.parse("quorum none").covered({}, 10) == 10


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("", "needs a line `quorum"),
        ("quorum c", "Line 3 .* defines c"),
        ("quorum a\nquorum b", "quorum already"),
        ("group g 3 a b", "up to 2"),
        ("group g 0 a b", "up to 2"),
        ("group g 2 a a", "count twice"),
        ("group g any a\ngroup h all g a", "count twice"),
        ("group a any b", "a is taken"),
        (f"witness c {cosigner('a').key}", "count twice"),
        (f"witness c {forging.KEY}", "no witness's key"),
        (f"witness c {cosigner('c').key} example.org", "begins with http"),
        (policy_text(*map(str, range(31))), "32 witness lines"),
        ("witnes c", "A line is"),
        pytest.param("#" * 300_000, "characters at most", id="long"),
    ],
)
def test_a_wrong_policy_is_refused_with_its_cause(rest, cause):
    with pytest.raises(Refusal, match=cause):
        Policy.parse(policy_text("a", "b", rest=rest))


def test_an_audit_says_how_far_the_quorum_goes():
    def export(raws, *notes):
        chunks, done = [], 0
        for note in notes:
            size = Checkpoint.of(note).size
            chunks += [lines.record_line(n + 1, raws[n]) for n in range(done, size)]
            chunks.append(lines.encode(lines.CheckpointLine(note, done, size == len(raws))))
            done = size
        return chunks

    def audit(chunks, **options):
        policy = Policy.parse(policy_text("a", "b", "c", rest="group g 2 a b c\nquorum g"))
        report = verify(chunks, forging.KEY, check_rules=False, policy=policy, **options)
        return report.verdict, report.witnessed.records

    partly = export(RAWS, cosigned(note_of(RAWS[:15]), "b"), cosigned(note_of(RAWS), "a", "x"))
    assert audit(partly) == audit(partly, allow_unwitnessed=4) == ("unconfirmed", 15)
    assert audit(partly, allow_unwitnessed=5) == ("whole", 15)
    honest = cosigned(note_of(RAWS), "a", "c")
    assert audit(export(RAWS, honest)) == ("whole", 20)
    moved = Note.parse(note_of(REWRITTEN)).with_signatures(Note.parse(honest).signatures[1:])
    assert audit(export(REWRITTEN, str(moved))) == ("unconfirmed", 0)


_STRANGER = PrivateKey("another secret for tests, long enough to pass")
DIALOGUE = [
    (adding(RAWS[:3], 2).body, 409),
    (adding(RAWS[:3], 0).body, 200),
    (adding(RAWS[:7], 0).body, 409),
    (replace(adding(RAWS[:7], 3), proof=[bytes(32)]).body, 422),
    (adding(RAWS[:7], 3).body, 200),
    (adding(RAWS[:7], 7).body, 200),
    (adding(REWRITTEN[:7], 7).body, 422),
    (adding(REWRITTEN, 7).body, 422),
    (adding(RAWS[:5], 7).body, 400),
    (adding(RAWS, 7).body.replace(b"old 7", b"new 7"), 400),
    (adding(RAWS, 7, signer=_STRANGER).body, 403),
    (adding(RAWS, 0, origin="other/log").body, 404),
    (adding(RAWS[:16], 7).body, 200),
    (adding(RAWS, 16).body, 200),
]


async def _answers(url):
    async with httpx.AsyncClient(trust_env=False, timeout=90) as http:
        answers = [await http.post(f"{url}/add-checkpoint", content=body) for body, _ in DIALOGUE]
    assert [answer.status_code for answer in answers] == [status for _, status in DIALOGUE]
    conflicts = [(a.headers["Content-Type"], a.text) for a in answers[:3:2]]
    assert conflicts == [("text/x.tlog.size", "0\n"), ("text/x.tlog.size", "3\n")]
    return answers[-1].content.decode()


async def test_our_witness_answers_by_the_protocol_and_keeps_the_evidence(tmp_path):
    async with our_witness(tmp_path, LOG_KEY) as witness, httpx.AsyncClient(timeout=90) as http:
        line = await _answers(witness.url)
        served = await http.get(f"{witness.url}/{origin_hash(LOG_KEY.name)}/checkpoint")
        assert served.content.decode() == adding(RAWS, 0).note + line
        assert witness.key.cosignature_on(Note.parse(served.content.decode()))
        for body, status in (b"x" * 200_000, 413), (b"\xff", 400):
            answer = await http.post(f"{witness.url}/add-checkpoint", content=body)
            assert answer.status_code == status
        assert (await http.get(f"{witness.url}/{'0' * 64}/checkpoint")).status_code == 404
        with pytest.raises(Refusal, match="Another witness"), open_witness(tmp_path, None, []):
            pass
    kept = [json.loads(file.read_text()) for file in sorted(tmp_path.glob("evidence/*"))]
    assert [(e["kind"], Checkpoint.of(e["checkpoint"]).size, e["shown"]) for e in kept] == [
        ("fork", 7, adding(REWRITTEN[:7], 0).note),
        ("unproven", 3, adding(RAWS[:7], 0).note),
    ]
    with open_witness(tmp_path, None, [LOG_KEY]) as again:
        assert again.key == witness.key
        with pytest.raises(Refusal, match="two histories"):
            again.cosign(adding((*REWRITTEN, b"more"), 20))


def test_evidence_proves_a_fork_only_if_the_log_signed_both_sides_of_one(tmp_path):
    rotated = _STRANGER.public(LOG_KEY.name)
    handover = Handover(Checkpoint.of(adding(RAWS[:7], 0).note), rotated).text
    with open_witness(tmp_path, None, [LOG_KEY, rotated]) as witness:
        witness.first_key = str(LOG_KEY)
        signers = (LOG_KEY.name, forging.PRIVATE), (LOG_KEY.name, _STRANGER)
        witness.handovers = [sign(handover, *signers)]
        witness.cosign(adding(RAWS[:7], 0))
        with pytest.raises(Refusal):
            witness.cosign(adding(REWRITTEN, 7, signer=_STRANGER))
    (file,) = tmp_path.glob("evidence/*")
    fork = msgspec.json.decode(file.read_bytes(), type=Evidence)

    def checked(trusted=(LOG_KEY,), **changes):
        try:
            return [c.size for c in check_fork(msgspec.structs.replace(fork, **changes), trusted)]
        except Refusal as refusal:
            return refusal.code

    assert checked() == checked([LOG_KEY, rotated], first_key=None) == [7, 20]
    assert checked(first_key=None) == checked(handovers=()) == checked([rotated]) == "wrong_key"
    assert checked([forging.KEY]) == "unknown_log"
    honest, restored = adding(RAWS, 7), adding(REWRITTEN, 7, origin=forging.ORIGIN)
    assert checked(shown=honest.note, proof=honest.proof) == "no_proof"
    assert checked(shown=honest.note) == checked(kind="shortened") == "no_proof"
    assert checked([LOG_KEY, forging.KEY], shown=restored.note) == "no_proof"


async def test_sigsums_witness_answers_the_same_and_signs_the_same_bytes(tmp_path):
    async with sigsum_witness(tmp_path / "sigsum", LOG_KEY) as theirs:
        line, note = await _answers(theirs.url), adding(RAWS, 0).note
    time_s = theirs.key.cosignature_on(Note.parse(note + line)).time_s
    assert line == theirs.signer.signature_line(Checkpoint.of(note), time_s)
