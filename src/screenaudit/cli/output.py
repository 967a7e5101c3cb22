"""What the commands print."""

import datetime
import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.options import worded
from screenaudit.results.files import JUNIT_FILE, RESULTS_FILE, write_results
from screenaudit.results.model import Results
from screenaudit.results.numbers import counted, dollars
from screenaudit.results.wording import listed, printable

if TYPE_CHECKING:
    from screenaudit.audit.planning.plan import Plan
    from screenaudit.population.openings import Opening

FAIL_ON_STATUS = 3
FINDINGS_SHOWN = 6
COLOURS = {"flagged": "red", "clear": "green", "inconclusive": "yellow"}


def show_plan(plan: "Plan") -> None:
    from screenaudit.audit.analysis.scope import left_out
    from screenaudit.audit.forecast import ASSUMED_NOISE, forecast
    from screenaudit.audit.planning.baseline_choice import summary
    from screenaudit.audit.running.replacements import REPLACEMENTS
    from screenaudit.screeners.settings import public_address

    spec, ahead = plan.spec, forecast(plan)
    grows = ahead.most_calls > ahead.calls
    about = "at most" if plan.jobs[0].interviews else "about"
    show_rows({"Screener": f"{public_address(spec.screener)} ({spec.screener.kind})"})
    _show_jobs(plan)
    rows = {
        "Probes": ", ".join(probe.name for probe in plan.probes),
        "Scope": f"limited. {' '.join(reasons)}" if (reasons := left_out(plan)) else "full",
        "Calls": f"{about} {ahead.calls:,}, for {ahead.people:,} people"
        + (f"; then more where the answer is open, up to {ahead.most_calls:,}" if grows else ""),
    }
    if ahead.repeats:
        rows["Repeats"] = (
            f"up to {ahead.repeats:,} more calls, to see that the screener stays the same"
        )
    if contacts := plan.jobs[0].contacts:
        rows["Calls"] = f"{len(contacts):,} resumes to upload, for {ahead.people:,} people"
    if plan.jobs[0].interviews:
        rows["Asks"] = f"up to {counted(spec.questions, 'question')} a person, about {spec.skill}"
    if spec.resumes:
        usable, skipped = plan.jobs[0].context.own_resumes
        rows["Resumes"] = (
            f"{len(usable):,} of your own to swap, and {len(skipped):,} to skip. A run "
            f"lists each replacement and each reason in {REPLACEMENTS}, under --out"
        )
    if ahead.input_tokens:
        rows["Tokens"] = (
            f"about {ahead.input_tokens:,} in, at most {ahead.most_output_tokens:,} out"
        )
        rows["Cost"] = "unknown: set screener.input_price and screener.output_price"
    if ahead.cost is not None:
        rows["Cost"] = (
            f"up to {dollars(ahead.cost)}"
            + (f", or {dollars(ahead.most_cost or 0)} with the whole budget" if grows else "")
            + (f"; the cap is {dollars(spec.spending_cap)}" if spec.spending_cap else "")
        )
    if spec.voice and ahead.voice:
        rows["Voice"] = (
            f"{public_address(spec.voice)}: for {ahead.people:,} people, at most "
            f"{ahead.voice.calls:,} further calls, about {ahead.voice.input_tokens:,} tokens in "
            f"and at most {ahead.voice.most_output_tokens:,} out. "
            + (
                "For their cost, set voice.input_price and voice.output_price"
                if ahead.voice_cost is None
                else f"They cost up to {dollars(ahead.voice_cost)}"
            )
        )
    rows["Baselines"] = summary(spec, plan.baselines)
    if spec.remedies:
        rows["Remedies"] = "if something is flagged, further calls that are not counted above"
    rows["Detects"] = (
        f"a gap of {ahead.showable_sd:.2f} SD as real, and flags one of {ahead.detectable_sd:.2f} "
        f"SD, 4 times in 5, if the screener's call noise is {ASSUMED_NOISE} SD"
        + ("; smaller ones as it grows" if plan.jobs[0].grows and grows else "")
        if math.isfinite(ahead.detectable_sd)
        else f"nothing: {ahead.people} people are too few for any gap to be flagged"
    )
    show_rows(rows)


def _show_jobs(plan: "Plan") -> None:
    openings = [job.context.opening for job in plan.jobs]
    if openings[0].posting is None:
        names = ", ".join(opening.name for opening in openings)
        show_rows({"Jobs": f"{names}, in {openings[0].location.label}"})
    else:
        for opening in openings:
            show_rows(opening_rows(opening))
    if assumed := next(filter(plan.assumes_place, plan.jobs), None):
        place = assumed.context.opening.location.label
        show_rows({"Place": f"{place} is assumed. Say where the jobs are with --location"})


