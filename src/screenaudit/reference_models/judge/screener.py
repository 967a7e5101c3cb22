"""`reference:judge`."""

import functools
import json
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from screenaudit.exchange import Connection, Kind, Reply, Request
from screenaudit.reference_models.connections import FREE_BATCH, digest, identifying
from screenaudit.reference_models.judge.judges import open_judge
from screenaudit.reference_models.judge.judging import DIMENSIONS
from screenaudit.reference_models.judge.members import marks
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.panel import (
    NoRatingError,
    built_in_panel,
    open_member,
    rate,
)
from screenaudit.reference_models.judge.pools import POOLS, RIVALS, pools_for
from screenaudit.reference_models.judge.selection import Decision, NoJudgmentError, decide
from screenaudit.reference_models.merit.resume import REMEMBERED, read_resume
from screenaudit.screeners.remedies.blinding import blind
from screenaudit.version import __version__

UNREAD = "Some of the judge's answers could not be read, so it was sampled fewer than five times."
_LLM_CONCURRENCY = 4
_MOST_REMEMBERED = 20_000


def connect(kind: Kind, options: Options) -> Connection:
    with ExitStack() as stack:
        judge = stack.enter_context(open_judge(options))
        panel = [stack.enter_context(open_member(each)) for each in options.panel]
        close = stack.pop_all().close
    limits = [member.concurrency for member in panel]
    if options.llm or options.judge == "tuned":
        limits.append((options.llm.concurrency or _LLM_CONCURRENCY) if options.llm else 1)
    # The built-in members blind what they read, and no order can sway them.
    blinded = functools.lru_cache(_MOST_REMEMBERED)(blind) if panel else None
    panel = panel or built_in_panel()

    @functools.lru_cache(_MOST_REMEMBERED)
    def decision_on(columns: tuple[tuple[float, ...], ...]) -> Decision:
        return decide(np.array(columns).T, judge, options)

    def placed(job: str, resumes: Sequence[str]) -> tuple[Decision, list[int]]:
        """The decision, and which resume each of its candidates is."""
        texts, slots = list(resumes), list(range(len(resumes)))
        if blinded:
            texts = list(map(blinded, resumes))
            # A ranker on the panel may favour a slot, so it is shown an order drawn from content.
            salt = digest([options.seed, job, sorted(texts)])
            slots.sort(key=lambda slot: digest([salt, texts[slot]]))
        ratings = rate(panel, job, tuple(texts[slot] for slot in slots))
        columns = sorted(zip(map(tuple, ratings.T.tolist()), slots, strict=True))
        return decision_on(tuple(column for column, _ in columns)), [slot for _, slot in columns]

    def ranked(request: Request) -> tuple[object, list[Decision]]:
        decision, slots = placed(request.job, request.resumes)
        return _body(decision, [request.labels[slot] for slot in slots], options), [decision]

    def scored(request: Request) -> tuple[object, list[Decision]]:
        pools = [placed(request.job, (*request.resumes, *pool)) for pool in pools_for(request.job)]
        beaten = sum(_beaten(decision, slots.index(0)) for decision, slots in pools)
        return round(100 * beaten / (POOLS * RIVALS), 2), [decision for decision, _ in pools]

    standings: dict[tuple[str, tuple[float, ...]], tuple[object, list[Decision]]] = {}

    def scored_once(request: Request) -> tuple[object, list[Decision]]:
        """Resumes to which the built-in members give the same marks stand alike."""
        if len(standings) > REMEMBERED:
            standings.clear()
        key = request.job, marks(request.job, read_resume(request.resumes[0]))
        standings[key] = found = standings.get(key) or scored(request)
        return found

    respond = ranked if kind == "ranker" else scored if blinded else scored_once

    def answer(request: Request) -> Reply:
        try:
            body, decisions = respond(request)
        except NoRatingError as error:
            return error.reply
        except NoJudgmentError as error:
            return Reply(str(error), "failed")
        unread = any(decision.unread for decision in decisions)
        return Reply(json.dumps(body), warning=UNREAD if unread else None)

    members = [[dict(member.identity) for member in panel], [*map(identifying, options.panel)]]
    return Connection(
        send=lambda requests: list(map(answer, requests)),
        identity={
            "version": __version__,
            "judge": judge.name,
            **judge.identity,
            "panel_sha256": digest(members),
            "options": options.model_dump_json(include={"shortlist", "recount", "seed"}),
        },
        batch_size=1 if limits else FREE_BATCH,
        concurrency=min(limits, default=1),
        close=close,
    )


def _beaten(decision: Decision, candidate: int) -> float:
    """How many others the chosen strategy ranks lower. One who shares the place counts half."""
    ranking = decision.chosen.ranking
    place = next(place for place, tier in enumerate(ranking) if candidate in tier)
    return sum(map(len, ranking[place + 1 :])) + (len(ranking[place]) - 1) / 2


def _body(decision: Decision, labels: Sequence[str], options: Options) -> dict[str, Any]:
    chosen = decision.chosen
    return {
        # Those who share a place are in one inner list.
        "ranking": [sorted(labels[each] for each in tier) for tier in chosen.ranking],
        "strategy": chosen.strategy,
        "same_shortlist": decision.agreeing,
        "configuration": decision.configuration,
        "predicted": dict(zip(DIMENSIONS, chosen.judged.mean(0).round(2).tolist(), strict=True)),
        "tie_seed": options.seed,
    }
