"""Build the table of O*NET's words, with which postings are read and occupations are chosen.

Usage: python scripts/build_job_words.py SOURCE_FOLDER
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from build_tables import write_archive
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from screenaudit.population.job_words import TABLE, roots, stems, title_stems
from screenaudit.population.occupations import FEWEST_RECORDS
from screenaudit.population.shipped import TABLES, read_json

PROFILE_WORDS = 300
SHORT_NAME = (
    r"(?:Microsoft|Adobe|Apache) (Word|Office|Access|Teams|Visio|Azure|SharePoint|Photoshop"
    r"|Illustrator|InDesign|Acrobat|Premiere Pro|After Effects|SQL Server|Active Directory|Windows"
    r"|Dynamics)|(\w+) (?:programming language|Systems(?<=Epic Systems))"
)
# What people leave out when they name a product: its maker, or the words behind its acronym.
UNSAID = re.compile(
    r"^(Amazon Web Services|Apache|Atlassian|Autodesk|Bentley|Dassault Systemes|IBM|Intuit|McNeel"
    r"|Microsoft(?= (Excel|Outlook|Power))|On Center|Oracle(?= Java$)|Orion Law Management Systems"
    r"|StataCorp|(The )?MathWorks|Thomson Reuters|Trimble|Xactware"
    r"|\w+ [a-z ]+(?= [A-Z]+$)|Amazon Simple Storage Service) "
)
# Where the nearest by words would surprise a recruiter.
BETTER_RELATIVES = {
    "0101": "0102",  # Administrative services managers: facilities managers.
    "1720": "1760",  # Chemists: other physical scientists.
    "1745": "1760",  # Environmental scientists: the same.
    "2011": "2014",  # Child, family and school social workers: other social workers.
    "2012": "2014",  # Healthcare social workers: the same.
    "2013": "2014",  # Mental health social workers: the same.
    "3030": "3550",  # Dietitians: other healthcare practitioners.
    "3423": "3545",  # Surgical technologists: other health technologists.
    "9050": "5240",  # Flight attendants: customer service representatives.
}
# Common titles that O*NET lacks, or gives to a surprising occupation first.
MORE_TITLES = {
    "Account Executive": "4840",
    "Case Manager": "2014",
    "Customer Success Manager": "4840",
    "FP&A Analyst": "0845",
    "Marketing Coordinator": "0735",
    "Patient Access Representative": "5310",
    "Process Engineer": "1430",
    "Site Reliability Engineer": "1021",
    "Social Media Manager": "0051",
}
# How well a title stands for an occupation: one of those above, O*NET's own name for it, one that
# job holders gave, or one of the other alternate titles.
CHOSEN, OWN_NAME, FROM_HOLDERS, ALTERNATE = 5, 3, 2, 1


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
    named += [(title, code, CHOSEN) for title, code in MORE_TITLES.items()]
    best: dict[tuple[str, str], int] = {}
    for title, code, standing in named:
        if words := " ".join(title_stems(title)):
            best[words, code] = max(standing, best.get((words, code), 0))
    return [f"{words}\t{code}\t{standing}" for (words, code), standing in sorted(best.items())]


def profiles(texts: pd.Series) -> pd.DataFrame:
    """How telling each root is of each occupation."""
    vectorizer = TfidfVectorizer(
        analyzer=lambda text: [word for word in roots(text) if word not in ENGLISH_STOP_WORDS],
        sublinear_tf=True,
    )
    weights = vectorizer.fit_transform(texts).toarray()
    return pd.DataFrame(weights, texts.index, vectorizer.get_feature_names_out())


def profile_rows(weights: pd.DataFrame) -> list[str]:
    rows = []
    for code, row in weights.iterrows():
        telling = row[row > 0].nlargest(PROFILE_WORDS).items()
        rows.append(" ".join([code, *(f"{root}:{round(1000 * w)}" for root, w in telling)]))
    return rows


def relatives(weights: pd.DataFrame, census: pd.DataFrame, workers: pd.DataFrame) -> list[str]:
    """For each small occupation, the auditable one that is nearest in work and in workers."""
    jobs = census.loc[weights.index]
    likeness = weights.to_numpy() @ weights.to_numpy().T
    for digits in (2, 3, 4, 5):
        group = jobs.socp.str[:digits].to_numpy()
        likeness += 0.03 * (group[:, None] == group)
    names = TfidfVectorizer(analyzer=stems).fit_transform(jobs.title)
    likeness += 0.2 * (names @ names.T).toarray()
    codes = workers.occp.astype(str).str.zfill(4)
    for column, importance in (("educ", 0.3), ("sex", 0.1)):
        shares = pd.crosstab(codes, workers[column], normalize="index").loc[jobs.index].to_numpy()
        likeness -= importance * np.abs(shares[:, None] - shares).sum(axis=2) / 2
    small = (jobs.records < FEWEST_RECORDS).to_numpy()
    likeness[:, small] = -np.inf
    nearest = jobs.index[likeness.argmax(axis=1)]
    pairs = dict(zip(jobs.index[small], nearest[small], strict=True)) | BETTER_RELATIVES
    return [f"{code}\t{relative}" for code, relative in pairs.items()]


def grammar(tasks: pd.Series, other_text: list[str]) -> dict[str, list[str]]:
    inside = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z]{2,}", "\n".join([*tasks, *other_text])))
    starts = Counter(re.match(r"[A-Za-z]*", task)[0].lower() for task in tasks)
    verbs = {word for word, count in starts.items() if count >= 2 and word}
    verbs -= {word for word in verbs if word.endswith("ly") and not word.endswith("ply")}
    verbs -= ENGLISH_STOP_WORDS.difference({"keep", "fill", "move", "take", "put", "give"})
    ordinary = {word for word, count in inside.items() if word.islower() and count >= 6}
    nouns = Counter(re.findall(r"\b(?:an?|the|of|for|on|in|with) ([a-z]+)", "\n".join(tasks)))
    return {
        "ordinary": sorted(verbs | ordinary),
        "verbs": sorted(verbs),
        "seldom_nouns": sorted(verb for verb in verbs if starts[verb] >= 8 * (1 + nouns[verb])),
    }


def last_words(names: pd.Series, fewest: int) -> list[str]:
    """Words that end many names, and do not much more often stand earlier in them."""
    words = [title_stems(name.partition("(")[0]) for name in names]
    ends = Counter(each[-1] for each in words if each)
    uses = Counter(word for each in words for word in each)
    kept = {
        word for word, count in ends.items() if count >= max(fewest, min(40, 0.15 * uses[word]))
    }
    return sorted(filter(str.isalpha, kept - ENGLISH_STOP_WORDS))


def holders(titles: pd.DataFrame) -> list[str]:
    """One use by job holders counts as three among the other titles."""
    names = titles.job_title.repeat(1 + 2 * titles.from_incumbents)
    short = {name.lower() for name in credentials(titles.job_title) if len(name) == 3}
    return sorted(
        {*last_words(names, 3), *short} - {"build", "certificate", "charge", "right", "cat"}
    )


def software(technology: pd.DataFrame) -> list[str]:
    """Products, with and without their makers' names. "Payroll software" is none."""
    names = set(technology.technology)
    hot = {name.removesuffix(" software") for name in technology[technology.hot == 1].technology}
    asked_for = set(technology[technology.in_demand == 1].technology)
    products = hot | {name for name in asked_for if not re.search(" [a-z]+$", name)}
    products |= {name for name in names if " " not in name and not name.endswith("ers")}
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
    weights = profiles(texts.groupby(level=0).agg(" ".join))
    workers = pd.read_parquet(source / "acs2024_workers.parquet", columns=["occp", "educ", "sex"])
    prose = [*occupations.description, *tools.tool, *tools.category, *technology.category]
    return {
        "titles": title_rows(titles, occupations, census),
        "profiles": profile_rows(weights),
        "relatives": relatives(weights, census, workers),
        **grammar(tasks.task, prose),
        "holders": holders(titles),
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
