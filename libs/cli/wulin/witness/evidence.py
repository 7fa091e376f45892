"""`wulin audit evidence`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.files import read_json
from wulin.history.trust import read_public_key
from wulin.printing import say
from wulin_audit.witnessing.evidence import Evidence, check_fork
from wulin_audit.witnessing.protocol import fork_in_words


def evidence(file: Path, *, key: Annotated[list[str], Parameter(negative=())]) -> None:
    """Check a witness's evidence, offline. Exits 0 if it proves two histories, and 1 if not.

    Parameters
    ----------
    file
        A file from a witness's `evidence` folder.
    key
        The log's public key, or a file that holds it. May be repeated, for a rotated key.
    """
    saved = read_json(file, Evidence, "bad_evidence", "a witness's evidence")
    kept, shown = check_fork(saved, [read_public_key(each) for each in key])
    say(f"PROVEN: {fork_in_words(kept, shown)}")
