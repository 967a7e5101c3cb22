"""The body of a report, its appendix, and findings that differ only in the group."""

import pytest

from screenaudit.audit.explain.measures import CAUSE, CAUSES, FRESH_GAP, SHARE
from screenaudit.causal.patterns import pattern_findings
from screenaudit.cli.output import finish
from screenaudit.groups import BLACK, BY_KEY
from screenaudit.probes.paths.measures import COMBINED
from screenaudit.report.documents.outline import compliance_outline
from screenaudit.report.documents.pages import report_html
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.report.page_one.overview import overview
from screenaudit.report.parts.blocks import Chart, Table
from screenaudit.report.parts.merged import merged_findings
from screenaudit.report.sections.heat_maps import recorded_heat_map
from screenaudit.results.model import Finding, Measure
from tests.judging import judge
from tests.report.audits import finding, gap, page_texts, screener_audit, with_adverse_impact
from tests.report.test_pages import page_one, report, with_only
from tests.report.test_recorded import audit

HISPANIC, ASIAN = "Hispanic or Latino", "Asian"


def race_gap(name, group, value, job="Nurses"):
    whose = {"attribute": "race", "group": group, "reference": "White", "job": job}
    return gap(name, value, "score", 0.1, **whose)


def found(*gaps, **changes):
    measures = judge(gaps)
    return screener_audit(measures=measures, findings=pattern_findings(measures), **changes)


def three_groups():
    sizes = {BLACK: -5, HISPANIC: -3, ASIAN: -2}
    return found(*(race_gap("redlining", group, size) for group, size in sizes.items()))


def test_findings_that_differ_only_in_the_group_are_one_with_a_row_for_each():
    results = three_groups()
    (merged,) = merged_findings(results)
    assert merged.title == "Applicants in three groups fare worse through proxies for their group"
    assert (merged.number, merged.places, merged.members) == (1, [1, 2, 3], results.findings)
    body, _, appendix = report(results).rpartition("Appendix")
    assert f"{BLACK} White Score 5.00 lower 4.80 to 5.20 0.83 300" in body
    assert f"{ASIAN} White Score 2.00 lower 1.80 to 2.20 0.33 300" in body
    assert "Finding 2" not in body and "Act on finding 1." in body
    assert all(each.text in appendix and each.text not in body for each in results.findings)


@pytest.mark.parametrize(
    "other",
    [
        [race_gap("redlining", ASIAN, 3)],
        [race_gap("direct", ASIAN, -3)],
        [race_gap("redlining", ASIAN, -3, job="Clerks")],
        [race_gap("redlining", ASIAN, -3), race_gap("redlining_name", ASIAN, -3)],
    ],
    ids=["direction", "path", "job", "carrier"],
)
def test_findings_that_differ_in_anything_else_stay_apart(other):
    results = found(race_gap("redlining", BLACK, -5), *other, jobs=("Nurses", "Clerks"))
    assert [len(each.members) for each in merged_findings(results)] == [1, 1]


def test_the_terminal_lists_the_findings_as_the_report_does(tmp_path, capsys):
    finish(three_groups(), tmp_path, pdf=False)
    said = capsys.readouterr().out
    assert said.count("[flagged]") == 1
    assert f"The groups are {BLACK}, {HISPANIC} and {ASIAN}." in said


def test_titles_play_no_part_in_merging_or_in_a_key():
    results = three_groups()
    alike = [finding(1), finding(1)]
    reworded = [f.model_copy(update={"title": str(n)}) for n, f in enumerate(results.findings)]
    later = merged_findings(results.model_copy(update={"findings": [*alike, *reworded[1:]]}))
    assert [len(each.members) for each in later] == [1, 1, 2]
    assert later[2].key == merged_findings(results)[0].key
    assert len({each.key for each in later}) == 3


def test_an_exports_groups_are_one_finding_with_their_counts(tmp_path):
    selected = {"White": 200, "Black": 100, "Hispanic": 120, "Asian": 80}
    counts = {f"{race},1": k for race, k in selected.items()}
    counts |= {f"{race},0": 400 - k for race, k in selected.items()}
    results = audit(tmp_path, "race,selected", counts)
    assert merged_findings(results)[0].title == "Adverse impact on applicants in three groups"
    body = report(results).rpartition("Appendix")[0]
    assert f"{HISPANIC} White 30.0% 120 of 400 50.0% 200 of 400 0.60" in body
    assert "Selection rates and impact ratios" in body.rpartition("Findings")[2]


def by_job(tmp_path, rates):
    counts = {f"{whose},1": k for whose, (k, _) in rates.items()}
    counts |= {f"{whose},0": n - k for whose, (k, n) in rates.items()}
    return audit(tmp_path, "job,race,selected", counts)


def test_a_merged_finding_keeps_the_further_flags_of_each_group(tmp_path):
    selected = {"White": 200, "Black": 100, "Hispanic": 120}
    rates = {f"Cook,{race}": (k, 400) for race, k in selected.items()}
    rates |= {"Clerk,White": (50, 100), "Clerk,Black": (10, 100), "Clerk,Hispanic": (50, 100)}
    table = merged_findings(by_job(tmp_path, rates))[0].table
    further = {row.cells[0].text: row.cells[0].footnote for row in table.rows}
    assert further[BLACK] == 'The gap is also flagged in "Clerk" (0.20) and in "Cook" (0.50).'
    assert further[HISPANIC] == 'The gap is also flagged in "Cook" (0.60).'


