"""The forms for remarks. Each has one part of them, so that two people can write at once."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from screenaudit.errors import message_of
from screenaudit.report.remarks.model import Comment, Signature, Words
from screenaudit.service.inputs import NewRemarks
from screenaudit.service.pages.forms import Form
from screenaudit.service.refusals import Conflict, Refusal
from screenaudit.service.views import SavedRemarks

WHOLE = ""  # In place of a finding's key: what is said of the whole report.
ON_THE_WHOLE = ("opinion", "response", "legend")
CHANGED = (
    "Someone changed these words while you were writing, so yours were not saved. Theirs are now "
    "shown, and yours are still in the form. Save again to replace theirs."
)


@dataclass(frozen=True, slots=True)
class Draft:
    """What one form shows."""

    values: dict[str, str]
    seen: str  # A hash of the saved words that the writer was shown.
    is_open: bool


def draft(saved: SavedRemarks, sent: Form, key: str) -> Draft:
    values = _values(saved, key)
    was_sent = "seen" in sent.values and sent.raw("finding") == key
    shown = {name: sent.raw(name) for name in values} if was_sent else values
    return Draft(shown, _hash(values), was_sent)


def save_form(saved: SavedRemarks, form: Form, save: Callable[[NewRemarks], object]) -> str:
    """Change the form's part, and nothing else. Returns the ID of its place on the page."""
    key = form.raw("finding")
    if form.text("seen") != _hash(_values(saved, key)):
        raise Conflict(CHANGED)
    words: dict[str, Any] = saved.model_dump(include={*Words.model_fields, "revision"})
    if key == WHOLE:
        words |= {name: form.raw(name) for name in ON_THE_WHOLE}
        words["signature"] = {name: form.raw(name) for name in Signature.model_fields}
    else:
        words["findings"][key] = {name: form.raw(name) for name in Comment.model_fields}
    try:
        save(NewRemarks.model_validate(words))
    except ValidationError as error:
        first = error.errors()[0]
        field = f"The {first['loc'][-1]}" if first["loc"] else "This"
        raise Refusal(f"{field} cannot be saved: {message_of(first)}.") from None
    keys = list(saved.finding_titles)
    return f"remarks-{keys.index(key) + 1}" if key in keys else "remarks"


def _values(saved: SavedRemarks, key: str) -> dict[str, str]:
    if key != WHOLE:
        return dict(saved.findings.get(key, Comment()))
    signed = {name: str(value or "") for name, value in saved.signature}
    return {name: getattr(saved, name) for name in ON_THE_WHOLE} | signed


def _hash(values: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]
