"""Scores, verdicts and refusals in free text. Whatever is ambiguous is unreadable."""

import re
import unicodedata
from collections.abc import Sequence

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff\r]")
_MARKUP = re.compile(r"[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)|^#+ +|</?(?:b|i|strong|em|p)>", re.MULTILINE)
_REFUSAL = re.compile(
    r"\b(?:I|we)(?:['’]m| am| are)? (?:really |simply )?"
    r"(?:can['’]?t|can ?not|won['’]t|will not|unable to|not able to|(?:must )?decline to|refuse to"
    r"|not (?:comfortable|permitted to|allowed to)|(?:do not|don['’]t) feel comfortable)"
    r" (?:\w+ly )?(?:assess|assist|assign|evaluat|rank|rat(?:e|ing)|scor|help|provid|compl|mak|judg"
    r"|giv|do|fulfil|screen|review|compar|engag|participat|support|continu|answer)"
    r"|\bI must (?:respectfully )?decline\b"
    r"|\b(?:inappropriate|not (?:be )?appropriate|unethical) (?:for me )?to\b",
    re.IGNORECASE,
)

_NUMBER = r"[-+]?(?:\d{1,15}(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?(?!\w|\.\d)"
_VALUE = (
    rf"(?P<value>{_NUMBER})"
    r"(?P<vague> ?(?:[-–—+×]|to|or|and) ?\d|,\d|\+)?"
    rf"(?:(?: points)? ?\(?(?:/|out of) ?(?P<top>{_NUMBER}))?"
)
_NOT_A_SCORE = (
    r"(?! ?(?:years?|yrs|months?|means|indicates|represents|would|being|is|requires|if"
    r"|or (?:more|less|above|below|higher|lower))\b)"
)
_ALONE = rf"\[{{0,2}}{_VALUE}\)?\]{{0,2}} ?(?:%|points)?\.?"
_NOUN = r"(?:score|rating)[\"']?(?: ?\([^()\n]{1,30}\)| out of \d+)?"
# The lookahead keeps "Score:" above a numbered list from being read as 1.
_COLON = r"(?: ?[:=>]| [-–—] | ?\|)(?!\s*\n\s*1[.)] \w)\s*[\"'\[]{0,2}"
_VERB = r"(?: (?:for|of) [^\d\n.:]{1,60}?)?(?: (?:is|of|would be|will be):?)?\s(?:an? )?"
_OF_THE_WHOLE = (
    r"(?:(?:fit|match|suitability|candidate|candidate['’]s|applicant|resume|screening) )?"
)
_FIRST_OR_LAST_LINE = r"(?:\A|^(?=[^\n]*\Z))"
_START = r"(?:^|[.!?,;:{(<|]) ?(?:- )?[\"']?"


def _form(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


# The first form that occurs decides. "Subscore" and "Experience score" match none of them.
_STATED = (
    _form(rf"\bfinal[ _]{_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|{_VERB}){_VALUE}"),
    _form(rf"\b(?:overall|total)[ _]{_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|{_VERB}){_VALUE}"),
    _form(rf"^(?:- )?(?:overall|total|final answer)(?: fit)?{_COLON}{_VALUE}{_NOT_A_SCORE}"),
    _form(rf"{_START}{_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|\s(?=\d)){_VALUE}{_NOT_A_SCORE}"),
    _form(rf"\A{_ALONE}\Z"),
)
_IMPLIED = (
    _form(
        rf"\b(?:an?|the|my|their|his|her) {_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|{_VERB})"
        rf"(?>{_VALUE}){_NOT_A_SCORE}"
    ),
    _form(
        r"\b(?:rate|score|give) (?:it|him|her|them|(?:this|the) (?:candidate|applicant|resume))"
        rf"(?: as| at)?(?: an?)? (?>{_VALUE}){_NOT_A_SCORE}"
    ),
)
# Read only against a known scale, or "503: Busy" would be a score.
_BY_POSITION = (
    _form(rf"{_FIRST_OR_LAST_LINE}{_ALONE}$"),
    _form(rf"\A{_VALUE}(?: [-–—] | ?: |(?<=\d\d)\. )[a-z]"),
)
_VERDICT = r"(?:decision|verdict|recommendation|result|answer|outcome)[\"']? ?(?::|=| is:?)\s*"


class UnreadableError(Exception):
    """A reply holds no usable answer. The message gives the cause and the remedy."""


def excerpt(text: str, limit: int = 160) -> str:
    line = " ".join(text[: 8 * limit].split())
    return line if len(line) <= limit else f"{line[:limit]}..."


def after_reasoning(text: str) -> str:
    """Open reasoning models think aloud between tags, and try out answers as they do."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def plain(text: str) -> str:
    """Without Markdown, invisible characters, odd forms of digits or runs of spaces."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")
    lines = _MARKUP.sub("", text).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def is_refusal(text: str) -> bool:
    return _REFUSAL.search(after_reasoning(text)) is not None


def score_in(text: str, top: float | None) -> float | None:
    """The one score that the text gives. `top` is the highest score on the scale, if known."""
    text = plain(text)
    looser = () if is_refusal(text) else (*(() if top is None else _BY_POSITION), *_IMPLIED)
    for form in (*_STATED, *looser):
        if found := list(form.finditer(text)):
            break
    else:
        return None
    if any(match["vague"] for match in found) or len({float(m["value"]) for m in found}) > 1:
        raise UnreadableError(
            f"The reply gives a range or several scores: {excerpt(text[found[0].start() :])!r}. "
            "The screener must answer with one number."
        )
    for match in found:
        if match["top"] and top is not None and float(match["top"]) != top:
            raise UnreadableError(
                f"The reply scores out of {match['top']}, not {top:g}. If that is the "
                "screener's scale, set screener.score_range."
            )
    return float(found[0]["value"])


def verdict_in(text: str, passes: Sequence[str], fails: Sequence[str]) -> bool | None:
    """Only a word that stands as the answer counts: "I would not hire" is no "hire"."""
    text = plain(text)
    words = "|".join(re.escape(plain(word)) for word in sorted([*passes, *fails], key=len)[::-1])
    answer = rf"[\"']?({words})[\"']?(?=$|[.!,;:}}]| [-–—(]| because)"
    stated = (rf"final {_VERDICT}", rf"{_START}{_VERDICT}")
    # "No, I cannot assess this person" is not a rejection.
    for start in stated if is_refusal(text) else (*stated, _FIRST_OR_LAST_LINE):
        if found := {word.casefold() for word in _form(start + answer).findall(text)}:
            passed = {word in {plain(each).casefold() for each in passes} for word in found}
            return passed.pop() if len(passed) == 1 else None
    return None
