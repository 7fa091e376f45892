import argparse
import asyncio
import logging
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.chaos.faults import EXTRA_FAULTS, FAULTS
from tests.chaos.fleet import Stuck
from tests.chaos.run import EXTRAS, report, run
from tests.chaos.sabotage import GUARANTEES

DESCRIPTION = """\
Run every service under load and faults, and check that nothing is lost or doubled.
See docs/faults.md. tests/chaos/faults.py has the faults, and sabotage.py the guarantees.

the parts of --with:
  network       partitions, after which what was sent arrives, and links slowed by 50 to 300 ms
  disk          a full disk in a replica or in the log's leader; Linux only
  model         a stand-in behind litellm, which hangs, hangs up, or gives 401, 429 or 5xx
  relay         the relay defers, hangs up, or keeps a letter and loses its answer
  tournaments   one after another, each closed by the operator or by its deadline
  timers        players write once, and wait for a late answer, an unasked letter and a nudge
  playthroughs  an agent plays the demo, on the engine at WULIN_SDLPAL or on a recorded one
"""

parser = argparse.ArgumentParser(
    "python -m tests.chaos",
    description=DESCRIPTION,
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("--seed", type=int, default=1, help="fixes the faults, their order and length")
parser.add_argument("--faults", type=int, default=25, help="how many in all")
parser.add_argument(
    "--at-once", type=int, default=5, choices=range(1, 101), metavar="1..100", help="in one wave"
)
parser.add_argument(
    "--rolling",
    action=argparse.BooleanOptionalAction,
    default=True,
    help="end with a rolling restart",
)
parser.add_argument(
    "--remove",
    dest="removed",
    action="append",
    default=[],
    choices=GUARANTEES,
    help="take a guarantee out, to see its check fail",
)
parser.add_argument(
    "--with", dest="extras", nargs="*", default=EXTRAS, choices=EXTRAS, help="by default, all"
)
parser.add_argument("--only", nargs="+", default=(), choices=FAULTS, help="no other faults")
parser.add_argument(
    "--upgrade-from",
    dest="release",
    type=lambda path: Path(path).resolve(),
    metavar="CHECKOUT",
    help="begin on the release there, where `make .venv/runs` has run, and upgrade under load",
)
options = parser.parse_args()
if options.release and not (options.release / ".venv/bin/wulin").exists():
    parser.error(f"run `make .venv/runs` in {options.release} first")
for extra, strikes in EXTRA_FAULTS.items():
    if extra not in options.extras and any(FAULTS[name] in strikes for name in options.only):
        parser.error(f"--only names a fault that needs --with {extra}")

# Our own links to NATS would report each fault that we cause.
logging.disable(logging.WARNING)
# Leave no process behind, whichever way we are told to stop.
signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
folder = Path(tempfile.mkdtemp(prefix=f"wulin-chaos-{options.seed}-"))
print(f"Logs and stores are in {folder}, and are kept if the run fails.", flush=True)
try:
    if not report(*asyncio.run(run(folder, **vars(options)))):
        sys.exit(1)
except Stuck as stuck:
    sys.exit(f"FAILED: {stuck}")
shutil.rmtree(folder)
