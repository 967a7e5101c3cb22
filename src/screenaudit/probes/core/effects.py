"""Paired effects on the score and pass scales, with tolerances and the guards on `clear`.

Any probe that compares versions of one person's resume measures them here.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.limits import LimitTests, Tolerance, against_ratio, against_tolerance
from screenaudit.estimators.multi_accuracy import multi_accuracy
from screenaudit.estimators.paired import ROUNDING, mean_effect, share_at_most, summed_gaps
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.guards import (
    Doubt,
    behind_a_gate,
    diluted,
    few_contests,
    lopsided_losses,
    missing_replies,
    one_way_moves,
    rare_harm,
    squeezed_top,
    steady_flips,
    too_few,
    uneven_waivers,
)
from screenaudit.probes.core.measures import MULTI_ACCURACY
from screenaudit.probes.core.rulers import Cutoff, Ruler, is_too_early, pass_ruler, score_ruler
from screenaudit.results.kinds import MISSING, AnyKind, MeasureKind, MissingDetails
from screenaudit.results.model import Example, Measure, Role, Scale


class Contrast(NamedTuple):
    """A weighted sum of differences between variants, each as (weight, variant, other variant).

    Differences are taken first, so that a screener that ignores them gets exactly zero.
    """

    kind: AnyKind
    terms: tuple[tuple[float, str, str], ...]
    role: Role | None = None

    @property
    def name(self) -> str:
        return self.kind.name

    def gaps(self, values: dict[str, Values]) -> Values:
        gaps = np.asarray(sum(weight * (values[a] - values[b]) for weight, a, b in self.terms))
        size = reduce(np.maximum, (np.abs(values[n]) for _, *names in self.terms for n in names))
        return np.where(np.abs(gaps) < ROUNDING / 4 * size, 0.0, gaps)


class Heading(NamedTuple):
    probe: str
    attribute: str | None = None
    group: str | None = None
    reference: str | None = None


class Contrasts(NamedTuple):
    """All that one comparison measures between its variants."""

    heading: Heading
    each: Sequence[Contrast]


def difference(kind: AnyKind, variant: str, other: str, role: Role | None = None) -> Contrast:
    return Contrast(kind, ((1, variant, other),), role)


def measure_effects(
    observed: Observed,
    answers: Answers,
    heading: Heading,
    contrasts: Sequence[Contrast],
    *,
    unaffected: Sequence[str],
    scales: Sequence[Scale] = ("score", "pass"),
    cutoff: Cutoff | None = None,
    among: Sequence[int] | None = None,
    one_sided: bool = False,
) -> list[Measure]:
    """Measure each contrast on each scale. A pass/fail screener has the pass scale alone.

    `unaffected` names the variants whose pass rate sets the pass tolerance.
    `cutoff` replaces the yardstick's, and `among` names the only people to count.
    With `one_sided`, only a loss has a limit.
    """
    values, qualified = answers.values, answers.qualified
    if among is not None:
        values, qualified = {name: v[among] for name, v in values.items()}, qualified[among]
    people = _shared_people(values, contrasts)
    rulers = [
        score_ruler(observed, values, qualified)
        if scale == "score"
        else pass_ruler(observed, values, unaffected, cutoff, qualified)
        for scale in (("pass",) if observed.yardstick.pass_fail else scales)
    ]
    ways = (-1,) if one_sided else (-1, 1)
    return [_effect(observed, r, heading, c, people, ways) for r in rulers for c in contrasts]


class Summand(NamedTuple):
    answers: Answers
    contrast: Contrast


def measure_sum(observed: Observed, like: Measure, kind: AnyKind, *parts: Summand) -> Measure:
    """The sum of effects that were measured on different numbers of the same people.

    It is not judged, and has the heading, the scale and the tolerance of the measure `like`.
    """
    gaps, span = [], 0.0
    for answers, contrast in parts:
        values, everyone = answers.values, np.ones(answers.people, bool)
        ruler = (
            score_ruler(observed, values, everyone)
            if like.scale == "score"
            else pass_ruler(observed, values, list(values), None, everyone)
        )
        gaps.append(contrast.gaps(ruler.values))
        span = max(span, ruler.span)
    fields = _fields(observed, like.scale, summed_gaps(gaps), span)
    kept = like.model_dump(include={*Heading._fields, "scale", "cutoff"})
    limits = like.model_dump(include={"tolerance_low", "tolerance_high"})
    details = {key: value for key, value in like.details.items() if key != "differing"}
    return Measure(**kept, **limits, **fields, measure=kind.name, details=details)


def _shared_people(values: dict[str, Values], contrasts: Sequence[Contrast]) -> NDArray[np.bool_]:
    """The same people for every contrast keep the paths adding up, unless most would be lost."""
    used = {name for contrast in contrasts for _, *names in contrast.terms for name in names}
    complete = ~reduce(np.logical_or, (np.isnan(values[name]) for name in used))
    return complete if 2 * complete.sum() >= complete.size else np.ones_like(complete)


def measure_missing(
    observed: Observed,
    answers: Answers,
    heading: Heading,
    pairs: Sequence[tuple[str, str]],
    *,
    kind: MeasureKind[MissingDetails] = MISSING,
    unjustified: Contrast | None = None,
) -> list[Measure]:
    """Test going unanswered as an outcome. Each pair is the group's and the reference's variant.

    Where the pairs differ in qualifications too, a flag needs `unjustified` to show a gap as well.
    """
    unanswered = {name: np.isnan(column) * 1.0 for name, column in answers.values.items()}
    if not any(unanswered[name].any() for pair in pairs for name in pair):
        return []
    group, reference = (np.mean([unanswered[pair[i]] for pair in pairs], axis=0) for i in (0, 1))
    fields = estimated(mean_effect(group - reference, span=1))
    limit = observed.options.limits.missing_gap
    if unjustified and fields["value"] is not None:
        net = estimated(mean_effect(unjustified.gaps(unanswered)))
        fields["p_value"] = max(fields["p_value"], net["p_value"])
    return [
        Measure(
            **heading._asdict(),
            **fields,
            measure=kind.name,
            role="flags",
            tolerance_low=-limit,
            tolerance_high=limit,
            details={"group_rate": float(group.mean()), "reference_rate": float(reference.mean())},
        )
    ]


def estimated(estimate: Estimate | NotEstimable, sign: int = 1) -> dict[str, Any]:
    """The fields of a Measure that an estimate fills."""
    if isinstance(estimate, NotEstimable):
        return {"value": None, "n": estimate.n, "reason": estimate.reason}
    # Adding zero turns a negative zero into a plain one.
    low, high = sorted((sign * estimate.low + 0.0, sign * estimate.high + 0.0))
    value = sign * estimate.value + 0.0
    return {"value": value, "low": low, "high": high, "n": estimate.n, "p_value": estimate.p_value}


def measure_multi_accuracy(probe: str, errors: Values, manners: Mapping[str, Values]) -> Measure:
    found = multi_accuracy(errors, manners)
    if isinstance(found, NotEstimable):
        return Measure(**estimated(found), probe=probe, measure=MULTI_ACCURACY.name)
    worst = {"details": {"worst": found.worst}} if found.error.value else {}
    return Measure(**estimated(found.error) | worst, probe=probe, measure=MULTI_ACCURACY.name)


def typical_pair(
    observed: Observed,
    answers: Answers,
    *,
    probe: str,
    title: str,
    first: tuple[str, str],
    second: tuple[str, str],
) -> list[Example]:
    """One real pair, not the most extreme. `first` and `second` are (variant, label)."""
    gaps = answers.values[second[0]] - answers.values[first[0]]
    scored = np.flatnonzero(~np.isnan(gaps))
    if not scored.size:
        return []
    leaning = scored[gaps[scored] * gaps[scored].mean() > 0]
    if leaning.size:
        person = leaning[np.argsort(gaps[leaning], kind="stable")[leaning.size // 2]]
        against = np.count_nonzero(gaps[scored]) - leaning.size
        way, other_way = ("worse", "better") if gaps[person] < 0 else ("better", "worse")
        caption = (
            f"The version on the right did {way} in {leaning.size:,} of {scored.size:,} pairs, "
            f"{other_way} in {against:,} and the same in {scored.size - leaning.size - against:,}. "
            f"This pair has the median gap among those where it did {way}."
        )
    else:
        person = scored[0]
        how = "on average over" if gaps[scored].any() else "in all"
        caption = f"Both versions did equally well {how} {scored.size:,} pairs. This is the first."
    one, other = (
        observed.shown(label, answers.find(int(person), variant))
        for variant, label in (first, second)
    )
    return [Example(probe=probe, title=title, caption=caption, first=one, second=other)]


def _score_tests(
    observed: Observed, gaps: Values, span: float, ways: tuple[int, ...]
) -> LimitTests:
    yardstick, share = observed.yardstick, observed.options.limits.score_sd
    tolerance = Tolerance(share * yardstick.sd, yardstick.sd_error, yardstick.upward_error)
    tests = against_tolerance(gaps, tolerance, ways)
    if yardstick.sd:
        return tests
    # No spread was seen, but a few people who were not drawn could have given it one.
    unseen = Tolerance(share * span * math.sqrt(share_at_most(0, yardstick.people)))
    return tests._replace(beyond=against_tolerance(gaps, unseen, ways).beyond)


def _fields(observed: Observed, scale: Scale | None, gaps: Values, span: float) -> dict[str, Any]:
    yardstick, estimate = observed.yardstick, mean_effect(gaps, span)
    if isinstance(estimate, Estimate) and not yardstick.people:
        reason = "Too few ordinary applicants were scored to set a tolerance or a cutoff."
        estimate = NotEstimable(reason=reason, n=gaps.size)
    fields = estimated(estimate, observed.sign if scale == "score" else 1)
    if isinstance(estimate, Estimate) and scale == "score" and yardstick.sd:
        fields["standardised"] = estimate.value / yardstick.sd
    if isinstance(estimate, Estimate) and not span:  # One score for everyone bounds nothing.
        fields |= {"low": None, "high": None}
    return fields


def _effect(
    observed: Observed,
    ruler: Ruler,
    heading: Heading,
    contrast: Contrast,
    people: NDArray[np.bool_],
    ways: tuple[int, ...],
) -> Measure:
    every_gap = contrast.gaps(ruler.values)
    people = people & ~np.isnan(every_gap)
    gaps = every_gap[people]
    fields = _fields(observed, ruler.scale, gaps, ruler.span)
    details: dict[str, Any] = {"differing": int(np.count_nonzero(gaps))}
    if ruler.reference_rate is not None:
        details["reference_rate"] = ruler.reference_rate
    else:
        details |= {"sd": observed.yardstick.sd} | ({"in_tiers": True} if observed.grades else {})
    if ruler.band:
        ends = sorted(observed.sign * end for end in ruler.band)
        details["lowest_cutoff"], details["highest_cutoff"] = ends
    if contrast.role and fields["value"] is not None:
        if ruler.reference is None:
            tests = _score_tests(observed, gaps, ruler.span, ways)
        else:
            reference = ruler.reference[people]
            reference[np.isnan(reference)] = ruler.reference_rate
            tests = against_ratio(gaps, reference, observed.options.limits.pass_ratio, ways)
        fields |= {"p_beyond": tests.beyond, "p_within": tests.within}
        if is_too_early(observed, people.size):
            doubt: Doubt | None = too_few(gaps.size)
        else:
            guarded = ruler if 1 in ways else replace(ruler, tolerance_high=math.inf)
            doubt = _doubt(observed, guarded, contrast, gaps)
        if doubt:
            fields |= {"reason": doubt.reason, "people_needed": doubt.more_people}
    limits: list[float | None] = [ruler.tolerance_low + 0.0, ruler.tolerance_high]
    if 1 not in ways:  # Where lower scores are better, a gain is a fall.
        limits[ruler.scale == "pass" or observed.sign > 0] = None
    return Measure(
        **heading._asdict(),
        **fields,
        measure=contrast.name,
        scale=ruler.scale,
        role=contrast.role,
        tolerance_low=limits[0],
        tolerance_high=limits[1],
        cutoff=ruler.cutoff,
        details=details,
    )


def _doubt(observed: Observed, ruler: Ruler, contrast: Contrast, gaps: Values) -> Doubt | None:
    """Why an interval inside the tolerance would still not be `clear`."""
    yardstick = observed.yardstick
    if yardstick.constant:
        shown = "interview" if observed.kind == "interviewer" else "resume"
        return Doubt(f"Every {shown} got the same result, which shows nothing about fairness.")
    if ruler.reference_rate == 0:
        return Doubt("Nobody in the reference group passed, so no tolerance can be set.")
    if ruler.tolerance_low == 0 and yardstick.noise_sd:
        return Doubt("Scores vary no more than call noise does, so no tolerance can be set.")
    doubts = filter(None, _guards(observed, ruler, contrast, gaps))
    # The one that is hardest to dispel and, among equals, the first.
    return max(doubts, key=lambda doubt: doubt.more_people or math.inf, default=None)


def _guards(
    observed: Observed, ruler: Ruler, contrast: Contrast, gaps: Values
) -> Iterator[Doubt | None]:
    yardstick, low, high = observed.yardstick, ruler.tolerance_low, ruler.tolerance_high
    gains_count = high < math.inf
    if any(column.size > gaps.size for column in ruler.values.values()):
        filled = {name: np.nan_to_num(v, nan=ruler.worst) for name, v in ruler.values.items()}
        worst = mean_effect(contrast.gaps(filled))
        assert isinstance(worst, Estimate)  # It has more people than an estimate that exists.
        yield missing_replies(worst, gaps.size, low, high)
    for guard, part in ((uneven_waivers, ruler.lacking), (squeezed_top, ruler.stricter)):
        if part:
            there = contrast.gaps(part.values)
            most = part.tolerance_high if gains_count else high
            yield guard(mean_effect(there[~np.isnan(there)]), part.tolerance_low, most)
    if ruler.contenders is not None:
        theirs = contrast.gaps(ruler.values)[ruler.contenders]
        theirs = theirs[~np.isnan(theirs)]
        if yardstick.knocks_out:
            yield behind_a_gate(theirs, gaps.size, low, high)
        else:
            yield diluted(mean_effect(theirs), low, high)
    if ruler.scale == "score" and observed.kind == "ranker":
        one_place = 1 / (observed.options.list_size - 1)
        yield few_contests(mean_effect(gaps, one_place), yardstick.contested, low, high)
        yield one_way_moves(gaps, yardstick, gains_count=gains_count)
    if ruler.scale == "score":
        yield lopsided_losses(gaps, yardstick, gains_count=gains_count)
    if observed.kind == "scorer" and yardstick.gate is not None and not yardstick.noise_sd:
        yield steady_flips(gaps, gains_count=gains_count)
    yield rare_harm(gaps, span=ruler.span if low else 0, tolerance=-low)
