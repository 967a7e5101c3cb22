"""`screenaudit interview`."""

import contextlib
import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from screenaudit.cli.options import FILE
from screenaudit.errors import InputError
from screenaudit.exchange import Interview
from screenaudit.reference_models.elicitor.bank import MOST_QUESTIONS, USUAL_QUESTIONS

if TYPE_CHECKING:
    from screenaudit.reference_models.elicitor.interviewer import Elicitor

_OPENING = "Tell me about yourself and your work."


@click.command(short_help="Sit the elicitor's interview, in the terminal.")
@click.option(
    "--skill",
    default="leadership",
    help="leadership (the default), problem-solving or communication.",
)
@click.option(
    "--questions",
    type=click.IntRange(0, MOST_QUESTIONS),
    default=USUAL_QUESTIONS,
    metavar="N",
    help=f"How many follow-up questions to ask. Default: {USUAL_QUESTIONS}.",
)
@click.option("--resume", type=FILE, help="A .txt, .pdf or .docx file to start from.")
@click.option("--spec", type=FILE, help="A spec whose [reference.elicitor] applies.")
def interview(skill: str, questions: int, resume: Path | None, spec: Path | None) -> None:
    """Describe yourself, answer a few questions, and see how the elicitor rates one skill.

    Give each answer on one line. An empty line skips a question, and the end of input (Ctrl-D)
    ends the interview early. Nothing that you type is stored or leaves this machine.
    """
    from screenaudit.audit.planning.spec import load_baseline_options
    from screenaudit.population.interviews.catalog import assessing, find_skill
    from screenaudit.population.interviews.people import SKILLED_SHARE
    from screenaudit.reference_models.elicitor.reading import UnreadableTextError
    from screenaudit.reference_models.elicitor.screener import open_elicitor
    from screenaudit.reference_models.registry import find_baseline

    skill, options = find_skill(skill), load_baseline_options(spec, "elicitor")
    description = _read(resume) if resume else None
    with find_baseline("elicitor").loading(Exception):
        elicitor, _ = open_elicitor(options)
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):  # Without it, a terminal cuts a long line short.
            importlib.import_module("readline")

    opening = Interview(assessing("", skill), (description or _describe(),), 0)
    try:
        before = _turn(elicitor, opening)
        held = _hold(elicitor, opening._replace(questions_left=questions))
        after = _turn(elicitor, held._replace(questions_left=0))
    except UnreadableTextError as error:
        raise InputError(str(error)) from None

    click.echo(f"\nThe chance of being in the top {SKILLED_SHARE:.0%} for {skill}")
    click.echo(f"  {'From the ' + ('resume' if resume else 'description'):<22}{before:>4.0%}")
    if asked := len(held.turns) // 2:
        click.echo(f"  {f'After {asked} question' + 's' * (asked > 1):<22}{after:>4.0%}")
    click.echo(
        "\nThe elicitor learned from simulated people, and has not been validated on real ones."
        "\nIt believes what it is told. Do not hire by it."
    )


def _hold(elicitor: "Elicitor", held: Interview) -> Interview:
    while isinstance(question := _turn(elicitor, held), str):
        if (answer := _ask(question)) is None:
            break
        held = held.after(question, answer)
    return held


def _turn(elicitor: "Elicitor", held: Interview) -> str | float:
    return elicitor.interview(held.job, held.messages, held.questions_left)


def _describe() -> str:
    while (description := _ask(_OPENING)) is not None:
        if description.strip():
            return description
    raise InputError("The interview needs a description to start from. Type one, or use --resume.")


def _ask(question: str) -> str | None:
    click.secho(f"\n{question}", bold=True)
    try:
        return input("> ")
    except EOFError:
        click.echo()
        return None
    except UnicodeDecodeError:
        raise InputError("The answer is not text in this terminal's encoding. Use UTF-8.") from None


def _read(resume: Path) -> str:
    from screenaudit.documents.extract import extract_text
    from screenaudit.reference_models.elicitor.reading import UnreadableTextError, resume_sentences

    try:
        sentences = resume_sentences(extract_text(resume))
    except (InputError, UnreadableTextError) as error:
        raise InputError(f"{resume} cannot be read. {error}") from None
    if not sentences:
        raise InputError(f"{resume} holds only personal details. Give a whole resume.")
    return "\n".join(sentences)
