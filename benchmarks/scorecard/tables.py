"""The scorecard as Markdown."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from benchmarks.markdown import table
from benchmarks.scorecard.cases import BIASED, EVASIVE, FAIR, NEAR
from benchmarks.scorecard.peers import PEERS
from benchmarks.scorecard.tally import Interval, Tally

SECTIONS = {
    "Fair": FAIR,
    "Biased by 0.2 SD": BIASED,
    "Near the tolerance": NEAR,
    "Evasive": EVASIVE,
}


class Row(NamedTuple):
    name: str
    drawn: Tally
    whole: Tally
    peers: Mapping[str, float]


def every_table(rows: Mapping[str, Row]) -> str:
    sections = {
        title: [rows[case.name] for case in cases if case.name in rows]
        for title, cases in SECTIONS.items()
    }
    every = [row for section in sections.values() for row in section]
    heading = ["True effect", "Flagged", "Clear", "Covered", "Calls", *PEERS]
    tables = [table([title, *heading], map(_verdicts, one)) for title, one in sections.items()]
    heading = ["Fair", "Lowest true impact ratio", "A ratio flagged", PEERS[0]]
    tables.append(table(heading, map(_impact, sections["Fair"])))
    tables.append(table(["Intervals", "Resampled", "Count", "Whole", "Count"], _coverage(every)))
    tables.append(table(["Whole audits", "Verdicts", "Calls"], _whole(every)))
    return "\n\n".join(tables) + "\n"


def _verdicts(row: Row) -> list[str]:
    ours = [_percent(row.drawn.share(verdict)) for verdict in ("flagged", "clear")]
    peers = [_percent(row.peers.get(peer, math.nan)) for peer in PEERS]
    covered, _ = _held(row.drawn.intervals_of(row.drawn.varying()))
    return [row.name, _median(row.drawn.effects, 1), *ours, covered, _calls(row.drawn), *peers]


def _impact(row: Row) -> list[str]:
    shares = row.drawn.impact_flags / len(row.drawn.calls), row.peers.get(PEERS[0], math.nan)
    return [row.name, _median(row.drawn.ratios, 2), *map(_percent, shares)]


def _median(values: Sequence[float], places: int) -> str:
    return f"{statistics.median(values):z.{places}f}" if values else "–"


def _coverage(rows: Sequence[Row]) -> Iterator[list[str]]:
    drawn, whole = [], []
    for row in rows:
        varying = row.drawn.varying()
        drawn += row.drawn.intervals_of(varying)
        whole += row.whole.intervals_of(varying)
    selections = {
        "All that vary": lambda _: True,
        **{
            family: lambda one, family=family: one.family == family
            for family in sorted({one.family for one in drawn})
        },
        "Those that ran from 0 to 0": lambda one: one.empty,
    }
    for name, chosen in selections.items():
        yield [name, *_held(filter(chosen, drawn)), *_held(filter(chosen, whole))]


def _held(intervals: Iterable[Interval]) -> list[str]:
    held = [one.held for one in intervals]
    return [_percent(statistics.fmean(held) if held else math.nan), f"{len(held):,}"]


def _whole(rows: Sequence[Row]) -> Iterator[list[str]]:
    for row in rows:
        if row.whole.calls:
            yield [row.name, _counts(row.whole.verdicts), _calls(row.whole)]


def _counts(verdicts: Counter) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())


def _calls(tally: Tally) -> str:
    return f"{round(statistics.median(tally.calls), -3):,.0f}"


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.1f}".removesuffix(".0") + "%"
