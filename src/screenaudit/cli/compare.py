"""`screenaudit compare`."""

from pathlib import Path
from typing import Literal

import click

from screenaudit.cli.documents import sign_option, signer
from screenaudit.cli.options import FOLDER, no_pdf, paper


@click.command(short_help="Compare screeners, or the releases of one.")
@click.argument("audits", metavar="AUDIT...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--out", type=FOLDER, required=True, help="The folder for the comparison.")
@click.option(
    "--releases",
    is_flag=True,
    help="They are one screener's releases, oldest first.",
)
@paper
@sign_option
@no_pdf
def compare(
    audits: tuple[Path, ...],
    out: Path,
    releases: bool,
    paper: Literal["letter", "a4"],
    sign: Path | None,
    no_pdf: bool,
) -> None:
    """Compare audits, each a folder or a bundle. It calls no screener.

    Audits with the same seed, occupation and location saw the same people, which gives the surest
    comparison.
    """
    from screenaudit.cli.output import say, warn
    from screenaudit.comparing.compare import check_free, compare_audits
    from screenaudit.report.comparison import words
    from screenaudit.report.comparison.document import write_comparison
    from screenaudit.report.parts.expiry import audit_notice
    from screenaudit.results.presentation import Presentation

    check_free(out)
    signed = signer(sign, no_pdf=no_pdf)
    comparison = compare_audits(audits, releases=releases)
    expired = list(map(_why_expired, audits))
    for audit, reason in zip(comparison.audits, expired, strict=True):
        for warning in filter(None, [audit_notice(reason), *audit.warnings]):
            warn(f"{audit.name}: {warning}")
    for pair in comparison.pairs:
        opening, *details = words.summary(comparison, pair)
        say(opening, *(f"  {line}" for line in details))
    for path in write_comparison(
        comparison,
        out,
        Presentation(paper=paper),
        pdf=not no_pdf,
        sign=signed,
        warn=warn,
        expired=expired,
    ):
        click.echo(f"Wrote {path}")


def _why_expired(audit: Path) -> str | None:
    from screenaudit.evidence.archive import Archive

    if audit.is_dir():
        return None
    with Archive.open(audit) as archive:
        return archive.why_expired()
