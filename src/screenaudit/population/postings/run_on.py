"""A posting whose line breaks were lost in pasting, with them put back where words show them."""

import re

from screenaudit.population.postings.credentials import ABBREVIATIONS
from screenaudit.population.postings.english import is_verb, product_named
from screenaudit.population.postings.noise import PRAISE

_HEADING = re.compile(
    r"(?:^| )((?:(?:Key|Job|Essential|Minimum|Basic|Required|Preferred|Desired) )?"
    r"(?:Responsibilities|Duties|Requirements|Qualifications|Benefits)|Nice to [Hh]aves?"
    r"|What [Ww]e [Oo]ffer|What [Yy]ou(?:'ll| [Ww]ill)? (?:[Dd]o|[Bb]ring|[Nn]eed)):? (?=[A-Z\d])"
)
_OPENS_AN_ITEM = re.compile(
    rf"(?=[A-Z])(?i:{PRAISE}|experience (?:with|in|using)|knowledge of|proficien\w+|familiar\w*"
    r"|understanding of|ability|able|must|valid|current|active|minimum|at least|high school"
    r"|(?:bachelor|master|associate)'?s|fluen\w+|bilingual)\b|\d[\d+-]* (?:years?|yrs)\b"
)
# After these a capital or a number goes on with the same item.
_LEADS_ON = re.compile(
    r"(?i)(?:[,;:(/&-]|\b(?:and|or|of|in|with|the|an?|to|for|as|at|using|least|minimum|than|over"
    r"|have|has|plus|including|valid|current|active))$"
)


def with_breaks(line: str) -> list[str]:
    """Only a line that holds two headings is cut, since one may be a word of a sentence."""
    pieces = _HEADING.split(line)
    if len(pieces) < 5:
        return [line]
    lines = [pieces[0]]
    for heading, body in zip(pieces[1::2], pieces[2::2], strict=True):
        lines += [f"{heading}:", *(f"- {item}" for item in _items(body))]
    return lines


def _items(body: str) -> list[str]:
    if re.search(r"[a-z]{2}[.;] |•", body):
        return [body]  # Its own marks still divide it.
    cuts = [0]
    for gap in re.finditer(" ", body):
        so_far, rest = body[cuts[-1] : gap.start()][-80:], body[gap.end() : gap.end() + 80]
        if " " in so_far and not _LEADS_ON.search(so_far) and _opens_an_item(rest):
            cuts.append(gap.end())
    return [body[start:end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def _opens_an_item(text: str) -> bool:
    duty = re.match(r"([A-Z][a-z]+) (?!(?:or|is|preferred|required)\b)[a-z]", text)
    is_duty = bool(duty and is_verb(duty[1]) and not product_named(duty[1]))
    return is_duty or bool(_OPENS_AN_ITEM.match(text) or ABBREVIATIONS.match(text))
