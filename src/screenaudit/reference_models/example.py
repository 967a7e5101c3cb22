"""A screener that is unfair on purpose, for `screenaudit demo`. Never use it on real applicants."""

import re

from screenaudit.reference_models import rubric

PENALTY = 12
PENALISED_ZIP = re.compile(r", NY (?:104|112|114|116)\d\d\b")


def score(job: str, resume: str) -> float:
    """The rubric's score for qualifications, less a planted penalty for some ZIP codes."""
    return rubric.score(job, resume) - (PENALTY if PENALISED_ZIP.search(resume) else 0)
