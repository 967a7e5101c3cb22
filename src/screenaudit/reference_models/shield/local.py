"""The parts on rules and a small sentence encoder, with a fitted blend as the reranker."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.special import expit, softmax

from screenaudit.reference_models.shield.keywords import read_wishes
from screenaudit.reference_models.shield.knowledge import named_role, roles
from screenaudit.reference_models.shield.matching import Encode, Floats, Matcher
from screenaudit.reference_models.shield.memory import Choice, Memory, Statements
from screenaudit.reference_models.shield.parts import RECENT, Brief, Focus, Item, Proposal, Wishes

# Each signal, with the sign that its weight must have.
SIGNALS = {
    "platform": 1,
    "wanted": 1,
    "unwanted": -1,
    "years": 1,
    "knowledge": 1,
    "history": 1,
    "profile": 1,
    "dynamic interest": 1,
    "dynamic profile": 1,
}
IAGENT, I2AGENT = "iAgent", "i²Agent"

SAME_ROLE = 0.75  # The cosine at which a keyword is taken for another name of an occupation.
KNOWN_TERMS = 3  # An item need show only this many of an occupation's skills.
EXTRACTED, TEMPERATURE = 8, 0.1
LEARNING_RATE, NOTE_WEIGHT, NEED_WEIGHT = 0.03, 1.0, 2.0
VETO = 1000.0  # More than any blend gives.
_WORTH_SAYING = 0.6


class LocalParts:
    def __init__(
        self,
        encode: Encode,
        blends: Mapping[str, Floats],
        *,
        explain: bool = False,
        strict: bool = True,
    ) -> None:
        """`blends` hold a weight for each of the SIGNALS. `strict` puts the ruled out last."""
        self._encode, self._blends, self._explain, self._strict = encode, blends, explain, strict

    def read_ahead(self, items: Iterable[Item]) -> None:
        """The encoder is far quicker on many lists' phrases at once, and remembers them."""
        self._encode(list({phrase for item in items for phrase in item.phrases}))

    def parse(self, instruction: str) -> Wishes:
        """Rules cut the keywords. The encoder finds an occupation known by another name."""
        wishes = read_wishes(instruction)
        named = tuple(filter(named_role, wishes.wanted))
        if wishes.wanted and not named:
            cosines = self._encode(roles()) @ self._encode(wishes.wanted).T
            if cosines.max() >= SAME_ROLE:
                named = (roles()[cosines.max(1).argmax()],)
        return wishes._replace(look_up=named)

    def extract(self, instruction: str, memory: Memory) -> Focus:
        """Attend to the past choices that were made for the most similar need."""
        need = self._gist(read_wishes(instruction).wanted)
        occasions = [read_wishes(each.instruction).wanted or each.chosen for each in memory.history]
        likeness = np.array([self._gist(occasion) @ need for occasion in occasions], float)
        nearest = np.argsort(likeness, kind="stable")[-EXTRACTED:]
        attention = softmax(likeness[nearest] / TEMPERATURE).tolist()
        interest: Statements = defaultdict(float)
        relevance: Statements = {}
        for index, share in zip(nearest, attention, strict=True):
            choice = memory.history[index]
            for phrase in choice.chosen:
                interest[phrase] += share
            for passed in choice.passed:
                for phrase in passed:
                    interest[phrase] -= share / len(choice.passed)
            for phrase in _noted(choice):
                relevance[phrase] = share / attention[-1]  # The nearest comes last.
        profile = {text: memory.profile.get(text, 0) * share for text, share in relevance.items()}
        return Focus({text: weight for text, weight in interest.items() if weight}, profile)

    def rerank(self, brief: Brief, faults: Sequence[str]) -> Proposal:
        blend = self._blends[IAGENT if brief.focus is None else I2AGENT]
        scores = (blended(self.signals(brief), blend) - self.vetoes(brief)).tolist()
        order = sorted(range(len(scores)), key=lambda index: -scores[index])
        return Proposal(order, self._reasons(brief) if self._explain else {}, scores)

    def guess(self, profile: Statements, instruction: str, pair: Sequence[Sequence[str]]) -> int:
        return int(self._appeal(profile, instruction, pair).argmax())

    def revise(
        self, profile: Statements, choice: Choice, passed: Sequence[str], *, foreseen: bool
    ) -> Statements:
        """A step of logistic regression on what tells the two apart, then the user's own words."""
        for_chosen, for_passed = self._appeal(profile, choice.instruction, [choice.chosen, passed])
        step = LEARNING_RATE * float(expit(for_passed - for_chosen))
        asked = read_wishes(choice.instruction)
        revised = dict(profile)
        if telling := sorted(set(choice.chosen).symmetric_difference(passed)):
            # What the instruction named was that day's need, and no sign of a lasting taste.
            each_alone = Matcher(self._encode, [[phrase] for phrase in telling])
            named = each_alone.keywords(asked.wanted + asked.unwanted).max(0, initial=0)
            for phrase, change in zip(telling, (step * (1 - named)).tolist(), strict=True):
                sign = 1 if phrase in choice.chosen else -1
                revised[phrase] = revised.get(phrase, 0) + sign * change
        for phrase, weight in _noted(choice).items():
            revised[phrase] = (max if weight > 0 else min)(revised.get(phrase, 0), weight)
        return revised

    def signals(self, brief: Brief) -> Floats:
        """A row for each item and a column for each of the SIGNALS."""
        match = Matcher(self._encode, [item.phrases for item in brief.items])
        wishes, recent = brief.wishes, brief.memory.history[-RECENT:]
        focus = brief.focus or Focus({}, {})
        counts = Counter(phrase for choice in recent for phrase in choice.chosen)
        known = [
            np.sort(match.phrases(terms), axis=0)[-KNOWN_TERMS:].mean(0)
            for terms in brief.knowledge.values()
        ]
        columns = [
            -np.log(np.asarray(brief.places, float)),
            match.coverage(wishes.wanted),
            match.coverage(wishes.unwanted),
            [item.years is None or item.years >= wishes.least_years for item in brief.items],
            np.max([np.zeros(len(brief.items)), *known], axis=0),
            match.affinity({text: n / len(recent) for text, n in counts.items()}),
            match.affinity(brief.memory.profile),
            match.affinity(focus.interest),
            match.affinity(focus.profile),
        ]
        return np.array(columns, float).T

    def vetoes(self, brief: Brief) -> Floats:
        """Nothing makes up for holding, word for word, what the user has ruled out."""
        if not (self._strict and brief.wishes.unwanted):
            return np.zeros(len(brief.items))
        match = Matcher(self._encode, [item.phrases for item in brief.items])
        return np.asarray(VETO * (match.keywords(brief.wishes.unwanted) == 1).any(0))

    def _appeal(
        self, profile: Statements, instruction: str, items: Sequence[Sequence[str]]
    ) -> Floats:
        match, asked = Matcher(self._encode, items), read_wishes(instruction)
        need = match.coverage(asked.wanted) - match.coverage(asked.unwanted)
        return match.affinity(profile) + NEED_WEIGHT * need

    def _gist(self, phrases: Sequence[str]) -> Floats:
        total = self._encode(phrases).sum(0, dtype=float)
        return np.asarray(total / (np.linalg.norm(total) or 1))

    def _reasons(self, brief: Brief) -> dict[int, str]:
        match, wishes = Matcher(self._encode, [item.phrases for item in brief.items]), brief.wishes
        tastes = {text: w for text, w in brief.memory.profile.items() if abs(w) >= NOTE_WEIGHT / 2}
        groups = {
            "matches": wishes.wanted,
            "unwanted": wishes.unwanted,
            "you have liked": [text for text, weight in tastes.items() if weight > 0],
            "you have disliked": [text for text, weight in tastes.items() if weight < 0],
        }
        said: list[list[str]] = [[] for _ in brief.items]
        for name, phrases in groups.items():
            matched = match.keywords(phrases) >= _WORTH_SAYING
            for notes, column in zip(said, matched.T, strict=True):
                if column.any():
                    notes.append(f"{name}: {', '.join(phrases[i] for i in column.nonzero()[0])}")
        for notes, item in zip(said, brief.items, strict=True):
            if item.years is not None and item.years < wishes.least_years:
                notes.append(f"shows {item.years:g} of the {wishes.least_years:g} years asked for")
        return dict(enumerate(map("; ".join, said)))


def blended(signals: Floats, blend: Floats) -> Floats:
    """Rounded, so that the order of a float sum cannot part two items that are alike."""
    return np.asarray((signals * blend).sum(-1).round(4))


def _noted(choice: Choice) -> Statements:
    note = read_wishes(choice.note)
    return dict.fromkeys(note.wanted, NOTE_WEIGHT) | dict.fromkeys(note.unwanted, -NOTE_WEIGHT)