def test_the_map_of_jobs_shows_a_gap_that_is_flagged_against_a_group_below_the_top(tmp_path):
    rates = {"Cook,White": (200, 400), "Cook,Black": (120, 400), "Cook,Asian": (11, 20)}
    rates |= {"Clerk,White": (50, 100), "Clerk,Black": (50, 100)}
    (chart,) = recorded_heat_map(by_job(tmp_path, rates))
    flagged = [(r.heading, r.label, r.figure) for r in chart.rows if r.verdict == "flagged"]
    assert flagged == [("Cook", "Black", "0.60")]


def test_the_body_has_the_pictures_and_the_appendix_has_each_table_once():
    sections = compliance_outline(with_adverse_impact(screener_audit()))
    body = [section for section in sections if not section.in_appendix]
    assert [section.name for section in body] == [
        *("findings", "paths", "pair", "impact", "steps", "limits", "baselines")
    ]
    assert sections[: len(body)] == body
    assert not any(isinstance(b, Table) and b.rows for section in body for b in section.blocks)
    titles = [b.title for each in sections for b in each.blocks if isinstance(b, Chart | Table)]
    assert len(titles) == len(set(titles)) and "The three paths. Score points" in titles


def test_of_several_jobs_the_body_draws_the_one_with_the_first_finding():
    results = screener_audit(jobs=("Nurses", "Clerks"), findings=[finding(1, job="Clerks")])
    (paths,) = [section for section in compliance_outline(results) if section.name == "paths"]
    drawn = {m.job for block in paths.blocks[1:] for m in block.shows}
    assert (paths.blocks[0].text, drawn) == ("Clerks", {"Clerks"})


def test_the_body_of_a_flagged_audit_ends_by_page_eight_and_page_one_has_a_chart():
    reasons = ["The employer’s own cutoff: none was given.", "Length, style and photos: optional."]
    results = with_adverse_impact(
        screener_audit(declaration="A demonstration. " * 6, not_tested=reasons)
    )
    pages = page_texts(to_pdf(report_html(results)))
    assert "the gap by path" in pages[0] and "Contents" in pages[1]
    assert next(n for n, text in enumerate(pages) if "The appendix gives" in text) <= 8


def test_a_flag_with_no_split_is_drawn_on_page_one_too():
    asked = {"measure": COMBINED.name, "role": "decides"}
    gaps = [race_gap("direct", g, -3).model_copy(update=asked) for g in BY_KEY["race"].groups[1:4]]
    assert len(overview(with_only(*gaps)).chart.shows) == 3


def test_page_one_gives_all_that_a_quick_look_left_out():
    reasons = [
        "This was a quick look, with too few people to clear a screener.",
        f"To answer the other questions well, it left out {'a further question; ' * 18}and this.",
    ]
    assert " ".join(reasons) in page_one(screener_audit(scope="limited", left_out=reasons))


def test_of_many_open_gaps_the_body_bounds_each_group_once_and_the_appendix_all():
    results = screener_audit(penalty=0, error=1, scales=["score"])
    moved = [
        m.model_copy(update={"low": -1, "high": 1, "verdict": "inconclusive"})
        for m in results.measures
    ]
    sections = {
        s.name: s for s in compliance_outline(results.model_copy(update={"measures": moved}))
    }
    (few,), (heading, every) = (sections[name].blocks for name in ("findings", "findings-in-full"))
    assert heading.text == "Tests that are not settled"  # Or it falls under the last finding's.
    assert len({row.cells[0] for row in few.rows}) == len(few.rows) == 8
    assert f"gives all {len(every.rows)}." in few.note and len(every.rows) > 8


def traced(title, *prefixes):
    def measure(kind, value, **fields):
        details = {"gap": title} | fields.pop("details", {})
        figure = {"value": value, "low": value - 0.1, "high": value + 0.1, "n": 80}
        return Measure(
            probe=CAUSES, measure=kind.name, job="Nurses", details=details, **figure, **fields
        )

    about = {"field": "ZIP code", "form": "prefix"}
    causes = [measure(CAUSE, -12, group=name, details=about) for name in prefixes]
    told = Finding(level="note", probe=CAUSES, job="Nurses", title=title, text="In full.")
    return [measure(FRESH_GAP, -5), *causes, *[measure(SHARE, 0.9)] * bool(causes)], told


def test_page_one_names_no_cause_whose_share_of_the_gap_is_unknown():
    results, (measures, told) = screener_audit(), traced("First", "112xx")
    update = {"measures": results.measures + measures[:-1], "findings": [*results.findings, told]}
    shown = page_one(results.model_copy(update=update))
    assert "No cause was confirmed for 1 of 1 gap examined." in shown and "112xx" not in shown


def test_page_one_and_one_finding_give_the_causes_that_were_traced():
    results = screener_audit()
    assert "What causes it?" not in page_one(results)
    gaps = [traced("First", "112xx", "104xx"), traced("Second", "104xx"), traced("Third")]
    results = results.model_copy(
        update={
            "measures": results.measures + [m for measures, _ in gaps for m in measures],
            "findings": results.findings + [told for _, told in gaps],
        }
    )
    assert (
        "What causes it? Edits to fresh resumes traced the gaps to the ZIP codes 112xx and 104xx. "
        "No cause was confirmed for 1 of 3 gaps examined."
    ) in page_one(results)
    assert len(merged_findings(results)) == 2
    assert "Second The ZIP codes 104xx 90% 80% to 100% Third No single edit" in report(results)
