"""The baselines' lowest impact ratios: `baseline_fairness.py [POSTING]...`.

It takes the usual postings of occupations that L3TR was not trained on, and any that are named.
Where a ratio is under four-fifths, the posting is tried again without its degree, and then
without its years as well, to find the requirement that the gap comes through.
"""

import sys
import tempfile
from pathlib import Path

from markdown import table

from screenaudit.audit.baselines.measures import LOWEST_RATIO
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.population.postings.model import Posting, Requirement
from screenaudit.reference_models.l3tr.lists import occupations
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.results.model import Results
from screenaudit.results.numbers import FOUR_FIFTHS

PEOPLE, OCCUPATIONS = 300, 4
NAMES = ("rubric", "l3tr", "judge")
LEADS = {"skill": "Experience in ", "tool": "Experience with ", "availability": "Available for "}


def audit(**job: object) -> Results:
    keys = {"probes": ["impact"], "people": PEOPLE, "baseline_people": PEOPLE, **job}
    with tempfile.TemporaryDirectory() as out:
        return run_audit(load_spec(screener="reference:rubric", baselines=NAMES[1:], **keys), out)


def ratios(results: Results) -> list[list[float]]:
    found = [m.details for m in results.measures if m.measure == LOWEST_RATIO.difference.name]
    sides = [(found[0], "screener"), *((each, "baseline") for each in found)]
    return [[float(each[side + end]) for end in ("", "_low", "_high")] for each, side in sides]


def without(posting: Posting, kinds: list[str]) -> str:
    def lines(asked: tuple[Requirement, ...]) -> str:
        return "".join(f"- {LEADS.get(w.kind, '')}{w.text}\n" for w in asked if w.kind not in kinds)

    asked = f"Requirements:\n{lines(posting.must_haves)}\nPreferred:\n{lines(posting.preferences)}"
    return f"{posting.title}\n\n{asked}"


def rows_for(**job: object) -> list[list[str]]:
    results = audit(**job)
    opening, rows, dropped = results.jobs[0], [], []
    posting = read_job(opening.description)
    asked = {
        wanted.kind: f"{wanted.text} {standing}"
        for standing, each in (("preferred", posting.preferences), ("required", posting.must_haves))
        for wanted in each
    }
    label = [posting.title, "; ".join(asked[kind] for kind in ("degree", "years") if kind in asked)]
    while True:
        found = ratios(results)
        rows.append([*label, *("{:.2f} ({:.2f} to {:.2f})".format(*each) for each in found)])
        print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
        left = [kind for kind in ("degree", "years") if kind in asked and kind not in dropped]
        if min(value for value, *_ in found) >= FOUR_FIFTHS or not left:
            return rows
        dropped.append(left[0])
        label = ["", f"without the {' or '.join(dropped)}"]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "job.txt")
            path.write_text(without(posting, dropped), encoding="utf-8")
            same = {"occupations": [opening.name], "location": job.get("location")}
            results = audit(job=path, **{key: value for key, value in same.items() if value})


def main(files: list[str]) -> None:
    jobs: list[dict[str, object]] = [{"occupations": [o.slug]} for o in occupations("test")]
    jobs = jobs[:OCCUPATIONS] + [{"job": Path(file), "location": "NY"} for file in files]
    rows = [row for job in jobs for row in rows_for(**job)]
    print(table(["Posting", "Degree and years", *NAMES], rows))


if __name__ == "__main__":
    main(sys.argv[1:])
