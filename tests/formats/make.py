"""Write one small file of each stored format, in a folder named for this release.

    python -m tests.formats.make

Run it for each release. The folders of earlier releases are never changed or removed.
"""

import contextlib
import gzip
import shutil
import sys
from pathlib import Path

import numpy as np

from screenaudit.cli import main as screenaudit
from screenaudit.reference_models.shield.memory import Choice, Memory, MemoryFile
from screenaudit.reference_models.weights import save_weights
from screenaudit.version import __version__

SCREENER = """def score(job, resume):
    return 10 * ("Nurse" in resume) + resume.count("20") - 4 * ("Female" in resume)
"""
SPEC = """format = 1
title = "A planted penalty of 4 points on a stated sex"
occupations = ["registered-nurses"]
attributes = ["sex"]
probes = ["paths"]
baselines = ["rubric"]
people = 4

[limits]
score_sd = 0.05

[screener]
address = "python:screener.py:score"
"""
EXPORT = "Sex,Hired,People\nMale,yes,48\nMale,no,32\nFemale,yes,12\nFemale,no,28\n"
COMMANDS = (
    "keygen signer",
    "run audit.toml --no-pdf --out screener",
    "records export.csv --selected Hired --count People --no-pdf --out records",
    "bundle screener --key signer --out screener.zip",
    "bundle records --key signer --out records.zip",
    "compare records records.zip --no-pdf --out comparison",
    "remarks screener",
    "engagement screener records --title Hiring --no-pdf --out engagement",
    "run audit.toml --people 30 --baseline none --no-pdf --out explained",
    "explain explained audit.toml --calls 500 --gaps 1 --no-pdf",
)
OPINION = "The penalty should be removed."
NOT_READ_BACK = ("signer", "screener.py", "export.csv", "*/*.html", "*/measures.csv", "*/*.xml")


def write_formats() -> None:
    inputs = {"screener.py": SCREENER, "audit.toml": SPEC, "export.csv": EXPORT}
    for name, text in inputs.items():
        Path(name).write_bytes(text.encode())
    for command in COMMANDS:
        if screenaudit(command.split(), standalone_mode=False):
            sys.exit(f"screenaudit {command} failed.")
    save_weights(Path("weights.safetensors"), "judge", {"w": np.arange(3.0)}, {"size": 3})
    choice = Choice(instruction="A nurse", note="", chosen=("triage",), passed=(("billing",),))
    memory = Memory(user="example", revision=1, history=(choice,), profile={"triage": 0.5})
    Path("memory").mkdir()
    MemoryFile("example", "candidates", Path("memory")).write(memory)

    remarks = Path("screener", "remarks.toml")
    remarks.write_text(remarks.read_text().replace("opinion = '''", f"opinion = '''{OPINION}"))

    Path("explained", "regression.json").rename("regression.json")
    shutil.rmtree("explained")
    for large in (Path("screener", "evidence.sqlite"), Path("regression.json")):
        Path(f"{large}.gz").write_bytes(gzip.compress(large.read_bytes(), mtime=0))
        large.unlink()
    for path in [path for pattern in NOT_READ_BACK for path in Path().glob(pattern)]:
        path.unlink()


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    folder = Path(__file__).with_name(__version__)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with contextlib.chdir(folder):  # So that no file names a path of this machine.
        write_formats()
