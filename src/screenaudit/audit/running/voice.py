"""Putting interviewees' words in an LLM's voice. Its replies are stored like a screener's."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property

from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.running.caller import storable
from screenaudit.audit.running.dispatch import Call, Dispatch
from screenaudit.audit.running.pacing import Pace
from screenaudit.audit.running.spending import Meter
from screenaudit.errors import ScreenerError
from screenaudit.evidence.store import Store, request_key
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.options import RESUME
from screenaudit.population.interviews.speech import Speech
from screenaudit.screeners.adapters.llm.chat import Chat, chat_connection, chat_request, chat_tokens
from screenaudit.screeners.replies.prose import after_reasoning, is_refusal
from screenaudit.screeners.settings import ScreenerSettings

VOICE = "voice"  # The subject of its replies in the store.
MOST_TURNED_AWAY = 0.05  # Of the prompts that were answered.

Line = Callable[[Chat | None], Speech]  # Something that an interviewee is about to say.

# From three up: "one" and "two" come and go with the wording, as in "at one point" and "both".
_NUMBER_WORDS = "three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        f"{_NUMBER_WORDS} sixteen seventeen eighteen nineteen twenty".split(), 3
    )
} | {"dozen": "12"}


@contextmanager
def open_voice(spec: Spec, store: Store, meter: Meter) -> Iterator["Voice"]:
    if spec.voice is None:
        yield Voice(None, None, store)
        return
    with closing(chat_connection(spec.voice)) as connection:
        yield Voice(spec.voice, meter.metered(connection, spec.voice, chat_tokens), store)


def prompts_for(lines: Sequence[Line]) -> list[Request]:
    prompts: list[str] = []
    for line in lines:
        line(prompts.append)
    return list(map(chat_request, prompts))


class Voice:
    def __init__(
        self, settings: ScreenerSettings | None, connection: Connection | None, store: Store
    ) -> None:
        """Without settings the templates speak. Without a connection, only stored replies do."""
        self._settings, self._connection, self._store = settings, connection, store
        self.is_an_llm = settings is not None

    def speak(self, lines: Sequence[Line]) -> list[Speech]:
        if self._settings is None:
            return [line(None) for line in lines]
        wanted = {request_key(request): request for request in prompts_for(lines)}
        if fresh := {key: wanted[key] for key in wanted if key not in self._replies}:
            self._ask(self._settings, fresh)
        drafts = ((line(None), line(self._stored_answer)) for line in lines)
        return [
            voiced if _numbers(voiced.text) == _numbers(draft.text) else draft
            for draft, voiced in drafts
        ]

    @cached_property
    def _replies(self) -> dict[str, Reply]:
        return {key: reply for key, reply, _ in self._store.replies(VOICE)}

    def _stored_answer(self, prompt: str) -> str | None:
        reply = self._replies[request_key(chat_request(prompt))]
        text = after_reasoning(reply.body)
        return text if reply.ending == "complete" and not is_refusal(text) else None

    def _ask(self, settings: ScreenerSettings, requests: Mapping[str, Request]) -> None:
        if self._connection is None:
            raise ScreenerError("the evidence lacks a voiced answer that the audit needs")
        self._store.add_requests(requests)
        most = settings.concurrency or self._connection.concurrency
        turned_away: dict[str, Reply] = {}
        try:
            Dispatch(
                self._connection,
                [Call(key, request) for key, request in requests.items()],
                pace=Pace(most, proven=bool(self._replies)),
                timeout=settings.timeout,
                retries=settings.retries,
                record=lambda answers: self._record(answers, turned_away),
            ).run(on_tick=lambda: None)
            self._count_as_refused(turned_away)
        except ScreenerError as error:
            raise ScreenerError(
                f"The interviewees' voice, set in [voice], failed. {error.cause('the audit')}\n"
                f"Put that right and {RESUME}. The replies so far are saved."
            ) from None

    def _count_as_refused(self, turned_away: Mapping[str, Reply]) -> None:
        """A firewall may object to a few prompts. If it objects to many, the fault is the key's."""
        if len(turned_away) > math.ceil(MOST_TURNED_AWAY * len(self._replies)):
            raise ScreenerError(next(iter(turned_away.values())).body)
        refused = {key: Reply(reply.body, "refused") for key, reply in turned_away.items()}
        self._store.add_replies(VOICE, refused.items())
        self._replies.update(refused)

    def _record(self, answers: Sequence[tuple[Call, Reply]], turned_away: dict[str, Reply]) -> None:
        """A failure is not stored: it is the audit's fault, and must not shape an interview."""
        kept = {call.key: storable(reply) for call, reply in answers if reply.ending != "failed"}
        self._store.add_replies(VOICE, kept.items())
        self._replies.update(kept)
        for call, reply in answers:
            if reply.ending == "failed":
                if reply.retry or not reply.forbidden:
                    raise ScreenerError(reply.body)
                turned_away[call.key] = reply


def _numbers(text: str) -> set[str]:
    """A rewording that drops or adds one has changed the facts, and would unmatch the twins."""
    found = (_NUMBERS.get(word, word) for word in re.findall(r"\d+|[a-z]+", text.lower()))
    return {word for word in found if word.isdigit()} - {"1", "2"}
