"""What was learned beyond the verdict: causes, alternatives, and how the baselines did."""

from screenaudit.audit.explain.measures import REQUIREMENT
from screenaudit.report.parts.select import audited, on_topic
from screenaudit.report.parts.traced import causes_in_words, explained, traced_gaps
from screenaudit.report.parts.words import clipped
from screenaudit.report.sections.baseline_figures import differences_by_job
from screenaudit.report.sections.takeaway import in_brief
from screenaudit.results.model import Results
from screenaudit.results.numbers import count, counted
from screenaudit.results.wording import listed


def cause_lines(results: Results) -> list[str]:
    gaps, sentences = traced_gaps(results), []
    if causes := causes_in_words(explained(gaps), 3):
        sentences.append(f"Edits to fresh resumes traced the gaps to {clipped(causes, 260)}.")
    if unexplained := len(gaps) - len(explained(gaps)):
        examined = counted(len(gaps), "gap")
        sentences.append(f"No cause was confirmed for {count(unexplained)} of {examined} examined.")
    if rules := [clipped(str(m.group), 60) for m in audited(results, measure=REQUIREMENT)]:
        sentences.append(f"Requiring {listed(rules, most=2)} is a source of the adverse impact.")
    return [" ".join(sentences)] if sentences else []


def baseline_lines(results: Results) -> list[str]:
    differences = [m for _, job in differences_by_job(results) for m in job.measures]
    measured = [difference for difference in differences if difference.value is not None]
    is_uneven = on_topic(measured, "quality") and any(each.advantage for each in results.subjects)
    caution = " The test of quality favors the baselines." if is_uneven else ""
    return [in_brief(differences) + caution] if measured else []
