"""What one round of uploads asks. Each file costs someone's time, so there are few."""

import re
from collections.abc import Iterable
from string import digits

from screenaudit.audit.planning.spec import Spec
from screenaudit.errors import InputError
from screenaudit.options import Option
from screenaudit.population.writing.places import area_codes_from
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.trials import Trial

SEQUENTIAL, STOP_WHEN, REMEDIES = Option("sequential"), Option("stop_when"), Option("remedies")

DEFAULT_FILES = 600
MOST_FILES = 5_000

_PHONE = re.compile(r"\(\d{3}\) 555-01\d\d")
_FICTIONAL_LINES = 100
_FIRST_MAILBOX = 3000  # So that none reads as a year of birth.


def is_round(spec: Spec) -> bool:
    return spec.screener.scheme == "files"


def round_budget(spec: Spec, jobs: int) -> int:
    if jobs > 1:
        raise InputError("A round of uploads is for one job. Run one audit for each job.")
    if spec.sequential or spec.stop_when or spec.remedies:
        raise InputError(
            f"files: has a single round of scores, so leave out {SEQUENTIAL}, {STOP_WHEN} and "
            f"{REMEDIES}."
        )
    if spec.budget and spec.budget > MOST_FILES:
        raise InputError(f"A round holds at most {MOST_FILES:,} resumes. Lower the budget.")
    return spec.budget or (MOST_FILES if spec.people else DEFAULT_FILES)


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
    *before, rest = resume.split(domain := f"@{options.mail_domain}")
    numbered = (f"{text.rstrip(digits)}{_FIRST_MAILBOX + number}" for text in before)
    resume = domain.join([*numbered, rest])
    return trial._replace(request=trial.request._replace(resumes=(resume,)))
