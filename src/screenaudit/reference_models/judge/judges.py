"""Opening the judge that the options name."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from screenaudit.errors import InputError
from screenaudit.reference_models.connections import digest, identifying
from screenaudit.reference_models.judge import prompted
from screenaudit.reference_models.judge.judging import Judge
from screenaudit.reference_models.judge.options import Options
from screenaudit.reference_models.judge.regression import Regression
from screenaudit.reference_models.judge.tuned import Adapter, TunedJudge
from screenaudit.reference_models.weights import SHIPPED, load_weights
from screenaudit.screeners.adapters.llm.chat import open_chat
from screenaudit.screeners.redaction import hide_folder
from screenaudit.screeners.settings import public_address


class Trained(NamedTuple):
    regression: Regression
    adapter: Adapter
    sha256: str


@contextmanager
def open_judge(options: Options) -> Iterator[Judge]:
    if options.llm:
        identity = {"llm": digest([prompted.PROMPT, identifying(options.llm)])}
        with open_chat(options.llm) as chat:
            assess = functools.partial(prompted.assess, chat)
            yield Judge(public_address(options.llm), assess, identity)
        return
    regression, adapter, sha256 = load_judges(options.weights)
    if options.judge == "regression":
        yield Judge("regression", regression.assess, {"weights_sha256": sha256})
    else:
        tuned = TunedJudge(options.model, adapter, seed=options.seed)
        identity = {
            "weights_sha256": sha256,
            "base": hide_folder(options.model),
            "revision": tuned.revision,
        }
        yield Judge("tuned", tuned.assess, identity)


def load_judges(path: Path | None) -> Trained:
    """Both trained judges share one file."""
    path = path or SHIPPED / "judge.safetensors"
    arrays, _, sha256 = load_weights(path, "judge")
    if not arrays.keys() >= set(Regression._fields):
        raise InputError(f"{path} lacks the regression. Train the judge again.")
    regression = Regression(*map(arrays.pop, Regression._fields))
    return Trained(regression, arrays, sha256)
