"""Find the applicant's name, and every place where it is used."""

import re
from functools import cache

from screenaudit.groups import SEXES
from screenaudit.population.occupations import all_occupations
from screenaudit.population.own.spans import Part, Span, UnsafeError, blanked, unaccented
from screenaudit.population.shipped import read_lines

_OPENING_LINES = 4
_CAPTION = re.compile(r"\W*(?:resume|curriculum vitae|cv)\W*", re.I)
_BEFORE_NAME = re.compile(
    r"^\W*(?:(?:full )?name ?:|resume of|(?:dr|mr|mrs|ms|miss)\b\.?)?\s*", re.I
)
_AFTER_NAME = re.compile(r"[,|•·\t\0]| {3,}| [–—-] |\(s?he ?/| (?:RN|CPA|MBA|MD|PhD|PMP)\b")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_PARTICLES = re.compile("al|bin|da|de|del|della|der|di|dos|du|el|la|le|van|von")
_SUFFIX = r"(?:Jr\b\.?|Sr\b\.?|JR\b\.?|SR\b\.?|II\b|III\b|IV\b)"
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Miss)\b\.?(?= \0)")
# Names that start an ordinary sentence or phrase just as well.
_ORDINARY = re.compile(
    "april|art|august|baker|bill|black|brown|chase|cook|drew|faith|field|grace|grant|green|hall"
    "|hope|june|key|long|love|major|mark|mason|max|may|page|park|porter|price|rose|sage|short"
    "|small|strong|summer|ward|west|white|will|wood|young",
    re.I,
)


def find_name(text: str, emails: list[str]) -> list[Span]:
    """`text` is unaccented, with its contact details struck out."""
    lines = [line for line in text.split("\n") if line.strip() and not _CAPTION.fullmatch(line)]
    mailboxes = [re.sub("[^a-z]", "", email.partition("@")[0].lower()) for email in emails]
    words, *others = [_name_words(line, mailboxes) for line in lines[:_OPENING_LINES]] or [[]]
    if not words:
        raise UnsafeError(
            "Its first line is not a name that the census tables or its own email address confirm."
        )
    in_email = any(_letters(words[-1]) in mailbox for mailbox in mailboxes)
    if not in_email and any(other and other[-1] != words[-1] for other in others):
        raise UnsafeError("More than one of its opening lines could be the name.")

    spans = [Span(*found.span(), "name") for found in _full_name(words).finditer(text)]
    spans += _handles(blanked(text, spans), words)
    spans += _single_words(blanked(text, spans), words)
    titles = _TITLE.finditer(blanked(text, spans))
    return spans + [Span(*title.span(), "title", ("Mr.", "Ms.")) for title in titles]


def _name_words(line: str, mailboxes: list[str]) -> list[str]:
    """The words of the name that the line opens with, or none."""
    name = _AFTER_NAME.split(_BEFORE_NAME.sub("", line))[0]
    words: list[str] = _WORD.findall(re.sub(rf" {_SUFFIX}", "", name))
    shaped = all(word[0].isupper() or _PARTICLES.fullmatch(word) for word in words)
    if not (shaped and 2 <= len(words) <= 5) or re.search(r"[\d:&/]", name):
        return []
    first, last = _letters(words[0]), _letters(words[-1])
    if min(len(first), len(last)) < 2:
        return []
    first_names, surnames = _known_names()
    mailed = [any(word in mailbox for mailbox in mailboxes) for word in (first, last)]
    known_first = _letters(words[0].split("-")[0]) in first_names
    known_last = _letters(words[-1].split("-")[-1]) in surnames
    # An address such as nurse.manager@ alone must not make a name of a job title.
    confirmed = (known_first or mailed[0]) and (known_last or mailed[1])
    return words if confirmed and (known_first or known_last) else []


def _full_name(words: list[str]) -> re.Pattern[str]:
    """Two or more of the name's words or initials in a row, ending or starting with the surname."""
    first, *middle, last = words
    given = "|".join(map(re.escape, words[:-1]))
    initial = rf"(?-i:[{re.escape(''.join(word[0] for word in words[:-1]))}])\."
    piece = rf"""["“(]?(?:{given}|(?-i:[A-Z]))\b\.?["”)]?"""
    surname = "|".join(map(re.escape, [last, *last.split("-"), *(w for w in middle if len(w) > 2)]))
    return re.compile(
        rf"\b(?:(?:(?:{given})\b|{initial})\s+(?:{piece}\s+){{0,4}}(?:{surname})\b"
        rf"(?:,? (?-i:{_SUFFIX}))?"
        rf"|{re.escape(last)}, (?:{re.escape(first)}\b|{initial}))",
        re.I,
    )


def _handles(text: str, words: list[str]) -> list[Span]:
    """Such as @janedoe, jdoe84 and jane-doe.net."""
    first, last = _letters(words[0]), _letters(words[-1])
    joined = rf"{first}[._-]?{last}|{last}[._-]?{first}|(?<=@){first[0]}{last}|{first[0]}{last}\d"
    found = re.finditer(rf"@?\b[\w.-]{{0,30}}(?:{joined})(?:[\w./-]*\w)?", text, re.I)
    return [Span(*handle.span(), "link") for handle in found]


def _single_words(text: str, words: list[str]) -> list[Span]:
    """One word of the name is swapped only where it plainly means the applicant."""
    pieces = {piece for word in words for piece in (word, *word.split("-")) if len(piece) > 1}
    pieces = {piece for piece in pieces if not _PARTICLES.fullmatch(piece.lower())}
    either = "|".join(map(re.escape, sorted(pieces, key=lambda piece: (-len(piece), piece))))
    spans = []
    for found in re.finditer(rf"\b(?=[A-Z])(?i:{either})\b", text):
        before, after = text[max(0, found.start() - 40) : found.start()], text[found.end() :]
        titled = re.search(r"\b(?:Dr|Mrs?|Ms|Miss|Prof)\.? $", before)
        in_prose = re.match(r"(?:'s)?\s[a-z]", after) and not re.search(
            r"(?:\b(?:[A-Z][\w'-]*|St\.|at|in|near|of|the)|&) $", before
        )
        if not titled and (not in_prose or _ORDINARY.fullmatch(found[0])):
            line = text.count("\n", 0, found.start()) + 1
            raise UnsafeError(
                f"A word of the name is also on line {line}, where it may mean a place, an "
                "employer or something else."
            )
        is_surname = titled or found[0].lower() in words[-1].lower()
        part: Part = "surname" if is_surname else "first name"
        spans.append(Span(*found.span(), part))
    return spans


def _letters(word: str) -> str:
    return re.sub(r"\W", "", unaccented(word).lower())


@cache
def _known_names() -> tuple[frozenset[str], frozenset[str]]:
    first_names = (name for sex in SEXES for name in read_lines("names", f"{sex}_name"))
    surnames = read_lines("names", "surname_name")
    # "Grant Writer" is a first name and a surname, but only an email address can make it a name.
    titles = " ".join(occupation.title for occupation in all_occupations())
    trades = re.findall(r"(\w+)s\b", titles.lower())
    return frozenset(map(_letters, first_names)), frozenset(map(_letters, surnames)) - {*trades}
