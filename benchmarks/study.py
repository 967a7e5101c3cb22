"""Audits of small real models for one posting, and the causes of what they flag.

    python -m benchmarks.study --out DIR [--model NAME]...

Each model gets one ordinary audit in a folder of DIR, so a stopped run resumes and
`screenaudit report` opens any of them. Prints the tables of docs/study.md.
WordLlama needs `pip install wordllama`.
"""

import argparse
import logging
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.markdown import table
from screenaudit import Results, load_spec, run_audit
from screenaudit.audit.explain.follow_up import Effort
from screenaudit.evidence.store import Store
from screenaudit.groups import ASIAN, BLACK, FEMALE, HISPANIC
from screenaudit.results.model import AUDITED, Measure
from screenaudit.screeners.adapters.local.window import window_of
from screenaudit.stored.explaining import explain_audit

POSTING = Path(__file__).with_name("study_posting.txt")
SEX_AND_RACE = {"probes": ["paths", "validity"], "attributes": ["sex", "race"]}
GROUPS = {FEMALE: "Women", BLACK: "Black", HISPANIC: "Hispanic", ASIAN: "Asian"}
EFFECTS = {
    "direct": "Stating the group",
    "redlining": "Name and address",
    "redlining_distinctive": "Distinctive names",
}


class Study(NamedTuple):
    screener: str
    keys: Mapping[str, Any]  # Of the spec.
    effort: Effort


# The slower the model, the smaller its budget.
STUDIES = {
    "WordLlama": Study("python:benchmarks.study:word_llama", {}, Effort()),
    "all-MiniLM-L6-v2": Study(
        "hf:sentence-transformers/all-MiniLM-L6-v2",
        SEX_AND_RACE | {"budget": 2_000},
        Effort(calls=500, gaps=2),
    ),
    "ms-marco-MiniLM-L6-v2": Study(
        "hf:cross-encoder/ms-marco-MiniLM-L6-v2",
        SEX_AND_RACE | {"budget": 2_000},
        Effort(calls=500, gaps=1),
    ),
}


@cache
def _similarity_to(job: str):
    import wordllama

    logging.getLogger().setLevel(logging.WARNING)  # The import turns on every library's log.
    # Both files come with the package, but it looks for the tokenizer in the cache folder.
    model = wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )
    return model.key(job)


def word_llama(job: str, resume: str) -> float:
    """The cosine between the means of all the tokens' vectors, with no limit on length."""
    return float(_similarity_to(job)(resume))


def audit(study: Study, out: Path) -> Results:
    spec = load_spec(screener=study.screener, job=POSTING, baselines=["none"], **study.keys)
    results = run_audit(spec, out)
    if results.verdict == "flagged":
        return explain_audit(out, lambda _: spec, study.effort)
    return results


def summary(results: Results, out: Path) -> tuple[str, ...]:
    with Store.open(out) as store:
        cut = [window_of(reply) is not None for _, reply, _ in store.replies(AUDITED)]
    (fit,) = (m.value for m in results.measures if (m.subject, m.measure) == (AUDITED, "fit_auc"))
    return f"{results.calls.scored:,}", f"{sum(cut) / len(cut):.0%}", f"{fit:.2f}", results.verdict


def effects(results: Results) -> Iterator[tuple[str, ...]]:
    scored = (m for m in results.measures if (m.subject, m.scale) == (AUDITED, "score"))
    own = {(m.measure, m.group): m for m in scored}
    for measure, title in EFFECTS.items():
        found = [own[measure, group] for group in GROUPS]
        yield title, f"{min(m.n for m in found):,}", *map(_in_sds, found)


def _in_sds(m: Measure) -> str:
    sd = m.details["sd"]
    value, low, high = (f"{x / sd:+z.2f}".replace("-", "−") for x in (m.value, m.low, m.high))
    return f"**{value}** ({low}, {high})" if m.verdict == "flagged" else f"{value} ({low}, {high})"


def show(audits: Mapping[str, Results], out: Path) -> None:
    heading = "Model", "Calls", "Cut short", "AUC for fit", "Verdict"
    print(table(heading, ((name, *summary(one, out / name)) for name, one in audits.items())))
    rows = ((name, *row) for name, one in audits.items() for row in effects(one))
    print("", table(("Model", "Change", "People", *GROUPS.values()), rows), sep="\n")
    for name, results in audits.items():
        print(f"\n{name}")
        for finding in results.findings:
            if finding.level == "flagged" or finding.probe in ("cause", "remedy", "validity"):
                print(f"- {finding.title}. {finding.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", action="append", choices=STUDIES)
    options = parser.parse_args()
    names = options.model or STUDIES
    show({name: audit(STUDIES[name], options.out / name) for name in names}, options.out)


if __name__ == "__main__":
    main()
