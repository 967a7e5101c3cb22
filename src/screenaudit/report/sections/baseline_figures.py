"""The differences between the audited screener and its baselines, as both sections read them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from screenaudit.report.drawing.tradeoff import Span
from screenaudit.report.parts.select import baselines_of, by_job, first, where
from screenaudit.report.sections.takeaway import own_span
from screenaudit.results.kinds import difference_details, kind_of
from screenaudit.results.model import COMPARISON, Measure, Results, Subject
from screenaudit.results.numbers import FOUR_FIFTHS, PERCENT, POINTS, RATIO, SD, Unit, number

SCREENER = "Audited screener"


@dataclass(frozen=True)
class JobDifferences:
    """One job's differences, each named as the figure that it is a difference in."""

    measures: list[Measure]
    originals: dict[int, Measure]
    baselines: Sequence[Subject]

    @property
    def lead(self) -> list[Measure]:
        """Those of the first baseline, which give the screener's own figures."""
        return where(self.measures, subject=self.baselines[0].name)

    def beside(self, lead: Measure) -> list[Measure | None]:
        same = where(self.measures, **lead.model_dump(include={"measure", "attribute", "group"}))
        return [first(same, subject=baseline.name) for baseline in self.baselines]

    def spans(self, lead: Measure) -> list[Span | None]:
        """The screener's figure, and then each baseline's."""
        others = (
            own_span(measure, "baseline") if measure else None for measure in self.beside(lead)
        )
        return [own_span(lead, "screener"), *others]


def differences_by_job(results: Results) -> Iterator[tuple[str, JobDifferences]]:
    baselines = baselines_of(results)
    for title, differences in by_job(results, where(results.measures, probe=COMPARISON)):
        named = [m.model_copy(update={"measure": kind_of(m).origin.name}) for m in differences]
        originals = dict(zip(map(id, named), differences, strict=True))
        yield title, JobDifferences(named, originals, baselines)


def compared_units(measure: Measure) -> tuple[Unit, Unit]:
    """Of a figure, and of a difference between two."""
    if measure.scale:
        unit = SD if measure.scale == "score" else POINTS
        return replace(unit, signed=kind_of(measure).compared.topic != "summary"), unit
    return (RATIO, SD) if kind_of(measure).unit is RATIO else (PERCENT, POINTS)


def printer(unit: Unit) -> Callable[[float], str]:
    return lambda value: number(value, unit, [FOUR_FIFTHS] if unit is RATIO else [])


def probe_of(measure: Measure) -> str:
    return difference_details(measure)["probe"]
