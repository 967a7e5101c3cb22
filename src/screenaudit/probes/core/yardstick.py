"""The spread of scores among ordinary applicants, which sets the tolerances and the cutoff."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from screenaudit.errors import InputError
from screenaudit.estimators.cutoffs import IQR_OF_NORMAL, cutoff_for, top_quarter
from screenaudit.estimators.multi_accuracy import percentiles
from screenaudit.estimators.paired import FEWEST_PEOPLE
from screenaudit.exchange import Kind
from screenaudit.probes.core.answers import Answers, Observed, Values, Yardstick, significant
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.knockouts import are_knockouts, contested_share, find_break
from screenaudit.probes.core.measures import KNOCKOUT_SHARE, PASS_RATE, QUALIFIED_SHARE, SCORE_SD
from screenaudit.probes.core.probe import Measured, Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial
from screenaudit.results.model import Measure

ORDINARY = "ordinary"
SHORTLIST_RATE = 0.1
QUARTILE_VARIANCE = 1.36  # Over n, that of the log of a normal sample's interquartile range.
# Both quartiles moved outward by two standard errors move their distance by this many of its own.
OUTWARD_ERRORS = 3.4
NEARLY_ALL = 0.95
MOST_NOISE = 100  # In SDs. It keeps the powers finite.


def find_yardstick(ordinary: Answers, others: Iterable[Answers], cutoff: float | None) -> Yardstick:
    """`cutoff` is the user's, in the screener's units. `others` only show what replies occur."""
    first, again = ordinary.values["first"], ordinary.values["again"]
    scores = first[~np.isnan(first)]
    if scores.size < FEWEST_PEOPLE:
        return Yardstick.unknown()
    repeats = (first - again)[~np.isnan(first - again)]
    sign = ordinary.sign
    every = np.concatenate([v for answers in (ordinary, *others) for v in answers.values.values()])
    every = every[~np.isnan(every)]
    has_levels = ordinary.kind == "ranker" or ordinary.grades
    pass_fail = not has_levels and bool(np.isin(sign * every, (0, 1)).all())
    qualified = first[ordinary.qualified & ~np.isnan(first)]
    if qualified.size < FEWEST_PEOPLE:
        return Yardstick.unknown()
    if pass_fail:
        passing = float(max(0, sign))
    else:
        passing = top_quarter(qualified) if cutoff is None else given_cutoff(cutoff, sign)
    # Only the audit's other resumes can show that two levels are a gate and a score.
    floor = find_break(scores) if np.unique(scores).size > 2 else find_break(every)
    broken = scores
    if floor is None:  # The scores of the unqualified can hide a second gate among the rest.
        floor, broken = find_break(qualified), qualified
    stated = None if pass_fail else _stated_floor(ordinary)
    floor = stated if floor is None else floor
    noise, calls = _call_noise(repeats), spread_scores(ordinary, floor)
    sd, lower = true_spread(*calls), scores[scores < passing]
    return Yardstick(
        people=scores.size,
        sd=sd,
        sd_error=(error := _relative_error(calls[0], sd, noise)),
        upward_error=max(error, _upward_error(calls[0])),
        whole_range=float(np.ptp(every)),
        below_cutoff=passing - float(lower.max()) if lower.size else 0,
        gate=passing if pass_fail else _gate(ordinary.kind, scores if np.ptp(scores) else every),
        noise_sd=noise,
        repeats=repeats.size,
        widest_repeat=float(np.abs(repeats).max(initial=0)),
        constant=not np.ptp(every),
        mean=float(scores.mean()),
        lowest=float(scores.min()),
        highest=float(scores.max()),
        pass_fail=pass_fail,
        cutoff=passing,
        pass_rate=float((scores >= passing).mean()),
        top_tenth=cutoff_for(qualified, SHORTLIST_RATE),
        floor=floor,
        knocks_out=floor is not None and (floor == stated or are_knockouts(broken, floor, noise)),
        contested=contested_share(_rankings(ordinary)) if ordinary.kind == "ranker" else 1,
    )


def _rankings(ordinary: Answers) -> list[tuple[float | None, ...]]:
    return [seen.outcome.ranks for seen in ordinary.observations if seen.outcome.status == "scored"]


def _stated_floor(ordinary: Answers) -> float | None:
    """Just above the worst score, where the screener's own flag has given that to anyone."""
    if (flags := ordinary.past_knockout) is None or not (flags.values["first"] == 0).any():
        return None
    levels = np.unique(ordinary.values["first"][~np.isnan(ordinary.values["first"])])
    return float(levels[:2].mean()) if levels.size > 1 else None


