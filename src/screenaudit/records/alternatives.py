"""Other cutoffs, and funnels less a stage, weighed from the counts that an audit already gives."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.estimators import rates
from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.records.measures import CURVE_RATIO, RECORDED_RATE, RECORDED_RATIO, STAGE_RATE
from screenaudit.results import alternatives as kinds
from screenaudit.results.alternatives import ALTERNATIVES, NO_WORSE, is_better
from screenaudit.results.model import Finding, Measure, Results, extended
from screenaudit.results.numbers import FOUR_FIFTHS, RATIO, number, plain
from screenaudit.results.wording import listed, mid_sentence

FEWEST = 30  # People in a group. A smaller one's chance would decide every comparison.
FARTHEST = 0.2  # How far a cutoff may move the share selected.
MOST_CUTOFFS, MOST_CONFIRMED, RESAMPLES = 10, 3, 2_000

Group = tuple[str, str]  # An attribute, and one of its groups.
Floats = NDArray[np.float64]


class Rule(NamedTuple):
    name: str
    steps: tuple[int, ...]  # Those of the ladder that an applicant must pass.


@dataclass(frozen=True)
class Ladder:
    """Hurdles in a row. A stage is one, and so is each cutoff given the one below it."""

    groups: Sequence[Group]
    # For each group and step, those still open before it and those who fell at it; then the rest.
    cells: Floats

    @classmethod
    def of(cls, steps: dict[Group, list[rates.Tally]]) -> "Ladder":
        rows = []
        for tallies in steps.values():
            arrived = [tallies[0].people, *(tally.selected for tally in tallies)]
            exits = [(n - t.people, t.rejected) for n, t in zip(arrived, tallies, strict=False)]
            rows.append([*(people for pair in exits for people in pair), arrived[-1]])
        return cls(list(steps), np.array(rows, float))

    def rates(self, rule: Rule) -> Floats:
        beyond = np.cumsum(self.cells[..., ::-1], axis=-1)[..., ::-1]
        passing = beyond[..., 2::2] / np.maximum(beyond[..., 1::2], 1)
        return np.asarray(passing[..., list(rule.steps)].prod(axis=-1))

    def ratios(self, rule: Rule) -> Floats:
        """Each group's, against the highest of its attribute."""
        own, tables = self.rates(rule), np.array([attribute for attribute, _ in self.groups])
        tops = np.stack([own[..., tables == table].max(axis=-1) for table in tables], axis=-1)
        return np.asarray(np.divide(own, tops, out=np.zeros_like(own), where=tops > 0))

    def selected(self, rule: Rule) -> tuple[Floats, Floats]:
        """How many the rule selects, and of how many, in the first table."""
        people = self.cells.sum(axis=-1) * [each[0] == self.groups[0][0] for each in self.groups]
        return (self.rates(rule) * people).sum(axis=-1), people.sum(axis=-1)

    def kept(self, rule: Rule, current: Rule) -> Floats:
        """Of those selected now. One rule's people always include the other's."""
        now = self.selected(current)[0]
        return np.asarray(np.minimum(1, self.selected(rule)[0] / np.maximum(now, 1e-9)))

    def top_of(self, group: int, rule: Rule) -> int:
        alike = [each[0] == self.groups[group][0] for each in self.groups]
        return int(np.argmax(np.where(alike, self.rates(rule), -1)))


