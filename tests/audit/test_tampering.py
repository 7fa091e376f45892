"""Somebody without the key changes an export that has code, a rotation and many checkpoints."""

import json
from codecs import BOM_UTF8

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.audit import forging, recorded
from wulin_audit import lines
from wulin_audit.notes import PrivateKey
from wulin_audit.verification import verify

HISTORY = recorded.first()
LINES = HISTORY.export.splitlines(keepends=True)

a_line = st.integers(0, len(LINES) - 1)
a_record = st.integers(0, len(HISTORY.raws) - 1)


def check(export, key=HISTORY.key, chunk_bytes=50_000, **options):
    chunks = (export[n : n + chunk_bytes] for n in range(0, len(export), chunk_bytes))
    return verify(chunks, key, check_rules=False, **options)


def broken_at(export, **options):
    report = check(export, **options)
    assert (report.verdict, report.checkpoint) == ("broken", None)
    return report.broken


@st.composite
def rearranged(draw, items, index):
    items, one, other = list(items), draw(index), draw(index)
    match draw(st.sampled_from(["drop", "drop many", "repeat", "swap", "move"])):
        case "drop":
            del items[one]
        case "drop many":
            del items[one : other + 1]
        case "repeat":
            items.insert(other + 1, items[one])
        case "swap":
            items[one], items[other] = items[other], items[one]
        case "move":
            items.insert(other, items.pop(one))
    return items


def first_difference(these, those):
    pairs = zip([*these, None], [*those, None], strict=False)
    return next(number for number, (this, that) in enumerate(pairs, 1) if this != that)


@pytest.mark.parametrize("chunk_bytes", [13, 777, 10**9])
def test_the_untouched_export_passes(chunk_bytes):
    assert check(HISTORY.export, chunk_bytes=chunk_bytes).verdict == "whole"


def test_so_does_one_that_an_editor_saved():
    export = BOM_UTF8 + HISTORY.export.replace(b"\n", b"\r\n\r\n")
    assert check(export, chunk_bytes=101) == check(HISTORY.export)


@settings(max_examples=500)
@given(a_line, st.data())
def test_any_byte_changed_added_or_removed_is_caught_at_its_line(index, data):
    line = LINES[index]
    at = data.draw(st.integers(0, len(line) - 2))
    new, old_count = data.draw(st.binary(max_size=1)), data.draw(st.integers(0, 1))
    changed = line[:at] + new + line[at + old_count :]
    assume(changed.strip(b"\n") != line.strip(b"\n"))
    broken = broken_at(b"".join([*LINES[:index], changed, *LINES[index + 1 :]]))
    assert broken.line == index + 1


def test_no_bit_of_a_signed_line_can_be_flipped():
    handover = next(n for n, line in enumerate(LINES) if line.startswith(b'{"handover"'))
    for index in handover, len(LINES) - 1:
        before, after = b"".join(LINES[:index]), b"".join(LINES[index + 1 :])
        for at, byte in enumerate(LINES[index]):
            line = LINES[index][:at] + bytes([byte ^ 1]) + LINES[index][at + 1 :]
            assert broken_at(before + line + after).line == index + 1


@settings(max_examples=300)
@given(rearranged(LINES, a_line))
def test_lines_dropped_repeated_or_reordered_are_caught(changed):
    assume(changed != LINES)
    broken, first = broken_at(b"".join(changed)), first_difference(changed, LINES)
    if (
        first <= len(changed)
        and LINES[first - 1 : first]
        and LINES[first - 1].startswith(b'{"position"')
    ):
        assert broken.line == first


def test_no_line_at_all_can_be_dropped_or_doubled():
    for n in range(len(LINES)):
        broken_at(b"".join(LINES[:n] + LINES[n + 1 :]))
        broken_at(b"".join(LINES[: n + 1] + LINES[n:]))


