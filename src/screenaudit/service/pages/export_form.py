"""Between the form that corrects an export's reading, and the request that it stands for.

A guess that the user leaves alone is sent empty, so the report credits them with no guess.
"""

import datetime
import hashlib
import json
from contextlib import suppress
from itertools import chain
from typing import Any

from pydantic import ValidationError

from screenaudit.exports.labels import QUESTIONS
from screenaudit.exports.layout import LABELED
from screenaudit.results.numbers import counted
from screenaudit.results.recorded import Statements
from screenaudit.service.inputs import ReadingChoice, RecordsAudit
from screenaudit.service.pages.forms import Form
from screenaudit.service.refusals import Refusal
from screenaudit.service.views import Reading

GUESSED = (*QUESTIONS, "born", "applied", "by", "count", "id")
# For each kind of outcome, the form's fields that name its columns.
OUTCOMES = {
    "selected": ("selected",),
    "stages": ("stages", "stage_column"),
    "score": ("score",),
    "grade": ("grade", "grades"),
    "rank": ("rank", "list", "position"),
    "selected_count": ("selected_count",),
}
FEATURES = ("business", "proxies", "context")
OF_DECISIONS = ("tool_stage", "reached", "reason")  # They apply to no score, grade or rank.
OF_THE_FILE = ("sheet", "decimal_mark", "date_order", "totals")
OF_THE_JOIN = ("on", "join_sheet")
OF_COLUMNS = {"outcome", *GUESSED, *OF_DECISIONS, *chain(*OUTCOMES.values())}
DETAILS = (
    *("screener_id", "title", "independence", "paper", "keep_small", "summary_by_job"),
    *Statements.model_fields,
    "laws",
)


def filled_like(earlier: RecordsAudit, *, same_file: bool, join_upload_id: str | None) -> Form:
    """The form that stands for an earlier request, less what held only for that day or file."""
    layout, form = earlier.layout, Form()
    keys = layout.model_dump(exclude={"labels"}) | earlier.statements.model_dump(
        exclude={"audit_date"}
    )
    keys |= earlier.model_dump(include={*DETAILS, "top", "passing", "share_rows"})
    keys["keep_small"] = not earlier.exclude_small
    keys["outcome"] = "stages" if layout.stages else next(filter(keys.get, OUTCOMES), None)
    keys |= {name: "\n".join(keys[name]) for name in ("stages", "grades")}
    if layout.stages:
        keys["stage_column"] = keys.pop("selected")
    if same_file:
        keys["join_upload_id"] = join_upload_id
    else:
        del keys["title"], keys["data_source"], keys["sheet"]
    for role in (*FEATURES, "groups"):
        keys |= {f"feature.{header}": role for header in keys.pop(role)}
    for field, meanings in layout.labels.items():
        keys |= {f"label.{field}.{label}": meaning for label, meaning in meanings.items()}
    form.fill(
        {name: "yes" if value is True else str(value) for name, value in keys.items() if value}
    )
    form.values["cutoffs"] = list(map(str, earlier.cutoffs))
    form.values["laws"] = list(map(str, earlier.laws))
    return form


def apply_to_the_rest(form: Form) -> None:
    """Give one meaning to each of a column's labels that was shown without one, and still is."""
    for field in LABELED:
        if meaning := form.text(f"rest.{field}"):
            names = (f"label.{field}.{label}" for label in form.values.get(f"unsaid.{field}", ()))
            form.fill({name: meaning for name in names if not form.text(name)})


def questions_a_date(form: Form, request: RecordsAudit) -> bool:
    """An audit may come before a tool's first use, but a later date is more often a slip."""
    began = request.statements.distribution_date
    if began and began > datetime.date.today() and not form.text("use_is_planned"):
        form.status = Refusal.status
        form.problems["distribution_date"] = (
            "It is still to come. Correct it, or confirm that it is right."
        )
    return bool(form.problems)


def forget_stale(form: Form) -> None:
    """What was said of one sheet’s columns or one column’s labels does not hold for another."""
    if form.text("sheet") != form.text("shown.sheet"):
        _forget(form, *OF_COLUMNS, "feature", "label")
    for field in LABELED:
        if form.raw(f"shown.{field}") != _source(form, field):
            _forget(form, f"label.{field}")


def reading_choice(form: Form) -> ReadingChoice:
    layout: dict[str, Any] = form.given(*GUESSED, *OF_THE_FILE) | _outcome(form)
    if not layout.keys() & {"score", "grade", "rank"}:
        layout |= form.given(*OF_DECISIONS)
    roles = _under(form, "feature")
    layout |= {role: [name for name in roles if roles[name] == role] for role in FEATURES}
    layout["groups"] = [name for name in roles if roles[name] == "groups"]
    labels = {field: _under(form, f"label.{field}") for field in LABELED}
    layout["labels"] = {field: meanings for field, meanings in labels.items() if meanings}
    if form.text("join_upload_id"):
        layout |= form.given(*OF_THE_JOIN)
    return ReadingChoice.model_validate({"layout": layout} | form.given("join_upload_id"))


