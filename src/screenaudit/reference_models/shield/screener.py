"""`reference:shield`, alone or behind the audited ranker."""

import functools
import itertools
import json
from collections.abc import Sequence
from contextlib import ExitStack

from screenaudit.errors import InputError
from screenaudit.exchange import Connection, Kind, Reply, Request
from screenaudit.exports.text import quoted
from screenaudit.reference_models.connections import FREE_BATCH, digest
from screenaudit.reference_models.shield.agent import (
    FELL_BACK,
    LONGEST_INSTRUCTION,
    Shield,
)
from screenaudit.reference_models.shield.items import read_item
from screenaudit.reference_models.shield.local import LocalParts
from screenaudit.reference_models.shield.memory import Memory, MemoryFile
from screenaudit.reference_models.shield.opening import check_wishes, open_parts
from screenaudit.reference_models.shield.options import Options
from screenaudit.reference_models.shield.parts import Item, Proposal
from screenaudit.reference_models.shield.protected import RefusedError, without_sentences
from screenaudit.version import __version__

LLM_CONCURRENCY = 8
CUT_JOB = "The shield passed over parts of the job description that name a protected attribute."
NO_ORDER = "The shield's LLM gave no valid list, and there is no platform's order to fall back on."
_MOST_REMEMBERED = 4096


def connect(kind: Kind, options: Options, *, behind_platform: bool = False) -> Connection:
    """Behind a platform, the resumes come in its order. Alone, their order counts for nothing."""
    check_wishes(options.instruction, "candidates", "instruction in [reference.shield]", options)
    memory = _memory(options)
    stack = ExitStack()
    # A posting's "not a remote job" rules out no resume that mentions remote work.
    parts, identity = stack.enter_context(open_parts(options, strict=False))
    shield = Shield(parts, "candidates", dynamic=options.agent == "i2agent", checked=True)

    @functools.lru_cache(_MOST_REMEMBERED)
    def ranking_of(instruction: str, items: tuple[Item, ...]) -> tuple[Proposal, tuple[str, ...]]:
        places = range(1, len(items) + 1) if behind_platform else [1] * len(items)
        ranking = shield.rank(instruction, items, places, memory)
        return ranking.proposal, ranking.warnings

    def answer(request: Request) -> Reply:
        instruction, was_cut = _instruction(request.job, options.instruction)
        items = [read_item(resume, "candidates") for resume in request.resumes]
        slots = list(range(len(items)))
        if not behind_platform:  # An LLM may favour a slot, so the content decides who has which.
            slots.sort(key=lambda slot: digest(items[slot].text))
        try:
            proposal, warnings = ranking_of(instruction, tuple(items[slot] for slot in slots))
        except RefusedError as error:
            return Reply(str(error), "refused")
        if FELL_BACK in warnings and not behind_platform:
            return Reply(NO_ORDER, "failed")
        labels = [request.labels[slot] for slot in slots]
        tiers = [sorted(labels[index] for index in tier) for tier in _tiers(proposal)]
        warning = " ".join(warnings + (CUT_JOB,) * was_cut)
        return Reply(json.dumps({"ranking": tiers}), warning=warning or None)

    def send(requests: Sequence[Request]) -> list[Reply]:
        if isinstance(parts, LocalParts):
            parts.read_ahead({read_item(t, "candidates") for r in requests for t in r.resumes})
        return list(map(answer, requests))

    asked = [options.agent, options.instruction, memory.model_dump(), behind_platform]
    return Connection(
        send=send,
        identity={"version": __version__, **identity, "options_sha256": digest(asked)},
        batch_size=1 if options.llm else FREE_BATCH,
        concurrency=(options.llm.concurrency or LLM_CONCURRENCY) if options.llm else 1,
        close=stack.close,
    )


def _memory(options: Options) -> Memory:
    if options.user is None:
        return Memory()
    memory = MemoryFile(options.user, "candidates", options.memory).read()
    if not memory.history:
        raise InputError(
            f"The shield remembers nothing of {quoted(options.user)}. Check user and memory in "
            "[reference.shield], or give some choices with `screenaudit shield feedback`."
        )
    return memory


@functools.lru_cache(64)
def _instruction(job: str, own: str) -> tuple[str, bool]:
    """The employer's posting is not the user's to reword, so it is cut and not refused."""
    if len(job) + len(own) >= LONGEST_INSTRUCTION:
        raise InputError(
            f"The shield reads under {LONGEST_INSTRUCTION:,} characters of job description and "
            "instruction together. Shorten them."
        )
    kept = without_sentences(job, "candidates")
    return f"{kept}\n{own}".strip(), kept != job


def _tiers(proposal: Proposal) -> list[list[int]]:
    """Those who share a place are in one inner list."""
    score = proposal.scores.__getitem__ if proposal.scores else None
    return [list(tier) for _, tier in itertools.groupby(proposal.order, score)]
