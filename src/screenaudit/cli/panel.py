"""`screenaudit panel`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from screenaudit.cli.options import FILE

if TYPE_CHECKING:
    from screenaudit.reference_models.judge.ratings import Sheet
    from screenaudit.reference_models.judge.selection import Decision, Proposal


@click.command(short_help="Turn a panel's table of ratings into one shortlist.")
@click.argument("file", type=FILE)
@click.option(
    "--shortlist", type=click.IntRange(1), metavar="K", help="How many to shortlist. Default: 3."
)
@click.option(
    "--scale",
    type=(float, float),
    default=(1, 5),
    metavar="WORST BEST",
    help="The ends of the rating scale. Default: 1 5.",
)
@click.option("--ignore", metavar="COL", multiple=True, help="A column to leave out. Repeatable.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet.")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Fixes the draw that breaks ties."
)
@click.option(
    "--judge", metavar="J", help="regression (the default), tuned, or an LLM such as openai:MODEL."
)
@click.option("--spec", type=FILE, help="A spec whose [reference.judge] sets the options.")
def panel(
    file: Path,
    scale: tuple[float, float],
    ignore: tuple[str, ...],
    sheet: str | None,
    judge: str | None,
    spec: Path | None,
    **chosen: int | None,
) -> None:
    """Have ten strategies each propose a shortlist from the ratings in FILE, and a judge pick one.

    FILE is a CSV file or a workbook, with a row for each candidate and a column for each member of
    the panel, or with a row for each rating under Candidate, Member and Rating.
    """
    from screenaudit.audit.planning.spec import load_baseline_options
    from screenaudit.reference_models.judge.judges import open_judge
    from screenaudit.reference_models.judge.ratings import read_ratings
    from screenaudit.reference_models.judge.selection import decide

    given: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    if judge and ":" in judge:
        given |= {"judge": "regression", "llm": {"address": judge}}
    elif judge:
        given |= {"judge": judge, "llm": None}
    options = load_baseline_options(spec, "judge", **given)
    table = read_ratings(file, scale=scale, sheet=sheet, ignore=ignore)
    with open_judge(options) as opened:
        decision = decide(table.ratings, opened, options)
    _show_decision(table, decision, opened.name, options.seed)
    _show_proposals(table, decision)


def _show_decision(table: "Sheet", decision: "Decision", judge: str, seed: int) -> None:
    from screenaudit.cli.output import show_rows
    from screenaudit.reference_models.judge.configuration import MEANINGS

    chosen, agreeing = decision.chosen, ", ".join(decision.agreeing)
    unread = f"; {decision.unread} of its {decision.samples} answers could not be read"
    rows = {
        "Panel": f"{len(table.members)} members ({', '.join(sorted(table.members))}) "
        f"rated {len(table.candidates)} candidates",
        "Not read": ", ".join(table.unread),
        "Agreement": f"{decision.configuration}: {MEANINGS[decision.configuration]}",
        "Judge": judge + (unread if decision.unread else ""),
        "Strategy": chosen.strategy + (f" (the same shortlist: {agreeing})" if agreeing else ""),
        "Shortlist": _names(table, chosen),
        "Ties": f"drawn from the ratings and seed {seed}, never from order or names",
        "Shared": "= joins candidates whom the ratings cannot tell apart"
        if any(len(tier) > 1 for each in decision.proposals for tier in each.shortlist)
        else "",
    }
    show_rows(rows, 10)


def _show_proposals(table: "Sheet", decision: "Decision") -> None:
    from screenaudit.reference_models.judge.judging import DIMENSIONS

    click.echo(f"\n{'strategy':<24}{''.join(f'{name:>13}' for name in DIMENSIONS)}  shortlist")
    for proposal in decision.proposals:
        scores = "".join(f"{score:>+z13.2f}" for score in proposal.judged.mean(0))
        click.echo(f"{proposal.strategy:<24}{scores}  {_names(table, proposal)}")
    click.echo(
        "\nThe scores, from -3 to +3, predict how onlookers would see the shortlist. Fairness here"
        "\nis fairness among the panel's members, not to candidates. The shipped judges learned"
        "\nfrom judgments about restaurants (Barile et al., 2023), and are untested in hiring."
    )


def _names(table: "Sheet", proposal: "Proposal") -> str:
    tiers = (sorted(table.candidates[each] for each in tier) for tier in proposal.shortlist)
    return "; ".join(map(" = ".join, tiers))
