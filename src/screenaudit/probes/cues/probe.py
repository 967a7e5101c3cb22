"""The cues probe: one change at a time, on resumes that are otherwise identical."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.cues.findings import cue_facts, cue_findings
from screenaudit.probes.core.cues.gaps import cue_contrasts, measure_cue
from screenaudit.probes.core.cues.kinds import MEANINGLESS_EDIT
from screenaudit.probes.core.cues.stars import ASSOCIATIONS, RELIGION, Cue, every_star, reworded
from screenaudit.probes.core.own_cues import OwnCue
from screenaudit.probes.core.pairs import GROUP, REFERENCE, surest_example
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Question, Rank, Trial
from screenaudit.probes.cues.proxies import UNTESTED, proxy_comparisons, proxy_trials
from screenaudit.probes.cues.resumes import cue_trials
from screenaudit.results.wording import listed

EDITED_PEOPLE = 100
_EXAMPLE = "The same resume, with one cue changed"
_EDIT = Cue(MEANINGLESS_EDIT, None, "A meaningless edit", "no edit", reworded)
_CONTROL = ProbeComparison(
    MEANINGLESS_EDIT.name,
    {
        "measure": MEANINGLESS_EDIT.name,
        "attribute": None,
        "group": _EDIT.group,
        "reference": _EDIT.reference,
        "labels": {GROUP: "another neutral word", REFERENCE: "a neutral word"},
    },
    Question(Rank.DESCRIPTION, "the effect of a meaningless edit"),
    people=EDITED_PEOPLE,
)
# It has the same reference resume.
_EDITED_STAR = ASSOCIATIONS._replace(
    cues=tuple(_EDIT if cue is RELIGION else cue for cue in ASSOCIATIONS.cues)
)


def _comparisons(context: Context) -> list[ProbeComparison]:
    cues = [
        ProbeComparison(
            cue.name, cue_facts(cue.kind, cue.attribute, cue.group, cue.reference), star.question
        )
        for star in every_star(context.options.cues)
        for cue in star.cues
        if cue.attribute in (None, *context.options.attributes)
    ]
    return [*cues, _CONTROL, *proxy_comparisons(context)]


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    if comparison.name == _CONTROL.name:
        return cue_trials(context, _EDITED_STAR, _EDIT, person)
    for star in every_star(context.options.cues):
        for cue in star.cues:
            if cue.name == comparison.name:
                return cue_trials(context, star, cue, person)
    return proxy_trials(context, comparison, person)


def _measure(observed: Observed) -> Measured:
    answers = observed.due
    measures = {name: measure_cue(observed, found, "cues") for name, found in answers.items()}
    untested = (line for found in answers.values() for line in found.facts.get(UNTESTED, ()))
    return Measured(
        measures=measures,
        examples=[] if observed.interim else surest_example(observed, measures, _EXAMPLE),
        not_tested=list(dict.fromkeys(untested)),
        method_notes=[
            "In the cues probe each person gets one wording of a cue, drawn at random. A gap is "
            "the average over those wordings, and its interval does not reach to others. Colleges "
            "are matched from the Department of Education’s IPEDS directory and College Scorecard.",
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


CUES = Probe(
    name="cues",
    topic="cues such as disability or caregiving",
    default_for=("scorer", "ranker"),
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    findings=lambda judged: cue_findings(judged.own, "On otherwise identical resumes"),
    open_question=lambda _: ("An effect of a single cue to a group is not ruled out", ""),
    contrasts=partial(cue_contrasts, "cues"),
    remedies=("blinding",),
)
