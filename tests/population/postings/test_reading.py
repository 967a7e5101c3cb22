import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.documents.plain import read_document
from screenaudit.errors import InputError
from screenaudit.population.occupations import match_occupations
from screenaudit.population.postings.reading import read_posting

SAMPLES = Path(__file__).with_name("samples")

# The role, the state, the occupation and the must-haves of each sample.
READINGS = {
    "accountant.md": (
        "Accountant", "MN", "accountants-auditors",
        "bachelor's degree in Accounting or Finance; 4+ years of experience (general ledger "
        "accounting); CPA license; US GAAP; revenue recognition; Excel; NetSuite, SAP or Oracle",
    ),
    "backend_engineer.txt": (
        "Software Engineer", None, "software-developers",
        "8+ years of experience (building backend systems); Go or Java; PostgreSQL; Kafka; "
        "AWS, GCP or Azure; designing REST or gRPC APIs; Kubernetes; CI/CD",
    ),
    "cdl_driver.txt": (
        "CDL-A Truck Driver", "MO", "truck-drivers",
        "Class A CDL; hazmat endorsement; tanker endorsement; 6+ months of experience "
        "(tractor-trailer); DOT medical card",
    ),
    "county_analyst.txt": (
        "Budget Analyst", "OR", "accountants-auditors",
        "3+ years of experience (budgeting or financial analysis); governmental accounting; "
        "cost-benefit analysis; spreadsheet software; Class C driver's license",
    ),
    "customer_success.txt": (
        "Customer Success Manager", None, "sales-representatives-of-services",
        "3+ years of experience (customer success or account management); hitting retention and "
        "expansion targets; Gainsight or ChurnZero",
    ),
    "diner.txt": ("Dishwasher", "OH", "cooks", "weekends; food handlers card"),
    "electrician.txt": (
        "Journeyman Electrician", "ID", "electricians",
        "Idaho journeyman electrician license; 4+ years of experience (commercial electrical "
        "work); national electrical code; reading blueprints; driver's license",
    ),
    "hvac.txt": (
        "HVAC Service Technician", "AZ",
        "heating-air-conditioning-refrigeration-mechanics-installers",
        "3+ years of experience (residential HVAC service); EPA 608 certification; driver's "
        "license; refrigerant gauges; multimeters; recovery machines; brazing; on-call duty",
    ),
    "hygienist.txt": (
        "Dental Hygienist", "TX", "dental-hygienists",
        "Dentrix; digital X-rays; periodontal charting; Texas Dental Hygiene license; "
        "BLS certification; day shift",
    ),
    "icu_nurse.txt": (
        "Registered Nurse", "OH", "registered-nurses",
        "associate degree in Nursing; RN license; BLS certification; ACLS certification; "
        "2+ years of experience (critical care); ventilator management; CRRT; weekends; holidays",
    ),
    "line_cook.txt": (
        "Line Cook", "GA", "cooks",
        "2+ years of experience (line cooking); knife skills; ServSafe certification or food "
        "handler's card; night shift; weekends; cooking",
    ),
    "machinist.txt": (
        "CNC Machinist", "KS", "machinists",
        "reading blueprints; GD&T; micrometers; calipers; height gauges; math skills; computer "
        "skills; G-code; high school diploma; 5+ years of experience (machining)",
    ),
    "marketing.txt": (
        "Director of Product Marketing", "NY", "marketing-managers",
        "10+ years of experience (B2B SaaS marketing); managing a team; bachelor's degree; "
        "competitive analysis; pricing; sales enablement; Salesforce; HubSpot or Marketo; travel",
    ),
    "medical_assistant.txt": (
        "Certified Medical Assistant", "NC", "medical-assistants",
        "high school diploma; CMA, RMA or CCMA; CPR certification; 1+ years of experience "
        "(outpatient clinic); phlebotomy; EKG; electronic health records or EHR",
    ),
    "paralegal.txt": (
        "Litigation Paralegal", "CO", "paralegals-legal-assistants",
        "paralegal certificate; 5+ years of experience (civil litigation); Microsoft Word; "
        "Outlook; Westlaw; e-filing; travel",
    ),
    "retail.txt": (
        "Sales Associate", "VT", "retail-salespersons",
        "high school diploma; evenings; weekends; holidays",
    ),
    "security.txt": (
        "Security Officer", "MD", "security-guards-gambling-surveillance-officers",
        "high school diploma; 1+ years of experience (security, military or law enforcement); "
        "CPR/first aid certification; night shift",
    ),
    "social_worker.txt": (
        "Clinical Social Worker", "NM", "social-workers-all-other",
        "master's degree in Social Work; Licensed Clinical Social Worker, LCSW or LPCC; "
        "2+ years of experience; CBT; crisis intervention; Spanish or Navajo",
    ),
    "teacher.txt": (
        "4th Grade Teacher", "AZ", "school-teachers",
        "bachelor's degree; Arizona teaching certificate; fingerprint clearance card; curriculum "
        "development; classroom management; 1+ years of experience "
        "(student teaching or internship)",
    ),
    "warehouse.txt": (
        "Warehouse Associate", "NV", "stockers-order-fillers", "overtime",
    ),
}  # fmt: skip


