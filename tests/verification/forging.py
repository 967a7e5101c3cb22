"""Making bundles, and altering them as a signer who knows the format could."""

import hashlib
import json
import zipfile
from contextlib import ExitStack

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from screenaudit.audit.running.resuming import OPENINGS
from screenaudit.evidence.archive import Archive
from screenaudit.evidence.lines import reply_check
from screenaudit.report.documents.checking import reports_in
from screenaudit.results.files import results_bytes
from screenaudit.stored.opening import open_audit, read_bundle
from screenaudit.stored.packing import write_bundle
from screenaudit.verification.verify import verify

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
PUBLIC = KEY.public_key()


class Files(dict):
    def __repr__(self):  # Hypothesis prints its arguments.
        return f"Files({list(self)})"


def bundled(folder):
    path = folder.with_suffix(".zip")
    with open_audit(folder) as audit:
        write_bundle(audit, path, reports=reports_in(folder, audit.results), key=KEY)
    return path


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return Files({name: archive.read(name) for name in archive.namelist()})


def packed(files, path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def resigned(files, path):
    """With a manifest and a signature that match."""
    manifest = json.loads(files["manifest.json"])
    listed = [name for name in files if not name.startswith("manifest.")]
    manifest["files"] = {name: hashlib.sha256(files[name]).hexdigest() for name in listed}
    signed = json.dumps(manifest).encode()
    return packed(files | {"manifest.json": signed, "manifest.sig": KEY.sign(signed)}, path)


def rehashed(files, path, *, recomputed=False):
    """With every hash redone: each reply's, the evidence's and the manifest's."""
    if "replies.jsonl" in files:
        replies = lines(files, "replies.jsonl")
        for reply in replies:
            reply["check"] = reply_check(list(reply.values())[:-1])
        files = with_lines(files, "replies.jsonl", replies)
    with Archive.open(resigned(files, path)) as archive, ExitStack() as stack:
        audit = read_bundle(archive, stack, lambda _: None)
        update = {"evidence_sha256": audit.sha256}
        results = (audit.recompute() if recomputed else audit.results).model_copy(update=update)
    return resigned(files | {"results.json": results_bytes(results)}, path)


def lines(files, name):
    return [json.loads(line) for line in files[name].splitlines()]


def with_lines(files, name, rows):
    return files | {name: b"".join(json.dumps(row).encode() + b"\n" for row in rows)}


def with_json(files, name, content):
    return files | {name: json.dumps(content).encode()}


def with_spec(files, spec):
    """And with a design that pins none of it but the openings."""
    notes = json.loads(files["notes.json"])
    notes["design"] = {OPENINGS: notes["design"][OPENINGS]}
    return with_json(with_json(files, "spec.json", spec), "notes.json", notes)


def claiming(files, **versions):
    """That it was made with these versions."""
    notes, results, manifest = (
        json.loads(files[f"{name}.json"]) for name in ("notes", "results", "manifest")
    )
    notes["versions"] |= versions
    results["version"] = manifest["made_with"]["screenaudit"] = notes["versions"]["screenaudit"]
    for name, content in (("notes", notes), ("results", results), ("manifest", manifest)):
        files = with_json(files, f"{name}.json", content)
    return files


def failures(path, **options):
    """The problems of each check that failed."""
    checks = verify(path, key=PUBLIC, **options).checks
    return {check.name: "\n".join(check.problems) for check in checks if check.problems}
