"""One report on several audits."""

import datetime
import json
from itertools import product

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from screenaudit import InputError, read_results, write_engagement
from screenaudit.cli import main
from screenaudit.report.documents.pdf import to_pdf
from screenaudit.report.engagement.document import engagement_page
from screenaudit.report.engagement.law import law_section
from screenaudit.report.engagement.model import MOST_PARTS, engagement_of, read_engagement
from screenaudit.report.engagement.overview import MOST_IN_FULL, overview
from screenaudit.report.remarks.model import NO_REMARKS, Remarks
from screenaudit.results.files import write_results
from screenaudit.results.presentation import Presentation
from screenaudit.results.recorded import Statements
from tests.report.audits import (
    finding,
    page_texts,
    records_audit,
    screener_audit,
    with_adverse_impact,
    words,
)
from tests.report.test_language import BRITISH, FLAG, faults
from tests.report.test_remarks import LEGEND, RESULTS, typed

CLEAR = screener_audit(penalty=0, scales=("score",), title="Clear one", location="Illinois")
EXPORT = records_audit()


def changed(results, **fields):
    return results.model_copy(update=fields)


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folders(tmp_path):
    for name, results in (("clear", CLEAR), ("export", EXPORT)):
        write_results(results, tmp_path / name)
    return [tmp_path / "clear", tmp_path / "export"]


def test_the_verdict_and_the_scope_are_never_better_than_any_parts():
    worse = ("clear", "inconclusive", "flagged")
    for verdicts in product(worse, repeat=3):
        parts = [changed(CLEAR, verdict=each, title=str(n)) for n, each in enumerate(verdicts)]
        assert engagement_of(parts).verdict == max(verdicts, key=worse.index)
    limited = engagement_of([CLEAR, changed(with_adverse_impact(CLEAR), scope="limited")])
    assert overview(limited).verdict == "Clear within a limited scope"
    assert overview(limited).headline.endswith("show adverse impact in part 2.")
    assert engagement_of([CLEAR, changed(CLEAR, adverse_impact=False)]).adverse_impact is None


def test_page_one_says_what_each_part_showed_and_the_parts_follow(tmp_path, folders):
    typed(tmp_path / "live", legend=LEGEND, comment="On women.\n")
    write_engagement([*folders, tmp_path / "live"], tmp_path / "out", title="Hiring")
    pages = [" ".join(page.split()) for page in page_texts(tmp_path / "out" / "engagement.pdf")]
    for said in (
        "Flagged Yes. Parts 2 and 3 are flagged. Part 1 is clear.",
        "Nurses in Illinois",
        "None was found.",
        "Recorded decisions · 145 applicants",
        "Finding 2 and then some more words.",
        "How large? The selection rate for women was 0.50 times",
        "What next? Advice 1 and then some more words.",
        "Parts 1 and 3 rest on test data",
    ):
        assert said in pages[0]
    assert pages[1].count("Contents") == 1
    assert all(LEGEND in page for page in pages)  # It repeats that part's privileged words.
    last_part = " ".join(pages).rpartition("Part 3: Example screener")[2]
    assert "The auditor’s comment on finding 2" in last_part and "On women." in last_part
    assert not faults(BRITISH, pages) and not faults(FLAG, pages)


@pytest.mark.parametrize("parts", [MOST_IN_FULL, MOST_PARTS])
def test_the_most_parts_with_long_words_fit_on_page_one(parts):
    long = [finding(n, 40, group=str(n)) for n in range(4)]
    jobs = ("Licensed practical and licensed vocational nurses", "Cooks", "Clerks")
    part = screener_audit(scales=("score",), jobs=jobs, findings=long, adverse_impact=True)
    names = [f"{n} long title " * 9 for n in range(parts)]
    engagement = engagement_of([part] * parts, "A long title for an engagement " * 5, names)
    page = engagement_page(engagement, NO_REMARKS, [NO_REMARKS] * parts)
    front = page.html.partition("<section")[0]  # The rest is slow to lay out.
    first, second, *_ = page_texts(to_pdf(type(page)(front, page.frame)))
    assert "has been met or broken" in " ".join(first.split()) and "Contents" in second


def test_an_engagements_own_legend_does_not_displace_a_parts():
    of_parts = [Remarks(legend=LEGEND), NO_REMARKS]
    page = engagement_page(engagement_of([CLEAR, EXPORT]), Remarks(legend="Draft"), of_parts)
    assert words(page.html).startswith(f"Draft · {LEGEND}")


def test_every_link_leads_somewhere():
    page = engagement_page(engagement_of([RESULTS, EXPORT]), NO_REMARKS, [NO_REMARKS] * 2)
    soup = BeautifulSoup(page.html, "html.parser")
    ids = [each["id"] for each in soup.select("[id]")]
    assert len(ids) == len(set(ids))
    assert {link["href"][1:] for link in soup("a")} <= set(ids)


def test_an_auditor_is_named_only_over_parts_that_are_all_theirs():
    theirs = Presentation(auditor="Audit LLP", organisation="Acme")
    first, second = (changed(each, presentation=theirs) for each in (CLEAR, EXPORT))
    assert engagement_of([first, second]).presentation == theirs
    mixed = engagement_of([first, changed(EXPORT, presentation=Presentation(organisation="Acme"))])
    assert (mixed.presentation.auditor, mixed.presentation.organisation) == (None, "Acme")
    assert "Part 2 names no independent auditor, and is self-assessed." in overview(mixed).standing