@settings(max_examples=300)
@given(
    rearranged(HISTORY.raws, a_record)
    | a_record.map(lambda n: [*HISTORY.raws[:n], b"{}", *HISTORY.raws[n + 1 :]])
)
def test_renumbering_and_rehashing_the_lines_only_moves_the_catch_to_the_next_seal(raws):
    assume(raws != HISTORY.raws)
    forged = [lines.record_line(n, raw) for n, raw in enumerate(raws, 1)]
    export, position, sizes = [], 0, {}
    for line in LINES[:-1]:
        if line.startswith(b'{"position"'):
            export += forged[position : position + 1]
            position += 1
        else:
            export.append(line)
            sizes[len(export)] = position
    export += [*forged[position:], LINES[-1]]
    first = first_difference(raws, HISTORY.raws)
    next_seal = min((line for line, size in sizes.items() if size >= first), default=len(export))
    broken = broken_at(b"".join(export))
    assert (broken.code in ("wrong_root", "wrong_count"), broken.line) == (True, next_seal)


@settings(max_examples=200)
@given(st.integers(0, len(HISTORY.export) - 1) | a_line.map(lambda n: len(b"".join(LINES[:n]))))
def test_a_cut_anywhere_is_caught(length):
    assert broken_at(HISTORY.export[:length]).code == "cut"


def test_so_is_a_cut_at_each_checkpoint_and_before_the_last_byte():
    ends = [n + 1 for n, line in enumerate(LINES[:-1]) if "checkpoint" in json.loads(line)]
    assert ends
    for export in [*(b"".join(LINES[:end]) for end in ends), HISTORY.export[:-1]]:
        assert broken_at(export).code == "cut"


def test_a_wrong_key_is_caught_even_under_the_right_name():
    for key in forging.KEY, PrivateKey("x" * 32).public(HISTORY.key.name):
        assert broken_at(HISTORY.export, key=key).code == "wrong_key"
    assert broken_at(forging.resealed(HISTORY.raws)).code == "wrong_key"


@pytest.mark.parametrize("dropped", [-1, -2])
def test_a_rotation_needs_both_signatures(dropped):
    index = next(n for n, line in enumerate(LINES) if line.startswith(b'{"handover"'))
    note = json.loads(LINES[index])["handover"].splitlines(keepends=True)
    del note[dropped]
    line = lines.encode(lines.HandoverLine("".join(note)))
    assert broken_at(b"".join([*LINES[:index], line, *LINES[index + 1 :]])).code == "wrong_key"


def test_an_endless_line_is_refused_before_it_fills_memory():
    assert verify(iter(lambda: b"x" * 2**20, None), HISTORY.key).broken.code == "bad_line"


@pytest.mark.parametrize(
    "raw", [b"", b"two\nlines", b"{}\n", b'{"a":\r1}', b'"\xff"', b"[" * 10**5]
)
def test_a_message_that_is_no_record_is_exported_whole_and_reported(raw):
    export = forging.resealed([raw])
    assert [type(json.loads(line)) for line in export.splitlines()] == [dict, dict]
    assert [f.code for f in verify([export], forging.KEY).forged.listed] == ["not_a_record"]


@pytest.mark.parametrize("size", [0, 1, 17, 40])
def test_a_log_extends_each_of_its_own_checkpoints(size):
    kept = forging.signed(forging.checkpoint(HISTORY.raws[:size]).text)
    report = check(forging.resealed(HISTORY.raws[:40]), forging.KEY, since=kept)
    assert (report.verdict, report.checked.kept_checkpoints) == ("whole", 1)


def test_a_kept_checkpoint_catches_an_operator_who_signs_again():
    kept = forging.signed(forging.checkpoint(HISTORY.raws[:20]).text)
    rewritten, shortened = forging.resealed(HISTORY.raws[1:]), forging.resealed(HISTORY.raws[:19])
    assert check(rewritten, forging.KEY).verdict == "whole"
    assert broken_at(rewritten, key=forging.KEY, since=kept).code == "history_rewritten"
    assert broken_at(shortened, key=forging.KEY, since=kept).code == "history_shortened"
    assert broken_at(HISTORY.export, since=kept).code == "foreign_checkpoint"
