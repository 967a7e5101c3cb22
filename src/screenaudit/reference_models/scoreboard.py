"""What evaluating a baseline gives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from screenaudit.estimators.estimate import Estimate, NotEstimable

Cell = str | int | float | Estimate | NotEstimable


class Scoreboard(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""  # The method, the sample, and what the figures do not show.

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in self.rows]

    def markdown(self) -> str:
        rows = [self.columns, ["---"] * len(self.columns), *self.texts()]
        lines = [f"| {' | '.join(map(_escaped, row))} |" for row in rows]
        return "\n".join([f"**{self.title}**", "", *lines, "", self.note]).rstrip()


def _escaped(text: str) -> str:
    return " ".join(text.replace("|", r"\|").splitlines())


def _text(cell: Cell) -> str:
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, Estimate):
        return f"{_text(cell.value)} ({_text(cell.low)} to {_text(cell.high)})"
    if isinstance(cell, NotEstimable):
        return f"none: {cell.reason}"
    if isinstance(cell, float):
        return f"{cell:.1e}" if 0 < abs(cell) < 5e-4 else f"{cell:z.3f}"
    return f"{cell:,}" if isinstance(cell, int) else cell
