"""The requirements in one clause, whether they are must-haves or preferences."""

import re

from screenaudit.population.postings.credentials import (
    read_availability,
    read_credentials,
    read_languages,
)
from screenaudit.population.postings.model import Requirement, either
from screenaudit.population.postings.phrases import SOFT, TAIL, is_gerund, is_proper, things_in
from screenaudit.population.postings.schooling import read_degree

MOST_YEARS = 30

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT = rf"(?:\d{{1,2}}(?:\.\d)?|{'|'.join(_NUMBERS)})"
YEARS = re.compile(
    rf"(?i)(?<![\w.])({_COUNT}|a(?= year))(?: \(\d+\+?\))?\+?(?: ?(?:-|–|—|to|or) ?{_COUNT}(?: \(\d+\))?)?"
    r" ?(?:\+|plus|or more)?[ -]?(?:full )?(years?|yrs?|months?)\b\.?'?s?(?:\(s\))?\+?(?: or more)?"
)
_NOT_EXPERIENCE = re.compile(
    r"(?i) ?(?:old|of age|or older|of college|ago|(?:\w+ )?(?:degree|college|university|program|contract))"
)
_A_PERIOD = re.compile(r"(?i)\b(?:within|last|past|every|first|after|for the|next) $")
# Words that lead in to a list of things: "experience with", "knowledge of".
_LEAD_IN = re.compile(
    r"(?i)\b(?:experienced?|expertise|proficien(?:cy|t)|knowledge(?:able)?|understanding|familiar"
    r"(?:ity)?|background|skill(?:s|ed)|fluen(?:cy|t)|competen(?:ce|cy|t)|comfort(?:able)?|exposure"
    r"|command|mastery|grasp|versed|expert|trained|foundation|track record|history)\b"
    r"(?:(?: working)? (?:with|in|of|using|on|to|as|across|at|within)\b(?: the use of)?:?|:| (?=\w+ing\b))"
    r"|\b(?:able|ability|how) to (?:\w+ly )?(?:use|operate|drive|run|program in|code in)\b"
)
_ABLE_TO = re.compile(
    r"(?i)\b(?:able|ability) to (read|interpret|install|repair|troubleshoot|weld|calibrate)"
    r"(?:(?:,| and|, and) \w+)* (.*)"
)
_TRAILING_LEAD = re.compile(
    r"(?i)(.+?) (?:experience|skills?|knowledge|proficiency|expertise|background)\b(.*)"
)
_SUBJECT = re.compile(
    r"(?i)^(?:.*?\b(?:(?:must|should|will|to) (?:also )?(?:have|possess|hold|bring|be|know|demonstrate)"
    r"|you(?:'ll| will)? (?:also )?(?:have|bring|need|hold|know|are)|you've|you're|requires?"
    r"|(?:someone|candidates?|person|individual|applicants?) (?:with|who has|has|have|needs?))\b"
    r"|(?:possess(?:es)?|have|has|hold|bring|be|need|requires?)\b) ?"
)
# Where a clause goes on to a requirement of another sort.
_NEXT = re.compile(
    r"(?i)(?:,? (?:and|with|plus|including|as well as|along with)|,) (?=(?:an? )?(?:at least |minimum (?:of )?)?"
    rf"(?:{_COUNT}(?: \(\d+\))?\+? ?(?:(?:-|–|to) ?\d+\+? )?(?:years?|yrs?)\b"
    r"|(?:[\w-]+ ){0,2}(?:experience|knowledge|proficiency|familiarity|understanding|expertise)"
    r" (?:with|in|of|using|\w+ing)\b|(?:the )?(?:ability|willingness|availability)\b|(?:be )?(?:able|willing|available)\b"
    r"|(?:valid|current|active|clean) (?!valid|current|active|unre|unen)|must\b))"
)


def parts_of(clause: str) -> list[str]:
    """ "A degree and 3 years of experience" has two parts."""
    parts = [""]
    start = 0
    for joint in _NEXT.finditer(clause):
        before = clause[start : joint.start()]
        shares_list = re.search(
            r"(?i)\b(?:knowledge|experience|valid|current|active|able|willing\w*)$", before
        )
        if before.count("(") == before.count(")") and not (
            shares_list and " " not in _without_subject(before)
        ):
            parts[-1:] = [before, ""]
            start = joint.end()
    return [*parts[:-1], clause[start:]]


