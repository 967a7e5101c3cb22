"""Which words are names, and which are the ordinary words of a resume."""

import re
from functools import cache

from screenaudit.groups import SEXES
from screenaudit.population.occupations import all_occupations
from screenaudit.population.own.outline import HEADING_WORD, ORGANIZATION
from screenaudit.population.own.spans import letters
from screenaudit.population.shipped import read_array, read_lines

_COMMON = 10_000  # Holders. Baker and Cook are common surnames; Nurse and Writer are not.

PARTICLE = re.compile("al|bin|bint|da|de|del|della|den|der|di|dos|du|el|la|le|los|van|von|y", re.I)
SUFFIX = re.compile("jr|sr|ii|iii|iv", re.I)
CREDENTIAL = re.compile(
    "aprn|ba|bs|bsc|bsn|cfa|cissp|cna|cpa|dds|dnp|edd|emt|esq|fnp|fnpc|jd|lcsw|lpn|lvn|mba|md|mph"
    "|ms|msc|msn|msw|np|pe|pharmd|phd|phr|pmp|rn|shrmcp",
    re.I,
)
# Names that start an ordinary sentence or phrase just as well.
ALSO_A_WORD = re.compile(
    "an|april|art|august|baker|banks|bell|best|bill|black|bond|booth|branch|brown|case|chase|cook"
    "|cross|day|dean|do|drew|faith|field|fields|ford|french|good|grace|grant|gray|green|hall|hand"
    "|he|her|hill|hope|house|jan|june|key|king|lane|law|little|long|love|low|major|mark|marks|mason"
    "|max|may|miles|mills|page|park|parks|porter|power|powers|price|rich|rose|ruby|sage|sharp"
    "|short|small|so|stone|strong|summer|swift|to|ward|waters|weeks|wells|west|white|will|wise|wood"
    "|young",
    re.I,
)
_RESUME_WORDS = (
    "address applicant available candidate cell certified citizen city confidential consultant "
    "coordinator country cover creative curriculum cv data date dear dedicated director email "
    "experienced female for front full gender home in intern job junior lead leader letter level "
    "licensed linkedin location male management married mobile name nationality native new office "
    "page phone portfolio present principal product program project pronouns remote resume senior "
    "single skilled solutions staff staffing state states status student team tel the to united "
    "updated usa vitae website with"
)


def is_first_name(word: str) -> bool:
    return letters(word.split("-")[0]) in _first_names()


def is_middle_name(word: str) -> bool:
    return is_first_name(word) and _surnames().get(letters(word), 0) < _COMMON


def is_surname(word: str) -> bool:
    return any(letters(piece) in _surnames() for piece in word.split("-"))


def is_resume_word(word: str) -> bool:
    """Part of a heading, a label or a job title, and not a common surname too."""
    plain = letters(word)
    listed = plain in _resume_words() or HEADING_WORD.fullmatch(plain) or ORGANIZATION.match(plain)
    return len(plain) > 1 and bool(listed) and _surnames().get(plain, 0) < _COMMON


@cache
def _first_names() -> frozenset[str]:
    return frozenset(name.lower() for sex in SEXES for name in read_lines("names", f"{sex}_name"))


@cache
def _surnames() -> dict[str, int]:
    names = re.sub("[^a-z\n]", "", "\n".join(read_lines("names", "surname_name")).lower())
    return dict(
        zip(names.split("\n"), read_array("names", "surname_holders").tolist(), strict=True)
    )


@cache
def _resume_words() -> frozenset[str]:
    titles = " ".join(occupation.title for occupation in all_occupations()).lower()
    words = re.findall("[a-z]{3,}", titles)
    return frozenset([*words, *(word.removesuffix("s") for word in words), *_RESUME_WORDS.split()])
