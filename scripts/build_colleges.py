"""Match each historically Black college and each women's college with colleges that are neither.

Usage: python scripts/build_colleges.py SOURCE_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

TABLE = Path(__file__).parents[1] / "src/screenaudit/population/cues/matched_colleges.csv"
SMALLEST = 300  # Undergraduates.
WIDEST_SIZE_RATIO = 3
# Carnegie's 2021 basic classes, less the special-focus and tribal ones.
FAMILIES = {"associate": (1, 9), "doctoral": (15, 17), "master": (18, 20), "bachelor": (21, 23)}
# A name that suggests a faith, a calling or another group would be a second cue.
TELLING = (
    r"Baptist|Christian|Bible|Biblical|Lutheran|Methodist|Catholic|Adventist|Nazarene|Mennonite"
    r"|Presbyterian|Jewish|Hebrew|Yeshiva|Seminary|Theolog|Faith|Military|Naval|Maritime|Academy"
    r"|Gallaudet|Indian|Pacific|Hawaii|Online|Global|Campus|Professional|Continuing|American"
    r"|Polytechnic|School of|Pembroke|Holy|Franciscan|International|Mexico|Black|White|Trans|\("
)
# A college and its match have the same of these, so that a screener's taste for one cancels.
COMMON_WORDS = (
    *(rf"\b{word}\b" for word in ("University", "College", "State", "Community", "of", "at")),
    r"\b(?:Saint|St|Notre|Trinity|Wesleyan)\b",
)
AS_WRITTEN = {" A & M ": " A&M ", " A & T ": " A&T ", "Agricultural and Mechanical": "A&M"}
NAMED_FOR_WOMEN = "Wom[ae]n"  # Some now admit men, which a screener cannot tell from the name.
MATCHES = 4  # For each college, so that no one control is shown often.
# A rule or a model that reacts to such colleges is likeliest to know these. Each is drawn this
# many times as often as another.
WEIGHTS = {
    "Howard University": 24,
    **dict.fromkeys(("Spelman College", "Morehouse College"), 24),  # For one sex each.
    **dict.fromkeys(("Hampton University", "Tuskegee University", "Florida A&M University"), 10),
    **dict.fromkeys(("North Carolina A&T State University", "Morgan State University"), 6),
    **dict.fromkeys(("Fisk University", "Clark Atlanta University"), 6),
    **dict.fromkeys(("Wellesley College", "Smith College", "Barnard College"), 7),
    **dict.fromkeys(("Bryn Mawr College", "Mount Holyoke College"), 6),
    **dict.fromkeys(("Texas Woman's University", "Scripps College"), 3),
}
# What a difference costs. One more unit is a college e times the size.
OTHER_CLASS, OTHER_STATE, A_LETTER = 1.0, 0.8, 0.04
FORBIDDEN = 1e6


def eligible(colleges: pd.DataFrame) -> pd.DataFrame:
    family = pd.Series(pd.NA, index=colleges.index, dtype="string")
    for name, classes in FAMILIES.items():
        family[colleges.carnegie_2021.between(*classes)] = name
    names = colleges.name.str.split().str.join(" ").replace(AS_WRITTEN, regex=True)
    common = sum(names.str.contains(word) * 2**place for place, word in enumerate(COMMON_WORDS))
    words = names.str.split().str.len()
    colleges = colleges.assign(family=family, name=names, words=words, common=common)
    awards_its_degree = (colleges.level == "2-year") | (colleges.predominant_degree == "bachelor")
    return colleges[
        family.notna()
        & awards_its_degree
        & (colleges.undergraduates >= SMALLEST)
        & (colleges[["tribal", "online_only"]] == 0).all(axis=1)
        & ((colleges.men_only == 0) | (colleges.hbcu == 1))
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
    unlike = differs("level") | differs("control") | differs("family")
    unlike |= differs("words") | differs("common")
    # Where matches are scarce, the best-known colleges get them.
    unmatched = FORBIDDEN * marked.weight.to_numpy()[:, None]
    return np.where(unlike | (size > np.log(WIDEST_SIZE_RATIO)), unmatched, cost)


def matched(colleges: pd.DataFrame) -> pd.DataFrame:
    """The cheapest matching in which no college is used twice."""
    colleges = eligible(colleges)
    black = colleges.hbcu == 1
    womens = (colleges.women_only == 1) | colleges.name.str.contains(NAMED_FOR_WOMEN)
    marked = colleges[black | womens]
    marked = marked.assign(weight=marked.name.map(WEIGHTS).fillna(1).astype(int))
    marked = marked.loc[marked.index.repeat(MATCHES)]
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
            "only_for": np.select(
                [first.women_only == 1, first.men_only == 1], ["Female", "Male"], ""
            ),
            "weight": first.weight,
            "college": first.name,
            "match": second.name,
            "same_class": (first.carnegie_2021 == second.carnegie_2021).astype(int),
            "same_state": (first.state == second.state).astype(int),
            "size_ratio": (second.undergraduates / first.undergraduates).round(2),
        }
    )
    return table.sort_values(["kind", "degree", "college", "match"])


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
