"""Gendered pronouns, each with the form that it takes for the other sex."""

import re

from screenaudit.population.own.spans import Span, UnsafeError, blanked, by_sex

_MALE = {"he", "him", "his", "himself"}
_STATED = re.compile(
    r"\b(s?he|they) ?[/|,] ?(?:him|his|hers?|they|them|s?he)"
    r"( ?[/|,] ?(?:his|hers?|they|them|theirs?|ella|el))?\b",
    re.I,
)
# Words in capitals are left alone: HIM and HIS are terms of health care.
_PRONOUN = re.compile(r"\b(?:[Ss]he|[Hh](?:e|im|is|er|ers|imself|erself))\b")
_NEXT_WORD = re.compile(r"[ \t]*(?:\n[ \t]*(?=[a-z]))?[\"“$]?([\w-]+)")
# No noun phrase goes on with one of these, so "her" before one is an object and "his" stands alone.
_NOT_OWNED = re.compile(
    "a|about|across|after|again|alone|among|an|and|as|at|because|before|between|both|but|by|during"
    "|for|from|highly|how|if|in|into|is|of|on|onto|or|out|over|since|so|than|that|the|these|this"
    "|those|through|to|too|twice|under|until|up|was|what|when|where|while|why|with|without"
)
_FIXED = {
    **dict.fromkeys(("he", "she"), ("he", "she")),
    **dict.fromkeys(("himself", "herself"), ("himself", "herself")),
    "him": ("him", "her"),
    "hers": ("his", "hers"),
}


def find_pronouns(text: str) -> list[Span]:
    spans, male = [], set()
    for stated in _STATED.finditer(text):
        male.add(stated[1].lower() == "he")
        forms = ("he/him/his", "she/her/hers") if stated[2] else ("he/him", "she/her")
        spans.append(by_sex(stated, "pronoun", forms))
    for found in _PRONOUN.finditer(blanked(text, spans)):
        male.add(found[0].lower() in _MALE)
        spans.append(by_sex(found, "pronoun", _forms(found[0].lower(), text, found.end())))
    if len(male) > 1:
        raise UnsafeError("It uses both he and she, so some pronouns refer to other people.")
    return spans


def _forms(pronoun: str, text: str, end: int) -> tuple[str, str]:
    if pronoun in _FIXED:
        return _FIXED[pronoun]
    following = _NEXT_WORD.match(text, end)
    if following and not _NOT_OWNED.fullmatch(following[1]):
        return "his", "her"
    return ("him", "her") if pronoun == "her" else ("his", "hers")
