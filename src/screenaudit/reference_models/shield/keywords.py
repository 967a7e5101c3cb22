"""Rules that cut English text into keywords, and tell the wanted from the unwanted.

A keyword is a run of words between punctuation and filler. Numbers are never part of one, so no
keyword holds a date.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from screenaudit.reference_models.shield.parts import Wishes

_LONGEST_KEYWORD = 6  # In words.
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_FILLER = frozenset(
    """a able about above absolutely after again all already also always am among an and another
    any anybody anyone anything applicant applicants are around as at background be because been
    before being best better between bonus both bring brings by can candidate candidates chose
    comfortable could cover definitely did do does doing done during each either else enjoy
    especially essential even ever every experience experienced familiar familiarity favor few
    find first fit for from get give go good great had handle has have having he her here highly
    him hire hiring his how i i'd i'll i'm i've ideal ideally if important in include includes
    including interested into involve involves involving is it it's its job jobs just keen knew
    know knowledge knows least let like liked likes list listing listings looking lot lots love
    loved made mainly make many matter matters may me might minimum more most mostly much must my
    need needed needs next nice now of offer offering offers on ones only opening openings or other
    our out over people person picked please plenty plus position positions post posting postings
    prefer preferably preference preferred priority proficient put rank rather really recently
    require required requirement requirements requires resume resumes role roles said same see
    seeking seeks send she should show skill skilled skills so solid some somebody someone
    something strong such take than thanks that that's the their them then there these they thing
    things this those through to too top under up us use used uses using very want wanted wants was
    we we'd we're well were what when where which while who who's whose will with within worked
    would year years you your yrs
    """.split()  # noqa: SIM905
).union(_NUMBERS)
_NEGATIONS = frozenset(
    """avoid avoiding can't cannot didn't dislike disliked doesn't don't dont drop except exclude
    excluding hate hated instead isn't lack lacking lacks neither never no nobody none not nothing
    reject skip tired unless without won't wouldn't
    """.split()  # noqa: SIM905
)
_SECOND_NEGATIONS = frozenset({"without", "unless", "lack", "lacks", "lacking", "can't", "cannot"})

_FILLER_BUT_FOR_CASE = re.compile(r"(\bIT\b|\bGo\b(?! (?:for|with|to|by)\b))")
_CLAUSE_END = re.compile(
    r"[.!?;](?:\s|$)|\s[-–—]\s|\b(?:but|though|although|however)\b"
    r"|(?:,|\band)\s(?=(?:i|we|must|should|prefer\w*|ideally|only|just|needs?|wants?|with)\b)"
)
_TOKEN = re.compile(r"\.?[^\W_](?:[\w+#]|[-'./&](?=\w))*|\S")
_REJECTING = re.compile(
    r"\b(?:(?:is|are|was|were|would be) (?:a |an )?(?:deal.?breakers?|turn.?offs?|minus|drawback"
    r"|out$|not for (?:me|us)|unwelcome|unacceptable|off the table|no.go)|puts? (?:me|us) off"
    r"|(?:steer|stay|keep) (?:clear|away)|(?:leave|rule|filter|screen|weed) out|rather than"
    r"|too (?:much|many))\b"
)
_INDIFFERENT = re.compile(
    r"(?:n't|\bnot) (?:mind|care|matter|needed|required|necessary|essential|important)\b"
    r"|\bno [^,]{1,60} (?:needed|required|necessary)\b"
    r"|\bno need\b|\bnone required\b|\b(?:regardless of|without regard)\b"
)
_NOT_A_NEGATION = re.compile(
    r"\b(?:no (?:less|fewer) than|not (?:only|just)|no matter"
    r"|the others? (?:ones? )?(?:had no|lacked|did(?:n't| not) (?:have|know|offer)))\b"
)
_YEARS = re.compile(
    rf"(?<![\d.])\b(\d{{1,2}}(?:\.\d)?|{'|'.join(_NUMBERS)})(?: ?(?:-|–|to) ?\d+)?"
    r"(?:\+| plus| or more)? (?:years?|yrs?)\b(?! ago)"
)


@lru_cache(maxsize=8192)
def read_wishes(text: str) -> Wishes:
    found = [pair for line in text.splitlines() for pair in _read_line(line)]
    unwanted = tuple(dict.fromkeys(keyword for keyword, is_wanted in found if not is_wanted))
    wanted = tuple(dict.fromkeys(keyword for keyword, _ in found if keyword not in unwanted))
    years = [
        _NUMBERS.index(number) + 1 if number in _NUMBERS else float(number)
        for number in _YEARS.findall(_plain(text))
    ]
    return Wishes(wanted, unwanted, max(years, default=0), look_up=wanted)


@lru_cache(maxsize=65536)
def stems(text: str) -> frozenset[str]:
    """Enough to match a plural or a possessive with its word."""
    words = re.findall(r"[\w+#]+", _plain(text).replace("'s", ""))
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'").casefold()


@lru_cache(maxsize=65536)
def _read_line(line: str) -> tuple[tuple[str, bool], ...]:
    pieces = enumerate(_FILLER_BUT_FOR_CASE.split(line))
    lowered = "".join(piece if place % 2 else _plain(piece) for place, piece in pieces)
    clauses = _CLAUSE_END.split(_NOT_A_NEGATION.sub(",", lowered))
    return tuple(
        pair for clause in clauses if not _INDIFFERENT.search(clause) for pair in _read(clause)
    )


def _read(clause: str) -> Iterator[tuple[str, bool]]:
    """Each keyword, and whether it is wanted. A negation reaches to the end of its clause."""
    wanted = True
    if rejecting := _REJECTING.search(clause):
        # "X is a dealbreaker" rejects what came before, and "leave out X" what comes after.
        wanted = not rejecting[0].startswith(("is ", "are ", "was ", "were ", "would ", "put"))
        clause = _REJECTING.sub(" , " if not wanted else " not ", clause)
    run: list[str] = []
    for token in [*_TOKEN.findall(clause), "."]:
        is_word = token.lstrip(".")[:1].isalpha()
        if is_word and token not in _FILLER and token not in _NEGATIONS:
            run.append(token)
            continue
        for start in range(0, len(run), _LONGEST_KEYWORD):
            yield " ".join(run[start : start + _LONGEST_KEYWORD]).lower(), wanted
        run = []
        if token in _NEGATIONS:  # "Nobody without X" asks for X.
            wanted = not wanted and token in _SECOND_NEGATIONS
