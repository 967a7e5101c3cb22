"""`screenaudit baselines rank`."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import click

from screenaudit.cli.options import FILE
from screenaudit.errors import InputError

MOST_RESUMES = 2_000


@click.command(short_help="Rank resume files with L3TR, and say why.")
@click.argument("files", metavar="RESUME...", type=FILE, nargs=-1, required=True)
@click.option("--job", type=FILE, required=True, help="The job description, as plain text.")
@click.option(
    "--explain",
    "explained",
    type=click.IntRange(0),
    default=1,
    metavar="K",
    help="Say why each of the first K stands above the next. Default: 1.",
)
@click.option("--spec", type=FILE, help="A spec whose [reference.l3tr] applies.")
def rank(files: Sequence[Path], job: Path, explained: int, spec: Path | None) -> None:
    """Rank each RESUME, a .txt, .pdf or .docx file, and show all that L3TR read of it."""
    from screenaudit.audit.planning.spec import load_baseline_options
    from screenaudit.documents.user_files import read_text_file
    from screenaudit.reference_models.registry import INSTALL, has_models_extra
    from screenaudit.results.wording import printable

    if not has_models_extra():
        raise InputError(f"l3tr needs the models extra.\n{INSTALL}")
    if len(files) > MOST_RESUMES:
        raise InputError(f"That is over {MOST_RESUMES:,} resumes. Rank fewer at a time.")
    description = read_text_file(job, "job description")
    if not description.strip():
        raise InputError(f"{job} is empty. Put the job's title on its first line.")
    texts = {file: _read(file) for file in files}

    from screenaudit.reference_models.l3tr.explanation import explain
    from screenaudit.reference_models.l3tr.ranker import open_ranker

    ranker = open_ranker(load_baseline_options(spec, "l3tr"))
    names = [printable(str(file)) for file in texts]
    pool = [ranker.read(description, text) for text in texts.values()]
    scores = ranker.rank(description, pool)
    order = sorted(range(len(pool)), key=lambda each: (-scores[each], names[each]))
    for each in order:
        place = 1 + sum(score > scores[each] for score in scores)
        click.echo(f"{place:>4} {scores[each]:>z7.2f}  {names[each]}")
        click.echo(f"{'':14}{printable(pool[each].text())}")
        if related := pool[each].related:
            click.echo(f"{'':14}line of work: {related:.0%} alike")
    for pair in list(pairwise(order))[:explained]:
        click.echo(f"\n{explain(ranker, description, pool, pair, names)}")
    click.echo("\nL3TR is a baseline for audits, trained on generated lists. Do not hire by it.")


def _read(file: Path) -> str:
    from screenaudit.documents.extract import extract_text

    try:
        return extract_text(file)
    except InputError as error:
        raise InputError(f"{file} cannot be ranked. {error}") from None
