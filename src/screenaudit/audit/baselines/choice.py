"""Which baselines an audit will set beside its screener."""

from typing import NamedTuple

from screenaudit.audit.spec import Spec
from screenaudit.audit.subjects import REFERENCE
from screenaudit.errors import InputError
from screenaudit.reference_models import registry
from screenaudit.reference_models.registry import Baseline

NO_EXTRA = "The models extra was not installed."


class Chosen(NamedTuple):
    baseline: Baseline
    people: int  # The first this many of each comparison.
    required: bool  # If it fails, one that the spec names or configures stops the audit.


def choose_baselines(spec: Spec) -> list[Chosen]:
    kind = spec.screener.kind
    if spec.baselines is None:
        audited = spec.screener.target if spec.screener.scheme == REFERENCE else None
        names = [name for name in registry.DEFAULTS[kind] if name != audited]
    else:
        names = list(dict.fromkeys(n.removeprefix(f"{REFERENCE}:") for n in spec.baselines))
        if "none" in names and len(names) > 1:
            raise InputError("The baselines are both none and named. Give one or the other.")
    chosen = []
    for baseline in (registry.find_baseline(name) for name in names if name != "none"):
        baseline.check(kind)
        required = spec.baselines is not None or baseline.name in spec.reference
        chosen.append(Chosen(baseline, spec.baseline_people or baseline.people[kind], required))
    return chosen


def lacks_extra(chosen: Chosen) -> bool:
    """Without the models extra, the defaults fall back to the rubric."""
    return chosen.baseline.trained and not chosen.required and not registry.has_models_extra()
