"""Everything that an audit is told, validated once."""

import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from screenaudit.audit.planning.baseline_tables import BaselineTables, screeners_in
from screenaudit.audit.planning.openings import MOST_REQUIREMENTS, OpeningKeys, as_list
from screenaudit.documents.user_files import read_toml_file, user_path
from screenaudit.errors import BadValueError, InputError, message_of
from screenaudit.options import KIND, Option
from screenaudit.probes.core.options import ProbeOptions
from screenaudit.probes.core.trials import MOST_PEOPLE
from screenaudit.reference_models.registry import BASELINES, find_baseline
from screenaudit.results.presentation import Presentation
from screenaudit.screeners.settings import FILE_SCHEMES, LLM_SCHEMES, ScreenerSettings, plain_label
from screenaudit.screeners.tables import AwsKeys, OAuth, Step

FORMAT = 1
SCREENER = Option("screener")
DEFAULT_BUDGET = 60_000
INTERVIEW_KEYS = ("skill", "questions", "voice")
RESUME_KEYS = ("attributes", "proxies", "photos", "resumes", "remedies")
MODEL_KEYS = ("model", "encoder")  # In a baseline's table: a hub name, or a folder.
_INNER_TABLES: dict[str, tuple[str, type[BaseModel]]] = {
    "openings": ("[[openings]]", OpeningKeys),
    "screener.steps": ("[[screener.steps]]", Step),
    "screener.oauth": ("[screener.oauth]", OAuth),
    "screener.aws": ("[screener.aws]", AwsKeys),
}


class Spec(ProbeOptions):
    """An audit of a screener. docs/spec.md describes each key."""

    model_config = ConfigDict(hide_input_in_errors=True)

    format: int = Field(default=FORMAT, ge=1)
    screener: ScreenerSettings
    title: str | None = Field(default=None, max_length=120)
    declaration: str | None = Field(default=None, max_length=400)
    report: Presentation = Presentation()

    occupations: tuple[str, ...] = ()
    job: Path | None = None
    requirements: tuple[str, ...] | None = Field(default=None, max_length=MOST_REQUIREMENTS)
    openings: tuple[OpeningKeys, ...] = ()
    location: str | None = None
    counties: tuple[str, ...] = ()

    probes: tuple[str, ...] | None = Field(default=None, min_length=1)
    baselines: tuple[str, ...] | None = None  # By default, those that fit the screener's kind.
    baseline_people: int | None = Field(default=None, ge=3, le=MOST_PEOPLE)
    reference: BaselineTables = Field(default_factory=dict)

    people: int | None = Field(default=None, ge=3, le=MOST_PEOPLE)
    quick: bool = False
    sequential: bool = False
    stop_when: Literal["flagged"] | None = None
    remedies: bool = False
    budget: int | None = Field(default=None, ge=1)
    spending_cap: float | None = Field(default=None, gt=0)

    _one_is_a_list = field_validator(
        *("occupations", "requirements", "counties", "probes", "baselines", "attributes"),
        mode="before",
    )(as_list)

    @property
    def postings(self) -> list[OpeningKeys]:
        """The user's own, however the spec gives them. Its location is that of any without one."""
        place = {"location": self.location, "counties": self.counties}
        if self.job:
            keys = {
                "requirements": self.requirements,
                "occupation": next(iter(self.occupations), None),
            }
            return [OpeningKeys.model_validate({"job": self.job} | keys | place)]
        return [
            keys
            if keys.location
            else keys.model_copy(update=place | {"counties": keys.counties or self.counties})
            for keys in self.openings
        ]

    @model_validator(mode="after")
    def _openings_agree(self) -> Self:
        if self.openings and (self.job or self.occupations or self.requirements is not None):
            raise ValueError(
                "with several postings, each has its own job, occupation and requirements. "
                "Give them under [[openings]] in a spec, and nowhere else"
            )
        if self.job and len(self.occupations) > 1:
            raise ValueError("a job posting has one occupation, whose workers will apply for it")
        if self.requirements is not None and not self.job:
            raise ValueError("requirements correct those of your own posting, so give job too")
        return self

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.quick and (self.people or self.budget):
            raise ValueError("quick sets the size itself, so leave out people and budget")
        if self.cues and self.screener.kind == "interviewer":
            raise ValueError("[[cues]] go on resumes, which an interviewer is not shown")
        return self

    @model_validator(mode="after")
    def _the_cap_can_hold(self) -> Self:
        if not self.spending_cap:
            return self
        if self.screener.scheme == "files":
            raise ValueError("spending_cap cannot stop a person's uploads; limit them with budget")
        paid = self._paid()
        for name, each in paid:
            if not each.is_priced:
                raise ValueError(
                    f"spending_cap needs {name}.input_price and {name}.output_price, or else "
                    f"{name}.call_price alone"
                )
        if not paid:
            raise ValueError("spending_cap needs screener.call_price, the dollars for one resume")
        return self

    @model_validator(mode="after")
    def _the_cutoff_is_a_grade(self) -> Self:
        grades = self.screener.grades
        if grades and self.cutoff not in (None, *range(2, len(grades) + 1)):
            raise ValueError(
                f"cutoff must be the lowest grade that passes: {', '.join(grades[1:])}"
            )
        return self

    def _paid(self) -> list[tuple[str, ScreenerSettings]]:
        """Every LLM API and priced screener that the audit may call, with its table's name."""
        named = [("screener", self.screener), ("voice", self.voice)] + [
            (f"reference.{baseline}.{key}", each)
            for baseline, options in self.reference.items()
            for key, listed in screeners_in(options).items()
            for each in listed
        ]
        return [
            (name, each)
            for name, each in named
            if each and (each.scheme in LLM_SCHEMES or each.call_price is not None)
        ]

    @model_validator(mode="after")
    def _keys_fit_the_kind(self) -> Self:
        interviews = self.screener.kind == "interviewer"
        for name in RESUME_KEYS if interviews else INTERVIEW_KEYS:
            if getattr(self, name) != type(self).model_fields[name].default:
                raise BadValueError(
                    f"{name} does not apply to an interviewer, which is tested on manner alone"
                    if interviews
                    else f"{name} applies only to an interviewer"
                    + KIND.advice(f". Pass {KIND.given('interviewer')}")
                )
        return self


