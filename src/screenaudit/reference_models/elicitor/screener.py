"""`reference:elicitor`: an interviewer, or given only resumes, a scorer or ranker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from screenaudit.exchange import Connection, Kind, Reply, Request
from screenaudit.reference_models.elicitor.options import Options
from screenaudit.reference_models.embedding import load_encoder
from screenaudit.screeners.adapters.function import function_connection
from screenaudit.version import __version__

if TYPE_CHECKING:
    from screenaudit.reference_models.elicitor.interviewer import Elicitor

BATCH = 64


def connect(kind: Kind, options: Options, *, in_bulk: bool = False) -> Connection:
    """`in_bulk` is quicker, but lets a score's last digit depend on what is sent with it."""
    elicitor, identity = open_elicitor(options)
    functions: dict[Kind, Callable[..., Any]] = {
        "interviewer": elicitor.interview,
        "scorer": elicitor.score,
        "ranker": elicitor.score_each,
    }
    plain = function_connection(functions[kind], kind)

    def send(requests: Sequence[Request]) -> Sequence[Reply]:
        if in_bulk:
            elicitor.read_ahead(request.resumes[-1] for request in requests)
        return plain.send(requests)

    return replace(plain, send=send, identity=identity, batch_size=BATCH)


def open_elicitor(options: Options) -> tuple["Elicitor", dict[str, str]]:
    """The elicitor, and what tells it from another."""
    encoder = load_encoder(options.model)  # First, since it says so if torch is missing.

    from screenaudit.reference_models.elicitor.interviewer import Elicitor
    from screenaudit.reference_models.elicitor.stored import load

    runs, sha256 = load(options.weights, encoder)
    identity = {
        "version": __version__,
        "encoder": Path(options.model).name,
        "encoder_revision": encoder.revision,
        "weights_sha256": sha256,
    }
    return Elicitor(runs["every epoch"].networks, encoder), identity
