"""The paths, for two screeners that saw the same people."""

from collections.abc import Iterator

import numpy as np

from screenaudit.causal.kinds import BUSINESS, DIRECT, INDIRECT, REDLINING, TOTAL, UNJUSTIFIED
from screenaudit.probes.core.sample import Figure, Sample
from screenaudit.probes.paths.contrasts import ON_ORDINARY_RESUMES, contrasts_of, heading_of
from screenaudit.results.kinds import AnyKind

# Each from two others, where no one comparison has all its resumes: (first, sign, second).
DERIVED: list[tuple[AnyKind, AnyKind, int, AnyKind]] = [
    (DIRECT, UNJUSTIFIED, -1, REDLINING),
    (INDIRECT, BUSINESS, 1, REDLINING),
    (TOTAL, INDIRECT, 1, DIRECT),
]


def path_figures(sample: Sample) -> Iterator[Figure]:
    groups: dict[object, dict[AnyKind, Figure]] = {}
    for name, answers in sample.screener["paths"].answers.items():
        facts, contrasts = answers.facts, list(contrasts_of(answers.facts))
        if facts["design"] == "careers" and not facts["testable"]:
            contrasts.append(ON_ORDINARY_RESUMES)
        for contrast in contrasts:
            if facts["testable"] or contrast.kind not in (REDLINING, UNJUSTIFIED):
                figure = sample.gap(name, heading_of(answers), contrast)
                groups.setdefault(facts["group"], {})[contrast.kind] = figure
    for found in groups.values():
        for kind, first, sign, second in DERIVED:
            if kind not in found and first in found and second in found:
                draws = np.array(found[first].draws) + sign * np.array(found[second].draws)
                fewer = min(found[first], found[second], key=lambda figure: figure.used.size)
                found[kind] = fewer._replace(kind=kind, draws=list(draws))
        yield from found.values()
