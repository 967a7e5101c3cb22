"""Which sections a report has, and in what order."""

from collections.abc import Callable
from dataclasses import replace

from screenaudit.report.documents.body import divided
from screenaudit.report.parts.blocks import Section
from screenaudit.report.parts.select import audited
from screenaudit.report.sections import (
    alternatives,
    baseline_details,
    baselines,
    causes,
    closing,
    compliance,
    cues,
    findings,
    impact,
    interview,
    must_haves,
    paths,
    position,
    recorded,
    recorded_detail,
    recorded_parts,
    regulator,
    remedies,
    replies,
    split,
    swaps,
    tiers,
    twins,
    validity,
)
from screenaudit.report.sections.generic import generic_section
from screenaudit.results.model import Results

# A builder returns None where the audit has nothing for it.
Builder = Callable[[Results], Section | None]

# The sections of each probe, in the order printed. Any other probe gets the generic section.
SCREENER_SECTIONS: dict[str, tuple[Builder, ...]] = {
    "paths": (paths.section, tiers.tiers_section, paths.pair_section),
    "sub_scores": (tiers.sub_scores_section,),
    "affected": (split.affected_section,),
    "popresume": (split.popresume_section,),
    "impact": (impact.section,),
    "validity": (validity.section,),
    "must_haves": (must_haves.section,),
    "position": (position.position_section,),
    "label": (position.label_section,),
    "length": (twins.length_section,),
    "style": (twins.style_section,),
    "cues": (cues.section,),
    "photo": (twins.photo_section,),
    "swaps": (swaps.section,),
    "interview": (interview.section,),
    "remedy": (),  # Its examples belong to the section on remedies.
    "cause": (),
    "alternative": (),
}
RECORDS_SECTIONS: dict[str, tuple[Builder, ...]] = {
    "impact": (
        recorded.tables_section,
        recorded.tests_section,
        recorded_detail.cutoffs_section,
        recorded_parts.classes_section,
        recorded_parts.quarters_section,
        recorded_detail.funnel_section,
        recorded_detail.jobs_section,
    ),
    "paths": (split.section,),
    "checks": (split.checks_section,),
    "affected": (split.affected_section,),
    "position": (position.position_section,),
    "alternative": (),
}
# Sections that belong to no one probe. They follow those that do.
COMMON_SECTIONS: tuple[Builder, ...] = (
    causes.section,
    alternatives.section,
    remedies.section,
    replies.section,
    recorded.data_section,
)


def compliance_outline(results: Results, real_parts: str = "") -> list[Section]:
    """The body, and then the appendix. `real_parts` is for a part of an engagement."""
    evidence = _evidence(results)
    shown, tables = divided(results, evidence)
    body = [
        findings.section(results),
        *shown,
        compliance.steps_section(results, real_parts),
        closing.limits_section(results),
        baselines.section(results),
    ]
    appendix = [
        compliance.law_section(results),
        findings.in_full_section(results),
        *tables,
        closing.remainder_section(results, evidence),
        closing.method_section(results),
    ]
    return [*filter(None, body), *(replace(each, in_appendix=True) for each in appendix if each)]


def regulator_outline(results: Results) -> list[Section]:
    evidence = _evidence(results)
    evidence += filter(None, [baselines.section(results), baseline_details.section(results)])
    return [
        findings.section(results),
        *filter(None, [findings.in_full_section(results)]),
        regulator.verification_section(),
        closing.method_section(results),
        regulator.estimation_section(results),
        *evidence,
        closing.limits_section(results),
        regulator.counts_section(results, evidence),
    ]


def _evidence(results: Results) -> list[Section]:
    registered = RECORDS_SECTIONS if results.source == "records" else SCREENER_SECTIONS
    probes = dict.fromkeys(
        [measure.probe for measure in audited(results)] + [e.probe for e in results.examples]
    )
    built = [
        *(build(results) for probe in registered if probe in probes for build in registered[probe]),
        *(generic_section(results, probe) for probe in probes if probe not in registered),
        *(build(results) for build in COMMON_SECTIONS),
    ]
    return [section for section in built if section is not None]
