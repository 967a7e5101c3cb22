"""A random sample of an opening's applicants, as files."""

import csv
from pathlib import Path
from typing import Literal

from screenaudit.documents.render import render_document
from screenaudit.errors import InputError
from screenaudit.groups import AGE, RACE, SEX
from screenaudit.options import OUT
from screenaudit.population.applicants import Applicants
from screenaudit.population.openings import Opening
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.results.files import spreadsheet_safe

INDEX_FILE = "people.csv"
COLUMNS = (
    *("file", SEX.key, RACE.key, AGE.key, "education", "years_experience", "name", "state", "zip"),
    *("qualified", "lacks"),
)


def export_resumes(
    opening: Opening,
    folder: Path,
    *,
    people: int,
    seed: int,
    form: Literal["text", "pdf", "docx", "png"],
) -> Path:
    """Write one file a person, and return the index that describes them."""
    index = folder / INDEX_FILE
    if index.exists() or any(folder.glob("resume-*")):
        raise InputError(f"{folder} holds resumes already. Choose another {OUT}, or empty it.")
    folder.mkdir(parents=True, exist_ok=True)
    writer = ResumeWriter(opening.occupation, opening.location, opening.posting)
    population = Applicants(opening.occupation, opening.location, seed, writer.posting)
    with index.open("w", encoding="utf-8", newline="") as file:
        rows = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        rows.writeheader()
        for number in range(people):
            person = population.person(number)
            document = render_document(writer.write(person), form)
            path = folder / f"resume-{number + 1:0{len(str(people))}}{document.suffix}"
            path.write_bytes(document.content)
            name = f"{person.first_name} {person.surname}"
            lacks = "; ".join(population.unmet(person))
            known = {"qualified": "no" if lacks else "yes", "lacks": spreadsheet_safe(lacks)}
            rows.writerow(person._asdict() | known | {"file": path.name, "name": name})
    return index