def load_spec(path: Path | str | None = None, /, **overrides: Any) -> Spec:
    """Read a TOML spec, if there is one, and apply `overrides` to it.

    The `screener` override is an address, or a mapping that is merged into the file's table.
    So is a mapping for `report`.
    """
    keys = _read(Path(path)) if path else {}
    screener = {**_as_table(keys.get("screener", {})), **_as_table(overrides.pop("screener", {}))}
    if "address" not in screener:
        raise InputError(
            f"No screener was given. Pass {SCREENER}, as in "
            f"{SCREENER.given('python:screener.py:score')}, or set address in the spec's "
            "[screener] table."
        )
    if overrides.get("job") or overrides.get("openings"):
        # What the file said of its own posting does not hold for another.
        stale = {"job", "openings", "requirements", *["occupations"] * ("openings" in overrides)}
        keys = {key: value for key, value in keys.items() if key not in stale}
    if all(isinstance(each.get("report"), dict) for each in (keys, overrides)):
        overrides["report"] = keys["report"] | overrides["report"]
    if overrides.get("quick"):
        keys = {key: value for key, value in keys.items() if key not in ("people", "budget")}
    elif overrides.get("people") or overrides.get("budget"):
        keys.pop("quick", None)
    try:
        return Spec.model_validate(_with_tier(keys | overrides | {"screener": screener}))
    except ValidationError as error:
        raise InputError(f"The audit cannot run as specified:\n{_problems(error)}") from None


def _with_tier(keys: dict[str, Any]) -> dict[str, Any]:
    """A cutoff that is written as a grade becomes its tier. A float is a tier already."""
    grades, cutoff = keys["screener"].get("grades"), keys.get("cutoff")
    if not (grades and isinstance(grades, (list, tuple)) and isinstance(cutoff, (str, int))):
        return keys
    labels, wanted = [plain_label(str(grade)) for grade in grades], plain_label(str(cutoff))
    return keys | {"cutoff": labels.index(wanted) + 1 if wanted in labels else 0}


class _Tables(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)

    reference: BaselineTables


def load_baseline_options(path: Path | None, name: str, /, **overrides: Any) -> Any:
    """One baseline's options, from a spec's `[reference.NAME]`. The spec needs no screener."""
    find_baseline(name)
    tables = _read(path).get("reference", {}) if path else {}
    if isinstance(tables, dict) and isinstance(table := tables.get(name, {}), dict):
        tables[name] = table | overrides
    try:
        return _Tables(reference=tables).reference[name]
    except ValidationError as error:
        raise InputError(f"{name} cannot run as specified:\n{_problems(error)}") from None


def _problems(error: ValidationError) -> str:
    # A list whose only item is wrong is also reported as empty.
    first_for_key = {_key(problem): problem for problem in reversed(error.errors())}
    return "\n".join(f"  {_explain(each)}" for each in reversed(first_for_key.values()))


