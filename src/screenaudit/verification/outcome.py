"""What checking a bundle found, and which of the three answers that amounts to."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from screenaudit.errors import ScreenauditError
from screenaudit.results.model import Results
from screenaudit.results.wording import listed
from screenaudit.stored.opening import DAMAGE

# `intact`: the signature and hashes hold, but something could not be made again here.
Answer = Literal["verified", "intact", "failed"]
State = Literal["ok", "failed", "not checked", "not redone"]


class Check(NamedTuple):
    """Its texts may hold marks for options, as an error's message does."""

    name: str
    note: str  # What was shown or, if there are doubts, why it could not be.
    problems: tuple[str, ...] = ()
    made: bool = True
    # Differences that another release, library or font would cause, and so would a forgery.
    doubts: tuple[str, ...] = ()

    @property
    def state(self) -> State:
        if self.problems:
            return "failed"
        return "not redone" if self.doubts else "ok" if self.made else "not checked"

    def excused(self, cause: str) -> "Check":
        """An excuse turns a failure into a doubt, and never into a pass."""
        if not self.problems:
            return self
        return self._replace(note=cause, problems=(), doubts=(*self.doubts, *self.problems))


class Mismatch(NamedTuple):
    """How a PDF differs from the one that the results give."""

    problem: str
    cause: str | None = None  # An innocent one that is possible, such as another machine's fonts.
    in_any_release: bool = False


class Verification(NamedTuple):
    checks: list[Check]
    results: Results | None = None  # As stated. None where they could not be read.
    remarks: tuple[str, ...] = ()
    remedy: tuple[str, ...] = ()  # How to settle the doubts.

    @property
    def problems(self) -> list[str]:
        return [problem for check in self.checks for problem in check.problems]

    @property
    def answer(self) -> Answer:
        if self.problems:
            return "failed"
        return "intact" if any(check.doubts for check in self.checks) else "verified"

    @property
    def standing(self) -> str:
        """What a reader may and may not conclude from `intact`."""
        states = {check.name: check.state for check in self.checks}
        signed = states["Signature"] == "ok"
        held = "Its signature and hashes hold" if signed else "Its hashes hold"
        if states.get("Figures") == "ok":
            held += ", and its figures follow from its evidence"
        left = listed(name.lower() for name, state in states.items() if state == "not redone")
        return (
            f"{held}, but its {left} could not be made again here. That shows neither that the "
            "bundle is true nor that it is false."
        )


def guarded(check: Callable[[], Iterable[str | None]], what: str = "This") -> tuple[str, ...]:
    """A check that altered evidence keeps from finishing has failed."""
    found: list[str] = []
    try:
        found.extend(filter(None, check()))
    except ScreenauditError as error:
        found.append(f"{what} cannot be checked: {error.message}")
    except DAMAGE as error:
        found.append(f"{what} cannot be checked, as the evidence is inconsistent ({error!r:.200}).")
    return tuple(found)
