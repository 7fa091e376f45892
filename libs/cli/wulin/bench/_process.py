"""What one `wulin` command costs, in a process of its own."""

import subprocess
import sys

# A child's peak memory starts at its parent's, so the parent that measures it must be small.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
per_mib = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / per_mib)
"""


def run_measured(*arguments: str) -> tuple[bytes, float, float]:
    """Its output, its CPU seconds, and its peak memory in MiB."""
    command = [sys.executable, "-m", "wulin", *arguments]
    output = subprocess.check_output([sys.executable, "-c", _MEASURE, *command])
    printed, _, used = output.rstrip().rpartition(b"\n")
    cpu_s, peak_mib = map(float, used.split())
    return printed, cpu_s, peak_mib
