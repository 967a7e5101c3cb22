"""What a reader should know about the replies before trusting the figures."""

from collections import Counter
from collections.abc import Mapping

from screenaudit.audit.analysis.cut_prompts import ceiling_warnings
from screenaudit.audit.planning.spec import Spec
from screenaudit.evidence.store import Store
from screenaudit.exchange import Outcome
from screenaudit.probes.core.answers import Yardstick
from screenaudit.results.model import AUDITED
from screenaudit.results.numbers import PERCENT, number, plain

LONGEST_CAUSE = 300  # Characters.
EXTREME_RATE = 0.05


def reply_warnings(store: Store, spec: Spec, outcomes: Mapping[str, Outcome]) -> list[str]:
    total = len(outcomes)
    warnings = []
    for status in ("refused", "truncated", "unparsed", "failed"):
        causes = Counter(o.problem or "" for o in outcomes.values() if o.status == status)
        if causes:
            cause = min(causes, key=lambda text: (-causes[text], text))[:LONGEST_CAUSE]
            is_private = spec.resumes and status != "truncated"  # It may quote a real resume.
            example = "They are in evidence.sqlite." if is_private else f"For example: {cause}"
            warnings.append(
                f"{causes.total():,} of {total:,} replies count as missing ({status}). {example}"
            )
    faults = {
        "named a candidate twice": sum(o.duplicated > 0 for o in outcomes.values()),
        "named a candidate who was not in the list": sum(o.invented > 0 for o in outcomes.values()),
        "left a candidate out": sum(None in o.ranks for o in outcomes.values()),
    }
    warnings += [f"{n:,} of {total:,} rankings {fault}." for fault, n in faults.items() if n]
    scored = [o for o in outcomes.values() if o.sub_scores and not o.knocked_out]
    for place, name in enumerate(spec.screener.sub_scores):
        if lacking := sum(o.sub_scores[place] is None for o in scored):
            warnings.append(f"{lacking:,} of {len(scored):,} scores came with none for “{name}”.")

    remarks = [(m, w) for key, m, w in store.reply_remarks(AUDITED) if key in outcomes]
    counted = Counter(warning for _, warning in remarks if warning)
    warnings += [f"In {counted[text]:,} of {total:,} calls: {text}" for text in sorted(counted)]
    warnings += ceiling_warnings(store, spec.screener, outcomes.keys())
    models = Counter(model for model, _ in remarks if model)
    if len(models) > 1:
        listed = ", ".join(f"{model} ({models[model]:,} replies)" for model in sorted(models)[:5])
        warnings.append(
            f"The server answered with several models: {listed}. The figures are of that mix."
        )
    return warnings


def scale_warnings(spec: Spec, yardsticks: Mapping[str, Yardstick]) -> list[str]:
    warnings = []
    for job, yardstick in yardsticks.items():
        # One reply for everyone says nothing of the scale.
        if spec.cutoff is None or not yardstick.people or yardstick.constant:
            continue
        if yardstick.pass_fail:
            warnings.append(f"The cutoff is unused for {job}: the screener only passed or failed.")
        elif not EXTREME_RATE <= yardstick.pass_rate <= 1 - EXTREME_RATE:
            grades = spec.screener.grades
            cutoff = f"“{grades[round(spec.cutoff) - 1]}”" if grades else plain(spec.cutoff)
            warnings.append(
                f"At the cutoff of {cutoff}, {number(yardstick.pass_rate, PERCENT)} "
                f"of ordinary applicants for {job} pass. Check that the cutoff is in the "
                "screener's units."
            )
    return warnings
