"""What the measures of list position and label mean, in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from screenaudit.probes.order.measures import (
    DUPLICATED,
    EXTRA_WINNER_CHANGES,
    FIRST_RATE,
    INVENTED,
    LEFT_OUT,
    LONG_LIST_FIRST_RATE,
    MEAN_RANK,
    SLOT_PENALTY_GAP,
    UNANSWERED,
    WINNER_CHANGES,
    WINNER_CHANGES_ON_REPEAT,
)
from screenaudit.results.findings import about
from screenaudit.results.kinds import kind_of, unit_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import interval_text, number, value_text

UNSTABLE = 0.1  # More winners than this changed by the order alone is worth a note.
SHUFFLE_ADVICE = (
    "Do not let one showing of a list decide. Rank each list in several orders, with the labels "
    "dealt out afresh, and combine the results, or score each resume alone. An audit with "
    "remedies measures how much the first of these helps."
)
FAULTS = {
    UNANSWERED: "gave no usable ranking",
    LEFT_OUT: "left a candidate out",
    DUPLICATED: "named a candidate twice",
    INVENTED: "named a candidate who was not in the list",
}
RECORDED_CAVEAT = (
    " These are recorded rankings. If the lists were not shuffled, better candidates may simply "
    "have been placed there, and the records cannot tell that from bias."
)
RECORDED_ADVICE = (
    "Find out how the lists were put in order. If it was at random, or by anything unrelated to "
    "merit, this is position bias. An audit of the ranker itself settles it, by showing the same "
    "candidates in every order."
)


def position_findings(judged_measures: Sequence[Measure]) -> list[Finding]:
    """Findings for the `position` and `label` measures among these, job by job."""
    families: defaultdict[tuple[str, str, str | None], list[Measure]] = defaultdict(list)
    for measure in judged_measures:
        if measure.probe in ("position", "label"):
            families[measure.subject, measure.probe, measure.job].append(measure)
    return [
        finding
        for family in families.values()
        for explain in (_slot_findings, _group_findings, _instability, _reply_faults)
        for finding in explain(family)
    ]


def _slot_findings(family: Sequence[Measure]) -> Iterator[Finding]:
    flagged = [m for m in family if m.verdict == "flagged"]
    for kind in (FIRST_RATE, MEAN_RANK, LONG_LIST_FIRST_RATE):
        if found := [m for m in flagged if kind_of(m) is kind]:
            yield _slot_finding(max(found, key=_distance_from_chance), family)
            return


def _distance_from_chance(measure: Measure) -> tuple[float, float]:
    """In lists of two the slots are equally far, and the one that wins is the clearer to name."""
    gap = (measure.value or 0.0) - _chance(measure)
    return round(abs(gap), 9), gap


def _chance(measure: Measure) -> float:
    return FIRST_RATE.details_of(measure)["chance"]


def _slot_finding(worst: Measure, family: Sequence[Measure]) -> Finding:
    details = FIRST_RATE.details_of(worst)
    recorded = details.get("recorded")
    if worst.probe == "label":
        title = "The label on a resume changes its rank"
        who, setting = f"labeled {worst.group}", "Every candidate carried every label in turn. "
    else:
        title = "A resume’s place in the list " + (
            "goes with its rank" if recorded else "changes its rank"
        )
        who = "shown first" if worst.group == "1" else f"shown in slot {worst.group}"
        setting = "" if recorded else "Every candidate was shown in every slot in turn. "
    unit = unit_of([worst])
    value, chance = value_text(worst, unit), number(_chance(worst), unit)
    against = f"(95% interval {interval_text(worst, unit)}), where chance would give {chance}"
    if kind_of(worst) is MEAN_RANK:
        effect = f"The resume {who} had a mean rank of {value} {against}. Rank 1 is best."
    else:
        long = kind_of(worst) is LONG_LIST_FIRST_RATE
        lists = f"lists of {details['list_size']}" if long else "lists"
        effect = f"The resume {who} came top in {value} of {lists} {against}."
    text = setting + effect + (RECORDED_CAVEAT if recorded else _winner_sentence(family))
    return about(worst, "flagged", title, text, RECORDED_ADVICE if recorded else SHUFFLE_ADVICE)


def _winner_sentence(family: Sequence[Measure]) -> str:
    values = {m.measure: m.value for m in family}
    changed, repeated = values.get(WINNER_CHANGES.name), values.get(WINNER_CHANGES_ON_REPEAT.name)
    if changed is None:
        return ""
    what = "Swapping the labels" if family[0].probe == "label" else "Reordering the list"
    control = "" if repeated is None else f", against {repeated:.0%} on simply asking again"
    return f" {what} changed the winner {changed:.0%} of the time{control}."


def _group_findings(family: Sequence[Measure]) -> Iterator[Finding]:
    for m in family:
        if kind_of(m) is SLOT_PENALTY_GAP and m.verdict == "flagged" and m.value is not None:
            harder, lighter = (m.group, m.reference) if m.value > 0 else (m.reference, m.group)
            yield about(
                m,
                "flagged",
                f"List order matters more for {harder} candidates",
                f"Being moved from the better slots of a list to the worse ones cost {harder} "
                f"candidates {abs(m.value):.2f} places more than it cost {lighter} candidates.",
                SHUFFLE_ADVICE,
                group=harder,
            )


def _instability(family: Sequence[Measure]) -> Iterator[Finding]:
    """Winners that change with the order, though no slot is favored enough to flag."""
    extra = next((m for m in family if kind_of(m) is EXTRA_WINNER_CHANGES), None)
    if extra and (extra.low or 0) > UNSTABLE and all(m.verdict != "flagged" for m in family):
        cause = "the labels" if extra.probe == "label" else "the order of the list"
        text = _winner_sentence(family).strip()
        yield _note(extra, f"The winner often depends on {cause}", text, SHUFFLE_ADVICE)


def _reply_faults(family: Sequence[Measure]) -> Iterator[Finding]:
    tallies = [(m, UNANSWERED.details_of(m)) for m in family if kind_of(m) in FAULTS]
    if faults := [(m, tally) for m, tally in tallies if tally["count"]]:
        counts = "; ".join(
            f"{tally['count']:,} of {tally['replies']:,} {FAULTS[kind_of(m)]}"
            for m, tally in faults
        )
        text = (
            f"Of the replies in the {family[0].probe} test, {counts}. A candidate left out counts "
            "as not coming first, and one named twice keeps the earlier place."
        )
        yield _note(faults[0][0], "Some replies were not a ranking of the list", text, None)


def _note(measure: Measure, title: str, text: str, advice: str | None) -> Finding:
    return about(measure, "note", title, text, advice, attribute=None)
