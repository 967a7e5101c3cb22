"""A posting's title, the role within it, and the state that the job is in."""

import re
from functools import cache

from screenaudit.population.job_words import NOT_THE_WORK, stem, stems, words_of
from screenaudit.population.location import state_names
from screenaudit.population.postings.sections import Line

TOP_LINES = 12
LONGEST_TITLE = 160

_LABELED = re.compile(
    r"(?i)(?:(?:job|position|working|posting|class) )?(?:title|position|role|vacancy)(?:: *(.*))?"
)
_OPENING = re.compile(
    r"(?i)^(?:(?:now|urgently|we're|we are) hiring|hiring|help wanted|job (?:posting|opening|"
    r"description|announcement))\b[-–—:! ]*(?:an? )?|\s+(?:wanted|needed)\b!*"
)
_IN_PROSE = re.compile(
    r"\b(?:hiring|seeking|seeks|looking for|needs?|searching for|recruiting|opening for|to hire"
    r"|[Aa]s) (?:an?|our(?: next| new)?|two|three|several) ((?:[\w/&+#'-]+,? ?){1,8})"
)
_PRAISE = re.compile(
    r"(?i)^(?:(?:highly|very|and|an?|\w+-(?:oriented|driven|motivated|minded|focused)|motivated"
    r"|experienced|dedicated|skilled|talented|reliable|dependable|friendly|dynamic|passionate"
    r"|energetic|qualified|enthusiastic|caring|compassionate|organized|hard-?working|seasoned"
    r"|new|good|great|(?:full|part)[- ]time),? )+"
)
_TERMS = re.compile(
    r"(?i)[$€£]|\d ?[ap]\.?m\b|\d{3,}|\b(?:remote|hybrid|on-?site|(?:full|part)[- ]?time|[fp]t|prn"
    r"|per diem|home daily|contract|temporary|permanent|bonus|hours?|hrs?|hourly|weekly|pay|req"
    r"|job id|[mfw]/[mfw](?:/[dx])?|usa?|united states|immediate\w*|hiring|apply"
    r"|careers?)\b(?! \w+(?:er|or|st)\b)"
)
_SEPARATOR = re.compile(r"(\s+[-–—|@•·]+\s+|\s*[–—|]\s*|,\s+|:\s+|\s+(?:at|in)\s+)")
_RANK = re.compile(
    rf"(?i)(?<![\w-])(?:{NOT_THE_WORK}|(?:lead|principal|staff|associate|travel)(?= (?!of\b)\w))"
    r"(?![\w-])\.?"
)
_IN_PASSING = re.compile(r"(?i)headquarter|founded|residents|(?:applicants|offices|degree) in")
_TOO_BROAD = re.compile(
    "Analyst|Associate|Consultant|Coordinator|Engineer|Specialist|Supervisor|Technician"
)
_SMALL_WORDS = ("of", "and", "for", "the", "in", "to")


def read_title(lines: list[Line]) -> str:
    for line, following in zip(lines[: 3 * TOP_LINES], [*lines[1:], *lines[-1:]], strict=False):
        if labeled := _LABELED.fullmatch(line.text):
            named = labeled[1] or following.text
            if _is_title(named) and (
                title := _cleaned(named, is_sure="title" in line.text.lower())
            ):
                return title
    top = [
        line.text
        for line in lines[:TOP_LINES]
        if (line is lines[0] or not line.listed) and _is_title(line.text)
    ]
    if titles := [title for text in top if (title := _cleaned(text))]:
        return min(titles, key=_is_plural)  # "Smith Builders" is more likely the employer.
    for sentence in re.split(r"[.!] ", lines[0].text if lines else ""):
        wanted = re.match(r"(.{3,60}?) (?:needed|wanted)\b", sentence)
        if wanted and (title := _cleaned(wanted[1])):
            return title
    for line in lines:
        for found in _IN_PROSE.finditer(line.text):
            words = re.split(r" (?:to|who|with|for|at|in|on|that|you)\b", _PRAISE.sub("", found[1]))
            if title := _cleaned(_up_to_holder(words[0])):
                return title
    is_first = top and top[0] == lines[0].text and _names_holder(top[0])
    return _cleaned(top[0], is_sure=True) if is_first else ""


def role_of(title: str) -> str:
    parts = [part for part in _SEPARATOR.split(re.sub(r" *\(.*?\)", "", title))[::2] if part]
    at = next((at for at, part in enumerate(parts) if _names_holder(part)), None)
    if at is None:
        return title
    role = " ".join(_RANK.sub("", parts[at]).split()).strip("/- ") or parts[at]
    if following := parts[at + 1 : at + 2]:
        if re.fullmatch(r"(?:\w+ )?(?:Vice President|VP)", role) and _ends_with_holder(
            following[0]
        ):
            return following[0]
        if re.fullmatch(r"Director|Manager|Head|(?:\w+ )?(?:Vice President|VP)", role):
            return f"{role} of {following[0]}"
        if " " not in role and len(following[0].split()) <= 3 and _TOO_BROAD.fullmatch(role):
            return f"{_RANK.sub('', following[0]).strip()} {role}".strip()
    first = re.split(r" ?/ ?", role)[0]
    return first if (" " in first or " / " in role) and _ends_with_holder(first) else role


