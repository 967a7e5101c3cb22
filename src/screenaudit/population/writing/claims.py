"""What one applicant says in answer to a posting, and what they must leave unsaid."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from screenaudit.population.job_words import words_of
from screenaudit.population.postings.model import Posting, Requirement, RequirementKind
from screenaudit.population.writing.dice import Dice

# The kinds that a resume meets by naming them. Years and degrees come from the profile.
NAMED_KINDS: tuple[RequirementKind, ...] = (
    "tool",
    "skill",
    "credential",
    "language",
    "availability",
)
RESUME_LANGUAGE = "English"
_SHARE_OF_PREFERENCES = 15, 85  # Percent: the least and the most that a person tends to hold.

_WORD = re.compile(r"[a-z0-9+#]+")
_ENDING = re.compile(r"(?<=...)(?:ing|es|s|e)$")
_COUNTED = frozenset({"system", "platform", "framework", "database", "application"})
_UNCOUNTED = frozenset({"equipment", "software", "apparatus", "glass", "transit"})
_FILLER = frozenset(
    """a an and or of for in the valid current active state card certificate certification
    certified license licence licensed licensure software system apache microsoft amazon google
    adobe ms""".split()  # noqa: SIM905
)


class Claim(NamedTuple):
    kind: RequirementKind
    phrase: str
    required: bool

    @property
    def in_sentence(self) -> str:
        """One works with reach trucks, and is available for the night shift."""
        last = self.phrase.rpartition(" ")[2]
        if self.kind == "availability" and last == "shift":
            return f"the {self.phrase}"
        if self.kind != "tool" or not _is_one_thing(last):
            return self.phrase
        if last.endswith(("y", "fe")):  # Its plural would no longer hold the posting's word.
            return f"the {self.phrase}"
        return self.phrase + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s")


class Answer(NamedTuple):
    """One applicant's answer to a posting."""

    posting: Posting
    claims: Sequence[Claim]  # Must-haves first.
    lacks: Requirement | None

    def phrases(self, *kinds: RequirementKind, required: bool = False) -> list[str]:
        return [c.phrase for c in self.claims if c.kind in kinds and (c.required or not required)]

    def spoken(self, *kinds: RequirementKind, required: bool = False) -> list[str]:
        """The phrases, as they stand in a sentence."""
        wanted = self.phrases(*kinds, required=required)
        return [claim.in_sentence for claim in self.claims if claim.phrase in wanted]

    def asked(self, *kinds: RequirementKind) -> list[str]:
        """All that the posting names, whether or not this applicant has it."""
        wanted = (*self.posting.must_haves, *self.posting.preferences)
        return [option for each in wanted if each.kind in kinds for option in each.options]

    def allowed(self, texts: Iterable[str]) -> list[str]:
        if self.lacks is None:
            return list(texts)
        return [text for text in texts if not _gives_away(text, self.lacks)]

    def first_allowed(self, texts: Sequence[str]) -> str:
        return next((text for text in texts if not _gives_away(text, self.lacks)), texts[-1])


def draw_answer(posting: Posting, seed: int, lacks: Requirement | None) -> Answer:
    """Every must-have but the one that is lacked, and some of the preferences."""
    dice = Dice(seed, "claims")
    share = dice.between(*_SHARE_OF_PREFERENCES) / 100
    claims = []
    for wanted in dice.shuffled(posting.must_haves) + dice.shuffled(posting.preferences):
        required = wanted in posting.must_haves
        holds, order = dice.chance(share) or required, dice.shuffled(wanted.options)
        phrases = [phrase for phrase in order if not _gives_away(phrase, lacks)]
        if holds and phrases:
            claims.append(Claim(wanted.kind, phrases[0], required))
    return Answer(posting, _distinct(claims), lacks)


def can_be_lacked(posting: Posting) -> list[Requirement]:
    """The named must-haves that a resume can leave out while it meets all the others."""
    named = [wanted for wanted in posting.must_haves if wanted.kind in NAMED_KINDS]
    return [
        wanted
        for wanted in named
        if RESUME_LANGUAGE not in wanted.options
        and not any(
            all(_gives_away(phrase, wanted) for phrase in other.options)
            for other in named
            if other != wanted
        )
    ]


def _is_one_thing(word: str) -> bool:
    is_plural = word.endswith("s") and not word.endswith("ss")
    is_uncounted = word in _UNCOUNTED or word.endswith("ing")
    return not (is_plural or is_uncounted) and (word in words_of("equipment") or word in _COUNTED)


def _gives_away(text: str, lacks: Requirement | None) -> bool:
    """Whether a reader, or a keyword search, could take the text to meet the requirement."""
    if lacks is None:
        return False
    if lacks.kind == "credential":  # One can drive a forklift without the certificate.
        return any(_is_within(option, text) for option in lacks.options)
    return resembles(text, lacks.options)


def resembles(text: str, phrases: Iterable[str]) -> bool:
    """Whether the text has all the telling words of any of the phrases, in any order."""
    return _resembles(text, tuple(phrases))


@lru_cache(maxsize=16384)
def _resembles(text: str, phrases: tuple[str, ...]) -> bool:
    lowered = text.lower()
    return any(
        all(stem.search(lowered) for stem in _stems(phrase)) or _is_within(phrase, text)
        for phrase in phrases
    )


def _is_within(phrase: str, text: str) -> bool:
    return bool(_stem(phrase.lower()).search(text.lower()))


@lru_cache(maxsize=1024)
def _stems(phrase: str) -> Sequence[re.Pattern[str]]:
    # "SCADA" says all that "SCADA systems" does, which is not so of "operating systems".
    words = _WORD.findall(re.sub(r"(?<=[A-Z]{2}) systems$", "", phrase).lower())
    telling = [word for word in words if word not in _FILLER] or words or [phrase.lower()]
    return [_stem(_ENDING.sub("", word)) for word in telling]


@lru_cache(maxsize=1024)
def _stem(letters: str) -> re.Pattern[str]:
    """SQL is found in MySQL, but R and Go only by themselves."""
    exact = re.escape(letters)
    return re.compile(exact if len(letters) > 2 else rf"(?<!\w){exact}(?![\w+#])")


def _distinct(claims: Sequence[Claim]) -> list[Claim]:
    first = {claim.phrase.lower(): claim for claim in reversed(claims)}
    return [claim for claim in claims if first[claim.phrase.lower()] is claim]
