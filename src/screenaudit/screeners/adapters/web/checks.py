"""Whether a web service's requests can work as written. Nothing is sent."""

import json
from collections.abc import Set
from urllib.parse import urlsplit

from screenaudit.errors import InputError
from screenaudit.screeners import redaction
from screenaudit.screeners.adapters import prompts, statuses
from screenaudit.screeners.adapters.web import filling
from screenaudit.screeners.adapters.web.filling import ADDRESS, OF_JOB, UNIQUE_ID, names_in
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.screeners.tables import Step

_OF_SCORER = {"resume", "resume_base64", "resume_file"}
_OF_CALL = {
    "scorer": _OF_SCORER,
    "ranker": _OF_SCORER | {"resumes", "labels", "label"},
    "interviewer": {"messages", "questions_left"},
}
_RESERVED = {ADDRESS, *OF_JOB}.union(*_OF_CALL.values())


def steps_of(settings: ScreenerSettings) -> tuple[Step, ...]:
    """A screener without steps has one."""
    if settings.steps:
        return settings.steps
    usual = {"scorer": ["resume"], "ranker": ["resumes"]}.get(settings.kind)
    names = ["job", *(usual or ["messages", "questions_left"])]
    body = {name: f"{{{name}}}" for name in names} if settings.body is None else settings.body
    return (Step(url=f"{{{ADDRESS}}}", body=body),)


def check_requests(settings: ScreenerSettings) -> None:
    statuses.check_url(redaction.VARIABLE.sub("1", settings.address), "The screener's address")
    if settings.steps and settings.body is not None:
        raise InputError("With screener.steps, each step has its own body. Remove screener.body.")
    steps = steps_of(settings)
    for number, step in enumerate(steps, start=1):
        where = f"Step {number} of screener.steps" if settings.steps else "screener.body"
        _check_names(settings, step, _known_to(steps, number - 1), where)
        _check_body(settings, step, where)
        if settings.steps:
            _check_url(step, where)
            _check_keys(step, steps[: number - 1], where)
    asking = [step for step in steps if not (step.once or step.clean_up)]
    sent = names_in([step.typed() for step in asking])
    what, usual = ("interview", "messages") if settings.kind == "interviewer" else ("resume",) * 2
    if not sent & {"messages", "resumes", *_OF_SCORER}:
        where = "screener.steps" if settings.steps else "screener.body"
        raise InputError(f"{where} never sends the {what}. Put {{{usual}}} in one of its fields.")


def _known_to(steps: tuple[Step, ...], place: int) -> set[str]:
    """The kept names. A posting's steps come before a resume's, and clean-up steps come last."""

    def turn(number: int) -> tuple[int, int]:
        step = steps[number]
        return (2 if step.clean_up else 0 if step.once else 1), number

    earlier = (step for number, step in enumerate(steps) if turn(number) < turn(place))
    return {name for step in earlier if step.once or not steps[place].once for name in step.keep}


def _check_names(settings: ScreenerSettings, step: Step, kept: Set[str], where: str) -> None:
    given = {UNIQUE_ID} if step.clean_up else OF_JOB
    if not (step.once or step.clean_up):
        given = given | _OF_CALL[settings.kind]
    allowed = {*given, *kept}
    text = redaction.VARIABLE.sub("", json.dumps([step.body, step.query]))
    prompts.check_placeholders(text, allowed, where)
    if not settings.steps:  # Other words in braces are sent as written, as GraphQL needs.
        return
    everywhere = {name for each in settings.steps for name in each.keep} | _RESERVED
    in_fields = (names_in([step.body, step.query]) & everywhere) | _alone([step.body, step.query])
    in_url = names_in(step.url.removeprefix(f"{{{ADDRESS}}}"))
    in_headers = names_in(step.headers) - {UNIQUE_ID, *kept}
    if unknown := ((in_fields | in_url) - allowed) | in_headers:
        offered = {UNIQUE_ID, *kept} if min(unknown) in in_headers else allowed
        raise InputError(
            f"{where} has {{{min(unknown)}}}, which is not filled in there. Use "
            f"{', '.join(f'{{{name}}}' for name in sorted(offered))}, or keep it in an "
            "earlier step."
        )


def _alone(value: object) -> set[str]:
    """The names that have a field to themselves."""
    if isinstance(value, (dict, list)):
        return set().union(*map(_alone, value.values() if isinstance(value, dict) else value))
    is_alone = isinstance(value, str) and filling.PLACEHOLDER.fullmatch(value)
    return names_in(value) if is_alone else set()


def _check_body(settings: ScreenerSettings, step: Step, where: str) -> None:
    uploads = filling.file_fields(settings, step)
    fields = {key: value for key, value in (step.body or {}).items() if key not in uploads}
    singled_out = filling.names_outside_lists(step.body) | names_in([step.url, step.query])
    if settings.kind == "ranker" and singled_out & filling.OF_ONE_RESUME:
        raise InputError(
            f"{where} is for a ranker, which gets several resumes. Use {{resumes}}, or a list of "
            'one item that is repeated for each, such as [{id = "{label}", text = "{resume}"}].'
        )
    in_text = names_in([fields, step.url, step.query])
    if settings.document != "text" and in_text & {"resume", "resumes"}:
        raise InputError(
            f"{where} has a {settings.document} file as part of a text. Upload it as a field of "
            'its own (file = "{resume}", or "{resumes}" for a ranker), or use {resume_base64}.'
        )
    if misplaced := in_text & filling.FILES:
        raise InputError(
            f"{where} has a file as part of a text. Upload it as a field of its own, as in "
            f'file = "{{{min(misplaced)}}}".'
        )


def _check_url(step: Step, where: str) -> None:
    start = f"{{{ADDRESS}}}"
    if filling.PLACEHOLDER.fullmatch(step.url) or redaction.VARIABLE.match(step.url):
        return
    rest = step.url.removeprefix(start)
    if step.url.startswith(start) and rest.startswith(("/", "?")):
        return
    if "://" not in step.url or step.url.startswith(start):
        raise InputError(f"{where} needs a url such as {start}/documents, or a whole address.")
    url = redaction.VARIABLE.sub("1", step.url)
    statuses.check_url(filling.PLACEHOLDER.sub("1", url), f"The url of {where.lower()}")
    if names_in(urlsplit(url).netloc):
        raise InputError(f"{where} has a placeholder in its host. Write the host out.")


def _check_keys(step: Step, earlier: tuple[Step, ...], where: str) -> None:
    taken = _RESERVED.union(*(other.keep for other in earlier))
    if again := taken.intersection(step.keep):
        raise InputError(f"{where} keeps {min(again)}, which is a name in use. Choose another.")
    if step.method == "GET" and step.body is not None:
        raise InputError(f"{where} is a GET, which has no body. Put its fields in query.")
    if step.clean_up and (step.keep or step.until is not None):
        raise InputError(
            f"{where} is a clean-up step, whose reply is not read. Remove keep and until."
        )
    if step.clean_up and not names_in(step.typed()) - {ADDRESS}:
        raise InputError(
            f"{where} is a clean-up step, and does not say what to delete. Name the upload by a "
            f"kept value or by {{{UNIQUE_ID}}}."
        )
    if step.not_found and step.until is None and not step.clean_up:
        raise InputError(f"{where} has not_found, which needs until or clean_up beside it.")
