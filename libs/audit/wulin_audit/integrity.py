"""Checking that an export's records are the ones that were sealed, in one pass."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from wulin_audit import lines
from wulin_audit.lines import CheckpointLine, HandoverLine, RecordLine, short_hash
from wulin_audit.merkle import EMPTY_ROOT, Frontier, leaf_hash
from wulin_audit.notes import Note, PublicKey
from wulin_audit.statements import Checkpoint, Handover, open_checkpoint, open_handover
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Refusal

_CHUNK_BYTES = 256 * 1024


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _CHUNK_BYTES), b"")


class Broken(Refusal):
    """The first sign that the file is not what was sealed."""


@dataclass
class Stretch:
    """Records that follow each other, and what came with them."""

    first_position: int
    records: list[bytes] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    standings: tuple[Checkpoint, str] | None = None
    """The checkpoint after the last record, and the signed text of the standings there."""


class SealCheck:
    """Nothing that `read` yields is proven until it has run to its end.

    With no key, signatures are passed over: good enough to explore a file, not to trust it.
    """

    def __init__(
        self,
        key: PublicKey | None,
        since: str | None = None,
        on_checkpoint: Callable[[str], None] = lambda note: None,
    ) -> None:
        self.keys = [key] if key else []
        self.handovers: list[Handover] = []
        self.checkpoint: Checkpoint | None = None
        self.checkpoint_note = ""
        self.checkpoints = 0
        self._since = (Checkpoint.of(since), Note.parse(since)) if since else None
        self._on_checkpoint = on_checkpoint
        self._root_at_since = EMPTY_ROOT
        self._tree = Frontier()
        self._line = 0
        self._sealed_line = 0
        self._ended = False

    def read(self, chunks: Iterable[bytes]) -> Iterator[Stretch]:
        try:
            for batch in self._split(chunks):
                yield from self._read_lines(batch)
            if not self._line:
                raise Refusal("cut", "The file is empty.")
            if not self._ended:
                raise Refusal("cut", "The file stops before its last checkpoint: it has been cut.")
        except Refusal as refusal:
            raise Broken(refusal.code, str(refusal), line=max(self._line, 1)) from None

    def _split(self, chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
        rest = b""
        for chunk in chunks:
            text = rest + chunk
            if not self._line:
                text = text.removeprefix(BOM_UTF8)
            *batch, rest = (text.replace(b"\r\n", b"\n") if b"\r" in text else text).split(b"\n")
            yield batch
            if len(rest) > lines.MAX_LINE_BYTES:
                self._line += 1
                raise Refusal("bad_line", "No line of an export is this long.")
        if rest:
            self._line += 1
            raise Refusal("cut", "The file stops in the middle of a line: it has been cut.")

    def _read_lines(self, batch: list[bytes]) -> Iterator[Stretch]:
        done = 0
        while done < len(batch):
            stretch = Stretch(self._tree.size + 1)
            leaves = _plain_records(batch, done, stretch)
            self._grow(leaves)
            done += len(leaves)
            self._line += len(leaves)
            if done < len(batch):
                self._line += 1
                if batch[done]:
                    self._read_line(lines.decode(batch[done]), stretch)
                done += 1
            yield stretch

    def _read_line(self, line: lines.Line, stretch: Stretch) -> None:
        match line:
            case RecordLine():
                self._grow([self._leaf_of(line)])
                stretch.records.append(line.raw)
                stretch.code += line.code
            case HandoverLine(handover=note):
                self._hand_over(note)
            case CheckpointLine():
                checkpoint = self._pass_checkpoint(line)
                if line.standings is not None:
                    stretch.standings = checkpoint, self._open_standings(line.standings)

    def _leaf_of(self, line: RecordLine) -> bytes:
        due, leaf = self._tree.size + 1, leaf_hash(line.raw)
        if line.position != due:
            how = "dropped or moved" if line.position > due else "repeated, added or moved"
            detail = f"Record {due} is due, but this is record {line.position}: one was {how}."
            raise Refusal("out_of_order", detail)
        if line.hash.encode() != short_hash(leaf):
            raise Refusal("record_changed", f"Record {due} has been changed.")
        if any(content_hash(code.encode()).encode() not in line.raw for code in line.code):
            raise Refusal("code_changed", f"The code with record {due} is not the code it names.")
        return leaf

    def _grow(self, leaves: list[bytes]) -> None:
        self._ended = self._ended and not leaves
        wanted = self._since[0].size - self._tree.size if self._since else 0
        if 0 < wanted <= len(leaves):
            self._tree.extend(leaves[:wanted])
            self._root_at_since, leaves = self._tree.root(), leaves[wanted:]
        self._tree.extend(leaves)

    def _hand_over(self, note: str) -> None:
        # A later part of an export cannot know whether the part before it had this handover.
        repeated = self._ended and Handover.of(note) in self.handovers
        if not repeated:
            handover = open_handover(note, self.keys[-1]) if self.keys else Handover.of(note)
            self._compare(handover.at)
            self.handovers.append(handover)
            self.keys += [handover.key] if self.keys else []
        self._ended = False

    def _pass_checkpoint(self, line: CheckpointLine) -> Checkpoint:
        note = line.checkpoint
        checkpoint = open_checkpoint(note, self.keys[-1]) if self.keys else Checkpoint.of(note)
        self._compare(checkpoint)
        previous = self.checkpoint.size if self.checkpoint else 0
        if line.after != previous or checkpoint == self.checkpoint:
            detail = f"This checkpoint does not follow the one of {previous} records: "
            raise Refusal("out_of_order", detail + "one was dropped or repeated.")
        self.checkpoint, self.checkpoint_note, self._ended = checkpoint, note, line.end
        self.checkpoints += 1
        self._on_checkpoint(note)
        self._sealed_line = self._line
        return checkpoint

    def _compare(self, signed: Checkpoint) -> None:
        size = self._tree.size
        if (signed.size, signed.root) == (size, self._tree.root()):
            return
        first = (self.checkpoint.size if self.checkpoint else 0) + 1
        where = f"between lines {self._sealed_line + 1} and {self._line}"
        if signed.size != size:
            detail = (
                f"{signed.size} records were sealed here, but the file has {size}: see {where}."
            )
            raise Refusal("wrong_count", detail)
        raise Refusal("wrong_root", f"Records {first} to {size} are not as sealed: see {where}.")

    def _open_standings(self, text: str) -> str:
        note = Note.parse(text)
        if self.keys and not note.is_signed_by(self.keys[-1]):
            raise Refusal("wrong_key", f"The standings are not signed by the key {self.keys[-1]}.")
        return note.text

    @property
    def extends_kept(self) -> bool:
        """Whether the records that have been read begin with those of the checkpoint `since`."""
        return self._since is None or self._since[0].root == self._root_at_since

    def check_since(self) -> None:
        if self._since is None:
            return
        kept, note = self._since
        if not any(note.is_signed_by(key) for key in self.keys):
            raise Broken("foreign_checkpoint", "No key of this log signed the kept checkpoint.")
        if self.extends_kept:
            return
        for handover in self.handovers:
            if handover.abandons and handover.abandons.origin == kept.origin:
                detail = f"The operator restored a backup of {handover.at.size} records, and so "
                raise Broken("history_abandoned", detail + "gave up part of what you had kept.")
        if kept.size > self._tree.size:
            detail = f"You kept a checkpoint of {kept.size} records; this has {self._tree.size}."
            raise Broken("history_shortened", detail + " It is older, or the log was cut back.")
        detail = f"The first {kept.size} records are not those of the checkpoint that you kept: "
        raise Broken("history_rewritten", detail + "the key has signed two histories.")


def _plain_records(batch: list[bytes], start: int, stretch: Stretch) -> list[bytes]:
    """Nearly every line is a record in good order, and those need no JSON parser."""
    leaves = []
    for position, index in enumerate(range(start, len(batch)), stretch.first_position):
        head, _, rest = batch[index].partition(b'"record":')
        raw = rest[:-1]
        leaf = leaf_hash(raw)
        if head != lines.RECORD_HEAD % (position, short_hash(leaf)) or rest[-1:] != b"}":
            break
        leaves.append(leaf)
        stretch.records.append(raw)
    return leaves
