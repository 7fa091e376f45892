"""Reviewing the matches that a series or a gauntlet has played."""

import asyncio

from wulin_arena.review.match import findings_in
from wulin_arena.review.patterns import patterns
from wulin_arena.review.sample import Sample
from wulin_names.review import explain_patterns
from wulin_schemas.review import Patterns


async def review_sample(sample: Sample, language: str) -> Patterns:
    """In a thread, since it takes long enough to hold up a server's other requests."""
    return explain_patterns(
        await asyncio.to_thread(patterns, sample, map(findings_in, sample.to_review)), language
    )
