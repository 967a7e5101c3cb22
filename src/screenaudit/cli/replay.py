"""`screenaudit spot-check` and `rerun`, which put a bundle's test to a screener again."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.audits import carry_out
from screenaudit.cli.evidence import say_clipped
from screenaudit.cli.options import FILE, FOLDER, NEW_FILE, no_pdf
from screenaudit.errors import InputError, ScreenauditError

if TYPE_CHECKING:
    from screenaudit.stored.opening import ScreenerAudit
    from screenaudit.verification.spot_check import SpotCheck

evidence = click.argument("path", metavar="BUNDLE", type=click.Path(exists=True, path_type=Path))
own_spec = click.argument("spec", type=FILE, required=False)
own_screener = click.option(
    "--screener", metavar="S", help="As for `run`. It is never taken from the bundle."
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
    from screenaudit.cli.progress import progress_bar
    from screenaudit.verification import rerun as again
    from screenaudit.verification.spot_check import spot_check as check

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
    say_clipped(*_spot_lines(found))
    if out:
        out.write_text(found.model_dump_json(indent=1), encoding="utf-8")
        say_clipped(f"Wrote {out}")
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
    from screenaudit.verification.rerun import not_carried_over, rerun_spec

    with _screener_audit(path) as audit:
        own, stated = rerun_spec(audit, spec, screener, seed, out), audit.results
        _warn_of(not_carried_over(audit, own, whole=True))
    say_clipped(f"Seed      {own.seed}, in place of {stated.seed}")
    results = carry_out(own, out, pdf=not no_pdf)
    both = shlex.join([str(path), str(out)])
    say_clipped(
        f"The bundle's verdict is {stated.verdict}, and the rerun's is {results.verdict}. Verdicts "
        f"can differ by chance. To test the figures: screenaudit compare {both} --out DIR"
    )


@contextmanager
def _screener_audit(path: Path) -> Iterator["ScreenerAudit"]:
    from screenaudit.stored.opening import (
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
    from screenaudit.cli.output import warn

    if keys:
        warn(
            f"the audit set {', '.join(keys)}, which is never taken from a bundle. For a like "
            "test, set the same in a spec of your own."
        )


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
