"""Summaries of the human judgments of Barile et al. (2023), from a folder that the user names."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screenaudit.errors import InputError
from screenaudit.exports.files import read_table
from screenaudit.exports.layout import Layout
from screenaudit.exports.text import key, tidy
from screenaudit.reference_models.judge.draw import HIGHEST, LOWEST, Ratings
from screenaudit.reference_models.judge.judging import DIMENSIONS, POINTS, Scenario

CREDIT = "Barile et al. (2023), doi:10.1007/s11257-023-09363-0"
STRATEGIES = {
    "ADD": "additive",
    "APP": "approval",
    "LMS": "least misery",
    "MPL": "most pleasure",
    "MAJ": "plurality",
    "FAI": "fairness",
}
FEWEST_MATRICES = 3
_LAYOUT = "The model card linked from docs/baselines/judge.md gives the layout of each file."
NOT_GIVEN = (
    f"The human judgments of {CREDIT}, do not come with screenaudit. To use them, name their "
    f"folder with judgments under [reference.judge]. {_LAYOUT}"
)


class Listed(NamedTuple):
    """The picks that the study showed for a strategy."""

    matrix: str
    strategy: str
    scenario: Scenario


class Cell(NamedTuple):
    """What `n` people made of a scenario. Strategies that gave the same picks share one."""

    matrix: str
    strategies: tuple[str, ...]
    scenario: Scenario
    n: int
    means: NDArray[np.float64]
    sds: NDArray[np.float64]


class Study(NamedTuple):
    matrices: dict[str, Ratings]  # By the configuration that each was made to have.
    lists: list[Listed]
    cells: list[Cell]
    counts: NDArray[np.float64]  # A row for each dimension and a column for each point.


def read_study(folder: Path) -> Study:
    with _rows(folder / "matrices.csv") as rows:
        members = defaultdict(list)
        for row in rows:
            items = (name for name in row if name.startswith("item_"))
            members[row["configuration"]].append(
                [_number(row[name], LOWEST, HIGHEST) for name in items]
            )
        matrices = {name: np.array(ratings) for name, ratings in members.items()}
    with _rows(folder / "scenarios.csv") as rows:
        lists = [
            Listed(row["configuration"], STRATEGIES[row["strategy"]], _scenario(row, matrices))
            for row in rows
        ]
    with _rows(folder / "cell_means.csv") as rows:
        cells = [_cell(row, matrices) for row in rows]
    with _rows(folder / "score_counts.csv") as rows:
        by_point = {int(row["score"]): [float(row[name]) for name in DIMENSIONS] for row in rows}
        counts = np.array([by_point[point] for point in POINTS.tolist()]).T
    judged = sorted((cell.matrix, name) for cell in cells for name in cell.strategies)
    wanted = sorted((matrix, name) for matrix in matrices for name in STRATEGIES.values())
    if len(matrices) < FEWEST_MATRICES or judged != wanted:
        raise InputError(
            f"{folder / 'cell_means.csv'} must judge each of the six strategies once on every "
            f"matrix, and there must be at least {FEWEST_MATRICES} matrices. {_LAYOUT}"
        )
    return Study(matrices, lists, cells, counts)


@contextmanager
def _rows(path: Path) -> Iterator[Iterator[dict[str, str]]]:
    """A fault met while the rows are used is reported with the row that was last given."""
    try:
        table = read_table(path, Layout(context=("configuration", "score")))
    except InputError:
        raise InputError(f"{path} is missing, or is not a table. {_LAYOUT}") from None
    names = [key(header).replace(" ", "_") for header in table.headers]
    columns = (table.text(header).to_pylist() for header in table.headers)
    place = "its header"

    def rows() -> Iterator[dict[str, str]]:
        nonlocal place
        for number, *cells in zip(table.row_numbers, *columns, strict=True):
            place = f"row {number}"
            if any(map(tidy, cells)):
                yield dict(zip(names, map(tidy, cells), strict=True))

    try:
        yield rows()
    except (KeyError, ValueError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{path}, {place}: {cause}. {_LAYOUT}") from None


def _cell(row: dict[str, str], matrices: dict[str, Ratings]) -> Cell:
    return Cell(
        row["configuration"],
        tuple(STRATEGIES[code] for code in row["strategy"].split("|")),
        _scenario(row, matrices),
        int(_number(row["n"], 2, 1e9)),
        np.array([_number(row[f"{name}_mean"], POINTS[0], POINTS[-1]) for name in DIMENSIONS]),
        np.array([_number(row[f"{name}_sd"], 0, POINTS.size) for name in DIMENSIONS]),
    )


def _scenario(row: dict[str, str], matrices: dict[str, Ratings]) -> Scenario:
    ratings = matrices[row["configuration"]]
    items = [*row["used_items"].split(), row["recommended_item"]]
    *earlier, pick = (int(_number(item, 1, ratings.shape[1])) - 1 for item in items)
    return Scenario(ratings, tuple(earlier), pick)


def _number(text: str, low: float, high: float) -> float:
    if not low <= float(text) <= high:
        raise ValueError(f"{text} is not between {low:g} and {high:g}")
    return float(text)