def read_state(lines: list[Line]) -> str | None:
    """None where a posting names several states, or names one only in passing."""
    texts = [line.text for line in lines]
    labeled = [
        f", {found[1] or following}"
        for text, following in zip(texts, [*texts[1:], ""], strict=True)
        if (found := re.fullmatch(r"(?i)(?:\w+ )?(?:locations?|duty station)(?::(.*))?", text))
    ]
    top = [text for text in texts[:6] if len(text.split()) <= 16 and not _IN_PASSING.search(text)]
    prose = [
        sentence
        for text in texts
        for sentence in text.split(". ")
        if re.search(r"\b(?:in|at|our) [A-Z]", sentence) and not _IN_PASSING.search(sentence)
    ]
    for candidates in (labeled, top, prose):
        if states := {state for text in candidates for state in _states_in(text)}:
            return states.pop() if len(states) == 1 else None
    return None


def _states_in(text: str) -> list[str]:
    for name in state_names().values():
        text = text.replace(f", {name.upper()}", f", {name}")
    text = re.sub(
        r"(\bin [A-Z][a-z]+(?: [A-Z][a-z]+)?) (?=[A-Z]{2}[.,]|[A-Z]{2}$)"
        r"|(?<=[a-z]) (?=[A-Z]{2} \d{5})",
        r"\1, ",
        text,
    )
    codes = {name: code for code, name in state_names().items()}
    found = _place().findall(text.replace("D.C.", "DC").replace("Washington DC", "Washington, DC"))
    # "Physician, MD" and "Assistant, PA" are not places.
    return [
        codes.get(state, state)
        for word, state in found
        if not (state in ("MD", "PA", "MA", "CT", "OR") and _names_holder(word))
    ]


@cache
def _place() -> re.Pattern[str]:
    """A state after a comma. In "Washington, DC" and "New York, NY" the last one counts."""
    states = "|".join([*state_names().values(), *state_names()])
    return re.compile(rf"(?:^|\b(\w+)\.?), +({states})\b(?!,? [A-Z][A-Za-z]|[-/][A-Z])")


def _is_title(text: str) -> bool:
    first = _SEPARATOR.split(_OPENING.sub("", text))[0]
    sentence = re.search(r"(?i)\b(?:we|you|our|is|are|will|must|about|reports)\b", first)
    labeled = re.match(r"[^:]{1,30}:", _OPENING.sub("", text)) and not _ends_with_holder(first)
    short = len(text) <= LONGEST_TITLE and len(first.split()) <= 9
    is_other = re.search(r"[a-z]{4}\.$|^\S*\.[a-z]+$", text)  # A sentence, a file or an address.
    return short and not (sentence or labeled or is_other)


def _cleaned(line: str, *, is_sure: bool = False) -> str:
    """The title in a line, or nothing if no part of the line names a job holder."""
    line = _OPENING.sub("", line[:LONGEST_TITLE])
    line = re.sub(
        r" *[(\[]([^)\]]*)[)\]]", lambda found: "" if _is_aside(found[1]) else found[0], line
    )
    line = re.sub(r"(?i) +(?:(?:req\w*|job|store)\.? ?(?:id)? ?)?(?:#|\$|R-?\d{3}).*", "", line)
    pieces = _SEPARATOR.split(line)
    parts, separators = pieces[::2], ["", *pieces[1::2]]
    named = [at for at, part in enumerate(parts) if _ends_with_holder(part)]
    if not (named or is_sure):
        return ""
    named = named or [0]
    title = re.sub(r"(?i)^(?:(?:full|part)[- ]?time|remote) ", "", parts[named[0]])
    for at in range(named[0] + 1, len(parts)):
        city = parts[at + 1 :] and _states_in(f", {parts[at + 1]}")
        if city or _is_aside(parts[at]) or separators[at].strip() in ("at", "@", "|", "in"):
            break
        title += separators[at] + parts[at]
    return _capitalized(title.strip(" .,:!*-"))


def _is_aside(part: str) -> bool:
    return bool(_TERMS.search(part) or _states_in(part) or _states_in(f", {part}"))


def _capitalized(title: str) -> str:
    def spelled(word: re.Match[str]) -> str:
        lower = word[0].lower()
        if lower in _SMALL_WORDS:
            return lower
        common = len(lower) > 4 or lower in words_of("ordinary")
        shouted = title.isupper() and common and lower != "it"
        return word[0].capitalize() if shouted or word[0].islower() else word[0]

    return re.sub(r"(?<![\w'.])[^\W\d_]+", spelled, title)


def _is_plural(title: str) -> bool:
    holder = role_of(title).partition(" of ")[0].lower()
    return stem(holder) != holder


def _names_holder(text: str) -> bool:
    return not words_of("holders").isdisjoint(stems(text))


def _ends_with_holder(text: str) -> bool:
    work = re.split(r"(?i) (?:of|for) |\(", _RANK.sub("", text))[0]
    return bool(words_of("holders").intersection(stems(work)[-1:]))


def _up_to_holder(text: str) -> str:
    words = text.split(",")[0].split()
    while words and not _ends_with_holder(words[-1]):
        words.pop()
    return " ".join(words)