def without_outcome(form: Form) -> ReadingChoice:
    """As much of a choice as cannot contradict itself."""
    with suppress(ValidationError):
        layout = form.given(
            *GUESSED, "sheet", *(OF_THE_JOIN if form.text("join_upload_id") else ())
        )
        return ReadingChoice.model_validate({"layout": layout} | form.given("join_upload_id"))
    return ReadingChoice()


def problem(form: Form, reading: Reading) -> str | None:
    """The commonest two are said in the form's own terms."""
    if reading.problem and reading.headers and not reading.about_join:
        if not form.text("outcome"):
            return "Say under “The outcome” what the screener decided, and which column holds it."
        unsaid = [each for own in reading.labels for each in own.labels if each.meaning is None]
        if unsaid:
            subject = counted(len(unsaid), "label is", "labels are")
            return f"{subject} not recognized. Choose a meaning in each highlighted row."
    return reading.problem


def audit_request(form: Form, upload_id: str, choice: ReadingChoice) -> RecordsAudit:
    keys: dict[str, Any] = form.given("screener_id", "title", "independence", "paper")
    keys["statements"] = form.given(*Statements.model_fields)
    keys["laws"] = form.all("laws")
    keys["exclude_small"] = not form.text("keep_small")
    if not keys["exclude_small"]:
        keys["statements"].pop("exclusion_reason", None)
    keys["share_rows"] = bool(form.text("share_rows") and choice.layout.features)
    if choice.layout.rank:
        keys |= form.given("top")
    if choice.layout.grade:
        keys |= form.given("passing")
    keys["summary_by_job"] = bool(form.text("summary_by_job"))
    if choice.layout.score:
        keys["cutoffs"] = form.all("cutoffs")
    return RecordsAudit.model_validate(keys | dict(choice) | {"upload_id": upload_id})


def show_reading(form: Form, reading: Reading) -> None:
    """Fill in the guessed outcome, and note what the user is about to see."""
    if not form.text("outcome"):
        kind = next((kind for kind in OUTCOMES if kind in reading.columns), None)
        form.fill({"outcome": kind, kind: reading.columns[kind]} if kind else {})
    form.fill({f"shown.{field}": _source(form, field) for field in LABELED})
    form.fill({"shown.sheet": form.text("sheet"), "shown": _digest(form, reading)})


def was_shown(form: Form, reading: Reading) -> bool:
    """Whether the user has seen these columns, and so how their labels are read."""
    return form.raw("shown") == _digest(form, reading)


def _outcome(form: Form) -> dict[str, Any]:
    if not (names := OUTCOMES.get(kind := form.text("outcome"))):
        return {}
    if kind == "stages":
        stages, column = form.lines("stages"), form.text("stage_column")
        if len(stages) < (2 if column else 1):
            raise Refusal("List the stages from first to last, each on a line of its own.")
        return {"stages": stages, "selected": column or None}
    if not form.text(kind):
        raise Refusal("Choose the column that holds the outcome.")
    if kind == "rank" and not form.text("list"):
        raise Refusal("Choose the column that says which list: a rank only counts within its list.")
    if kind == "grade":
        return {"grade": form.text("grade"), "grades": form.lines("grades")}
    reversal = {"lower_is_better": kind == "score" and bool(form.text("lower_is_better"))}
    return {**form.given(*names), **reversal}


def _under(form: Form, prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(f"{prefix}."): form.text(name)
        for name in form.values
        if name.startswith(f"{prefix}.") and form.text(name)
    }


def _forget(form: Form, *prefixes: str) -> None:
    starts = tuple(f"{prefix}." for prefix in prefixes)
    form.values = {k: v for k, v in form.values.items() if not f"{k}.".startswith(starts)}


def _source(form: Form, field: str) -> str:
    outcome = ("outcome", *OUTCOMES.get(form.text("outcome"), ()))
    names = {
        "selected": outcome,
        "score": outcome,
        "grade": outcome,
        "reached": ("reached", "tool_stage", "stages"),
    }.get(field, (field,))
    return json.dumps(form.given(*names))


def _digest(form: Form, reading: Reading) -> str:
    seen = (
        reading.columns,
        _source(form, "selected"),
        form.given(*OF_THE_FILE, *OF_THE_JOIN, "join_upload_id", "tool_stage"),
    )
    return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()
