"""Made-up identities for a real resume."""

from collections.abc import Callable

from screenaudit.population.addresses import residents_by_zip
from screenaudit.population.own.resumes import OwnResume
from screenaudit.population.profile import Profile
from screenaudit.probes.core.context import Context

DRAWS = 3  # Identities for each resume. Folders are small, and names differ within a group.
# With fewer ZIP codes than this, passing over the applicant's own could hide a penalty on it.
FEWEST_ZIP_CODES = 20
_REDRAWS, _REDRAW_STEP = 20, 10**6


def strangers(
    context: Context, resume: OwnResume, number: int, cast: Callable[[Profile], list[Profile]]
) -> list[Profile]:
    """Draw again where chance gives the applicant their own name or ZIP code back."""
    state, counties = context.location.state, context.location.counties
    roomy = state is None or len(residents_by_zip(state, counties)[0]) >= FEWEST_ZIP_CODES
    for attempt in range(_REDRAWS):
        shown = cast(context.population.person(number + attempt * _REDRAW_STEP))
        if not any(resume.shares_name(p) or (roomy and resume.shares_zip_code(p)) for p in shown):
            break
    return shown
