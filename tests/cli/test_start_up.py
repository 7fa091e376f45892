"""What a command leaves unimported, because imports are most of its time."""

import json
import subprocess
import sys

from tests.harness import clean_environment

SCRIPT = """
import json, sys, wulin.main
try:
    wulin.main.main()
finally:
    imported = sorted(sys.modules)
    from nats.aio.transport import aiohttp
    print(json.dumps([imported, aiohttp.ClientSession.__module__]))
"""


def test_a_command_reaches_nats_with_no_faststream_and_has_aiohttp_when_it_asks(link, environment):
    variables = clean_environment() | environment
    command = [sys.executable, "-c", SCRIPT, "status", "--json"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    *status, last = done.stdout.splitlines()
    assert json.loads("".join(status))["streams"]
    imported, session_module = json.loads(last)
    assert {"nats", "faststream", "aiohttp", "pydantic"}.intersection(imported) == {"nats"}
    assert session_module == "aiohttp.client"
