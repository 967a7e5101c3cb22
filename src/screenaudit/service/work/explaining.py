"""A copy of a finished audit, with its causes and alternatives."""

import json
import shutil
from pathlib import Path

from screenaudit.errors import InputError
from screenaudit.results.files import RESULTS_FILE
from screenaudit.results.model import Results
from screenaudit.service.inputs import Id, Input
from screenaudit.service.storage.tables import JobRow, ScreenerRow
from screenaudit.service.work.lifecycle import Work


class Explanation(Input):
    explains: Id


def is_explanation(job: JobRow) -> bool:
    return set(json.loads(job.request)) == set(Explanation.model_fields)


def explained(work: Work) -> Results:
    from screenaudit.audit.explain.follow_up import Effort
    from screenaudit.audit.planning.spec import DEFAULT_BUDGET
    from screenaudit.service.work.planning import operators_spec
    from screenaudit.stored.explaining import explain_audit, explain_export

    work.report("Copying the audit")
    if not (work.folder / RESULTS_FILE).exists():
        source = Explanation.model_validate_json(work.job.request).explains
        _copy(work.settings.job_folder(source), work.folder)
    if work.job.kind == "records":
        return explain_export(work.folder)
    with work.database.session() as session:
        screener = session.get_one(ScreenerRow, work.job.screener_id)
    spec = operators_spec(screener.name, screener.spec_file)

    def hold_to_the_budget(most: int) -> None:
        if most > (allowed := spec.budget or DEFAULT_BUDGET):
            raise InputError(
                f"Explaining this audit could take {most:,} calls, and the operator allows "
                f"{allowed:,}. Ask them to raise the screener’s budget, and resume it."
            )

    return explain_audit(
        work.folder,
        lambda _: spec,
        Effort(),
        on_plan=hold_to_the_budget,
        on_progress=lambda told: work.report(told.job, told.done, told.expected),
    )


def _copy(source: Path, folder: Path) -> None:
    """A finished audit has its evidence in its folder. The results go last, and mark the end."""
    from screenaudit.evidence.store import STORE_FILE
    from screenaudit.records.audit import EVIDENCE
    from screenaudit.results.files import save

    if not (source / RESULTS_FILE).exists():
        raise InputError("The audit that was to be explained has been deleted.")
    for name in (STORE_FILE, f"{STORE_FILE}-wal", *EVIDENCE):
        if (source / name).exists():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(source / name, folder / name)
    save(folder / RESULTS_FILE, (source / RESULTS_FILE).read_bytes())
