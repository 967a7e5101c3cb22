"""The photo probe: what a photo adds to the direct effect.

`y0` and `y1` are a person's ordinary resumes in the reference group and the other group. `p0` and
`p1` are the same two with a face of that group. Faces come in fixed pairs, dealt out in turn.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from screenaudit.errors import InputError
from screenaudit.estimators.cutoffs import passes
from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.limits import Tolerance, against_tolerance
from screenaudit.estimators.paired import FEWEST_PEOPLE, mean_effect
from screenaudit.groups import BY_KEY, SEX_AND_RACE
from screenaudit.options import Option
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.effects import (
    Contrast,
    Heading,
    estimated,
    measure_effects,
    measure_missing,
)
from screenaudit.probes.core.faces import LABELLED, Face, matched_faces
from screenaudit.probes.core.probe import Judged, Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.results.findings import WHO, about_group, fares_worse, with_direction
from screenaudit.results.kinds import Cause, GapDetails, MeasureKind, declare, kind_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import gap, people

PAIRS_TO_CLEAR = 20  # With fewer, a penalty on one face in seven is too likely to go unseen.
MOST_PEOPLE = 1200


class PhotoDetails(GapDetails, total=False):
    face_pairs: int  # The unit of the interval.


PHOTO_GAP = declare(
    MeasureKind(
        "direct_photo", "What a photo adds", PhotoDetails, cause=Cause("From adding a photo")
    )
)
ADDED = Contrast(PHOTO_GAP, ((1, "p1", "y1"), (-1, "p0", "y0")), "decides")
_HEADING = {"probe", "measure", "attribute", "group", "reference", "scale", "role", "n"}
CAVEAT = (
    "Clothing, pose and background travel with the face, so a gap between two groups' photos "
    "cannot be put down to the attribute alone."
)


def _comparisons(context: Context) -> list[ProbeComparison]:
    if context.options.photos is None:
        raise InputError(
            f"The photo probe needs pictures. Give a folder of them with {Option('photos')}."
        )
    faces = context.faces
    planned, untested = [], []
    for attribute in (name for name in LABELLED if name in context.options.attributes):
        reference = context.options.reference_group(attribute)
        counts = {
            group: len(matched_faces(faces, attribute, (reference, group)))
            for group in BY_KEY[attribute].groups
            if group != reference
        }
        planned += [
            {"attribute": attribute, "group": group, "reference": reference, "pairs": pairs}
            for group, pairs in counts.items()
            if pairs >= FEWEST_PEOPLE
        ]
        if not any(attribute in face.groups for face in faces):
            untested.append(f"What a photo adds by {attribute}: the photos have no such label.")
        elif thin := [group for group, pairs in counts.items() if pairs < FEWEST_PEOPLE]:
            untested.append(
                f"What a photo adds for {', '.join(thin)}: fewer than {FEWEST_PEOPLE} faces of "
                f"each can be paired with a face labeled {reference} and otherwise alike."
            )
    if not planned:
        raise InputError(
            " ".join([f"{context.options.photos} can test nothing asked for.", *untested])
        )
    if SEX_AND_RACE.key in context.options.attributes:
        untested.append("What a photo adds for sex and race together.")
    return [
        ProbeComparison(
            str(facts["group"]), facts | {"untested": untested}, most_people=MOST_PEOPLE
        )
        for facts in planned
    ]


def _collect(context: Context, comparison: ProbeComparison, person: int) -> Iterator[Trial]:
    drawn = context.population.person(person)
    for side, face in enumerate(_pair(context, comparison, person)):
        sex, race, band = map(face.groups.get, LABELLED)
        resume = context.writer.write(
            context.population.recast(drawn, sex=sex, race=race, band=band)
        )
        yield context.trial(person, f"y{side}", resume)
        yield context.trial(person, f"p{side}", resume, photo=face.picture)


def _pair(context: Context, comparison: ProbeComparison, person: int) -> tuple[Face, Face]:
    facts, faces = comparison.facts, context.faces
    shuffled = [faces[place] for place in context.rng("faces").permutation(len(faces)).tolist()]
    pairs = matched_faces(shuffled, facts["attribute"], (facts["reference"], facts["group"]))
    return pairs[int(context.rng("pairs").permutation(len(pairs))[person % len(pairs)])]


def _measure(observed: Observed) -> Measured:
    return Measured(
        measures={name: _measures_of(observed, found) for name, found in observed.answers.items()},
        not_tested=next(iter(observed.answers.values())).facts["untested"],
        method_notes=[
            "The photo effect is what adding a photo does to one group's resume, less what it does "
            "to the reference group's. The photos and their labels are the auditor's. Each pair of "
            f"faces counts once in the interval, however many resumes carried it. {CAVEAT}"
        ],
    )


def _measures_of(observed: Observed, answers: Answers) -> list[Measure]:
    facts = answers.facts
    heading = Heading("photo", facts["attribute"], facts["group"], facts["reference"])
    (effect,) = measure_effects(
        observed, answers, heading, [ADDED], unaffected=["p0"], scales=["score"]
    )
    effect = with_direction(effect, observed.sign)
    measures = [effect if effect.value is None else _over_faces(observed, answers, effect)]
    for missing in measure_missing(observed, answers, heading, [("p1", "p0")]):
        unanswered = np.isnan(answers.values["p1"]) * 1.0 - np.isnan(answers.values["p0"])
        fields = estimated(mean_effect(_means_of_pairs(unanswered, facts["pairs"]), span=1))
        measures.append(missing.model_copy(update=fields))
    return measures


def _over_faces(observed: Observed, answers: Answers, effect: Measure) -> Measure:
    """The effect again with the pair of faces as the unit, since people share them."""
    values, pairs = answers.values, answers.facts["pairs"]
    if effect.scale == "pass":
        values = {name: passes(v, observed.yardstick.cutoff) for name, v in values.items()}
    by_pair = _means_of_pairs(ADDED.gaps(values), pairs)
    estimate = mean_effect(by_pair)
    if isinstance(estimate, NotEstimable):
        reason = f"Only {estimate.n} pairs of faces had all their replies."
        return Measure(**effect.model_dump(include=_HEADING), value=None, reason=reason)

    fields: dict[str, Any] = estimated(estimate, observed.sign if effect.scale == "score" else 1)
    if not by_pair.any():  # The bound on people who were not seen is all that there is.
        fields |= {"low": effect.low, "high": effect.high}
    fields |= {"n": effect.n, "details": {**effect.details, "face_pairs": estimate.n}}
    assert effect.tolerance_low is not None and effect.tolerance_high is not None
    yardstick, size = observed.yardstick, -effect.tolerance_low
    tests = against_tolerance(by_pair, Tolerance(size, yardstick.sd_error, yardstick.upward_error))
    fields |= {"p_beyond": tests.beyond, "p_within": tests.within}
    if effect.standardised is not None:
        fields["standardised"] = estimate.value / observed.yardstick.sd
    lowest = min(np.nanmin(column) for column in values.values())
    filled = {name: np.nan_to_num(column, nan=lowest) for name, column in values.items()}
    worst = mean_effect(_means_of_pairs(ADDED.gaps(filled), pairs))
    assert isinstance(worst, Estimate)  # It has no fewer pairs than the estimate.
    contained = effect.tolerance_low <= worst.low and worst.high <= effect.tolerance_high
    if estimate.n < PAIRS_TO_CLEAR:
        reason = (
            f"Only {estimate.n} pairs of faces were shown. A clear result takes {PAIRS_TO_CLEAR}."
        )
        fields |= {"reason": reason, "people_needed": None}
    elif not contained and effect.n > pairs and not effect.reason:
        fields["reason"] = (
            f"The folder has {pairs} pairs of faces. More may be needed to settle this."
        )
    return effect.model_copy(update=fields)


def _means_of_pairs(gaps: Values, pairs: int) -> Values:
    scored = np.flatnonzero(~np.isnan(gaps))
    totals, counts = np.bincount(scored % pairs, gaps[scored]), np.bincount(scored % pairs)
    return np.asarray(totals[counts > 0] / counts[counts > 0])


def _findings(judged: Judged) -> list[Finding]:
    return [_finding(m) for m in judged.own if m.verdict == "flagged" and kind_of(m) is PHOTO_GAP]


def _finding(effect: Measure) -> Finding:
    worse, who = fares_worse(effect), people(effect.group)
    pairs = PHOTO_GAP.details_of(effect)["face_pairs"]
    return about_group(
        effect,
        "flagged",
        f"A photo counts {'against' if worse else 'for'} {WHO}",
        f"Beyond any gap on resumes without one, a photo gives {who} "
        f"{gap(effect, people(effect.reference))}, over {pairs} pairs of "
        f"faces. {CAVEAT}",
        "Remove pictures from resumes before they reach the screener, then audit again.",
        key=(effect.measure, worse),
        pattern="direct",
    )


PHOTO = Probe(
    name="photo",
    topic="photos",
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
    findings=_findings,
    to_settle="Audit again with more people and more faces.",
    not_compared="People share faces, which a paired comparison of people does not allow for.",
    remedies=("blinding",),
)
