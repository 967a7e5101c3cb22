"""The licenses and certificates that one person lists, each of them once."""

import re
from collections.abc import Sequence
from functools import lru_cache

from screenaudit.population.location import state_names
from screenaudit.population.writing.claims import Answer, resembles
from screenaudit.population.writing.dice import Dice
from screenaudit.population.writing.voices import capitalise
from screenaudit.population.writing.wording import PAGES, Credential, Wording

_REGULATED = [Credential(**entry) for entry in PAGES["regulated_credentials"]]


def draw_credentials(wording: Wording, answer: Answer, dice: Dice) -> list[Credential]:
    """What the posting asks for is held in its own words, or not at all."""
    asked = [name for each in answer.asked("credential") for name in _names(each, wording.licenses)]
    usual = [*wording.licenses, *(c for c in wording.certificates if dice.chance(0.45))]
    others = [c for c in usual if not resembles(c.name, asked) and answer.allowed([c.name])]
    known = [c for c in (*wording.licenses, *wording.certificates) if answer.allowed([c.name])]
    held: dict[str, Credential] = {}
    for claim in answer.claims:
        if claim.kind == "credential":
            found = _as_held(claim.phrase, known)
            # A must-have is held whatever the schooling, since every version has the same ones.
            held.setdefault(found.name, Credential(found.name) if claim.required else found)
    return [*held.values(), *others]


def _as_held(phrase: str, known: Sequence[Credential]) -> Credential:
    if same := next((each for each in known if _says(each.name, phrase)), None):
        return same
    alike = [each for each in known if resembles(each.name, [phrase])]
    alike += [each for each in _REGULATED if _says(phrase, each.name)]
    name = capitalise(phrase)
    return alike[0]._replace(name=name) if alike else Credential(name)


@lru_cache(maxsize=4096)
def _says(text: str, words: str) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){re.escape(words)}(?!\w)", text))


@lru_cache(maxsize=1024)
def _names(asked: str, licenses: tuple[Credential, ...]) -> list[str]:
    """All that the occupation's own wording may call what a posting asks for."""
    if asked in (each.name.replace(", {state}", "") for each in licenses):
        return [asked]
    plain = re.sub(rf"\b(?:{'|'.join(state_names().values())})\b ?", "", asked)
    same = (names for names in PAGES["same_credentials"] if any(_says(plain, n) for n in names))
    return [asked, plain or asked, *(name for names in same for name in names)]
