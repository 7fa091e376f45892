"""Programs that `make test` does not install. Without one a test skips, but in CI it fails."""

import os
import shutil
import subprocess

import pytest


def program(name):
    if found := shutil.which(name):
        return found
    missing = f"{name} is not on PATH; .ci/tools installs it"
    return pytest.fail(missing) if os.environ.get("CI") == "true" else pytest.skip(missing)


def output_of(name, *arguments, **options):
    command = [program(name), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
