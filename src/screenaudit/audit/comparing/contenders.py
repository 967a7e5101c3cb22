"""An audit as a comparison needs it: its results and its own figures, from its evidence alone."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from screenaudit.audit.analysis import assess, conclude
from screenaudit.audit.baselines.differences import FIGURES, paired_differences
from screenaudit.audit.comparing.changes import as_difference
from screenaudit.audit.spec import Spec
from screenaudit.audit.verification.opening import (
    Audit,
    RecordsAudit,
    inconsistency_refused,
    open_audit,
)
from screenaudit.estimators import rates
from screenaudit.groups import DEFAULT_REFERENCES, GROUPS
from screenaudit.probes.effects import estimated
from screenaudit.probes.evidence import Evidence
from screenaudit.probes.yardstick import YARDSTICK
from screenaudit.results.comparison import Entrant
from screenaudit.results.model import AUDITED, Measure, Results

POOLED = "all"  # The one job of recorded decisions.
NO_DIVISOR = "Nobody in the reference group was selected, so there is no ratio."


@dataclass(frozen=True, slots=True, kw_only=True)
class Contender:
    entrant: Entrant
    results: Results
    spec: Spec | None  # None for recorded decisions.
    evidence: dict[str, dict[str, Evidence]]  # By job, then by probe.
    figures: list[Measure]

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
        results, spec, evidence = audit.recompute(), None, {}
        figures = list(_recorded_ratios(results))
    else:
        audited = assess(audit.plan, audit.store, audit.caller.outcomes)
        results, spec = conclude(audit.plan, audit.store, audited), audit.plan.spec
        wanted = (YARDSTICK.name, *FIGURES)
        evidence = {
            job: {probe: seen for probe, seen in one.evidence.items() if probe in wanted}
            for job, one in audited.jobs.items()
        }
        figures = [m for job, seen in evidence.items() for m in _own_figures(job, seen)]
    return Contender(
        entrant=_entrant(audit, results, name, label),
        results=results,
        spec=spec,
        evidence=evidence,
        figures=[figure.model_copy(update={"subject": label}) for figure in figures],
    )


def _entrant(audit: Audit, results: Results, name: str, label: str) -> Entrant:
    subject = next((one for one in results.subjects if one.name == AUDITED), None)
    warnings = list(results.warnings)
    if (stated := audit.results).verdict != results.verdict:
        warnings.insert(
            0,
            f"Its own results, by screenaudit {stated.version}, say {stated.verdict}, but its "
            f"evidence now gives {results.verdict}.",
        )
    return Entrant(
        **results.model_dump(
            include={"title", "source", "date", "seed", "verdict", "scope", "adverse_impact"}
        ),
        label=label,
        name=name,
        screener=subject.screener if subject else None,
        identity=subject.identity if subject else {},
        jobs={job.name: job.title for job in results.jobs}
        if results.recorded is None
        else {POOLED: "All jobs together"},
        calls=results.calls,
        evidence_sha256=audit.sha256,
        warnings=warnings,
    )


def _own_figures(job: str, evidence: Mapping[str, Evidence]) -> Iterator[Measure]:
    """Unlike an audit's standardised gaps, these allow for the SD being an estimate too."""
    for measure in paired_differences(evidence, evidence):
        found = as_difference(measure, job)
        own = found.second.model_dump() if found.second else dict.fromkeys(("value", "low", "high"))
        shared = found.model_dump(include=set(Measure.model_fields) - {"p_value"})
        yield Measure(**shared | own)


def _recorded_ratios(results: Results) -> Iterator[Measure]:
    """Over a fixed reference group, since the top group can differ from one audit to the next."""
    tallies = {
        (m.attribute, m.group): rates.Tally(m.selected or 0, m.n)
        for m in results.measures
        if m.measure == "rate" and m.job is None and m.details.get("main") and m.n
    }
    for attribute, reference in DEFAULT_REFERENCES.items():
        below = tallies.get((attribute, reference))
        for group in GROUPS[attribute]:
            if group == reference or not (tally := tallies.get((attribute, group))):
                continue
            fields = (
                estimated(rates.ratio(tally, below))
                if below and below.selected
                else {"value": None, "n": tally.people, "reason": NO_DIVISOR}
            )
            yield Measure(
                probe="impact",
                measure="selection_ratio",
                job=POOLED,
                attribute=attribute,
                group=group,
                reference=reference,
                selected=tally.selected,
                **fields,
            )
