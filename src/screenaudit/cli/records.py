"""`screenaudit records`."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from screenaudit.cli.options import FILE, FOLDER, fail_on, law, no_pdf, paper
from screenaudit.errors import InputError, message_of
from screenaudit.groups import questions

if TYPE_CHECKING:
    from screenaudit.records.options import RecordsOptions
    from screenaudit.results.recorded import Recorded, RowLine

# The options that go with each kind of outcome. Naming one kind drops a reading's others.
OUTCOMES = (
    ("selected", "stages", "selected_count", "reached", "tool_stage", "reason"),
    ("score", "cutoffs", "lower_is_better"),
    ("grade", "grades", "passing"),
    ("rank", "list", "position", "top"),
)
LETTERHEAD = ("independence", "logo", "paper", "laws")


def _column(*names: str, help: str, multiple: bool = False) -> Callable[[Any], Any]:
    return click.option(*names, metavar="COL", help=help, multiple=multiple)


def _date(name: str, help: str) -> Callable[[Any], Any]:
    return click.option(name, type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help=help)


def _demographic_columns(command: Callable[..., None]) -> Callable[..., None]:
    for key, question in reversed(questions().items()):
        command = _column(f"--{key.replace('_', '-')}", help=question.help)(command)
    return command


@click.command(short_help="Audit an export of past decisions, scores or rankings.")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option("--reading", type=FILE, help="An earlier audit's reading.toml. Flags override it.")
@click.option("--join", type=FILE, help="A second file about the same people, matched by ID.")
@_column("--on", help="The ID that both files have, or FIRST=SECOND if their headers differ.")
@click.option("--join-sheet", metavar="NAME", help="The sheet of the second file.")
@_demographic_columns
@_column("--born", help="The date of birth. With --applied, it gives the age.")
@_column("--applied", help="The date of the application, for the period and its quarters.")
@click.option(
    "--date-order",
    type=click.Choice(["mdy", "dmy", "ymd"], case_sensitive=False),
    help="Where dates are ambiguous: month, day or year first.",
)
@_column("--group", "groups", multiple=True, help="Another way to group people. Repeatable.")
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
@_column("--grade", help="The grade or class that the tool gives.")
@click.option("--grades", metavar="D,C,B,A", help="Every grade, from the worst to the best.")
@click.option(
    "--passing", metavar="GRADE", help="The lowest grade that moves on. Default: try each."
)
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
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or all.")
@click.option(
    "--totals",
    type=click.Choice(["ignore", "blank", "none"]),
    help="Do not check totals; a blank category marks a total; or no unlabeled row is one.",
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
@_date("--distribution-date", help="When the employer began to use the tool.")
@_date("--audit-date", help="The date of the audit. Default: today.")
@click.option("--summary-by-job", is_flag=True, help="Add each job's tables to the summary.")
@click.option("--auditor", metavar="NAME", help="The independent auditor, if there is one.")
@click.option("--independence", metavar="TEXT", help="The auditor's statement of independence.")
@click.option("--logo", type=click.Path(path_type=Path), metavar="FILE", help="For the reports.")
@paper
@law
@click.option("--test-data", metavar="TEXT", help="Why history was not used, and what was.")
@click.option("--exclusion-reason", metavar="TEXT", help="Your reason for excluding under 2%.")
@fail_on
@no_pdf
@click.option("--out", type=FOLDER, required=True, help="The folder for the results and reports.")
def records(
    files: tuple[Path, ...],
    out: Path,
    reading: Path | None,
    join: Path | None,
    fail_on: str | None,
    no_pdf: bool,
    **flags: Any,
) -> None:
    """Audit recorded decisions for adverse impact, with New York's Local Law 144 tables.

    FILE is CSV, TSV, gzip, xlsx or parquet, with one row an applicant. Several of one shape are
    audited as one. Columns with obvious headers are found without flags; give `none` for one that
    should not be used.
    """
    source = click.get_current_context().get_parameter_source
    given = {name: flags[name] for name in flags if source(name) is not ParameterSource.DEFAULT}
    options = _options(given, reading)

    from screenaudit.cli.output import enforce, finish, say, warn
    from screenaudit.records.audit import audit_records
    from screenaudit.records.reading import READING_FILE

    results = audit_records(
        files,
        options,
        join=join,
        out=out,
        on_moved=lambda to: click.echo(f"Moved earlier results to {to}"),
    )
    if results.recorded:
        say(*_how_it_was_read(results.recorded))
    if (stated := options.statements.data_source) and "data_source" not in given:
        warn(f'The source of the data is as saved: "{stated}" Give --data-source to change it.')
    finish(results, out, pdf=not no_pdf)
    click.echo(f"Wrote {out / READING_FILE}")
    enforce(results, out, fail_on)


def _options(flags: dict[str, Any], reading: Path | None) -> "RecordsOptions":
    """Those of any reading, with the flags that were given in their place."""
    from pydantic import ValidationError

    from screenaudit.records.options import RecordsOptions
    from screenaudit.records.reading import load_reading
    from screenaudit.results.recorded import Statements

    keys = (load_reading(reading) if reading else RecordsOptions()).model_dump()
    given = dict(flags)
    if named := [kind for kind in OUTCOMES if kind[0] in given]:
        dropped = {key for kind in OUTCOMES if kind not in named for key in kind}
        keys = {key: value for key, value in keys.items() if key not in dropped}
    for name in given.keys() & Statements.model_fields:
        value = given.pop(name)
        keys["statements"][name] = (
            value.date() if isinstance(value, datetime) else value.strip() or None
        )
    keys["report"] |= {name: given.pop(name) for name in LETTERHEAD if name in given}
    for field, labels in _labels(given.pop("mappings", ())).items():
        keys["labels"][field] = keys["labels"].get(field, {}) | labels
    keys["population"] |= dict(map(_share, given.pop("population", ())))
    if given.pop("keep_small", False):
        keys["exclude_small"] = False
    if "grades" in given:
        given["grades"] = [grade.strip() for grade in given["grades"].split(",")]
    try:
        return RecordsOptions.model_validate(keys | given)
    except ValidationError as error:
        first = error.errors()[0]
        steps = [str(step) for step in first["loc"] if step != "report"]
        flags_by_key = {each.name: each.opts[0] for each in records.params}
        flag = f"{flags_by_key.get(steps[0], steps[0])}: " if steps else ""
        raise InputError(flag + message_of(first)) from error


def _how_it_was_read(read: "Recorded") -> Iterator[str]:
    def fates(lines: Sequence["RowLine"]) -> str:
        return "; ".join(
            f"{line.label[0].lower()}{line.label[1:]}: {line.rows:,}" for line in lines
        )

    if sheets := read.sources.sheets or list(filter(None, [read.sheet])):
        names = ", ".join(f'"{sheet}"' for sheet in sheets)
        yield f"Sheet{'s' if sheets[1:] else ''} read: {names}."
    used = ", ".join(f'"{header}" ({field})' for field, header in read.columns.items())
    yield f"Columns used: {used}."
    yield f"Rows {fates(read.accounting)}."
    if joined := read.sources.joined:
        yield (
            f"Applicants’ rows found in {joined.file.name}: {joined.matched:,}; not found: "
            f"{joined.unmatched:,}."
        )
        yield f"Its own rows: {fates(joined.accounting)}."
    if read.period:
        yield f"Applications from {read.period.first} to {read.period.last}."
    yield read.rule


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
