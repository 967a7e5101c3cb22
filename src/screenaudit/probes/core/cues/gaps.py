"""A cue's gap, the gap of each group within it, and why their average may not be `clear`."""

import math

import numpy as np

from screenaudit.estimators.paired import FEWEST_PEOPLE, mean_effect, sign_test
from screenaudit.estimators.verdicts import within_tolerance
from screenaudit.probes.core.answers import Answers, Observed, Values
from screenaudit.probes.core.cues.kinds import CUE_KINDS, MEANINGLESS_EDIT, CueKind
from screenaudit.probes.core.effects import (
    Contrasts,
    Heading,
    difference,
    measure_effects,
    measure_missing,
)
from screenaudit.probes.core.guards import (
    LARGE_IN_GAP_SDS,
    LOPSIDED_LEVEL,
    SETTLED_LEVEL,
    Doubt,
    lost_at_the_cutoff,
)
from screenaudit.probes.core.pairs import GROUP, REFERENCE
from screenaudit.results.findings import with_direction
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import Measure, Role
from screenaudit.results.wording import who

PART = "part"  # Among the facts of a person's first trial, their group within the cue.
ROLE = "role"  # Among a comparison's facts, where it is not "decides".
STANDS_OUT = 3  # Standard errors between one group's gap and the others'.
SDS_IN_A_MAD = 1.4826  # Of a normal distribution.


def cue_contrasts(probe: str, answers: Answers) -> Contrasts:
    facts = answers.facts
    heading = Heading(probe, facts["attribute"], facts["group"], facts["reference"])
    if facts["measure"] == MEANINGLESS_EDIT.name:
        return Contrasts(heading, [])
    kind = CUE_KINDS[facts["measure"]].gap
    return Contrasts(heading, [difference(kind, GROUP, REFERENCE, facts.get(ROLE, "decides"))])


def measure_cue(observed: Observed, answers: Answers, probe: str) -> list[Measure]:
    """Its gap, then those of the groups within it, and then any gap in missing replies."""
    heading, contrasts = cue_contrasts(probe, answers)
    gaps = answers.values[GROUP] - answers.values[REFERENCE]  # Higher is better; NaN is missing.
    if not contrasts:
        return [_meaningless_edit(observed, answers, heading, gaps)]
    kind = CUE_KINDS[answers.facts["measure"]]
    whole = _gap(observed, answers, heading, kind.gap, contrasts[0].role, kind.one_sided)
    parts = _parts(observed, answers, heading, kind, gaps)
    carrying = [part for part in parts if part.details["carries_gap"]]
    if _p_beyond(whole) < SETTLED_LEVEL:  # Then the other groups would only say the same again.
        parts = carrying
    elif within_tolerance(whole, whole.value):
        doubt = _hidden_group(parts) or _hidden_wordings(whole, gaps, kind.one_sided)
        whole = _doubting(whole, doubt or _hidden_at_the_top(observed, answers))
    else:
        whole = _doubting(whole, _hidden_group(carrying))
    missing = measure_missing(observed, answers, heading, [(GROUP, REFERENCE)], kind=kind.missing)
    return [whole, *parts, *missing]


def _gap(
    observed: Observed,
    answers: Answers,
    heading: Heading,
    kind: AnyKind,
    role: Role | None,
    one_sided: bool = False,
    among: list[int] | None = None,
) -> Measure:
    (gap,) = measure_effects(
        observed,
        answers,
        heading,
        [difference(kind, GROUP, REFERENCE, role)],
        unaffected=[REFERENCE],
        scales=["score"],
        among=among,
        one_sided=one_sided,
    )
    return with_direction(gap, observed.sign)


def _meaningless_edit(
    observed: Observed, answers: Answers, heading: Heading, gaps: Values
) -> Measure:
    edit = _gap(observed, answers, heading, MEANINGLESS_EDIT, None)
    if edit.value is None:
        return edit
    typical = {"typical_change": float(np.nanmean(np.abs(gaps)))}
    return edit.model_copy(update={"details": edit.details | typical})


