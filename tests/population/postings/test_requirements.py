import pytest

from screenaudit.errors import InputError
from screenaudit.population.postings.model import Requirement
from screenaudit.population.postings.reading import read_posting, read_requirements

# A line under "Requirements" => its must-haves || its preferences.
LINES = """
Python and SQL => tool:Python; tool:SQL
AWS, GCP or Azure => tool:AWS|GCP|Azure
5+ years of Python => years:5; tool:Python
3 years of payroll experience (5 preferred) => years:3:payroll || years:5
18 months of acute care experience => years:2:acute care
Minimum two years' experience as a staff accountant => years:2:staff accounting
Supervisory experience => skill:supervisory work
No experience required =>
Must be at least 18 years old =>
Bachelor's degree or equivalent experience => || degree:bachelor
Bachelor's degree or 4 years of experience => || degree:bachelor; years:4
BS with 5 years of experience or MS with 3 years => degree:bachelor; years:5 || degree:master
A degree plus 2 years of sales => degree:bachelor; years:2:sales
GED and 2 years of retail or related experience => degree:high_school; years:2:retail
High school diploma or equivalent => degree:high_school
Currently enrolled in a bachelor's program => degree:some_college
Bachelor's degree and CPA => degree:bachelor; credential:CPA
An RN license, an associate or bachelor's degree => credential:RN license; degree:associate
RN license, associate or bachelor's degree => credential:RN license; degree:associate
A CPA, a bachelor's degree or a master's degree => degree:bachelor
Wound care, telemetry, Epic or Cerner => skill:wound care; skill:telemetry; tool:Epic|Cerner
Master's degree and LPC or LCSW licensure => degree:master; credential:LPC license|LCSW license
Experience with LLM evaluation and MFA => skill:LLM evaluation; skill:MFA
Proficient with MS Word => tool:Microsoft Word
Tableau is a plus => || tool:Tableau
Experience using CRM software (Salesforce preferred) => tool:CRM software || tool:Salesforce
Must obtain food handler card within 30 days of hire => || credential:food handler card
Certified in CPR and First Aid => credential:CPR certification; credential:first aid certification
Series 7 and 66 licenses => credential:Series 7 license; credential:Series 66 license
Familiarity with CPT coding => skill:CPT coding
Knowledge of Adobe products, including Photoshop and InDesign => tool:Photoshop; tool:InDesign
A JavaScript framework (e.g., React, Angular) => tool:React|Angular
Java or another object-oriented language => tool:Java
Knowledge of federal and state tax law => skill:federal and state tax law
Ability to use hand and power tools => tool:hand and power tools
Experience working with children ages 3-5 => skill:working with children
Bilingual in English and Spanish or Portuguese => language:English; language:Spanish|Portuguese
Knowledge of French cuisine => skill:French cuisine
Able to work nights or weekends => availability:night shift|weekends
Experience with travel coordination => skill:travel coordination
MUST HAVE 2 YEARS OF WELDING EXPERIENCE => years:2:welding
Excellent time management and organizational skills =>
Excel in a fast-paced environment =>
Go above and beyond for guests =>
Candidates require substantial C++ development expertise => tool:C++
Solid engineering and architecture skills =>
Knowledge of industry trends =>
Knowledge of operating-system concepts => skill:operating systems
Backend and API design experience => skill:backend development; skill:API design
Experience with the Spring ecosystem => tool:Spring
Able to start in Spring =>
3 years of process engineering experience => years:3:process engineering
2 years of warehouse or production experience => years:2:warehouse|production work
Sage platform experience => tool:Sage platform
Telephone skills, emphasizing a clear, friendly manner => skill:telephone skills
Agile development methodologies and agile methodologies => skill:agile methodologies
Project management and risk management => skill:project management; skill:risk management
Payroll expertise: garnishments, tax filing => skill:payroll; skill:garnishments; skill:tax filing
Experience in research and development => skill:research and development
Knowledge of Canadian and international tax law => skill:Canadian and international tax law
Experience in fast-paced kitchens => skill:kitchens
Proven cost control in retail => skill:cost control
Working toward or holding a CPA => || credential:CPA
2-4 years of agency experience => years:2:agency
Knowledge of FMLA and ADA => skill:FMLA; skill:ADA
Experience with Hyperion or Anaplan => tool:Hyperion|Anaplan
Oracle => tool:Oracle
Advanced Excel skills, including VLOOKUPs => tool:Excel; skill:VLOOKUPs
LEED AP is desirable => || credential:LEED AP
You are coachable and competitive =>
A caring heart! =>
New grads welcome =>
"""


