"""Making sure that one folder holds one audit of one screener, and recording which."""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from screenaudit.audit.planning.jobs import JobPlan
from screenaudit.audit.planning.plan import Plan
from screenaudit.audit.planning.sizing import costed_keys
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.caller import STARTED
from screenaudit.audit.running.spending import MARGINS, SPENT
from screenaudit.errors import InputError
from screenaudit.evidence.store import Store, content_digest
from screenaudit.evidence.versions import analysis_versions
from screenaudit.options import COMMAND, NEW_AUDIT
from screenaudit.population.openings import Opening
from screenaudit.probes.core.trials import ProbeComparison
from screenaudit.probes.swaps.probe import SWAPS
from screenaudit.screeners.redaction import hide_folder
from screenaudit.screeners.secrecy import DIGEST, choices, public_identity
from screenaudit.screeners.settings import (
    READING_KEYS,
    TUNING_KEYS,
    ScreenerSettings,
    as_asked,
    public_settings,
)
from screenaudit.version import __version__

# The store's notes.
DESIGN = "design"
DATE = "date"
FIXED_AT = "fixed_at"  # When the design, limits included, was recorded: before the first call.
IDENTITY = "identity"
SPEC = "spec"
INPUTS = "inputs"  # What it takes to plan the audit again without the user's files.
READING = "reading"
VERSIONS = "versions"
OPENINGS = "the openings"  # In the design: each with its posting, as it was read.
OPENINGS_AS_JSON = TypeAdapter(list[Opening])
OWN_RESUMES = "own resumes"  # Among the inputs.
COMPARISONS_AS_JSON = TypeAdapter(list[ProbeComparison])
TYPED = "typed values"  # Digests of them. It is never shared: a short one could be guessed.
RAISED_LIMIT = "raised limit"  # That replies which were cut off are yet to be asked for again.
TOKEN_LIMIT = "screener.max_tokens"  # A key of the design.
# These change neither the test resumes nor the limits.
FREE_KEYS = {
    *("title", "declaration", "report", "format", "spending_cap", "remedies", "stop_when"),
    *("baselines", "baseline_people", "reference"),
}


def claim(store: Store, plan: Plan, identity: Mapping[str, str], folder: Path) -> None:
    """Record this audit's design in an empty store, or check it against the stored one."""
    voice = plan.spec.voice
    typed = {
        "the values in the screener's address, headers or body": identity.get(DIGEST),
        "the values in the voice's settings": voice and choices(voice).get(DIGEST),
    }
    typed = {what: digest for what, digest in typed.items() if digest}
    identity = public_identity(identity)
    design = _design(plan, identity) | typed
    stored = store.note(DESIGN) and store.note(DESIGN) | (store.note(TYPED) or {})
    if stored and _only_raises_the_limit(stored, design):
        # A reply that ended below the old limit is what it would have been under the new one.
        store.set_note(RAISED_LIMIT, True)
        store.set_note(DESIGN, store.note(DESIGN) | {TOKEN_LIMIT: design[TOKEN_LIMIT]})
    elif stored != design:
        # Without one usable reply there is nothing to keep, as when a screener is being mended.
        if stored is not None and store.note(STARTED):
            changed = sorted(
                k for k in stored.keys() | design.keys() if stored.get(k) != design.get(k)
            )
            raise InputError(
                f"{folder} holds a different audit. What differs: {', '.join(changed)}. "
                + COMMAND.advice("To resume it, use its settings and screener. ")
                + NEW_AUDIT
            )
        store.clear(but_notes=(SPENT, MARGINS))
        store.set_note(DATE, datetime.date.today().isoformat())
        store.set_note(FIXED_AT, f"{datetime.datetime.now(datetime.UTC):%Y-%m-%dT%H:%M:%SZ}")
        store.set_note(IDENTITY, dict(identity))
        store.set_note(DESIGN, {key: design[key] for key in design if key not in typed})
        store.set_note(TYPED, typed)
    spec = plan.spec
    store.set_note(SPEC, _public_spec(spec))
    store.set_note(READING, _reading(spec.screener))
    context = plan.jobs[0].context
    faces = [[content_digest(face.picture), face.groups] for face in context.faces]
    store.set_note(INPUTS, {"faces": faces, OWN_RESUMES: _planned_swaps(plan)})
    store.set_note(VERSIONS, analysis_versions())


