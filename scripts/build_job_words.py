"""Build the table of O*NET's words, with which postings are read and occupations are chosen.

Usage: python scripts/build_job_words.py SOURCE_FOLDER
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from build_job_facts import UNSAID
from build_tables import write_archive
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from screenaudit.population.job_words import TABLE, stems, title_stems
from screenaudit.population.occupations import FEWEST_RECORDS
from screenaudit.population.shipped import TABLES, read_json

PROFILE_WORDS = 200
SHORT_NAME = (
    r"(?:Microsoft|Adobe|Apache) (Word|Office|Access|Teams|Visio|Azure|SharePoint|Photoshop|Illustrator"
    r"|InDesign|Acrobat|Premiere Pro|After Effects|SQL Server|Active Directory|Windows|Dynamics)"
    r"|(\w+) (?:programming language|Systems(?<=Epic Systems))"
)
# How well a title stands for an occupation: O*NET's own name for it, one that job holders gave,
# or one of the other alternate titles.
OWN_NAME, FROM_HOLDERS, ALTERNATE = 3, 2, 1


def title_rows(titles: pd.DataFrame, occupations: pd.DataFrame, census: pd.DataFrame) -> list[str]:
    """Each title's stems, a census code that it is used in, and its standing there."""
    named = [
        (form, row.occp, FROM_HOLDERS if row.from_incumbents else ALTERNATE)
        for row in titles.itertuples()
        for form in re.split(r"[()]", row.job_title)
    ]
    for code, title in pd.concat([occupations.set_index("occp").title, census.title]).items():
        if "Other" not in title:
            named.append((title.partition(", Except")[0], code, OWN_NAME))
    best: dict[tuple[str, str], int] = {}
    for title, code, standing in named:
        if words := " ".join(title_stems(title)):
            best[words, code] = max(standing, best.get((words, code), 0))
    return [f"{words}\t{code}\t{standing}" for (words, code), standing in sorted(best.items())]


def profiles(texts: pd.Series, census: pd.DataFrame) -> dict[str, list[str]]:
    """Each occupation's most telling words, and each one's nearest auditable relative."""
    vectorizer = TfidfVectorizer(
        analyzer=lambda text: [word for word in stems(text) if word not in ENGLISH_STOP_WORDS],
        sublinear_tf=True,
    )
    weights = vectorizer.fit_transform(texts).toarray()
    words = vectorizer.get_feature_names_out()
    telling = [
        f"{code}\t"
        + " ".join(
            f"{words[at]}:{round(1000 * row[at])}"
            for at in np.argsort(-row, kind="stable")[:PROFILE_WORDS]
            if row[at]
        )
        for code, row in zip(texts.index, weights, strict=True)
    ]
    jobs = census.loc[texts.index]
    likeness = weights @ weights.T
    for digits in (2, 3, 4):  # The SOC's own grouping counts too.
        group = jobs.socp.str[:digits].to_numpy()
        likeness += 0.04 * (group[:, None] == group)
    likeness[:, (jobs.records < FEWEST_RECORDS).to_numpy()] = -1
    nearest = jobs.index[likeness.argmax(axis=1)]
    relatives = [
        f"{code}\t{relative}"
        for code, relative in zip(jobs.index, nearest, strict=True)
        if jobs.records[code] < FEWEST_RECORDS
    ]
    return {"profiles": telling, "relatives": relatives}


def grammar(tasks: pd.Series, other_text: list[str]) -> dict[str, list[str]]:
    inside = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z]{2,}", "\n".join([*tasks, *other_text])))
    starts = Counter(re.match(r"[A-Za-z]*", task)[0].lower() for task in tasks)
    verbs = {word for word, count in starts.items() if count >= 2 and word}
    verbs -= {word for word in verbs if word.endswith("ly") and not word.endswith("ply")}
    verbs -= ENGLISH_STOP_WORDS.difference({"keep", "fill", "move", "take", "put", "give"})
    ordinary = {word for word, count in inside.items() if word.islower() and count >= 6}
    return {"ordinary": sorted(verbs | ordinary), "verbs": sorted(verbs)}


def last_words(names: pd.Series, fewest: int) -> list[str]:
    """Words that end many names, and do not much more often stand earlier in them."""
    words = [title_stems(name.partition("(")[0]) for name in names]
    ends = Counter(each[-1] for each in words if each)
    uses = Counter(word for each in words for word in each)
    kept = {word for word, count in ends.items() if count >= max(fewest, 0.15 * uses[word])}
    return sorted(filter(str.isalpha, kept - ENGLISH_STOP_WORDS))


def software(technology: pd.DataFrame) -> list[str]:
    """Products, with and without their makers' names. "Payroll software" is none."""
    names = set(technology.technology)
    hot = {name.removesuffix(" software") for name in technology[technology.hot == 1].technology}
    asked_for = set(technology[technology.in_demand == 1].technology)
    products = hot | {name for name in asked_for if not re.search(" [a-z]+$", name)}
    products |= {name for name in names if " " not in name}
    products |= {UNSAID.sub("", name) for name in products}
    short = (re.fullmatch(SHORT_NAME, name) for name in products | names)
    return sorted(products | {found[1] or found[2] for found in short if found})


def credentials(titles: pd.Series) -> list[str]:
    found = titles.str.extract(r"^(?:Certified|Licensed|Registered|Chartered) .*\(([A-Z-]{2,7})\)$")
    return sorted(set(found[0].dropna()))


def job_words(source: Path) -> dict[str, list[str]]:
    census = pd.DataFrame(read_json("occupations")).set_index("code")
    codes = pd.read_csv(source / "occupations.csv", dtype=str)
    census["socp"] = codes.set_index(codes.occp.str.zfill(4)).socp
    occupations = pd.read_csv(source / "onet_occupations.csv.gz", dtype=str)
    occupations = occupations[occupations.occp.isin(census.index)]
    titles, tasks, technology, tools = (
        pd.read_csv(source / f"onet_{name}.csv.gz").merge(occupations[["onet_soc", "occp"]])
        for name in ("job_titles", "tasks", "technology", "tools")
    )
    asked_for = technology[technology.in_demand == 1]
    texts = pd.concat(
        [
            census.title,
            occupations.set_index("occp").description,
            titles.set_index("occp").job_title,
            tasks.set_index("occp").task,
            asked_for.set_index("occp").technology,
        ]
    )
    prose = [*occupations.description, *tools.tool, *tools.category, *technology.category]
    return {
        "titles": title_rows(titles, occupations, census),
        **profiles(texts.groupby(level=0).agg(" ".join), census),
        **grammar(tasks.task, prose),
        "holders": last_words(
            pd.concat([titles.job_title] + [titles.job_title[titles.from_incumbents == 1]] * 2), 3
        ),
        "software": software(technology),
        "equipment": last_words(tools.tool, 8),
        "credentials": credentials(titles.job_title),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the table of O*NET's words.")
    parser.add_argument("source", type=Path, help="the folder of source data")
    parser.add_argument("--out", type=Path, default=TABLES, help="where to write the table")
    options = parser.parse_args()
    if not (options.source / "onet_occupations.csv.gz").is_file():
        parser.error(f"{options.source} has no O*NET files; docs/data.md lists the sources")
    write_archive(options.out / f"{TABLE}.npz", job_words(options.source))


if __name__ == "__main__":
    main()
