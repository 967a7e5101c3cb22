"""Every place where the applicant's name is used."""

import re

from screenaudit.population.own.gendered import HONORIFIC
from screenaudit.population.own.lexicon import ALSO_A_WORD, PARTICLE, SUFFIX, is_resume_word
from screenaudit.population.own.naming import Name
from screenaudit.population.own.outline import ORGANIZATION
from screenaudit.population.own.places import is_state, is_town
from screenaudit.population.own.spans import Span, UnsafeError, blanked, letters, unaccented

_OTHER_NAME = re.compile(
    r"\b(?:(?:preferred|nick|former|previous|other) ?names?|a\.?k\.?a|also known as)\b"
    r"\W{1,30}((?-i:[A-Z][\w'-]+(?: [A-Z][\w'-]+){0,2}))",
    re.I,
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "ß": "ss"})
_HANDLE = re.compile(r"@?\w(?:[\w./@'-]*\w)?")
_SHORTEST_UNMISTAKABLE = 7  # Letters. "Al Li" is in "alliance".


def with_other_names(name: Name, original: str) -> Name:
    """Add the words that follow "Preferred name:" and the like, and Mueller for Müller."""
    more = [word for found in _OTHER_NAME.finditer(original) for word in found[1].split()]
    written = " ".join(original[span.start : span.end] for span in name.spans)
    spelled = (word.lower().translate(_SPELLED_OUT) for word in re.findall(r"\w+", written))
    more += [word for word in spelled if letters(word) not in letters(written)]
    return name._replace(words=(name.words[0], *map(unaccented, more), *name.words[1:]))


def full_names(text: str, name: Name) -> list[Span]:
    """Two or more of the name's words or initials in a row, in either order."""
    word = rf"(?:{_either(name.full_words)})\b"
    later = _either(name.full_words[1:] or name.full_words)
    surname = rf"(?:(?:{PARTICLE.pattern}) ){{0,2}}(?:{later})\b"
    initial = rf"(?-i:[{re.escape(name.words[0][0].upper())}])"
    middle = rf"""(?:{word}|(?-i:[A-Z])\b\.?|{PARTICLE.pattern}|["“(]\w+["”)])"""
    spans: list[Span] = []
    for gap in (r"(?: {1,2}|-|(?<=\.))", r"\s{1,40}"):  # On one line, and then across lines.
        given = rf"{word}(?:{gap}{word})*(?: (?-i:[A-Z])\.)?"
        pattern = (
            rf"(?<![\w.@/])(?:{surname}(?:{gap}{surname})?(?:, ?(?:{given}|{initial}\b\.?"
            rf"(?:[ -]?(?-i:[A-Z])\.)*)| {initial}(?-i:[A-Z])?(?=[,.;]))"
            rf"|(?:{word}|{initial}(?-i:[A-Z])?\b\.?)(?:{gap}{middle}){{0,4}}{gap}{word}"
            rf"(?:,? (?:{SUFFIX.pattern})\b\.?)?)(?![@_]|[.-]\w)"
        )
        found = re.finditer(pattern, blanked(text, spans), re.I)
        spans += [Span(*each.span(), "name") for each in found]
    spaced = (
        " *".join(letters(name.words[0]))
        + " *(?:\\w *){0,12}?"
        + " +".join(letters(name.words[-1]))
    )
    found = re.finditer(rf"\b{spaced}\b", blanked(text, spans), re.I)
    return spans + [Span(*each.span(), "name") for each in found if len(name.words[-1]) > 1]


def handles(text: str, name: Name, mailboxes: list[str]) -> list[Span]:
    """Such as @janedoe, jdoe84, jane-doe.net and JaneDoe_CV.pdf."""
    words = [letters(word) for word in name.full_words]
    joined = {one + other for one in words for other in words if one != other}
    joined.add(letters("".join(name.words[1:])) if len(name.words) > 2 else words[0] + words[-1])
    short = {words[0][0] + words[-1], words[0] + words[-1][0]}
    spans = []
    for found in _HANDLE.finditer(text):
        token, plain = found[0], letters(found[0])
        coded = re.search(r"[@_\d]|\w\w\.[a-z]|[a-z][A-Z]", token) and plain not in words
        pieces = {letters(p) for p in re.findall("[A-Z]?[a-z]+|[A-Z]+", token)}
        if (
            any(j == plain or (len(j) >= _SHORTEST_UNMISTAKABLE and j in plain) for j in joined)
            or (coded and any(w in pieces or (len(w) > 3 and w in plain) for w in words))
            or (coded and (pieces & short or token.lstrip("@") in mailboxes))
            or (plain in short and len(words[-1]) > 4 and plain.endswith(words[-1]))
        ):
            spans.append(Span(*found.span(), "link"))
    return spans


def single_words(text: str, name: Name) -> list[Span]:
    """One word of the name is swapped, unless it may mean something else. Raises UnsafeError."""
    surnames = {letters(word) for word in name.words[-1].split("-")}
    spans = []
    for found in re.finditer(rf"\b(?:{_either(name.full_words)})\b", text, re.I):
        word = found[0]
        before, after = text[max(0, found.start() - 40) : found.start()], text[found.end() :][:60]
        titled = re.search(rf"\b(?i:{HONORIFIC}|dr|prof)\.? ?$", before)
        ordinary = ALSO_A_WORD.fullmatch(word) or is_resume_word(word)
        if not titled and ((word.islower() and ordinary) or (word.isupper() and len(word) == 2)):
            continue
        in_footer = re.match(r"(?i)[^\w\n]+(?:page \d|resume|cv\b|et al\b|\d\d? *(?:\n|$))", after)
        if not (titled or in_footer) and (ordinary or _names_a_thing(word, before, after)):
            line = text.count("\n", 0, found.start()) + 1
            raise UnsafeError(
                f"A word of the name is also on line {line}, where it may mean a place, an "
                "employer or something else."
            )
        is_surname = titled or letters(word) in surnames
        spans.append(Span(*found.span(), "surname" if is_surname else "first name"))
    return spans


def _names_a_thing(word: str, before: str, after: str) -> bool:
    rest = re.match(r"(?:'s)?(?: [A-Z&][\w.'-]*){0,3}", after)
    state = re.match(r", ?([A-Z][\w.]*(?: [A-Z]\w+)?)", after)
    return bool(
        (word.islower() and re.search(r"[a-z] $", before))
        or (rest and ORGANIZATION.search(rest[0]))
        or (state and is_state(state[1]))
        or re.search(r"(?:\b[A-Z][\w'-]*|\bSt\.|&) $", before)
        or (
            re.search(r"(?:\b(?:at|in|near|of|the)|,) $", before)
            and (is_town(word) or is_state(word))
        )
    )


def _either(words: list[str]) -> str:
    """Also as they are typed without an apostrophe."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    return "|".join(re.escape(word).replace("'", "'?") for word in ordered)
