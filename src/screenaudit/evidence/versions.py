"""Which package, data and methods produced a piece of evidence."""

import hashlib
import platform
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from screenaudit.version import __version__

PACKAGE = Path(__file__).parents[1]
METHODS = ("audit", "estimators", "population", "probes", "records", "results", "screeners")
DATA = ("population", "probes")
DATA_SUFFIXES = (".csv", ".json", ".npz", ".toml")
LIBRARIES = ("numpy", "scipy", "statsmodels", "scikit-learn", "pandas", "econml", "dowhy")
REPORT_LIBRARIES = ("weasyprint", "matplotlib")


@cache
def analysis_versions() -> dict[str, str]:
    """`methods` and `data` are hashes of the files, so that no change can go unrecorded."""
    return {
        "screenaudit": __version__,
        "methods": _fingerprint(METHODS, (".py",)),
        "data": _fingerprint(DATA, DATA_SUFFIXES),
        "python": platform.python_version(),
        **{name: version(name) for name in LIBRARIES},
    }


def report_versions() -> dict[str, str]:
    return {"screenaudit": __version__, **{name: version(name) for name in REPORT_LIBRARIES}}


def _fingerprint(folders: Iterable[str], suffixes: tuple[str, ...]) -> str:
    paths = (path for folder in folders for path in (PACKAGE / folder).rglob("*"))
    named = {p.relative_to(PACKAGE).as_posix(): p for p in paths if p.suffix in suffixes}
    digest = hashlib.sha256()
    for name in sorted(named):
        digest.update(name.encode() + hashlib.sha256(named[name].read_bytes()).digest())
    return digest.hexdigest()[:16]