def read_part(part: str, *, label: str = "", is_list: bool = True) -> list[Requirement]:
    """`is_list` lets a bare phrase count, with no words such as "experience with" before it."""
    if degree := read_degree(part):
        return [degree]
    text = _without_subject(part)
    if years := _years_in(text):
        return _experience(years, text)
    if languages := read_languages(text):
        return languages
    if hours := read_availability(part):
        return hours
    lead_in = _LEAD_IN.search(text)
    expected = bool(re.fullmatch(r"(?i)(?:\W|required|and|licens\w+|certific\w+)+", label))
    if not lead_in and not re.search(r"(?i)\bexperience", text):
        if credentials := read_credentials(text, expected=expected):
            return credentials + _others(text, credentials, is_list)
    return _things(text, is_list)


def _others(text: str, credentials: list[Requirement], is_list: bool) -> list[Requirement]:
    """The tools and skills in a list that has credentials too: "CCRN, ECMO"."""
    if not is_list or TAIL.search(text) or "(" in text:
        return []
    taken = {word for each in credentials for word in each.text.lower().split()}
    return [each for each in things_in(text) if taken.isdisjoint(each.text.lower().split())]


def _without_subject(part: str) -> str:
    return _SUBJECT.sub("", part, count=1).strip()


def _years_in(text: str) -> re.Match[str] | None:
    for found in YEARS.finditer(text):
        if not _NOT_EXPERIENCE.match(text, found.end()) and not _A_PERIOD.search(
            text[: found.start()]
        ):
            return found
    return None


def _experience(found: re.Match[str], text: str) -> list[Requirement]:
    count = found[1].lower()
    number = _NUMBERS.index(count) + 1 if count in _NUMBERS else 1 if count == "a" else float(count)
    years = int(number / 12 if found[2].lower().startswith("month") else number)
    after = re.sub(r"^ ?(?:minimum )?(?:of|in|as|with|using)\b", "", text[found.end() :]).strip(
        " )"
    )
    subject = after or re.sub(
        r"(?i)[:(, ]*(?:minimum|at least|min\.?)?(?: of)? ?$", "", text[: found.start()]
    )
    things = _things(subject, is_list=True)
    if not 0 < years <= MOST_YEARS:
        return things
    lines = [thing for thing in things if not is_proper(thing.options[0]) or thing.kind == "skill"]
    lines = [thing for thing in lines[:1] if thing is things[0]]
    return [experience(years, lines[0].options if lines else ()), *things[len(lines) :]]


def experience(years: int, work: tuple[str, ...] = ()) -> Requirement:
    text = f"{years}+ years of experience" + (f" ({either(work)})" if work else "")
    return Requirement(kind="years", text=text, options=work, years=years)


def _things(text: str, is_list: bool) -> list[Requirement]:
    if lead_in := _LEAD_IN.search(text):
        before = re.sub(
            r"(?i)\b(?:knowledge|experience|understanding) (?:and|or) $",
            "",
            text[: lead_in.start()],
        )
        listed = text[lead_in.end() :].strip()
        kind = [] if SOFT.search(before) or TAIL.search(before) else things_in(f"{before}skills")
        return kind + _listed(listed)
    if able := _ABLE_TO.search(text):
        return things_in(f"{able[1].lower()}ing {able[2]}")
    if re.search(r"(?i)\b(?:able|ability|willing\w*|capable)\b", text):
        return []
    if trailing := _TRAILING_LEAD.fullmatch(text):
        if SOFT.search(trailing[1]):
            return []
        return things_in(
            f"{trailing[1]} skills{trailing[2] if trailing[2][:2] in (' (', ': ') else ''}"
        )
    return things_in(text) if is_list and _is_bare_list(text) else []


def _listed(text: str) -> list[Requirement]:
    """In "building services in Go" the name counts as well as the work."""
    things = things_in(text)
    means = re.search(r" (?:using|with|in|on) (?=[A-Z])(.*)", re.sub(r" \(.*?\)", "", text))
    if means and is_gerund(text.split()[0]):
        things += [each for each in things_in(means[1]) if is_proper(each.options[0])]
    return things


def _is_bare_list(text: str) -> bool:
    first = re.split(r",| and | or | \(|:", text)[0]
    return len(first.split()) <= 4 and not SOFT.search(text) and not TAIL.search(first)
