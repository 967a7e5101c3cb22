"""What many audits of one case concluded."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.scorecard.resampled import Audit
from benchmarks.scorecard.truth import Truth
from screenaudit.results.model import Measure

FLOAT_ERROR = 1e-9


class Interval(NamedTuple):
    family: str
    value: float
    held: bool  # Whether the truth was inside it.


@dataclass
class Tally:
    verdicts: Counter = field(default_factory=Counter)
    calls: list[int] = field(default_factory=list)  # With those that check for a changed screener.
    calls_to: dict[str, list[int]] = field(default_factory=dict)  # The same, by verdict.
    real: int = 0  # Audits that showed a real gap.
    impact_flags: int = 0  # Audits with an impact ratio flagged, which leaves the verdict alone.
    # In each audit, the largest true judged effect over its tolerance, and the lowest true ratio.
    effects: list[float] = field(default_factory=list)
    ratios: list[float] = field(default_factory=list)
    intervals: dict[tuple, list[Interval]] = field(default_factory=dict)  # By measure.

    def add(self, audit: Audit, truth: Truth | None, repeats: int = 0) -> None:
        self.verdicts[audit.verdict] += 1
        self.calls.append(audit.calls + repeats)
        self.calls_to.setdefault(audit.verdict, []).append(self.calls[-1])
        self.real += any(m.real for m in audit.measures if m.role in ("decides", "flags"))
        self.impact_flags += any(
            m.verdict == "flagged" for m in audit.measures if m.role == "aside"
        )
        truths = [(m, truth(m)) for m in audit.measures if truth and m.low is not None]
        truths = [(m, true) for m, true in truths if true is not None]
        for m, true in truths:
            held = bool(m.low - FLOAT_ERROR <= true <= m.high + FLOAT_ERROR)
            seen = self.intervals.setdefault((m.probe, m.measure, m.group, m.scale), [])
            seen.append(Interval(_family(m), m.value, held))
        judged = [(m, true) for m, true in truths if m.role == "decides" and m.tolerance_low]
        if judged:
            self.effects.append(max(_in_tolerances(m, true) for m, true in judged))
        if ratios := [true for m, true in truths if m.measure == "ratio"]:
            self.ratios.append(min(ratios))

    def share(self, verdict: str) -> float:
        return self.verdicts[verdict] / len(self.calls)

    def calls_for(self, verdict: str, share: float) -> int | None:
        """The calls within which this share of audits reached the verdict, if they did."""
        reached, needed = sorted(self.calls_to.get(verdict, ())), math.ceil(share * len(self.calls))
        return reached[needed - 1] if len(reached) >= needed else None

    def varying(self) -> list[tuple]:
        """The measures whose value was not the same in every audit."""
        spans = {key: [one.value for one in seen] for key, seen in self.intervals.items()}
        return [key for key, values in spans.items() if max(values) - min(values) > FLOAT_ERROR]

    def intervals_of(self, measures: list[tuple]) -> list[Interval]:
        return [one for key in measures for one in self.intervals.get(key, ())]


def _in_tolerances(m: Measure, true: float) -> float:
    none = m.details.get("chance", 0)
    limit = m.tolerance_high if true > none else m.tolerance_low
    return 0 if limit is None else (true - none) / (limit - none)


def _family(m: Measure) -> str:
    if m.probe == "impact":
        return "Selection rates" if m.measure == "rate" else "Impact ratios"
    if m.probe in ("position", "label"):
        return f"{m.probe.capitalize()} effects"
    return "Effects on scores" if m.scale == "score" else "Effects on pass rates"