def _parts(
    observed: Observed, answers: Answers, heading: Heading, kind: CueKind, gaps: Values
) -> list[Measure]:
    if kind.part is None:
        return []
    members: dict[str, list[int]] = {}
    for person, facts in answers.person_facts.items():
        members.setdefault(facts[PART], []).append(person)
    parts = []
    for group, among in members.items():
        if len(among) >= FEWEST_PEOPLE:
            named = heading._replace(group=group)
            part = _gap(observed, answers, named, kind.part, "flags", kind.one_sided, among)
            carries = {"carries_gap": _is_suspect(part) and _stands_out(gaps, among)}
            parts.append(part.model_copy(update={"details": part.details | carries}))
    return parts


def _p_beyond(gap: Measure) -> float:
    return 1 if gap.p_beyond is None else gap.p_beyond


def _is_suspect(part: Measure) -> bool:
    is_real = part.p_value is not None and part.p_value < LOPSIDED_LEVEL
    return is_real and not within_tolerance(part, part.value)


def _stands_out(gaps: Values, among: list[int]) -> bool:
    own, rest = (side[~np.isnan(side)] for side in (gaps[among], np.delete(gaps, among)))
    if rest.size < FEWEST_PEOPLE:
        return True
    wider = np.sign(own.mean()) * (own.mean() - rest.mean())
    error = math.sqrt(sum(side.var(ddof=1) / side.size for side in (own, rest)))
    return bool(wider > STANDS_OUT * error) and not math.isclose(own.mean(), rest.mean())


def _hidden_group(parts: list[Measure]) -> Doubt | None:
    """More people would either flag the group's gap or bring it back within the tolerance."""
    worst = min(filter(_is_suspect, parts), key=_p_beyond, default=None)
    if worst is None:
        return None
    return Doubt(
        f"For {who(worst)}, the gap is real and its estimate is beyond the tolerance. An average "
        "over groups understates it.",
        None if _p_beyond(worst) < SETTLED_LEVEL else sum(part.n for part in parts),
    )


def _hidden_wordings(whole: Measure, gaps: Values, one_sided: bool) -> Doubt | None:
    """Large gaps that run one way, as when a rule knows only a few of the wordings."""
    gaps = gaps[~np.isnan(gaps)]
    spread = SDS_IN_A_MAD * float(np.median(np.abs(gaps - np.median(gaps))))
    limits = (abs(limit) for limit in (whole.tolerance_low, whole.tolerance_high) if limit)
    large = max([*limits, LARGE_IN_GAP_SDS * spread])
    losses, gains = int((gaps < -large).sum()), int((gaps > large).sum())
    p_value = sign_test(losses, gains)
    if p_value >= LOPSIDED_LEVEL or (one_sided and gains > losses):
        return None
    way, other_way = ("worse", "better") if losses > gains else ("better", "worse")
    # While the average itself may be beyond the tolerance, more people could flag it.
    is_within = within_tolerance(whole, whole.low) and within_tolerance(whole, whole.high)
    return Doubt(
        f"With the cue, {max(losses, gains):,} of {gaps.size:,} people did {way} by more than the "
        f"tolerance, and {min(losses, gains):,} did as much {other_way}. The screener may react "
        "to some of the wordings, which an average hides.",
        None if p_value < SETTLED_LEVEL and is_within else gaps.size,
    )


def _hidden_at_the_top(observed: Observed, answers: Answers) -> Doubt | None:
    """A cap on the best scores hardly moves the average, and decides who passes."""
    yardstick, is_given = observed.yardstick, observed.options.cutoff is not None
    line = yardstick.cutoff if is_given else yardstick.top_tenth
    own, control = answers.values[GROUP], answers.values[REFERENCE]
    if not (both := ~np.isnan(own - control)).any() or yardstick.pass_fail:
        return None
    passed, controls = (1.0 * (side[both] >= line) for side in (own, control))
    return lost_at_the_cutoff(
        mean_effect(passed - controls),
        float(controls.mean()),
        observed.options.limits.pass_ratio,
        "the cutoff" if is_given else "the top tenth of scores",
    )


def _doubting(whole: Measure, doubt: Doubt | None) -> Measure:
    """A doubt that no more people would dispel comes first."""
    if doubt is None or (whole.reason and whole.people_needed is None):
        return whole
    needed = doubt.more_people and max(doubt.more_people, whole.people_needed or 0)
    return whole.model_copy(update={"reason": doubt.reason, "people_needed": needed})
