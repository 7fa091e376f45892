"""The Cloudflare Email Worker, run by Node against the real webhook."""

import asyncio
import json
import shutil
import subprocess

import pytest

from tests.harness import ROOT, free_port
from tests.mail.mail_tools import JACK, letter

TOKEN = "a-webhook-token-for-tests"
DRIVER = """
import { readFileSync } from "node:fs";
const [file, url, token, to] = process.argv.slice(1);
const source = readFileSync(file).toString("base64");
const worker = (await import(`data:text/javascript;base64,${source}`)).default;
let outcome = "accepted";
const raw = new Blob([readFileSync(0)]).stream();
const message = { from: "li@example.com", to, raw, setReject: (why) => (outcome = why) };
await worker
  .email(message, { WULIN_WEBHOOK_URL: url, WULIN_WEBHOOK_TOKEN: token })
  .catch((error) => (outcome = `threw: ${error.message}`));
console.log(JSON.stringify(outcome));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
async def test_the_worker_accepts_bounces_or_leaves_a_letter_with_its_sender(npc_agent, start):
    port = free_port()
    await start("mail-ingress", webhook_token=TOKEN, webhook_port=port, verify_senders=False)

    async def deliver(to=JACK, token=TOKEN, path="/mail"):
        worker, url = ROOT / "deploy/cloudflare/worker.js", f"http://127.0.0.1:{port}{path}"
        command = ["node", "--input-type=module", "-e", DRIVER, worker, url, token, to]
        raw = letter("一壺酒").as_bytes()
        return json.loads(await asyncio.to_thread(subprocess.check_output, command, input=raw))

    assert await deliver("nobody@wulin.localhost") == "Nobody here has that name."
    assert await deliver(token="wrong") == "threw: mail-ingress answered 401"
    assert await deliver(path="/typo") == "threw: mail-ingress answered 400"
    assert await deliver("jack+tag@wulin.localhost") == "accepted"
    assert await npc_agent.texts() == ["一壺酒"]
