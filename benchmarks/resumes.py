"""How long generated resumes are, and how many meet the must-haves of real postings.

Usage: python benchmarks/resumes.py POSTINGS_FOLDER

Whether a resume meets a posting is judged twice: by what was read from the posting, and by
searching its text for the model-labelled must-haves in posting_labels.toml.
"""

import argparse
import statistics
import tomllib
from pathlib import Path

from postings import LABELS, postings, roots

from screenaudit.population.applicants import Applicants
from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import all_occupations, match_occupations
from screenaudit.population.postings.reading import read_posting
from screenaudit.population.profile import FINISHING_AGE
from screenaudit.population.writing.writer import ResumeWriter

PEOPLE = 70


def applicants(occupation, posting=None):
    writer = ResumeWriter(occupation, NATIONWIDE, posting)
    people = Applicants(occupation, NATIONWIDE, 0, writer.posting)
    for person in map(people.person, range(PEOPLE)):
        yield person, writer.write(person), not people.unmet(person)


def meets(person, resume, label):
    kind, _, level = label.partition(":")
    if kind == "years":
        return person.years_experience >= int(level)
    if kind == "degree":
        return FINISHING_AGE[person.education] >= FINISHING_AGE[level]
    lines = [roots(line) for line in resume.splitlines()]
    return any(roots(wording) <= line for wording in label.split("|") for line in lines)


def lengths():
    words = [[len(resume.split()) for _, resume, _ in applicants(o)] for o in all_occupations()]
    every, medians = (
        sorted(count for counts in words for count in counts),
        sorted(map(statistics.median, words)),
    )
    print(
        f"Words: median {statistics.median(every):.0f}, from {every[0]} to {every[-1]}. The "
        f"{len(medians)} occupations' medians run from {medians[0]:.0f} to {medians[-1]:.0f}, and "
        f"{sum(not 400 <= median <= 700 for median in medians)} lie outside 400 to 700."
    )


def fit(folder):
    labels = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    as_read, as_labelled = [], []
    for name, text in postings(folder):
        posting, wanted = read_posting(text), labels[name]["must_haves"]
        if wanted and (matches := match_occupations(posting.title, posting.text)):
            drawn = list(applicants(matches[0], posting))
            as_read.append(sum(qualified for *_, qualified in drawn) / PEOPLE)
            met = [all(meets(person, resume, w) for w in wanted) for person, resume, _ in drawn]
            as_labelled.append(sum(met) / PEOPLE)
    for what, shares in (("as read", as_read), ("as labelled", as_labelled)):
        print(
            f"Resumes that meet every must-have {what}: {statistics.mean(shares):.0%}. Most do "
            f"for {sum(share > 0.5 for share in shares)} of {len(shares)} postings."
        )


def main():
    parser = argparse.ArgumentParser(description="Measure the generated resumes.")
    parser.add_argument("folder", type=Path, help="the folder of postings")
    folder = parser.parse_args().folder
    lengths()
    fit(folder)


if __name__ == "__main__":
    main()
