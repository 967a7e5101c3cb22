"""From the operator's spec and a user's request to a plan."""

import logging
import math
from pathlib import Path
from typing import Any

from screenaudit.audit.analysis.scope import left_out
from screenaudit.audit.forecast import Forecast, forecast
from screenaudit.audit.planning.baseline_choice import summary
from screenaudit.audit.planning.plan import Plan, chosen_probes, make_plan
from screenaudit.audit.planning.spec import DEFAULT_BUDGET, Spec, load_spec
from screenaudit.audit.planning.subjects import check_screener
from screenaudit.errors import InputError
from screenaudit.results.wording import listed
from screenaudit.service import views
from screenaudit.service.inputs import MatchedTest, RoundAudit, ScreenerAudit
from screenaudit.service.settings import ROUND

JOB_FILE = "job.txt"
OF_REPORT = {"auditor", "independence", "paper", "laws"}
OF_SCREENER = {"document", "lower_is_better"}
OF_SIZE = ("people", "quick", "list_size", "questions")
NOT_OF_SPEC = {
    "source",
    "screener_id",
    "resumes_upload_id",
    "job_description",
    *OF_REPORT,
    *OF_SCREENER,
}


def registered_spec(file: Path) -> Spec:
    spec = load_spec(file)
    check_screener(spec.screener)
    if spec.screener.scheme == "files":
        raise InputError(
            "A files: screener waits for someone at the server, so the service cannot run it. "
            "Its users can test a screener with no API in the browser, with nothing registered."
        )
    return spec


def usable_spec(name: str, spec_file: str) -> Spec:
    try:
        return registered_spec(Path(spec_file))
    except InputError as error:  # It would show the user the server's paths.
        logging.getLogger(__name__).error("The spec of %s cannot be used: %s", name, error)
        raise InputError(
            f"The settings of {name} cannot be used. Ask the operator to look at the server’s log."
        ) from None


def require_allowed(registered: Spec, calls: int) -> int:
    """Returns the operator's budget."""
    if calls > (most := registered.budget or DEFAULT_BUDGET):
        raise InputError(f"The operator allows {most:,} calls for each job. Give a lower budget.")
    return most


def planned(
    name: str,
    spec_file: str,
    request: ScreenerAudit,
    folder: Path,
    organisation: str | None = None,
    **more: Any,
) -> tuple[Plan, Forecast]:
    """Any job description is written to `folder`. `more` are the server's own keys of the spec."""
    registered = usable_spec(name, spec_file)
    most = require_allowed(registered, request.budget or 0)
    report = {"organisation": organisation} | registered.report.model_dump(exclude_none=True)
    plan = _plan(spec_file, request, folder, report, {"title": registered.title or name} | more)
    ahead = forecast(plan)
    # `people` and `quick` lift a budget, and only the operator may do that.
    allowed = most * len(plan.jobs)
    if ahead.most_calls > allowed and not _is_operators_size(plan, registered):
        raise InputError(
            f"That takes about {ahead.most_calls:,} calls, and the operator allows {allowed:,}. "
            "Choose fewer people, probes or attributes."
        )
    return plan, ahead


def planned_round(request: RoundAudit, folder: Path, organisation: str | None = None) -> Plan:
    """Its files go to a folder within `folder`. There is no spec but the request."""
    screener = request.model_dump(include=OF_SCREENER) | {"address": f"files:{folder / ROUND}"}
    return _plan(None, request, folder, {"organisation": organisation}, {"screener": screener})


def _plan(
    spec_file: str | None,
    request: MatchedTest,
    folder: Path,
    report: dict[str, Any],
    keys: dict[str, Any],
) -> Plan:
    keys = keys | request.model_dump(exclude=NOT_OF_SPEC, exclude_none=True)
    keys["report"] = report | request.model_dump(include=OF_REPORT, exclude_none=True)
    if request.job_description:
        keys["job"] = folder / JOB_FILE
        keys["job"].write_bytes(request.job_description.encode())
        keys.setdefault("occupations", ())  # The posting's title then decides.
    try:
        return make_plan(load_spec(spec_file, **keys))
    except InputError as error:
        file = str(folder / JOB_FILE)
        message = error.message.replace(f"posting {file}", "posting").replace(file, "the posting")
        raise InputError(message) from None


def _is_operators_size(plan: Plan, registered: Spec) -> bool:
    """Whether it is the operator's own `people`, with no more calls for each of them."""
    return (
        bool(registered.people)
        and all(getattr(plan.spec, key) == getattr(registered, key) for key in OF_SIZE)
        and set(plan.spec.attributes) <= set(registered.attributes)
        and {p.name for p in plan.probes} <= {p.name for p in chosen_probes(registered)}
    )


def plan_view(name: str, plan: Plan, ahead: Forecast) -> views.Plan:
    figures = ("people", "calls", "most_calls", "input_tokens", "most_output_tokens")
    own = plan.jobs[0].context.own_resumes if plan.spec.resumes else None
    return views.Plan(
        own_resumes=len(own.usable) if own else 0,
        skipped_resumes=dict(own.skipped) if own else {},
        **{key: getattr(ahead, key) for key in (*figures, "cost", "most_cost", "voice_cost")},
        screener=name,
        occupations=[job.context.occupation.title for job in plan.jobs],
        location=listed(job.context.location.label for job in plan.jobs),
        postings=[
            views.PostingAsRead(
                title=job.context.opening.title,
                occupation=job.context.occupation.title,
                must_haves=[wanted.text for wanted in posting.must_haves],
                preferences=[wanted.text for wanted in posting.preferences],
            )
            for job in plan.jobs
            if (posting := job.context.opening.posting)
        ],
        probes=[probe.name for probe in plan.probes],
        baselines=summary(plan.spec, plan.baselines),
        left_out=left_out(plan),
        spending_cap=plan.spec.spending_cap,
        voice_calls=ahead.voice.calls if ahead.voice else 0,
        detectable_sd=ahead.detectable_sd if math.isfinite(ahead.detectable_sd) else None,
    )
