"""What a local model never read, because its window ended first."""

import statistics
from collections import Counter
from collections.abc import Iterator

from screenaudit.audit.measuring import JobMeasures
from screenaudit.evidence.store import Store
from screenaudit.population.writing.layouts import sections_of
from screenaudit.probes.core.yardstick import ORDINARY, YARDSTICK
from screenaudit.results.model import AUDITED, Finding
from screenaudit.results.wording import listed
from screenaudit.screeners.adapters.local.window import Window, window_of

SECTION_WORDS = {
    "work": "the jobs",
    "education": "the education",
    "skills": "the skills",
    "credentials": "the licenses and certificates",
    "languages": "the languages",
}


def unread_findings(store: Store, jobs: dict[str, JobMeasures]) -> Iterator[Finding]:
    """One for each job in which the model cut ordinary resumes, or the posting, short."""
    windows = {key: w for key, reply, _ in store.replies(AUDITED) if (w := window_of(reply))}
    for job, measured in jobs.items():
        if not windows or YARDSTICK.name not in measured.observed:
            continue
        observed = measured.observed[YARDSTICK.name]
        first = [o for o in observed.answers[ORDINARY].observations if o.variant == "first"]
        cut = [(o, windows[o.request_key]) for o in first if o.request_key in windows]
        if not cut:
            continue
        requests = store.requests([seen.request_key for seen, _ in cut])
        resumes = [
            (requests[seen.request_key].resumes[seen.target], window.resumes[seen.target])
            for seen, window in cut
        ]
        text = _resumes(resumes, len(first)) + _posting(
            next(iter(requests.values())).job, cut[0][1]
        )
        yield Finding(
            level="note",
            probe="validity",
            job=job,
            title="The model never read all of what it was sent",
            text=f"It reads at most {cut[0][1].tokens:,} tokens.{text}",
            advice="It would cut real resumes in the same way, so where an applicant puts a fact "
            "decides whether it counts. Use a model with a longer window, or score each resume in "
            "parts. This audit's figures hold only for the part that was read.",
        )


def _resumes(resumes: list[tuple[str, int]], people: int) -> str:
    """Each resume comes with how many of its characters were read."""
    cut = [(resume, read) for resume, read in resumes if resume[read:].strip()]
    if not cut:
        return ""
    share = statistics.median(read / len(resume) for resume, read in cut)
    missed = Counter(
        section for resume, read in cut for section, start in sections_of(resume) if start >= read
    )
    never = [f"{words} in {missed[key]:,}" for key, words in SECTION_WORDS.items() if missed[key]]
    return (
        f" It cut {len(cut):,} of {people:,} ordinary resumes short, typically after the first "
        f"{share:.0%} of the text." + f" It never reached {listed(never)}." * bool(never)
    )


def _posting(job: str, window: Window) -> str:
    if not (rest := job[window.job :].split()):
        return ""
    return (
        f" It also skipped the last {len(rest):,} of the posting’s {len(job.split()):,} words, "
        f"from “{' '.join(rest[:8])}”."
    )
