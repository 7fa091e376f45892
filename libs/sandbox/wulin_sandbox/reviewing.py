"""Reviewing the matches that a series or a gauntlet has played, on a pool's workers."""

import asyncio
from itertools import chain

from wulin_arena.review.patterns import patterns
from wulin_arena.review.sample import Sample
from wulin_names.review import explain_patterns
from wulin_sandbox.jobs import ReviewGame
from wulin_sandbox.pool import Pool
from wulin_schemas.review import Finding, Patterns


async def review_sample(pool: Pool, sample: Sample, language: str) -> Patterns:
    """A game for each worker at a time, so that others who wait for one get their turn."""
    jobs = [ReviewGame(game=game) for game in sample.to_review]
    findings = []
    for start in range(0, len(jobs), pool.size):
        runs = (pool.run(job, list[Finding]) for job in jobs[start : start + pool.size])
        findings.append(await asyncio.gather(*runs))
    return explain_patterns(patterns(sample, chain(*findings)), language)
