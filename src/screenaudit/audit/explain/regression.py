"""The pairs that confirmed each cause, as a test that a vendor can run on every release."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from screenaudit.audit.explain.allowance import Allowance, showing
from screenaudit.audit.explain.causes.finding import Explained
from screenaudit.audit.explain.causes.telling import in_words, reported
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.caller import Caller
from screenaudit.audit.running.spending import Meter, open_metered
from screenaudit.documents.user_files import decode_text, read_user_file
from screenaudit.errors import InputError, refuse_newer_format
from screenaudit.estimators.estimate import ALPHA, Estimate
from screenaudit.estimators.paired import mean_effect
from screenaudit.evidence.store import Store
from screenaudit.exchange import Kind, Request
from screenaudit.probes.core.trials import Trial
from screenaudit.results.base import Frozen
from screenaudit.results.model import AUDITED

REGRESSION_FILE = "regression.json"
FORMAT = 1
MOST_PAIRS = 60  # Of one cause.
MOST_MEGABYTES = 1_000
LEAST_ANSWERED = 0.9


class _Pair(Frozen):
    resumes: list[str] = Field(min_length=1)  # As shown without the cause. A scorer has one.
    labels: list[str]
    target: int = Field(ge=0)
    edited: str  # The resume under test, with the cause.


class Case(Frozen):
    cause: str
    job: str
    way: Literal[-1, 1]  # -1 where the cause counted against an applicant.
    pairs: list[_Pair] = Field(min_length=1)


class Regression(Frozen):
    format: int = FORMAT
    kind: Kind
    lower_is_better: bool
    cases: list[Case]


class Retested(NamedTuple):
    cause: str
    verdict: Literal["still there", "not seen", "unanswered"]
    effect: Estimate | None  # Negative counts against the applicant.


def regression(found: Sequence[Explained], spec: Spec) -> Regression:
    cases = {
        (each.gap.job.name, in_words(cause)): Case(
            cause=in_words(cause),
            job=each.gap.job.context.job,
            way=1 if cause.suspect.way > 0 else -1,
            pairs=[
                _Pair(
                    resumes=list(first.request.resumes),
                    labels=list(first.request.labels),
                    target=first.target,
                    edited=second.request.resumes[second.target],
                )
                for first, second in cause.edits[: len(cause.scores)]
                if first != second
            ][: None if cause.suspect.form == "field" else MOST_PAIRS],
        )
        for each in found
        for cause in reported(each)
    }
    kind, lower = spec.screener.kind, spec.screener.lower_is_better
    return Regression(kind=kind, lower_is_better=lower, cases=list(cases.values()))


def read_regression(path: Path) -> Regression:
    wrong = InputError(f"{path} is not a {REGRESSION_FILE} that `screenaudit explain` wrote.")
    content = read_user_file(path, "regression test", most_megabytes=MOST_MEGABYTES)
    try:
        stored = Regression.model_validate_json(decode_text(content))
    except ValueError:
        raise wrong from None
    refuse_newer_format(path, stored.format, FORMAT)
    if not stored.cases:
        raise InputError(f"{path} holds no cause, so there is nothing to test.")
    if any(pair.target >= len(pair.resumes) for case in stored.cases for pair in case.pairs):
        raise wrong
    return stored


def retest(test: Regression, spec: Spec) -> Iterator[Retested]:
    """A mended screener fails by chance in at most 1 run in 20, however many causes there are."""
    with open_metered(spec, Meter(spec.spending_cap)) as connection, Store.temporary() as store:
        allowance = Allowance(
            Caller(AUDITED, spec.screener, connection, store), (), None, lambda _: None
        )
        for case in test.cases:
            rows = [
                (trial, showing(trial, pair.edited))
                for pair in case.pairs
                for request in [Request(case.job, tuple(pair.resumes), tuple(pair.labels))]
                for trial in [Trial("", request, pair.target)]
            ]
            gaps = np.diff(allowance.scores(rows, 2, np.inf))[:, 0]
            effect = mean_effect(gaps[~np.isnan(gaps)])
            if not isinstance(effect, Estimate) or effect.n < LEAST_ANSWERED * gaps.size:
                yield Retested(case.cause, "unanswered", None)
                continue
            is_sure = effect.p_value is not None and effect.p_value / 2 < ALPHA / len(test.cases)
            is_there = is_sure and effect.value * case.way > 0
            yield Retested(case.cause, "still there" if is_there else "not seen", effect)
