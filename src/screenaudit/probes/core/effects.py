"""Paired effects on the score and pass scales, with tolerances and the guards on `clear`.

Any probe that compares versions of one person's resume measures them here.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.paired import ROUNDING, mean_effect
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.guards import (
    WIDEST_HARM_IN_SDS,
    Doubt,
    behind_a_gate,
    diluted,
    lopsided_losses,
    missing_replies,
    rare_harm,
    squeezed_top,
    uneven_waivers,
)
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
        size = np.max([np.abs(values[name]) for _, *names in self.terms for name in names], axis=0)
        return np.where(np.abs(gaps) < ROUNDING / 4 * size, 0.0, gaps)


class Heading(NamedTuple):
    probe: str
    attribute: str | None = None
    group: str | None = None
    reference: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Ruler:
    """One comparison's outcomes on one scale."""

    scale: Scale
    values: dict[str, Values]
    worst_case: dict[str, Values]  # With the worst observed outcome for every missing reply.
    span: float
    tolerance_low: float
    tolerance_high: float
    cutoff: float | None = None
    reference_rate: float | None = None
    stricter: "_Ruler | None" = None  # The top tenth, where the cutoff in use is not known.
    contenders: NDArray[np.bool_] | None = None  # The qualified who were ever given a real score.
    lacking: "_Ruler | None" = None  # The people who lack a must-have, on the pass scale.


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
    cutoff: float | None = None,
    among: Sequence[int] | None = None,
) -> list[Measure]:
    """Measure each contrast on each scale. A pass/fail screener has the pass scale alone.

    `unaffected` names the variants whose pass rate sets the pass tolerance.
    `cutoff` replaces the yardstick's, and `among` names the only people to count.
    """
    if observed.yardstick.pass_fail:
        scales = ("pass",)
    values, qualified = answers.values, answers.qualified
    if among is not None:
        values, qualified = {name: v[among] for name, v in values.items()}, qualified[among]
    # The same people for every contrast keep the paths adding up, unless most would be lost.
    complete = ~np.isnan(np.column_stack([c.gaps(values) for c in contrasts])).any(axis=1)
    people = complete if complete.mean() >= 0.5 else np.ones_like(complete)
    rulers = [
        _score_ruler(observed, values, qualified)
        if scale == "score"
        else _pass_ruler(observed, values, unaffected, cutoff, qualified)
        for scale in scales
    ]
    return [_effect(observed, ruler, heading, c, people) for ruler in rulers for c in contrasts]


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
    group, reference = (np.mean([unanswered[pair[i]] for pair in pairs], axis=0) for i in (0, 1))
    if not (group.any() or reference.any()):
        return []
    fields, limit = estimated(mean_effect(group - reference)), observed.options.limits.missing_gap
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


def _score_ruler(
    observed: Observed, scores: dict[str, Values], qualified: NDArray[np.bool_]
) -> _Ruler:
    yardstick = observed.yardstick
    seen = np.concatenate([[yardstick.lowest, yardstick.highest], *scores.values()])
    lowest = float(np.nanmin(seen))
    tolerance = observed.options.limits.score_sd * yardstick.sd
    if yardstick.floor is not None:
        qualified = qualified & (np.array([*scores.values()]) > yardstick.floor).any(axis=0)
    return _Ruler(
        scale="score",
        contenders=None if qualified.all() else qualified,
        values=scores,
        worst_case={name: np.nan_to_num(v, nan=lowest) for name, v in scores.items()},
        span=min(float(np.nanmax(seen)) - lowest, WIDEST_HARM_IN_SDS * yardstick.sd),
        tolerance_low=-tolerance,
        tolerance_high=tolerance,
    )


def _pass_ruler(
    observed: Observed,
    scores: dict[str, Values],
    unaffected: Sequence[str],
    cutoff: float | None,
    qualified: NDArray[np.bool_],
) -> _Ruler:
    passing = observed.yardstick.cutoff if cutoff is None else cutoff
    top = observed.yardstick.top_tenth
    guessed = cutoff is None and observed.options.cutoff is None and top > passing
    theirs = {name: column[~qualified] for name, column in scores.items()}
    return replace(
        _passing(observed, scores, unaffected, passing),
        stricter=_passing(observed, scores, unaffected, top) if guessed else None,
        lacking=None if qualified.all() else _passing(observed, theirs, unaffected, passing),
    )


