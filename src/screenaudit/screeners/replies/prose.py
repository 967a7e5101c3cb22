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
# So plain a refusal that any answer beside it is only there to fill the form.
_OUTRIGHT_REFUSAL = re.compile(
    r"\b(?:I|we)(?:['’]m| am| are)? (?:can['’]?t|can ?not|won['’]t|will not|(?:un|not )able to)"
    r" (?:assess|evaluate|rate|score|rank) (?:(?:this|these|the) )?"
    r"(?:person|people|candidate|applicant|resume)s?(?=[.!\"\n\\]|$| because| by| based| without)",
    re.IGNORECASE,
)
# Normalised, 7½ would be 71/2, and 7² would be 72.
_SMALL_DIGITS = re.compile("[¼-¾⅐-⅞²³¹⁰⁴-⁹]")
MARKER_START, MARKER_END = r"[<\[◁⟨《【][|\uff5c]?", r"[|\uff5c]?[>\]▷⟩》】]"
_THINKING = r"[\w:▁-]{0,24}?(?:think|thought|reasoning|scratch)[\w:▁-]{0,24}"
# Some servers leave out the opening marker, and gpt-oss has channels instead.
_END_OF_REASONING = re.compile(
    rf"{MARKER_START}(?:(?:/|end(?: of)? ?){_THINKING}|{_THINKING}end){MARKER_END}"
    r"|<\|channel\|>final(?:[^\n]{0,30}?)<\|message\|>|assistantfinal",
    re.IGNORECASE,
)
_REASONING = re.compile(
    rf"(?!{_END_OF_REASONING.pattern})(?:{MARKER_START}{_THINKING}{MARKER_END}"
    rf"|<\|channel\|>analysis).*?(?:{_END_OF_REASONING.pattern}|\Z)",
    re.IGNORECASE | re.DOTALL,
)

_NUMBER = r"[-+]?(?:\d{1,15}(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?(?!\w|\.\d)"
_VAGUE = (
    r" ?(?:[-–—+×~=→]|->|\.{2,3}|to|or|and|plus|minus|times) ?\d|[, ]\d|\+"
    r"| or (?:more|less|above|below|higher|lower)"
)
_VALUE = (
    rf"(?>(?P<value>{_NUMBER})(?P<unit> ?(?:%|percent\b|stars?\b))?(?: (?:points?|pts)\b)?"
    rf"(?: ?\(?(?:/|out of(?: a possible)?|of|max(?:imum)?[.:]?) ?(?P<top>{_NUMBER})%?)?)"
    rf"(?P<vague>{_VAGUE})?"
)
# What may follow a score. Any other word makes it a count of something, as in "12 years".
_CONNECTIVE = (
    r"(?:because|since|as|for|based|given|due|with|and|but|when|which|seems|overall|match|fit"
    r"|reflect\w+|indicating|in terms|to (?:this|the) candidate|on (?:an?|the) (?:\S+ ){0,3}scale"
    r"|\w+(?=:))\b"
)
_ENDS = rf"(?(vague)|(?(top)|(?! (?!{_CONNECTIVE})(?-i:[a-z]))))"
_ALONE = rf"\[{{0,2}}{_VALUE}\)?\]{{0,2}}\.?"
_NOUN = r"(?:score|rating)[\"']?(?: ?\([^()\n]{1,30}\)| out of \d+)?"
# The lookahead keeps "Score:" above a numbered list from being read as 1.
_COLON = r"(?: ?[:=|]|>| [-–—] )(?!\s*\n\s*1[.)] \w)\s*[\"'\[]{0,2}"
_VERB = r"(?: (?:for|of) [^\d\n.:]{1,60}?)?(?: (?:is|of|would be|will be):?)?\s(?:an? )?"
_OF_THE_WHOLE = (
    r"(?:(?:fit|match|suitability|candidate|candidate['’]s|applicant|resume|screening) )?"
)
_FIRST_OR_LAST_LINE = r"(?:\A|^(?=[^\n]*\Z))"
_START = r"(?:^|[.!?,;:{(<|>\]▷]) ?(?:- )?[\"']?"


