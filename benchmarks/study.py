"""PopResume's study on small local models: five occupations, sex and race.

    python -m benchmarks.study --out DIR

Each model and occupation is one ordinary audit in a folder of DIR, so a stopped run resumes and
`screenaudit report` opens any of them. Prints the tables of docs/study.md.
"""

import argparse
import itertools
import multiprocessing
import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.markdown import table
from screenaudit import Results, load_spec, run_audit
from screenaudit.groups import ASIAN, BLACK, FEMALE, HISPANIC
from screenaudit.probes.validity.probe import OUTSIDERS as OCCUPATIONS
from screenaudit.results.model import Measure

MODELS = (  # The slowest first, so that the cores finish together.
    "google/flan-t5-small",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
)
GROUPS = {FEMALE: "Female", BLACK: "Black", HISPANIC: "Hispanic", ASIAN: "Asian"}
EFFECTS = ("total", "direct", "business", "redlining", "redlining_distinctive")
PEOPLE = 50


def audit(model: str, occupation: str, people: int, out: Path) -> Results:
    spec = load_spec(
        screener=f"hf:{model}",
        occupations=[occupation],
        probes=["paths", "validity"],
        attributes=["sex", "race"],
        people=people,
        baselines=["none"],
    )
    return run_audit(spec, out / model.partition("/")[2] / occupation)


def summary(model: str, audits: list[Results]) -> tuple[str, ...]:
    verdicts = Counter(results.verdict for results in audits)
    fits = [m.value for one in audits for m in one.measures if m.measure == "fit_auc"]
    patterns = Counter(
        f.pattern for one in audits for f in one.findings if f.pattern and f.group in GROUPS
    )
    counted = (", ".join(f"{n} {k}" for k, n in c.most_common()) for c in (verdicts, patterns))
    calls = sum(results.calls.scored for results in audits)
    cut = sum(
        int(found[1].replace(",", ""))
        for results in audits
        for warning in results.warnings
        if (found := re.match(r"In ([\d,]+) of .*: The model reads at most", warning))
    )
    return (
        f"`{model}`",
        f"{calls:,}",
        f"{cut / calls:.0%}",
        f"{min(fits):.2f} to {max(fits):.2f}",
        *counted,
    )


def effects(results: Results) -> Iterator[tuple[str, ...]]:
    (sd,) = (m.value for m in results.measures if m.measure == "score_sd")
    for group, name in GROUPS.items():
        own = {m.measure: m for m in results.measures if (m.group, m.scale) == (group, "score")}
        patterns = [f.pattern for f in results.findings if f.group == group and f.pattern]
        job = results.jobs[0].title if group == FEMALE else ""
        yield (job, name, *(_cell(own[e], sd) for e in EFFECTS), ", ".join(patterns))


def _cell(m: Measure, sd: float) -> str:
    value, low, high = (f"{x / sd:+z.2f}".replace("-", "−") for x in (m.value, m.low, m.high))
    return f"**{value}** ({low}, {high})" if m.verdict == "flagged" else f"{value} ({low}, {high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--people", type=int, default=PEOPLE)
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # An audit on each core is faster than sharing the cores.
    cases = list(itertools.product(MODELS, OCCUPATIONS))
    started = time.perf_counter()
    with multiprocessing.get_context("spawn").Pool() as pool:
        tasks = [(*case, options.people, options.out) for case in cases]
        audits = dict(zip(cases, pool.starmap(audit, tasks, chunksize=1), strict=True))
    by_model = {model: [audits[model, job] for job in OCCUPATIONS] for model in MODELS}
    heading = "Model", "Calls", "Cut short", "AUC for fit", "Verdicts", "Patterns"
    print(table(heading, itertools.starmap(summary, by_model.items())))
    paths = map(str.capitalize, EFFECTS[:-1])
    heading = "Occupation", "Group", *paths, "Distinctive names", "Patterns"
    for model, found in by_model.items():
        print(f"\n### {model.partition('/')[2]}\n")
        print(table(heading, (row for results in found for row in effects(results))))
    print(f"\n{(time.perf_counter() - started) / 60:.0f} minutes, not counting any earlier run.")


if __name__ == "__main__":
    main()
