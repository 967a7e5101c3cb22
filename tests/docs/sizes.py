"""Every way in which the tests make the manual's commands smaller than the reader's."""

import re

PEOPLE = "4"
SMALL_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
TEXT = {  # In blocks of any kind.
    "HuggingFaceTB/SmolLM2-135M-Instruct": SMALL_MODEL,
    '/files/report.pdf"': '/files/report.html"',
    '"quick": True': f'"people": {PEOPLE}, "probes": ["validity"]',
    '"selected": "Status",': '"selected": "Status", "race": "none", "age": "none",',
}
FLAGS = {
    "spot-check": ["--requests", "40"],
    "serve": ["--port", "0", "--workers", "1"],
    "shield": ["--memory", "memory"],  # Not the account's own.
    "baselines train l3tr": ["--set", "layers=1"],
    "baselines train": ["--scale", "0.001"],
    "baselines evaluate": ["--scale", "0.01"],
    "records applicants.csv --score": ["--race", "none", "--age", "none"],
}
CONSTANTS = {"screenaudit.reference_models.judge.training.BATCH": 2}
WRITE_PDFS = {"run", "rerun", "records", "compare", "report", "serve"}
NEED_PDFS = {"--sign", "vendor"}  # A later command reads what these write.
# So few people cannot be clear, so the gate fails. test_manual.py passes it once at full size.
STATUS = {"--fail-on inconclusive": 3}


def smaller_text(text):
    for large, small in TEXT.items():
        text = text.replace(large, small)
    return text


def smaller_command(arguments, status, *, all_people):
    """The arguments of `screenaudit`, and the exit status to expect of them."""
    line, added = " ".join(arguments), []
    for start, flags in FLAGS.items():
        if line.startswith(start):
            added += flags
    if arguments[0] in WRITE_PDFS and not NEED_PDFS & set(arguments):
        added.append("--no-pdf")
    if arguments[0] == "run" and "--baseline" not in arguments:
        added += ["--baseline", "none"]
    if all_people:
        return [*arguments, *added], status
    if arguments[0] == "run":
        arguments = [word for word in arguments if word != "--quick"]
        added += ["--people", PEOPLE, *_fewer_tests(line)]
    status = next((small for flag, small in STATUS.items() if flag in line), status)
    return [*arguments, *added], status


def _fewer_tests(line):
    if "interviewer" in line:
        return []
    named = re.search("--probe|audit.toml", line)  # Or later blocks need the usual ones.
    return ["--attribute", "sex", *([] if named else ["--probe", "validity"])]
