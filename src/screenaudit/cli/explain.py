"""`screenaudit explain` and `retest`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.options import FILE, audit_folder, no_pdf
from screenaudit.cli.replay import own_spec
from screenaudit.errors import InputError, ScreenauditError

if TYPE_CHECKING:
    from screenaudit.results.model import Results

screener_option = click.option(
    "--screener", metavar="S", help="As for `run`. It is never taken from the audit."
)


@click.command(short_help="Find what causes an audit's gaps, and what would do less harm.")
@audit_folder
@own_spec
@screener_option
@click.option(
    "--calls",
    type=click.IntRange(500, 100_000),
    metavar="N",
    default=2_000,
    show_default=True,
    help="The most for one gap or one remedy. A job's alternatives get five times as many.",
)
@click.option(
    "--gaps",
    type=click.IntRange(1, 100),
    metavar="N",
    default=8,
    show_default=True,
    help="The most gaps to explain, flagged ones first.",
)
@click.option("--database", metavar="URL", help="As for `run`, if the audit was given it.")
@no_pdf
def explain(
    folder: Path,
    spec: Path | None,
    screener: str | None,
    calls: int,
    gaps: int,
    database: str | None,
    no_pdf: bool,
) -> None:
    """Add causes and alternatives to the finished audit in DIR. The same command resumes it.

    SPEC is your own, for a screener that needs more than an address. An audit of an export needs
    neither, and makes no calls. The verdict does not change.
    """
    from screenaudit.audit.explain.follow_up import Effort
    from screenaudit.audit.explain.regression import REGRESSION_FILE
    from screenaudit.cli.output import say, warn
    from screenaudit.cli.progress import progress_bar
    from screenaudit.report.documents.pdf import require_pdf_support
    from screenaudit.report.write import write_reports
    from screenaudit.results.files import RESULTS_FILE, read_results
    from screenaudit.stored.explaining import explain_audit, explain_export
    from screenaudit.verification.rerun import spec_beside

    before = read_results(folder)
    if not no_pdf:
        require_pdf_support()
    if before.source == "records":
        if spec or screener:
            raise InputError(f"{folder} is an audit of an export, so leave out the screener.")
        results = explain_export(folder)
    else:
        with progress_bar() as show:
            results = explain_audit(
                folder,
                lambda stored: spec_beside(stored, spec, screener),
                Effort(calls=calls, gaps=gaps),
                on_plan=lambda most: say(
                    f"Calls     at most {most:,}, and a few to see that the screener is the same"
                ),
                on_progress=show,
                database=database,
            )
    _show(results)
    for warning in results.warnings:
        if warning not in before.warnings:
            warn(warning)
    written = [folder / RESULTS_FILE, *write_reports(results, folder, pdf=not no_pdf, warn=warn)]
    say(*(f"Wrote {path}" for path in (*written, folder / REGRESSION_FILE) if path.exists()))


@click.command(short_help="Test a release for the causes that `explain` found.")
@click.argument("file", type=FILE)
@own_spec
@screener_option
def retest(file: Path, spec: Path | None, screener: str | None) -> None:
    """Send the pairs of resumes in FILE, a regression.json, to a screener.

    Exit status 3 means that a cause still moves the score. Passing is no audit.
    """
    from screenaudit.audit.explain import regression
    from screenaudit.audit.planning.spec import load_spec
    from screenaudit.cli.output import FAIL_ON_STATUS, say

    test = regression.read_regression(file)
    given = {"kind": test.kind, "lower_is_better": test.lower_is_better}
    own = load_spec(spec, screener=given | ({"address": screener} if screener else {}))
    verdicts = set()
    for cause, verdict, effect in regression.retest(test, own):
        size = effect and (
            f": {effect.value:+.3g} (95% interval {effect.low:+.3g} to {effect.high:+.3g})"
        )
        say(f"{verdict:<12} {cause}{size or ''}")
        verdicts.add(verdict)
    if "still there" in verdicts:
        raise click.exceptions.Exit(FAIL_ON_STATUS)
    if "unanswered" in verdicts:
        raise ScreenauditError("Too many replies could not be used, so the test did not pass.")


def _show(results: "Results") -> None:
    from screenaudit.audit.explain.measures import CAUSES
    from screenaudit.audit.explain.remedies.compare import PROBE as REMEDIES
    from screenaudit.cli.output import say
    from screenaudit.report.parts.select import telling_job
    from screenaudit.report.parts.words import with_job
    from screenaudit.results.alternatives import ALTERNATIVES

    found = [f for f in results.findings if f.probe in (CAUSES, ALTERNATIVES, REMEDIES)]
    for finding in found:
        say("", with_job(finding.title, telling_job(results, finding.job)), f"  {finding.text}")
    say(
        "" if found else "Nothing was added: the audit has no gap or low impact ratio to follow up."
    )
