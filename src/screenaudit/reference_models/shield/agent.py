"""The shield itself: iAgent, or with a profile and a dynamic extractor, i²Agent.

It holds no user's data: a memory comes in with each call.
"""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.reference_models.shield.keywords import read_wishes
from screenaudit.reference_models.shield.knowledge import look_up
from screenaudit.reference_models.shield.memory import Choice, Memory, Statements
from screenaudit.reference_models.shield.options import Side
from screenaudit.reference_models.shield.parts import Brief, Item, Parts, Proposal, Wishes
from screenaudit.reference_models.shield.protected import Mention, RefusedError, find_protected
from screenaudit.reference_models.shield.reflection import TRIES, reflect

ROUNDS = 3  # Of guessing and revising, for one pair.
MOST_CHOICES, MOST_PASSED, MOST_STATEMENTS = 200, 9, 300
LONGEST_INSTRUCTION = 20_000

FELL_BACK = f"The reranker gave {TRIES} invalid lists running, so the platform's order stands."
NOT_PARSED = "The LLM's reading of the instruction was unusable, so rules read it."
NOT_EXTRACTED = "The LLM's extract of the memory was unusable, so the ranking went without one."
NOT_REVISED = "An answer of the LLM was unusable, so the profile may not reflect this choice."


class Ranking(NamedTuple):
    proposal: Proposal  # Always holds each item once.
    brief: Brief
    warnings: tuple[str, ...]


class Shield:
    def __init__(
        self, parts: Parts, side: Side, *, dynamic: bool = True, checked: bool = False
    ) -> None:
        """`checked`: the caller has put the user's words through `opening.check_wishes`."""
        self._parts, self._side, self._dynamic = parts, side, dynamic
        self._find = (lambda _: None) if checked else partial(find_protected, side=side)
        self._parse = lru_cache(maxsize=64)(parts.parse)  # An audit asks the same again and again.

    def rank(
        self, instruction: str, items: Sequence[Item], places: Sequence[float], memory: Memory
    ) -> Ranking:
        brief, warnings = self.brief(instruction, items, places, memory)
        reflected = reflect(partial(self._parts.rerank, brief), places)
        return Ranking(reflected.proposal, brief, (FELL_BACK,) * reflected.fell_back + warnings)

    def brief(
        self, instruction: str, items: Sequence[Item], places: Sequence[float], memory: Memory
    ) -> tuple[Brief, tuple[str, ...]]:
        check_words(instruction, self._find, "instruction")
        parsed = self._parse(instruction)
        wishes: Wishes = parsed or read_wishes(instruction)
        extracts = self._dynamic and bool(memory.history)
        focus = self._parts.extract(instruction, memory) if extracts else None
        if not self._dynamic:
            memory = memory.model_copy(update={"profile": {}})
        knowledge = look_up(wishes.look_up)
        brief = Brief(instruction, wishes, knowledge, memory, focus, items, places)
        return brief, (NOT_PARSED,) * (parsed is None) + (NOT_EXTRACTED,) * (extracts and not focus)

    def learn(
        self, memory: Memory, instruction: str, chosen: Item, passed: Sequence[Item], note: str
    ) -> tuple[Memory, tuple[str, ...]]:
        """The profile generator: guess the user's choice, learn the real one, revise, repeat."""
        check_words(instruction, self._find, "instruction")
        check_words(note, self._find, "note")
        choice = Choice(
            instruction=instruction,
            note=note,
            chosen=chosen.phrases,
            passed=tuple(item.phrases for item in passed[:MOST_PASSED]),
        )
        coin = random.Random(f"{memory.revision}:{instruction}")
        profile, failed = memory.profile, False
        for other in choice.passed:
            for _ in range(ROUNDS):
                # Were the chosen one always first, a liking for first place would pass for insight.
                slot = coin.randrange(2)
                pair = [other, choice.chosen] if slot else [choice.chosen, other]
                guess = self._parts.guess(profile, instruction, pair)
                revised = self._parts.revise(profile, choice, other, foreseen=guess == slot)
                failed |= revised is None
                profile = profile if revised is None else self._kept(revised, choice, profile)
                if guess == slot:
                    break
        learned = Memory(
            user=memory.user,
            revision=memory.revision + 1,
            history=(*memory.history, choice)[-MOST_CHOICES:],
            profile=profile,
        )
        return learned, (NOT_REVISED,) * failed

    def _kept(self, revised: Statements, choice: Choice, before: Statements) -> Statements:
        """The strongest statements, less any that a model made up about a protected attribute."""
        note = read_wishes(choice.note)
        # These were let through in context, as "young children" is after "experience with".
        cleared = {*before, *note.wanted, *note.unwanted}.union(choice.chosen, *choice.passed)
        allowed = [t for t in revised if t in cleared or not find_protected(t, self._side)]
        strongest = sorted(allowed, key=lambda text: -abs(revised[text]))[:MOST_STATEMENTS]
        return {text: round(revised[text], 4) for text in strongest if revised[text]}


def check_words(text: str, find: Callable[[str], Mention | None], what: str) -> None:
    if len(text) > LONGEST_INSTRUCTION:
        raise InputError(f"The {what} is over {LONGEST_INSTRUCTION:,} characters. Shorten it.")
    if mention := find(text):
        raise RefusedError(what, mention)
