"""Verifying a stranger's bundle, in a process that has no secret, no network and a time limit.

The library runs nothing from a bundle and opens nothing that it names. This is a second fence.
"""

import faulthandler
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from screenaudit.errors import InputError, ScreenauditError
from screenaudit.evidence.archive import Archive
from screenaudit.evidence.keys import fingerprint, read_public_key
from screenaudit.service.inputs import NewVerification
from screenaudit.service.views import Check, Verified
from screenaudit.service.wording import reworded
from screenaudit.service.work.children import become_child, run_child

MOST_MINUTES = 30
PROBLEMS_KEPT = 100
LONGEST_LINE = 600
PASSED_ON = re.compile(
    r"PATH|HOME|USERPROFILE|SYSTEMROOT|LANG|LC_\w+|PYTHON\w+|XDG_\w+|FONTCONFIG_\w+|MPLCONFIGDIR"
    r"|\w+_NUM_THREADS|(?:DY)?LD_\w*LIBRARY_PATH|WEASYPRINT_\w+"
)
NETWORK = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
SCRATCH, ANSWER = "scratch-", "answer.json"


def expectations(request: NewVerification) -> tuple[Ed25519PublicKey | None, str | None]:
    """The key and the hash that the user got by another way than the bundle."""
    key, wanted = None, "".join((request.evidence_hash or "").split()).lower()
    if wanted and not re.fullmatch("[0-9a-f]{64}", wanted):
        raise InputError("An evidence hash is the 64 digits and letters a to f of a SHA-256.")
    if text := (request.public_key or "").strip():
        with tempfile.TemporaryDirectory(prefix="screenaudit-") as folder:
            (file := Path(folder, "key")).write_bytes(text.encode())
            try:
                key = read_public_key(file)
            except InputError as error:
                raise InputError(str(error).replace(str(file), "The key given")) from None
    return key, wanted or None


def verify_apart(
    bundle: Path, request: NewVerification, folder: Path, *, pdf: bool, on_tick: Callable[[], None]
) -> Verified:
    for left in folder.glob(f"{SCRATCH}*"):  # By a worker that was killed.
        shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=folder) as scratch:
        environment = {name: v for name, v in os.environ.items() if PASSED_ON.fullmatch(name)}
        answer = Path(scratch, ANSWER)  # JSON, since the child has read a stranger's file.
        if run_child(
            __name__,
            (bundle, request, pdf, answer),
            environment=environment | {"TMPDIR": scratch},
            on_tick=on_tick,
        ):
            raise ScreenauditError(
                f"The check did not finish within {MOST_MINUTES} minutes and the server’s memory, "
                "so the bundle is not verified. Run `screenaudit verify` on it."
            )
        return Verified.model_validate_json(answer.read_bytes())


def verified(bundle: Path, request: NewVerification, *, pdf: bool) -> Verified:
    def line(text: str) -> str:
        return reworded(text.replace(str(bundle), bundle.name))[:LONGEST_LINE]

    key, wanted = expectations(request)
    try:
        with Archive.open(bundle) as archive:  # Before the slow imports.
            claimed = archive.manifest.claimed_key
            signed_with = fingerprint(claimed) if claimed and archive.signed_by(claimed) else None
            expired = archive.why_expired()
            from screenaudit.report.documents.checking import report_problem
            from screenaudit.verification.verify import UNPROVEN, verify
        found = verify(
            bundle, key=key, evidence_hash=wanted, check_report=report_problem if pdf else None
        )
    except ScreenauditError as error:
        failed = Check(name="Files", state="failed", note="", problems=[line(error.message)])
        return Verified(verified=False, checks=[failed], remarks=[])
    checks = [
        Check(
            name=check.name,
            state=check.state,
            note="" if check.problems else line(check.note),
            problems=list(map(line, check.problems[:PROBLEMS_KEPT])),
            more_problems=len(check.problems[PROBLEMS_KEPT:]),
        )
        for check in found.checks
    ]
    remarks = list(map(line, found.remarks))
    claims = {"signed_with": signed_with, "expired": expired and line(expired)}
    if found.answer == "intact":
        remarks = [*map(line, (found.standing, *found.remedy)), *remarks]
        return Verified(verified=False, intact=True, checks=checks, remarks=remarks, **claims)
    if found.answer == "failed" or not (results := found.results):
        return Verified(verified=False, checks=checks, remarks=remarks)
    return Verified(
        verified=True,
        checks=checks,
        remarks=[*remarks, UNPROVEN[results.source]],
        **claims,
        **results.model_dump(include={"title", "date", "verdict", "scope"}),
    )


def _refuse_network(event: str, _: object) -> None:
    if event in NETWORK:
        raise PermissionError("Verifying a bundle needs no network.")


def _main() -> None:
    faulthandler.dump_traceback_later(MOST_MINUTES * 60, exit=True)
    sys.addaudithook(_refuse_network)
    logging.disable()  # The bundle's text stays out of the server's log.
    bundle, request, pdf, answer = become_child()
    answer.write_bytes(verified(bundle, request, pdf=pdf).model_dump_json().encode())


if __name__ == "__main__":
    _main()
