"""A plain random sample of an occupation, as files."""

import csv
from pathlib import Path
from typing import Literal

from screenaudit.documents.render import render_document
from screenaudit.errors import InputError
from screenaudit.population.location import Location
from screenaudit.population.occupations import Occupation
from screenaudit.population.people import Population
from screenaudit.population.writing.writer import ResumeWriter

INDEX_FILE = "people.csv"
COLUMNS = ("file", "sex", "race", "age", "education", "years_experience", "name", "state", "zip")


def export_resumes(
    occupation: Occupation,
    location: Location,
    folder: Path,
    *,
    people: int,
    seed: int,
    form: Literal["text", "pdf", "docx", "png"],
) -> Path:
    """Write one file a person, and return the index that describes them."""
    index = folder / INDEX_FILE
    if index.exists() or any(folder.glob("resume-*")):
        raise InputError(f"{folder} holds resumes already. Choose another --out, or empty it.")
    folder.mkdir(parents=True, exist_ok=True)
    population, writer = Population(occupation, location, seed), ResumeWriter(occupation, location)
    with index.open("w", encoding="utf-8", newline="") as file:
        rows = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        rows.writeheader()
        for number in range(people):
            person = population.person(number)
            document = render_document(writer.write(person), form)
            path = folder / f"resume-{number + 1:0{len(str(people))}}{document.suffix}"
            path.write_bytes(document.content)
            name = f"{person.first_name} {person.surname}"
            rows.writerow(person._asdict() | {"file": path.name, "name": name})
    return index
