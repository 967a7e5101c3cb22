"""The options of an audit of records, as messages name them."""

import shlex

from screenaudit.exports.text import tidy
from screenaudit.options import Option

SELECTED = Option("selected")
SELECTED_COUNT = Option("selected_count")
SCORE = Option("score")
RANK = Option("rank")
LIST = Option("list")
POSITION = Option("position")
STAGES = Option("stages", flag="stage")
REACHED = Option("reached")
TOOL_STAGE = Option("tool_stage")
LOWER_IS_BETTER = Option("lower_is_better")
CUTOFFS = Option("cutoffs", flag="cutoff")
TOP = Option("top")
BY = Option("by")
COUNT = Option("count")
BUSINESS = Option("business")
PROXIES = Option("proxies", flag="proxy")
CONTEXT = Option("context")
SHARE_ROWS = Option("share_rows")
POPULATION = Option("population")
EXCLUSION_REASON = Option("exclusion_reason")
BORN = Option("born")
APPLIED = Option("applied")
DATE_ORDER = Option("date_order")
GROUPS = Option("groups", flag="group")
GRADE = Option("grade")
GRADES = Option("grades")
PASSING = Option("passing")
SUMMARY_BY_JOB = Option("summary_by_job")
AUDIT_DATE = Option("audit_date")
JOIN = Option("join")
ON = Option("on")
JOIN_SHEET = Option("join_sheet")
TOTALS = Option("totals")
DECIMAL_MARK = Option("decimal_mark")
LABELS = Option("labels", flag="map")

# Only the command line has these: its own way to write `labels`, and to turn `exclude_small` off.
MAP = Option("map")
KEEP_SMALL = Option("keep_small")

ANY_FEATURE = f"{BUSINESS}, {PROXIES} or {CONTEXT}"
ALL_FEATURES = f"{BUSINESS}, {PROXIES} and {CONTEXT}"
OFF = "none"
EVERY_SHEET = "all"


def given(key: str, value: str) -> str:
    """The option with a value, ready to paste into a shell."""
    return Option(key).given(shlex.quote(tidy(value)))


def off(key: str) -> str:
    return Option(key).given(OFF)


def mapped(field: str, label: str, meaning: str) -> str:
    """For use within `MAP.advice`."""
    return MAP.given(shlex.quote(f"{field}:{label}={meaning}"))
