"""`screenaudit report` and `resumes`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from screenaudit.cli.options import FILE, FOLDER, JOB_HELP, fail_on, no_pdf, require
from screenaudit.errors import InputError

if TYPE_CHECKING:
    from screenaudit.report.documents.pages import Audience

MOST_RESUMES = 100_000

sign_option = click.option(
    "--sign",
    type=FILE,
    help="Sign the PDF with this PKCS#12 certificate. Any passphrase is read from "
    "SCREENAUDIT_PDF_PASSPHRASE.",
)


def signer(certificate: Path | None, *, no_pdf: bool = False) -> Callable[[bytes], bytes] | None:
    """What --sign asks for. A certificate is checked before anything is written."""
    if certificate is None:
        return None
    if no_pdf:
        raise InputError("--sign signs a PDF, and --no-pdf makes none. Leave one of them out.")
    from screenaudit.report.documents.signing import PASSPHRASE, pdf_signer

    return pdf_signer(certificate, os.environ.get(PASSPHRASE, ""))


@click.command(short_help="Make an audit's report for one of three readers.")
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--audience",
    type=click.Choice(["compliance", "vendor", "regulator"]),
    default="compliance",
    show_default=True,
    help="Who will read it.",
)
@sign_option
@fail_on
@no_pdf
def report(
    folder: Path, audience: "Audience", sign: Path | None, fail_on: str | None, no_pdf: bool
) -> None:
    """Make a report from the results.json in DIR. It calls no screener.

    \b
    compliance  report.pdf: findings, next steps and what they evidence under each law
    vendor      attestation.pdf if it is earned, or else obstacles.pdf; and junit.xml
    regulator   regulator.pdf: the full method, every count and how to verify

    For the vendor, --fail-on inconclusive also fails a clear audit that earns no attestation.
    """
    from screenaudit.cli.output import enforce, show_attestation, warn
    from screenaudit.report.write import write_reports
    from screenaudit.results.files import read_results

    results, signed = read_results(folder), signer(sign, no_pdf=no_pdf)
    if audience == "vendor":
        show_attestation(results)
    for path in write_reports(
        results, folder, audience=audience, pdf=not no_pdf, sign=signed, warn=warn
    ):
        click.echo(f"Wrote {path}")
    enforce(results, folder, fail_on, attested=audience == "vendor")


@click.command()
@click.option("--job", type=FILE, help=JOB_HELP)
@require
@click.option("--occupation", metavar="O", help="A slug or census code. Default: as fits --job.")
@click.option("--people", type=click.IntRange(1, MOST_RESUMES), metavar="N", required=True)
@click.option(
    "--location", metavar="STATE", help="Where they live. Default: as --job says, or nationwide."
)
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0)
@click.option("--format", "form", type=click.Choice(["text", "pdf", "docx", "png"]), default="text")
@click.option("--out", type=FOLDER, required=True, help="The folder for the files and people.csv.")
def resumes(
    job: Path | None,
    requirements: tuple[str, ...],
    occupation: str | None,
    people: int,
    location: str | None,
    seed: int,
    form: Literal["text", "pdf", "docx", "png"],
    out: Path,
) -> None:
    """Write a random sample of the applicants for a posting, or for an occupation."""
    from screenaudit.audit.planning.openings import OpeningKeys, read_opening
    from screenaudit.cli.output import opening_rows, show_rows
    from screenaudit.population.export import export_resumes
    from screenaudit.population.location import NATIONWIDE, find_location
    from screenaudit.population.occupations import find_occupation
    from screenaudit.population.openings import usual_opening

    if job:
        keys = OpeningKeys(
            job=job, occupation=occupation, location=location, requirements=requirements or None
        )
        opening = read_opening(keys, NATIONWIDE)
        show_rows(opening_rows(opening))
    elif occupation and not requirements:
        where = find_location(location) if location else NATIONWIDE
        opening = usual_opening(find_occupation(occupation), where)
    else:
        raise InputError("Give a posting with --job, or --occupation by itself.")
    index = export_resumes(opening, out, people=people, seed=seed, form=form)
    click.echo(f"Wrote {people:,} resumes and {index}")