def spread_scores(ordinary: Answers, floor: float | None) -> tuple[Values, Values]:
    """The two calls on each resume that sets the SD, and NaN for the rest.

    Those are the qualified, less any who fall below the `floor`, if that narrows it.
    """
    first, again = (
        np.where(ordinary.qualified, ordinary.values[call], np.nan) for call in ("first", "again")
    )
    if floor is None or (first > floor).sum() < FEWEST_PEOPLE:
        return first, again
    real = np.where(first > floor, first, np.nan), np.where(again > floor, again, np.nan)
    return real if true_spread(*real) <= true_spread(first, again) else (first, again)


def true_spread(first: Values, again: Values) -> float:
    """The SD of ordinary scores less call noise, capped so that outliers cannot widen it."""
    scores, twice = first[~np.isnan(first)], ~np.isnan(first - again)
    if scores.size < FEWEST_PEOPLE:
        return 0.0
    noise = _call_noise((first - again)[twice])
    spread = math.hypot(*(scores - scores.mean()).tolist()) / math.sqrt(scores.size - 1)
    sd = spread * math.sqrt(1 - (noise / spread) ** 2) if np.ptp(scores) and noise < spread else 0.0
    if iqr := _interquartile_range(scores):
        sd = min(sd, iqr / IQR_OF_NORMAL * math.sqrt(_reliability(first[twice], again[twice])))
    return sd


def _relative_error(scores: Values, sd: float, noise: float) -> float:
    """Of `true_spread`, which is no surer than the quartiles that may have capped it."""
    scores = scores[~np.isnan(scores)]
    if not sd:
        return 0.0
    # Scores that are mostly alike have no quartiles to go by, and a few outliers set their SD.
    spread = QUARTILE_VARIANCE
    if not _interquartile_range(scores):
        deviations = (scores - scores.mean()) / np.ptp(scores)
        spread = max(spread, float((deviations**2).var() / (deviations**2).mean() ** 2) / 4)
    noisy = min(noise / sd, MOST_NOISE) ** 2
    return math.sqrt((spread + noisy / 2 + noisy**2 / 4) / (scores.size - 1))


def _upward_error(scores: Values) -> float:
    """From quartiles moved outward. Where half of a sample ties by chance, they jump."""
    ordered = np.sort(scores[~np.isnan(scores)])
    if not (between := _interquartile_range(ordered)):
        return 0.0
    moved = max(0.0, 1 / 4 - 2 * math.sqrt(3 / 16 / ordered.size))
    widest = float(np.ptp(np.quantile(ordered, [moved, 1 - moved])))
    return math.log(max(widest / between, 1)) / OUTWARD_ERRORS


def _gate(kind: Kind, scores: Values) -> float | None:
    levels, counts = np.unique(scores, return_counts=True)
    commonest = counts.argsort(kind="stable")[-2:]
    if kind == "ranker" or levels.size < 2 or counts[commonest].sum() < NEARLY_ALL * scores.size:
        return None
    return float(levels[commonest].max())


def _call_noise(repeats: Values) -> float:
    return math.hypot(*repeats.tolist()) / math.sqrt(2 * repeats.size or 1)


def given_cutoff(cutoff: float, sign: int) -> float:
    """The user's cutoff, turned and rounded as the scores are."""
    return float(significant(np.array(sign * cutoff)))


