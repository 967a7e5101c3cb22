"""Screeners that tell which process answered, and misbehave where a file in their folder says."""

import os
import signal
import time
import zlib
from pathlib import Path

FOLDER = Path(__file__).parent
calls = 0


def plain(job, resume):
    """It fails on some, so that missing replies are compared too."""
    checksum = zlib.crc32(resume.encode())
    with (FOLDER / "calls.log").open("a") as log:
        print(os.getpid(), checksum, file=log)
    if checksum % 40 == 0:
        raise ValueError("unlucky")
    return 50 + checksum % 7 - 4 * ("Female" in resume)


def mortal(job, resume):
    """A worker that has answered many waits to be killed, if a test has asked for one."""
    global calls
    calls += 1
    if calls > 60 and (FOLDER / "wanted").exists():
        try:
            (FOLDER / "wanted").rename(FOLDER / f"victim-{os.getpid()}")
            time.sleep(60)
        except FileNotFoundError:
            pass
    return plain(job, resume)


def interviewer(job, messages, questions_left):
    if len(messages) == 1:
        return "Tell me about a time when you led a team."
    return len(messages[-1]["content"]) % 100


def hangs(job, resume):
    if zlib.crc32(resume.encode()) % 100 == 1:
        time.sleep(3)
    return 50


def tells_a_secret(job, resume):
    raise ValueError(f"rejected {os.environ['VENDOR_TOKEN']}")


def deadly(job, resume):
    os.kill(os.getpid(), signal.SIGKILL)
