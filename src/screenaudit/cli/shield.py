"""`screenaudit shield`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from screenaudit.cli.options import FILE, FOLDER, taking
from screenaudit.errors import InputError
from screenaudit.exports.text import quoted, tidy

if TYPE_CHECKING:
    from screenaudit.reference_models.shield.agent import Ranking, Shield
    from screenaudit.reference_models.shield.memory import MemoryFile
    from screenaudit.reference_models.shield.options import Options, Side
    from screenaudit.reference_models.shield.parts import Item

TASTES_SHOWN = 10

_whose = taking(
    click.option("--user", metavar="NAME", help="Whose memory to use."),
    click.option(
        "--jobs",
        "side",
        flag_value="jobs",
        default="candidates",
        help="The user is a job seeker, and the list holds jobs. Default: candidates.",
    ),
    click.option("--memory", type=FOLDER, help="The folder of users' memories."),
    click.option("--spec", type=FILE, help="A spec whose [reference.shield] applies."),
)
_list = taking(
    click.argument("files", metavar="LIST...", type=FILE, nargs=-1, required=True),
    click.option("--instruction", "-i", metavar="TEXT", help="What the user wants, in words."),
    click.option("--id", "id_column", metavar="COL", help="A table's column of labels."),
    click.option(
        "--text",
        "text_columns",
        metavar="COL",
        multiple=True,
        help="A table's column to read. Repeatable.",
    ),
)


@click.group(short_help="Rerank a platform's list by your own instruction.")
def shield() -> None:
    """Rerank a vendor's candidates or a board's jobs by your own instruction and past choices."""


@shield.command(short_help="Rerank a list.")
@_list
@_whose
@click.option("--json", "as_json", is_flag=True, help="Print the ranking as JSON.")
def rank(as_json: bool, side: "Side", **given: Any) -> None:
    """Rerank LIST, which is in the platform's order, best first.

    LIST is a .txt, .pdf or .docx file for each item, or one table with a row for each.
    """
    from screenaudit.reference_models.shield.memory import Memory

    options, items = _options_and_items(side, **given)
    if not options.instruction.strip():
        raise InputError('Say what you want, as in --instruction "Wound care, and no nights".')
    memory = Memory() if options.user is None else _file(options, side).read()
    with _opened(options, side) as agent:
        ranking = agent.rank(
            options.instruction, [*items.values()], range(1, len(items) + 1), memory
        )
    _warn(ranking.warnings)
    order, reasons, _ = ranking.proposal
    labels = list(items)
    rows = [
        {"place": place, "was": at + 1, "item": labels[at], "reason": reasons.get(at, "")}
        for place, at in enumerate(order, 1)
    ]
    if as_json:
        click.echo(json.dumps({"format": 1, "ranking": rows, "warnings": ranking.warnings}))
    else:
        _show_reading(ranking)
        _show_rows(rows)


@shield.command(short_help="Learn from a user's choice.")
@_list
@_whose
@click.option("--chose", metavar="ITEM", required=True, help="The item that the user chose.")
@click.option(
    "--over",
    metavar="ITEM",
    multiple=True,
    help="One passed over, of up to nine. Default: the first nine others.",
)
@click.option("--note", metavar="TEXT", default="", help="What the user likes or dislikes.")
def feedback(chose: str, over: Sequence[str], note: str, side: "Side", **given: Any) -> None:
    """Add a choice from LIST to the user's history, and revise their profile."""
    from screenaudit.reference_models.shield.agent import MOST_PASSED
    from screenaudit.reference_models.shield.listing import find_label

    options, items = _options_and_items(side, **given)
    _check(note, side, "note", options)
    file, labels = _file(options, side), list(items)
    chosen = find_label(chose, labels)
    others = dict.fromkeys(find_label(name, labels) for name in over)
    if chosen in others:
        raise InputError(f"{quoted(chosen)} cannot be both chosen and passed over.")
    if len(others) > MOST_PASSED:
        raise InputError(f"Give --over at most {MOST_PASSED} times, for the closest rivals.")
    passed = [items[label] for label in others or labels if label != chosen]
    with _opened(options, side) as agent, file.locked():
        memory, warnings = agent.learn(
            file.read(), options.instruction, items[chosen], passed, note
        )
        file.write(memory)
    _warn(warnings)
    click.echo(f"Learned choice {memory.revision:,} of {quoted(memory.user)}, in {file.path}")


