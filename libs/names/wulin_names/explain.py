"""Joining what the rules saw of a fighter with how its code behaved, in a reader's language."""

import msgspec

from wulin_names.languages import DEFAULT_LANGUAGE
from wulin_names.tables import names
from wulin_schemas.conduct import Conduct, Transcript
from wulin_schemas.report import Diagnosis, ExplainedFault, Report


def explain(
    report: Report,
    conduct: Conduct,
    transcript: Transcript | None = None,
    language: str = DEFAULT_LANGUAGE,
) -> Diagnosis:
    """Give the `transcript` only for the fighter's owner. Without it, a fault states its rule."""
    reasons = [
        *report.moves_blocked.by_reason,
        *report.casts_refused.by_reason,
        *report.queue_overflows.by_reason,
        *(reason for skill in report.skills.values() for reason in skill.misses_by_reason),
        *(fault.kind for fault in conduct.faults),
    ]
    rules = {reason: names(language).text("reason", reason) for reason in reasons}
    transcript = transcript or Transcript()
    messages = dict(enumerate(transcript.fault_messages))
    faults = [
        ExplainedFault(
            kind=fault.kind,
            frame=fault.frame,
            line=fault.line,
            count=fault.count,
            message=messages.get(place) or rules[fault.kind],
        )
        for place, fault in enumerate(conduct.faults)
    ]
    return Diagnosis(
        **msgspec.structs.asdict(report),
        faults=faults,
        decisions=conduct.decisions,
        steps=conduct.steps,
        peak_steps=conduct.peak_steps,
        console=list(transcript.console),
        console_cut=transcript.console_cut,
        rules=rules,
    )
