"""What the evidence of an audit of records holds, in words, for whoever sends or receives it."""

from collections.abc import Iterator

from screenaudit.records.evidence import Decisions
from screenaudit.results.wording import listed


def described(decisions: Decisions) -> Iterator[str]:
    applicants, notes = decisions.applicants, decisions.notes
    kept = [each.kept_as or each.noun for each in applicants.attributes.values()]
    kept.append("score" if decisions.has_rows and "score" in applicants.columns else "outcome")
    optional = {"job": applicants.job_names, "list": applicants.lists is not None}
    optional["slot"] = applicants.slots is not None
    kept += [name for name, present in optional.items() if present]
    counts = (
        f"counts of {applicants.people.sum():,} people by {listed([*kept, *applicants.features])}"
    )
    if notes.quarters:
        counts += ", the same by quarter with all jobs pooled"
    if not decisions.has_rows:
        yield (
            f"It holds the tables’ {counts}, and no row of the export. Like the report, it shows "
            "small categories, so post only the summary."
        )
        if notes.split:
            yield (
                "The causal split’s estimates cannot be recomputed without its rows, which go in "
                "only if the audit was asked to share them."
            )
        return
    yield f"It holds {counts}, and no name, ID, row order or other column."
    if alone := int((applicants.people == 1).sum()):
        yield (
            f"{alone:,} of those counts are 1. Someone who knows the rest about such a "
            "person could learn their outcome."
        )
