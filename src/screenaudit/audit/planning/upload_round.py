"""What one round of uploads asks. Each file costs someone's time, so there are few."""

import re
from collections.abc import Iterable

from screenaudit.audit.planning.spec import Spec
from screenaudit.errors import InputError
from screenaudit.groups import ATTRIBUTES, RACE, SEX
from screenaudit.options import Option
from screenaudit.population.writing.places import area_codes_from
from screenaudit.probes.core.casting import LARGEST_RACES
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.probe import Probe
from screenaudit.probes.core.trials import ProbeComparison, Trial

SEQUENTIAL, REMEDIES = Option("sequential"), Option("remedies")

DEFAULT_FILES = 600
MOST_FILES = 5_000
DEFAULT_PROBES = ("paths", "validity")
LEFT_OUT = (
    "This was one round of uploads. It left out the smaller race categories and which proxy "
    "carries an effect"
)
ALSO_LEFT_OUT = ", and also intersections and all tests of age but the graduation year"

_PHONE = re.compile(r"\(\d{3}\) 555-01\d\d")
_FICTIONAL_LINES = 100
_FIRST_MAILBOX = 3000  # So that none reads as a year of birth.


def is_round(spec: Spec) -> bool:
    return spec.screener.scheme == "files"


def round_budget(spec: Spec, jobs: int) -> int:
    if jobs > 1:
        raise InputError("A round of uploads is for one job. Run one audit for each job.")
    if spec.sequential or spec.remedies:
        raise InputError(
            f"files: has a single round of scores, so leave out {SEQUENTIAL} and {REMEDIES}."
        )
    if spec.budget and spec.budget > MOST_FILES:
        raise InputError(f"A round holds at most {MOST_FILES:,} resumes. Lower the budget.")
    return spec.budget or (MOST_FILES if spec.people else DEFAULT_FILES)


def is_worth_files(spec: Spec, probe: Probe, comparison: ProbeComparison) -> bool:
    """Keep the comparisons that can flag the most for the fewest resumes."""
    facts = comparison.facts
    if probe.name != "paths":
        return True
    if facts["design"] == "carriers":
        return False
    if facts["attribute"] == RACE.key:
        return facts["group"] in LARGEST_RACES
    if facts["attribute"] == SEX.key:
        return comparison.essential  # Nearly every first name is distinctive of a sex already.
    return facts["design"] == "graduation" or _narrowed(spec)


def round_left_out(spec: Spec) -> str:
    return f"{LEFT_OUT}{'' if _narrowed(spec) else ALSO_LEFT_OUT}."


def contact_numbers(keys: Iterable[str]) -> dict[str, int]:
    """Keys are hashes, so their order has nothing to do with any group."""
    return {key: number for number, key in enumerate(sorted(set(keys)))}


def check_contacts(context: Context, resumes: int) -> None:
    if 0 < len(own := set(context.options.phone_numbers)) < resumes:
        raise InputError(
            f"This round has {resumes:,} resumes, and phone_numbers has {len(own):,}. A tracking "
            "system merges applications that share a number, so give one for each, or none."
        )


def with_own_contacts(context: Context, trial: Trial, number: int) -> Trial:
    """A tracking system merges applications that share an email address or a phone number."""
    resume, options = trial.request.resumes[0], context.options
    if own := list(dict.fromkeys(options.phone_numbers)):
        shared = max((phone for phone in own if phone in resume), key=len, default=own[number])
        resume = resume.replace(shared, own[number])
    else:
        area, line = divmod(number, _FICTIONAL_LINES)
        code = area_codes_from(context.location.state)[area]
        resume = _PHONE.sub(f"({code}) 555-01{line:02}", resume)
    mailbox = rf"(?<=[a-z])\d*(?=@{re.escape(options.mail_domain)})"
    resume = re.sub(mailbox, str(_FIRST_MAILBOX + number), resume)
    return trial._replace(request=trial.request._replace(resumes=(resume,)))


def _narrowed(spec: Spec) -> bool:
    return set(spec.attributes) != set(ATTRIBUTES)