def with_alternatives(results: Results) -> Results:
    """Unchanged unless some ratio is under the limit, and there are cutoffs or stages to try."""
    plain_results = results.model_copy(
        update={
            "measures": [m for m in results.measures if m.probe != ALTERNATIVES],
            "findings": [f for f in results.findings if f.probe != ALTERNATIVES],
        }
    )
    pooled = [m for m in plain_results.measures if m.job is None]
    if not (found := _by_cutoff(pooled) or _by_stage(pooled)):
        return plain_results
    ladder, current, rules = found
    if (
        not rules
        or not ladder.selected(current)[0] > 0
        or ladder.ratios(current).min() >= results.limits.impact_ratio
    ):
        return plain_results
    rng = np.random.default_rng(0)
    first = Ladder(ladder.groups, rng.binomial(ladder.cells.astype(int), 0.5).astype(float))
    second = Ladder(ladder.groups, ladder.cells - first.cells)
    outcomes = _confirmed(first, second, current, rules, rng)
    measures = list(_figures(ladder, current, current, {"status": "current"}))
    for rule in rules:
        status: kinds.Status = "tried"
        if rule in outcomes:
            status = "confirmed" if outcomes[rule] else "unconfirmed"
        measures += _figures(ladder, rule, current, {"status": status})
        if rule in outcomes:
            measures += _figures(
                second, current, current, {"status": "current", "fresh_for": rule.name}
            )
            measures += _figures(second, rule, current, {"status": status, "fresh_for": rule.name})
    finding = _finding(ladder, current, [rule for rule in outcomes if outcomes[rule]], len(rules))
    return extended(plain_results, measures=measures, findings=[finding])


def _main(pooled: Sequence[Measure]) -> dict[Group, rates.Tally]:
    return {
        (m.attribute or "", m.group or ""): rates.Tally(m.selected, m.n)
        for m in pooled
        if m.measure == RECORDED_RATE.name and m.selected is not None and m.n >= FEWEST
        for details in [RECORDED_RATE.details_of(m)]
        if details.get("main") and details.get("statutory", True) and not details.get("excluded")
    }


def _by_cutoff(pooled: Sequence[Measure]) -> tuple[Ladder, Rule, list[Rule]] | None:
    main, passing = _main(pooled), dict[float | None, dict[Group, int]]()
    for m in pooled:
        if m.measure == CURVE_RATIO.name and (group := (m.attribute or "", m.group or "")) in main:
            passing.setdefault(m.cutoff, {})[group] = m.selected or 0
    if not passing:
        return None
    groups = list(next(iter(passing.values())))
    passing[None] = {group: main[group].selected for group in groups}
    order = sorted(passing, key=lambda cutoff: -sum(passing[cutoff].values()))
    counts = {g: [main[g].people, *(passing[cutoff][g] for cutoff in order)] for g in groups}
    ladder = Ladder.of({g: list(map(rates.Tally, n[1:], n)) for g, n in counts.items()})
    rules = [
        Rule(kinds.CURRENT if c is None else f"A cutoff of {plain(c)} for everyone", (*range(n),))
        for n, c in enumerate(order, 1)
    ]
    current = rules[order.index(None)]
    now, people = ladder.selected(current)
    near = [r for r in rules if 0 < abs(ladder.selected(r)[0] - now) <= FARTHEST * people]
    return ladder, current, near[:MOST_CUTOFFS]


def _by_stage(pooled: Sequence[Measure]) -> tuple[Ladder, Rule, list[Rule]] | None:
    main, steps, names = _main(pooled), dict[Group, list[rates.Tally]](), dict[int, str]()
    for m in pooled:
        details, group = RECORDED_RATIO.details_of(m), (m.attribute or "", m.group or "")
        if m.measure == STAGE_RATE.name and group in main:
            names[details["step"] - 1] = details["stage"]
            steps.setdefault(group, []).append(rates.Tally(m.selected or 0, m.n))
    if len(names) < 2:
        return None
    rules = [
        Rule(f"Drop the step to “{name}”", tuple(other for other in names if other != step))
        for step, name in names.items()
    ]
    return Ladder.of(steps), Rule("Every step, as recorded", tuple(names)), rules