def test_the_law_table_has_each_part_under_its_own_places():
    in_the_city = changed(EXPORT, presentation=Presentation(laws=["NYC"]))
    laws = {
        law.place: duties
        for law, duties in law_section(engagement_of([CLEAR, in_the_city])).context["laws"]
    }
    assert set(laws) == {"US", "NYC", "IL"}
    assert all(answer.text.startswith("Part 1: ") for _, answer in laws["IL"])
    assert all(answer.text.startswith("Part 2: ") for _, answer in laws["NYC"])
    assert all("Part 2" in a.text or a.text.startswith("Parts 1 and 2") for _, a in laws["US"])


def test_a_flagged_export_of_no_stated_place_is_not_left_out_under_another_parts_law():
    context = law_section(engagement_of([CLEAR, EXPORT])).context
    ((_, effect), *_) = next(duties for law, duties in context["laws"] if law.place == "IL")
    assert effect.text.endswith("The verdict is flagged.") and "Part 2: " in effect.text
    assert "Nothing says where the jobs of part 2 are" in context["why"]


@pytest.mark.parametrize("verdict", ["clear", "inconclusive"])
def test_page_one_gives_a_flag_that_does_not_decide_its_part(verdict):
    flag = finding(1)
    part = changed(EXPORT, verdict=verdict, findings=[flag, changed(finding(2), level="blocker")])
    showed = overview(engagement_of([CLEAR, part])).parts[1].showed
    assert showed[0] == f"Flagged, beside the verdict: {flag.title}."


@pytest.mark.parametrize(
    ("jobs", "ending"),
    [
        (("Cooks", "Clerks"), "(in Cooks and Clerks)."),
        (("Licensed vocational nurses, TX", "Licensed vocational nurses, CA"), "(in 2 jobs)."),
    ],
)
def test_a_title_that_two_jobs_share_is_given_once_with_both(jobs, ending):
    findings = [finding(1, 40, job=job) for job in jobs] + [finding(2, 40, job=jobs[1])]
    part = screener_audit(scales=("score",), jobs=jobs, findings=findings)
    shared, own = overview(engagement_of([CLEAR, part])).parts[1].showed
    assert shared.startswith("Finding 1") and shared.endswith(ending)
    assert own.startswith("Finding 2") and own.endswith(f"(in {jobs[1]}).")


def test_a_part_is_told_to_audit_real_decisions_only_if_no_other_part_does():
    def advice(other):
        return words(
            engagement_page(engagement_of([CLEAR, other]), NO_REMARKS, [NO_REMARKS] * 2).html
        )

    beside_real = advice(EXPORT)
    assert "Audit real decisions" not in beside_real and "are audited in part 2" in beside_real
    beside_test_data = advice(records_audit(statements=Statements(test_data="It is new.")))
    assert beside_test_data.count("Audit real decisions") == 2
    assert "are audited in" not in beside_test_data


def test_an_expired_part_is_marked_above_the_verdict_in_its_row_and_in_its_section():
    engagement = engagement_of([CLEAR, EXPORT, RESULTS])
    page = engagement_page(engagement, NO_REMARKS, [NO_REMARKS] * 3, ["Why.", None, "Why."])
    soup = BeautifulSoup(page.html, "html.parser")
    assert soup.select_one(".expired + .verdict").find_previous("p").text == (
        "Parts 1 and 3 have expired. Why."
    )
    for each in (".parts-table tbody tr", ".part"):
        assert ["expired" in one.text.lower() for one in soup.select(each)] == [True, False, True]


def test_page_one_says_which_part_is_over_a_year_old():
    def standing(days):
        older = changed(EXPORT, date=CLEAR.date - datetime.timedelta(days))
        return overview(engagement_of([CLEAR, older])).standing

    assert set(standing(367)) - set(standing(365)) == {"Part 2 is over a year old."}


def test_from_the_command_line_with_an_opinion_that_a_new_part_outdates(tmp_path, folders):
    out = tmp_path / "out"
    command = ("engagement", *folders, "--out", out, "--no-pdf")
    assert "Verdict: flagged\n  Part 1 [clear] Clear one" in invoke(*command).output
    assert invoke("remarks", out).exit_code == 0
    file = out / "remarks.toml"
    opinion = file.read_text(encoding="utf-8").replace("opinion = '''", "opinion = '''Our view.")
    file.write_text(opinion, encoding="utf-8")
    assert invoke(*command).exit_code == 0
    assert "Our view." in words((out / "engagement.html").read_text(encoding="utf-8"))

    write_results(RESULTS, tmp_path / "live")
    outdated = invoke(*command, tmp_path / "live")
    assert outdated.exit_code == 2 and "written for other results" in outdated.output
    assert "Our view." not in (out / "engagement.html").read_text(encoding="utf-8")


def test_what_is_no_engagement_is_refused_and_nothing_is_overwritten(tmp_path, folders):
    out = tmp_path / "out"
    for audits, to, told in (
        (folders[:1], out, "from 2 to 12 audits, not 1"),
        ([*folders, folders[0]], out, "given twice"),
        (folders, folders[0], "holds an audit"),
        ([folders[0], tmp_path], out, "holds no results.json"),
        (folders[0], out, "Give a list"),
    ):
        with pytest.raises(InputError, match=told):
            write_engagement(audits, to, pdf=False)
    with pytest.raises(InputError, match="Audits 1 and 2 are the same"):
        engagement_of([CLEAR, CLEAR])
    with pytest.raises(InputError, match="given twice"):
        write_engagement([folders[0]] * 2, out, names=["Nurses", "Clerks"], pdf=False)
    assert not out.exists() and read_results(folders[0]) == CLEAR

    write_engagement(folders, out, pdf=False)
    with pytest.raises(InputError, match="holds an engagement"):
        read_results(out)
    stored = json.loads((out / "results.json").read_bytes())
    (out / "results.json").write_text(json.dumps(stored | {"format": 2}))
    with pytest.raises(InputError, match="Upgrade screenaudit"):
        read_engagement(out)
