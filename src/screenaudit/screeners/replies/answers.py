"""Finding the part of a reply that holds the answer, in JSON or in the text around it."""

import contextlib
import json
import re
from typing import Any, NamedTuple

from screenaudit.screeners.replies import notices, prose
from screenaudit.screeners.replies.envelopes import Envelope, NoAnswerError, role_of
from screenaudit.screeners.replies.pieces import Fields, UnfinishedError, decoded, pieces_in
from screenaudit.screeners.replies.prose import AmbiguousError, UnreadableError, excerpt
from screenaudit.screeners.replies.sections import set_apart

_LONGEST_PROSE = 200_000
# Fields outside JSON: in YAML or a form's encoding, and in XML.
_TEXT_FIELD = re.compile(
    r"(?:^|&|(?<=\d)[,;] ?|[,;] ?(?=\w+=))(?:- )?(\w[\w -]{0,24}) ?[:=] ?(?:\n- )?([^\n&,;]{1,300})"
    r"|<(\w{1,25})>([^<]{1,300})</",
    re.MULTILINE,
)


class Said(NamedTuple):
    """JSON values or free text."""

    answer: Any
    rivals: tuple[Any, ...] = ()  # The rest of the reply, which must not give another answer.


class Finder(NamedTuple):
    # Where the answer is if no path is given: "score", "ranking", or None for the whole object.
    usual_field: str | None
    envelope: Envelope
    is_from_llm: bool  # Its text came in an envelope of the API's, which has been judged.
    better_fields: tuple[str, ...] = ()  # Where the answer is, if the reply has one of them.
    key: str = "reply_path"  # The setting that gives the path.

    def value_in(self, body: str, path: str) -> Any:
        said = self.answer_in(body, path)
        if any(rival != said.answer for rival in said.rivals):
            raise AmbiguousError(f"The reply gives {path!r} twice, with different values.")
        return said.answer

    def answer_in(self, body: str, path: str | None) -> Said:
        value = decoded(body)
        if isinstance(value, str):
            return self._in_text(value, path)
        found = self._in_json(value, path)
        return self.answer_in(found, None) if isinstance(found, str) else Said(found)

    def _in_json(self, value: Any, path: str | None) -> Any:
        if path is None and isinstance(value, Fields):
            path = self._usual_key(value)
        try:
            return self._at(value, _steps(path) if path else [])
        except LookupError:
            raise UnreadableError(
                f"The reply has nothing at {path!r}: {excerpt(json.dumps(value))}. "
                f"Set screener.{self.key} to the field that holds the answer."
            ) from None

    def _usual_key(self, value: Fields) -> str | None:
        """In whatever case it is written. A ranking or a turn may also be the object itself."""
        if better := [key for key in value if key.lower() in self.better_fields]:
            return better[0]
        keys = [key for key in value if key.lower() == self.usual_field]
        if not keys:
            return "score" if self.usual_field == "score" else None
        if self.is_from_llm:  # It may go on to revise its answer, where a program would not.
            revised = (f"{word}{self.usual_field}" for word in ("final", "overall", "total"))
            keys += [k for name in revised for k in value if k.lower().replace("_", "") == name]
        if other := next((key for key in keys if value[key] != value[keys[0]]), None):
            raise AmbiguousError(
                f"The reply's {keys[0]!r} and {other!r} differ. Set screener.reply_path to the "
                "field that holds the answer."
            )
        return keys[0]

    def _at(self, value: Any, steps: list[str]) -> Any:
        """As `value_at`, with a look at each object on the way."""
        if not steps:
            self._check_answer(value)
            return value
        step, *rest = steps
        if isinstance(value, Fields):
            holds_more = isinstance(value.get(step), (dict, list))
            self.envelope.check(
                [pair for pair in value.pairs if pair[0] != step or not holds_more], answer=step
            )
            if not rest:
                self.envelope.check_scale(value.pairs, step)
            if any(key == step and item != value[step] for key, item in value.pairs[:-1]):
                raise AmbiguousError(f"The reply gives {step!r} twice, with different values.")
        if step == "*" and isinstance(value, list):
            return [self._at(item, rest) for item in value]
        return self._at(_step_into(value, step), rest)

    def _check_answer(self, value: Any) -> None:
        """A ranking's items, and an interviewer's turn, are envelopes too."""
        items = value if isinstance(value, list) else [value]
        if isinstance(value, Fields) and self.usual_field == "ranking":
            items = [value, *value.values()]
        for item in items:
            if isinstance(item, Fields):
                self.envelope.check(item.pairs)
                self.envelope.check_scale(item.pairs)

    def _in_text(self, text: str, path: str | None) -> Said:
        """Language models wrap their JSON in code fences and remarks."""
        if not self.is_from_llm and (cause := notices.web_page(text)):
            raise NoAnswerError(cause)
        whole = prose.after_reasoning(text.removeprefix("\ufeff"))
        if len(whole) > _LONGEST_PROSE:
            raise UnreadableError(f"The reply has over {_LONGEST_PROSE:,} characters of free text.")
        text, asides = set_apart(whole)
        pieces = list(pieces_in(text))
        around = _around(text, pieces)
        self._check_text(around if pieces else whole)
        if any(around.count(a) > around.count(b) for a, b in ("{}", "[]")) or (
            not pieces and (text.count("```") % 2 or (text[:1] == '"' and text.count('"') % 2))
        ):
            raise UnfinishedError(text)
        if pieces:
            said = self._in_pieces(text, pieces, path)
        elif path:
            raise UnreadableError(
                f"The reply is not JSON, so it has nothing at {path!r}: {excerpt(text)!r}. Have "
                f"the screener answer in JSON, or remove screener.{self.key}."
            )
        else:
            said = Said(text)
        rivals = list(said.rivals)
        for aside in asides:
            with contextlib.suppress(UnreadableError):
                rivals.append(self._in_text(aside, path).answer)
        return Said(said.answer, tuple(rivals))

    def _check_text(self, text: str) -> None:
        if self.usual_field is None and "?" in text:  # An interviewer may ask about an outage.
            return
        if not self.is_from_llm and notices.is_notice(text):
            raise NoAnswerError(f"The screener reported a failure: {excerpt(text)!r}.")
        found = _TEXT_FIELD.findall(prose.plain(text))
        pairs = [(key or tag, decoded((said or held).strip())) for key, said, tag, held in found]
        self.envelope.lenient().check(pair for pair in pairs if not self._is_of_applicant(*pair))
        self.envelope.check_scale(pairs)

    def _is_of_applicant(self, key: str, value: Any) -> bool:
        """As a language model's "Status: Pending license" is. Its call's status is the API's."""
        is_phrase = isinstance(value, str) and " " in value and not notices.is_notice(value)
        return self.is_from_llm and role_of(key) == "status" and is_phrase

    def _in_pieces(self, text: str, pieces: list[tuple[Any, int, int]], path: str | None) -> Said:
        answers, problems, remark = [], [], ""
        for piece, _, end in pieces:
            try:
                found = self._in_json(piece, path)
            except (NoAnswerError, AmbiguousError):
                raise
            except UnreadableError as error:
                problems.append(error)
                continue
            answers.append(self.answer_in(found, None) if isinstance(found, str) else Said(found))
            remark = text[end:]
        if not answers:
            raise problems[-1]
        # The JSON may be a draft or the prompt's example, with the real answer after it.
        first, *others = answers
        rivals = [*first.rivals, *(other.answer for other in others)]
        if not path:
            rivals += [remark, *prose.lone_numbers(remark)]
        return Said(first.answer, tuple(rivals))


def value_at(value: Any, path: str) -> Any:
    """Follow "a.0.b" or "a[0].b" into JSON, with * for every item. Raises LookupError."""
    steps = _steps(path)
    for taken, step in enumerate(steps, start=1):
        if step == "*" and isinstance(value, list):
            rest = ".".join(steps[taken:])
            return [value_at(item, rest) for item in value] if rest else value
        value = _step_into(value, step)
    return value


def _steps(path: str) -> list[str]:
    return path.removeprefix("$").replace("[", ".").replace("]", "").strip(".").split(".")


def _step_into(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        return value[step]
    if isinstance(value, list) and step.removeprefix("-").isdecimal():
        return value[int(step)]
    raise KeyError(step)


def _around(text: str, pieces: list[tuple[Any, int, int]]) -> str:
    starts = [0, *(end for _, _, end in pieces)]
    ends = [*(start for _, start, _ in pieces), len(text)]
    return "\n".join(text[start:end] for start, end in zip(starts, ends, strict=True))
