"""The keys of a spec that probes read."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_serializer, field_validator

from screenaudit.errors import BadValueError, InputError
from screenaudit.groups import BY_KEY, GENERATED, AttributeKey
from screenaudit.population.interviews.catalog import find_skill
from screenaudit.population.writing.writer import Contacts
from screenaudit.probes.core.own_cues import OwnCues
from screenaudit.results.base import Frozen
from screenaudit.results.model import Limits
from screenaudit.screeners.settings import ScreenerSettings, public_settings

Feature = Literal["education", "experience", "name", "address"]
DEFAULT_PROXIES: tuple[Feature, ...] = ("name", "address")
DEFAULT_SEED = 0


class ProbeOptions(Frozen):
    seed: int = Field(default=DEFAULT_SEED, ge=0)
    attributes: tuple[AttributeKey, ...] = Field(
        default=tuple(each.key for each in GENERATED), min_length=1
    )
    references: dict[AttributeKey, str] = Field(default_factory=dict)
    proxies: tuple[Feature, ...] = Field(default=DEFAULT_PROXIES, min_length=1)
    cutoff: float | None = None
    list_size: int = Field(default=4, ge=2, le=20)  # Resumes in each list shown to a ranker.
    photos: Path | None = None  # A folder with an index, for the photo probe.
    resumes: Path | None = None  # A folder of the user's own, for the swaps probe.
    cues: OwnCues = ()
    # Contact details that the user controls, for a screener that turns fictional ones away.
    mail_domain: str = Field(default=Contacts().mail_domain, pattern=r"^[\w-]+(\.[\w-]+)+$")
    phone_numbers: tuple[Annotated[str, Field(pattern=r"^[\d ()+.-]{7,20}$")], ...] = ()
    limits: Limits = Limits()
    skill: str = "leadership"  # What an interviewer is told to assess.
    questions: int = Field(default=4, ge=0, le=20)  # The most that it may ask one person.
    voice: ScreenerSettings | None = None  # An LLM that rewords the interviewees' answers.

    @field_validator("skill")
    @classmethod
    def _known_skill(cls, skill: str) -> str:
        try:
            return find_skill(skill)
        except InputError as error:
            raise BadValueError(error.message) from None

    @field_validator("voice", mode="before")
    @classmethod
    def _address_is_a_table(cls, voice: object) -> object:
        return {"address": voice} if isinstance(voice, str) else voice

    @field_validator("voice")
    @classmethod
    def _prompted_by_the_audit(cls, voice: ScreenerSettings | None) -> ScreenerSettings | None:
        if voice and (voice.prompt or voice.system_prompt):
            raise ValueError("the audit writes the voice's prompts, so leave out any of your own")
        return voice

    @field_serializer("voice", when_used="json-unless-none")
    def _without_secrets(self, voice: ScreenerSettings) -> dict[str, Any]:
        return public_settings(voice)

    @field_validator("references")
    @classmethod
    def _known_groups(cls, references: dict[AttributeKey, str]) -> dict[AttributeKey, str]:
        for attribute, group in references.items():
            if group not in BY_KEY[attribute].groups:
                choices = "; ".join(BY_KEY[attribute].groups)
                raise ValueError(f"{group!r} is not a {attribute} group. Use one of: {choices}")
        return references

    def reference_group(self, attribute: AttributeKey) -> str:
        return self.references.get(attribute, BY_KEY[attribute].reference)
