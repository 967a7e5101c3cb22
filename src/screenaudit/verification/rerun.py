"""The spec for putting a stranger's audit to a screener again.

The evidence says what was asked. Only the reader says where it is sent, which programs and
models run and which files and secrets are read, so no such key is ever taken from the evidence.
"""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from screenaudit.audit.planning.plan import chosen_probes
from screenaudit.audit.planning.spec import DEFAULT_BUDGET, Spec, load_spec
from screenaudit.audit.running.resuming import SPEC
from screenaudit.errors import InputError
from screenaudit.evidence.store import STORE_FILE, Store
from screenaudit.options import OUT, Option
from screenaudit.results.model import AUDITED, Job
from screenaudit.screeners.settings import READING_KEYS, ScreenerSettings
from screenaudit.stored.opening import ScreenerAudit
from screenaudit.stored.replanning import stored_spec

SEED = Option("seed")

TAKEN = (
    *("occupations", "location", "counties", "probes", "attributes", "references", "proxies"),
    *("cutoff", "list_size", "cues", "limits", "skill", "questions"),
    *("people", "quick", "sequential", "remedies", "budget"),
)
TAKEN_OF_SCREENER = (
    *("kind", "document", "temperature", "max_tokens", "max_tokens_field", "structured_output"),
    *("split_images", *READING_KEYS),
)
# These shape the replies too, so the reader is told when the audit had one and they do not.
LEFT_TO_READER = ("photos", "resumes", "voice", "reference", "mail_domain", "phone_numbers")
LEFT_OF_SCREENER = (
    *("headers", "body", "steps", "extra_body", "base_url", "prompt", "system_prompt"),
    *("region", "project", "api_version"),
)
SIZE = {"people", "quick", "budget"}  # The reader sets all of these or none.
SEEDS = 10**9


def fresh_seed() -> int:
    """One that whoever made the evidence could not have foreseen."""
    return 1 + secrets.randbelow(SEEDS)


def readers_spec(audit: ScreenerAudit, file: Path | None, address: str | None, **keys: Any) -> Spec:
    return spec_beside(stored_spec(audit.store), file, address, **keys)


def spec_beside(audited: Spec, file: Path | None, address: str | None, **keys: Any) -> Spec:
    """The reader's own spec. Where it is silent, its screener has the audit's harmless settings."""
    stored = audited.screener
    given = {"kind": stored.kind} | ({"address": address} if address else {})
    own = load_spec(file, screener=given).screener.model_fields_set
    taken = {name: getattr(stored, name) for name in TAKEN_OF_SCREENER if name not in own}
    return load_spec(file, screener=taken | given, **keys)


def rerun_spec(
    audit: ScreenerAudit, file: Path | None, address: str | None, seed: int | None, out: Path
) -> Spec:
    """The audit's design on other people. Any postings of its own are written to `out`."""
    stored, own = stored_spec(audit.store), readers_spec(audit, file, address)
    chosen = own.model_fields_set | (SIZE if own.model_fields_set & SIZE else set())
    keys = {name: getattr(stored, name) for name in TAKEN if name not in chosen}
    if "baselines" not in chosen:
        keys["baselines"] = ("none",)
    if "budget" in keys and (stored.budget or stored.people):
        # The reader pays for the calls, and a size costs a forger nothing to state.
        most = max(DEFAULT_BUDGET, 2 * len(audit.store.replies(AUDITED)))
        keys["budget"] = min(stored.budget or most, most)
    if "probes" in keys:
        lacking = {"photo": not own.photos, "swaps": not own.resumes}
        probes = [probe.name for probe in chosen_probes(stored)]
        if not (kept := tuple(name for name in probes if not lacking.get(name))):
            raise InputError(
                "The audit tested only its auditor's own photos or resumes. Name a folder of "
                "yours in a spec, as photos or resumes."
            )
        # Naming the usual probes would add the tests that they make only when named.
        keys["probes"] = stored.probes and kept
    if seed is None:
        seed = _seed_in(out) if (out / STORE_FILE).exists() else fresh_seed()
    if seed == stored.seed:
        raise InputError(
            f"{seed} is the audit's own seed, whose resumes the screener has seen. Leave out "
            f"{SEED}, and choose a new {OUT}."
        )
    if own.postings:
        keys.pop("occupations", None)
    elif stored.postings:
        keys |= _postings(stored, audit.results.jobs, out)
    return readers_spec(audit, file, address, seed=seed, **keys)


def _postings(stored: Spec, jobs: Sequence[Job], out: Path) -> dict[str, Any]:
    names = ["job.txt", *(f"job-{number}.txt" for number in range(2, len(jobs) + 1))]
    files = [_saved(job.description, out / name) for job, name in zip(jobs, names, strict=True)]
    if stored.job:
        return {"job": files[0], "requirements": stored.requirements}
    openings = zip(stored.openings, files, strict=False)
    return {"openings": [keys.model_copy(update={"job": file}) for keys, file in openings]}


def not_carried_over(audit: ScreenerAudit, own: Spec, *, whole: bool) -> list[str]:
    """The keys that the audit set and the reader did not, of the `whole` spec or its screener."""
    stored = stored_spec(audit.store)
    names = _unset(stored.screener, own.screener, LEFT_OF_SCREENER)
    return [f"screener.{name}" for name in names] + _unset(stored, own, LEFT_TO_READER) * whole


def _unset(
    stored: Spec | ScreenerSettings, own: Spec | ScreenerSettings, names: tuple[str, ...]
) -> list[str]:
    return [name for name in names if getattr(stored, name) and not getattr(own, name)]


def _seed_in(out: Path) -> int:
    """So that the same command resumes a rerun."""
    with Store.open(out) as store:
        return int(spec["seed"]) if (spec := store.note(SPEC)) else fresh_seed()


def _saved(description: str, path: Path) -> Path:
    content = description.encode()
    if path.exists() and path.read_bytes() != content:
        raise InputError(f"{path} exists already, and holds other text. Choose another {OUT}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
