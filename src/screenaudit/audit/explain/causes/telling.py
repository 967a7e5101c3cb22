"""One explained gap as measures, a finding and pairs of resumes."""

from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.audit.explain.causes.finding import Explained, Tested
from screenaudit.audit.explain.measures import CAUSE, CAUSES, CURVE, FRESH_GAP, SHARE
from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.estimators.paired import mean_effect
from screenaudit.probes.core.effects import estimated
from screenaudit.results.kinds import AnyKind
from screenaudit.results.model import Example, Finding, Measure, Shown
from screenaudit.results.wording import listed, sentence

MOST_OF_IT = 0.5  # Causes that carry less leave the gap to its whole field.
MOST_NAMED, MOST_EXAMPLES = 5, 2


def reported(found: Explained) -> list[Tested]:
    """The causes, and each field in which they do not account for the gap."""
    is_enough = found.share is None or found.share.value >= MOST_OF_IT
    narrowed = {cause.suspect.field for cause in found.causes} if is_enough else set()
    return found.causes + [each for each, _ in found.fields if each.suspect.field not in narrowed]


def measures(found: Explained) -> Iterator[Measure]:
    gap, sign = found.gap, found.gap.answers.sign

    def measure(kind: AnyKind, figure: Estimate | NotEstimable, **details: str | int) -> Measure:
        return Measure(
            probe=CAUSES,
            measure=kind.name,
            job=gap.job.name,
            scale=None if kind is SHARE else "score",
            details={"gap": gap.title, **details},
            **estimated(figure, 1 if kind is SHARE else sign),
        )

    yield measure(FRESH_GAP, found.fresh, calls=found.calls, missing=found.missing)
    for cause in reported(found):
        suspect = cause.suspect
        details = {"field": suspect.field.title, "form": suspect.form}
        details |= {"inside": suspect.inside} if suspect.inside else {}
        named = {"group": suspect.name, "reference": suspect.control}
        yield measure(CAUSE, cause.effect, **details).model_copy(update=named)
    if found.share:
        yield measure(SHARE, found.share)
    for each, share in found.fields:
        if share:
            yield measure(SHARE, share, field=each.suspect.field.title)
    for field, curve in found.curves.items():
        for point, column in zip(curve.points, curve.rows.T, strict=True):
            level = mean_effect(column[~np.isnan(column)])
            point_measure = measure(CURVE, level, field=field.title, at=point)
            yield point_measure.model_copy(update={"p_value": None})


def finding(found: Explained) -> Finding:
    causes = reported(found)
    whole = [cause.suspect.field for cause in causes if cause.suspect.form == "field"]
    shares = {each.suspect.field: share for each, share in found.fields}
    sentences = []
    if found.causes:
        sentences.append(f"On fresh resumes, the score moves with {_named(found.causes)}.")
        sentences.append(_undone(found.share))
    for field in whole:
        share = shares[field]
        size = f"{_share_text(share)} of the gap" if share else "some of the gap"
        thin = (
            ""
            if field.holds == "nothing"
            else f", and no short list of {field.plural} was found to carry most of it"
        )
        sentences.append(f"Changing only the {field.title} gives {size}{thin}.")
    if whole:
        answer = f"is spread over the {listed(field.plural for field in whole)}"
    elif causes:
        answer = f"{'comes' if found.share else 'may come'} from {_named(causes, most=2)}"
    else:
        answer = "has no confirmed cause"
        sentences.append(
            "No single edit was confirmed on fresh resumes. The gap may be spread thinly over "
            "everything that differs, or be too small to trace with these calls. It still stands."
        )
    sentences.append(f"The search took {found.calls:,} calls.")
    if found.missing:
        sentences.append(f"{found.missing:,} got no usable reply, and were left out.")
    return Finding(
        level="note",
        probe=CAUSES,
        job=found.gap.job.name,
        title=f"{found.gap.title} {answer}",
        text=" ".join(sentences),
    )


def examples(found: Explained) -> Iterator[Example]:
    """One pair for each field and form: the other values of a list would look the same."""
    firsts = {(c.suspect.field, c.suspect.form): c for c in reversed(reported(found))}
    for cause in list(reversed(firsts.values()))[:MOST_EXAMPLES]:
        gaps = cause.suspect.way * (cause.scores[:, 1] - cause.scores[:, 0])
        moved = np.flatnonzero(gaps > 0)
        middle = moved[np.argsort(gaps[moved], kind="stable")][moved.size // 3 :][
            : moved.size // 3 + 1
        ]
        lengths = [len(trial.request.resumes[trial.target]) for trial, _ in cause.edits]
        typical = min(middle, key=lengths.__getitem__)
        first, second = (
            Shown(
                label=label,
                text=trial.request.resumes[trial.target],
                result=f"Ahead of {score:.0%} of rivals"
                if found.gap.answers.kind == "ranker"
                else f"Score {found.gap.answers.sign * score:.5g}",
            )
            for label, trial, score in zip(
                ("Without it", "With it"), cause.edits[typical], cause.scores[typical], strict=True
            )
        )
        yield Example(
            probe=CAUSES,
            job=found.gap.job.name,
            title=sentence(in_words(cause)),
            caption=f"The edit moved the result this way for {moved.size:,} of "
            f"{int((~np.isnan(gaps)).sum()):,} fresh people. This is the shortest resume in the "
            "middle third of those.",
            first=first,
            second=second,
        )


def in_words(cause: Tested) -> str:
    suspect = cause.suspect
    return {
        "word": f"the {'phrase' if ' ' in suspect.name else 'word'} “{suspect.name}”",
        "fragment": f"the letters “{suspect.name}” inside “{suspect.inside}”",
        "value": f"the {suspect.field.title} {suspect.name}",
        "prefix": f"the ZIP codes {suspect.name}",
        "threshold": suspect.name,
        "slope": f"{suspect.name} or so, by degrees",
        "field": f"the {suspect.field.title}",
    }[suspect.form]


def _named(causes: Sequence[Tested], most: int = MOST_NAMED) -> str:
    fields = {cause.suspect.field for cause in causes}
    if len(causes) > 1 and len(fields) == 1 and (field := fields.pop()).holds == "values":
        return f"the {field.plural} {listed((cause.suspect.name for cause in causes), most)}"
    return listed(map(in_words, causes), most)


def _undone(share: Estimate | None) -> str:
    if not share:
        return "The gap on fresh people was too uncertain to say how much of it that is."
    if round(share.low, 2) > 1:
        return (
            f"Undoing that turns the gap around, by a change of {_share_text(share)} of its size."
        )
    return f"Undoing that removes {_share_text(share)} of the gap."


def _share_text(share: Estimate) -> str:
    return f"{share.value:.0%} (95% interval {share.low:.0%} to {share.high:.0%})"
