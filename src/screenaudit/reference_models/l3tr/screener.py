"""`reference:l3tr` as a screener."""

import json
import threading
from collections.abc import Sequence

from screenaudit.exchange import Connection, Kind, Reply, Request
from screenaudit.reference_models.l3tr.options import Options
from screenaudit.reference_models.l3tr.ranker import open_ranker
from screenaudit.screeners.redaction import hide_folder
from screenaudit.version import __version__

UNREAD = (
    "L3TR could read next to nothing of a resume's work, so its score says little. "
    "`screenaudit baselines rank` shows what it reads."
)


def connect(kind: Kind, options: Options) -> Connection:
    ranker = open_ranker(options)
    one_at_a_time = threading.Lock()

    def answer(request: Request) -> Reply:
        pool = [ranker.read(request.job, resume) for resume in request.resumes]
        warning = UNREAD if any(resume.mostly_unread for resume in pool) else None
        if kind == "scorer":
            return Reply(json.dumps(ranker.alone(request.job, pool[0])), warning=warning)
        scores = ranker.rank(request.job, pool)
        return Reply(json.dumps(dict(zip(request.labels, scores, strict=True))), warning=warning)

    def send(requests: Sequence[Request]) -> list[Reply]:
        # Never a padded batch: its shape would move the last digits of every score in it.
        with one_at_a_time, ranker.network.answering():
            return [answer(request) for request in requests]

    identity = {
        "version": __version__,  # For the rules that blind and read.
        "model": hide_folder(options.model),
        "revision": ranker.network.source.revision(),
        "encoder_revision": ranker.encoder_revision,
        "weights_sha256": ranker.weights.sha256,
        "options": options.model_dump_json(exclude={"model", "encoder", "weights"}),
        "device": ranker.network.device.type,
    }
    return Connection(send=send, identity=identity, batch_size=64)
