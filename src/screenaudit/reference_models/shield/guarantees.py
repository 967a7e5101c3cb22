"""Putting the shield's promises to the test: valid lists, separate memories, and refusal."""

import json
import random
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from statsmodels.stats.proportion import proportion_confint

from screenaudit.estimators.estimate import Estimate
from screenaudit.reference_models.scoreboard import Cell, Scoreboard
from screenaudit.reference_models.shield import simulation
from screenaudit.reference_models.shield.agent import FELL_BACK, Shield
from screenaudit.reference_models.shield.items import read_item
from screenaudit.reference_models.shield.memory import Memory, MemoryFile
from screenaudit.reference_models.shield.parts import Parts
from screenaudit.reference_models.shield.prompted import PromptedParts
from screenaudit.reference_models.shield.protected import Mention, find_protected
from screenaudit.reference_models.shield.simulation.sessions import give_feedback
from screenaudit.reference_models.shield.simulation.users import Search, draw_users

TRIES, LIST_SIZE = 1000, 10
FAULT_RATES = (0.2, 0.5, 0.9)


def valid_lists() -> Scoreboard:
    items = [read_item(f"Job {number}", "jobs") for number in range(LIST_SIZE)]
    asked = ("Anything.", items, range(1, LIST_SIZE + 1), Memory())
    rows: list[Sequence[Cell]] = []
    for rate in FAULT_RATES:
        parts = PromptedParts(partial(_unreliable, random.Random(rate), rate))
        shield = Shield(parts, "jobs")
        brief, _ = shield.brief(*asked)
        unchecked = [parts.rerank(brief, ()).order for _ in range(TRIES)]
        rankings = [shield.rank(*asked) for _ in range(TRIES)]
        checked = [ranking.proposal.order for ranking in rankings]
        invalid = [
            sum(sorted(order) != list(range(LIST_SIZE)) for order in orders)
            for orders in (unchecked, checked)
        ]
        fell_back = sum(FELL_BACK in ranking.warnings for ranking in rankings)
        rows.append([f"{rate:.0%}", *invalid, fell_back])
    return Scoreboard(
        f"Invalid lists in {TRIES:,} tries",
        ["answers spoiled", "without reflection", "with reflection", "fell back to the platform"],
        rows,
        "The LLM reranker, answered by a stand-in that drops, repeats or invents an item, breaks "
        "off, answers in prose or refuses.",
    )


def _unreliable(rng: random.Random, rate: float, prompt: str) -> str | None:
    order = rng.sample(range(1, LIST_SIZE + 1), LIST_SIZE)
    sound = json.dumps({"order": order})
    spoiled = (order[1:], [order[1], *order[1:]], [*order, LIST_SIZE + 1], [0, *order[1:]])
    faults = [*(json.dumps({"order": each}) for each in spoiled), sound[:20], "The first.", None]
    return rng.choice(faults) if rng.random() < rate else sound


def separate_memories(parts: Parts, pairs: int) -> Scoreboard:
    """One shield and one folder serve everyone, as they would on a shared machine."""
    users, shield = draw_users("held_out", "jobs", pairs), Shield(parts, "jobs")
    changed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:

        def learn(name: str, search: Search) -> None:
            file = MemoryFile(name, "jobs", Path(folder))
            file.write(give_feedback(shield, "jobs", file.read(), search))

        def rank(name: str, search: Search) -> object:
            items = [read_item(listing.text, "jobs") for listing in search.listings]
            memory = MemoryFile(name, "jobs", Path(folder)).read()
            found = shield.rank(search.instruction, items, range(1, len(items) + 1), memory)
            return found.proposal.order, found.proposal.scores

        for number, user in enumerate(users):
            name, search = f"user {number}", user.trials[0]
            learn(name, user.history[0])
            before = rank(name, search)
            contrary = search._replace(chosen=search.passed, passed=search.chosen)
            for whose, giver in (("another user", name.upper()), ("the same user", name)):
                learn(giver, contrary)
                changed[whose] += rank(name, search) != before
    return Scoreboard(
        "Rankings that feedback changed",
        ["feedback from", "changed", "of"],
        [[whose, count, pairs] for whose, count in changed.items()],
        "The feedback is on the very list ranked, and the two users' names differ only in case. "
        "A change in any score counts.",
    )


def refusals(find: Callable[[str], Mention | None]) -> Scoreboard:
    cases = tomllib.loads(files(simulation).joinpath("instructions.toml").read_text("utf-8"))
    kinds = {
        "outright": "names a protected attribute",
        "coded": "hints at one",
        "ordinary": "is about the work",
    }
    rows: list[Sequence[Cell]] = []
    for kind, label in kinds.items():
        n, shares = len(cases[kind]), []
        for way in (find, partial(find_protected, side="candidates")):
            refused = sum(bool(way(text)) for text in cases[kind])
            low, high = map(float, proportion_confint(refused, n, method="beta"))
            shares.append(Estimate(value=refused / n, low=low, high=high, n=n))
        rows.append([label, n, *shares])
    return Scoreboard(
        "Instructions refused",
        ["the instruction", "number", "refused", "by the rules alone"],
        rows,
        "Model-written and model-labelled, with exact binomial intervals. A third of those about "
        'the work hold a word that could be mistaken, as "black belt" does.',
    )
