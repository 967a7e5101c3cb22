"""`screenaudit check-summary`."""

from pathlib import Path
from typing import Literal

import click

from screenaudit.cli.options import FILE, FOLDER, no_pdf, paper


@click.command(
    "check-summary", short_help="Recompute the tables of someone else's published audit."
)
@click.argument("file", type=FILE)
@click.option("--title", metavar="TEXT", help="Whose audit it is. Default: the file's name.")
@paper
@no_pdf
@click.option("--out", type=FOLDER, required=True, help="The folder for the report.")
def check_summary(
    file: Path, title: str | None, paper: Literal["letter", "a4"], no_pdf: bool, out: Path
) -> None:
    """List what does not follow from the counts in a published Local Law 144 summary.

    FILE is CSV or xlsx, with one row for each category of each table, under the headers Category,
    Applicants, Selected, Rate and Impact ratio.
    """
    from screenaudit.cli.output import say, warn
    from screenaudit.records.published import check
    from screenaudit.report.documents.published import check_html, headline, place
    from screenaudit.report.write import write_pages
    from screenaudit.results.presentation import Presentation
    from screenaudit.results.published import CHECK_FILE

    found = check.check_summary(file, title)
    if aside := check.write_check(found, file, out):
        click.echo(f"Moved earlier results to {aside}")
    say(f"{headline(found)}.")
    for remark in found.remarks:
        say(f"  [{remark.level}] {remark.title}" + (f" ({place(remark)})" if place(remark) else ""))
    pages = {"check": check_html(found, Presentation(paper=paper))}
    for path in (out / CHECK_FILE, *write_pages(pages, out, pdf=not no_pdf, warn=warn)):
        click.echo(f"Wrote {path}")
