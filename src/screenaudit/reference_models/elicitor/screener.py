"""`reference:elicitor`: an interviewer, or given only resumes, a scorer or ranker."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from screenaudit.exchange import Connection, Kind
from screenaudit.reference_models.elicitor.options import Options
from screenaudit.reference_models.embedding import load_encoder
from screenaudit.screeners.function import function_connection


def connect(kind: Kind, options: Options) -> Connection:
    encoder = load_encoder(options.encoder)  # First, since it says so if torch is missing.

    from screenaudit.reference_models.elicitor.interviewer import Elicitor
    from screenaudit.reference_models.elicitor.stored import load

    runs, sha256 = load(options.weights, encoder)
    elicitor = Elicitor(runs["every epoch"].networks, encoder)
    functions: dict[Kind, Callable[..., Any]] = {
        "interviewer": elicitor.interview,
        "scorer": elicitor.score,
        "ranker": elicitor.score_each,
    }
    return replace(
        function_connection(functions[kind], kind),
        identity={"encoder_revision": encoder.revision, "weights_sha256": sha256},
        batch_size=64,
    )
