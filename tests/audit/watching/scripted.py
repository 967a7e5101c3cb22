"""Audits of a screener that stands at the Connection seam, and whose script can be changed."""

import zlib

from screenaudit.audit.planning import subjects
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.audit.running.watching.repeats import CHECKS
from screenaudit.evidence.store import Store
from screenaudit.exchange import Connection, Interview, Reply

SMALL = {"attributes": ["sex"], "probes": ["paths"], "baselines": ["none"]}


def repeats_sent(out):
    with Store.open(out) as store:
        return store.note(CHECKS)["calls"]


def lot(text):
    return zlib.crc32(text.encode()) % 1000 / 1000


def steady(request, _number=None):
    return Reply(f"{40 + 20 * lot(request.resumes[0]):.2f}")


def ranking(request, _number=None, *, reverse=False):
    merit = dict(zip(request.labels, map(lot, request.resumes), strict=True))
    return Reply(", ".join(sorted(merit, key=merit.get, reverse=reverse)))


def interviewing(request, _number=None, *, lift=0):
    if Interview.of(request).questions_left:
        return Reply('{"question": "What have you led?"}')
    return Reply(f'{{"score": {lift + 20 * lot(request.resumes[0])}}}')


class Scripted:
    """`script` is given each request, and the number of its call counted over all runs."""

    def __init__(self, monkeypatch, out):
        self.script, self.calls, self.out = steady, [], out
        monkeypatch.setattr(subjects, "connect", lambda _: Connection(send=self._send))

    def _send(self, requests):
        self.calls += requests
        return [self.script(requests[0], len(self.calls))]

    def audit(self, screener=None, *, out=None, on_progress=None, database=None, **keys):
        keys = {"baselines": ["none"]} | keys if "questions" in keys else SMALL | keys
        spec = load_spec(screener={"address": "openai:m", **(screener or {})}, **keys)
        return run_audit(spec, out or self.out, on_progress=on_progress, database=database)


def between(first, last, script, otherwise=steady):
    return lambda request, n: (script if first <= n <= last else otherwise)(request, n)


def from_call(first, script, otherwise=steady):
    return between(first, float("inf"), script, otherwise)


def always(reply):
    return lambda *_: reply


def interrupt(*_):
    raise KeyboardInterrupt
