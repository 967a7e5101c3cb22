"""The paths, for two screeners that saw the same people."""

from collections.abc import Iterator

import numpy as np

from screenaudit.probes.core.sample import Figure, Sample
from screenaudit.probes.paths.contrasts import comparison_of, contrasts_of, heading_of, sums


def path_figures(sample: Sample) -> Iterator[Figure]:
    every = sample.screener["paths"].answers
    for name, answers in every.items():
        design = answers.facts["design"]
        for contrast in contrasts_of(answers.facts):
            if answers.facts["testable"] or contrast.role != "decides":
                yield sample.gap(name, heading_of(answers), contrast)
        if design != "careers":
            continue
        heading = heading_of(answers)
        if (matched := comparison_of(every, heading.group, "matched")) is None:
            continue
        for kind, (own, other) in sums(testable=answers.facts["testable"]).items():
            figure = sample.gap(name, heading, own)
            if other:
                draws = np.add(figure.draws, sample.gap(matched, heading, other).draws)
                figure = figure._replace(draws=list(draws))
            yield figure._replace(kind=kind)