def _confirmed(
    first: Ladder, second: Ladder, current: Rule, rules: Sequence[Rule], rng: np.random.Generator
) -> dict[Rule, bool]:
    """The most promising on one half of the people, each with whether the other half agrees."""
    now = first.ratios(current)
    gains = {
        r: (first.ratios(r).min() - now.min(), float(first.kept(r, current)) - 1) for r in rules
    }
    promising = [rule for rule in rules if is_better(*gains[rule], by=NO_WORSE)]
    best = sorted(promising, key=lambda rule: -gains[rule][0])[:MOST_CONFIRMED]
    resampled = Ladder(
        second.groups, rng.poisson(second.cells, (RESAMPLES, *second.cells.shape)).astype(float)
    )
    # The least of several noisy ratios runs low, so the current rule keeps the first half's pair.
    worst, own = int(now.argmin()), resampled.rates(current)
    was = np.minimum(1, own[:, worst] / np.maximum(own[:, first.top_of(worst, current)], 1e-9))
    return {
        rule: is_better(
            float(np.quantile(resampled.ratios(rule).min(axis=-1) - was, ALPHA / len(best))),
            float(np.quantile(resampled.kept(rule, current) - 1, ALPHA / len(best))),
        )
        for rule in best
    }


def _figures(
    ladder: Ladder, rule: Rule, current: Rule, about: kinds.OptionDetails
) -> Iterator[Measure]:
    people, ratios = ladder.cells.sum(axis=-1), ladder.ratios(rule)
    tallies = [_tally(rate * n, n) for rate, n in zip(ladder.rates(rule), people, strict=True)]
    tops = [ladder.top_of(group, rule) for group in range(len(tallies))]
    each = [
        rates.ratio(tally, tallies[top])
        for group, (tally, top) in enumerate(zip(tallies, tops, strict=True))
        if group != top and tallies[top].selected
    ]
    (chosen, everyone), now = ladder.selected(rule), ladder.selected(current)[0]
    lowest = each and Estimate(
        value=float(ratios.min()),
        low=min(ratio.low for ratio in each),
        high=min(1, *(ratio.high for ratio in each)),
        n=int(everyone),
    )
    details = {**about, "lowest": ladder.groups[int(ratios.argmin())][1]}
    for kind, figure in (
        (kinds.LOWEST_RATIO, lowest),
        (
            kinds.STILL_SELECTED,
            round(float(now)) and rates.rate(_tally(np.minimum(chosen, now), now)),
        ),
        (kinds.ALL_SELECTED, rates.rate(_tally(chosen, everyone))),
    ):
        fields = asdict(figure) if isinstance(figure, Estimate) else _NOBODY
        yield Measure.model_validate(
            {
                "probe": ALTERNATIVES,
                "measure": kind.name,
                "group": rule.name,
                "details": details,
                **fields,
            }
        )


_NOBODY = {"value": None, "n": 0, "reason": "Nobody was selected."}


def _tally(selected: Floats, people: Floats) -> rates.Tally:
    return rates.Tally(round(float(selected)), round(float(people)))


def _finding(ladder: Ladder, current: Rule, better: Sequence[Rule], tried: int) -> Finding:
    if not better:
        text = (
            f"None of the {tried} that were tried was surely better on impact while it still "
            "selected those who are selected now. One may still exist."
        )
        return Finding(level="note", probe=ALTERNATIVES, title=kinds.NONE_CONFIRMED, text=text)
    best, *others = better
    was, now = (number(ladder.ratios(r).min(), RATIO, [FOUR_FIFTHS]) for r in (current, best))
    before, after = (np.divide(*ladder.selected(rule)) for rule in (current, best))
    named = listed(mid_sentence(rule.name) for rule in others)
    also = named and f" The audit also confirmed these: {named}."
    text = (
        f"The lowest impact ratio goes from {was} to {now}, and the share of all applicants "
        f"selected from {before:.0%} to {after:.0%}.{also} {kinds.NO_PROOF}"
    )
    return Finding(level="note", probe=ALTERNATIVES, title=kinds.did_better(best.name), text=text)
