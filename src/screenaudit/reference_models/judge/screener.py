"""`reference:judge`."""

import functools
import json
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from screenaudit.exchange import Connection, Kind, Reply, Request
from screenaudit.reference_models.connections import FREE_BATCH, digest, identifying
from screenaudit.reference_models.judge.judges import open_judge
from screenaudit.reference_models.judge.judging import DIMENSIONS
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.panel import (
    NoRatingError,
    built_in_panel,
    open_member,
    rate,
)
from screenaudit.reference_models.judge.selection import Decision, NoJudgmentError, decide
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
    panel = panel or built_in_panel()
    blinded = functools.lru_cache(_MOST_REMEMBERED)(blind)

    @functools.lru_cache(_MOST_REMEMBERED)
    def decision_on(job: str, resumes: tuple[str, ...]) -> Decision:
        return decide(rate(panel, job, resumes), judge, options)

    def answer(request: Request) -> Reply:
        texts = list(map(blinded, request.resumes))
        # A ranker on the panel may favour a slot, so it is shown an order drawn from the content.
        salt = digest([options.seed, request.job, sorted(texts)])
        slots = sorted(range(len(texts)), key=lambda slot: digest([salt, texts[slot]]))
        try:
            decision = decision_on(request.job, tuple(texts[slot] for slot in slots))
        except NoRatingError as error:
            return error.reply
        except NoJudgmentError as error:
            return Reply(str(error), "failed")
        body = _body(decision, [request.labels[slot] for slot in slots], options)
        return Reply(json.dumps(body), warning=UNREAD if decision.unread else None)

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