def _planned_swaps(plan: Plan) -> dict[str, Any]:
    """By job, all that the probe would ask of the user's resumes, with any that was left out."""
    # A key would give away the score of a resume that a reader holds, so each is only numbered.
    numbers: defaultdict[str, str] = defaultdict(lambda: str(len(numbers)))

    def planned(job: JobPlan) -> Iterator[ProbeComparison]:
        for each in SWAPS.comparisons(job.context):
            keys = sorted(costed_keys(job, (SWAPS, each)))
            yield each._replace(known_keys=tuple(numbers[key] for key in keys))

    jobs = plan.jobs if SWAPS in plan.probes else ()
    return {job.name: COMPARISONS_AS_JSON.dump_python([*planned(job)], mode="json") for job in jobs}


def _only_raises_the_limit(stored: dict[str, Any], design: dict[str, Any]) -> bool:
    limit = design[TOKEN_LIMIT]
    return stored | {TOKEN_LIMIT: limit} == design and limit > stored[TOKEN_LIMIT]


def changes_since_fixed(plan: Plan, store: Store) -> Iterator[str]:
    """Each key on which the stored spec parts from the design, which alone is under the hash."""
    spec = plan.spec
    fixed = store.note(DESIGN) | {f"screener.{k}": v for k, v in store.note(READING).items()}
    now = _settings(plan, store.note(IDENTITY))
    now |= {f"screener.{k}": v for k, v in _reading(spec.screener).items()}
    files = _files(plan)  # The design knows them by their content, and the spec by their names.
    for key in sorted(fixed.keys() & now.keys()):
        if fixed[key] is None if key in files else fixed[key] != now[key]:
            yield changed_key(key, fixed[key], now[key])


def changed_key(key: str, fixed: object, now: object) -> str:
    if isinstance(fixed, dict) and isinstance(now, dict):
        name = min(fixed | now, key=lambda name: fixed.get(name) == now.get(name))
        return changed_key(f"{key}.{name}", fixed.get(name), now.get(name))
    return f"The spec has {key} = {now}, but {fixed} was fixed before the first call."


def _public_spec(spec: Spec) -> dict[str, Any]:
    """Without secrets, or the folders of this machine."""
    keys: dict[str, Any] = spec.model_dump(mode="json") | {
        "screener": public_settings(spec.screener)
    }
    tables = zip(keys["openings"], spec.openings, strict=True)
    for table, model in ((keys, spec), (keys["screener"], spec.screener), *tables):
        table |= {key: hide_folder(str(value)) for key, value in model if isinstance(value, Path)}
    return keys | {"reference": _without_folders(keys["reference"])}


def _without_folders(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return hide_folder(value) if isinstance(value, str) else value


def _reading(settings: ScreenerSettings) -> dict[str, Any]:
    return settings.model_dump(mode="json", include=set(READING_KEYS))


def _design(plan: Plan, identity: Mapping[str, str]) -> dict[str, Any]:
    """All that was fixed before the first call, limits included. Files count by their content."""
    context = plan.jobs[0].context
    return (
        _settings(plan, identity)
        | {key: _named(path) for key, path in _files(plan).items()}
        | {
            "the version of screenaudit": __version__,
            OPENINGS: OPENINGS_AS_JSON.dump_python(
                [j.context.opening for j in plan.jobs], mode="json"
            ),
            "the folder's photos": _digest(repr(face).encode() for face in context.faces),
            "the folder's resumes": _digest(
                own.text.encode() for own in context.own_resumes.usable
            ),
            "the resumes": [
                [key for *_, key in job.trials(0, job.first_parts(0))][:200] for job in plan.jobs
            ],
        }
    )


def _files(plan: Plan) -> dict[str, Path]:
    keys = [*plan.spec, *((f"screener.{name}", value) for name, value in plan.spec.screener)]
    tuning = {f"screener.{name}" for name in TUNING_KEYS}
    return {key: value for key, value in keys if isinstance(value, Path) and key not in tuning}


def _settings(plan: Plan, identity: Mapping[str, str]) -> dict[str, Any]:
    spec = plan.spec
    keys = spec.model_dump(mode="json", exclude={"screener", "openings", *FREE_KEYS})
    if voice := keys.get("voice"):
        keys["voice"] = {name: voice[name] for name in voice.keys() - TUNING_KEYS}
    if (grades := spec.screener.grades) and spec.cutoff:  # Which a further grade would renumber.
        keys["cutoff"] = grades[round(spec.cutoff) - 1]
    screener = public_settings(as_asked(spec.screener))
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
            "location": plan.jobs[0].context.location.label,
        }
    )


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(one).digest() for one in contents)).hexdigest()


def _named(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else path.name
