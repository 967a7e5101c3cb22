"""Black-box fairness audits of AI resume screeners.

The names in `__all__` are the public Python interface. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from screenaudit.errors import InputError, ScreenauditError, ScreenerError
from screenaudit.version import __version__ as __version__

if TYPE_CHECKING:
    from screenaudit.audit.planning.spec import Spec, load_spec
    from screenaudit.audit.run import run_audit
    from screenaudit.estimators.correction import manner_correction
    from screenaudit.records.audit import audit_records
    from screenaudit.records.options import RecordsOptions
    from screenaudit.records.reading import load_reading
    from screenaudit.report.engagement.document import write_engagement
    from screenaudit.report.write import write_reports
    from screenaudit.results.files import read_results
    from screenaudit.results.model import Results
    from screenaudit.screeners.remedies.wrappers import blinded, preranked, prior_divided, shuffled

__all__ = [
    "InputError",
    "RecordsOptions",
    "Results",
    "ScreenauditError",
    "ScreenerError",
    "Spec",
    "audit_records",
    "blinded",
    "load_reading",
    "load_spec",
    "manner_correction",
    "preranked",
    "prior_divided",
    "read_results",
    "run_audit",
    "shuffled",
    "write_engagement",
    "write_reports",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "records.audit": ("audit_records",),
    "records.options": ("RecordsOptions",),
    "records.reading": ("load_reading",),
    "audit.run": ("run_audit",),
    "audit.planning.spec": ("Spec", "load_spec"),
    "estimators.correction": ("manner_correction",),
    "report.engagement.document": ("write_engagement",),
    "report.write": ("write_reports",),
    "results.files": ("read_results",),
    "results.model": ("Results",),
    "screeners.remedies.wrappers": ("blinded", "preranked", "prior_divided", "shuffled"),
}

if not TYPE_CHECKING:  # Type checkers would otherwise accept any name at all.

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"screenaudit.{module}"), name)
        raise AttributeError(f"module 'screenaudit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
