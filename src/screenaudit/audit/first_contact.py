"""One call to a screener, to see that it is reached and understood before an audit is paid for."""

import time
from dataclasses import dataclass

from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.interviews import rehearse
from screenaudit.audit.running.spending import Meter, open_metered
from screenaudit.audit.running.watching.wording import meaning
from screenaudit.errors import InputError, ScreenerError
from screenaudit.exchange import Outcome, Reply, Request
from screenaudit.screeners.adapters.network.traffic import recording
from screenaudit.screeners.replies.grades import unknown_grades
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.screeners.showing import traffic_lines


@dataclass(frozen=True, slots=True, kw_only=True)
class Contact:
    """None of it holds a secret."""

    request: Request
    traffic: list[str]  # Empty where the screener is not reached over HTTP.
    reply: Reply
    seconds: float
    reading: str
    problems: list[str]  # Each with its remedy. An audit would go wrong with any of them.
    has_left_uploads: bool  # Which has been warned of.


def first_contact(spec: Spec) -> Contact:
    settings = spec.screener
    if settings.scheme == "files":
        raise InputError("A files: screener takes no calls. Run the audit to get its resumes.")
    request = _ordinary_request(spec)
    with recording() as exchanges, open_metered(spec, Meter(spec.spending_cap)) as connection:
        began = time.monotonic()
        try:
            (reply,) = connection.send([request])
        except ScreenerError as error:
            reply = Reply(error.cause(), "failed")
        seconds = time.monotonic() - began
    outcome = read_reply(settings, reply, request.labels)
    return Contact(
        request=request,
        traffic=list(traffic_lines(exchanges, settings, connection.tokens())),
        reply=reply,
        seconds=seconds,
        reading=_reading(settings, outcome),
        has_left_uploads=bool(connection.left_behind()),
        problems=_problems(settings, outcome),
    )


def _ordinary_request(spec: Spec) -> Request:
    """Of a generated applicant, never of the user's own."""
    plain = {"baselines": (), "resumes": None, "photos": None, "probes": None, "cues": ()}
    least = {"people": 3, "quick": False, "budget": None}
    job = make_plan(spec.model_copy(update=plain | least)).jobs[0]
    _, trial, _ = next(iter(job.trials(0, job.parts)))
    return rehearse(trial).turns[0] if trial.speaker else trial.request


def _reading(settings: ScreenerSettings, outcome: Outcome) -> str:
    parts = [
        f"{name} {'missing' if part is None else f'{part:g}'}"
        for name, part in zip(settings.sub_scores, outcome.sub_scores, strict=False)
    ]
    return "; ".join(
        [
            meaning(outcome, settings.grades),
            *["not knocked out"] * (outcome.knocked_out is False),
            *parts,
        ]
    )


def _problems(settings: ScreenerSettings, outcome: Outcome) -> list[str]:
    if outcome.unknown_grade:
        return [f"{outcome.problem} {unknown_grades(settings, [outcome])}"]
    if outcome.status != "scored":
        return [outcome.problem or ""]
    paths = zip(settings.sub_scores.values(), outcome.sub_scores, strict=True)
    return [
        f"The reply has no number at {path!r}. Check screener.sub_scores."
        for path, part in paths
        if part is None and not outcome.knocked_out
    ]
