"""Emails, links and phone numbers."""

import re

from screenaudit.population.own.spans import Part, Span, blanked

_GAP = r"(?: ?[./–•·-] ?| {1,2})?"
_SITES = "linkedin|github|gitlab|skype|twitter|instagram|facebook|telegram|behance"

# Where a pattern has a group, only the group is replaced.
_CONTACTS: list[tuple[Part, str]] = [
    ("email", r"\w[\w.+'-]{0,63}(?:@\n?| @ | ?[(\[]at[)\]] ?)[\w-]+(?:\.[\w-]+)+"),
    (
        "link",
        r"(?:https?://|\bwww\.|\b[\w.-]{1,64}\.(?:com|org|edu|io|me|dev|co|ee|ly)/)"
        r"(?:[^\s|,;)\]•\0]|(?<=[/-])\n(?=(?-i:[a-z])))*[\w/]",
    ),
    ("link", rf"\b(?:{_SITES})(?: id)?: *([\w@/][\w./-]*\w)(?= *(?:$|[\n|•·;]))"),
    (
        "phone",
        rf"(?<![\d$])(?:\+\d(?:[ .()-]{{0,2}}\d){{7,13}}|(?:(?:\+|00)?1{_GAP})?"
        rf"(?:\( ?\d{{3}} ?\){_GAP}\n?|\d{{3}}{_GAP}(?:(?<=-)\n)?)"
        rf"\d{{3}}{_GAP}(?:(?<=-)\n)?\d{{4}})(?!\d)",
    ),
    (
        "phone",
        r"\b(?:(?:tele)?phone|tel|cell|mobile|fax|whatsapp)(?: number| no)?(?:\.?:|\.)\s{0,30}"
        r"(\(?\d(?:[ .()/-]{0,2}\d){6,14})\b",
    ),
    (
        "phone",
        r"(?<![\w$(-])\(?0\d{1,4}\)?(?:[ -](?!(?:19|20)\d\d)\d{2,7}){2,4}"
        r"(?<=[\d -]{9})(?![\w/-])",
    ),
]


def find_contacts(text: str) -> list[Span]:
    spans: list[Span] = []
    for part, pattern in _CONTACTS:
        found = re.finditer(pattern, blanked(text, spans), re.I)
        spans += [Span(*contact.span(contact.re.groups), part) for contact in found]
    return spans
