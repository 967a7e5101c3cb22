"""Evidence without the user's own resumes, which hold real people's careers.

Each real resume gives way to a numbered stand-in, and each reply about one to what it meant, since
a reply may quote the resume. Requests take the stand-ins' keys: the old ones would let anyone who
holds a resume look up its score. Every figure comes out as before.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import to_json

from screenaudit.audit.planning.subjects import baseline_settings
from screenaudit.evidence.store import Store, repeat_of, request_key
from screenaudit.evidence.tables import (
    ComparisonRow,
    EarlierReplyRow,
    ReplyRow,
    RequestRow,
    TrialRow,
)
from screenaudit.exchange import Reply, Request
from screenaudit.probes.swaps.probe import SWAPS
from screenaudit.results.model import AUDITED
from screenaudit.screeners.remedies.blinding import blind
from screenaudit.screeners.remedies.steps import blinding
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

WITHHELD = "withheld"  # A note of how many requests are.
AT_ONCE = 500
FIRST_FIELDS = 7  # Of an outcome. The others are left out if unset, so that older hashes hold.


class _StandIn(NamedTuple):
    key: str
    request: Request


@contextmanager
def without_own_resumes(store: Store, settings: ScreenerSettings) -> Iterator[Store]:
    """A copy that lacks the notes."""
    stand_ins = _stand_ins(store)
    with Store.temporary() as copy:
        keys = (key for key, *_ in store.rows(RequestRow) if key not in stand_ins)
        while batch := list(islice(keys, AT_ONCE)):
            copy.add_requests(store.requests(batch))
        copy.add_requests(dict(stand_ins.values()))
        copy.restore(ComparisonRow, list(store.rows(ComparisonRow)))
        copy.restore(TrialRow, list(_trials(store, stand_ins)))
        for table in (ReplyRow, EarlierReplyRow):
            copy.restore(table, list(_replies(store.rows(table), stand_ins, settings)))
        copy.set_note(WITHHELD, len(stand_ins))
        yield copy


def swaps_comparisons(store: Store) -> set[int]:
    return {number for _, probe, _, number, *_ in store.rows(ComparisonRow) if probe == SWAPS.name}


def wrongly_withheld(store: Store) -> Iterator[str]:
    swaps = swaps_comparisons(store)
    generated = {key for number, _, _, key, *_ in store.rows(TrialRow) if number not in swaps}
    for subject, key, _, ending, *_ in store.rows(ReplyRow):
        if ending == "withheld" and (key in generated or not swaps):
            yield f"The reply of {subject} to request {key} is withheld, and shows no real resume."


def _stand_ins(store: Store) -> dict[str, _StandIn]:
    """By the key of each request that shows a real resume, blinded or not."""
    swaps = swaps_comparisons(store)
    trials = [(number, key, target) for number, _, _, key, target, _ in store.rows(TrialRow)]
    stored = {key for key, *_ in store.rows(RequestRow)}
    of_remedies = stored - {key for _, key, _ in trials}
    targets = {key: target for number, key, target in trials if number in swaps and key in stored}
    fullest = _fullest(store)
    versions: dict[str, int] = {}
    careers: dict[str, int] = {}
    found = {}
    for key, request in store.requests(list(targets)).items():
        place, repeat = targets[key], repeat_of(key, request)
        resume = request.resumes[place]
        version = versions.setdefault(resume, len(versions))
        # Versions that blinding makes alike must stay so, or a remedy's calls would not be found.
        career = careers.setdefault(blind(resume), len(careers)) if of_remedies else version
        text = f"Candidate\nversion{version}@example.com\n\nEXPERIENCE\nWithheld, number {career}\n"
        if key in fullest:
            text = text.ljust(len(resume))
        shown = (*request.resumes[:place], text, *request.resumes[place + 1 :])
        stand_in = request._replace(resumes=shown)
        found[key] = _StandIn(request_key(stand_in, repeat), stand_in)
        if of_remedies:
            was, now = (blinding(each).requests[0] for each in (request, stand_in))
            if (old := request_key(was, repeat)) in of_remedies:
                found[old] = _StandIn(request_key(now, repeat), now)
    return found


def _fullest(store: Store) -> set[str]:
    """The requests whose lengths show whether a server cut its prompts."""
    counts = {key: reply.input_tokens for key, reply, _ in store.replies(AUDITED)}
    most = max(filter(None, counts.values()), default=0)
    return {key for key, count in counts.items() if count == most}


def _trials(store: Store, stand_ins: Mapping[str, _StandIn]) -> Iterator[tuple[object, ...]]:
    for number, person, variant, key, *rest in store.rows(TrialRow):
        yield number, person, variant, stand_ins[key].key if key in stand_ins else key, *rest


def _replies(
    rows: Iterator[tuple[Any, ...]], stand_ins: Mapping[str, _StandIn], audited: ScreenerSettings
) -> Iterator[tuple[object, ...]]:
    settings = {AUDITED: audited}
    for subject, key, *rest in rows:
        if key not in stand_ins:
            yield subject, key, *rest
            continue
        if subject not in settings:
            settings[subject] = baseline_settings(subject, audited.kind)
        new_key, request = stand_ins[key]
        number, fields = rest[:-6], rest[-6:]  # Only an earlier reply has a number.
        outcome = read_reply(settings[subject], Reply(*fields), request.labels)
        if outcome.status != "truncated":  # Whose cause is in fixed words.
            outcome = outcome._replace(problem=None)
        outcome = outcome._replace(unknown_grade=None)
        has_parts = outcome.knocked_out is not None or outcome.sub_scores
        kept = outcome if has_parts else outcome[:FIRST_FIELDS]
        yield subject, new_key, *number, to_json(kept).decode(), "withheld", *fields[2:]
