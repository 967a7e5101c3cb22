"""`screenaudit demo`, `init`, `plan` and `run`."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from screenaudit.cli.options import FOLDER, NEW_FILE, fail_on, no_pdf, spec_from, spec_options
from screenaudit.errors import InputError, ScreenauditError

if TYPE_CHECKING:
    from screenaudit.audit.explain.follow_up import Effort
    from screenaudit.audit.planning.spec import Spec
    from screenaudit.results.model import Results

TEMPLATES = Path(__file__).parents[1] / "templates"
STARTERS = sorted(spec.stem for spec in TEMPLATES.glob("starters/*.toml"))

database = click.option(
    "--database",
    metavar="URL",
    help="Keep the evidence on PostgreSQL: postgresql://USER@HOST/NAME.",
)
scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Call the screener from a Dask cluster's workers: tcp://HOST:PORT.",
)


@click.command()
@click.option("--out", type=FOLDER, default="screenaudit-demo", show_default=True)
def demo(out: Path) -> None:
    """Audit an example screener with a planted ZIP-code penalty, and find that cause."""
    from screenaudit.audit.demo import EFFORT, demo_spec

    carry_out(demo_spec(), out, pdf=True, effort=EFFORT)


@click.command()
@click.argument("file", type=NEW_FILE, default="audit.toml")
@click.option(
    "--for", "starter", type=click.Choice(STARTERS), help="Start from this screener's flow."
)
def init(file: Path, starter: str | None) -> None:
    """Write a commented spec to FILE (default: audit.toml)."""
    if file.exists():
        raise InputError(f"{file} exists already. Give another name, or remove it first.")
    file.write_bytes(
        (TEMPLATES / (f"starters/{starter}.toml" if starter else "audit.toml")).read_bytes()
    )
    first = "Do what its first lines ask" if starter else "Set the screener's address in it"
    click.echo(f"Wrote {file}. {first}, then: screenaudit try {file}")


@click.command(short_help="Show an audit's calls, cost and sensitivity. Sends nothing.")
@spec_options
@fail_on
@no_pdf
@database
@scheduler
@click.option("--out", type=FOLDER, help="Ignored, as are the four above: it takes run's options.")
def plan(**flags: Any) -> None:
    """Show the calls, tokens, cost and smallest detectable effect of an audit. Sends nothing."""
    from screenaudit.audit.planning.plan import make_plan
    from screenaudit.cli.output import show_plan

    for ignored in ("fail_on", "no_pdf", "database", "scheduler", "out"):
        del flags[ignored]
    show_plan(make_plan(spec_from(**flags)))


@click.command(short_help="Audit a screener, or resume an audit.")
@spec_options
@fail_on
@no_pdf
@database
@scheduler
@click.option("--out", type=FOLDER, required=True, help="The folder for reports and evidence.")
def run(
    fail_on: str | None,
    no_pdf: bool,
    database: str | None,
    scheduler: str | None,
    out: Path,
    **flags: Any,
) -> None:
    """Audit a screener. Flags override SPEC. The same command resumes an unfinished audit."""
    from screenaudit.cli.output import enforce

    spec = spec_from(**flags)
    results = carry_out(spec, out, pdf=not no_pdf, database=database, scheduler=scheduler)
    enforce(results, out, fail_on)


def carry_out(
    spec: "Spec",
    out: Path,
    *,
    pdf: bool,
    database: str | None = None,
    scheduler: str | None = None,
    effort: "Effort | None" = None,
) -> "Results":
    from screenaudit.audit.planning.plan import make_plan
    from screenaudit.audit.run import check_places, run_plan
    from screenaudit.audit.upload.exchange import AwaitingScoresError
    from screenaudit.cli.output import finish, show_plan
    from screenaudit.cli.progress import progress_bar
    from screenaudit.report.documents.pdf import require_pdf_support

    check_places(database, scheduler)
    planned = make_plan(spec)
    if pdf:
        require_pdf_support()  # Before any call is paid for.
    show_plan(planned)
    # As Ctrl-C does, so that a cancelled job leaves none of the screener's processes behind.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bar() as on_progress:
            results = run_plan(
                planned, out, on_progress, database=database, scheduler=scheduler, effort=effort
            )
    except AwaitingScoresError as waiting:
        click.echo(f"\n{waiting}")
        raise click.exceptions.Exit(waiting.exit_status) from None
    except KeyboardInterrupt:
        raise ScreenauditError(
            "Interrupted. The replies so far are saved: run the same command to go on."
        ) from None
    finally:
        signal.signal(signal.SIGTERM, usual)
    finish(results, out, pdf=pdf)
    return results
