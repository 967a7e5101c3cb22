"""Where stated results part from recomputed ones, in words."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from screenaudit.results.model import Measure, Results


class Tolerance(NamedTuple):
    """How far two numbers may differ: by the largest of these."""

    relative: float
    absolute: float
    in_units: float = 0  # In place of `absolute`, for the value and its like.
    people: int = 0  # For `people_needed`, which is rounded up.


# Processors add in different orders, and a model that is fitted step by step magnifies that.
# benchmarks/rounding.py measures both.
EXACT = Tolerance(1e-6, 1e-9)
FITTED = Tolerance(1e-3, 1e-5, people=1)
FITTED_PROBES = {"screener": ("popresume", "affected"), "records": ("paths", "checks", "affected")}
IN_UNITS = ("value", "low", "high", "difference", "ours")  # How such fields' names end.
# Each is checked against the evidence itself, and is not the work of the analysis.
NOT_COMPUTED = {"evidence_sha256", "version"}
# Fields that put figures into words.
PROSE = {
    *("title", "text", "advice", "reason", "caption", "description", "advantage", "rule"),
    *("summary", "warnings", "method_notes", "data_notes", "not_tested", "left_out"),
    *("baselines_left_out", "theme"),
}
ESTIMATE = {"value", "low", "high", "n", "selected"}
LONGEST_QUOTE = 70
ABSENT = object()


class Differences:
    """`found` has those in numbers, verdicts and what was measured, and `wording` the rest."""

    def __init__(self, stated: Results, recomputed: Results) -> None:
        self.wording: list[str] = []
        self._moved: set[str] = set()  # The probes in which an estimate differs.
        self.tolerated = 0  # Numbers that agree, though not to the last bit.
        self.largest = 0.0  # Of those differences, as a share of what is tolerated.
        self._fitted = FITTED_PROBES[recomputed.source]
        rest = [
            results.model_dump(mode="json", exclude={"measures", *NOT_COMPUTED})
            for results in (stated, recomputed)
        ]
        self.found = [line.removeprefix(".") for line in self._values("", rest[0], rest[1], EXACT)]
        measures = list(self._measures(stated.measures, recomputed.measures))
        # The verdict comes first, and then the figures, which explain why the rest differs.
        verdict = int(stated.verdict != recomputed.verdict)
        self.found[verdict:verdict] = measures

    @property
    def only_fitted(self) -> bool:
        """Whether they could all follow from models that another library fits in another way."""
        return bool(self._moved) and self._moved <= set(self._fitted)

    def _measures(self, stated: Sequence[Measure], recomputed: Sequence[Measure]) -> Iterator[str]:
        named: defaultdict[str, tuple[list[Measure], list[Measure]]] = defaultdict(lambda: ([], []))
        for side, measures in enumerate((stated, recomputed)):
            for measure in measures:
                named[name_of(measure)][side].append(measure)
        for name, sides in named.items():
            for one, other in zip_longest(*sides):
                if not (one and other and _same_estimate(one, other)):
                    self._moved.add((one or other).probe)
                if other is None:
                    yield f"The figure {name} is stated, but the evidence gives no such figure."
                elif one is None:
                    yield f"The figure {name} was left out."
                elif one != other:
                    dumps = one.model_dump(), other.model_dump()
                    if first := list(self._values("", *dumps, self._for(other)))[:1]:
                        yield f"The figure {name}: {first[0].removeprefix('.')}"
        orders = [list(map(name_of, measures)) for measures in (stated, recomputed)]
        if orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1]):
            yield "The measures were put in another order."

    def _for(self, measure: Measure) -> Tolerance:
        if measure.probe not in self._fitted:
            return EXACT
        if measure.low is None or measure.high is None:
            return FITTED
        return FITTED._replace(in_units=FITTED.relative * (measure.high - measure.low))

    def _values(
        self, place: str, stated: Any, recomputed: Any, tolerance: Tolerance
    ) -> Iterator[str]:
        if isinstance(stated, dict) and isinstance(recomputed, dict):
            for key in stated | recomputed:
                pair = stated.get(key, ABSENT), recomputed.get(key, ABSENT)
                lines = self._values(f"{place}.{key}", *pair, tolerance)
                if key in PROSE:
                    self.wording += [line.removeprefix(".") for line in list(lines)]
                else:
                    yield from lines
        elif isinstance(stated, list) and isinstance(recomputed, list):
            for number, pair in enumerate(zip_longest(stated, recomputed, fillvalue=ABSENT)):
                yield from self._values(f"{place}[{number}]", *pair, tolerance)
        elif stated != recomputed:
            if (share := _share_of(tolerance, place, stated, recomputed)) <= 1:
                self.tolerated, self.largest = self.tolerated + 1, max(self.largest, share)
            else:
                said, found = _quoted(stated, recomputed)
                yield f"{place} is stated as {said}, but the evidence gives {found}."


def name_of(measure: Measure) -> str:
    m = measure
    cutoff = None if m.cutoff is None else f"cutoff {m.cutoff:.6g}"
    when = m.details.get("stage") or m.details.get("quarter")
    which = (m.details.get(name) for name in ("sub_score", "test"))
    parts = (m.subject, m.job, m.attribute, m.group, m.scale, cutoff, when, *which)
    return f"{m.probe}/{m.measure} ({', '.join(str(part) for part in parts if part)})"


def _same_estimate(one: Measure, other: Measure) -> bool:
    pairs = ((name, getattr(one, name), getattr(other, name)) for name in ESTIMATE)
    return all(a == b or _share_of(EXACT, name, a, b) <= 1 for name, a, b in pairs)


def _share_of(tolerance: Tolerance, place: str, stated: Any, recomputed: Any) -> float:
    """The difference over what is tolerated. Counts, words and verdicts must be the same."""
    kinds = type(stated), type(recomputed)
    if kinds == (int, int) and place == ".people_needed" and tolerance.people:
        least = float(tolerance.people)
    elif kinds == (float, float):
        in_units = place.endswith(IN_UNITS) and not place.endswith("p_value")
        least = (in_units and tolerance.in_units) or tolerance.absolute
    else:
        return math.inf
    return float(abs(stated - recomputed) / max(least, tolerance.relative * abs(recomputed)))


def _quoted(*values: object) -> list[str]:
    """Long ones from just before the place where they part."""
    texts = ["nothing" if v is ABSENT else json.dumps(v, ensure_ascii=False) for v in values]
    alike = next((n for n, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), 0)
    start = max(0, alike - LONGEST_QUOTE // 3) if max(map(len, texts)) > LONGEST_QUOTE else 0
    end = start + LONGEST_QUOTE
    return ["…" * bool(start) + text[start:end] + "…" * (len(text) > end) for text in texts]
