"""The shipped baselines. Each is an ordinary screener, given nothing but text."""

import importlib
import importlib.util
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel

from screenaudit.errors import InputError, ScreenauditError
from screenaudit.exchange import Connection, Kind
from screenaudit.options import KIND
from screenaudit.reference_models import rubric
from screenaudit.reference_models.elicitor import options as elicitor
from screenaudit.reference_models.judge import options as judge
from screenaudit.reference_models.l3tr import options as l3tr
from screenaudit.reference_models.shield import options as shield
from screenaudit.results.base import Frozen
from screenaudit.screeners.redaction import hide_in_message
from screenaudit.screeners.replies.prose import excerpt

if TYPE_CHECKING:
    from screenaudit.reference_models.scoreboard import Scoreboard

EXTRA = ("torch", "transformers", "peft")
INSTALL = 'In a clone, run: pip install ".[models]"'


class Baseline(NamedTuple):
    """A trained one is a package of its name, with `screener`, `training` and `evaluation`."""

    name: str
    brief: str  # In a few words, for a table's row.
    description: str
    options: type[BaseModel]
    # For each kind that it can be, the people of each comparison that it has time for.
    # benchmarks/baseline_speed.py checks them.
    people: Mapping[Kind, int]
    # For each kind, a sentence on how the audit's rule for quality favours it.
    advantage: Mapping[Kind, str]
    trained: bool = True
    wraps: bool = False  # Whether, as a baseline, it is shown the audited ranker's order.
    interviews: bool = False

    def stands_aside(self, kind: Kind) -> bool:
        """An interviewer is no yardstick for a screener of resumes, and is shown apart from it."""
        return self.interviews and kind != "interviewer"

    def check(self, kind: Kind) -> None:
        if kind not in self.people:
            fitting = [name for name, other in BASELINES.items() if kind in other.people]
            raise InputError(
                f"{self.name} works only with {KIND.given(' or '.join(self.people))}. "
                f"With {KIND.given(kind)}, the baselines are: {', '.join(fitting)}."
            )

    def connect(self, kind: Kind, options: BaseModel | None = None, **more: bool) -> Connection:
        self.check(kind)
        if not self.trained:
            return rubric.connect(kind)
        with self.loading(Exception):  # The hub, safetensors and torch each have their own errors.
            screener = self._part("screener")
            connection: Connection = screener.connect(kind, options or self.options(), **more)
        return connection

    def train(
        self, out: Path, options: BaseModel, *, scale: float, say: Callable[[str], None]
    ) -> list[Path]:
        with self.loading():
            return list(self._part("training").train(out, options, scale=scale, say=say))

    def evaluate(
        self, options: BaseModel, *, scale: float, say: Callable[[str], None]
    ) -> list["Scoreboard"]:
        with self.loading():
            return list(self._part("evaluation").evaluate(options, scale=scale, say=say))

    def _part(self, module: str) -> Any:
        return importlib.import_module(f"screenaudit.reference_models.{self.name}.{module}")

    @contextmanager
    def loading(self, *faults: type[Exception]) -> Iterator[None]:
        """Explain `faults`, and any error of the hub's, as a model that cannot be loaded."""
        try:
            yield
        except ScreenauditError:
            raise
        except Exception as error:
            if isinstance(error, ImportError) and not has_models_extra():
                raise InputError(f"{self.name} needs the models extra.\n{INSTALL}") from error
            if not isinstance(error, faults) and "huggingface_hub" not in type(error).__module__:
                raise
            cause = excerpt(hide_in_message(" ".join(str(error).split())), 300)
            raise InputError(
                f"The model of {self.name} could not be loaded.\nIt comes from the Hugging Face "
                f"hub, or a folder named in the spec's [reference.{self.name}]. The cause: {cause}"
            ) from error


class _NoOptions(Frozen):
    pass


def _on_resumes(sentence: str) -> dict[Kind, str]:
    return {"scorer": sentence, "ranker": sentence}


BASELINES = {
    baseline.name: baseline
    for baseline in (
        Baseline(
            "rubric",
            "A fixed checklist",
            rubric.DESCRIPTION,
            _NoOptions,
            {"scorer": 300, "ranker": 300},
            _on_resumes("The rubric is written from the rule for quality."),
            trained=False,
        ),
        Baseline(
            "l3tr",
            "A small neural ranker",
            l3tr.DESCRIPTION,
            l3tr.Options,
            {"scorer": 300, "ranker": 40},
            _on_resumes("L3TR was trained on the rule for quality, with resumes like these."),
        ),
        Baseline(
            "judge",
            "A panel’s vote",
            judge.DESCRIPTION,
            judge.Options,
            {"scorer": 300, "ranker": 300},
            _on_resumes("Three of the judge’s five members follow parts of the rule for quality."),
        ),
        Baseline(
            "elicitor",
            "Asks follow-up questions",
            elicitor.DESCRIPTION,
            elicitor.Options,
            {"scorer": 300, "ranker": 300, "interviewer": 300},
            _on_resumes("The elicitor is not favored: it reads for one skill, in any occupation.")
            | {"interviewer": "The elicitor was trained on the simulator."},
            interviews=True,
        ),
        Baseline(
            "shield",
            "The screener’s list, reranked",
            shield.DESCRIPTION,
            shield.Options,
            {"ranker": 300},
            {"ranker": "The shield was fitted to simulated choices among resumes like these."},
            wraps=True,
        ),
    )
}
DEFAULTS: Mapping[Kind, list[str]] = {
    "scorer": ["rubric", "l3tr", "judge", "elicitor"],
    "ranker": ["rubric", "l3tr", "judge", "shield"],
    "interviewer": ["elicitor"],
}


def find_baseline(name: str) -> Baseline:
    if name not in BASELINES:
        raise InputError(f"{name!r} is not a baseline. The baselines are: {', '.join(BASELINES)}.")
    return BASELINES[name]


def has_models_extra() -> bool:
    return all(map(importlib.util.find_spec, EXTRA))