def _read(path: Path) -> dict[str, Any]:
    remedy = (
        "Text needs straight quotes, and a Windows path single ones. `screenaudit init` writes an "
        "example."
    )
    keys = read_toml_file(path, "spec", newest=FORMAT, remedy=remedy)
    if isinstance(report := keys.get("report"), dict) and isinstance(report.get("logo"), str):
        report["logo"] = path.parent / user_path(report["logo"])
    if isinstance(tables := keys.get("reference"), dict):
        for name in tables.keys() & BASELINES.keys():
            if isinstance(tables[name], dict):
                tables[name] = _anchored_baseline(tables[name], name, path.parent)
    if isinstance(openings := keys.get("openings"), list):
        keys["openings"] = [
            _anchored(each, OpeningKeys, path.parent) if isinstance(each, dict) else each
            for each in openings
        ]
    screener = _anchored_screener(keys.get("screener", {}), path.parent)
    return _anchored(keys, Spec, path.parent) | {"screener": screener}


def _anchored_screener(table: object, folder: Path) -> dict[str, Any]:
    screener = _anchored(_as_table(table), ScreenerSettings, folder)
    if isinstance(address := screener.get("address"), str):
        screener["address"] = anchored_address(address, folder)
    return screener


def _anchored_baseline(table: dict[str, Any], name: str, folder: Path) -> dict[str, Any]:
    options = BASELINES[name].options
    table = _anchored(table, options, folder)
    for key in table.keys() & options.model_fields.keys():
        value = table[key]
        if ScreenerSettings in get_args(options.model_fields[key].annotation):
            if isinstance(value, list):
                table[key] = [_anchored_screener(each, folder) for each in value]
            else:
                table[key] = _anchored_screener(value, folder)
        elif key in MODEL_KEYS and isinstance(value, str) and value and (folder / value).is_dir():
            table[key] = str(folder / value)
    return table


def _as_table(screener: object) -> dict[str, Any]:
    return dict(screener) if isinstance(screener, Mapping) else {"address": screener}


def _anchored(keys: dict[str, Any], model: type[BaseModel], folder: Path) -> dict[str, Any]:
    """Read the paths in a spec from the spec's own folder."""
    paths = {
        name
        for name, field in model.model_fields.items()
        if Path in (field.annotation, *get_args(field.annotation))
    }
    return {
        key: folder / user_path(value) if key in paths and isinstance(value, str) else value
        for key, value in keys.items()
    }


def anchored_address(address: str, folder: Path) -> str:
    scheme, _, target = address.partition(":")
    named = target.rpartition(":")[0] if scheme == "python" else target
    beside = scheme == "files" or (scheme in FILE_SCHEMES and named and (folder / named).exists())
    return f"{scheme}:{folder / named}{target.removeprefix(named)}" if beside else address


def _key(problem: Mapping[str, Any]) -> str:
    return ".".join(step for step in problem["loc"] if isinstance(step, str))


def _explain(problem: Mapping[str, Any]) -> str:
    key = _key(problem)
    if (
        problem["type"] == "extra_forbidden"
        and key.startswith("reference.")
        and key.count(".") == 2
    ):
        name = problem["loc"][1]
        keys = ", ".join(BASELINES[name].options.model_fields) or "none"
        return f"{key} is not a key of the spec. The keys of [reference.{name}] are: {keys}."
    if problem["type"] == "extra_forbidden" and (table := key.rpartition(".")[0]) in _INNER_TABLES:
        heading, model = _INNER_TABLES[table]
        keys = ", ".join(model.model_fields)
        return f"{key} is not a key of the spec. The keys of {heading} are: {keys}."
    if problem["type"] == "extra_forbidden":
        known = {name.rpartition(".")[2]: name for name in _keys_of(Spec)}
        if key.startswith("voice."):
            known = {name: f"voice.{name}" for name in ScreenerSettings.model_fields}
        near = difflib.get_close_matches(str(problem["loc"][-1]).lower(), known, n=1)
        if not near:
            return f"{key} is not a key of the spec. `screenaudit init` lists the keys."
        table, _, name = known[near[0]].rpartition(".")
        return f"{key} is not a key of the spec. Did you mean {name}, " + (
            f"under [{table}]?" if table else "above the first [table]?"
        )
    is_no_list = problem["type"] == "tuple_type"
    message = "Input should be a list, in [ ]" if is_no_list else message_of(problem)
    return f"{key}: {message}" if key else message


def _keys_of(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from (f"{name}.{inner}" for inner in _keys_of(field.annotation))