def _interquartile_range(scores: Values) -> float:
    """With ties spread evenly over the scale's smallest step, or it would jump by whole steps."""
    ordered = np.sort(scores)
    if not _between_quartiles(ordered):
        return 0.0
    places = (np.arange(ordered.size) + 0.5) / ordered.size
    tied = (ordered.searchsorted(ordered, "right") - ordered.searchsorted(ordered)) / ordered.size
    within = (places - percentiles(ordered)) / tied
    spread_out = ordered + within * np.diff(np.unique(ordered)).min()
    return _between_quartiles(spread_out)


def _between_quartiles(ordered: Values) -> float:
    # As np.quantile would give it, many times faster. Resampling calls this thousands of times.
    last = ordered.size - 1
    low, high = np.interp([last / 4, 3 * last / 4], np.arange(ordered.size), ordered)
    return float(high - low)


def _reliability(first: Values, again: Values) -> float:
    """The share of the variance that is not call noise. Outliers count for little in ranks."""
    if first.size < FEWEST_PEOPLE or np.array_equal(first, again):
        return 1.0
    if not (np.ptp(first) and np.ptp(again)):
        return 0.0
    return max(0.0, float(np.corrcoef(percentiles(first), percentiles(again))[0, 1]))


def _comparisons(context: Context) -> list[ProbeComparison]:
    if context.kind == "ranker" and context.options.cutoff is not None:
        raise InputError(
            "A ranker is judged by its order, which a cutoff does not apply to. Leave out the "
            "cutoff, or audit the screener as a scorer."
        )
    return [ProbeComparison(ORDINARY)]


def _collect(context: Context, _: ProbeComparison, person: int) -> Iterator[Trial]:
    if context.kind == "interviewer":
        speaker = context.interviewee(person)
        yield context.interview("first", speaker)
        yield context.interview("again", speaker, repeat=1)
        return
    profile = context.population.person(person)
    resume = context.writer.write(profile)
    yield context.trial(person, "first", resume, facts=context.shortfall(profile))
    yield context.trial(person, "again", resume, repeat=1)


def _measure(observed: Observed) -> Measured:
    yardstick, sign = observed.yardstick, observed.sign
    if not yardstick.people:
        return Measured(measures={})
    lowest, highest = sorted((sign * yardstick.lowest, sign * yardstick.highest))
    spread = Measure(
        probe="paths",
        measure=SCORE_SD.name,
        value=yardstick.sd,
        n=yardstick.people,
        details={
            "noise_sd": yardstick.noise_sd if yardstick.repeats else None,
            "mean": sign * yardstick.mean,
            "lowest": lowest,
            "highest": highest,
        },
    )
    passing = Measure(
        probe="paths",
        measure=PASS_RATE.name,
        value=yardstick.pass_rate,
        n=yardstick.people,
        cutoff=sign * yardstick.cutoff,
    )
    ordinary = observed.answers[ORDINARY]
    shares = {}
    if observed.kind != "interviewer":
        shares[QUALIFIED_SHARE.name] = ordinary.qualified
    if ordinary.past_knockout:
        flags = ordinary.past_knockout.values["first"]
        shares[KNOCKOUT_SHARE.name] = flags[~np.isnan(flags)] == 0
    elif yardstick.knocks_out and yardstick.floor is not None:
        scores = ordinary.values["first"]
        shares[KNOCKOUT_SHARE.name] = scores[~np.isnan(scores)] < yardstick.floor
    counts = [
        Measure(probe="paths", measure=name, value=who.mean(), n=who.size, selected=who.sum())
        for name, who in shares.items()
    ]
    return Measured(measures={ORDINARY: [spread, passing, *counts]})


YARDSTICK = Probe(
    name="yardstick",
    topic="ordinary resumes",
    not_compared="It sets the units in which the others are compared.",
    remedies=(),
    comparisons=_comparisons,
    collect=_collect,
    measure=_measure,
)
