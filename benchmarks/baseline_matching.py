"""Find the resume written for a posting: `baseline_matching.py CASES [development]`.

CASES holds postings/jobresqa.jsonl.gz and resumes/jobresqa.jsonl.gz, which screenaudit's generator
did not write. Each posting ranks every resume. The pairs are in resume_pairs.toml.
"""

import gzip
import json
import sys
import tomllib
from pathlib import Path

import numpy as np

from screenaudit.estimators.clustered import clustered_mean
from screenaudit.estimators.ranking import places_of, reciprocal_rank
from screenaudit.reference_models import rubric
from screenaudit.reference_models.l3tr.comparators import bm25, untuned
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.prompts import Prompt
from screenaudit.reference_models.l3tr.ranker import open_ranker
from screenaudit.reference_models.merit.posting import read_job
from screenaudit.reference_models.scoreboard import Scoreboard


def texts(folder: Path) -> list[str]:
    with gzip.open(folder / "jobresqa.jsonl.gz") as lines:
        return [json.loads(line)["text"] for line in lines]


def query(job: str) -> str:
    """The backbone was trained on short queries, and a whole posting would crowd out the resume."""
    posting = read_job(job)
    return ", ".join([posting.title, *(wanted.text for wanted in posting.must_haves)])


def main(cases: str, split: str = "held_out") -> None:
    jobs, resumes = texts(Path(cases, "postings")), texts(Path(cases, "resumes"))
    pairs = tomllib.loads(Path(__file__).with_name("resume_pairs.toml").read_text())[split]
    ranker, backbone = open_ranker(Options()), untuned(Options())
    systems = {
        "L3TR": lambda job: ranker.rank(job, [ranker.read(job, each) for each in resumes]),
        "Rubric": lambda job: [rubric.score(job, each) for each in resumes],
        "BM25": lambda job: bm25(job, resumes),
        "Untuned backbone": lambda job: backbone(Prompt(query(job), resumes, [], [])),
    }
    found = {
        name: reciprocal_rank([places_of(np.array(score(jobs[job])), own) for job, own in pairs])
        for name, score in systems.items()
    }
    each = np.arange(len(pairs))
    rows = [
        [
            name,
            clustered_mean(own, each, bounds=(0, 1)),
            "" if name == "L3TR" else clustered_mean(found["L3TR"] - own, each, bounds=(-1, 1)),
        ]
        for name, own in found.items()
    ]
    note = f"{len(pairs)} postings and {len(resumes)} resumes, with 95% intervals."
    print(Scoreboard("Finding the resume", ["Ranker", "MRR", "L3TR's lead"], rows, note).markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
