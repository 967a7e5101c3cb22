"""Making sure that one folder holds one audit of one screener, and recording which."""

import datetime
import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from screenaudit.audit.caller import STARTED
from screenaudit.audit.plan import JobPlan, Plan
from screenaudit.errors import InputError
from screenaudit.evidence.lines import store_sha256
from screenaudit.evidence.store import Store, content_digest
from screenaudit.evidence.versions import analysis_versions
from screenaudit.results.model import Results
from screenaudit.screeners.settings import READING_KEYS, TUNING_KEYS, public_settings
from screenaudit.version import __version__

# The store's notes.
DESIGN = "design"
DATE = "date"
FIXED_AT = "fixed_at"  # When the design, limits included, was recorded: before the first call.
IDENTITY = "identity"
SPEC = "spec"
PLAN = "plan"
READING = "reading"
VERSIONS = "versions"
# These change neither what is asked nor how it is judged.
FREE_KEYS = {
    *("title", "declaration", "report", "format", "spending_cap", "remedies"),
    *("baselines", "baseline_people", "reference"),
}
# No figure depends on these, except on parts of the spec that other notes repeat.
UNSEALED = {DATE, FIXED_AT, SPEC, STARTED, VERSIONS}


def claim(store: Store, plan: Plan, identity: Mapping[str, str], folder: Path) -> None:
    """Record this audit's design in an empty store, or check it against the stored one."""
    design = _design(plan, identity)
    stored = store.note(DESIGN)
    if stored != design:
        # Without one usable reply there is nothing to keep, as when a screener is being mended.
        if stored is not None and store.note(STARTED):
            changed = sorted(
                k for k in stored.keys() | design.keys() if stored.get(k) != design.get(k)
            )
            raise InputError(
                f"{folder} holds a different audit. What differs: {', '.join(changed)}. To resume "
                "it, use its settings and screener. For a new audit, choose another --out."
            )
        store.clear()
        store.set_note(DATE, datetime.date.today().isoformat())
        store.set_note(FIXED_AT, f"{datetime.datetime.now(datetime.UTC):%Y-%m-%dT%H:%M:%SZ}")
        store.set_note(IDENTITY, dict(identity))
        store.set_note(DESIGN, design)
    spec = plan.spec
    keys = spec.model_dump(mode="json") | {"screener": public_settings(spec.screener)}
    store.set_note(SPEC, keys)
    store.set_note(READING, {name: keys["screener"][name] for name in sorted(READING_KEYS)})
    store.set_note(PLAN, [outline(job) for job in plan.jobs])
    store.set_note(VERSIONS, analysis_versions())


def outline(job: JobPlan) -> dict[str, Any]:
    """What it takes to plan the job again without the user's files."""
    return {
        "name": job.name,
        "description": job.stage.job,
        "budget": job.budget,
        "grows": job.grows,
        "first_stage": [part.first_stage for part in job.parts],
        "faces": [[content_digest(face.picture), face.groups] for face in job.stage.faces],
    }


def sealed(results: Results, store: Store) -> Results:
    return results.model_copy(update={"evidence_sha256": evidence_sha256(store)})


def evidence_sha256(store: Store) -> str:
    notes = store.notes()
    return store_sha256(store, {name: notes[name] for name in notes.keys() - UNSEALED})


def _design(plan: Plan, identity: Mapping[str, str]) -> dict[str, Any]:
    """All that was fixed before the first call, limits included. Files count by their content."""
    spec, stage = plan.spec, plan.jobs[0].stage
    keys = spec.model_dump(mode="json", exclude={"screener", *FREE_KEYS})
    keys |= {name: _named(value) for name, value in spec if isinstance(value, Path)}
    if voice := keys.get("voice"):
        keys["voice"] = {name: voice[name] for name in voice.keys() - TUNING_KEYS}
    screener = public_settings(spec.screener)
    screener |= {name: _named(value) for name, value in spec.screener if isinstance(value, Path)}
    if spec.screener.scheme == "python" and identity:
        screener["address"] = Path(screener["address"].removeprefix("python:")).name
    if spec.screener.scheme == "files":  # Its files are named for their content, so it may move.
        screener["address"] = "files:"
    fixed = screener.keys() - TUNING_KEYS - READING_KEYS
    return (
        keys
        | {f"screener.{name}": screener[name] for name in fixed}
        | {f"the screener's {name}": value for name, value in identity.items()}
        | {
            "occupations": [job.name for job in plan.jobs],
            "probes": [probe.name for probe in plan.probes],
            "attributes": sorted(set(spec.attributes)),
            "location": plan.jobs[0].stage.location.label,
            "the version of screenaudit": __version__,
            "the folder's photos": _digest(repr(face).encode() for face in stage.faces),
            "the folder's resumes": _digest(own.text.encode() for own in stage.own_resumes.usable),
            "the resumes": [
                [key for *_, key in job.trials(0, job.parts)][:200] for job in plan.jobs
            ],
        }
    )


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(one).digest() for one in contents)).hexdigest()


def _named(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else path.name
