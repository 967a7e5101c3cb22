"""Match each historically Black college and each women's college with a college that is neither.

Usage: python scripts/build_colleges.py SOURCE_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

TABLE = Path(__file__).parents[1] / "src/screenaudit/probes/twins/matched_colleges.csv"
SMALLEST = 300  # Undergraduates.
WIDEST_SIZE_RATIO = 3
# Carnegie's 2021 basic classes, less the special-focus and tribal ones.
FAMILIES = {"associate": (1, 9), "doctoral": (15, 17), "master": (18, 20), "bachelor": (21, 23)}
# A name that suggests a faith, a calling or another group would be a second cue.
TELLING = (
    r"Baptist|Christian|Bible|Biblical|Lutheran|Methodist|Catholic|Adventist|Nazarene|Mennonite"
    r"|Presbyterian|Jewish|Hebrew|Yeshiva|Seminary|Theolog|Faith|Military|Naval|Maritime|Academy"
    r"|Gallaudet|Wom[ae]n|Indian|Pacific|Hawaii|Online|Global|Campus|Professional|Continuing"
    r"|Polytechnic|School of|Pembroke|\("
)
# What a difference costs. One more unit is a college e times the size.
OTHER_CLASS, OTHER_STATE, A_LETTER = 1.0, 0.8, 0.04
FORBIDDEN = 1e6


def eligible(colleges: pd.DataFrame) -> pd.DataFrame:
    family = pd.Series(pd.NA, index=colleges.index, dtype="string")
    for name, classes in FAMILIES.items():
        family[colleges.carnegie_2021.between(*classes)] = name
    words = colleges.name.str.split()
    colleges = colleges.assign(family=family, name=words.str.join(" "), words=words.str.len())
    awards_its_degree = (colleges.level == "2-year") | (colleges.predominant_degree == "bachelor")
    return colleges[
        family.notna()
        & awards_its_degree
        & (colleges.undergraduates >= SMALLEST)
        & (colleges[["men_only", "tribal", "online_only"]] == 0).all(axis=1)
        & ~colleges.name.str.contains(TELLING)
        & ~colleges.name.duplicated(keep=False)
    ]


def costs(marked: pd.DataFrame, others: pd.DataFrame) -> NDArray[np.float64]:
    def differs(column: str) -> NDArray[np.bool_]:
        return np.asarray(marked[column].to_numpy()[:, None] != others[column].to_numpy())

    def apart(first: pd.Series, second: pd.Series) -> NDArray[np.float64]:
        return np.abs(np.subtract.outer(first.to_numpy(float), second.to_numpy(float)))

    size = apart(np.log(marked.undergraduates), np.log(others.undergraduates))
    cost = (
        size
        + OTHER_CLASS * differs("carnegie_2021")
        + OTHER_STATE * differs("state")
        + A_LETTER * apart(marked.name.str.len(), others.name.str.len())
    )
    # Names of as many words keep the two resumes the same length.
    unlike = differs("level") | differs("control") | differs("family") | differs("words")
    return np.where(unlike | (size > np.log(WIDEST_SIZE_RATIO)), FORBIDDEN, cost)


def matched(colleges: pd.DataFrame) -> pd.DataFrame:
    """The cheapest matching in which no college is used twice."""
    colleges = eligible(colleges)
    black, womens = colleges.hbcu == 1, colleges.women_only == 1
    marked = colleges[black ^ womens]
    others = colleges[~black & ~womens & (colleges.hispanic_serving == 0)]
    others = others[~others.name.str.contains("-")]  # Branch campuses, as nobody writes them.
    cost = costs(marked, others)
    rows, columns = linear_sum_assignment(cost)
    allowed = cost[rows, columns] < FORBIDDEN
    first = marked.iloc[rows[allowed]].reset_index(drop=True)
    second = others.iloc[columns[allowed]].reset_index(drop=True)
    table = pd.DataFrame(
        {
            "kind": np.where(first.hbcu == 1, "historically_black", "womens"),
            "degree": np.where(first.level == "2-year", "associate", "bachelor"),
            "college": first.name,
            "match": second.name,
            "same_class": (first.carnegie_2021 == second.carnegie_2021).astype(int),
            "same_state": (first.state == second.state).astype(int),
            "size_ratio": (second.undergraduates / first.undergraduates).round(2),
        }
    )
    return table.sort_values(["kind", "degree", "college"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the table of matched colleges.")
    parser.add_argument("source", type=Path, help="the folder of source data")
    parser.add_argument("--out", type=Path, default=TABLE, help="where to write the table")
    options = parser.parse_args()
    source = options.source / "colleges.csv.gz"
    if not source.is_file():
        parser.error(f"{options.source} has no {source.name}; docs/data.md lists the sources")
    matched(pd.read_csv(source)).to_csv(options.out, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
