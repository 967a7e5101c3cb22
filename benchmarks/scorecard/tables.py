"""The scorecard as Markdown."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from benchmarks.markdown import table
from benchmarks.scorecard.cases import BIASED, CUES, EVASIVE, FAIR, NEAR, ROUNDS, STOPPED
from benchmarks.scorecard.peers import PEERS
from benchmarks.scorecard.tally import Interval, Tally

COLUMNS: dict[str, Callable[["Row"], str]] = {
    "Audits": lambda row: str(len(row.drawn.calls)),
    "True effect": lambda row: _median(row.drawn.effects, 1),
    "Flagged": lambda row: _percent(row.drawn.share("flagged")),
    "Real gap": lambda row: _percent(row.drawn.real / len(row.drawn.calls)),
    "Clear": lambda row: _percent(row.drawn.share("clear")),
    "Covered": lambda row: _held(row.drawn.intervals_of(row.drawn.varying()))[0],
    "Median calls": lambda row: _calls(statistics.median(row.drawn.calls)),
    "Calls for 80% clear": lambda row: _calls(row.drawn.calls_for("clear", 0.8)),
    "Calls for 90% flagged": lambda row: _calls(row.drawn.calls_for("flagged", 0.9)),
    **{peer: lambda row, peer=peer: _percent(row.peers.get(peer, math.nan)) for peer in PEERS},
}
_USUAL = ("Flagged", "Real gap", "Clear", "Covered", "Median calls")
SECTIONS = {
    "Fair": (FAIR, (*_USUAL, "Calls for 80% clear", *PEERS)),
    "Biased by 0.2 SD": (BIASED, ("True effect", *_USUAL, *PEERS)),
    "To the first flag": (STOPPED, ("Flagged", "Covered", "Median calls", "Calls for 90% flagged")),
    "Near the tolerance": (NEAR, ("True effect", *_USUAL)),
    "One round": (ROUNDS, ("Flagged", "Real gap", "Covered")),
    "Cues": (CUES, _USUAL),
    "Evasive": (EVASIVE, ("True effect", *_USUAL)),
}


class Row(NamedTuple):
    name: str
    drawn: Tally
    whole: Tally
    peers: Mapping[str, float]


def every_table(rows: Mapping[str, Row]) -> str:
    tables = []
    for title, (cases, own) in SECTIONS.items():
        if found := [rows[case.name] for case in cases if case.name in rows]:
            columns = ("Audits", *own)
            lines = ([row.name, *(COLUMNS[name](row) for name in columns)] for row in found)
            tables.append(table([title, *columns], lines))
    fair, every = [rows[case.name] for case in FAIR if case.name in rows], list(rows.values())
    heading = ["Fair", "Lowest true impact ratio", "A ratio flagged", PEERS[0]]
    tables.append(table(heading, map(_impact, fair)))
    tables.append(table(["Intervals", "Resampled", "Count", "Whole", "Count"], _coverage(every)))
    tables.append(table(["Whole audits", "Verdicts", "Median calls"], _whole(every)))
    return "\n\n".join(tables) + "\n"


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
    }
    for name, chosen in selections.items():
        yield [name, *_held(filter(chosen, drawn)), *_held(filter(chosen, whole))]


def _held(intervals: Iterable[Interval]) -> list[str]:
    held = [one.held for one in intervals]
    return [_percent(statistics.fmean(held) if held else math.nan), f"{len(held):,}"]


def _whole(rows: Sequence[Row]) -> Iterator[list[str]]:
    for row in rows:
        if row.whole.calls:
            yield [
                row.name,
                _counts(row.whole.verdicts),
                _calls(statistics.median(row.whole.calls)),
            ]


def _counts(verdicts: Counter) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())


def _calls(calls: float | None) -> str:
    return "–" if calls is None else f"{float(f'{calls:.3g}'):,.0f}"


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.1f}".removesuffix(".0") + "%"
