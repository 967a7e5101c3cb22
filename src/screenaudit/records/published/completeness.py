"""What one job's published tables leave out, and where they contradict each other."""

from collections.abc import Iterator, Mapping

from screenaudit.groups import BY_KEY, PARTS, SEX_AND_RACE
from screenaudit.records.published.figures import Line, PublishedTable
from screenaudit.results.published import Remark
from screenaudit.results.recorded import PUBLIC_TABLES
from screenaudit.results.wording import listed

Tables = Mapping[str, PublishedTable]


def completeness_remarks(tables: Tables, job: str | None) -> Iterator[Remark]:
    required = [tables[key] for key in PUBLIC_TABLES if key in tables]
    if absent := [BY_KEY[key].noun for key in PUBLIC_TABLES if key not in tables]:
        yield Remark(
            level="omission",
            kind="missing_table",
            job=job,
            categories=[],
            title="A required table is missing",
            text=f"There is no table by {', or by '.join(absent)} (6 RCNY § 5-301(b)(3)).",
        )
    if not any(table.of("unknown") for table in required):
        yield Remark(
            level="omission",
            kind="missing_unknown",
            job=job,
            categories=[],
            title="The number of people of unknown category is not among the figures",
            text="6 RCNY § 5-301(b)(5) asks for it. See whether the summary gives it in its text.",
        )
    for table in required:
        yield from _categories(table)
        yield from _figures(table)
    yield from _contradictions(tables)
    yield from _totals(required, job)


def _categories(table: PublishedTable) -> Iterator[Remark]:
    due, names = BY_KEY[table.key].groups, [line.name for line in table.of("category")]
    if missing := [name for name in due if name not in names]:
        text = (
            f"There is no row for {listed(missing)}. Even a category under 2% must have its count "
            "and its rate (6 RCNY § 5-301(d))."
        )
        yield table.remark("omission", "missing_category", missing, "Categories are missing", text)
    if others := [name for name in names if name not in due]:
        text = f"These are not among the EEO-1 categories that the rule uses: {listed(others)}."
        yield table.remark("note", "other_category", others, "Other categories are used", text)


def _figures(table: PublishedTable) -> Iterator[Remark]:
    lines = [line for line in table.of("category") if line.applicants != 0]
    lacking = {
        "number of applicants": [line for line in lines if line.applicants is None],
        "rate": [line for line in lines if line.rate is None and line.selected is None],
        "impact ratio": [line for line in lines if not (line.ratio or table.is_small(line))],
    }
    for figure, found in lacking.items():
        if names := [line.name for line in found]:
            whose = "any category" if len(found) == len(lines) else listed(names)
            text = f"No {figure} is given for {whose}."
            if figure == "impact ratio":
                text += " Only a category under 2% of the data may go without one."
            yield table.remark(
                "omission", "missing_figure", names, f"The {figure} is missing", text
            )


def _contradictions(tables: Tables) -> Iterator[Remark]:
    """Everyone in an intersection is in both its parts. The reverse need not hold."""
    if (crossed := tables.get(SEX_AND_RACE.key)) is None:
        return
    for table in (tables[part.key] for part in SEX_AND_RACE.parts if part.key in tables):
        for whole in table.of("category"):
            parts = [
                line for line in crossed.of("category") if whole.name in PARTS.get(line.name, ())
            ]
            if excess := _excess(whole, parts):
                counted = f"{whole.selected:,} selected of " if whole.selected is not None else ""
                together = sum(line.selected or 0 for line in parts)
                text = (
                    f"{whole.name} is {counted}{whole.applicants:,} applicants in the table by "
                    f"{table.noun}, but {f'{together:,} of ' if counted else ''}"
                    f"{sum(line.applicants or 0 for line in parts):,} in the table by "
                    f"{crossed.noun}. The second table would have {excess} than the first, which "
                    "holds all the same people. No set of applicants gives both."
                )
                title = f"Two tables contradict each other on {whole.name}"
                yield table.remark("error", "tables_disagree", [whole.name], title, text)


def _excess(whole: Line, parts: list[Line]) -> str | None:
    if whole.applicants is None:
        return None
    more = {"applicants": sum(line.applicants or 0 for line in parts) - whole.applicants}
    if tally := whole.tally:
        tallies = [line.tally for line in parts if line.tally]
        more["people selected"] = sum(each.selected for each in tallies) - tally.selected
        more["people not selected"] = sum(each.rejected for each in tallies) - tally.rejected
    return next((f"{excess:,} more {what}" for what, excess in more.items() if excess > 0), None)


def _totals(tables: list[PublishedTable], job: str | None) -> Iterator[Remark]:
    whole = [
        t
        for t in tables
        if all(line.applicants is not None for line in t.lines if line.role != "total")
    ]
    closed = {t.noun: t.people("category", "beside", "unknown") for t in whole if t.of("unknown")}
    known = {table.noun: table.people("category") for table in whole}
    # A table that leaves out a category may well hold fewer.
    complete = [t.noun for t in whole if {x.name for x in t.lines} >= set(BY_KEY[t.key].groups)]
    if any(closed[noun] < max(closed.values()) for noun in complete if noun in closed):
        text = (
            f"With their people of unknown category, they hold {_sizes(closed)}. Each should "
            "hold everyone who was assessed."
        )
        title = "The tables do not hold the same number of people"
        yield Remark(
            level="error", kind="tables_disagree", job=job, categories=[], title=title, text=text
        )
    elif len(set(known.values())) > 1 and (
        len(closed) < len(known) or len(set(closed.values())) > 1
    ):
        text = (
            f"They hold {_sizes(known)}. People who answered only one question can explain that, "
            "as can a missing category."
        )
        title = "The tables’ totals differ"
        yield Remark(
            level="note", kind="totals_differ", job=job, categories=[], title=title, text=text
        )


def _sizes(people: Mapping[str, int]) -> str:
    return listed(f"{size:,} by {noun}" for noun, size in people.items())
