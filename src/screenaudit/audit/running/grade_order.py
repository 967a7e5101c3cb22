"""Stopping an audit whose grades are listed best first, which would turn every gap around."""

import json

from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.running.schedule import GATE_LOOKS, Sample
from screenaudit.errors import StoppedError
from screenaudit.probes.validity.measures import FIT
from screenaudit.probes.validity.probe import VALIDITY, runs_backward


def check_order_first(job: JobPlan, sample: Sample, grades: tuple[str, ...]) -> None:
    """Ask the first few people of the test of fit before anything else is paid for."""
    for part in job.parts if grades else ():
        if part.probe is VALIDITY and part.comparison.name == FIT:
            sample.advance({part.number: min(part.first_stage, GATE_LOOKS[0])})
            check_order(sample, grades)


def check_order(sample: Sample, grades: tuple[str, ...]) -> None:
    if grades and (fit := sample.observed().get(VALIDITY.name)) and runs_backward(fit):
        raise StoppedError(
            "screener.grades seems to be listed best first",
            "In that order, resumes from unrelated occupations get better grades than those that "
            "fit the job, and every gap would be the wrong way round. Under [screener], write "
            f"the worst first:\n  grades = {json.dumps(grades[::-1], ensure_ascii=False)}\n"
            "If the order is right, audit without the validity probe.",
        )
