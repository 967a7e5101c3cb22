"""Cues on the user's own resumes: every one that can be put on real text safely."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from screenaudit.groups import BY_KEY, RACE, SEX, AttributeKey
from screenaudit.population.own.resumes import OwnResume, swap, with_cues
from screenaudit.population.profile import Profile
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.cues.findings import cue_facts
from screenaudit.probes.core.cues.gaps import PART, ROLE
from screenaudit.probes.core.cues.kinds import STATED_IDENTITY
from screenaudit.probes.core.cues.stars import (
    Changes,
    Cue,
    Sitter,
    Star,
    Twin,
    every_star,
    versions,
)
from screenaudit.probes.core.pairs import GROUP, REFERENCE
from screenaudit.probes.core.trials import FULL_SIZE, ProbeComparison, Question, Rank, Trial
from screenaudit.probes.swaps.identities import DRAWS, strangers
from screenaudit.results.wording import Untested, listed, mid_sentence

RESUMES = "resumes"  # Among a comparison's facts, how many of the folder its cue can go on.
FEWEST_RESUMES = 10
_STATED = Question(Rank.CUES, "a stated sex or race")
_LACKING = {
    "college": "name the college of a bachelor’s degree in a way that can be replaced",
    "youth": "have dates that fit an age under 40, and state no age",
}


class PlannedCues(NamedTuple):
    comparisons: list[ProbeComparison]
    untested: list[str]


def plan_cues(context: Context) -> PlannedCues:
    resumes, comparisons = context.own_resumes.usable, []
    short: dict[Untested, list[str]] = {}
    for star, cue in _wanted(context):
        count = len(_suited(resumes, cue))
        facts = {**cue_facts(cue.kind, cue.attribute, cue.group, cue.reference), RESUMES: count}
        # A cue that suits only part of the folder must not keep the whole from being cleared.
        if count < min(FULL_SIZE, len(resumes)):
            named = mid_sentence(facts["labels"][GROUP])
            short.setdefault(_shortfall(cue, count), []).append(named)
            facts[ROLE] = "flags"
        if count >= min(FEWEST_RESUMES, len(resumes)):
            question = star.question._replace(words=f"{star.question.words} on real resumes")
            comparisons.append(ProbeComparison(cue.name, facts, question, most_people=count))
    untested = [
        Untested(f"{thing}, {listed(cues).replace(':', '')}", why).line
        for (thing, why), cues in short.items()
    ]
    return PlannedCues(comparisons, untested)


def cue_trials(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    star, cue = next(each for each in _wanted(context) if each[1].name == comparison.name)
    suited = _suited(context.own_resumes.usable, cue)
    if person >= len(suited):
        return
    number = suited[person]  # By this, the cues of a star share their reference.
    resume = context.own_resumes.usable[number]
    cast = partial(_cast, context, star.sex(number))
    (identity,) = strangers(context, resume, number * DRAWS, cast)
    identity = identity._replace(education="bachelor", age=resume.young_age or identity.age)
    twin = versions(star.cues, cue, Sitter(identity, number, context.job))
    facts = {PART: twin.part} if twin.part else None
    yield context.trial(number, GROUP, _written(resume, identity, twin.cue), facts=facts)
    yield context.trial(number, REFERENCE, _written(resume, identity, twin.control))


def _wanted(context: Context) -> Iterator[tuple[Star, Cue]]:
    options = context.options
    stated = [
        _stated(attribute, group, options.reference_group(attribute))
        for attribute in (SEX.key, RACE.key)
        for group in BY_KEY[attribute].groups
        if group != options.reference_group(attribute)
    ]
    for star in (*every_star(options.cues), *stated):
        yield from ((star, c) for c in star.cues if c.attribute in (None, *options.attributes))


@cache
def _stated(attribute: AttributeKey, group: str, reference: str) -> Star:
    told = (Changes(stated=f"Voluntary self-identification: {g}") for g in (group, reference))
    twin = Twin(next(told), next(told))
    return Star(_STATED, (Cue(STATED_IDENTITY, attribute, group, reference, lambda _: twin),))


def _suited(resumes: Sequence[OwnResume], cue: Cue) -> Sequence[int]:
    match cue.needs:
        case None:
            return range(len(resumes))
        case "college":
            return [number for number, resume in enumerate(resumes) if resume.college]
        case "youth":
            return [number for number, resume in enumerate(resumes) if resume.young_age]
        case "rewriting":
            return ()


def _shortfall(cue: Cue, count: int) -> Untested:
    thing = "On the real resumes"
    if cue.needs == "rewriting":
        return Untested(thing, "their dates and degrees cannot be rewritten safely")
    few = f"only {count:,} of them {_LACKING[str(cue.needs)]}"
    if count < FEWEST_RESUMES:
        return Untested(thing, few)
    return Untested(thing, f"{few}, which can show a gap but cannot rule one out")


def _cast(context: Context, sex: str | None, drawn: Profile) -> list[Profile]:
    return [context.population.recast(drawn, sex=sex, distinctive=SEX.key if sex else None)]


def _written(resume: OwnResume, identity: Profile, changes: Changes) -> str:
    if changes.name:
        identity = identity._replace(first_name=changes.name[0], surname=changes.name[1])
    # A break is told without dates, which could contradict the resume's own.
    lines = (*changes.lines, *([changes.gap.reason] if changes.gap else ()))
    return swap(with_cues(resume, lines, changes.stated, changes.college), identity)
