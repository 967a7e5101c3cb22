"""Trained weights on disk: a safetensors file that carries its format and its own settings."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from screenaudit.errors import InputError, refuse_newer_format
from screenaudit.results import files

FORMAT = 2  # In format 1, L3TR read five fixed fields of a resume.
SHIPPED = Path(__file__).with_name("trained")
_HEADER = "screenaudit"


class Weights(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    settings: dict[str, Any]  # Whatever is needed to rebuild the model around the arrays.
    sha256: str


def save_weights(
    path: Path, baseline: str, arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, Any]
) -> Path:
    # One key, because the library writes several in no fixed order.
    header = json.dumps({"format": FORMAT, "baseline": baseline, "settings": settings})
    path.parent.mkdir(parents=True, exist_ok=True)
    # The library writes an array's memory as it lies, which would scramble a transposed one.
    in_order = {name: array.copy(order="C") for name, array in arrays.items()}
    content = save(in_order, metadata={_HEADER: header})
    if not files.holds(path, content):
        files.set_aside(path.parent, [path.name])
    return files.save(path, content)


def load_weights(path: Path, baseline: str) -> Weights:
    remedy = f"Name a file that `screenaudit baselines train {baseline}` wrote."
    if not path.is_file():
        raise InputError(f"There is no file of weights at {path}. {remedy}")
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})[_HEADER])
            refuse_newer_format(path, header["format"], FORMAT)
            if header["baseline"] != baseline:
                raise InputError(f"{path} holds the weights of {header['baseline']}. {remedy}")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            settings = dict(header["settings"])
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is damaged, or holds no baseline's weights. {remedy}") from None
    return Weights(arrays, settings, hashlib.sha256(path.read_bytes()).hexdigest())
