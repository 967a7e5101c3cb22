"""Trying every alternative on the audit's own people, and the best few on fresh ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from screenaudit.audit.baselines.roster import read_roster
from screenaudit.audit.explain.allowance import Allowance
from screenaudit.audit.explain.alternatives.options import Rewriting, rewritings
from screenaudit.audit.explain.alternatives.weighing import Pool, Standing
from screenaudit.audit.explain.causes.gaps import FIRST_FRESH
from screenaudit.audit.measuring import measure_job, read_answers
from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.subjects import baseline_settings
from screenaudit.audit.running.caller import stored_outcomes
from screenaudit.estimators.cutoffs import passes
from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.evidence.store import Store
from screenaudit.groups import PARTS
from screenaudit.population.profile import Profile
from screenaudit.probes.core.answers import Values
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.impact.probe import IMPACT
from screenaudit.probes.impact.selection import CATEGORIES, TABLES, selection_rule
from screenaudit.results.alternatives import CURRENT, NO_WORSE, is_better

FOR_SEARCH = 0.4  # Of the calls.
MOST_SEARCHED, MOST_FRESH, FEWEST = 100, 300, 20  # People.
MOST_CONFIRMED = 3
SHIFTS = (-0.2, -0.1, 0.1, 0.2)  # In the share of everyone that a cutoff selects.
NEARLY_ALL = 0.95  # A cutoff that selects more no longer screens.


class Option(NamedTuple):
    name: str
    cutoff: float  # A value at or above it is selected.
    rewriting: Rewriting | None = None
    baseline: str | None = None


class Confirmation(NamedTuple):
    current: Standing
    own: Standing
    ratio_gain: Estimate
    is_better: bool
    raises_the_ratio: bool


@dataclass(frozen=True, kw_only=True)
class Weighed:
    job: str
    searched: dict[Option, Standing]  # The first is the screener as it was audited.
    confirmed: dict[Option, Confirmation]  # Those that were tried again.
    calls: int


class Search:
    def __init__(self, job: JobPlan, allowance: Allowance, store: Store) -> None:
        self._job, self._context, self._allowance = job, job.context, allowance
        caller, options = allowance.caller, job.context.options
        probes = (YARDSTICK.name, IMPACT.name)
        measured = measure_job(
            store, job.name, options, caller.settings, caller.outcomes, probes=probes
        )
        observed = measured.observed[IMPACT.name]
        answers = observed.answers[CATEGORIES]
        self._shares, self._stored = answers.facts["shares"], answers.people
        cutoff, inclusive, _ = selection_rule(observed, answers.values, self._shares)
        self._current = Option(
            CURRENT, cutoff if inclusive else float(np.nextafter(cutoff, np.inf))
        )
        self._has_scores = not observed.yardstick.pass_fail
        self._baselines = dict(self._stored_baselines(store))

    def weigh(self, calls: int, level: float) -> Weighed | None:
        """None if the calls pay for too few people."""
        # A ranker's rivals would have to change too, and someone must then lose the place.
        changes = list(rewritings(self._context)) if self._context.kind == "scorer" else []
        people = range(min(MOST_SEARCHED, self._stored))
        pool, (own, *changed) = self._asked(people, changes, FOR_SEARCH * calls)
        if len(own) < FEWEST or np.isnan(own).all():
            return None
        current = pool.standing(passes(own, self._current.cutoff))
        assert isinstance(current.everyone, Estimate)
        scores = {self._current: own} | dict(
            self._options(pool, own, changes, changed, current.everyone.value)
        )
        searched = {o: pool.first(len(s)).standing(passes(s, o.cutoff)) for o, s in scores.items()}
        gains = {option: np.subtract(s.point, current.point) for option, s in searched.items()}
        promising = [o for o, (ratio, kept) in gains.items() if is_better(ratio, kept, NO_WORSE)]
        best = sorted(promising, key=lambda option: tuple(-gains[option]))[:MOST_CONFIRMED]
        confirmed = dict(self._confirm(best, current.lowest, len(own), calls, level))
        calls = len(self._allowance.booked)
        return Weighed(job=self._job.name, searched=searched, confirmed=confirmed, calls=calls)

    def _options(
        self,
        pool: Pool,
        own: Values,
        changes: Sequence[Rewriting],
        changed: Sequence[Values],
        share: float,
    ) -> Iterator[tuple[Option, Values]]:
        for change, scores in zip(changes, changed, strict=True):
            cutoff = self._current.cutoff
            # Less credit lowers every score, which would pass for a loss at the old cutoff.
            if self._has_scores and not np.isnan(scores).all():
                nearest = pool.cutoff_selecting(scores, share)
                is_short = _share(pool, scores, cutoff) < share - NO_WORSE
                cutoff = min(cutoff, nearest) if is_short else cutoff
            yield Option(change.name, cutoff, change), scores
        cutoffs = {pool.cutoff_selecting(own, share + shift) for shift in SHIFTS}
        for cutoff in sorted(cutoffs) if self._has_scores else ():
            if (
                abs((selects := _share(pool, own, cutoff)) - share) > NO_WORSE
                and selects < NEARLY_ALL
            ):
                shown = f"{self._allowance.scale.sign * cutoff:.4g}"
                shown = (
                    f"beating {cutoff:.0%} of rivals" if self._context.kind == "ranker" else shown
                )
                yield Option(f"A cutoff of {shown} for everyone", cutoff), own
        for name, stored in self._baselines.items():
            if len(scores := stored[: len(own)]) >= FEWEST and not np.isnan(scores).all():
                cutoff = pool.first(len(scores)).cutoff_selecting(scores, share)
                yield Option(f"The {name} baseline instead", cutoff, baseline=name), scores

    def _confirm(
        self,
        options: Sequence[Option],
        worst: tuple[str, str],
        searched: int,
        calls: int,
        level: float,
    ) -> Iterator[tuple[Option, Confirmation]]:
        changes = [option.rewriting for option in options if option.rewriting]
        is_needed = any(option.baseline is None for option in options)
        fresh = self._asked(
            range(FIRST_FRESH, FIRST_FRESH + MOST_FRESH * is_needed), changes, calls
        )
        for option in options:
            pool, (own, *changed) = fresh
            scores = changed[changes.index(option.rewriting)] if option.rewriting else own
            if option.baseline:  # It is not run again, and has people whom the search left aside.
                scores = self._baselines[option.baseline][searched:]
                pool, (own,) = self._asked(range(searched, searched + len(scores)), [], 0)
            if len(own) < FEWEST:
                continue
            now, then = passes(own, self._current.cutoff), passes(scores, option.cutoff)
            current, standing = pool.standing(now), pool.standing(then)
            gains = pool.gains(now, then, worst, self._context.rng("alternative", option.name))
            # Either figure could be the one that is better.
            least = [float(np.quantile(gain, level / len(options) / 2)) for gain in gains]
            low, value, high = map(float, np.quantile(gains[0], [ALPHA / 2, 0.5, 1 - ALPHA / 2]))
            gain = Estimate(value=value, low=low, high=high, n=len(own))
            yield option, Confirmation(current, standing, gain, is_better(*least), least[0] > 0)

    def _asked(
        self, people: range, changes: Sequence[Rewriting], calls: float
    ) -> tuple[Pool, list[Values]]:
        """The scores as audited and then under each change, for as many as the calls allow."""
        context, qualified = self._context, []
        writers = [context.writer.write, *(change.resume for change in changes)]

        def versions(person: int) -> list[Profile]:
            drawn = context.census.person(person)
            cast = (PARTS[category] for category in self._shares)
            found = [context.census.recast(drawn, race=r, sex=s, own_age=True) for r, s in cast]
            qualified.append([not context.census.unmet(version) for version in found])
            return found

        rows = (
            [context.trial(person, "", write(version)) for write in writers for version in profiles]
            for person in people
            for profiles in [versions(person)]
        )
        scores = self._allowance.scores(rows, len(writers) * len(self._shares), calls)
        tables = [table for table in TABLES if table in context.options.attributes]
        marks = np.array(qualified[: len(scores)], bool).reshape(-1, len(self._shares))
        pool = Pool(shares=self._shares, tables=tables, qualified=marks)
        return pool, list(np.hsplit(scores, len(writers)))

    def _stored_baselines(self, store: Store) -> Iterator[tuple[str, Values]]:
        (stored,) = (c for c in store.comparisons(self._job.name) if c.probe == IMPACT.name)
        for name, entry in read_roster(store).ran.items():
            settings = baseline_settings(name, self._context.kind)
            seen = stored._replace(people=min(stored.people, entry.people))
            answers, _ = read_answers(store, seen, settings, stored_outcomes(store, name, settings))
            yield name, np.column_stack([answers.values[category] for category in self._shares])


def _share(pool: Pool, scores: Values, cutoff: float) -> float:
    known = ~np.isnan(scores)
    return float(np.average(scores[known] >= cutoff, weights=pool.weights[known]))
