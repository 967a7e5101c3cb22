"""`screenaudit baselines`."""

import textwrap
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from screenaudit.cli.options import FILE, FOLDER, taking
from screenaudit.cli.rank import rank
from screenaudit.errors import InputError

if TYPE_CHECKING:
    from screenaudit.reference_models.registry import Baseline

_choosing = taking(
    click.argument("names", metavar="[NAME]...", nargs=-1),
    click.option("--spec", type=FILE, help="A spec whose [reference.NAME] tables apply."),
    click.option(
        "--set",
        "changes",
        metavar="KEY=VALUE",
        multiple=True,
        help="A key of [reference.NAME], such as weights=FILE. Repeatable.",
    ),
    click.option(
        "--scale",
        type=click.FloatRange(0, 100, min_open=True),
        default=1.0,
        metavar="X",
        help="Use this share of the usual data. 0.05 is a quick try.",
    ),
)


@click.group(commands=[rank])
def baselines() -> None:
    """List, train and evaluate the reference screeners."""


@baselines.command("list")
def list_() -> None:
    """Show each baseline, and the kinds of screener that it is set beside."""
    from screenaudit.reference_models import registry

    for name, baseline in registry.BASELINES.items():
        kinds = (
            f"{kind} ({'default, ' * (name in registry.DEFAULTS[kind])}{people} people)"
            for kind, people in baseline.people.items()
        )
        click.echo(f"{click.style(f'{name:<10}', bold=True)}{', '.join(kinds)}")
        click.echo(textwrap.indent(textwrap.fill(baseline.description, 88), " " * 10) + "\n")
    click.echo("Set one beside a screener with --baseline NAME, or audit it as reference:NAME.")
    if not registry.has_models_extra():
        click.echo(f"Without the models extra, only the rubric is a default. {registry.INSTALL}")


@baselines.command(short_help="Train baselines again, and write their weights.")
@_choosing
@click.option("--out", type=FOLDER, default="screenaudit-weights", show_default=True)
def train(out: Path, scale: float, **choice: Any) -> None:
    """Train each NAME, or every trained baseline, and write its weights under --out.

    To use them, set weights in the spec's [reference.NAME].
    """
    chosen = list(_chosen(scale, **choice))
    out.mkdir(parents=True, exist_ok=True)  # Before the hour is spent.
    for baseline, options in chosen:
        for path in baseline.train(out, options, scale=scale, say=_saying(baseline)):
            click.echo(f"Wrote {path}")


@baselines.command(short_help="Measure baselines on held-out data.")
@_choosing
def evaluate(scale: float, **choice: Any) -> None:
    """Measure each NAME, or every trained baseline, on held-out data. Prints Markdown tables."""
    for baseline, options in list(_chosen(scale, **choice)):
        tables = baseline.evaluate(options, scale=scale, say=_saying(baseline))
        click.echo(f"## {baseline.name}\n")
        for table in tables:
            click.echo(f"{table.markdown()}\n")


def _chosen(
    scale: float, names: Sequence[str], spec: Path | None, changes: Sequence[str]
) -> Iterator[tuple["Baseline", Any]]:
    from screenaudit.audit.planning.spec import load_baseline_options
    from screenaudit.reference_models.registry import BASELINES, find_baseline

    if not scale > 0:  # click's range lets NaN through.
        raise InputError("--scale must be a number above 0.")
    if changes and len(names) != 1:
        raise InputError("--set changes one baseline's options, so name exactly one.")
    for name in dict.fromkeys(names or (name for name, one in BASELINES.items() if one.trained)):
        baseline = find_baseline(name.removeprefix("reference:"))
        if not baseline.trained:
            raise InputError(
                f"The {baseline.name} is a fixed rule, with nothing to train or to hold out. "
                f"To test it, audit reference:{baseline.name}."
            )
        yield (
            baseline,
            load_baseline_options(spec, baseline.name, **dict(map(_key_and_value, changes))),
        )


def _key_and_value(change: str) -> tuple[str, Any]:
    """The value is read as in a spec, though plain text needs no quotes."""
    key, equals, value = (part.strip() for part in change.partition("="))
    if not (key and equals):
        raise InputError(f"--set takes KEY=VALUE, such as weights=FILE, and not {change!r}.")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value


def _saying(baseline: "Baseline") -> Callable[[str], None]:
    return lambda line: click.echo(f"{baseline.name}: {line}", err=True)
