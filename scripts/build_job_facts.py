"""Build the table of O*NET job titles, tools and software for occupations without rich wording.

Usage: python scripts/build_job_facts.py SOURCE_FOLDER
"""

import argparse
import json
import re
from pathlib import Path

import pandas as pd

from screenaudit.population.writing import generic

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


def closest_onet_code(role: str, candidates: pd.DataFrame, titles: pd.DataFrame) -> str | None:
    """A census code can cover many O*NET occupations: take the one that uses this title."""
    for column, table in (("title", candidates), ("job_title", titles)):
        named = table[table.onet_soc.isin(candidates.onet_soc)]
        named = named[named[column].str.match(rf"{re.escape(role)}s?\b", case=False)]
        if len(named):
            return str(named.onet_soc.min())
    return str(candidates.onet_soc.iloc[0]) if len(candidates) == 1 else None


def other_titles(role: str, titles: pd.DataFrame) -> list[str]:
    """Titles that job holders gave, and that add one word to the role."""
    given = titles[titles.from_incumbents == 1].job_title.str.replace(r" \(.*", "", regex=True)
    return sorted(set(given[given.str.fullmatch(f"(?:{QUALIFIERS}) {re.escape(role)}")]))


def software(technology: pd.DataFrame) -> list[str]:
    """Products that job postings ask for, those particular to few occupations first."""
    dull = technology.technology.str.match(DULL_SOFTWARE)
    wanted = technology[(technology.in_demand == 1) & ~dull].sort_values(["spread", "technology"])
    # Hot technologies are brands. The rest may be kinds, such as "Payroll software".
    return [
        UNSAID.sub("", name).removesuffix(" software" if hot else "")
        for name, hot in zip(wanted.technology, wanted.hot, strict=True)
    ]


def main_tools(tools: pd.DataFrame) -> list[str]:
    """The best-known example from each of the categories that the occupation uses most."""
    kept = tools[~(tools.tool + tools.category).str.contains(DULL_TOOLS)]
    kept = kept.assign(examples=kept.groupby("category").tool.transform("size"))
    ranked = kept.sort_values(["examples", "spread", "tool"], ascending=[False, False, True])
    return [re.sub(r" [A-Z]{3,}$", "", tool) for tool in ranked.drop_duplicates("category").tool]


def job_facts(source: Path) -> dict[str, dict[str, list[str]]]:
    occupations = pd.read_csv(source / "onet_occupations.csv.gz", dtype=str)
    titles = pd.read_csv(source / "onet_job_titles.csv.gz")
    technology = pd.read_csv(source / "onet_technology.csv.gz")
    tools = pd.read_csv(source / "onet_tools.csv.gz")
    technology["spread"] = technology.groupby("technology").in_demand.transform("sum")
    tools["spread"] = tools.groupby("tool").tool.transform("size")

    facts = {}
    for code, job in sorted(generic.generic_jobs().items()):
        onet = closest_onet_code(job["role"], occupations[occupations.occp == code], titles)
        facts[code] = {
            "titles": other_titles(job["role"], titles[titles.onet_soc == onet])[:MOST],
            "software": software(technology[technology.onet_soc == onet])[:MOST],
            "tools": main_tools(tools[tools.onet_soc == onet])[:MOST],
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
