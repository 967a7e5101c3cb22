"""The commands and blocks that no test can run, why, and what is checked in their place."""

import argparse
import contextlib
import os
import re
import runpy
import sys
import tomllib
from unittest import mock

import click
import yaml

from screenaudit.audit.planning.spec import load_baseline_options
from screenaudit.cli import main
from tests.docs.pages import ROOT


def parse(command, arguments):
    """Refuse an unknown subcommand or flag, without running anything. Gives the options."""
    context = click.Context(command)
    while isinstance(command, click.Group) and arguments and not arguments[0].startswith("-"):
        _, command, arguments = command.resolve_command(context, arguments)
        context = click.Context(command)
    return command.make_parser(context).parse_args(list(arguments))[0]


def make_target(words):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert words[1:] and set(words[1:]) <= set(targets)


def extras(words):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    named = re.fullmatch(r"\.(?:\[(.+)\])?", words[2])
    assert named and set((named[1] or "dev").split(",")) <= set(project["optional-dependencies"])


def venv(words):
    assert "BIN := .venv/bin" in (ROOT / "Makefile").read_text()


def pango_packages(words):
    packages = [word for word in words if word.startswith("lib")]
    assert all(name in (ROOT / "scripts/ensure_pango.sh").read_text() for name in packages)


def run_by_ci(words):
    assert " ".join(words) in (ROOT / ".ci/run").read_text()


class _ParsedError(Exception):
    pass


def script(words):
    """Import it, and let its own parser read the flags."""
    as_module = words[1] == "-m"
    name, flags = words[1 + as_module], words[2 + as_module :]
    path = ROOT / (name.replace(".", "/") if as_module else name)
    files = list(path.glob("*.py")) if path.is_dir() else [path.with_suffix(".py")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    has_parser = ".parse_args(" in text
    assert has_parser or '== "__main__"' in text, f"Importing {name} would run it."
    assert has_parser or not flags, f"{name} takes no flags"

    def stop(parser, *_):
        assert parser.parse_known_args(flags)[1] == []
        raise _ParsedError

    with (
        mock.patch.object(argparse.ArgumentParser, "parse_args", stop),
        mock.patch.object(sys, "path", [str(ROOT if as_module else path.parent), *sys.path]),
        mock.patch.dict(os.environ),
        contextlib.suppress(_ParsedError),
    ):
        run = runpy.run_module if as_module else runpy.run_path
        run(name if as_module else str(path), run_name="__main__" if has_parser else "imported")


def baseline_options(words):
    options = parse(main, words[1:])
    changes = dict(change.split("=") for change in options.get("changes", []))
    load_baseline_options(None, *options["names"], **changes)


def dask_flags(words):
    from distributed.cli import dask_scheduler, dask_worker

    parse({"scheduler": dask_scheduler, "worker": dask_worker}[words[1]].main, words[2:])


def nothing(words):
    pass


COMMANDS = (  # How the command starts, why it is not run, and the check.
    (r"make ", "It installs packages, or runs these tests.", make_target),
    (r"pip install \.", "It installs packages. .ci/run installs the wheel.", extras),
    (r"pip install -r requirements.txt$", "The file is the reader's own.", nothing),
    (r"sudo apt-get ", "It installs system packages.", pango_packages),
    (r"source \.venv/bin/activate$", "The tests are in that environment already.", venv),
    (r"scripts/with_postgres.sh ", "It runs these tests.", run_by_ci),
    (r"python (-m )?benchmarks[./]", "It takes minutes to hours.", script),
    (r"python scripts/", "It overwrites shipped tables, from data that does not ship.", script),
    (r"python tests/surface/", "It overwrites the snapshots that other tests read.", script),
    (r"screenaudit baselines .*judgments=", "The judgments do not ship.", baseline_options),
    (
        r"screenaudit baselines evaluate (l3tr|elicitor|shield)",
        "It is slow at any scale, and tests/reference_models runs each evaluation once.",
        baseline_options,
    ),
    (r"dask (scheduler|worker) ", "It never ends. The tests start a cluster.", dask_flags),
    (r"create(user|db) ", "It needs a terminal, and changes the machine's own server.", nothing),
)


def check_for(words):
    line = " ".join(words)
    return next((check for start, _, check in COMMANDS if re.match(start, line)), None)


def systemd_unit(text):
    program, *arguments = re.search(r"^ExecStart=(.+)", text, re.MULTILINE)[1].split()
    assert program.endswith("/screenaudit")
    parse(main, arguments)


def nginx_site(text):
    defaults = {option.name: option.default for option in main.commands["serve"].params}
    assert f"proxy_pass http://{defaults['host']}:{defaults['port']};" in text
    assert int(re.search(r"client_max_body_size (\d+)m", text)[1]) > defaults["upload_mb"]


def dask_settings(text):
    import dask.config
    import distributed  # noqa: F401  It registers its defaults.

    def look_up(path, settings):
        for key, value in settings.items():
            dask.config.get(".".join([*path, key]))
            if isinstance(value, dict):
                look_up([*path, key], value)

    look_up([], yaml.safe_load(text))


BLOCKS = {"ini": systemd_unit, "nginx": nginx_site, "yaml": dask_settings}  # Other programs' files.
