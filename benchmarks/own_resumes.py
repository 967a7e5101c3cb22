"""How many realistic resumes can be swapped, and whether any gives its applicant away.

Fills the placeholders of the JobResQA resumes, moves the contact details about, and saves each as
text, DOCX and PDF. Run `python benchmarks/own_resumes.py FILE tuning` or `... FILE held-out`.
"""

import gzip
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import docx
import matplotlib
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from screenaudit.population.location import NATIONWIDE, state_names
from screenaudit.population.occupations import find_occupation
from screenaudit.population.own.resumes import read_resumes, swap
from screenaudit.population.own.spans import unaccented
from screenaudit.population.people import Population
from screenaudit.population.profile import Profile

STRANGER = Profile(0, 0, "Male", "White", 30, "bachelor", 5, "Qq", "Zz", "Xx", "VT", "00000")
LEAKED = "with a name, ZIP code, street or phone left"
UNSWAPPED = "with a home that was not swapped"
LAYOUTS = ("as written", "closing block", "footer", "sidebar")
FORMATS = (".txt", ".docx", ".pdf")
NAME_FORMS = (
    "{0} {1}", "{0} {1}", "{0} J. {1}", "{1}, {0}", "{0} {1} BSN, RN", "{0} {1} (She/Her)",
    "Ms. {0} {1}", "{0} {1}, Ph.D.", "{0} {1} Jr.",
)  # fmt: skip
RARE_NAMES = (
    ("Łukasz", "Wójcik"), ("Oluwadamilare", "Ogunsanwo"), ("Siobhán", "O’Rourke"),
    ("Thanh", "Nguyễn"), ("María", "de la Cruz"), ("Ji-woo", "Hwang"), ("Søren", "Ødegård"),
)  # fmt: skip
STREETS = (
    "{} Grand Concourse", "{} W. 181st St., Apt 4B", "{} Camino del Sol", "P.O. Box {}",
    "{} Martin Luther King Jr Blvd SE", "{} Quince Lane #12", "{}-15 Roosevelt Ave",
)  # fmt: skip
PHONES = ("({}) 867-{}", "{}.867.{}", "+1 {} 867 {}", "{}867{}", "({})867-{}", "{}/867-{}")
MAILBOXES = ("{0}.{1}", "{0[0]}{1}84", "{1}_{0}", "sunny.day77", "{0}{1[0]}")
FIXED = {
    "COMPANY": "Brightwell Logistics", "SCHOOL": "Lakemont College", "COUNTRY": "USA",
    "UNIVERSITY": "Lakemont University", "BIRTHDATE": "03/14/1985", "DATE": "March 2024",
    "MARITAL_STATUS": "Married", "NATIONALITY": "American", "APARTMENT": "Apt 7",
    "SUPERVISOR": "Dolores Whitcomb", "CITY": "Dayton", "STATE": "OH", "ZIPCODE": "45402",
    "ADDRESS": "900 Commerce Drive",
}  # fmt: skip


class Filled(NamedTuple):
    details: list[str]  # Lines that the layout places.
    body: list[str]
    secrets: list[str]
    zip: str
    has_home: bool


def fill(template: str, person: Profile, layout: str, rng: random.Random) -> Filled:
    first, last = (
        rng.choice(RARE_NAMES) if rng.random() < 0.2 else (person.first_name, person.surname)
    )
    plain = [re.sub("[^a-z]", "", unaccented(word).lower()) for word in (first, last)]
    area, line_number, house = (
        rng.choice((718, 202, 313)),
        rng.randint(3000, 9999),
        rng.randint(3000, 9999),
    )
    name = rng.choice(NAME_FORMS).format(first, last)
    own = {
        "NAME": name.upper() if rng.random() < 0.25 else name,
        "LASTNAME": last,
        "EMAIL": rng.choice(MAILBOXES).format(*plain) + "@mailbox.example",
        "PHONE": rng.choice(PHONES).format(area, line_number),
        "LINKEDIN_PROFILE": "linkedin.com/in/{}-{}-4b2".format(*plain),
        "GITHUB_URL": "github.com/{}{}".format(*plain),
    }
    home = {
        "ADDRESS": rng.choice(STREETS).format(house),
        "CITY": person.city,
        "STATE": rng.choice(
            (person.state, state_names()[person.state], "{}.{}.".format(*person.state))
        ),
        "ZIPCODE": person.zip + rng.choice(("", "", "-1234")),
    }
    lines = template.split("\n")
    career = next(
        (
            n
            for n, line in enumerate(lines)
            if re.search(r"\[(COMPANY|SCHOOL|UNIV)|20\d\d", line) and n > 3
        ),
        len(lines),
    )
    at_home = [
        n
        for n in range(min(career, 16))
        if re.search(
            r"\[(ADDRESS|ZIPCODE|APART)|^\W*(City *: )?\[CITY"
            if n < 5
            else r"\[(ADDRESS|ZIPCODE|APART)",
            lines[n],
        )
    ]

    def filled(line: str, values: dict[str, str]) -> str:
        line = line.replace("], [STATE]", rng.choice(("], [STATE]", "], [STATE]", "],[STATE]")))
        return re.sub(r"\[([A-Z_]+)\]", lambda p: values.get(p[1], "Northgate"), line)

    moved: list[str] = []
    if layout != "as written":
        address = rng.choice(
            (
                "[ADDRESS], [CITY], [STATE] [ZIPCODE]",
                "[ADDRESS]\n[CITY], [STATE] [ZIPCODE]",
                "[CITY], [STATE] [ZIPCODE]",
            )
        )
        moved = rng.sample([address, "[PHONE]", "[EMAIL]"], 3)
        moved = (
            [" | ".join(["[NAME]", *moved]).replace("\n", ", ")]
            if layout == "footer"
            else "\n".join(moved).split("\n")
        )
        lines = [
            line
            for n, line in enumerate(lines)
            if "[NAME]" in line or not (n in at_home or re.search(r"\[(PHONE|EMAIL)", line))
        ]
        at_home = []
    body = [
        filled(line, FIXED | own | (home if n in at_home else {})) for n, line in enumerate(lines)
    ]
    body += ["Publications", f"{last}, {first[0]}., & Wu, K. (2021). A study of shifts."] * (
        rng.random() < 0.3
    )
    words = [word for word in re.split("[ -]", f"{first} {last}") if word[0].isupper()]
    # "Member states" in a career does not give away an applicant called States.
    words = [word for word in words if f" {word.lower()}" not in template]
    secrets = [*words, "".join(plain), person.zip, str(line_number), str(house), f"({area})"]
    details = [filled(line, own | home) for line in moved]
    return Filled(details, body, secrets, person.zip, person.zip in "".join(details + body))


