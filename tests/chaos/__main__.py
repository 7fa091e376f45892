import argparse
import asyncio
import logging
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.chaos.fleet import Stuck
from tests.chaos.run import report, run
from tests.chaos.sabotage import GUARANTEES

parser = argparse.ArgumentParser("python -m tests.chaos", description="See docs/faults.md.")
parser.add_argument("--seed", type=int, default=1, help="fixes the faults, their order and length")
parser.add_argument("--faults", type=int, default=25)
parser.add_argument("--at-once", type=int, default=5, choices=range(1, 13), metavar="1..12")
parser.add_argument("--rolling", action=argparse.BooleanOptionalAction, default=True)
parser.add_argument("--remove", dest="removed", action="append", default=[], choices=GUARANTEES)
options = parser.parse_args()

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
