"""Making a screener's paths absolute, since a worker has a working folder of its own."""

import os.path
import shlex
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from screenaudit.audit.planning.spec import MODEL_KEYS, anchored_address
from screenaudit.screeners.adapters.command import SCRIPT, command_arguments
from screenaudit.screeners.settings import ScreenerSettings

Options = TypeVar("Options", bound=BaseModel)


def anchored(options: Options) -> Options:
    changed = {name: _anchored(name, value) for name, value in options}
    if isinstance(options, ScreenerSettings):
        changed["address"] = _address(options)
    return options.model_copy(update=changed)


def _anchored(name: str, value: Any) -> Any:
    if isinstance(value, Path):
        return value.absolute()
    if isinstance(value, BaseModel):
        return anchored(value)
    if isinstance(value, tuple):
        return tuple(_anchored(name, item) for item in value)
    if name in MODEL_KEYS and isinstance(value, str) and value and Path(value).is_dir():
        return str(Path(value).absolute())
    return value


def _address(settings: ScreenerSettings) -> str:
    if settings.scheme != "command":
        return anchored_address(settings.address, Path.cwd())
    # The program and its script. Any other argument may only look like a file's name.
    program, *others = command_arguments(settings)
    arguments = [
        _if_a_file(program) if Path(program).name != program else program,
        *(_if_a_file(argument) if SCRIPT.search(argument) else argument for argument in others),
    ]
    return f"command:{shlex.join(arguments)}"


def _if_a_file(argument: str) -> str:
    return os.path.abspath(argument) if os.path.isfile(argument) else argument  # noqa: PTH100, PTH113
