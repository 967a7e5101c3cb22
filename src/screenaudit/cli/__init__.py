"""The command line. Commands import the library as they run, so that --help is instant."""

import io
import re
import sys
from typing import Any

import click

from screenaudit.cli.admin import admin
from screenaudit.cli.audits import demo, init, plan, run
from screenaudit.cli.baselines import baselines
from screenaudit.cli.check_summary import check_summary
from screenaudit.cli.compare import compare
from screenaudit.cli.documents import report, resumes
from screenaudit.cli.evidence import bundle, keygen, verify
from screenaudit.cli.explain import explain, retest
from screenaudit.cli.first_contact import try_screener
from screenaudit.cli.interview import interview
from screenaudit.cli.occupations import occupations
from screenaudit.cli.panel import panel
from screenaudit.cli.records import records
from screenaudit.cli.remarks import engagement, remarks
from screenaudit.cli.replay import rerun, spot_check
from screenaudit.cli.serve import serve
from screenaudit.cli.shield import shield
from screenaudit.errors import ScreenauditError
from screenaudit.memory_tuning import collect_rarely
from screenaudit.version import __version__

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # A file's name could steer the terminal.


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ScreenauditError as error:
            click.echo(f"Error: {_CONTROL.sub(' ', str(error))}", err=True)
            ctx.exit(error.exit_status)
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{where}") from error


@click.group(
    cls=_Commands,
    commands=[
        demo,
        init,
        try_screener,
        plan,
        run,
        explain,
        retest,
        records,
        check_summary,
        resumes,
        occupations,
        report,
        remarks,
        engagement,
        compare,
        baselines,
        interview,
        panel,
        shield,
        keygen,
        bundle,
        verify,
        spot_check,
        rerun,
        serve,
        admin,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 finished, whatever was found; 1 could not finish; "
    "2 bad usage or input; 3 --fail-on was met, or a retest failed; "
    "4 a bundle is intact but not recomputed.",
)
@click.version_option(__version__)
def main() -> None:
    """Audit an AI resume screener: who is treated differently, and through which path."""
    collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a log cannot hold every letter.
        sys.stdout.reconfigure(errors="backslashreplace")
