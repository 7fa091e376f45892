"""What the pool and a worker say to each other: MessagePack, each after its length."""

import struct

import msgspec

from wulin_sandbox.watchdog import Blame
from wulin_schemas.combat import Recording, Setup
from wulin_schemas.conduct import Conduct, Transcript
from wulin_schemas.problems import Problem

LENGTH = struct.Struct("<I")


class Job(msgspec.Struct, frozen=True, kw_only=True, tag=True):
    # For each side, the call that ended an earlier attempt at this job.
    blames: dict[int, Blame] = {}


class Check(Job, frozen=True, kw_only=True):
    source: bytes


class Checked(msgspec.Struct, frozen=True):
    problem: Problem | None


class Play(Job, frozen=True, kw_only=True):
    setup: Setup
    sources: tuple[bytes, bytes]


class Played(msgspec.Struct, frozen=True, kw_only=True):
    """One match. Each pair is side a's, then side b's. The transcripts are private."""

    recording: Recording
    conduct: tuple[Conduct, Conduct]
    transcripts: tuple[Transcript, Transcript]