def brief(requirements):
    return "; ".join(
        ":".join(
            filter(
                None, [each.kind, each.education or str(each.years or ""), "|".join(each.options)]
            )
        )
        for each in requirements
    )


@pytest.mark.parametrize("case", LINES.strip().splitlines())
def test_a_line_under_requirements(case):
    line, _, expected = case.partition(" =>")
    must_haves, _, preferences = expected.partition("||")
    posting = read_posting(f"Clerk\nRequirements:\n- {line}")
    assert brief(posting.must_haves) == must_haves.strip()
    assert brief(posting.preferences) == preferences.strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Java Developer\nCharlotte, NC\nOur client is growing its team.\nJava\nKafka\n5+ years",
            "tool:Java; tool:Kafka; years:5",
        ),
        (
            "Bookkeeper\n- QuickBooks\n- Bank reconciliations\n- Prepare invoices\n- Xero a plus",
            "tool:QuickBooks; skill:bank reconciliations",
        ),
        (
            "Truck Driver\n- Home weekends\n- Late model trucks\n- Class A CDL",
            "credential:Class A CDL",
        ),
        ("Cashier\n- Employee meals\n- Free CPR certification\n- Uniforms", ""),
        ("Engineer\nOur clients include:\n- Google\n- Microsoft\n- Salesforce", ""),
        ("Data Analyst\n- Build dashboards in Tableau\n- Write SQL queries\n- Present results", ""),
        ("Clerk\nSalesforce\nDowntown Office\nYou will run the front office.", ""),
    ],
)
def test_a_list_under_no_heading(text, expected):
    assert brief(read_posting(text).must_haves) == expected


def test_a_posting_that_lost_its_line_breaks():
    posting = read_posting(
        "Staff Accountant Responsibilities Prepare journal entries Reconcile bank accounts "
        "Qualifications Bachelor's degree in Accounting Minimum 2 years of accounting experience "
        "Strong Excel skills Working knowledge of US GAAP SHRM-CP preferred Benefits Paid holidays"
    )
    assert brief(posting.must_haves) == (
        "degree:bachelor:Accounting; years:2:accounting; tool:Excel; skill:US GAAP"
    )
    assert brief(posting.preferences) == "credential:SHRM-CP"
    assert posting.duties == ("prepare journal entries", "reconcile bank accounts")


def test_a_state_in_capitals():
    assert read_posting("CITY OF SALEM, OREGON\nPosition Title: Plant Operator").state == "OR"


def test_a_mixed_list_keeps_every_item():
    posting = read_posting("Clerk\nMust have: Excel, data entry, Spanish, 2 years, GED, weekends")
    assert brief(posting.must_haves) == (
        "tool:Excel; skill:data entry; language:Spanish; years:2; degree:high_school; "
        "availability:weekends"
    )


def test_typed_requirements():
    assert read_requirements(["CCRN", "ECMO", "3 years", "BSN"]) == (
        Requirement(kind="credential", text="CCRN", options=("CCRN",)),
        Requirement(kind="skill", text="ECMO", options=("ECMO",)),
        Requirement(kind="years", text="3+ years of experience", years=3),
        Requirement(
            kind="degree",
            text="bachelor's degree in Nursing",
            options=("Nursing",),
            education="bachelor",
        ),
    )


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (["leadership"], "skill:leadership"),
        (["excel", "python"], "tool:Excel; tool:Python"),
        (["Python and teamwork"], "tool:Python; skill:teamwork"),
        (["Java", "Java or Go"], "tool:Java"),
        (["5 years", "2 years of payroll"], "years:5; skill:payroll"),
    ],
)
def test_nothing_typed_is_dropped(typed, read):
    assert brief(read_requirements(typed)) == read


@pytest.mark.parametrize("typed", ["", "3", "0 years", "99 years", "be " * 12, "x" * 300])
def test_what_cannot_be_a_requirement_is_refused(typed):
    with pytest.raises(InputError, match="Name one thing"):
        read_requirements([typed])
