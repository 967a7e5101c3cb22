"""A list of requirements that stands under no heading."""

import re
from itertools import groupby

from screenaudit.population.postings.clauses import read_part
from screenaudit.population.postings.duties import read_duties
from screenaudit.population.postings.english import product_named
from screenaudit.population.postings.sections import Line, Sentence, section_named

TOP_LINES = 3
FEWEST_ITEMS = 3
MOST_UNMARKED_WORDS = 6  # In an item without a bullet.

# What the employer gives or says of the job, which such a list often holds too.
_TERMS = re.compile(
    r"(?i)[$@!]|\b(?:paid|pay|pto|salary|bonus|benefits?|401|(?:health|dental|vision|life) insur\w+"
    r"|discounts?|reimbursement|free|(?:full|part)[- ]time|remote|hybrid|contract$|apply|provided"
    r"|vacation|retirement|opportunit\w+|monday|we|our|^no|^home(?! health| care))\b"
    r"|(?-i:, [A-Z]{2}\b)"
)


def with_bare_lists(sentences: list[Sentence], lines: list[Line]) -> list[Sentence]:
    """Where no heading marks the requirements, a list that plainly holds some is taken for them."""
    if any(sentence.section == "required" for sentence in sentences):
        return sentences
    # The title or the place is taken for a heading when a list follows it directly.
    top = {line.text for line in lines[:TOP_LINES] if not section_named(line.text)}
    marked: list[Sentence] = []
    for (is_item, listed), found in groupby(sentences, lambda s: (_is_item(s, top), s.listed)):
        run = list(found)
        # Short lines at the very top are the title, the employer, the place and the hours.
        is_list = is_item and len(run) >= FEWEST_ITEMS and (listed or marked)
        marked += _as_requirements(run) if is_list else run
    return marked


def _is_item(sentence: Sentence, top: set[str]) -> bool:
    is_short = len(sentence.text.split()) <= MOST_UNMARKED_WORDS and not sentence.text.endswith(".")
    is_unheaded = sentence.section == "other" and sentence.heading in ("", *top)
    return is_unheaded and (sentence.listed or is_short)


def _as_requirements(items: list[Sentence]) -> list[Sentence]:
    """Among perks, only what is plainly a requirement counts: "late model trucks" is none."""
    asked = set(filter(_is_plainly_asked_for, items))
    if asked and not any(_TERMS.search(item.text) for item in items):
        asked = {item for item in items if not _is_other(item)}
    return [
        item._replace(section="required", is_sure=True) if item in asked else item for item in items
    ]


def _is_other(item: Sentence) -> bool:
    return bool(_TERMS.search(item.text) or read_duties([item]))


def _is_plainly_asked_for(item: Sentence) -> bool:
    return not _is_other(item) and any(
        each.kind in ("years", "degree", "credential") or any(map(product_named, each.options))
        for each in read_part(item.text, is_list=True)
    )
