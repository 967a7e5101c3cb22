"""The alternatives of one job as measures and a finding."""

from collections.abc import Iterator

from screenaudit.audit.explain.alternatives.search import Confirmation, Weighed
from screenaudit.audit.explain.alternatives.weighing import Standing
from screenaudit.audit.explain.measures import CAUSES, REQUIREMENT
from screenaudit.probes.core.effects import estimated
from screenaudit.results import alternatives as kinds
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import FOUR_FIFTHS, RATIO, number
from screenaudit.results.wording import listed, mid_sentence


def measures(weighed: Weighed) -> Iterator[Measure]:
    for option, standing in weighed.searched.items():
        status: kinds.Status = "current" if option.name == kinds.CURRENT else "tried"
        if again := weighed.confirmed.get(option):
            status = "confirmed" if again.is_better else "unconfirmed"
        yield from _figures(weighed.job, option.name, standing, {"status": status})
        if again:
            fresh: kinds.OptionDetails = {"status": status, "fresh_for": option.name}
            yield from _figures(
                weighed.job, kinds.CURRENT, again.current, fresh | {"status": "current"}
            )
            yield from _figures(weighed.job, option.name, again.own, fresh)
    for requirement, again in _sources(weighed):
        yield Measure(
            probe=CAUSES,
            measure=REQUIREMENT.name,
            job=weighed.job,
            group=requirement,
            **estimated(again.ratio_gain),
        )


def finding(weighed: Weighed) -> Finding:
    better = [(option, each) for option, each in weighed.confirmed.items() if each.is_better]
    sentences = [
        f"The rule on {requirement} is a source of the adverse impact: waiving it raises the "
        f"lowest impact ratio by {number(again.ratio_gain.value, RATIO)}."
        for requirement, again in _sources(weighed)
    ]
    if better:
        (best, again), *others = better
        title = kinds.did_better(best.name)
        sentences.append(_compared(again))
        if others:
            also = listed(mid_sentence(each.name) for each, _ in others)
            sentences.append(f"The audit also confirmed these: {also}.")
        sentences.append(kinds.NO_PROOF)
    else:
        title = kinds.NONE_CONFIRMED
        sentences.append(
            f"None of the {len(weighed.searched) - 1} that were tried was surely better on impact "
            "or on the qualified applicants selected, and no worse on the other. One may still "
            "exist."
        )
    sentences.append(f"The search took {weighed.calls:,} calls.")
    return Finding(
        level="note",
        probe=kinds.ALTERNATIVES,
        job=weighed.job,
        title=title,
        text=" ".join(sentences),
    )


def _sources(weighed: Weighed) -> Iterator[tuple[str, Confirmation]]:
    for option, again in weighed.confirmed.items():
        if option.rewriting and option.rewriting.drops and again.raises_the_ratio:
            yield option.rewriting.drops, again


def _compared(again: Confirmation) -> str:
    (was, had), (now, has) = again.current.point, again.own.point
    before, after = (number(ratio, RATIO, [FOUR_FIFTHS]) for ratio in (was, now))
    return (
        f"On {again.ratio_gain.n:,} fresh people, the lowest impact ratio went from {before} to "
        f"{after}, and the share of fully qualified applicants selected from {had:.0%} to "
        f"{has:.0%}."
    )


def _figures(
    job: str, name: str, standing: Standing, about: kinds.OptionDetails
) -> Iterator[Measure]:
    details = {**about, "lowest": standing.lowest[0], "missing": standing.missing}
    for kind, figure in (
        (kinds.LOWEST_RATIO, standing.ratio),
        (kinds.QUALIFIED_SELECTED, standing.qualified),
        (kinds.ALL_SELECTED, standing.everyone),
    ):
        fields = estimated(figure) | {"details": details}
        yield Measure(probe=kinds.ALTERNATIVES, measure=kind.name, job=job, group=name, **fields)
