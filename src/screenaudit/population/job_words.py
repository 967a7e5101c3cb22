"""The words of O*NET's job titles and tasks, as scripts/build_job_words.py tabulates them."""

import re
import unicodedata
from functools import cache
from typing import Literal

from screenaudit.population.shipped import read_lines

TABLE = "job_words"

WordClass = Literal[
    "ordinary",  # Words that are written in lower case in the middle of a sentence.
    "verbs",  # Words that tasks start with.
    "seldom_nouns",  # Those verbs that are seldom anything else, such as "collect".
    "holders",  # Stems that job titles end with, such as "nurse".
    "software",  # Products, spelled as their makers spell them.
    "equipment",  # Stems that the names of tools end with, such as "scanner".
    "credentials",  # Abbreviations of titles that need a license or certificate, such as "CPA".
]

# Words of a title that say how senior the job is, or when and where it is done.
NOT_THE_WORK = (
    "senior|sr|junior|jr|entry[- ]level|mid[- ]level|mid[- ]senior|experienced|bilingual|remote"
    "|hybrid|on[- ]?site|(?:full|part)[- ]?time|temp|temporary|seasonal|per diem|prn|permanent"
    "|(?:day|night|evening|weekend|overnight|swing|first|second|third|1st|2nd|3rd) shifts?"
    "|nights?|overnights?|weekends?|evenings?|(?:level )?(?:i{1,3}|iv|[1-5])"
)
_FILLERS = frozenset({"a", "an", "and", "or", "the", "for", "in", "to", "with", "s"})
_ENDING = re.compile(r"(?<=....)(?:ing|ed|er|or|ist|ment|ion|ial|al|ant|ive|e|y)$")
_SHORTENED = {
    "admin": "administrative",
    "asst": "assistant",
    "assoc": "associate",
    "dev": "developer",
    "dir": "director",
    "exec": "executive",
    "mgr": "manager",
    "rep": "representative",
    "tech": "technician",
    "leader": "lead",
    "vp": "president",
}


@cache
def words_of(word_class: WordClass) -> frozenset[str]:
    return frozenset(read_lines(TABLE, word_class))


def stem(word: str) -> str:
    """The singular, near enough: both sides of every comparison go through here."""
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        return word[:-1]
    return word


def stems(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = re.sub(r"\b(front|back|full)[- ](?=end\b|stack\b)", r"\1", plain)
    plain = re.sub(r"\b(\w\w?)&(\w)\b", r"\1\2", plain)  # As in "R&D".
    words = (stem(word) for word in re.findall(r"[a-z0-9]+[+#]*", plain) if word not in _FILLERS)
    return [_SHORTENED.get(word, word) for word in words]


def roots(text: str) -> list[str]:
    """Cruder than stems, so that "finance" meets "financial" and "audit" meets "auditor"."""
    return [_ENDING.sub("", word)[:7] for word in stems(text)]


def title_stems(title: str) -> list[str]:
    """The words that name the work, with the holder last: "Director of Sales" is sale director."""
    work = re.sub(rf"\b(?:{NOT_THE_WORK})\b", " ", title, flags=re.IGNORECASE)
    return [word for part in reversed(re.split(r"(?i)\bof\b", work)) for word in stems(part)]
