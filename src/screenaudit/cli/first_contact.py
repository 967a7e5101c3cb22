"""`screenaudit try`."""

from typing import Any

import click

from screenaudit.cli.options import FILE, JOB_HELP, kind, screener, spec_from
from screenaudit.errors import ScreenerError

LONGEST_REPLY = 4000


@click.command("try", short_help="Send one resume, and show the request and how the reply is read.")
@click.argument("spec", type=FILE, required=False)
@screener
@kind
@click.option("--job", "jobs", type=FILE, multiple=True, help=JOB_HELP)
def try_screener(**flags: Any) -> None:
    """Send one resume. Show each request with its secrets hidden, the reply, and how it is read.

    It exits with 1 if an audit could not use the reply. Nothing is stored.
    """
    from screenaudit.audit.first_contact import first_contact
    from screenaudit.cli.output import say, show_rows
    from screenaudit.results.numbers import counted
    from screenaudit.screeners.replies.prose import excerpt
    from screenaudit.screeners.settings import public_address

    spec = spec_from(**flags)
    show_rows({"Screener": f"{public_address(spec.screener)} ({spec.screener.kind})"})
    contact = first_contact(spec)
    request, reply = contact.request, contact.reply
    shown = "opening" if spec.screener.kind == "interviewer" else "resume"
    show_rows(
        {
            "Job": excerpt(request.job, 80),
            "Sent": f"{counted(len(request.resumes), shown)}: {excerpt(request.resumes[0], 68)}",
        }
    )
    say("", *contact.traffic)
    tokens = f"{reply.input_tokens or 0:,} in, {reply.output_tokens or 0:,} out"
    show_rows(
        {
            "Reply": "" if reply.ending == "failed" else excerpt(reply.body, LONGEST_REPLY),
            "Model": reply.model or "",
            "Tokens": tokens if reply.input_tokens else "",
            "Took": f"{contact.seconds:.1f} s",
            "Warning": reply.warning or "",
            "Read as": contact.reading,
        }
    )
    if contact.problems:
        raise ScreenerError("\n".join(contact.problems))
    if contact.has_left_uploads:
        raise ScreenerError("The clean-up did not work. Put that right before an audit.")
