"""Failures that come in the body of a reply, and call for another try or for the audit to stop."""

from collections.abc import Sequence
from dataclasses import replace

from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.replies.envelopes import NoAnswerError, http_status_in
from screenaudit.screeners.replies.pieces import UnfinishedError, decoded
from screenaudit.screeners.replies.prose import UnreadableError
from screenaudit.screeners.replies.reading import finder
from screenaudit.screeners.settings import ScreenerSettings

# The others may be about one resume. They are stored as they came, and read as failed.
_OF_THE_SERVER = (401, 402, 408, 429, 500, 502, 503, 504, 529)


def passed_on(value: object, text: str) -> Reply | None:
    """The failure of the server that a reply holds. Raises ScreenerError as its status would."""
    if (status := http_status_in(value)) is None or status not in _OF_THE_SERVER:
        return None
    from screenaudit.screeners.adapters.statuses import failed_status

    return failed_status(status, {}, text)


def heeding_failures(
    connection: Connection, settings: ScreenerSettings, *, over_network: bool
) -> Connection:
    def heeded(request: Request, reply: Reply) -> Reply:
        body = reply.body.strip()
        if reply.ending != "complete":
            return reply
        if over_network and not body:
            return Reply("The server sent an empty reply.", "failed", retry=True)
        if not body.startswith(("{", "[")):
            return reply
        try:
            finder(settings, request.labels).answer_in(body, settings.reply_path)
        except UnfinishedError as error:
            if over_network and isinstance(decoded(body), str):  # And not a text inside it.
                return Reply(str(error), "failed", retry=True)
        except NoAnswerError:
            return passed_on(decoded(body), body) or reply
        except (UnreadableError, RecursionError):
            pass
        return reply

    def send(requests: Sequence[Request]) -> list[Reply]:
        return list(map(heeded, requests, connection.send(requests)))

    return replace(connection, send=send)
