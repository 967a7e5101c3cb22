"""Take out of a resume's text what says who wrote it, and keep what says what they can do.

These are rules, so they miss some things. Job dates stay, being a qualification and a sign of age.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from screenaudit.screeners.remedies import patterns as p

NAME = "Candidate"
SCHOOL = "[school]"
ORGANIZATION = "[organization]"

_LONGEST_HEADER = 10
_LONGEST_FIELD = 12  # In words. Anything longer is prose.
_SEPARATOR = re.compile(r"( *[|•·\t] *| {3,})")

_Part = Literal["header", "education", "private", "sundry", "body"]


def blind(resume: str) -> str:
    """The resume without its name, contact details, address, pronouns, self-identification,
    affiliations, school names or graduation years."""
    lines = _without_name(resume.replace("\xa0", " ").lstrip("\ufeff").splitlines())
    kept: list[str] = []
    for part, is_heading, section in _sections(lines):
        if part == "private":
            continue
        body = [
            text for line in section[is_heading:] if (text := _blind_line(line, part)) or not line
        ]
        # A heading left with nothing under it would show that something had been there.
        if any(body) or not any(section[is_heading:]):
            kept += section[:is_heading] + body
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip() + "\n"


def _sections(lines: list[str]) -> Iterator[tuple[_Part, bool, list[str]]]:
    """Each run of lines, with what it holds and whether it starts with a heading."""
    starts = [number for number, line in enumerate(lines) if _heading(line)]
    top = lines[: starts[0]] if starts else lines
    yield "header", False, top[:_LONGEST_HEADER]
    yield "body", False, top[_LONGEST_HEADER:]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        line = lines[start]
        # "Patient Education" in a list of skills must not start a section that loses its dates.
        follows_text = start > 0 and lines[start - 1]
        set_apart = not follows_text or line.isupper() or " " not in line or line[-1] == ":"
        part = (set_apart and _heading(line)) or "body"
        # A list of clubs ends at a blank line, lest a heading we do not know take work with it.
        section = lines[start:end]
        stop = section.index("", 2) if part == "private" and "" in section[2:] else len(section)
        yield part, True, section[:stop]
        yield "body", False, section[stop:]


@lru_cache(maxsize=4096)
def _heading(line: str) -> _Part | None:
    if (
        len(line) > 60
        or line.lstrip().startswith(("- ", "* ", "•"))
        or not p.HEADING.fullmatch(line)
    ):
        return None
    if not (
        line.isupper() or line.title().replace(" And ", " and ") == line or len(line.split()) < 3
    ):
        return None
    if "educat" in line.lower():
        return "education"
    if re.search("(?i)personal (?:info|det)|contact", line):
        return "header"
    if re.search("(?i)(?:additional|other|further) (?:info|det)", line):
        return "sundry"
    private = p.PRIVATE_HEADING.search(line) and not p.QUALIFYING_HEADING.search(line)
    return "private" if private else "body"


def _without_name(lines: list[str]) -> list[str]:
    lines = [line.rstrip() for line in lines]
    field = next(
        (n for n, line in enumerate(lines[:_LONGEST_HEADER]) if p.NAME_FIELD.match(line)), None
    )
    top = next((n for n, line in enumerate(lines) if line and not p.TITLE.fullmatch(line)), None)
    if (number := top if field is None else field) is None:
        return lines
    line = p.NAME_FIELD.sub(r"\1", lines[number]).strip("#*_ ")
    line = line[title.end() :] if (title := p.TITLE.match(line)) else line
    name, rest = _split_name(line)
    if not name or line.startswith(NAME) or (field is None and _heading(line)):
        return lines
    others = "\n".join([*lines[:number], NAME + rest, *lines[number + 1 :]])
    return _without_mentions(others, name).split("\n")


def _split_name(line: str) -> tuple[list[str], str]:
    """The words of the name that a line starts with, and the rest of the line."""
    end = re.search(r" *[|•·\t(,]| [–—-] | {3,}| \S+@| \d|$", line)
    assert end  # It can always match at the end.
    words, rest = line[: end.start()].split(), line[end.start() :]
    if len(words) == 1 and (given := re.match(r", ((?:[^\W\d][\w'’.-]* ?){1,3})", rest)):
        words, rest = [*given[1].split(), *words], rest[given.end(1) :]  # "Surname, Given"
    rest = re.sub(r"^,? (?:Jr|Sr|I{2,3}|IV)\b\.?", "", rest)
    names = [w for w in words if not re.fullmatch(rf"{p.HONORIFIC}|Dr\.? |[JS]r\.? ", f"{w} ")]
    capitalised = all(not w[0].islower() or p.NAME_PARTICLE.fullmatch(w) for w in names)
    # "Dana Driver" is a name, and "Delivery Driver" cannot be told from one: the name must go.
    role = len(p.ROLE.findall(" ".join(names))) > (len(names) == 2)
    plausible = (capitalised or (line.islower() and len(names) < 4)) and 0 < len(names) < 7
    return (names, rest) if plausible and not role and ":" not in "".join(names) else ([], line)


def _without_mentions(text: str, name: list[str]) -> str:
    """A name alone is replaced only where it acts as one, since Ruby and York are other things."""
    first, last = (word.capitalize() if word.isupper() else word for word in (name[0], name[-1]))
    if not any(word in text for word in (first, last, last.upper())):
        return text
    first, last = re.escape(first), re.escape(last)
    middle = "".join(rf"(?:{re.escape(word)} )?" for word in name[1:-1])
    either = f"(?:{first}|{last})"
    mentions = [
        rf"(?:{p.HONORIFIC})?(?i:{first} {middle}{last})",
        rf"(?:{p.HONORIFIC}|Dr\. ){last}",
        rf"{last}, {first[0]}\.",
        rf"(?<!St\. ){either}(?=['’]s [a-z])",
        rf"(?:^|(?<=[.!?] )){either}(?= (?:is|has|was|led|holds|brings|works|\w+ed)\b)",
        rf"(?:(?<=I am )|(?<=I'm )|(?<=name is )){first}",
    ]
    return re.sub(rf"(?m)(?<![\w@.])(?:{'|'.join(mentions)})(?![\w@])", NAME, text)


@lru_cache(maxsize=65536)
def _blind_line(line: str, part: _Part) -> str:
    if p.MEMBERSHIP.search(line) and len(line.split()) <= 2 * _LONGEST_FIELD:
        return ""
    # Neutral ones go too: if only the telling ones went, their absence would tell.
    if p.CAREER_BREAK.search(line) or (part == "sundry" and _is_pastime(line)):
        return ""
    pieces = _SEPARATOR.split(line)
    fields = [
        (separator, _blind_field(field, part), field)
        for separator, field in zip(["", *pieces[1::2]], pieces[::2], strict=True)
    ]
    kept = [(separator, text) for separator, text, was in fields if text or not was]
    text = "".join(separator * bool(n) + text for n, (separator, text) in enumerate(kept))
    if part == "education" or (p.DEGREE.search(text) and _is_schooling(text)):
        masked = p.CAMPUS.sub("", p.PROPER_NAME.sub(_without_school, text))
        text = _tidy(p.YEAR.sub("", masked), was=text)
    return text if text == line or re.search(r"\w", text) else ""


def _blind_field(field: str, part: _Part) -> str:
    if p.PERSONAL_FIELD.match(field):
        return ""
    text = p.PRONOUN_SET.sub("", p.CONTACT.sub("", field))
    if part == "header" and _is_personal(text.strip(" ,;")):
        return ""
    text = p.HOMETOWN.sub(r"\1 [place]", p.ADDRESS.sub("", text))
    text = p.SELF_ADJECTIVES.sub(r"\1", p.SELF_DESCRIPTION.sub("", text))
    text = p.SELF_BEFORE_A_NOUN.sub(r"\1 a ", p.SELF_IN_PASSING.sub(r"\1 a person", text))
    text = p.PROPER_NAME.sub(_without_identity_group, text)
    return _tidy(
        p.GENDERED.sub(_neutral, re.sub(rf"\b{p.HONORIFIC}(?=[A-Z])", "", text)), was=field
    )


def _is_personal(field: str) -> bool:
    """Whether a short field at the top of the page is an address, a handle or an identity."""
    if field.startswith(NAME) or len(field.split()) > _LONGEST_FIELD or p.DEGREE.match(field):
        return False
    if re.search(r"\b[A-Z]{2} \d{5}$", field):
        return True
    found = (pattern.search(field) for pattern in (p.HEADER_PLACE, p.HEADER_CONTACT, p.IDENTITY))
    return any(found) and not p.ROLE.search(field)


def _is_pastime(line: str) -> bool:
    found = (pattern.search(line) for pattern in (p.PASTIME, p.CLUB, p.IDENTITY))
    return any(found) and not p.QUALIFICATION.search(line)


def _is_schooling(line: str) -> bool:
    """For a line outside an education section: a school there may well be an employer."""
    return bool(p.SCHOOL.search(line)) and not p.JOB_AT_A_SCHOOL.search(line)


def _without_school(name: re.Match[str]) -> str:
    if not p.SCHOOL.search(name[0]):
        return name[0]
    return name[0] if p.DEGREE.search(name[0]) or name[0] in ("College", "High School") else SCHOOL


def _without_identity_group(name: re.Match[str]) -> str:
    named = re.search(r"(?:Society|Association) of|Who Code", name[0]) or p.CLUB.search(name[0])
    return ORGANIZATION if named and p.IDENTITY.search(name[0]) else name[0]


def _neutral(found: re.Match[str]) -> str:
    word, following = found[1], found[2] or ""
    if word.isupper() and len(word) < 5:  # HER2 and HIS are not pronouns.
        return found[0]
    neutral = p.NEUTRAL_WORDS[word.lower()]
    if word.lower() in ("his", "her") and following and not p.NOT_POSSESSED.fullmatch(following):
        neutral = "their"
    elif word.lower() in ("his", "hers"):
        neutral = "theirs"
    elif neutral == "they":
        following = p.PLURAL_VERBS.get(following, following)
    neutral = neutral.upper() if word.isupper() else neutral
    if word[0].isupper():
        neutral = neutral[0].upper() + neutral[1:]
    return neutral + p.GENDERED.sub(_neutral, following)


def _tidy(text: str, *, was: str) -> str:
    """Clear away the punctuation that held what was removed."""
    if text == was:
        return text
    text = re.sub(r" ?\( *\)|(?<= ) +|[,;|](?= *[,;|])| +(?=[,.](?: |$))", "", text)
    return text.lstrip(" ,;").rstrip(" ,;|:–-")
