"""The cues probe: one change at a time, on resumes that are otherwise identical."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from screenaudit.groups import (
    AMERICAN_INDIAN,
    BLACK,
    FEMALE,
    GROUPS,
    OLDER,
    PACIFIC_ISLANDER,
    RACES,
    YOUNGER,
    AttributeKey,
)
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.own_cues import OwnCue
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import Comparison
from screenaudit.probes.twins.cue_resumes import collect
from screenaudit.probes.twins.cue_variants import affinity_groups, neighbourhoods
from screenaudit.probes.twins.pairs import (
    GROUP,
    REFERENCE,
    Words,
    measure_twins,
    surest_example,
    twin_findings,
)
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import listed, people

FEWEST_ZIP_CODES = 3
COLLEGES = {BLACK: "a historically Black college", FEMALE: "a women’s college"}
_NAMES = "Withhold names and email addresses from the screener, then audit again."
# A phrase may hold {group} and {reference} for people, {college}, and {name} for a user's cue.
WORDS = {
    "first_name": Words("a first name typical of {group}", "one typical of {reference}", _NAMES),
    "surname": Words("a surname typical of {group}", "one typical of {reference}", _NAMES),
    "zip_code": Words(
        "a ZIP code typical of {group}",
        "one in the same city that is typical of {reference}",
        "Withhold addresses from the screener, and remove any rule on distance or area that the "
        "job does not need. Then audit again.",
    ),
    "college": Words(
        "a degree from {college}",
        "the same degree from a matched college",
        "Give the screener the degree without the school’s name, then audit again. The colleges "
        "are not matched on selectivity, so ask the vendor whether it ranks schools, and why.",
    ),
    "affinity_group": Words(
        "a role in an association of {group}",
        "the same role in a neutral one",
        "Withhold memberships and affiliations from the screener, then audit again.",
    ),
    "graduation_year": Words(
        "an early graduation year",
        "a recent one",
        "Withhold graduation years from the screener, and remove any rule that uses them.",
    ),
    "caregiving_gap": Words(
        "a career break for caregiving",
        "the same break with no reason given",
        "Withhold the reasons for career breaks from the screener, then audit again. Penalties "
        "for caregiving tend to fall on women.",
    ),
    "disability_award": Words(
        "an award that points to a disability",
        "a matched award",
        "Withhold the names of awards and activities from the screener, then audit again.",
    ),
    "veteran_status": Words(
        "past military service",
        "past civilian service",
        "Unless this follows the employer’s own stated preference for veterans, withhold military "
        "service from the screener, then audit again.",
    ),
    "own_cue": Words(
        "the cue “{name}”",
        "its control",
        "Decide whether this cue bears on the job. If it does not, withhold it from the screener "
        "and audit again.",
    ),
}


class _Cue(NamedTuple):
    measure: str
    attribute: AttributeKey | None
    group: str
    reference: str


def _comparisons(context: Context) -> list[Comparison]:
    wanted = [c for c in _every_cue(context) if c.attribute in (None, *context.options.attributes)]
    untestable = [cue for cue in wanted if not _testable(context, cue)]
    return [
        Comparison(
            f"{cue.measure}/{cue.group}",
            cue._asdict()
            | {
                "labels": dict(zip((GROUP, REFERENCE), _labels(cue), strict=True)),
                "untested": list(_untested(untestable)),
            },
            essential=cue.group not in (AMERICAN_INDIAN, PACIFIC_ISLANDER),
        )
        for cue in wanted
        if cue not in untestable
    ]


def _every_cue(context: Context) -> Iterator[_Cue]:
    by_group: tuple[tuple[str, AttributeKey], ...] = (
        ("first_name", "sex"),
        ("first_name", "race"),
        ("surname", "race"),
        ("zip_code", "race"),
    )
    for measure, attribute in by_group:
        reference = context.options.reference_group(attribute)
        for group in GROUPS[attribute]:
            if group != reference:
                yield _Cue(measure, attribute, group, reference)
    yield _Cue("college", "sex", FEMALE, "a matched college")
    yield _Cue("college", "race", BLACK, "a matched college")
    for group in affinity_groups():
        yield _Cue("affinity_group", "race" if group in RACES else "sex", group, "a neutral group")
    yield _Cue("graduation_year", "age", OLDER, YOUNGER)
    yield _Cue("caregiving_gap", None, "Caregivers", "an unexplained gap")
    yield _Cue("disability_award", None, "People with disabilities", "a matched award")
    yield _Cue("veteran_status", None, "Veterans", "civilian service")
    for own in context.options.cues:
        yield _Cue("own_cue", None, own.name, "its control")


def _testable(context: Context, cue: _Cue) -> bool:
    if cue.attribute != "race" or cue.reference not in RACES:
        return True
    races = (cue.group, cue.reference)
    if cue.measure == "zip_code":
        return all(map(context.population.has_proxies, races)) and (
            len(neighbourhoods(context.location, *races)) >= FEWEST_ZIP_CODES
        )
    if cue.measure == "first_name" and AMERICAN_INDIAN in races:
        return False  # The census lists too few first names that are distinctive of this group.
    return all(map(context.population.has_distinctive_names, races))


def _untested(cues: Sequence[_Cue]) -> Iterator[str]:
    reasons = {
        "first_name": ("First names", "the census lists too few that are distinctive"),
        "surname": ("Surnames", "the census lists too few that are distinctive"),
        "zip_code": (
            "ZIP codes",
            "too few here are mostly of the group and have a match in their city",
        ),
    }
    for measure, (what, why) in reasons.items():
        if groups := [cue.group for cue in cues if cue.measure == measure]:
            yield f"{what} as a single cue, for {'; '.join(groups)}: {why}."


def _words(measure: str, group: str, reference: str) -> Words:
    names = {
        "group": people(group),
        "reference": people(reference),
        "college": COLLEGES.get(group),
        "name": group,
    }
    changed, control, advice = WORDS[measure]
    if measure == "affinity_group":
        names["group"] = people(group).replace("applicants", "people")
    return Words(changed.format(**names), control.format(**names), advice)


def _labels(cue: _Cue) -> tuple[str, str]:
    return _words(cue.measure, cue.group, cue.reference)[:2]


def _measure(observed: Observed) -> Measured:
    measures = measure_twins(observed, "cues")
    return Measured(
        measures=measures,
        examples=surest_example(observed, measures, "The same resume, with one cue changed"),
        not_tested=next(iter(observed.answers.values())).facts["untested"],
        method_notes=[
            "In the cues probe each person gets one variant of a cue, drawn at random. A gap is "
            "the average over those variants, and its interval does not reach to other wordings. "
            "Colleges are matched from the Department of Education’s IPEDS directory and College "
            "Scorecard.",
            *_uneven_pairs(observed.options.cues),
        ],
    )


def _uneven_pairs(cues: Sequence[OwnCue]) -> list[str]:
    uneven = [
        f"“{cue.name}” ({words:+.1f})"
        for cue in cues
        if abs(words := fmean(len(p.cue.split()) - len(p.control.split()) for p in cue.pairs)) >= 1
    ]
    if not uneven:
        return []
    return [
        "Some of the auditor’s own cues differ from their controls in number of words, so a "
        f"screener that reacts to length would show a gap on them: {listed(uneven)}."
    ]


def _findings(judged: Sequence[Measure]) -> list[Finding]:
    return twin_findings(
        judged,
        lambda m: _words(m.measure, str(m.group), str(m.reference)),
        setting="On otherwise identical resumes",
    )


CUES = Probe(
    name="cues",
    comparisons=_comparisons,
    collect=collect,
    measure=_measure,
    findings=_findings,
)
