"""Prints the lowest version of each package that pyproject.toml allows, as requirements.

Usage: lowest_versions.py [EXTRA]...
"""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"


def lowest(line: str) -> str:
    requirement = Requirement(line)
    (floor,) = (limit.version for limit in requirement.specifier if limit.operator == ">=")
    extras = f"[{','.join(requirement.extras)}]" if requirement.extras else ""
    return f"{requirement.name}{extras}=={floor}"


if __name__ == "__main__":
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    extras = (line for extra in sys.argv[1:] for line in project["optional-dependencies"][extra])
    print(*map(lowest, [*project["dependencies"], *extras]), sep="\n")