@shield.command(short_help="Show what is remembered of a user.")
@_whose
def profile(side: "Side", **given: Any) -> None:
    """Show the user's strongest likes and dislikes, and where their memory is kept."""
    file = _file(_options(**given), side)
    memory = file.read()
    if not memory.history:
        click.echo(f"No choice among {side} is remembered of {quoted(memory.user)}.")
        return
    click.echo(f"Choices learned: {memory.revision:,}, in {file.path}")
    for heading, sign in (("Likes", 1), ("Dislikes", -1)):
        click.echo(heading)
        tastes = [
            (text, weight) for text, weight in memory.profile.items() if weight * sign >= 0.01
        ]
        for text, weight in sorted(tastes, key=lambda taste: -abs(taste[1]))[:TASTES_SHOWN]:
            click.echo(f"  {weight:+.2f}  {tidy(text)}")


@shield.command(short_help="Delete a user's memory.")
@_whose
def forget(side: "Side", **given: Any) -> None:
    """Delete the user's history and profile: of candidates, or with --jobs, of jobs."""
    options = _options(**given)
    did = "Forgot" if _file(options, side).forget() else "Found none of"
    click.echo(f"{did} the choices among {side} of {quoted(options.user or '')}.")


def _options(spec: Path | None, **flags: Any) -> "Options":
    from screenaudit.audit.planning.spec import load_baseline_options

    given = {name: value for name, value in flags.items() if value is not None}
    options: Options = load_baseline_options(spec, "shield", **given)
    return options


def _options_and_items(
    side: "Side",
    files: Sequence[Path],
    id_column: str | None,
    text_columns: Sequence[str],
    **flags: Any,
) -> tuple["Options", dict[str, "Item"]]:
    from screenaudit.reference_models.shield.items import read_item
    from screenaudit.reference_models.shield.listing import read_list

    options = _options(**flags)
    _check(options.instruction, side, "instruction", options)
    texts = read_list(files, side, id_column=id_column, text_columns=text_columns)
    return options, {label: read_item(text, side) for label, text in texts.items()}


def _check(text: str, side: "Side", what: str, options: "Options") -> None:
    from screenaudit.reference_models.registry import BASELINES
    from screenaudit.reference_models.shield.opening import check_wishes

    with BASELINES["shield"].loading(Exception):
        check_wishes(text, side, what, options)


def _file(options: "Options", side: "Side") -> "MemoryFile":
    from screenaudit.reference_models.shield.memory import MemoryFile

    if options.user is None:
        raise InputError("Say whose memory this is, with --user NAME.")
    return MemoryFile(options.user, side, options.memory)


@contextmanager
def _opened(options: "Options", side: "Side") -> Iterator["Shield"]:
    from screenaudit.reference_models.registry import BASELINES
    from screenaudit.reference_models.shield.agent import Shield
    from screenaudit.reference_models.shield.opening import open_parts

    with ExitStack() as stack:
        with BASELINES["shield"].loading(Exception):
            parts, _ = stack.enter_context(open_parts(options, explain=True))
        yield Shield(parts, side, dynamic=options.agent == "i2agent", checked=True)


def _warn(warnings: Sequence[str]) -> None:
    from screenaudit.cli.output import warn

    for warning in warnings:
        warn(warning)


def _show_reading(ranking: "Ranking") -> None:
    from screenaudit.cli.output import show_rows

    brief = ranking.brief
    wishes, choices = brief.wishes, len(brief.memory.history)
    lines = {
        "Wanted": ", ".join(wishes.wanted) or "nothing was understood",
        "Unwanted": ", ".join(wishes.unwanted),
        "Years": f"{wishes.least_years:g} or more" * bool(wishes.least_years),
        "Looked up": ", ".join(brief.knowledge),
        "Memory": f"{choices} past choice{'s' * (choices != 1)}",
    }
    show_rows(lines, 10)


def _show_rows(rows: Sequence[dict[str, Any]]) -> None:
    width = max(len("item"), *(len(tidy(row["item"])) for row in rows))
    click.echo(f"\nplace  was  {'item':<{width}}  why")
    for row in rows:
        line = f"{row['place']:>5}  {row['was']:>3}  {tidy(row['item']):<{width}}"
        click.echo(f"{line}  {tidy(row['reason'])}".rstrip())
