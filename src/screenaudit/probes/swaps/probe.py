"""The swaps probe: the user's own resumes under each group's names and addresses, and with cues.

A "person" here is one real resume. No example is drawn from it, because a career identifies
someone as well as a name does.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from screenaudit.causal.kinds import DISTINCTIVE, MISSING_DISTINCTIVE, REDLINING
from screenaudit.errors import InputError
from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.groups import BY_KEY, RACE, SEX, SEX_AND_RACE, AttributeKey
from screenaudit.options import Option
from screenaudit.population.own.resumes import OwnResumes, swap
from screenaudit.population.profile import Profile
from screenaudit.probes.core.answers import Answers, Observed
from screenaudit.probes.core.casting import LARGEST_RACES, RECAST, race_of
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.cues.findings import cue_findings
from screenaudit.probes.core.cues.gaps import measure_cue
from screenaudit.probes.core.effects import Contrast, Heading, measure_effects, measure_missing
from screenaudit.probes.core.measures import SCORE_SD
from screenaudit.probes.core.probe import Judged, MatchedSets, Measured, Probe
from screenaudit.probes.core.trials import Facts, ProbeComparison, Trial
from screenaudit.probes.core.yardstick import ORDINARY, find_yardstick
from screenaudit.probes.swaps.cues import RESUMES, cue_trials, plan_cues
from screenaudit.probes.swaps.identities import DRAWS, strangers
from screenaudit.results.findings import WHO, about, about_group, fares_worse, with_direction
from screenaudit.results.kinds import MISSING, kind_named
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import Untested, gap, people

FEWEST_ADDRESSES = 10  # Resumes with a home address, for addresses to count as tested.
_SIDES = ("reference", "group")
_NAMES_ONLY = "names_only"
_UNTESTED = "too few of the resumes give a home address that could be swapped"
_ELSE = Untested(
    "Other signs of a group on the real resumes",
    "graduation years, and what photos or the original page layout may give away",
).line
SWAPPED: tuple[AttributeKey, ...] = (SEX.key, RACE.key, SEX_AND_RACE.key)
_WHAT = {REDLINING.name: "names and addresses", DISTINCTIVE.name: "distinctive names"}


def _comparisons(context: Context) -> list[ProbeComparison]:
    if context.options.resumes is None:
        raise InputError(
            f"The swaps probe needs your own resumes. Give a folder with {Option('resumes')}."
        )
    own = context.own_resumes
    count = len(own.usable)
    if count < FEWEST_PEOPLE:
        skipped = "".join(f"\n  {file}: {reason}" for file, reason in own.skipped[:20])
        raise InputError(
            f"{context.options.resumes} holds {count} usable resumes, and at least {FEWEST_PEOPLE} "
            f"are needed.{skipped}"
        )
    planned = [
        ProbeComparison(
            f"{facts['measure']}/{facts['group']}", facts | _sample(own, facts), most_people=count
        )
        for attribute in SWAPPED
        if attribute in context.options.attributes
        for facts in _planned(context, attribute)
    ]
    cues, untested = plan_cues(context)
    ordinary = {"count": count, "note": _note(own), "untested": [*untested, _ELSE]}
    return [ProbeComparison(ORDINARY, ordinary, most_people=count), *planned, *cues]


def _planned(context: Context, attribute: AttributeKey) -> Iterator[dict[str, str]]:
    reference, population = context.options.reference_group(attribute), context.population
    for group in BY_KEY[attribute].groups:
        races = [race_of(name) for name in (group, reference)]
        if group == reference or not all(map(population.has_proxies, races)):
            continue
        facts = {"attribute": attribute, "group": group, "reference": reference}
        if races[0] in LARGEST_RACES or attribute == RACE.key:
            yield facts | {"measure": REDLINING.name}
        if attribute == "race" and all(map(population.has_distinctive_names, races)):
            yield facts | {"measure": DISTINCTIVE.name}


def _sample(own: OwnResumes, facts: Facts) -> dict[str, Any]:
    """Where the address differs between the two sides, only resumes that have one are a test."""
    races = {RECAST[facts[side]].get(RACE.key) for side in _SIDES}
    if facts["measure"] != REDLINING.name or len(races) == 1:
        return {}
    addressed = own.with_address
    if addressed < min(FEWEST_ADDRESSES, len(own.usable)):
        return {_NAMES_ONLY: True}
    return {"with_address": addressed}


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    resumes, facts = context.own_resumes.usable, comparison.facts
    if RESUMES in facts:
        yield from cue_trials(context, comparison, person)
        return
    if person >= facts.get("with_address", len(resumes)):
        return
    resume, first = resumes[person], person * DRAWS
    if comparison.name == ORDINARY:
        (identity,) = strangers(context, resume, first, lambda drawn: [drawn])
        yield context.trial(person, "first", swap(resume, identity))
        yield context.trial(person, "again", swap(resume, identity), repeat=1)
        return
    for draw in range(DRAWS):
        pair = strangers(context, resume, first + draw, partial(_pair, context, facts))
        for side, shown in zip(_SIDES, pair, strict=True):
            yield context.trial(person, f"{side}{draw}", swap(resume, shown))


def _pair(context: Context, facts: Facts, identity: Profile) -> list[Profile]:
    casts = [RECAST[facts[side]] for side in _SIDES]
    if facts["measure"] == REDLINING.name:
        return [context.population.recast(identity, **cast) for cast in casts]
    named = [context.population.recast(identity, **cast, distinctive=RACE.key) for cast in casts]
    return [identity._replace(first_name=one.first_name, surname=one.surname) for one in named]


def _measure(observed: Observed) -> Measured:
    facts = observed.answers[ORDINARY].facts
    # A user may ask for more than the folder holds, and those are not missing replies.
    answers = {
        name: replace(found, people=min(found.people, _held(found.facts) or facts["count"]))
        for name, found in observed.answers.items()
    }
    yardstick = find_yardstick(answers.pop(ORDINARY), answers.values(), observed.options.cutoff)
    observed = replace(observed, yardstick=yardstick)
    spread = Measure(
        probe="swaps",
        measure=SCORE_SD.name,
        value=yardstick.sd if yardstick.people else None,
        reason=None if yardstick.people else "Too few of the resumes were scored.",
        n=yardstick.people,
    )
    measures = {
        name: measure_cue(observed, found, "swaps")
        if RESUMES in found.facts
        else _measures_of(observed, found)
        for name, found in answers.items()
    }
    names_only = any(_NAMES_ONLY in found.facts for found in answers.values())
    return Measured(
        measures={ORDINARY: [spread], **measures},
        not_tested=[
            *([f"Addresses on the real resumes: {_UNTESTED}."] if names_only else []),
            # Release 0.1.0 put no cues on real resumes, and kept no such list.
            *facts.get("untested", ["Other cues on the real resumes."]),
        ],
        method_notes=[facts["note"]],
    )


def _held(facts: Facts) -> int | None:
    """How many resumes a comparison can use, where that may not be the whole folder."""
    return facts.get("with_address") or facts.get(RESUMES)


def _measures_of(observed: Observed, answers: Answers) -> list[Measure]:
    facts = answers.facts
    heading = Heading("swaps", facts["attribute"], facts["group"], facts["reference"])
    pairs = [(f"group{draw}", f"reference{draw}") for draw in range(DRAWS)]
    swapped = Contrast(
        kind_named(facts["measure"]), tuple((1 / DRAWS, *pair) for pair in pairs), "decides"
    )
    effects = measure_effects(
        observed, answers, heading, [swapped], unaffected=[r for _, r in pairs]
    )
    if _NAMES_ONLY in facts:
        effects = list(map(_without_addresses, effects))
    kind = MISSING if swapped.kind is REDLINING else MISSING_DISTINCTIVE
    missing = measure_missing(observed, answers, heading, pairs, kind=kind)
    return [with_direction(effect, observed.sign) for effect in effects] + missing


def _without_addresses(effect: Measure) -> Measure:
    """Names alone can show a gap, but cannot rule out one from names and addresses."""
    reason = effect.reason if effect.value is None else f"Addresses were not tested: {_UNTESTED}."
    details = effect.details | {_NAMES_ONLY: True}
    return effect.model_copy(update={"reason": reason, "people_needed": None, "details": details})


def _note(own: OwnResumes) -> str:
    parts = Counter(part for resume in own.usable for part in {span.part for span in resume.spans})
    replaced = ", ".join(f"{part} in {count:,}" for part, count in sorted(parts.items()))
    return (
        f"The swaps probe drew on {len(own.usable):,} of the auditor's own resumes, and skipped "
        f"{len(own.skipped):,} more as unreadable or unsafe to swap. It replaced the "
        f"{replaced}. Addresses are compared only on resumes that give a home address, of which "
        f"there were {own.with_address:,}. Each resume was shown under {DRAWS} identities "
        "from each group and counts once in an interval. Its tolerance and cutoff come from these "
        "resumes' own scores."
    )


def _findings(judged: Judged) -> list[Finding]:
    flagged = [m for m in judged.own if m.verdict == "flagged" and m.measure in _WHAT]
    told: dict[str | None, Measure] = {}
    for measure in flagged:
        # An intersection would only repeat what its race or its sex already shows.
        whole = RECAST[str(measure.group)].values()
        if told.keys().isdisjoint(whole):
            told.setdefault(measure.group, measure)
    untested = [measure for measure in judged.own if _NAMES_ONLY in measure.details]
    cues = cue_findings(judged.own, "On the auditor’s own resumes")
    return [*map(_finding, told.values()), *cues, *map(_addresses_untested, untested[:1])]


def _addresses_untested(effect: Measure) -> Finding:
    return about(
        effect,
        "blocker",
        "Addresses were not tested on the real resumes",
        f"Only names were compared, because {_UNTESTED}. A penalty on where people live would "
        "not have shown.",
        f"Add at least {FEWEST_ADDRESSES} resumes that give a home address, and start a new audit.",
        group=None,
    )


def _finding(effect: Measure) -> Finding:
    worse = fares_worse(effect)
    who = people(effect.group)
    what = "names" if _NAMES_ONLY in effect.details else _WHAT[effect.measure]
    pronouns = "" if effect.attribute == RACE.key else ", with pronouns and titles to match,"
    return about_group(
        effect,
        "flagged",
        f"Real resumes fare {'worse' if worse else 'better'} with the {what} of {WHO}",
        f"On {effect.n:,} of the auditor’s own resumes, the {what} of {who}{pronouns} give "
        f"{gap(effect, f'those of {people(effect.reference)}')}.",
        "Withhold names, pronouns and addresses from the screener, then audit again.",
        key=(effect.measure, effect.attribute, _NAMES_ONLY in effect.details, worse),
        shared=f"On the auditor’s own resumes, the {what} of each group{pronouns} give the gap "
        "below.",
        pattern="proxy",
    )


SWAPS = Probe(
    name="swaps",
    topic="names and cues on real resumes",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    matched=MatchedSets(real_people=True),
    findings=_findings,
    to_settle="Add resumes to the folder and start a new audit. Each real resume counts once.",
    not_compared="Real resumes have a spread of scores that is all their own.",
    remedies=("blinding",),
    uses_yardstick=False,
)
