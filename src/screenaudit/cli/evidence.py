"""`screenaudit keygen`, `bundle`, `verify`, `spot-check` and `rerun`."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.audits import carry_out
from screenaudit.cli.options import FILE, FOLDER, no_pdf
from screenaudit.errors import InputError, ScreenauditError

if TYPE_CHECKING:
    from screenaudit.audit.verification.opening import ScreenerAudit
    from screenaudit.audit.verification.spot_check import SpotCheck
    from screenaudit.audit.verification.verify import Check

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
PROBLEMS_SHOWN = 10
LONGEST_LINE = 600

evidence = click.argument("path", metavar="BUNDLE", type=click.Path(exists=True, path_type=Path))
own_spec = click.argument("spec", type=FILE, required=False)
own_screener = click.option(
    "--screener", metavar="S", help="As for `run`. It is never taken from the bundle."
)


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
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--key", type=FILE, help="Your private key, from `keygen`. Without it, unsigned.")
@click.option("--out", type=NEW_FILE, required=True, help="The zip file to write.")
def bundle(folder: Path, key: Path | None, out: Path) -> None:
    """Pack the evidence, results and PDFs of the audit in DIR into one signed zip file."""
    import zipfile

    from screenaudit.audit.verification.opening import open_audit
    from screenaudit.audit.verification.packing import contents, write_bundle
    from screenaudit.evidence.keys import fingerprint, read_private_key
    from screenaudit.report.checking import reports_in

    if out.exists() and not zipfile.is_zipfile(out):
        raise InputError(f"{out} exists already, and is not a bundle. Give another --out.")
    signer = read_private_key(key) if key else None
    with open_audit(folder) as audit:
        reports = reports_in(folder, audit.results)
        write_bundle(audit, out, reports=reports, key=signer)
        signed = f"signed with the key {fingerprint(signer.public_key())}" if signer else "unsigned"
        _say(f"Wrote {out}, {signed}.", f"Its evidence hash is {audit.sha256}.", *contents(audit))
    _say(f"Its reports: {', '.join(reports) or 'none, as the folder has no PDF'}.")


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

    It needs no screener and no network. Exit status 1 means that something differs.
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

    from screenaudit.audit.verification.verify import UNPROVEN
    from screenaudit.audit.verification.verify import verify as verify_bundle
    from screenaudit.report.checking import report_problem
    from screenaudit.report.pdf import require_pdf_support

    if has_pdf and not no_pdf:
        require_pdf_support(instead="to check all but the PDFs")
    check_report = None if no_pdf else report_problem
    found = verify_bundle(file, key=key, evidence_hash=evidence_hash, check_report=check_report)
    for check in found.checks:
        _say(*_lines(check, None if every else PROBLEMS_SHOWN))
    _say("", *found.remarks)
    if found.problems or not (results := found.results):
        raise ScreenauditError(f"{file} does not verify. Do not rely on its figures.")
    unchecked = [check.name.lower() for check in found.checks if not check.made]
    but = f", but for the {' and '.join(unchecked)}" if unchecked else ""
    _say(
        f"Verified{but}. The audit of {results.title} on {results.date} has the verdict "
        f"{results.verdict}, and {results.scope} scope.",
        UNPROVEN[results.source],
    )


@click.command("spot-check", short_help="Test whether a screener is the one in a bundle.")
@evidence
@own_spec
@own_screener
@click.option(
    "--requests",
    type=click.IntRange(30, 10_000),
    metavar="N",
    default=300,
    show_default=True,
    help="How many to draw. Each is sent twice.",
)
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="To draw an earlier sample again."
)
@click.option("--out", type=NEW_FILE, help="A JSON file for the test and every reply.")
def spot_check(
    path: Path,
    spec: Path | None,
    screener: str | None,
    requests: int,
    seed: int | None,
    out: Path | None,
) -> None:
    """Replay a random sample of BUNDLE's requests, and test whether the replies are the same.

    SPEC is your own, for a screener that needs more than an address. Exit status 1 means that
    the replies differ, or that the check could not tell.
    """
    from screenaudit.audit.run import Progress
    from screenaudit.audit.verification import again
    from screenaudit.audit.verification.spot_check import spot_check as check
    from screenaudit.cli.progress import progress_bar

    if out and (out.exists() or not out.parent.is_dir()):
        raise InputError(f"--out must name a new file in a folder that exists, and {out} does not.")
    with _screener_audit(path) as audit, progress_bar() as show:
        own = again.readers_spec(audit, spec, screener)
        _warn_of(again.not_carried_over(audit, own, whole=False))
        found = check(
            audit,
            own,
            requests=requests,
            seed=again.fresh_seed() if seed is None else seed,
            on_progress=lambda done, calls: show(Progress(job="Replay", done=done, expected=calls)),
        )
    _say(*_spot_lines(found))
    if out:
        out.write_text(found.model_dump_json(indent=1), encoding="utf-8")
        _say(f"Wrote {out}")
    if found.agreement.verdict != "consistent":
        raise click.exceptions.Exit(ScreenauditError.exit_status)


@click.command(short_help="Run a bundle's audit again, on people whom nobody has seen.")
@evidence
@own_spec
@own_screener
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Default: drawn at random.")
@no_pdf
@click.option("--out", type=FOLDER, required=True, help="The folder for the new audit.")
def rerun(
    path: Path, spec: Path | None, screener: str | None, seed: int | None, no_pdf: bool, out: Path
) -> None:
    """Audit a screener with BUNDLE's design and a fresh seed. The same command resumes it.

    SPEC is your own, and what it sets takes the place of the bundle's.
    """
    from screenaudit.audit.verification.again import not_carried_over, rerun_spec

    with _screener_audit(path) as audit:
        own, stated = rerun_spec(audit, spec, screener, seed, out), audit.results
        _warn_of(not_carried_over(audit, own, whole=True))
    _say(f"Seed      {own.seed}, in place of {stated.seed}")
    results = carry_out(own, out, pdf=not no_pdf)
    both = shlex.join([str(path), str(out)])
    _say(
        f"The bundle's verdict is {stated.verdict}, and the rerun's is {results.verdict}. Verdicts "
        f"can differ by chance. To test the figures: screenaudit compare {both} --out DIR"
    )


@contextmanager
def _screener_audit(path: Path) -> Iterator["ScreenerAudit"]:
    from screenaudit.audit.verification.opening import (
        ScreenerAudit,
        inconsistency_refused,
        open_audit,
    )

    with open_audit(path) as audit, inconsistency_refused(path):
        if not isinstance(audit, ScreenerAudit):
            raise InputError(
                f"{path} is an audit of recorded decisions, and has no requests to send again. "
                "Ask for the export, and run `screenaudit records` on it."
            )
        yield audit


def _warn_of(keys: list[str]) -> None:
    if keys:
        click.echo(
            f"Warning: the audit set {', '.join(keys)}, which is never taken from a bundle. For a "
            "like test, set the same in a spec of your own.",
            err=True,
        )


def _lines(check: "Check", most: int | None) -> Iterator[str]:
    state = "FAILED" if check.problems else "ok" if check.made else "not checked"
    yield f"{check.name:<10} {state:<12} {'' if check.problems else check.note}".rstrip()
    yield from (f"  {problem}" for problem in check.problems[:most])
    if most and len(check.problems) > most:
        yield f"  and {len(check.problems) - most:,} more, which --all lists"


def _spot_lines(found: "SpotCheck") -> Iterator[str]:
    from screenaudit.results.numbers import p_text

    seen = found.agreement
    yield f"The evidence hash is {found.evidence_sha256}."
    yield (
        f"Replayed {len(found.exchanges):,} of {found.available:,} requests twice, drawn with seed "
        f"{found.seed}." + (f" A call failed for {seen.failed:,}." if seen.failed else "")
    )
    for name, (then, now) in found.identity_changes.items():
        yield f"The screener's {name} was {then or 'not given'}, and is {now or 'not given'}."
    yield (
        f"Of {seen.compared:,} compared, the replays differ from each other in {seen.unsteady:,}, "
        f"and both differ from the stored reply in {seen.differing:,}."
    )
    if seen.differing_at_most is not None and seen.verdict != "different":
        yield f"At most {seen.differing_at_most:.1%} of all stored replies differ (95% interval)."
    elif seen.shift:
        yield "Stored less fresh: {:+.3f} SD (95% interval {:+.3f} to {:+.3f}).".format(*seen.shift)
    tested = "" if seen.p_value is None else f" (p: {p_text(seen.p_value)})"
    yield f"Verdict: {seen.verdict}{tested}. {seen.reason}"


def _say(*lines: str) -> None:
    from screenaudit.cli.output import printable

    for line in lines:
        click.echo(printable(line[:LONGEST_LINE]))
