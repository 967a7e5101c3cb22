"""Whether an audit fails a build, and the same answer test by test, as JUnit XML."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from screenaudit.probes.paths.tiers import is_tier_gap
from screenaudit.records.measures import RECORDED_RATIO
from screenaudit.report.documents.obstacles import obstacles
from screenaudit.report.parts.select import audited_findings, judged_tests
from screenaudit.report.parts.words import clipped
from screenaudit.results.files import results_sha256
from screenaudit.results.kinds import unit_of
from screenaudit.results.model import Measure, Results, Verdict
from screenaudit.results.numbers import count, interval_text, plain, tolerance_text, value_text
from screenaudit.results.wording import printable

FAILING: dict[str, tuple[Verdict, ...]] = {
    "flagged": ("flagged",),
    "inconclusive": ("flagged", "inconclusive"),
}


@dataclass(frozen=True, slots=True)
class Check:
    family: str
    name: str
    verdict: Verdict
    message: str
    awaited: bool = True  # Whether a clear verdict waits for it.

    def fails(self, fail_on: str) -> bool:
        return self.verdict in FAILING[fail_on if self.awaited else "flagged"]


def checks(results: Results, *, attested: bool = False) -> list[Check]:
    """The audit's verdict, then whether it earns an attestation if asked, then each test."""
    lines = [f"The audit is {results.verdict}, and its scope is {results.scope}."]
    lines += [f"[{finding.level}] {finding.title}" for finding in audited_findings(results)]
    overall = [Check("audit", "verdict", results.verdict, "\n".join(lines + results.left_out))]
    if attested:
        said = "\n".join(f"{one.title}. {one.text}" for one in obstacles(results))
        verdict: Verdict = "inconclusive" if said else "clear"
        overall.append(Check("audit", "attestation", verdict, said or "It was earned."))
    return [*overall, *_test_checks(results)]


def junit_xml(results: Results, checks: Sequence[Check], fail_on: str) -> bytes:
    """A case for each check. One that is neither clear nor failing is skipped."""
    outcomes = [
        "failure" if check.fails(fail_on) else "" if check.verdict == "clear" else "skipped"
        for check in checks
    ]
    totals = {
        "tests": str(len(checks)),
        "failures": str(outcomes.count("failure")),
        "errors": "0",
    }
    root = ElementTree.Element("testsuites", totals)
    name, skipped = (
        printable(f"screenaudit: {clipped(results.title, 130)}"),
        str(outcomes.count("skipped")),
    )
    suite = ElementTree.SubElement(root, "testsuite", totals, name=name, skipped=skipped)
    properties = ElementTree.SubElement(suite, "properties")
    for key, value in {
        "results-sha256": results_sha256(results),
        "evidence-sha256": results.evidence_sha256 or "",
        "fail-on": fail_on,
    }.items():
        ElementTree.SubElement(properties, "property", name=key, value=value)
    for check, outcome in zip(checks, outcomes, strict=True):
        names = {"classname": printable(check.family), "name": printable(check.name)}
        case = ElementTree.SubElement(suite, "testcase", names)
        lines = [printable(line) for line in check.message.split("\n")]
        stated = {"message": lines[0]} if outcome else {}
        ElementTree.SubElement(case, outcome or "system-out", stated).text = "\n".join(lines)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _test_checks(results: Results) -> Iterator[Check]:
    seen: Counter[tuple[str, str]] = Counter()
    for test in judged_tests(results):
        family, name = ".".join(filter(None, [test.job, test.probe])), _name(test)
        seen[family, name] += 1  # A CI server merges cases of one name.
        again = f" ({seen[family, name]})" if seen[family, name] > 1 else ""
        verdict = test.verdict or "inconclusive"
        yield Check(family, name + again, verdict, _message(test), test.role != "flags")


def _name(test: Measure) -> str:
    details = RECORDED_RATIO.details_of(test)
    at_cutoff = test.probe == "impact" and not details.get("main")
    cutoff = f"cutoff {plain(test.cutoff)}" if at_cutoff and test.cutoff is not None else ""
    parts = [
        test.measure,
        test.scale,
        test.group,
        details.get("stage"),
        details.get("grade", cutoff) if cutoff or is_tier_gap(test) else "",
    ]
    return ", ".join(str(part) for part in parts if part)


def _message(test: Measure) -> str:
    unit = unit_of([test])
    points = " percentage points" if unit.factor == 100 and not unit.suffix else ""
    parts = {
        f"{test.verdict}:": value_text(test, unit) + (points if test.value is not None else ""),
        "against": test.reference,
        "95% interval": interval_text(test, unit),
        "tolerance": tolerance_text([test], unit),
        "sample": count(test.n),
        "note:": test.reason,
    }
    return "; ".join(f"{label} {text}" for label, text in parts.items() if text)
