"""Which package, data, methods and libraries produced a piece of evidence."""

import hashlib
import platform
import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from screenaudit.version import __version__

PACKAGE = Path(__file__).parents[1]
# Every other file counts as able to move a figure, so a new folder cannot be forgotten.
DRAWING = ("report", "templates")
INTERFACES = ("cli", "service")
RELEASE = ("screenaudit", "methods", "data")
LIBRARIES = (
    *("numpy", "scipy", "statsmodels", "scikit-learn", "pandas", "econml", "dowhy", "networkx"),
    *("pyarrow", "pydantic"),
)
REPORT_LIBRARIES = ("weasyprint", "matplotlib", "fonttools", "jinja2", "pillow")
REQUIREMENTS_FILE = "requirements.txt"
_PIN = re.compile(r"[a-z0-9][a-z0-9-]*==[0-9][0-9a-z.+]*")


@cache
def analysis_versions() -> dict[str, str]:
    """`methods` and `data` are hashes of the files, so that no change can go unrecorded."""
    files = [name for name in _files() if name.parts[0] not in (*DRAWING, *INTERFACES)]
    return {
        "screenaudit": __version__,
        "methods": _fingerprint(name for name in files if name.suffix == ".py"),
        "data": _fingerprint(name for name in files if name.suffix != ".py"),
        "python": platform.python_version(),
        **{name: version(name) for name in LIBRARIES},
    }


@cache
def report_versions() -> dict[str, str]:
    return {
        "screenaudit": __version__,
        "reports": _fingerprint(name for name in _files() if name.parts[0] in DRAWING),
        **{name: version(name) for name in REPORT_LIBRARIES},
    }


def differing(versions: Mapping[str, str], names: Iterable[str]) -> list[str]:
    """Those of the names whose stated version is not the one installed here."""
    return [name for name in names if versions.get(name) != analysis_versions()[name]]


def pins(versions: Mapping[str, str]) -> list[str]:
    """As pip takes them. The versions may be a stranger's, so only our own libraries are named."""
    names = ("screenaudit", *LIBRARIES, *REPORT_LIBRARIES)
    return list(filter(is_pin, (f"{name}=={versions.get(name)}" for name in names)))


def is_pin(line: str) -> bool:
    """Any other line of a requirements file could tell pip to fetch a stranger's code."""
    return _PIN.fullmatch(line) is not None


def requirements(versions: Mapping[str, str]) -> bytes:
    """The libraries that made an audit and, if those are still installed, all that they need."""
    lines = set(pins(report_versions() | dict(versions)))
    if not differing(versions, LIBRARIES):
        lines |= _pins_needed(*LIBRARIES, *REPORT_LIBRARIES)
    return "".join(f"{line}\n" for line in sorted(filter(is_pin, lines))).encode()


@cache
def _pins_needed(*libraries: str) -> frozenset[str]:
    seen: set[tuple[str, str]] = set()
    left = [(name, "") for name in libraries]  # Each with an extra that is asked of it.
    while left:
        if (wanted := left.pop()) in seen:
            continue
        seen.add(wanted)
        name, extra = wanted
        for need in map(Requirement, distribution(name).requires or ()):
            if need.marker is None or need.marker.evaluate({"extra": extra}):
                left += [(canonicalize_name(need.name), each) for each in ("", *need.extras)]
    return frozenset(f"{name}=={version(name)}" for name, _ in seen)


def _files() -> list[Path]:
    names = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*") if path.is_file())
    return [n for n in names if not any(part.startswith((".", "__pycache__")) for part in n.parts)]


def _fingerprint(names: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for name in sorted(name.as_posix() for name in names):
        digest.update(name.encode() + hashlib.sha256((PACKAGE / name).read_bytes()).digest())
    return digest.hexdigest()[:16]