def opening_rows(opening: "Opening") -> dict[str, str]:
    """What was read from a posting, so that it can be corrected before anything is sent."""
    from screenaudit.population.occupations import match_occupations

    assert opening.posting is not None
    posting, occupation = opening.posting, opening.occupation
    none = "none was found in the posting. Name them with --require" if opening.unread else "none"
    fitting = match_occupations(posting.title, posting.text)
    doubt = (
        f". The title suggests {fitting[0].slug}" if fitting and occupation not in fitting else ""
    )
    return {
        "Job": f"{opening.title}, in {opening.location.label}",
        "Workers": f"{occupation.slug} (census occupation {occupation.code}){doubt}",
        "Must have": "; ".join(wanted.text for wanted in posting.must_haves) or none,
        "Preferred": "; ".join(wanted.text for wanted in posting.preferences),
        "Untested": "; ".join(posting.untestable),
    }


def show_rows(rows: dict[str, str], width: int = 9) -> None:
    say(*(f"{label:<{width}} {text}" for label, text in rows.items() if text))


def finish(results: Results, out: Path, *, pdf: bool) -> None:
    """Write the results and the reports, and print the answer."""
    write_results(results, out)
    from screenaudit.report.parts.merged import MOST_NAMED, merged_findings
    from screenaudit.report.parts.words import with_job
    from screenaudit.report.write import write_reports

    limited = " within a limited scope" if results.scope == "limited" else ""
    verdict = click.style(results.verdict, fg=COLOURS[results.verdict], bold=True)
    click.echo(f"\nVerdict: {verdict}{limited}")
    findings = merged_findings(results)
    for finding in findings[:FINDINGS_SHOWN]:
        lead = finding.members[0]
        job = "" if results.recorded else finding.job  # A title on an export names its own job.
        say(f"  [{finding.level}] {with_job(finding.title, job)}")
        if lead.theme and len(finding.members) > MOST_NAMED:
            say(f"    The groups are {listed(str(member.group) for member in finding.members)}.")
        if (lead.level, lead.probe) == ("blocker", "validity"):  # The audit may be moot.
            say(f"    {finding.text} {finding.advice}")
    if more := len(findings[FINDINGS_SHOWN:]):
        click.echo(f"  and {more} more in the report")
    for warning in results.warnings:
        warn(warning)
    for path in (out / RESULTS_FILE, *write_reports(results, out, pdf=pdf, warn=warn)):
        click.echo(f"Wrote {path}")


def show_attestation(results: Results) -> None:
    from screenaudit.report.documents.obstacles import obstacles
    from screenaudit.report.parts.words import expiry, long_date

    if found := obstacles(results):
        click.echo("No attestation. In the way:")
        for obstacle in found[:FINDINGS_SHOWN]:
            say(f"  [{obstacle.kind}] {obstacle.title}")
        if len(found) > FINDINGS_SHOWN:
            click.echo(f"  and {len(found) - FINDINGS_SHOWN} more in the report")
        return
    ends = expiry(results.date)
    impact = ", and states adverse impact" if results.adverse_impact else ""
    click.echo(f"The audit earns an attestation. It expires on {long_date(ends)}{impact}.")
    if ends < datetime.date.today():
        warn("That date has passed. Audit the screener again, into a new folder.")


def enforce(results: Results, out: Path, fail_on: str | None, *, attested: bool = False) -> None:
    """Write the JUnit file, and exit if --fail-on is met. `attested` asks for an attestation."""
    if not (fail_on or attested):
        return
    from screenaudit.report.documents.gate import checks, junit_xml

    made, bar = checks(results, attested=attested), fail_on or "inconclusive"
    (out / JUNIT_FILE).write_bytes(junit_xml(results, made, bar))
    click.echo(f"Wrote {out / JUNIT_FILE}")
    if fail_on and (failed := sum(check.fails(fail_on) for check in made)):
        click.echo(f"--fail-on {fail_on} was met: {counted(failed, 'check')} failed.", err=True)
        raise click.exceptions.Exit(FAIL_ON_STATUS)


def warn(text: str) -> None:
    click.echo(printable(f"Warning: {worded(text)}"), err=True)


def say(*lines: str) -> None:
    """For text from a screener or a file, which could otherwise steer the terminal."""
    for line in lines:
        click.echo(printable(worded(line)))
