"""`screenaudit records`."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from screenaudit.cli.options import FILE, FOLDER, fail_on, no_pdf, paper
from screenaudit.errors import InputError
from screenaudit.groups import questions

STATEMENTS = ("employer", "tool", "data_source", "auditor", "test_data", "exclusion_reason")
LETTERHEAD = ("independence", "logo", "paper")


def _column(*names: str, help: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(*names, metavar="COL", help=help, multiple=multiple)


def _demographic_columns(command: Callable[..., None]) -> Callable[..., None]:
    for key, question in reversed(questions().items()):
        command = _column(f"--{key.replace('_', '-')}", help=question.help)(command)
    return command


@click.command(short_help="Audit an export of past decisions, scores or rankings.")
@click.argument("file", type=FILE)
@_demographic_columns
@_column("--selected", help="The decision: yes or no, or a status.")
@click.option(
    "--stage",
    "stages",
    metavar="NAME",
    multiple=True,
    help="A stage of the funnel, first to last: a value of --selected, or else a column.",
)
@_column("--reached", help="The stage at which each application ended, beside its status.")
@click.option(
    "--tool-stage",
    metavar="NAME",
    help="The stage at which the tool decides who moves on, or the column with its decision.",
)
@_column("--reason", help="Why each application ended, which tells withdrawals from rejections.")
@_column("--score", help="The screener's score.")
@click.option(
    "--cutoff",
    "cutoffs",
    type=float,
    metavar="X",
    multiple=True,
    help="A score that passes, ties included. Repeatable. Default: above the median.",
)
@click.option("--lower-is-better", is_flag=True, help="Low scores are the good ones.")
@_column("--rank", help="The place given in a list, from 1.")
@_column("--list", help="Which list the candidate was ranked in.")
@_column("--position", help="The slot in which the candidate was shown, from 1.")
@click.option("--top", type=int, default=1, metavar="K", help="Places that count as selected.")
@_column("--by", help="The job, for a table of each and a comparison within jobs.")
@_column("--count", help="How many people the row stands for.")
@_column("--selected-count", help="How many of those were selected.")
@_column("--id", help="The applicant's ID. Counts each person once a job.")
@click.option(
    "--map",
    "mappings",
    metavar="FIELD:LABEL=MEANING",
    multiple=True,
    help="What a label means, as in 'selected:Phone screen=yes' or score:-9=unknown. Repeatable.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option(
    "--totals",
    type=click.Choice(["ignore", "blank", "none"]),
    help="Do not check totals; a blank category marks a total; or no unlabelled row is one.",
)
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="Where numbers are ambiguous.")
@click.option(
    "--keep-small",
    is_flag=True,
    help="Give the literal tables: a category under 2% may be the benchmark, and the summary "
    "prints outcomes of fewer than five people.",
)
@click.option(
    "--exclude-small", is_flag=True, help="The default, and the opposite of --keep-small."
)
@click.option(
    "--population",
    metavar="GROUP=SHARE",
    multiple=True,
    help="Compare those selected with a group's share of the population. Repeatable.",
)
@_column("--business", multiple=True, help="A qualification, for the causal split. Repeatable.")
@_column("--proxy", "proxies", multiple=True, help="A proxy, such as ZIP code. Repeatable.")
@_column("--context", multiple=True, help="Background to hold fixed. Repeatable.")
@click.option("--share-rows", is_flag=True, help="Put the causal split's rows in the evidence.")
@click.option("--employer", metavar="NAME", help="For the public summary.")
@click.option("--tool", metavar="NAME", help="The screener's name and version.")
@click.option("--data-source", metavar="TEXT", help="Where the data come from, and their period.")
@click.option(
    "--distribution-date",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="When the employer began to use the tool.",
)
@click.option("--auditor", metavar="NAME", help="The independent auditor, if there is one.")
@click.option("--independence", metavar="TEXT", help="The auditor's statement of independence.")
@click.option("--logo", type=click.Path(path_type=Path), metavar="FILE", help="For the reports.")
@paper
@click.option("--test-data", metavar="TEXT", help="Why history was not used, and what was.")
@click.option("--exclusion-reason", metavar="TEXT", help="Your reason for excluding under 2%.")
@fail_on
@no_pdf
@click.option("--out", type=FOLDER, required=True, help="The folder for the results and reports.")
def records(
    file: Path,
    out: Path,
    fail_on: str | None,
    no_pdf: bool,
    mappings: tuple[str, ...],
    population: tuple[str, ...],
    distribution_date: datetime | None,
    **given: Any,
) -> None:
    """Audit recorded decisions for adverse impact, with New York's Local Law 144 tables.

    FILE is CSV, TSV, gzip, xlsx or parquet, with one row an applicant. Columns with obvious
    headers are found without flags; give `none` for one that should not be used.
    """
    from pydantic import ValidationError

    from screenaudit.records.options import RecordsOptions

    statements = {name: (given.pop(name) or "").strip() or None for name in STATEMENTS}
    given["statements"] = statements | {"distribution_date": distribution_date}
    given["exclude_small"] |= not given.pop("keep_small")
    given["report"] = {name: given.pop(name) for name in LETTERHEAD}
    given |= {"labels": _labels(mappings), "population": dict(map(_share, population))}
    try:
        options = RecordsOptions.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        steps = [str(step) for step in first["loc"] if step != "report"]
        flag = f"--{steps[0].removesuffix('s')}: " if steps else ""
        raise InputError(flag + first["msg"].removeprefix("Value error, ")) from error

    from screenaudit.cli.output import enforce, finish, say
    from screenaudit.records.audit import audit_records

    results = audit_records(
        file, options, out=out, on_moved=lambda to: click.echo(f"Moved earlier results to {to}")
    )
    if read := results.recorded:
        used = ", ".join(f'"{header}" ({field})' for field, header in read.columns.items())
        fates = "; ".join(f"{line.label.lower()}: {line.rows:,}" for line in read.accounting)
        sheet = [f'Sheet read: "{read.sheet}".'] if read.sheet else []
        say(*sheet, f"Columns used: {used}.", f"Rows {fates}.", read.rule)
    finish(results, out, pdf=not no_pdf)
    enforce(results, out, fail_on)


def _labels(mappings: tuple[str, ...]) -> dict[str, dict[str, str]]:
    from screenaudit.exports.layout import LABELED

    labels: dict[str, dict[str, str]] = {}
    for mapping in mappings:
        field, _, rest = mapping.partition(":")
        label, equals, meaning = rest.rpartition("=")
        field = field.strip().casefold()
        if field not in LABELED or not equals:
            raise InputError(
                f"--map {mapping!r} is not FIELD:LABEL=MEANING, where FIELD is one of "
                f"{', '.join(LABELED)}. For example: --map 'selected:Phone screen=yes'."
            )
        labels.setdefault(field, {})[label] = meaning
    return labels


def _share(text: str) -> tuple[str, float]:
    group, _, share = text.rpartition("=")
    try:
        return group, float(share.removesuffix("%")) / (100 if share.endswith("%") else 1)
    except ValueError as error:
        raise InputError(f"--population {text!r} is not GROUP=SHARE, as in Female=0.47.") from error
