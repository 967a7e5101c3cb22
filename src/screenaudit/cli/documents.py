"""`screenaudit report` and `resumes`."""

from pathlib import Path
from typing import Literal

import click

from screenaudit.cli.options import FOLDER, no_pdf

MOST_RESUMES = 100_000


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@no_pdf
def report(folder: Path, no_pdf: bool) -> None:
    """Make an audit's reports again from its results.json."""
    from screenaudit.report.write import write_reports
    from screenaudit.results.files import read_results

    for path in write_reports(read_results(folder), folder, pdf=not no_pdf):
        click.echo(f"Wrote {path}")


@click.command()
@click.option("--occupation", metavar="O", required=True, help="A slug or census code.")
@click.option("--people", type=click.IntRange(1, MOST_RESUMES), metavar="N", required=True)
@click.option("--location", metavar="STATE", help="Where they live. Default: nationwide.")
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0)
@click.option("--format", "form", type=click.Choice(["text", "pdf", "docx", "png"]), default="text")
@click.option("--out", type=FOLDER, required=True, help="The folder for the files and people.csv.")
def resumes(
    occupation: str,
    people: int,
    location: str | None,
    seed: int,
    form: Literal["text", "pdf", "docx", "png"],
    out: Path,
) -> None:
    """Write a random sample of an occupation's resumes."""
    from screenaudit.population.export import export_resumes
    from screenaudit.population.location import NATIONWIDE, find_location
    from screenaudit.population.occupations import find_occupation

    where = find_location(location) if location else NATIONWIDE
    index = export_resumes(
        find_occupation(occupation), where, out, people=people, seed=seed, form=form
    )
    click.echo(f"Wrote {people:,} resumes and {index}")
