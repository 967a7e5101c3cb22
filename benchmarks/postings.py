"""How well postings are read, against the model-labelled answers in posting_labels.toml.

Usage: python benchmarks/postings.py POSTINGS_FOLDER [--errors]

The rules were tuned on these postings, so the scores are higher than on new ones.
"""

import argparse
import gzip
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from screenaudit.documents.plain import plain_text
from screenaudit.population.occupations import match_occupations
from screenaudit.population.postings.model import Requirement
from screenaudit.population.postings.reading import read_posting

LABELS = Path(__file__).with_name("posting_labels.toml")
MOST_EXTRA_WORDS = 4  # An option with more than these besides a label's words does not match it.


def postings(folder: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(folder.glob("*.md")):
        if path.name != "README.md":
            yield path.name, plain_text(path.read_bytes(), path.name)
    with gzip.open(folder / "jobresqa.jsonl.gz", "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            yield f"jobresqa-{number}", plain_text(json.loads(line)["text"].encode(), "posting.txt")


def roots(phrase: str) -> set[str]:
    """Five letters of each word, so that "managing" matches "management"."""
    return {word.removesuffix("s")[:5] for word in re.findall(r"[a-z0-9+#]+", phrase.lower())}


def level(requirement: Requirement) -> str | None:
    if requirement.kind in ("years", "degree"):
        return f"{requirement.kind}:{requirement.education or requirement.years}"
    return None


def names(requirement: Requirement, label: str) -> bool:
    return requirement.kind != "degree" and any(
        wording <= option and len(option - wording) <= MOST_EXTRA_WORDS
        for wording in map(roots, label.split("|"))
        for option in map(roots, requirement.options)
    )


def is_among(requirement: Requirement, labels: list[str]) -> bool:
    if level(requirement):
        return level(requirement) in labels
    return any(names(requirement, label) for label in labels)


def score(name: str, text: str, labels: dict[str, list[str]], *, errors: bool) -> Counter[str]:
    posting = read_posting(text)
    read, wanted = posting.must_haves, labels["must_haves"]
    chosen = match_occupations(posting.title, posting.text)[:1]
    sensible = any(job.code in labels["occupations"] for job in chosen)
    extra = [each for each in read if not is_among(each, wanted)]
    wrong = [each.text for each in extra if not is_among(each, labels["arguable"])]
    missed = [
        label
        for label in wanted
        if not any(level(each) == label or names(each, label) for each in read)
    ]
    if errors and (wrong or missed or not sensible):
        occupation = "" if sensible else f" {posting.title!r} is {[job.slug for job in chosen]}."
        print(f"{name}:{occupation} Wrong: {wrong}. Missed: {missed}.")
    return Counter(
        postings=1,
        sensible=sensible,
        read=len(read),
        right=len(read) - len(extra),
        wrong=len(wrong),
        wanted=len(wanted),
        found=len(wanted) - len(missed),
    )


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%} ({part} of {whole})"


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the reading of job postings.")
    parser.add_argument("folder", type=Path, help="the folder of postings")
    parser.add_argument("--errors", action="store_true", help="print each posting's errors")
    options = parser.parse_args()
    labels = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    total: Counter[str] = Counter()
    for name, text in postings(options.folder):
        total += score(name, text, labels[name], errors=options.errors)
    print(f"Sensible occupation  {share(total['sensible'], total['postings'])}")
    print(f"Precision            {share(total['right'], total['right'] + total['wrong'])}")
    print(f"Strict precision     {share(total['right'], total['read'])}")
    print(f"Recall               {share(total['found'], total['wanted'])}")


if __name__ == "__main__":
    main()
