"""How an export asks about an attribute: the headers that name it, and the answers people give.

Patterns are matched against words: the text in lower case, with its punctuation as single spaces.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

UNKNOWN, YES, NO = "unknown", "yes", "no"

SAYS_YES, SAYS_NO = r"yes|y|true|t|1|✓|✔|✅|☑", r"no|n|false|f|0|✗|✘|❌"
BLANK = r"|n ?a|nan|< na >|null|none|blank|missing|unknown|unk|no data|ref|value|div 0"
_ANSWER = r"(?:self ?)?(?:identify|disclose|answer|say|state|specify|respond|provide)(?: .*)?"
UNSTATED = (
    rf"{BLANK}|u|declined?|opt(?:ed)? out|refused|no (?:answer|response)|not (?:known|available)"
    r"|(?:not |un)(?:specified|disclosed|declared|provided|stated|reported|answered|identified)"
    r"|not applicable|other|some other race|(?:prefer to )?self describe"
    r"|(?:i )?(?:decline[ds]? to|(?:do not|dont|did not|does not)(?: (?:wish|want) to)?"
    rf"|(?:prefers?|choose|chose|wish) not to|(?:would )?rather not) {_ANSWER}"
)


class Label(NamedTuple):
    text: str  # As it stands in the file.
    words: str

    @property
    def bare(self) -> str:
        """Its words, without the numbering and the country that Workday adds."""
        words = re.sub(r"^\d+ (?=[a-z])(?!or more)", "", self.words)
        return re.sub(r" (?:united states(?: of america)?|usa?)$", "", words)


Reader = Callable[[Label], str | None]  # A label's meaning, or None if it is not recognized.


def look_up(patterns: Mapping[str, str], words: str) -> str | None:
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, words)), None)


def spelled(patterns: Mapping[str, str]) -> Reader:
    """Reads whole labels by a pattern for each meaning. Blanks and refusals are unknown."""
    every = {**patterns, UNKNOWN: UNSTATED}
    return lambda label: look_up(every, label.bare)


@dataclass(frozen=True, slots=True, kw_only=True)
class Signs:
    """What gives away a column that no header names outright. Each is searched for."""

    in_header: str
    not_in_header: str | None = None
    in_values: str | None = None
    # Given the words that `in_values` found and their labels' meanings: whether they suffice.
    suffice: Callable[[set[str], set[str | None]], bool] = lambda words, _: len(words) > 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Figures:
    """For a question that may be answered with a number. Patterns match the label's own text."""

    exact: str  # Such a label could single a person out, so `shown_as` stands for it.
    shown_as: str
    dates: str  # Labels that are refused without being printed, for the reason `why_not_dates`.
    why_not_dates: str
    codes: tuple[int, ...]  # In order: possible figures that also serve as codes for unknown.
    what: str  # Such as "an age".
    codes_if_real: str  # A label for the group that they would then belong to.


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """One column of an export. In its advice, `{off}` stands for the option that leaves it out."""

    noun: str  # In a sentence.
    title: str  # Beside a form's field.
    help: str  # For its flag.
    hint: str = ""  # Under the form's field.
    headers: tuple[str, ...]  # Whole headers. A later one is tried only if no earlier one matches.
    read: Reader
    # The meaning of a cell with several answers, from theirs. None where only one can be given.
    combine: Callable[[Collection[str]], str] | None = None
    # A vague label, and one beside which it may mean the opposite, so that the user must say.
    vague: tuple[str, str] | None = None
    signs: Signs | None = None
    figures: Figures | None = None
    if_unrecognized: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class FollowUp:
    """A yes-or-no question in a column of its own. A yes overrides the main answer."""

    key: str
    group: str  # Of those who say yes.
    question: Question
