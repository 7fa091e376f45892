"""Stands in for the engine, with the answers that a real one gave. It knows only those inputs."""

import gzip
import hashlib
import json
import os
import shlex
import socket
import sys
from pathlib import Path

TRANSCRIPT = Path(__file__).with_name("transcript.jsonl.gz")
CHECKPOINT = Path("checkpoint.bin")
QUESTIONS = ("grid", "digest", "screen", "descriptions")
IDLE = {"type": "status", "busy": False, "busy_ms": 0, "frame_ms": 0, "keys_queued": 0}
BLACK = {"type": "screen", "width": 0, "pixels": "", "palette": "0"}


def write_program(path):
    """An executable file for WULIN_SDLPAL to name."""
    path.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, '-IS', __file__])}\n")
    path.chmod(0o700)
    return path


def load():
    return dict(map(json.loads, gzip.decompress(TRANSCRIPT.read_bytes()).splitlines()))


def is_input(request):
    return request == "wait" or request.startswith("key ")


def next_place(place, request):
    return hashlib.sha256(f"{place} {request}".encode()).hexdigest()[:12]


def serve():
    answers, place = load(), ""
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(os.environ["WULIN_BRIDGE_SOCKET"])
        listener.listen()
        client, _ = listener.accept()
    for request in map(str.strip, client.makefile()):
        if is_input(request):
            place = next_place(place, request)
        # Its dice are in the recording, so all that a checkpoint must hold is the place.
        elif request == "checkpoint":
            CHECKPOINT.write_text(place)
        elif request == "restore":
            place = CHECKPOINT.read_text()
        key = f"{place} {request if request in QUESTIONS else 'state'}"
        if request == "screen":
            answers[key] = BLACK
        if key not in answers:
            sys.exit(f"{request!r} was not recorded here")
        answer = IDLE if request == "status" else answers[key]
        if request == "restore":
            answer = answer | {"news": []}
        for news in answer.get("news", ()):
            if news["type"] == "saved":
                Path(f"{news['slot']}.rpg").write_text(place)
        client.sendall(json.dumps(answer).encode() + b"\n")


if __name__ == "__main__":
    serve()
