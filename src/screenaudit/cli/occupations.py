"""The command that looks occupations up."""

import click

from screenaudit.errors import InputError


@click.command()
@click.argument("words", nargs=-1)
def occupations(words: tuple[str, ...]) -> None:
    """Find the occupation for a job title, or list them all.

    Each line gives the census code, the name to pass to --occupation, and the census title.
    With WORDS, such as "forklift operator", the best match comes first.
    """
    from screenaudit.cli.output import say
    from screenaudit.population.occupations import all_occupations, search_occupations

    wanted = " ".join(words).strip()
    found = search_occupations(wanted) if wanted else all_occupations()
    if not found:
        raise InputError(
            f"No occupation matches {wanted!r}. Try a more common title for the job, "
            "or run `screenaudit occupations` to list them all."
        )
    say(*(f"{job.code}  {job.slug}  ({job.title})" for job in found))
