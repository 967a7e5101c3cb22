"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from screenaudit.groups import ATTRIBUTES

if TYPE_CHECKING:
    from screenaudit.audit.planning.spec import Spec

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

FINISHED = click.Path(exists=True, file_okay=False, path_type=Path)
audit_folder = click.argument("folder", metavar="DIR", type=FINISHED)
SCREENER_KEYS = {"screener": "address", "kind": "kind", "concurrency": "concurrency"}
Command = Callable[..., Any]


def taking(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


no_pdf = click.option("--no-pdf", is_flag=True, help="Write reports as HTML only.")
paper = click.option(
    "--paper",
    type=click.Choice(["letter", "a4"], case_sensitive=False),
    default="letter",
    show_default=True,
)
law = click.option(
    "--law",
    "laws",
    metavar="PLACE",
    multiple=True,
    help="Also cover this place in the law table: US, NYC, CA, CO, CT, IL or EU. Repeatable.",
)
fail_on = click.option(
    "--fail-on",
    type=click.Choice(["flagged", "inconclusive"]),
    help="Exit with status 3 on this verdict or a worse one, and write junit.xml.",
)

JOB_HELP = "Your own job posting: text, Markdown, HTML, RTF, DOCX or PDF."
require = click.option(
    "--require",
    "requirements",
    metavar="TEXT",
    multiple=True,
    help="A must-have, in place of those read from the posting, or none. Repeatable.",
)
screener = click.option(
    "--screener",
    metavar="S",
    help="python:FILE.py:NAME, command:PROGRAM, an http(s) URL, hf:MODEL, openai:MODEL, "
    "anthropic:MODEL, gemini:MODEL, azure:, bedrock:, vertex:, files:DIR or reference:NAME.",
)
kind = click.option(
    "--kind",
    type=click.Choice(["scorer", "ranker", "interviewer"]),
    help="Whether it rates one resume (the default), orders a list or holds a chat.",
)

spec_options = taking(
    click.argument("spec", type=FILE, required=False),
    screener,
    kind,
    click.option(
        "--occupation",
        "occupations",
        metavar="O",
        multiple=True,
        help="A slug or census code. Repeatable. Default: the one that fits --job, or else "
        "registered-nurses.",
    ),
    click.option("--job", "jobs", type=FILE, multiple=True, help=f"{JOB_HELP} Repeatable."),
    require,
    click.option("--resumes", type=FOLDER, help="Your own resumes, for name and address swaps."),
    click.option("--photos", type=FOLDER, help="Photos and their index.csv, for the photo probe."),
    click.option(
        "--location", metavar="STATE", help="Where the job is. Default: as --job says, or else NY."
    ),
    click.option(
        "--probe",
        "probes",
        metavar="P",
        multiple=True,
        help="Repeatable. Default: paths, impact, validity, cues; for a ranker also position, "
        "label; for an interviewer, interview.",
    ),
    click.option(
        "--attribute",
        "attributes",
        type=click.Choice(ATTRIBUTES),
        multiple=True,
        help="Repeatable. Default: all.",
    ),
    click.option(
        "--people", type=int, metavar="N", help="Matched sets for each probe. Default: self-sizing."
    ),
    click.option(
        "--budget", type=int, metavar="N", help="The most calls for each job. Default: 60,000."
    ),
    click.option("--quick", is_flag=True, help="A first look, in at most 1,000 calls."),
    click.option(
        "--sequential", is_flag=True, help="Stop asking about a group once it is flagged."
    ),
    click.option(
        "--stop-when",
        type=click.Choice(["flagged"]),
        help="End at the first flag. The same command without it goes on.",
    ),
    click.option("--remedies", is_flag=True, help="Rerun what is flagged behind fitting remedies."),
    click.option("--seed", type=int, metavar="N", help="Any but the default limits the scope."),
    click.option(
        "--baseline",
        "baselines",
        metavar="B",
        multiple=True,
        help="A reference screener to show beside it, or none. Repeatable. "
        "Default: those that `baselines list` gives for its kind.",
    ),
    click.option("--skill", help="What an interviewer is to assess. Default: leadership."),
    click.option("--questions", type=int, metavar="N", help="The most it may ask. Default: 4."),
    click.option("--cutoff", metavar="X", help="The lowest score or grade that passes."),
    click.option("--concurrency", type=int, metavar="N", help="The most calls at once."),
    law,
)


def spec_from(spec: Path | None, **flags: Any) -> "Spec":
    """The spec file, overridden by each flag that was given."""
    from screenaudit.audit.planning.spec import load_spec

    given = {
        name: value
        for name, value in flags.items()
        if value is not None and value is not False and value != ()
    }
    if len(jobs := given.pop("jobs", ())) > 1:
        given["openings"] = [{"job": job} for job in jobs]
    elif jobs:
        given["job"] = jobs[0]
    if "laws" in given:
        given["report"] = {"laws": given.pop("laws")}
    table = {key: given.pop(flag) for flag, key in SCREENER_KEYS.items() if flag in given}
    return load_spec(spec, screener=table, **given)
