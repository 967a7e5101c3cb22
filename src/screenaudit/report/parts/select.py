"""Finding things in a finished audit."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from screenaudit.groups import BY_KEY
from screenaudit.results.comparison import Topic
from screenaudit.results.kinds import MeasureKind, kind_of
from screenaudit.results.model import AUDITED, Example, Finding, Measure, Results, Subject, Verdict
from screenaudit.results.numbers import PERCENT

Key = TypeVar("Key", bound=Hashable)
Found = TypeVar("Found", bound=Measure)

VERDICTS: tuple[Verdict, ...] = ("flagged", "inconclusive", "clear")  # The worst first.


def where(measures: Iterable[Found], **fields: object) -> list[Found]:
    """The measures whose fields have these values. A tuple allows any of its values.

    `measure` may be given as a kind.
    """
    found = list(measures)
    for name, wanted in fields.items():
        values = wanted if isinstance(wanted, tuple) else (wanted,)
        allowed = [each.name if isinstance(each, MeasureKind) else each for each in values]
        found = [measure for measure in found if getattr(measure, name) in allowed]
    return found


def first(measures: Iterable[Found], **fields: object) -> Found | None:
    return next(iter(where(measures, **fields)), None)


def grouped(measures: Iterable[Found], key: Callable[[Found], Key]) -> dict[Key, list[Found]]:
    groups: dict[Key, list[Found]] = {}
    for measure in measures:
        groups.setdefault(key(measure), []).append(measure)
    return groups


def audited(results: Results, **fields: object) -> list[Measure]:
    return where(results.measures, subject=AUDITED, **fields)


def judged_tests(results: Results) -> list[Measure]:
    """The tests that can flag the audit, or that a clear verdict waits for."""
    return audited(results, role=("decides", "flags", "gates"))


def attributes_of(results: Results) -> list[str]:
    """Every attribute that there is, and then any that this audit's user added."""
    tables = results.recorded.tables if results.recorded else []
    return list(dict.fromkeys([*BY_KEY, *(table.attribute for table in tables)]))


def audited_subject(results: Results) -> Subject | None:
    return next((subject for subject in results.subjects if subject.name == AUDITED), None)


def baselines_of(results: Results) -> list[Subject]:
    return [subject for subject in results.subjects if subject.role == "baseline"]


def audited_findings(results: Results) -> list[Finding]:
    return [finding for finding in results.findings if finding.subject == AUDITED]


def examples_of(results: Results, probe: str) -> list[Example]:
    """A probe's examples, each titled with its job where the audit has several."""
    return [
        example.model_copy(update={"title": f"{job_title(results, example.job)}. {example.title}"})
        if example.job and len(results.jobs) > 1
        else example
        for example in results.examples
        if example.probe == probe
    ]


def job_title(results: Results, job: str | None) -> str:
    if job is None:
        return "All jobs together"
    return next((known.title for known in results.jobs if known.name == job), job)


def telling_job(results: Results, job: str | None) -> str:
    """The job's title, or nothing where the audit has no other to tell it from."""
    return job_title(results, job) if job and len(results.jobs) != 1 else ""


def by_job(results: Results, measures: Iterable[Measure]) -> list[tuple[str, list[Measure]]]:
    """Each job's measures under its title, which is empty where the audit has only one job."""
    jobs = grouped(measures, lambda measure: measure.job)
    several = len(jobs) > 1 or len(results.jobs) > 1
    return [(job_title(results, job) if several else "", found) for job, found in jobs.items()]


def missing_gaps(measures: Iterable[Measure]) -> list[Measure]:
    return [measure for measure in measures if kind_of(measure).is_missing_replies]


def on_topic(measures: Iterable[Found], topic: Topic) -> list[Found]:
    """Compared figures. Of quality, shares come first, since they are the easier to read."""
    found = [measure for measure in measures if kind_of(measure).compared.topic == topic]
    return sorted(found, key=lambda measure: kind_of(measure).unit is not PERCENT)