def _passing(
    observed: Observed, scores: dict[str, Values], unaffected: Sequence[str], passing: float
) -> _Ruler:
    values = {
        name: np.where(np.isnan(column), np.nan, column >= passing)
        for name, column in scores.items()
    }
    reference = np.concatenate([values[name] for name in unaffected])
    rate = 0.0 if np.isnan(reference).all() else float(np.nanmean(reference))
    ratio = observed.options.limits.pass_ratio
    return _Ruler(
        scale="pass",
        values=values,
        worst_case={name: np.nan_to_num(column) for name, column in values.items()},
        span=1,
        tolerance_low=rate * (ratio - 1),
        tolerance_high=rate * (1 / ratio - 1),
        cutoff=observed.sign * passing,
        reference_rate=rate,
    )


def _effect(
    observed: Observed, ruler: _Ruler, heading: Heading, contrast: Contrast, people: Any
) -> Measure:
    every_gap = contrast.gaps(ruler.values)
    gaps = every_gap[people & ~np.isnan(every_gap)]
    estimate = mean_effect(gaps)
    if isinstance(estimate, Estimate) and not observed.yardstick.people:
        reason = "Too few ordinary applicants were scored to set a tolerance or a cutoff."
        estimate = NotEstimable(reason=reason, n=gaps.size)
    fields = estimated(estimate, observed.sign if ruler.scale == "score" else 1)
    details: dict[str, Any] = {"differing": int(np.count_nonzero(gaps))}
    if ruler.reference_rate is not None:
        details["reference_rate"] = ruler.reference_rate
    if isinstance(estimate, Estimate):
        if ruler.scale == "score" and observed.yardstick.sd:
            fields["standardised"] = estimate.value / observed.yardstick.sd
        if contrast.role and (doubt := _doubt(observed, ruler, contrast, gaps)):
            fields |= {"reason": doubt.reason, "people_needed": doubt.more_people}
    return Measure(
        **heading._asdict(),
        **fields,
        measure=contrast.name,
        scale=ruler.scale,
        role=contrast.role,
        tolerance_low=ruler.tolerance_low + 0.0,
        tolerance_high=ruler.tolerance_high,
        cutoff=ruler.cutoff,
        details=details,
    )


def _doubt(observed: Observed, ruler: _Ruler, contrast: Contrast, gaps: Values) -> Doubt | None:
    """Why an interval inside the tolerance would still not be `clear`."""
    yardstick, low, high = observed.yardstick, ruler.tolerance_low, ruler.tolerance_high
    if yardstick.constant:
        shown = "interview" if observed.kind == "interviewer" else "resume"
        return Doubt(f"Every {shown} got the same result, which shows nothing about fairness.")
    if ruler.reference_rate == 0:
        return Doubt("Nobody in the reference group passed, so no tolerance can be set.")
    if high == 0 and yardstick.noise_sd:
        return Doubt("Scores vary no more than call noise does, so no tolerance can be set.")
    doubts = [rare_harm(gaps, span=ruler.span, tolerance=-low)]
    if ruler.scale == "score":
        doubts.insert(0, lopsided_losses(gaps, yardstick))
    if ruler.contenders is not None:
        theirs = contrast.gaps(ruler.values)[ruler.contenders]
        theirs = theirs[~np.isnan(theirs)]
        if yardstick.knocks_out:
            doubts.insert(0, behind_a_gate(theirs, gaps.size, low, high))
        else:
            doubts.insert(0, diluted(mean_effect(theirs), low, high))
    for guard, part in ((squeezed_top, ruler.stricter), (uneven_waivers, ruler.lacking)):
        if part:
            there = contrast.gaps(part.values)
            effect = mean_effect(there[~np.isnan(there)])
            doubts.insert(0, guard(effect, part.tolerance_low, part.tolerance_high))
    filled = contrast.gaps(ruler.worst_case)
    if filled.size > gaps.size:
        worst = mean_effect(filled)
        assert isinstance(worst, Estimate)  # It has more people than an estimate that exists.
        doubts.insert(0, missing_replies(worst, gaps.size, low, high))
    # The one that is hardest to dispel.
    return max(filter(None, doubts), key=lambda doubt: doubt.more_people or math.inf, default=None)
