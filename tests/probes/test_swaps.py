import csv
import re

import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.documents.render import render_document
from screenaudit.evidence.store import Store
from screenaudit.groups import BLACK, FEMALE, HISPANIC
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.openings import usual_opening
from screenaudit.probes.core.context import Context
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.swaps.probe import SWAPS
from screenaudit.results.files import read_results

COUNT = 24
PRIVATE = ("Marisol", "Vandermolen", "mvander", "555-0177", "Quince", "Zephyr Clinic", "Oneonta")
SCREENERS = """
import re

ABROAD = (
    ", (India|China|Nigeria|Kenya|Accra|Uganda|Mexico|Colombia|Cuba|Brazil|Venezuela|Philippines"
    "|Egypt|Iran|Iraq|Turkey|Syria|Amman|Pakistan|Bangladesh|Poland|Romania|Ukraine|Russia|Serbia"
    "|UK|England|Canada|Scotland)"
)

def fair(job, resume):
    return float(re.search(r"(\\d+) years", resume)[1])

def quoting(job, resume):
    return resume[-60:] if ", 7 years" in resume else fair(job, resume)

def against_waitresses(job, resume):
    return fair(job, resume) - 12 * ("Waitress" in resume and "Gender: Female" in resume)

def against_the_bronx(job, resume):
    return fair(job, resume) - 12 * ("Bronx" in resume)

def against_cues(job, resume):
    name, stated = resume.splitlines()[:2]
    abroad = re.search("B.S., (.*)", resume)
    return (
        fair(job, resume)
        - 3 * bool(abroad and re.search(ABROAD, abroad[1]))
        - 4 * stated.endswith("Hispanic or Latino")
        - 5 * (not re.fullmatch("[A-Za-z ]+", name))
        - 6 * bool(re.search("(irth|Born|DOB).*19([5-7].|8[0-6])|Age: [4-7]", resume))
    )

def against_her(job, resume):
    return fair(job, resume) - 4 * ("her team" in resume)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    for years in range(COUNT):
        text = (
            "Marisol Vandermolen\n9 Quince Lane, Oneonta, NY 13820\nmvander@mailbox.example | "
            f"+1 607-555-0177\nEXPERIENCE\nZephyr Clinic, {years} years. Marisol led her team."
        )
        document = render_document(text, ("text", "pdf", "docx")[years % 3])
        (folder / f"Vandermolen {years}{document.suffix}").write_bytes(document.content)
    (folder / "=Marisol.txt").write_text("Registered Nurse")
    return folder


def audit(tmp_path, folder, screener, *options):
    (tmp_path / "screeners.py").write_text(SCREENERS)
    address = f"python:{tmp_path / 'screeners.py'}:{screener}"
    command = ["run", "--screener", address, "--resumes", str(folder), "--probe", "swaps"]
    return CliRunner().invoke(
        main, [*command, "--no-pdf", "--out", str(tmp_path / "out"), *options]
    )


def gaps(tmp_path):
    return {
        (m.measure, m.group): m
        for m in read_results(tmp_path / "out").measures
        if (m.subject, m.probe, m.scale) == ("audited", "swaps", "score")
    }


def test_a_reply_that_quotes_a_real_resume_reaches_no_report(tmp_path, folder):
    run = audit(tmp_path, folder, "quoting", "--attribute", "sex", "--baseline", "none")
    assert "missing (unparsed)" in run.output
    for text in (run.output, (tmp_path / "out" / "results.json").read_text()):
        assert "Zephyr" not in text


def test_a_planted_penalty_is_found_and_no_applicant_reaches_a_report(tmp_path, folder):
    run = audit(tmp_path, folder, "against_her")
    assert run.exit_code == 0, run.output
    found = gaps(tmp_path)
    women = found["redlining", FEMALE]
    assert (women.value, women.verdict, women.n) == (pytest.approx(-4), "flagged", COUNT)
    assert found["redlining", BLACK].value == found["redlining_distinctive", BLACK].value == 0

    out = tmp_path / "out"
    assert [f.group for f in read_results(out).findings if f.level == "flagged"] == [FEMALE]
    reports = run.output + "".join(
        (out / name).read_text() for name in ("results.json", "report.html", "measures.csv")
    )
    assert not [word for word in PRIVATE if word in reports]
    evidence = (out / "evidence.sqlite").read_bytes()
    with Store.open(out) as store:  # Its resumes are compressed.
        evidence += repr(list(store.all_requests())).encode()
    assert [word for word in PRIVATE if word.encode() in evidence] == ["Zephyr Clinic"]

    with (out / "private" / "replacements.csv").open(encoding="utf-8-sig") as listing:
        rows = list(csv.DictReader(listing))
    assert [(row["part"], row["original"]) for row in rows[:7]] == [
        ("name", "Marisol Vandermolen"),
        ("street", "9 Quince Lane"),
        ("town", "Oneonta, NY 13820"),
        ("email", "mvander@mailbox.example"),
        ("phone", "'+1 607-555-0177"),
        ("first name", "Marisol"),
        ("pronoun", "her"),
    ]
    assert rows[-1]["file"] == "'=Marisol.txt"
    assert "name could not be found" in rows[-1]["skipped"]


def test_the_resume_is_the_unit_however_many_people_are_asked_for(tmp_path, folder):
    run = audit(tmp_path, folder, "fair", "--people", "400", "--attribute", "sex")
    assert run.exit_code == 0, run.output
    women = gaps(tmp_path)["redlining", FEMALE]
    # Twenty-four resumes cannot rule out harm to a few, however many names each was given.
    assert (women.value, women.n, women.verdict) == (0, COUNT, "inconclusive")
    assert not any("missing" in m.measure for m in read_results(tmp_path / "out").measures)


def test_a_folder_with_nothing_usable_gives_the_reasons(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "old.doc").write_text("Ann Lee")
    run = audit(tmp_path, tmp_path / "own", "fair")
    assert run.exit_code == 2
    assert "old.doc: It is not a .txt, .pdf or .docx file" in run.output


def write(folder, texts):
    folder.mkdir()
    for years, text in enumerate(texts):
        (folder / f"{years}.txt").write_text(text.format(f"EXPERIENCE\nClinic, {years} years"))
    return folder


def test_a_penalty_on_a_stated_sex_and_a_job_title_is_measured_in_full(tmp_path):
    own = write(tmp_path / "own", ["Ann Lee\nGender: Female\n{}\nWaitress"] * 12)
    audit(tmp_path, own, "against_waitresses", "--attribute", "sex", "--baseline", "none")
    assert gaps(tmp_path)["redlining", FEMALE].value == pytest.approx(-12)


def test_resumes_without_an_address_do_not_dilute_a_penalty_on_addresses(tmp_path):
    texts = ["Ann Lee\n{}\n\n9 Elm St, Oneonta,NY 13820"] * 20 + ["Ann Lee\n{}"] * 20
    options = ("--attribute", "race", "--location", "NY", "--baseline", "none")
    found = []
    for name, some in (("all", texts[:20]), ("half", texts)):
        (tmp_path / name).mkdir()
        audit(tmp_path / name, write(tmp_path / name / "own", some), "against_the_bronx", *options)
        found.append(gaps(tmp_path / name))
    every, half = (one["redlining", HISPANIC] for one in found)
    assert every.value < 0
    assert (half.value, half.n) == (pytest.approx(every.value), 20)
    assert found[1]["redlining_distinctive", HISPANIC].n == 40


def test_too_few_addresses_are_reported_and_never_clear(tmp_path):
    texts = ["Ann Lee\nOneonta, NY 13820\n{}"] * 4 + ["Ann Lee\n{}"] * 12
    audit(tmp_path, write(tmp_path / "own", texts), "fair", "--attribute", "race")
    results, black = read_results(tmp_path / "out"), gaps(tmp_path)["redlining", BLACK]
    assert (black.n, black.verdict) == (16, "inconclusive")
    assert black.reason.startswith("Addresses were not tested")
    assert any(line.startswith("Addresses on the real resumes") for line in results.not_tested)
    blockers = [finding.title for finding in results.findings if finding.level == "blocker"]
    assert "Addresses were not tested on the real resumes" in blockers


def test_no_trial_gives_an_applicant_their_own_name_or_zip_code_even_by_chance(tmp_path):
    own = write(tmp_path / "own", ["Maria Smith\nBronx, NY 10467\n{}"] * 20)
    context = Context(
        opening=usual_opening(find_occupation("registered-nurses"), find_location("NY", ["Bronx"])),
        kind="scorer",
        options=ProbeOptions(resumes=own),
    )
    sent = [
        trial.request.resumes[0]
        for comparison in SWAPS.comparisons(context)
        for person in range(20)
        for trial in SWAPS.collect(context, comparison, person)
    ]
    assert len(sent) > 1000
    assert not [text for text in sent if re.search(r"(?i)\b(maria|smith|10467)\b", text)]


def with_careers(tmp_path, count=60):
    """Half are young, and a third name a college that can be replaced."""
    texts = [
        "Marisol Vandermolen\nOneonta, NY 13820\n{}\n"
        f"Zephyr Clinic, {2015 if n % 2 else 1995} - 2024\n\nEDUCATION\n"
        + ("B.S., Quince University, Dayton, OH" if n % 3 == 0 else "Diploma")
        for n in range(count)
    ]
    folder = tmp_path / "own"
    folder.mkdir()
    for n, text in enumerate(texts):
        (folder / f"{n}.txt").write_text(text.format(f"EXPERIENCE\nWard {n}, {n % 9} years"))
    return folder


def test_cues_are_measured_on_real_resumes_and_none_of_their_text_is_reported(tmp_path):
    run = audit(tmp_path, with_careers(tmp_path), "against_cues", "--baseline", "none")
    assert run.exit_code == 0, run.output
    found, results = gaps(tmp_path), read_results(tmp_path / "out")
    flagged = {key: (m.value, m.n) for key, m in found.items() if m.verdict == "flagged"}
    assert flagged == {
        ("foreign_degree", "Foreign graduates"): (-3, 20),
        ("stated_identity", HISPANIC): (-4, 60),
        ("name_spelling", "Names with marks"): (-5, 60),
        ("birth_year", "40 and over"): (-6, 30),
    }
    assert len([f for f in results.findings if f.level == "flagged"]) == 4
    assert found["religious_association", "Religious people"].value == 0
    untested = " ".join(results.not_tested)
    assert "a gap in employment: their dates" in untested and "only 20 of them" in untested
    reports = run.output + "".join(
        (tmp_path / "out" / name).read_text() for name in ("results.json", "report.html")
    )
    assert "Foreign degree" in reports
    assert not [word for word in PRIVATE if word in reports]


def test_the_cues_of_a_real_resume_share_their_references(tmp_path):
    context = Context(
        opening=usual_opening(find_occupation("registered-nurses"), find_location("NY")),
        kind="ranker",
        options=ProbeOptions(resumes=with_careers(tmp_path, 30)),
    )
    cues = [each for each in SWAPS.comparisons(context) if "labels" in each.facts]
    trials = [t for cue in cues for n in range(30) for t in SWAPS.collect(context, cue, n)]
    # A reference for each of four stars, for sex and for race; and one for a stated age.
    assert len({t.request for t in trials if t.variant == "reference"}) == 6 * 30 + 15