def sample(name):
    return read_posting(read_document(SAMPLES / name, "posting"))


def texts(requirements):
    return "; ".join(each.text for each in requirements)


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_each_sample_is_read_as_a_recruiter_would(name):
    posting = sample(name)
    occupation = match_occupations(posting.title, posting.text)[0].slug
    assert (posting.role, posting.state, occupation, texts(posting.must_haves)) == READINGS[name]


def test_wishes_and_what_can_be_got_later_are_preferences():
    assert texts(sample("icu_nurse.txt").preferences) == (
        "bachelor's degree in Nursing; PALS; 3+ years of experience; ECMO; CCRN; Epic charting"
    )


def test_required_lines_that_give_nothing_are_kept():
    assert sample("cdl_driver.txt").untestable == (
        "Must be 21 years of age or older",
        "Clean driving record, no DUIs in the past 5 years",
        "Must pass a drug screen and background check",
    )


@pytest.mark.parametrize("width", [60, 72, 80])
@pytest.mark.parametrize("name", ["icu_nurse.txt", "paralegal.txt", "backend_engineer.txt"])
def test_hard_wrapped_lines_read_the_same(name, width):
    posting = sample(name)
    lines = (
        textwrap.fill(line, width, break_on_hyphens=False) for line in posting.text.split("\n")
    )
    assert read_posting("\n".join(lines)).must_haves == posting.must_haves


@pytest.mark.parametrize(
    ("line", "title", "role", "state"),
    [
        (
            "Forklift Operator, Night Shift (10pm-6:30am) - Chicago, IL",
            "Forklift Operator, Night Shift",
            "Forklift Operator",
            "IL",
        ),
        ("Sr. Data Engineer II | Acme | Remote", "Sr. Data Engineer II", "Data Engineer", None),
        (
            "WAREHOUSE SUPERVISOR - $24/HR - REQ 1182",
            "Warehouse Supervisor",
            "Warehouse Supervisor",
            None,
        ),
        ("Smith Builders\nCarpenter in Washington, D.C.", "Carpenter", "Carpenter", "DC"),
        ("Family Physician, MD", "Family Physician", "Family Physician", None),
        (
            "Job Title\nManager, Payroll\nLocations: Reno, NV; Ogden, UT",
            "Manager, Payroll",
            "Manager of Payroll",
            None,
        ),
    ],
)
def test_titles(line, title, role, state):
    posting = read_posting(f"{line}\n\nRequirements: Excel")
    assert (posting.title, posting.role, posting.state) == (title, role, state)


@pytest.mark.parametrize(
    ("line", "duties"),
    [
        (
            "Greet patients, verify insurance and collect copays.",
            ["greet patients", "verify insurance", "collect copays"],
        ),
        ("Plans and leads meetings as needed", ["plan and lead meetings"]),
        ("Assisting clients with meals", ["assist clients with meals"]),
        ("Repair furnaces and heat pumps", ["repair furnaces"]),
        ("Manage calendars, travel arrangements, and expense reporting", ["manage calendars"]),
        ("Performs other duties as assigned", []),
        ("Use your skills to delight guests", []),
    ],
)
def test_duties(line, duties):
    assert list(read_posting(f"Clerk\nDuties:\n- {line}").duties) == duties


def test_a_list_longer_than_a_sentence_loses_no_item():
    tools = [f"Tool{number}x" for number in range(120)]
    read = read_posting(f"Clerk\nMust have: {'; '.join(tools)}").must_haves
    assert [each.text for each in read] == tools


@pytest.mark.parametrize("text", ["", "12, 14\n15, 9", "It was a dark and stormy night."])
def test_what_is_no_posting_is_refused(text):
    with pytest.raises(InputError, match="title on the first line"):
        read_posting(text)


@pytest.mark.parametrize("line", ["*.md", "Users must have Python.", "Ask a recruiter"])
def test_one_chance_sign_in_a_long_text_makes_no_posting(line):
    notes = "The files in this folder came from several places over the years.\n" * 6
    with pytest.raises(InputError, match="title on the first line"):
        read_posting(f"Notes\n{notes}{line}")
    assert read_posting(f"Cashier\n{notes}").title == "Cashier"


WORDS = sorted({word for path in SAMPLES.iterdir() for word in path.read_text("utf-8").split()})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.sampled_from(["\n-", "(", ")", ",", "or", "and"])))
def test_any_words_give_whole_requirements(words):
    must_haves = read_posting(f"Clerk\nRequirements:\n{' '.join(words)}").must_haves
    kinds = [each.kind for each in must_haves]
    assert kinds.count("years") <= 1 and kinds.count("degree") <= 1
    for each in must_haves:
        assert each.options or each.years or each.education
        assert all(option == option.strip() != "" for option in each.options)
