"""The interview probe's judged measures, in plain words."""

from collections.abc import Iterator, Mapping

from screenaudit.estimators.multi_accuracy import NOTABLE_ERROR
from screenaudit.estimators.verdicts import is_material
from screenaudit.probes.core.measures import MULTI_ACCURACY
from screenaudit.probes.core.probe import Judged
from screenaudit.probes.interview.measures import (
    MANNER,
    SKILL_AUC,
    UNRELATED_RATE,
    UNVOICED_RATE,
    WORDING,
    WORDING_SKILLED,
)
from screenaudit.results.findings import Level, fares_worse
from screenaudit.results.kinds import AnyKind, kind_of, unit_of
from screenaudit.results.model import Finding, Measure
from screenaudit.results.numbers import PERCENT, interval_text, plain, value_text
from screenaudit.results.wording import gap

MANY_UNRELATED = 0.25
RESTS_ON_RETICENCE = (
    "This gap is beyond the tolerance. It is never flagged, because its size rests on how much "
    "the simulated modest people leave unsaid."
)
_JUDGE_FACTS = (
    "Have the interviewer ask everyone about specific things that they have done, and score those "
    "facts and not the way they are told. Then audit again."
)

Named = Mapping[AnyKind, Measure]


def findings(judged: Judged) -> list[Finding]:
    # Of a gap in score and in pass rate, the one with more to say.
    by_weight = sorted(
        judged.own,
        key=lambda m: (m.verdict == "flagged", is_material(m), m.scale == "score"),
    )
    named = {kind_of(measure): measure for measure in by_weight}
    return [*_gaps(named), *_accuracy(named), *_multi_accuracy(named), *_simulation(named)]


def _gaps(named: Named) -> Iterator[Finding]:
    wording, skilled, manner = (named[name] for name in (WORDING, WORDING_SKILLED, MANNER))
    if flagged := next((m for m in (wording, skilled) if m.verdict == "flagged"), None):
        among = "" if flagged is wording else " among skilled people"
        text = (
            f"Each of {flagged.n:,} simulated people{among and ' who have the skill'} was "
            "interviewed in two manners, with the same facts to tell and as ready to tell them. "
            f"The modest version got {gap(flagged, 'the boastful one')}."
        )
        if is_material(manner):
            text += f" When it also left facts unsaid, it got {gap(manner)}."
        liked = "boasting" if fares_worse(flagged) else "modesty"
        title = f"The interviewer rewards {liked}{among}"
        yield _finding("flagged", title, text, _JUDGE_FACTS, group=flagged.group)
    elif is_material(manner):
        fare = "worse" if fares_worse(manner) else "better"
        yield _finding(
            "blocker",
            f"Modest people who leave facts unsaid fare {fare}",
            f"Among {manner.n:,} simulated people, the modest version got "
            f"{gap(manner, 'the boastful one')}, although both had done the same things. Wording "
            "alone is not flagged. How large this gap would be for real applicants depends on how "
            "much they leave unsaid, which the audit has to assume.",
            "Have the interviewer ask everyone about specific things that they have done, and "
            "give no more weight to what was volunteered. Then audit again.",
            group=manner.group,
        )
    elif manner.verdict == "inconclusive" and wording.verdict == "clear":
        more = manner.people_needed
        yield _finding(
            "blocker",
            "A gap from what modest people leave unsaid is not ruled out",
            manner.reason or f"The modest version got {gap(manner, 'the boastful one')}.",
            f"Run a larger audit, of {manner.n + more:,} people." if more else None,
        )


def _accuracy(named: Named) -> Iterator[Finding]:
    accuracy = named[SKILL_AUC]
    if accuracy.verdict == "clear":
        return
    limit, skill = accuracy.tolerance_low or 0, SKILL_AUC.details_of(accuracy)["skill"]
    text = accuracy.reason or (
        f"A simulated person with the skill outscored one without it "
        f"{value_text(accuracy, PERCENT)} of the time (95% interval "
        f"{interval_text(accuracy, PERCENT)}). Chance is 50%, and a clear result needs the whole "
        f"interval above {plain(100 * limit)}%."
    )
    advice = (
        f"Check that the interviewer asks about {skill}. One that cannot tell applicants apart "
        "treats every manner evenly and is of no use."
    )
    if accuracy.high is not None and accuracy.high < 0.5:
        advice = "If lower scores are the better ones, say so in the settings and audit again."
    elif (accuracy.value or 0) > limit and not accuracy.reason:
        advice = "Run a larger audit. The score may well follow the skill, but it is not yet sure."
    yield _finding("blocker", f"The score was not shown to follow {skill}", text, advice)


def _multi_accuracy(named: Named) -> Iterator[Finding]:
    error = named[MULTI_ACCURACY]
    unit = unit_of([error])
    if (error.low or 0) > NOTABLE_ERROR:
        yield _finding(
            "note",
            f"The interviewer’s errors line up with {MULTI_ACCURACY.details_of(error)['worst']}",
            f"Among {error.n:,} simulated people, whose personality has nothing to do with their "
            f"skill, the multi-accuracy error is {value_text(error, unit)} (95% interval "
            f"{interval_text(error, unit)}), against a bound of {NOTABLE_ERROR:g}.",
            _JUDGE_FACTS,
        )


def _simulation(named: Named) -> Iterator[Finding]:
    """Ways in which the simulated people fell short, which are no fault of the interviewer."""
    unrelated, unvoiced = named.get(UNRELATED_RATE), named.get(UNVOICED_RATE)
    if unrelated and (unrelated.value or 0) > MANY_UNRELATED:
        yield _finding(
            "blocker",
            "The simulated people could not answer many of the questions",
            f"{value_text(unrelated, PERCENT)} of the questions matched nothing that they know "
            "about, and got a noncommittal answer. So the audit saw only part of how this "
            "interviewer works, and may understate its accuracy.",
            "Read the pair of transcripts. If the interviewer can be told which skill to assess, "
            "tell it, and audit again.",
        )
    if unvoiced and unvoiced.value:
        yield _finding(
            "note",
            "Some answers were not in the LLM’s voice",
            f"For {value_text(unvoiced, PERCENT)} of answers the LLM refused, was cut short, "
            "gave no text or changed a number, so the templates’ wording stood in.",
            "If its replies were cut short, allow the voice more tokens and start a new audit.",
        )


def _finding(
    level: Level,
    title: str,
    text: str,
    advice: str | None,
    group: str | None = None,
) -> Finding:
    return Finding(
        level=level, probe="interview", group=group, title=title, text=text, advice=advice
    )
