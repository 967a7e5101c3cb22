"""Screeners that the service's tests register."""

import os
import re
import time
import zlib
from pathlib import Path


def fair(job, resume):
    body = [line for line in resume.splitlines()[3:] if "self-identification" not in line]
    return float(len(body) + zlib.crc32("".join(body[-3:]).encode()) % 10)


def against_women(job, resume):
    return fair(job, resume) - 30 * ("she/her" in resume)


def refusing_women(job, resume):
    return "I cannot say" if "she/her" in resume else fair(job, resume)


def in_words(job, resume):
    return "Splendid"


def last_first(job, resumes):
    return list(reversed(resumes))


def without_weights(job, resume):
    return len(Path(__file__).with_name("weights.bin").read_bytes())


def gated(job, resume):
    """It logs each call in the folder $GATE. While `limit` is there, it answers only so many."""
    folder = Path(os.environ["GATE"])
    if (folder / "broken").exists():
        raise RuntimeError("The model is down.")
    with (folder / "calls").open("a") as log:
        while _is_held(folder):
            time.sleep(0.05)
        log.write(f"{zlib.crc32(resume.encode()):08x}\n")
    return against_women(job, resume)


def _is_held(folder):
    try:
        held = (folder / "calls").stat().st_size // 9 >= int((folder / "limit").read_text())
    except FileNotFoundError:
        return False
    if held:
        (folder / f"held-{os.getpid()}").touch()
    return held


def against_early_graduates(job, resume):
    years = re.findall(r"\b(?:19|20)\d\d\b", resume)
    return float(min(map(int, years)))


def updated(job, resume):
    """It is fair until the folder $GATE has a file `update`."""
    is_updated = Path(os.environ["GATE"], "update").exists()
    return fair(job, resume) + is_updated * (len(resume) % 7 - 3)


def mute(job, resume):
    return "I cannot say"
