"""People's words about finished results. Nothing here bears on a figure or a verdict."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, field_validator

from screenaudit.report.parts.words import long_date
from screenaudit.report.remarks.prose import DEEPEST_LIST, is_too_deep
from screenaudit.results.base import Frozen
from screenaudit.results.model import Verdict
from screenaudit.results.wording import listed

FORMAT = 1
LONGEST_TEXT, LONGEST_LINE, LONGEST_LEGEND = 20_000, 120, 70


def _printable(markdown: str) -> str:
    if is_too_deep(markdown):
        raise ValueError(f"lists may be at most {DEEPEST_LIST} deep")
    return markdown.replace("\r\n", "\n").strip()


def _day(given: object) -> datetime.date | None:
    """Pydantic would take a number for seconds since 1970."""
    if given is None or not (typed := str(given).strip()):
        return None
    try:
        return datetime.date.fromisoformat(typed)
    except ValueError:
        raise ValueError("give the year, month and day, as in 2026-03-31") from None


_OneLine = AfterValidator(lambda text: " ".join(text.split()))
Text = Annotated[str, StringConstraints(max_length=LONGEST_TEXT), AfterValidator(_printable)]
Line = Annotated[str, StringConstraints(max_length=LONGEST_LINE), _OneLine]


class Comment(Frozen):
    """On one finding."""

    comment: Text = Field(default="", description="The auditor's, in Markdown.")
    response: Text = Field(default="", description="The employer's, in Markdown.")


class Signature(Frozen):
    name: Line = ""
    title: Line = ""
    firm: Line = ""
    date: Annotated[datetime.date | None, BeforeValidator(_day)] = None

    def __bool__(self) -> bool:
        return any(dict(self).values())


@dataclass(frozen=True, slots=True)
class Topic:
    """What remarks can be about: an audit or an engagement."""

    stamp: str  # Its verdict and the start of its evidence's hash.
    date: datetime.date
    findings: Mapping[str, str]  # The title of each, by its key.


def stamp(verdict: Verdict, evidence_sha256: str | None) -> str:
    return f"{verdict} {(evidence_sha256 or '')[:12]}".strip()


class Words(Frozen):
    """All that people type. Empty text is the same as none."""

    legend: Annotated[str, StringConstraints(max_length=LONGEST_LEGEND), _OneLine] = Field(
        default="", description="For every page, such as “Privileged and confidential”."
    )
    opinion: Text = Field(default="", description="The auditor's, in Markdown.")
    response: Text = Field(default="", description="The employer's, in Markdown.")
    signature: Signature = Signature()
    findings: dict[str, Comment] = Field(default_factory=dict, description="By a finding's key.")

    @field_validator("findings")
    @classmethod
    def _without_blanks(cls, findings: dict[str, Comment]) -> dict[str, Comment]:
        return {key: said for key, said in findings.items() if said.comment or said.response}

    @property
    def says_something(self) -> bool:
        """About the results, which a legend does not."""
        return bool(self.opinion or self.response or self.signature or self.findings)

    def __bool__(self) -> bool:
        return bool(self.legend) or self.says_something

    @property
    def stored(self) -> bytes:
        """Never the typed file, whose comments may be private notes."""
        return self.model_dump_json(indent=1).encode()

    @property
    def printed(self) -> str:
        lines = (self.signature.name, self.signature.title, self.signature.firm)
        comments = (text for said in self.findings.values() for text in dict(said).values())
        return " ".join((self.legend, self.opinion, self.response, *lines, *comments))


class Remarks(Words):
    """The words, tied to the results that their writer read."""

    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    written_for: Line = ""  # The topic's stamp.

    @classmethod
    def about(cls, topic: Topic, words: Words) -> Self:
        said = {name: getattr(words, name) for name in Words.model_fields}
        return cls(**said, written_for=topic.stamp)

    @property
    def legend_alone(self) -> "Remarks":
        return Remarks(legend=self.legend)

    def misfits(self, topic: Topic) -> Iterator[str]:
        """Why these words cannot be printed beside those results, each with its remedy."""
        if lost := [f"“{key}”" for key in self.findings if key not in topic.findings]:
            yield (
                f"There is a comment or a response on {listed(lost, most=5)}, and the report has "
                "no such finding. Move those words to a finding that it has, or remove them."
            )
        if self.signature.date and self.signature.date < topic.date:
            yield (
                f"The signature is dated {long_date(self.signature.date)}, which is before the "
                f"audit of {long_date(topic.date)}. Correct the date."
            )
        if self.says_something and self.written_for != topic.stamp:
            cause = "were written for other results" if self.written_for else "name no results"
            yield (
                f"The words {cause}. Read the report and, if they hold for it, set "
                f'written_for = "{topic.stamp}" at the top of the file.'
            )


NO_REMARKS = Remarks()
