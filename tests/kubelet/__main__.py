"""`make cluster`: the shipped manifests and image under a real kubelet."""

import argparse
import os
import shutil

from tests.harness import ROOT
from tests.kubelet.guest import guest_cluster
from tests.kubelet.kind import kind_can_run, kind_cluster
from tests.kubelet.scenario import run

parser = argparse.ArgumentParser(prog="make cluster", description=__doc__)
parser.add_argument("--guest", action="store_true", help="use QEMU even where kind can run")
use_guest = parser.parse_args().guest or not kind_can_run()

folder = ROOT / "build/kubelet/last-run"
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(mode=0o700, parents=True)
print(f"Using {'a QEMU guest' if use_guest else 'kind'}. Logs go to {folder}.", flush=True)
# No other cluster of the developer's can be reached from here on.
os.environ["KUBECONFIG"] = str(folder / "kubeconfig")
with guest_cluster(folder) if use_guest else kind_cluster() as host:
    run(folder, host)
