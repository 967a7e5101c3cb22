"""What is left of a secret that a server has cut short, encoded or hashed."""

import base64
import re
from collections.abc import Collection, Iterator

from screenaudit.screeners.redaction import HIDDEN, is_plain

_ESCAPE = r"\\u[\da-f]{4}|\\x[\da-f]{2}|\\.|%(?:25)*[\da-f]{2}|&#?\w{2,6};"
_RUN = re.compile(rf"{_ESCAPE}|(?P<run>[^\W_]+)", re.IGNORECASE)
_SPELLED_OUT = re.compile(r"(?i)(?:(?:\\{1,2}(?:u00|x)|%(?:25)?)[2-7][\da-f]|&#\w{2,4};){4,}")
_TOKEN = re.compile(rf"{_ESCAPE}|(?P<token>[\w+/-]+=*)", re.IGNORECASE | re.ASCII)
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NUMBER = re.compile(r"\d+(?:[eE]\d*)?")
_FIELD_NAME = re.compile(r"""\w*\\?["']\s*:""")
_MASKS = ("...", "…", "**", "••")
_SHORTEST_TRACE, _SHORTEST_WORD, _SHORTEST_PHRASE = 4, 6, 12
_SHORTEST_CODE, _LONGEST_WORD = 8, 31


class Traces:
    def __init__(self, secrets: Collection[str], public: Collection[str]) -> None:
        """`public` are words in lower case that give nothing away."""
        forms = [form.lower() for secret in secrets for form in _forms(secret)]
        self._forms = "\0".join(forms)
        self._words = "\0".join(form for form in forms if " " not in form)
        self._public = public
        # Such as "program" in the name of a script. One whole word of several is no trace.
        self._whole = {word for s in secrets for word in re.findall("[a-z]+", s.lower())}

    def from_answer(self, text: str) -> str:
        """Without the parts of a secret, unless they are plain words or numbers."""
        return self._without_parts(text, plain_too=False)

    def from_error(self, text: str) -> str:
        """Only words and numbers are left, and none that is part of a secret."""
        text = _TOKEN.sub(_unless_a_code, _SPELLED_OUT.sub(HIDDEN, text))
        return self._without_parts(text, plain_too=True)

    def _without_parts(self, text: str, *, plain_too: bool) -> str:
        if not self._forms:
            return text
        runs = [found.span() for found in _RUN.finditer(text) if found["run"]]
        kept, done = [], 0
        for first, (start, _) in enumerate(runs):
            end, place = start, first
            while place < len(runs) and text[start : runs[place][1]].lower() in self._forms:
                end, place = runs[place][1], place + 1
            if start >= done and self._is_telling(text, start, end, plain_too=plain_too):
                kept += [text[done:start], HIDDEN]
                done = end
        return "".join(kept) + text[done:]

    def _is_telling(self, text: str, start: int, end: int, *, plain_too: bool) -> bool:
        part = text[start:end].lower()
        if len(part) < _SHORTEST_TRACE or part in self._public or _FIELD_NAME.match(text, end):
            return False
        if part not in self._words:  # A prompt that was typed in shares words with any reply.
            return plain_too and " " in part and len(part) >= _SHORTEST_PHRASE
        is_masked = text.endswith(_MASKS, 0, start) or text.startswith(_MASKS, end)
        is_cut = len(part) >= _SHORTEST_WORD and part not in self._whole
        return not is_plain(part) or (plain_too and (is_masked or is_cut))


def _forms(secret: str) -> Iterator[str]:
    yield secret
    if " " not in secret:
        raw = secret.encode(errors="surrogateescape")
        yield from (base64.b64encode(raw).decode(), raw.hex())


def _unless_a_code(found: re.Match[str]) -> str:
    runs = re.findall("[A-Za-z0-9]+", found["token"] or "")
    is_code = any(map(_is_a_code, runs)) and not _FIELD_NAME.match(found.string, found.end())
    return HIDDEN if is_code else found[0]


def _is_a_code(run: str) -> bool:
    """In a word, even one such as ConnectTimeout, the kind of character seldom changes."""
    if len(run) < _SHORTEST_CODE or _NUMBER.fullmatch(run):
        return False
    return len(run) > _LONGEST_WORD or 3 * len(_SYLLABLE.findall(run)) > len(run)
