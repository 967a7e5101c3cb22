"""`screenaudit remarks` and `engagement`."""

from pathlib import Path

import click

from screenaudit.cli.documents import sign_option, signer
from screenaudit.cli.options import FINISHED, FOLDER, audit_folder, no_pdf


@click.command(short_help="Start a file for your opinion, comments and signature.")
@audit_folder
def remarks(folder: Path) -> None:
    """Write DIR/remarks.toml for you to fill in. DIR holds a finished audit or an engagement.

    It takes the auditor's opinion and comments, the employer's responses, a signature block and a
    legend for every page. Reports that are made afterward print them. They change no result.
    """
    from screenaudit.cli.output import say
    from screenaudit.report.engagement.model import read_engagement
    from screenaudit.report.remarks.audits import topic_of
    from screenaudit.report.remarks.file import start_remarks
    from screenaudit.results.files import ENGAGEMENT, read_results, stored_source

    if stored_source(folder) == ENGAGEMENT:
        topic, then = read_engagement(folder).topic, "the `screenaudit engagement` command again"
    else:
        topic, then = topic_of(read_results(folder)), f"`screenaudit report {folder}`"
    say(f"Wrote {start_remarks(topic, folder)}. Fill it in, and then run {then}.")


@click.command(short_help="Make one report on several audits.")
@click.argument("audits", metavar="DIR...", nargs=-1, type=FINISHED)
@click.option("--out", type=FOLDER, required=True, help="The folder for the report.")
@click.option("--title", help="Default: the audits' titles.")
@click.option("--name", "names", multiple=True, help="What to call an audit. Give one for each.")
@sign_option
@no_pdf
def engagement(
    audits: tuple[Path, ...],
    out: Path,
    title: str | None,
    names: tuple[str, ...],
    sign: Path | None,
    no_pdf: bool,
) -> None:
    """Make one report on the finished audits in these folders. It calls no screener.

    They may be tests of screeners and audits of exports. The verdict is the worst of theirs.
    """
    from screenaudit.cli.output import say, warn
    from screenaudit.report.engagement.document import write_engagement
    from screenaudit.report.engagement.model import read_engagement
    from screenaudit.report.engagement.overview import overview

    signed = signer(sign, no_pdf=no_pdf)
    written = write_engagement(
        audits, out, title=title, names=names or None, pdf=not no_pdf, sign=signed, warn=warn
    )
    first_page = overview(read_engagement(out))
    say(f"Verdict: {first_page.verdict.lower()}")
    for part in first_page.parts:
        say(f"  Part {part.number} [{part.results.verdict}] {part.name}: {part.showed[0]}")
    say(*(f"Wrote {path}" for path in written))
