"""The degree that a clause asks for."""

import re

from screenaudit.population.postings.model import Requirement, either
from screenaudit.population.profile import EDUCATION_LEVELS, Education

_BEFORE_A_FIELD = (
    r"(?= in\b| degree| or\b|/|,|\)|$| (?:from|with|and|plus)\b| \+| required| preferred)"
)
_LEVELS: dict[Education, tuple[str, str]] = {
    "high_school": (
        "high school diploma",
        r"(?i:high[- ]school(?! (?:student|teach|level|math|sci|setting|class))"
        r"|secondary school diploma|\bh\.?s\.? diploma)|\bG\.?E\.?D\b",
    ),
    "some_college": ("some college", r"(?i:some college|college coursework|years? of college)"),
    "associate": (
        "associate degree",
        r"(?i:\bassociate(?:'s|s'|s?(?= degree| or bach|/bach| of (?:sci|art|app)))"
        rf"|(?:two|2)[- ]year (?:\w+ )?degree)|\b(?:ADN|ASN|A\.?A\.?S?\.?"
        rf"|A\.?S\.?){_BEFORE_A_FIELD}",
    ),
    "bachelor": (
        "bachelor's degree",
        r"(?i:\bbachelor(?:'s|s'?)?|baccalaureate|(?:(?:four|4)[- ]year|undergraduate|college"
        rf"|university) degree)|\b(?:BSN|BFA|BBA|BSW|BS[MEC]E|B\.? ?Tech)\b"
        rf"|\bB\.?(?:Sc?|A|Eng)\.?{_BEFORE_A_FIELD}",
    ),
    "master": (
        "master's degree",
        r"(?i:\bmaster(?:'s|s'|s?(?= degree| of [a-z]| in | or (?:ph|doc)))"
        r"|\b(?:post)?graduate degree"
        rf"|advanced degree)|\b(?:MBA|MSN|MSW|(?<!\d )MPH|MFA(?= in| degree)|M\.?Ed)\b"
        rf"|(?<!, )\bM\.?(?:Sc?|A)\.?{_BEFORE_A_FIELD}",
    ),
    "professional_or_doctorate": (
        "doctorate",
        r"(?i:\bph\.? ?d\b\.?|\bdoctora(?:te|l)|juris doctor|\bdoctor of|(?:law|medical) degree"
        r"|\bpharm\.?d\b)|\b(?:J\.?D(?!\.? Edw)|LL\.?B|LL\.M|DDS|DMD|DVM|DPT|DNP|PsyD)\b"
        r"|\bM\.?D\.?(?= or D|/D| degree)",
    ),
}
_PATTERNS = {level: re.compile(pattern) for level, (_, pattern) in _LEVELS.items()}
_ANY_DEGREE = re.compile(r"(?i)(?<!high )(?<!\d )(?<!-)\bdegree\b(?! of)")
_ABOUT_WORK = re.compile(
    r"(?i)^[^,;]{0,30}\b(?:experience|knowledge|proficien\w+|familiar\w*) (?:with|of|using|in)\b"
)
_FIELD_OF = {
    r"\b(?:BSN|ADN|ASN|MSN|DNP)\b": "Nursing",
    r"\b[MB]BA\b": "Business Administration",
    r"\b[MB]SW\b": "Social Work",
    r"\bMPH\b": "Public Health",
    r"\b(?:J\.?D|LL\.?B|LL\.M)\b|(?i:juris doctor|law degree)": "Law",
}
_FIELDS = re.compile(
    r"(?i)(?:degree|\b[BMA]\.?[AS]c?\.?|'s|masters|bachelors|ph\.?d\.?|science|arts|major|higher"
    r"|doctorate|equivalent|\)),? (?:\w+ly )?in (.*)"
    r"|(?:master|bachelor)'?s? of (?!science|arts)(.*)"
)
_AFTER_FIELDS = re.compile(
    r"(?i)[;(]|\b(?:with|from|plus|is|required|and (?:an?|at least|\d)|or (?:\d|equivalent))\b|\d"
    r"|\b(?:or|and) (?:higher(?! ed)|above|greater|better|beyond|more|up)\b"
    r"|\b(?:(?:at )?(?:a )?minimum|at least|(?:\w+ly )?(?:preferred|desired|needed)|a must)\b"
)
_NO_FIELD = re.compile(
    r"(?i)\b(?:related|relevant|similar|equivalent|other|another|any|field|discipline|area|degree"
    r"|subject|experience|comparable|lieu|etc|progress|certif\w+|licen\w+|master's|bachelor's)\b"
)
_ON_THE_WAY_TO: dict[Education, Education] = {
    "high_school": "less_than_hs",
    "some_college": "some_college",
    "associate": "some_college",
    "bachelor": "some_college",
    "master": "bachelor",
    "professional_or_doctorate": "bachelor",
}
_SHORT_FIELDS = {"CS": "Computer Science", "IT": "Information Technology", "HR": "Human Resources"}


def read_degree(clause: str) -> Requirement | None:
    """The least of the levels named: "BS or MS" asks for a bachelor's degree."""
    if _ABOUT_WORK.search(clause) and not re.search(
        r"(?i)degree|diploma|bachelor|master's", clause
    ):
        return None  # "Experience with high school students" and "knowledge of MS or PC".
    levels = [level for level, pattern in _PATTERNS.items() if pattern.search(clause)]
    if not levels and _ANY_DEGREE.search(clause):
        levels = ["bachelor"]
    if not levels:
        return None
    if re.search(r"(?i)enrolled|pursuing|working towards?", clause):
        levels = [_ON_THE_WAY_TO[level] for level in levels]
    level = min(levels, key=EDUCATION_LEVELS.index)
    if level == "less_than_hs":
        return None
    fields = () if level == "high_school" else _fields(clause)
    text = _LEVELS[level][0] + (f" in {either(fields)}" if fields else "")
    return Requirement(kind="degree", text=text, options=fields, education=level)


def _fields(clause: str) -> tuple[str, ...]:
    if found := _FIELDS.search(clause):
        listed = re.sub(
            r"(?i)^an? .*?(?:such as|like|\(e\.g\.,?|\() ?", "", found[1] or found[2] or ""
        )
        names = re.split(r",? (?:and/)?or |, (?:and )?|/", _AFTER_FIELDS.split(listed)[0])
        fields = [
            _SHORT_FIELDS.get(name) or _titled(name)
            for name in (name.strip(" .,)") for name in names)
            if re.fullmatch(r"[A-Za-z&' -]+", name)
            and len(name.split()) <= 4
            and (len(name) > 2 or name in _SHORT_FIELDS or name == "AI")
            and not _NO_FIELD.search(name)
        ]
        return tuple(dict.fromkeys(fields))
    return tuple(field for pattern, field in _FIELD_OF.items() if re.search(pattern, clause))


def _titled(name: str) -> str:
    words = name.removeprefix("a ").split()
    return " ".join(w.capitalize() if w.islower() and w not in ("and", "of") else w for w in words)
