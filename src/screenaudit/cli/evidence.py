"""`screenaudit keygen`, `bundle` and `verify`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.options import FILE, NEW_FILE, audit_folder
from screenaudit.errors import InputError, ScreenauditError
from screenaudit.options import worded

if TYPE_CHECKING:
    from screenaudit.verification.outcome import Check

PROBLEMS_SHOWN = 10
LONGEST_LINE = 600
NOT_RECOMPUTED = 4  # An exit status.


@click.command(short_help="Make a key for signing bundles.")
@click.argument("file", type=NEW_FILE)
def keygen(file: Path) -> None:
    """Write a private Ed25519 key to FILE, and its public key to FILE.pub.

    If SCREENAUDIT_KEY_PASSWORD is set, the private key is locked with it.
    """
    from screenaudit.evidence.keys import fingerprint, make_key, read_public_key

    public = make_key(file)
    click.echo(f"Wrote {file}. Keep it secret.\nWrote {public}. Give it to your readers.")
    click.echo(f"Its fingerprint is {fingerprint(read_public_key(public))}.")


@click.command(short_help="Pack an audit's evidence into one signed file.")
@audit_folder
@click.option("--key", type=FILE, help="Your private key, from `keygen`. Without it, unsigned.")
@click.option("--signer", "name", metavar="NAME", help="Whose key it is. `verify` prints this.")
@click.option("--with-remarks", is_flag=True, help="Also pack a report that prints remarks.")
@click.option("--out", type=NEW_FILE, required=True, help="The zip file to write.")
def bundle(folder: Path, key: Path | None, name: str | None, with_remarks: bool, out: Path) -> None:
    """Pack the evidence, results and PDFs of the audit in DIR into one signed zip file."""
    import zipfile

    from screenaudit.evidence.archive import LONGEST_SIGNER
    from screenaudit.evidence.keys import fingerprint, read_private_key
    from screenaudit.report.documents.checking import remarks_in, reports_in
    from screenaudit.results.files import set_aside
    from screenaudit.stored.opening import open_audit
    from screenaudit.stored.packing import contents, write_bundle

    if out.exists() and not zipfile.is_zipfile(out):
        raise InputError(f"{out} exists already, and is not a bundle. Give another --out.")
    if name and not key:
        raise InputError("--signer names the holder of a key. Give --key too.")
    if name and not (name.isprintable() and len(name) <= LONGEST_SIGNER):
        raise InputError(f"--signer takes one line of up to {LONGEST_SIGNER} characters.")
    signer = read_private_key(key) if key else None
    with open_audit(folder) as audit:
        reports = reports_in(folder, audit.results)
        marked = [file for file, content in reports.items() if remarks_in(content).says_something]
        reports = {file: reports[file] for file in reports if with_remarks or file not in marked}
        if aside := set_aside(out.parent, [out.name]):
            say_clipped(f"Moved the earlier {out.name} to {aside}.")
        write_bundle(audit, out, reports=reports, key=signer, signer=name)
        signed = f"signed with the key {fingerprint(signer.public_key())}" if signer else "unsigned"
        say_clipped(
            f"Wrote {out}, {signed}.", f"Its evidence hash is {audit.sha256}.", *contents(audit)
        )
    if reports or not marked:
        say_clipped(f"Its reports: {', '.join(reports) or 'none, as the folder has no PDF'}.")
    for file in marked:
        fate = "was packed" if with_remarks else "was left out. To pack it, add --with-remarks"
        say_clipped(f"There are remarks in {file}, which {fate}.")


@click.command(short_help="Check a bundle's signature, hashes and figures.")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--public-key", type=FILE, help="The signer's key, got by another way than FILE.")
@click.option("--evidence-hash", metavar="HASH", help="As printed in a report or an attestation.")
@click.option("--no-pdf", is_flag=True, help="Do not make the PDFs again to compare them.")
@click.option("--all", "every", is_flag=True, help="List every difference, not only the first.")
def verify(
    file: Path, public_key: Path | None, evidence_hash: str | None, no_pdf: bool, every: bool
) -> None:
    """Check the signature and hashes of the bundle FILE, and recompute every figure in it.

    It needs no screener and no network. Exit status 1 means that it failed. Status 4 means that it
    is intact, but that only the release which made it can recompute all of it.
    """
    from screenaudit.evidence.archive import Archive
    from screenaudit.evidence.keys import read_public_key

    if file.is_dir():
        raise InputError(f"{file} is a folder. Pack it first, with `screenaudit bundle`.")
    key = read_public_key(public_key) if public_key else None
    if evidence_hash is not None:  # A PDF breaks it over lines.
        evidence_hash = "".join(evidence_hash.split()).lower()
        if not re.fullmatch("[0-9a-f]{64}", evidence_hash):
            raise InputError("--evidence-hash takes the 64 digits and letters a to f of a SHA-256.")
    with Archive.open(file) as archive:  # Before the slow imports.
        has_pdf = any(name.endswith(".pdf") for name in archive.names)
        expired = archive.why_expired()

    from screenaudit.report.documents.checking import report_problem
    from screenaudit.report.documents.pdf import require_pdf_support
    from screenaudit.report.parts.expiry import audit_notice
    from screenaudit.verification.verify import UNPROVEN
    from screenaudit.verification.verify import verify as verify_bundle

    if has_pdf and not no_pdf:
        require_pdf_support(instead="to check all but the PDFs")
    check_report = None if no_pdf else report_problem
    found = verify_bundle(file, key=key, evidence_hash=evidence_hash, check_report=check_report)
    for check in found.checks:
        say_clipped(*_lines(check, every=every))
    say_clipped("", *found.remarks)
    if expired and found.answer != "failed":
        say_clipped(audit_notice(expired))
    if found.answer == "intact":
        say_clipped(f"Intact but not recomputed. {found.standing}", *found.remedy)
        raise click.exceptions.Exit(NOT_RECOMPUTED)
    if found.answer == "failed" or not (results := found.results):
        raise ScreenauditError(f"{file} does not verify. Do not rely on its figures.")
    unchecked = [check.name.lower() for check in found.checks if not check.made]
    but = f", but for the {' and '.join(unchecked)}" if unchecked else ""
    say_clipped(
        f"Verified{but}. The audit of {results.title} on {results.date} has the verdict "
        f"{results.verdict}, and {results.scope} scope.",
        UNPROVEN[results.source],
    )


def _lines(check: "Check", *, every: bool) -> Iterator[str]:
    state = "FAILED" if check.problems else check.state
    yield f"{check.name:<10} {state:<12} {'' if check.problems else check.note}".rstrip()
    differences = check.problems or check.doubts
    most = len(differences) if every else PROBLEMS_SHOWN if check.problems else 0
    yield from (f"  {difference}" for difference in differences[:most])
    if rest := len(differences) - most:
        yield (
            f"  and {rest:,} more, which --all lists" if most else "  --all lists what differs here"
        )


def say_clipped(*lines: str) -> None:
    """A stranger's bundle can hold a line of any length."""
    from screenaudit.cli.output import say

    say(*(worded(line)[:LONGEST_LINE] for line in lines))
