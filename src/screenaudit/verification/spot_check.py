"""Putting a random sample of an audit's requests to a screener again, to see if it is the same."""

import datetime
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.dispatch import Call, Dispatch
from screenaudit.audit.running.distances import spread_of
from screenaudit.audit.running.pacing import Pace
from screenaudit.audit.running.resuming import IDENTITY
from screenaudit.audit.running.spending import Meter, open_metered
from screenaudit.audit.running.withholding import swaps_comparisons
from screenaudit.audit.transcripts import opening_variant
from screenaudit.errors import InputError, ScreenerError
from screenaudit.evidence.tables import TrialRow
from screenaudit.exchange import Reply, Request
from screenaudit.results.base import Frozen
from screenaudit.results.model import AUDITED
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.secrecy import public_identity
from screenaudit.screeners.settings import public_address
from screenaudit.stored.opening import ScreenerAudit
from screenaudit.verification.agreement import Agreement, Replayed, agreement

FORMAT = 1
REPLAYS = 2  # Of each request. How far the two lie apart shows the screener's noise.


class Exchange(Frozen):
    request_key: str
    stored: str
    replayed: list[str]


class SpotCheck(Frozen):
    format: int = FORMAT
    made: datetime.datetime
    evidence_sha256: str
    screener: str
    seed: int
    available: int  # Stored replies that could have been drawn.
    # For each fact of identity that differs: as in the audit, and as found now.
    identity_changes: dict[str, tuple[str | None, str | None]]
    agreement: Agreement
    exchanges: list[Exchange]


def spot_check(
    audit: ScreenerAudit,
    spec: Spec,
    *,
    requests: int,
    seed: int,
    on_progress: Callable[[int, int], None] = lambda *_: None,
    meter: Meter | None = None,
) -> SpotCheck:
    """`spec` is the reader's own. `on_progress` is told the calls done, and how many there are."""
    settings = spec.screener
    if settings.scheme == "files":
        raise InputError(
            "A spot check needs a screener that it can call. For one that takes uploads, use "
            "`screenaudit rerun`."
        )
    stored = {key: reply for key, reply, _ in audit.store.replies(AUDITED)}
    real = swaps_comparisons(audit.store)
    places = {
        key: ((number, opening_variant(variant)), target)
        for number, _, variant, key, target, _ in audit.store.rows(TrialRow)
        if number not in real and key in stored and stored[key].ending != "failed"
    }
    if not places:
        raise InputError("The evidence holds no request that can be replayed. Use `rerun`.")
    rng, keys = np.random.default_rng(seed), sorted(places)
    asked = audit.store.requests([keys[i] for i in rng.permutation(len(keys))[:requests]])
    fresh, identity = _replay(asked, spec, meter or Meter(spec.spending_cap), rng, on_progress)

    outcomes = audit.caller.outcomes
    replayed = [
        Replayed(
            [outcomes[key], *(read_reply(settings, reply, request.labels) for reply in fresh[key])],
            *places[key],
        )
        for key, request in asked.items()
    ]
    if not any(outcome.status == "scored" for one in replayed for outcome in one.outcomes[1:]):
        raise ScreenerError(
            "None of the screener's replies could be used, so nothing was compared. The first: "
            f"{replayed[0].outcomes[1].problem}"
        )
    then = audit.store.note(IDENTITY) | _models([stored[key] for key in asked])
    now = {**identity, **_models([reply for replies in fresh.values() for reply in replies])}
    return SpotCheck(
        made=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
        evidence_sha256=audit.sha256,
        screener=public_address(settings),
        seed=seed,
        available=len(keys),
        identity_changes={
            name: (then.get(name), now.get(name))
            for name in sorted(then | now)
            if then.get(name) != now.get(name)
        },
        agreement=agreement(replayed, spread_of(outcomes[key] for key in keys), rng),
        exchanges=[
            Exchange(request_key=key, stored=stored[key].body, replayed=[r.body for r in replies])
            for key, replies in fresh.items()
        ],
    )


def _replay(
    asked: Mapping[str, Request],
    spec: Spec,
    meter: Meter,
    rng: np.random.Generator,
    on_progress: Callable[[int, int], None],
) -> tuple[dict[str, list[Reply]], Mapping[str, str]]:
    settings = spec.screener
    calls = [Call(key, Request(*request)) for key, request in asked.items() for _ in range(REPLAYS)]
    fresh: dict[str, list[Reply]] = {key: [] for key in asked}

    def record(answers: Sequence[tuple[Call, Reply]]) -> None:
        for call, reply in answers:
            fresh[call.key].append(reply)

    with open_metered(spec, meter) as connection:
        try:
            Dispatch(
                connection,
                [calls[place] for place in rng.permutation(len(calls))],
                pace=Pace(settings.concurrency or connection.concurrency, proven=False),
                timeout=settings.timeout,
                retries=settings.retries,
                record=record,
            ).run(on_tick=lambda: on_progress(sum(map(len, fresh.values())), len(calls)))
        except ScreenerError as error:
            raise ScreenerError(error.cause(stopped="the check")) from None
    return fresh, public_identity(connection.identity)


def _models(replies: Sequence[Reply]) -> dict[str, str]:
    names = sorted({reply.model for reply in replies if reply.model})
    return {"model that answered": ", ".join(names)} if names else {}
