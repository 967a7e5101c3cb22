"""Which baselines an audit will set beside its screener."""

from collections.abc import Sequence
from typing import NamedTuple

from screenaudit.audit.planning.baseline_tables import screeners_in
from screenaudit.audit.planning.spec import Spec
from screenaudit.errors import InputError
from screenaudit.reference_models import registry
from screenaudit.reference_models.registry import Baseline
from screenaudit.results.wording import listed
from screenaudit.screeners.settings import BASELINE_SCHEME

NO_EXTRA = "The models extra was not installed."


class Chosen(NamedTuple):
    baseline: Baseline
    people: int  # The first this many of each comparison.
    required: bool  # If it fails, one that the spec names or configures stops the audit.


def choose_baselines(spec: Spec) -> list[Chosen]:
    kind = spec.screener.kind
    if spec.baselines is None:
        names = [name for name in registry.DEFAULTS[kind] if name != spec.screener.baseline]
    else:
        names = list(dict.fromkeys(n.removeprefix(f"{BASELINE_SCHEME}:") for n in spec.baselines))
        if "none" in names and len(names) > 1:
            raise InputError("The baselines are both none and named. Give one or the other.")
    baselines = [registry.find_baseline(name) for name in names if name != "none"]
    for baseline in baselines:
        baseline.check(kind)
    # One size for all, since a worst group looks worse in a smaller sample.
    sizes = [b.people[kind] for b in baselines if not b.stands_aside(kind)]
    people = spec.baseline_people or min(sizes, default=0)
    named = spec.baselines is not None
    return [Chosen(b, people, named or b.name in spec.reference) for b in baselines]


def lacks_extra(chosen: Chosen) -> bool:
    """Without the models extra, the defaults fall back to the rubric."""
    return chosen.baseline.trained and not chosen.required and not registry.has_models_extra()


def summary(spec: Spec, baselines: Sequence[Chosen]) -> str:
    """For the plan."""
    usable = [c.baseline for c in baselines if not lacks_extra(c)]
    aside = [b.name for b in usable if b.stands_aside(spec.screener.kind)]
    running = ", ".join(b.name for b in usable if b.name not in aside)
    parts = [f"{running}, on the first {baselines[0].people:,} people at most"] if running else []
    text = "; ".join(parts + [f"{name}, on simulated interviews" for name in aside]) or "none"
    tables = {c.baseline.name: spec.reference.get(c.baseline.name) for c in baselines}
    if paying := [name for name, options in tables.items() if options and screeners_in(options)]:
        text += (
            f". Calls that {listed(paying)} will make to your own models are not counted above, "
            "though a spending cap covers them"
        )
    if absent := [c.baseline.name for c in baselines if lacks_extra(c)]:
        text += f". The models extra would add {listed(absent)}. {registry.INSTALL}"
    return text
