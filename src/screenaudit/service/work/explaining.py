"""A copy of a finished audit, with its causes and alternatives."""

import json
import shutil
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.model import Results
from screenaudit.service.inputs import Id, Input
from screenaudit.service.storage.tables import JobRow, OrganisationRow, ScreenerRow
from screenaudit.service.work.lifecycle import Work


class Explanation(Input):
    explains: Id


def source_of(job: JobRow) -> str | None:
    """The ID of the audit that this job explains, if it explains one."""
    source: str | None = json.loads(job.request).get("explains")
    return source


def is_explanation(job: JobRow) -> bool:
    return source_of(job) is not None


def explained(work: Work) -> Results:
    from screenaudit.audit.explain.follow_up import Effort
    from screenaudit.audit.planning.spec import DEFAULT_BUDGET
    from screenaudit.service.work.planning import usable_spec
    from screenaudit.service.work.spending import takes_a_cap, within_limit
    from screenaudit.stored.explaining import explain_audit, explain_export

    work.report("Copying the audit")
    if (source := source_of(work.job)) and not (work.folder / RESULTS_FILE).exists():
        _copy(work.settings.job_folder(source), work.folder)
    if work.job.kind == "records":
        return explain_export(work.folder)
    with work.database.session() as session:
        screener = session.get_one(ScreenerRow, work.job.screener_id)
        limit = session.get_one(OrganisationRow, work.job.organisation_id).monthly_limit
    spec = usable_spec(screener.name, screener.spec_file)
    if limit is not None and spec.screener.is_priced and not takes_a_cap(spec):
        raise InputError(
            "Your organization’s spending limit cannot hold these calls. Ask the operator to give "
            "the prices of every model in the screener’s settings."
        )

    def hold_to_the_budget(most: int) -> None:
        if most > (allowed := spec.budget or DEFAULT_BUDGET):
            raise InputError(
                f"Explaining this audit could take {most:,} calls, and the operator allows "
                f"{allowed:,}. Ask them to raise the screener’s budget, and resume it."
            )

    with within_limit(work, spec, lambda: _spent(work.folder)) as capped:
        return explain_audit(
            work.folder,
            lambda _: capped,
            Effort(),
            on_plan=hold_to_the_budget,
            on_progress=lambda told: work.report(told.job, told.done, told.expected),
        )


def _spent(folder: Path) -> float:
    """A copy keeps its evidence in its folder, even where audits use a database server."""
    from screenaudit.audit.running.spending import SPENT
    from screenaudit.evidence.store import Store

    with Store.open(folder) as store:
        return float(store.note(SPENT) or 0)


def _copy(source: Path, folder: Path) -> None:
    """A finished audit has its evidence in its folder. The results go last, and mark the end."""
    from screenaudit.audit.running.spending import SPENT
    from screenaudit.evidence.store import STORE_FILE, Store
    from screenaudit.records.audit import EVIDENCE
    from screenaudit.results.files import save

    if not (source / RESULTS_FILE).exists():
        raise InputError("The audit that was to be explained has been deleted.")
    for name in (STORE_FILE, f"{STORE_FILE}-wal", *EVIDENCE):
        if (source / name).exists():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(source / name, folder / name)
    if (folder / STORE_FILE).exists():
        with Store.open(folder) as store:
            store.set_note(SPENT, 0)  # The audit's own cost is in the ledger already.
    save(folder / RESULTS_FILE, (source / RESULTS_FILE).read_bytes())