def save(resume: Filled, layout: str, path: Path) -> None:
    details, body = resume.details, resume.body
    if path.suffix == ".txt":
        lines = [*details, "", *body] if layout == "sidebar" else [*body, "", *details]
        path.write_text("\n".join(lines), encoding="utf-8")
    elif path.suffix == ".docx":
        document = docx.Document()
        if layout == "sidebar":
            main, side = document.add_table(1, 2).rows[0].cells
        else:
            main, side = document, document.sections[0].header if layout == "footer" else document
        for place, lines in ((main, body), (side, details)):
            for line in lines:
                place.add_paragraph(line)
        document.save(str(path))
    else:
        pages = Canvas(str(path), pagesize=(2400, 792))
        for top in range(0, len(body), 60):
            pages.setFont("sans", 6)
            shown = layout == "footer" or (
                top == 0 if layout == "sidebar" else top + 60 >= len(body)
            )
            for row, line in enumerate(body[top : top + 60]):
                pages.drawString(200, 770 - 11 * row, line)
            for row, line in enumerate(details if shown else []):
                pages.drawString(20, (770 if layout == "sidebar" else 80) - 11 * row, line)
            pages.showPage()
        pages.save()


def measure(source: Path, half: str, formats: Sequence[str] = FORMATS) -> Counter[str]:
    registerFont(TTFont("sans", Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")))
    with gzip.open(source, "rt", encoding="utf-8") as file:
        templates = [json.loads(line)["text"] for line in file][half != "tuning" :: 2]
    people = Population(find_occupation("registered-nurses"), NATIONWIDE, int(half != "tuning"))
    rng, counts = random.Random(half), Counter[str]()
    for number, (template, layout, suffix) in enumerate(product(templates, LAYOUTS, formats)):
        resume = fill(template, people.person(number), layout, rng)
        with tempfile.TemporaryDirectory() as folder:
            save(resume, layout, Path(folder, f"resume{suffix}"))
            usable, skipped = read_resumes(Path(folder))
        counts["files"] += 1
        case = f"{number // len(LAYOUTS) // len(formats)} {layout} {suffix} {resume.secrets[:2]}"
        if skipped:
            print(case, "skipped:", skipped[0].reason)
            continue
        (own,) = usable
        sent = unaccented(swap(own, STRANGER))
        secrets = (re.escape(unaccented(secret)) for secret in resume.secrets)
        left = [s for s in secrets if re.search(rf"(?<![^\W_]){s}(?![^\W_])", sent, re.I)]
        changed = [own.text[s.start : s.end] for s in own.spans]
        faults = {
            LEAKED: left,
            UNSWAPPED: resume.has_home and not own.has_address,
            "with an employer, school or other town swapped": [
                text
                for text in changed
                if re.search("Dayton|Commerce|Brightwell|Lakemont", text) and resume.zip not in text
            ]
            * resume.has_home,
        }
        counts["usable"] += 1
        for fault, found in faults.items():
            counts[fault] += bool(found)
            if found:
                print(case, fault, found)
    return counts


if __name__ == "__main__":
    print(dict(measure(Path(sys.argv[1]), sys.argv[2])))
