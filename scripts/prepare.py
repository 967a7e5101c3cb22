"""Makes .venv and installs what `screenaudit demo`, or the tests too, need. Run by the Makefile.

Usage: prepare.py demo|dev

It keeps to the syntax of Python 3.6, so that an old Python can be told what is wrong.
"""

import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT, LOCK, VENV = ROOT / "pyproject.toml", ROOT / "requirements.lock", ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# For each purpose, what must install, and then what adds torch.
TARGETS = {"demo": (".", ".[models]"), "dev": (".[dev]", ".[dev-models]")}
WITHOUT_TORCH = (
    "torch could not be installed, for the reason above. Intel Macs and macOS 13 have no build "
    "of it.\nGoing on without it: audits have no trained baselines, hf: models cannot be audited, "
    "and the tests of both skip."
)


def supported():
    """The versions of Python that pyproject.toml allows, as in 3.12."""
    limits = r'requires-python = ">=3\.(\d+),<3\.(\d+)"'
    first, beyond = re.search(limits, PYPROJECT.read_text(encoding="utf-8")).groups()
    return [f"3.{minor}" for minor in range(int(first), int(beyond))]


def version_in_venv():
    """None where there is no .venv, or it was left half made, or its Python has gone."""
    code = "import pip, sys; print(*sys.version_info[:2], sep='.')"
    try:
        told = subprocess.check_output([str(PYTHON), "-c", code], stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return None
    return told.decode().strip()


def ensure_venv(purpose):
    versions, kept = supported(), version_in_venv()
    if kept in versions:
        return
    if ".".join(platform.python_version_tuple()[:2]) not in versions:
        newest, goal = versions[-1], "demo" if purpose == "demo" else "test"
        if os.name == "nt":
            remedy = f"py -{newest} scripts\\prepare.py {purpose}"
        else:
            remedy = f"make {goal} PYTHON=python{newest}"
        sys.exit(
            f"{sys.executable} is Python {platform.python_version()}, and screenaudit needs "
            f"{versions[0]} to {newest}.\nInstall one of those, from python.org or your package "
            f"manager, and name it: {remedy}"
        )
    if kept:
        print(f".venv has Python {kept}, so it is made again with {platform.python_version()}.")
    venv.main(["--clear", str(VENV)])


def choice_of_versions():
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        # Several locked versions have no wheel for an Intel Mac, so take the newest that do.
        # econml has none at all, and compiles with the tools that came with make.
        return ["--only-binary", ":all:", "--no-binary", "econml"]
    return ["--constraint", LOCK.name]


def install(how, target):
    """Whether it worked. It is done again only once pyproject.toml or the lock has changed."""
    asked, stamp = PYPROJECT.read_bytes() + LOCK.read_bytes(), VENV / f"installed {target}.txt"
    if stamp.exists() and stamp.read_bytes() == asked:
        return True
    print(f'Running in .venv: pip install {how} "{target}"', flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", *choice_of_versions(), how, target]
    if subprocess.call(pip, cwd=str(ROOT)):
        return False
    stamp.write_bytes(asked)
    return True


def main(purpose):
    ensure_venv(purpose)
    needed, with_torch = TARGETS[purpose]
    if not (install("--upgrade", "pip") and install("--editable", needed)):
        sys.exit("The packages could not be installed, for the reason above.")
    if not install("--editable", with_torch):
        print(WITHOUT_TORCH, file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    main(sys.argv[1])
