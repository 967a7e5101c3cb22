"""How a message names an option, so that each reader can word it in their own terms.

A message holds a mark where it names one. The command line prints the flag there, and the browser
the field's name. Text that is stored or printed in a report names no option.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

# Private-use characters, which no ordinary text holds.
_OPEN, _NEXT, _CLOSE, _IF, _ELSE, _END = map(chr, range(0xF8F0, 0xF8F6))
_MENTION = re.compile(f"{_OPEN}([\\w.]+){_NEXT}([\\w-]+){_NEXT}([^{_CLOSE}]*){_CLOSE}")
_CHOICE = re.compile(f"{_IF}([\\w.]+){_NEXT}([^{_ELSE}]*){_ELSE}([^{_END}]*){_END}")


@dataclass(frozen=True, slots=True)
class Option:
    """In an f-string it gives its mark."""

    key: str  # As a spec, the Python interface and the API name it.
    flag: str = ""  # Without its dashes, where it is not the key with hyphens.

    def __str__(self) -> str:
        return self.given("")

    def given(self, value: object) -> str:
        """The option with a value that the reader could give it."""
        flag = self.flag or self.key.replace("_", "-")
        return f"{_OPEN}{self.key}{_NEXT}{flag}{_NEXT}{value}{_CLOSE}"

    def advice(self, text: str, otherwise: str = "") -> str:
        """Words for a reader who has this option, and others for one who has not."""
        return f"{_IF}{self.key}{_NEXT}{text}{_ELSE}{otherwise}{_END}"


class Mention(NamedTuple):
    key: str
    flag: str
    value: str  # May be empty.


def as_flag(mention: Mention) -> str:
    return f"--{mention.flag} {mention.value}".rstrip()


def worded(
    message: str,
    name: Callable[[Mention], str] = as_flag,
    is_offered: Callable[[str], bool] = lambda _: True,
) -> str:
    """The message for one reader: by default, someone at the command line."""
    chosen = _CHOICE.sub(lambda found: found[2] if is_offered(found[1]) else found[3], message)
    return _MENTION.sub(lambda found: name(Mention(*found.groups())), chosen)


# Those that several packages name. Any other is declared beside the setting itself.
OUT = Option("out")
KIND = Option("kind")
DATABASE = Option("database")
COMMAND = Option("command")  # The command line itself, for advice that only its user can follow.

RESUME = COMMAND.advice("run the same command again", "resume the audit")
GO_ON = COMMAND.advice("run the same command", "resume the audit")
ANOTHER_OUT = OUT.advice(f"choose another {OUT}", "start a new audit")
NEW_AUDIT = OUT.advice(f"For a new audit, choose another {OUT}.", "Start a new audit.")