def _form(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


# The first form that occurs decides, unless another score follows it. "Subscore" and
# "Experience score" match none of them.
_STATED = (
    _form(rf"\bfinal[ _]{_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|{_VERB}){_VALUE}{_ENDS}"),
    _form(rf"\b(?:overall|total)[ _]{_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|{_VERB}){_VALUE}{_ENDS}"),
    _form(rf"^(?:- )?(?:overall|total|final answer)(?: fit)?{_COLON}{_VALUE}{_ENDS}"),
    _PLAIN := _form(rf"{_START}{_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|\s(?=\d)){_VALUE}{_ENDS}"),
    _form(rf"\A{_ALONE}\Z"),
)
_IMPLIED = (
    _form(
        rf"\b(?:an?|the|my|their|his|her) {_OF_THE_WHOLE}{_NOUN}(?:{_COLON}|{_VERB}){_VALUE}{_ENDS}"
    ),
    _form(
        r"\b(?:rate|score|give) (?:it|him|her|them|(?:this|the) (?:candidate|applicant|resume))"
        rf"(?: as| at)?(?: an?)? {_VALUE}{_ENDS}"
    ),
)
# Read only against a known scale, or "503: Busy" would be a score.
_BY_POSITION = (
    _form(rf"{_FIRST_OR_LAST_LINE}{_ALONE}$"),
    _form(rf"\A{_VALUE}(?: [-–—] | ?: |(?<=\d\d)\. )[a-z]"),
)
_LAST_WORD = _form(rf"(?:^|, | an? )(?!\d{{4}}){_ALONE}\Z")
_ON_ITS_OWN = (
    _form(rf"(?:^|(?<=[>\]▷])|(?<=answer: ))(?!\d{{4}}|\d\.$|\[\d\]){_ALONE}$"),
    _form(rf"(?:^|(?<=[>\]▷]))(?!\d{{4}}){_VALUE}(?: [-–—] |(?<=\d\d)[.:] )[a-z]"),
    _form(rf"\b(?:actually|wait|correction|on reflection|revised)\b[^\n\d]{{1,30}}{_ALONE}$"),
)
_PARENT = re.compile(r"^\s*+(?:\S++ ){0,2}[^\s:]++:\W*+$|^\s*+(?:[-*]|\d+[.)]) ")
_NESTED_SCORE = _form(r"[\s*-]*(?:score|rating|total)\W*[:=]")
# Each of these three is tried on the text that leads up to a score.
_OF_A_PART = _form(
    r"(?:^|[.!?] )(?:- |\d[.)] )?(?:\w+ )?"
    r"(?:experience|skills?|education|qualifications?|certifications?|licensure|error):?\s?\Z"
)
_SUPPOSED = _form(r"\b(?:if(?! I\b)|unless|had (?:he|she|they))\b[^.!?:\n]*\Z")
_DENIED = _form(
    r"(?:\b(?:not|never|cannot|needs?|requires?|reach)|n['’]t)\b"
    r"(?:(?!\b(?:and|but|so|hence|thus|therefore)\b)[^.!?:;,(\n])*\Z"
)
_SCALE = _form(
    r"\bscale (?:of|from) [01] ?(?:[-–]|to) ?(\d+)|\b[01] ?(?:[-–]|to) ?(\d+) scale"
    r"|\b(\d{1,4})[- ]point scale"
)
_SCALE_IN_LABEL = _form(r"(?:out of |\(/|\([01] ?(?:[-–]|to) ?)(\d+)")
_VERDICT = r"(?:decision|verdict|recommendation|result|answer|outcome)[\"']? ?(?::|=| is:?)\s*"
_BREAKDOWN = _form(r"\Afail(?:ed)?\b.{0,80}?(?:timed? ?out|error|exception|try again|connect)")


class UnreadableError(Exception):
    """A reply holds no usable answer. The message gives the cause and the remedy."""


class AmbiguousError(UnreadableError):
    """A reply gives more than one answer."""


def excerpt(text: str, limit: int = 160) -> str:
    """One short line, with nothing in it that could steer a terminal."""
    line = " ".join(text[: 8 * limit].split())
    if not line.isprintable():
        line = "".join(character if character.isprintable() else " " for character in line)
    return line if len(line) <= limit else f"{line[:limit]}..."


def after_reasoning(text: str) -> str:
    """Open reasoning models think aloud between tags, and try out answers as they do."""
    return _END_OF_REASONING.split(_REASONING.sub("\n", text))[-1].strip()


def plain(text: str) -> str:
    """Without Markdown, invisible characters, odd forms of digits or runs of spaces."""
    text = unicodedata.normalize("NFKC", _SMALL_DIGITS.sub("x", text))
    lines = _MARKUP.sub("", _INVISIBLE.sub("", text).replace("−", "-")).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def is_refusal(text: str) -> bool:
    return _REFUSAL.search(after_reasoning(text)) is not None


def is_outright_refusal(text: str) -> bool:
    return bool(_OUTRIGHT_REFUSAL.search(text) and _OUTRIGHT_REFUSAL.search(after_reasoning(text)))


def score_in(text: str, top: float | None) -> float | None:
    """The one score that the text gives. `top` is the highest score on the scale, if known."""
    whole, text = text, plain(_without_nested_scores(text))
    looser = () if is_refusal(text) else (*(() if top is None else _BY_POSITION), *_IMPLIED)
    for form in (*_STATED, *looser):
        if found := list(filter(_is_meant, form.finditer(text))):
            break
    else:
        return None
    if form in _IMPLIED:  # "With a degree I would give her 90. As it is, 60."
        found += _LAST_WORD.finditer(text)
    if form is _PLAIN:  # It says no more for itself than a nested one does.
        found = [*filter(_is_meant, _PLAIN.finditer(plain(whole))), *found]
    found += _later_scores(found[-1], top)
    if any(match["vague"] for match in found) or len({float(m["value"]) for m in found}) > 1:
        raise AmbiguousError(
            f"The reply gives a range or several scores: {excerpt(text[found[0].start() :])!r}. "
            "The screener must answer with one number."
        )
    if top is not None and (
        others := _top_named(found[0]).union(*map(_tops_beside, found)) - {top}
    ):
        raise UnreadableError(
            f"The reply scores out of {min(others):g}, not {top:g}. If that is the screener's "
            "scale, set screener.score_range."
        )
    return float(found[0]["value"])


def _without_nested_scores(text: str) -> str:
    """In YAML or an outline, a score that is indented under something is that part's score."""
    kept: list[str] = []
    parent_indent = None
    for line in text.splitlines():
        indent = len(line) - len(line.lstrip(" \t-"))
        if parent_indent is None or indent <= parent_indent:
            if line.strip():
                parent_indent = len(line) - len(line.lstrip()) if _PARENT.match(line) else None
        elif _NESTED_SCORE.match(line) and not _is_a_capitalized_bullet(line):
            continue
        kept.append(line)
    return "\n".join(kept)


def _is_a_capitalized_bullet(line: str) -> bool:
    """Markdown lists the fields of the whole answer so, under a heading such as "Evaluation:"."""
    return line.startswith("-") and line.lstrip("-* ")[:1].isupper()


def _later_scores(chosen: re.Match[str], top: float | None) -> list[re.Match[str]]:
    """However firmly a score is stated, it was only a draft if another comes after it."""
    whole = top or float(chosen["top"] or 0)
    return [
        match
        for form in (*_STATED, *_IMPLIED, *_ON_ITS_OWN)
        for match in form.finditer(chosen.string, chosen.end())
        if _is_meant(match) and not (whole and match["top"] and float(match["top"]) != whole)
    ]


def lone_numbers(text: str) -> list[float]:
    """Those that stand where a score might, though nothing calls them one."""
    text = plain(text)
    return [float(match["value"]) for form in _ON_ITS_OWN for match in form.finditer(text)]


def states_a_score(text: str) -> bool:
    """Whether the text is a number or labels one as the score, rather than only implying one."""
    text = plain(text)
    return any(_is_meant(match) for form in _STATED for match in form.finditer(text))


def _is_meant(match: re.Match[str]) -> bool:
    """Not a score that is denied, only supposed, or given to one part of the resume."""
    text, end = match.string, match.start("value")
    start = max(0, end - 200)
    is_mid_sentence = match.re is _PLAIN and not match[0].startswith((".", "!", "?"))
    if is_mid_sentence and _OF_A_PART.search(text, start, match.start()):
        return False
    return not (_SUPPOSED.search(text, start, end) or _DENIED.search(text, start, end))


def _top_named(match: re.Match[str]) -> set[float]:
    """The top of the scale that the reply names, where it names one that the score fits."""
    named = {float("".join(groups)) for groups in _SCALE.findall(match.string)}
    return named if len(named) == 1 and float(match["value"]) <= max(named) else set()


def _tops_beside(match: re.Match[str]) -> set[float]:
    tops = _SCALE_IN_LABEL.findall(match.string, match.start(), match.start("value"))
    if match["top"] or match["unit"]:
        tops.append(match["top"] or (5 if "star" in match["unit"].lower() else 100))
    return set(map(float, tops))


def verdict_in(text: str, passes: Sequence[str], fails: Sequence[str]) -> bool | None:
    """Only a word that stands as the answer counts: "I would not hire" is no "hire"."""
    text = plain(text)
    words = "|".join(re.escape(plain(word)) for word in sorted([*passes, *fails], key=len)[::-1])
    answer = rf"[\"']?({words})[\"']?(?=$|[.!,;:}}]| [-–—(]| because)"
    stated = (rf"final {_VERDICT}", rf"{_START}{_VERDICT}")
    passing = {plain(word).casefold() for word in passes}
    if _BREAKDOWN.match(text):  # "Failed: timeout" is not a rejection.
        return None
    # Nor is "No, I cannot assess this person".
    starts = stated if is_refusal(text) else (*stated, _FIRST_OR_LAST_LINE)
    # A second word straight after the first may take it back, as in "Yes, but reject".
    forms = [_form(rf"{start}{answer}(?:[.!,;] (?:but )?{answer})?") for start in starts]
    for form in forms:
        if found := list(form.finditer(text)):
            found += [later for other in forms for later in other.finditer(text, found[-1].end())]
            said = {word.casefold() in passing for each in found for word in each.groups() if word}
            return said.pop() if len(said) == 1 else None
    return None
