"""How far an audit's numbers move between processors, beside what `verify` tolerates.

    python -m benchmarks.rounding

Older x86 processors are imitated by holding OpenBLAS and NumPy to their instructions. Exits with
status 1 if `verify` would fail.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_dispatch__ as dispatched

from screenaudit import RecordsOptions, audit_records, read_results
from screenaudit.verification.differences import Differences
from tests.audit import planted
from tests.causal.planted import export

PROCESSORS = {
    "this one": {},
    "Haswell": {"NPY_DISABLE_CPU_FEATURES": " ".join(dispatched[1:])},
    "Nehalem": {"NPY_DISABLE_CPU_FEATURES": " ".join(dispatched)},
}
SPLITS = {"split of 1,000 scores": 1000, "split of 4,000 decisions": 4000, "split of 8,000": 8000}


def audit_all(folder: Path) -> None:
    probes = ["paths", "impact", "validity", "popresume"]
    planted.audit(planted.degree_and_zip, folder / "scorer", people=60, probes=probes)
    ranker = {"settings": {"kind": "ranker"}, "attributes": ["sex"], "baselines": ["rubric"]}
    planted.audit(planted.ranks_by_first_name, folder / "ranker", people=30, **ranker)
    for name, rows in SPLITS.items():
        frame, outcome = export(rows, rows, zips=rows // 40), {"score": "score"}
        if name.endswith("decisions"):
            frame["hired"] = frame.pop("score").rank(pct=True).gt(0.7).map({True: "y", False: "n"})
            outcome = {"selected": "hired"}
        frame.to_csv(folder / "export.csv", index=False)
        roles = {"business": ("education", "experience", "test"), "proxies": ("zip",), "by": "job"}
        roles["share_rows"] = True
        audit_records(folder / "export.csv", RecordsOptions(**outcome, **roles), out=folder / name)


def compare(home: Path) -> int:
    own, *others = PROCESSORS
    failed = 0
    print("| Audit | Processor | Numbers that differ | Largest, of the tolerance | Past it |")
    for name in ("scorer", "ranker", *SPLITS):
        for other in others:
            found = Differences(*(read_results(home / each / name) for each in (own, other)))
            cells = name, other, f"{found.tolerated:,}", f"{found.largest:.2g}", len(found.found)
            print("|", " | ".join(map(str, cells)), "|")
            failed += len(found.found)
    return min(failed, 1)


def main() -> int:
    with tempfile.TemporaryDirectory() as home:
        for name, limits in PROCESSORS.items():
            variables = os.environ | limits | ({"OPENBLAS_CORETYPE": name} if limits else {})
            command = [sys.executable, "-m", "benchmarks.rounding", str(Path(home, name))]
            subprocess.run(command, env=variables, check=True)
        return compare(Path(home))


if __name__ == "__main__":
    sys.exit(audit_all(Path(sys.argv[1])) if sys.argv[1:] else main())
