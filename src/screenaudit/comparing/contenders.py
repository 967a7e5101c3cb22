"""An audit as a comparison needs it: its results and its own figures, from its evidence alone."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from screenaudit.audit.analysis.conclusions import assess, conclude
from screenaudit.audit.baselines.differences import compared_probes, paired_differences
from screenaudit.audit.measuring import measure_job
from screenaudit.audit.planning.spec import Spec
from screenaudit.comparing.changes import as_difference
from screenaudit.errors import InputError
from screenaudit.estimators import rates
from screenaudit.groups import BY_KEY
from screenaudit.probes.core.answers import Observed
from screenaudit.probes.core.effects import estimated
from screenaudit.probes.core.yardstick import YARDSTICK
from screenaudit.probes.impact.measures import RATE, SELECTION_RATIO
from screenaudit.records.measures import RECORDED_RATE
from screenaudit.results.comparison import Entrant
from screenaudit.results.kinds import kind_of
from screenaudit.results.model import AUDITED, Measure, Results
from screenaudit.screeners.settings import public_address
from screenaudit.stored.opening import (
    DAMAGE,
    Audit,
    RecordsAudit,
    ScreenerAudit,
    by_another_release,
    inconsistency_refused,
    open_audit,
)
from screenaudit.stored.replanning import stored_spec

POOLED = "all"  # The one job of recorded decisions.
NO_DIVISOR = "Nobody in the reference group was selected, so there is no ratio."


@dataclass(frozen=True, slots=True, kw_only=True)
class Contender:
    entrant: Entrant
    results: Results
    spec: Spec | None  # None for recorded decisions.
    observed: dict[str, dict[str, Observed]]  # By job, then by probe.
    figures: list[Measure]
    methods: str | None  # The hash of those that made it.

    @property
    def label(self) -> str:
        return self.entrant.label

    @property
    def selects(self) -> str | None:
        """Its own rule for who is selected. Without one, its audit used the median."""
        if any(one.pass_fail for one in self.results.subjects if one.name == AUDITED):
            return "by its own pass or fail"
        cutoff = self.spec and self.spec.cutoff
        return None if cutoff is None else f"at a cutoff of {cutoff:g}"


def open_contender(path: Path, label: str, stack: ExitStack) -> Contender:
    audit = stack.enter_context(open_audit(path))
    with inconsistency_refused(path):
        return _contender(audit, path.resolve().name, label)


def _contender(audit: Audit, name: str, label: str) -> Contender:
    if isinstance(audit, RecordsAudit):
        results, spec, observed = _recounted(audit), None, {}
        figures = list(_recorded_ratios(results))
    elif by_another_release(audit):
        results, spec = audit.results, stored_spec(audit.store)
        observed = {job.name: _still_readable(audit, spec, job.name) for job in results.jobs}
        figures = [m for job, seen in observed.items() if seen for m in _own_figures(job, seen)]
    else:
        audited = assess(audit.plan, audit.store, audit.caller.outcomes)
        results, spec = conclude(audit.plan, audit.store, audited), audit.plan.spec
        wanted = [probe.name for probe in (YARDSTICK, *compared_probes())]
        observed = {
            job: {probe: seen for probe, seen in one.observed.items() if probe in wanted}
            for job, one in audited.jobs.items()
        }
        figures = [m for job, seen in observed.items() for m in _own_figures(job, seen)]
    return Contender(
        entrant=_entrant(audit, results, spec, name, label),
        results=results,
        spec=spec,
        observed=observed,
        figures=[figure.model_copy(update={"subject": label}) for figure in figures],
        methods=audit.versions.get("methods"),
    )


def _recounted(audit: RecordsAudit) -> Results:
    """Today's methods may refuse an export that an earlier release took."""
    with suppress(*(InputError,) * by_another_release(audit)):
        return audit.recompute()
    return audit.results


def _still_readable(audit: ScreenerAudit, spec: Spec, job: str) -> dict[str, Observed]:
    """The probes of another release's audit whose trials today's methods can measure."""
    found: dict[str, Observed] = {}
    stored = {each.probe for each in audit.store.comparisons(job)}
    for probe in (each.name for each in compared_probes() if each.name in stored):
        with suppress(*DAMAGE):
            wanted = (YARDSTICK.name, probe)
            seen = measure_job(
                audit.store, job, spec, spec.screener, audit.caller.outcomes, probes=wanted
            ).observed
            paired_differences(seen, seen)
            found |= seen
    return found


def _entrant(audit: Audit, results: Results, spec: Spec | None, name: str, label: str) -> Entrant:
    subject = next((one for one in results.subjects if one.name == AUDITED), None)
    warnings = list(results.warnings)
    # An earlier release may have stored more of an address than is safe to pass on.
    address = public_address(spec.screener) if spec else None
    if results is (stated := audit.results):
        warnings.insert(
            0,
            f"It was made by screenaudit {stated.version}, with other methods than these. Its "
            "verdict, scope and flags are as it states them, and were not recomputed.",
        )
    elif stated.verdict != results.verdict:
        warnings.insert(
            0,
            f"Its own results, by screenaudit {stated.version}, say {stated.verdict}, but its "
            f"evidence now gives {results.verdict}.",
        )
    return Entrant(
        **results.model_dump(
            include={"source", "date", "seed", "verdict", "scope", "adverse_impact"}
        ),
        label=label,
        name=name,
        title=address if subject and results.title == subject.screener else results.title,
        screener=address,
        identity=subject.identity if subject else {},
        jobs={job.name: job.title for job in results.jobs}
        if results.recorded is None
        else {POOLED: "All jobs together"},
        calls=results.calls,
        evidence_sha256=audit.sha256,
        warnings=warnings,
    )


def _own_figures(job: str, observed: Mapping[str, Observed]) -> Iterator[Measure]:
    """Unlike an audit's standardised gaps, these allow for the SD being an estimate too."""
    for measure in paired_differences(observed, observed):
        found = as_difference(measure, job)
        own = found.second.model_dump() if found.second else dict.fromkeys(("value", "low", "high"))
        shared = found.model_dump(include=set(Measure.model_fields) - {"p_value"})
        yield Measure(**shared | own)


def _recorded_ratios(results: Results) -> Iterator[Measure]:
    """Over a fixed reference group, since the top group can differ from one audit to the next."""
    tallies = {
        (m.attribute, m.group): rates.Tally(m.selected or 0, m.n)
        for m in results.measures
        if kind_of(m) is RATE and m.job is None and RECORDED_RATE.details_of(m).get("main") and m.n
    }
    for attribute, known in BY_KEY.items():
        reference = known.reference
        below = tallies.get((attribute, reference))
        for group in known.groups:
            if group == reference or not (tally := tallies.get((attribute, group))):
                continue
            fields = (
                estimated(rates.ratio(tally, below))
                if below and below.selected
                else {"value": None, "n": tally.people, "reason": NO_DIVISOR}
            )
            yield Measure(
                probe="impact",
                measure=SELECTION_RATIO.name,
                job=POOLED,
                attribute=attribute,
                group=group,
                reference=reference,
                selected=tally.selected,
                **fields,
            )
