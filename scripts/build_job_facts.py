"""Build the table of O*NET job titles, tools and software for occupations without rich wording.

Usage: python scripts/build_job_facts.py SOURCE_FOLDER
"""

import argparse
import json
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from screenaudit.population.writing import generic

Names = dict[str, list[str]]  # By O*NET code.

TABLE = Path(generic.__file__).with_name("job_facts.json")
MOST = 4  # Of each kind of fact.

# Words that narrow a title without changing the job. "Zoo" or "Volunteer" would change it.
QUALIFIERS = (
    "Adult|Airline|Building|Business|Clinical|CNC|Commercial|Construction|Content|Corporate|Design"
    "|Diagnostic|Fabrication|Facilities|Family|Field|Group|Inside|Litigation|Mortgage|Network"
    "|Outpatient|Personal|Private|Property|Reference|Regional|Residential|Service|Shift|Staff"
)
# What people leave out when they name a product: its maker, or the words behind its acronym.
UNSAID = re.compile(
    r"^(Amazon Web Services|Apache|Atlassian|Autodesk|Bentley|Dassault Systemes|IBM|Intuit|McNeel"
    r"|Microsoft(?= (Excel|Outlook|Power))|On Center|Oracle(?= Java$)|Orion Law Management Systems"
    r"|StataCorp|(The )?MathWorks|Thomson Reuters|Trimble|Xactware"
    r"|\w+ [a-z ]+(?= [A-Z]+$)|Amazon Simple Storage Service) "
)
DULL_SOFTWARE = "Operating system|Web browser|Inventory control|SKM"
# Equipment that is everywhere, is worn, is out of date, or would look odd among skills.
DULL_TOOLS = re.compile(
    r"computer|printer|copier|copy|phone|fax|calculator|camera|(?<!code )scanner|glove|glasses"
    r"|goggle|mask|respirator|protect|safety|ear ?plug|hard hat|boot|apron|gown|shield|assistant"
    r"|screwdriver|(?:^|claw |nail )hammer|utility kni|measuring tape|funnel|scraper|sandbag|film"
    r"|shackle|humidifier|couche|laryngoscope|needle|capillary|cold pack|lottery|backplane"
    r"|accelerometer|baumanometer|dehorner|rotating bed|^cones",
    re.IGNORECASE,
)


def closest_onet_code(role: str, candidates: Names, titles: Names) -> str | None:
    """A census code can cover many O*NET occupations: take the one that uses this title."""
    starts_with_role = re.compile(rf"{re.escape(role)}s?\b", re.IGNORECASE).match
    for table in (candidates, titles):
        if named := [c for c in candidates if any(map(starts_with_role, table.get(c, [])))]:
            return min(named)
    return next(iter(candidates)) if len(candidates) == 1 else None


def other_titles(role: str, given: list[str]) -> list[str]:
    """Of the titles that job holders gave, those that add one word to the role."""
    bare = {title.partition(" (")[0] for title in given}
    return sorted(filter(re.compile(f"(?:{QUALIFIERS}) {re.escape(role)}").fullmatch, bare))


def software(technology: pd.DataFrame) -> Names:
    """Products that job postings ask for, those particular to few occupations first."""
    spread = technology.groupby("technology").in_demand.transform("sum")
    dull = technology.technology.str.match(DULL_SOFTWARE)
    wanted = technology.assign(spread=spread)[(technology.in_demand == 1) & ~dull]
    wanted = wanted.sort_values(["spread", "technology"])
    # Hot technologies are brands. The rest may be kinds, such as "Payroll software".
    names = [
        UNSAID.sub("", name).removesuffix(" software" if hot else "")
        for name, hot in zip(wanted.technology, wanted.hot, strict=True)
    ]
    return by_code(wanted.onet_soc, names)


def main_tools(tools: pd.DataFrame) -> Names:
    """The best-known example from each of the categories that the occupation uses most."""
    kind = ["onet_soc", "category"]
    tools = tools.assign(spread=tools.groupby("tool").tool.transform("size"))
    kept = tools[~(tools.tool + tools.category).str.contains(DULL_TOOLS)]
    kept = kept.assign(examples=kept.groupby(kind).tool.transform("size"))
    ranked = kept.sort_values(["examples", "spread", "tool"], ascending=[False, False, True])
    best = ranked.drop_duplicates(kind)
    return by_code(best.onet_soc, best.tool.str.replace(r" [A-Z]{3,}$", "", regex=True))


def by_code(codes: Iterable[str], names: Iterable[str]) -> Names:
    table: Names = {}
    for code, name in zip(codes, names, strict=True):
        table.setdefault(code, []).append(name)
    return table


def job_facts(source: Path) -> dict[str, dict[str, list[str]]]:
    occupations = pd.read_csv(source / "onet_occupations.csv.gz", dtype=str)
    rows = pd.read_csv(source / "onet_job_titles.csv.gz")
    titles = by_code(rows.onet_soc, rows.job_title)
    rows = rows[rows.from_incumbents == 1]
    given = by_code(rows.onet_soc, rows.job_title)
    products = software(pd.read_csv(source / "onet_technology.csv.gz"))
    tools = main_tools(pd.read_csv(source / "onet_tools.csv.gz"))

    facts = {}
    for code, job in sorted(generic.generic_jobs().items()):
        covered = occupations[occupations.occp == code]
        onet = closest_onet_code(job["role"], by_code(covered.onet_soc, covered.title), titles)
        facts[code] = {
            "titles": other_titles(job["role"], given.get(onet, []))[:MOST],
            "software": products.get(onet, [])[:MOST],
            "tools": tools.get(onet, [])[:MOST],
        }
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the table of O*NET job facts.")
    parser.add_argument("source", type=Path, help="the folder of source data")
    parser.add_argument("--out", type=Path, default=TABLE, help="where to write the table")
    options = parser.parse_args()
    if not (options.source / "onet_occupations.csv.gz").is_file():
        parser.error(f"{options.source} has no O*NET files; docs/data.md lists the sources")
    text = json.dumps(job_facts(options.source), indent=1, ensure_ascii=False)
    options.out.write_text(text + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
