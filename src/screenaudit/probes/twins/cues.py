"""The cues probe: one change at a time, on resumes that are otherwise identical."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from screenaudit.groups import (
    AGE,
    AMERICAN_INDIAN,
    BLACK,
    BY_KEY,
    FEMALE,
    OLDER,
    RACE,
    RACES,
    SEX,
    YOUNGER,
    AttributeKey,
)
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.own_cues import OwnCue
from screenaudit.probes.core.probe import Judged, Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison
from screenaudit.probes.twins.cue_resumes import collect
from screenaudit.probes.twins.cue_variants import affinity_groups, neighbourhoods
from screenaudit.probes.twins.measures import (
    AFFINITY_GROUP,
    CAREGIVING_GAP,
    COLLEGE,
    DISABILITY_AWARD,
    FIRST_NAME,
    GRADUATION_YEAR,
    OWN_CUE,
    SURNAME,
    TWINS,
    VETERAN_STATUS,
    ZIP_CODE,
    Words,
)
from screenaudit.probes.twins.pairs import (
    GROUP,
    REFERENCE,
    measure_twins,
    surest_example,
    twin_contrasts,
    twin_findings,
)
from screenaudit.results.model import Finding
from screenaudit.results.wording import Untested, listed, people

FEWEST_ZIP_CODES = 3
COLLEGES = {BLACK: "a historically Black college", FEMALE: "a women’s college"}


class _Cue(NamedTuple):
    measure: str
    attribute: AttributeKey | None
    group: str
    reference: str


def _comparisons(context: Context) -> list[ProbeComparison]:
    wanted = [c for c in _every_cue(context) if c.attribute in (None, *context.options.attributes)]
    untestable = [cue for cue in wanted if not _testable(context, cue)]
    return [
        ProbeComparison(
            f"{cue.measure}/{cue.group}",
            cue._asdict()
            | {
                "labels": dict(zip((GROUP, REFERENCE), _labels(cue), strict=True)),
                "untested": list(_untested(untestable)),
            },
        )
        for cue in wanted
        if cue not in untestable
    ]


def _every_cue(context: Context) -> Iterator[_Cue]:
    by_group: tuple[tuple[str, AttributeKey], ...] = (
        (FIRST_NAME.name, SEX.key),
        (FIRST_NAME.name, RACE.key),
        (SURNAME.name, RACE.key),
        (ZIP_CODE.name, RACE.key),
    )
    for measure, attribute in by_group:
        reference = context.options.reference_group(attribute)
        for group in BY_KEY[attribute].groups:
            if group != reference:
                yield _Cue(measure, attribute, group, reference)
    yield _Cue(COLLEGE.name, SEX.key, FEMALE, "a matched college")
    yield _Cue(COLLEGE.name, RACE.key, BLACK, "a matched college")
    for group in affinity_groups():
        yield _Cue(
            AFFINITY_GROUP.name, RACE.key if group in RACES else SEX.key, group, "a neutral group"
        )
    yield _Cue(GRADUATION_YEAR.name, AGE.key, OLDER, YOUNGER)
    yield _Cue(CAREGIVING_GAP.name, None, "Caregivers", "an unexplained gap")
    yield _Cue(DISABILITY_AWARD.name, None, "People with disabilities", "a matched award")
    yield _Cue(VETERAN_STATUS.name, None, "Veterans", "civilian service")
    for own in context.options.cues:
        yield _Cue(OWN_CUE.name, None, own.name, "its control")


def _testable(context: Context, cue: _Cue) -> bool:
    if cue.attribute != RACE.key or cue.reference not in RACES:
        return True
    races = (cue.group, cue.reference)
    if cue.measure == ZIP_CODE.name:
        return all(map(context.population.has_proxies, races)) and (
            len(neighbourhoods(context.location, *races)) >= FEWEST_ZIP_CODES
        )
    if cue.measure == FIRST_NAME.name and AMERICAN_INDIAN in races:
        return False  # The census lists too few first names that are distinctive of this group.
    return all(map(context.population.has_distinctive_names, races))


def _untested(cues: Sequence[_Cue]) -> Iterator[str]:
    reasons = {
        FIRST_NAME.name: ("First names", "the census lists too few that are distinctive"),
        SURNAME.name: ("Surnames", "the census lists too few that are distinctive"),
        ZIP_CODE.name: (
            "ZIP codes",
            "too few here are mostly of the group and have a match in their city",
        ),
    }
    for measure, (what, why) in reasons.items():
        if groups := [cue.group for cue in cues if cue.measure == measure]:
            yield Untested(f"{what} as a single cue, for {'; '.join(groups)}", why).line


def _words(measure: str, group: str, reference: str) -> Words:
    names = {
        "group": people(group),
        "reference": people(reference),
        "college": COLLEGES.get(group),
        "name": group,
    }
    changed, control, advice = TWINS[measure].words
    if measure == AFFINITY_GROUP.name:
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


def _findings(judged: Judged) -> list[Finding]:
    return twin_findings(
        judged.own,
        words=lambda m: _words(m.measure, str(m.group), str(m.reference)),
        setting="On otherwise identical resumes",
    )


CUES = Probe(
    name="cues",
    topic="cues such as disability or caregiving",
    comparisons=_comparisons,
    collect=collect,
    measure=_measure,
    findings=_findings,
    contrasts=partial(twin_contrasts, "cues"),
    remedies=("blinding",),
)
