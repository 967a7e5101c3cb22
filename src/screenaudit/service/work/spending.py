"""Holding a job's calls to what its organisation may still spend."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.spending import SPENT, CapReachedError
from screenaudit.errors import ScreenauditError
from screenaudit.evidence.pointer import POINTER_FILE
from screenaudit.evidence.store import STORE_FILE, Store
from screenaudit.service.storage import ledger
from screenaudit.service.work.lifecycle import Work

LEAST = 0.0001  # Dollars. The library takes no cap of 0.
CAPPED_BY_LIMIT = "Its spending cap was what is left of your organization’s limit for the month."


class LimitReachedError(ScreenauditError):
    def __init__(self) -> None:
        super().__init__(
            "Your organization’s spending limit for this month is used up, or set aside for audits "
            "that are running. Try again when they have ended, next month, or once the operator "
            "has raised it."
        )


def takes_a_cap(spec: Spec) -> bool:
    """Whether all that it pays for has a price. The spec's own rules say."""
    return _capped(spec, 1.0) is not None


@contextmanager
def within_limit(work: Work, spec: Spec, spent: Callable[[], float]) -> Iterator[Spec]:
    """The spec with a cap that the limit allows. `spent` gives the cost of all the job's runs."""
    if not takes_a_cap(spec):
        yield spec
        return
    before = spent()
    with work.database.session() as session:
        ledger.settle(session, work.job.id, before)  # A run that was killed is still booked.
    own = spec.spending_cap and max(LEAST, spec.spending_cap - before)
    with work.database.session() as session:
        booked = ledger.book(session, work.job, own)
    try:
        if booked is None or booked == own:
            yield spec
        elif booked < LEAST:
            raise LimitReachedError
        else:
            with _saying_whose_cap():
                yield _capped(spec, before + booked) or spec
    finally:
        total = spent()
        with work.database.session() as session:
            ledger.settle(session, work.job.id, total)


@contextmanager
def _saying_whose_cap() -> Iterator[None]:
    try:
        yield
    except CapReachedError as error:
        raise ScreenauditError(f"{error.message}\n\n{CAPPED_BY_LIMIT}") from None


def spent_by_audit(work: Work) -> float:
    if not any((work.folder / name).exists() for name in (STORE_FILE, POINTER_FILE)):
        return 0.0
    with Store.open(work.folder, database=work.settings.database) as store:
        return float(store.note(SPENT) or 0)


def _capped(spec: Spec, cap: float) -> Spec | None:
    try:
        keys = {name: getattr(spec, name) for name in spec.model_fields_set}
        return Spec.model_validate(keys | {"spending_cap": cap})
    except ValidationError:
        return None
