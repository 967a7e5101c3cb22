import platform
import runpy
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]


def test_the_lock_pins_every_dependency_within_its_limits():
    lines = (ROOT / "requirements.lock").read_text().split()
    locked = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            if needed.name != project["name"]:
                assert locked[canonicalize_name(needed.name)] in needed.specifier


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Runs prepare.py for a .venv of that Python, where pip cannot install what is `refused`."""
    script = runpy.run_path(str(ROOT / "scripts/prepare.py"))["main"].__globals__

    def run(purpose, *, kept="3.12", refused=()):
        done = []

        def pip(command, cwd):
            done.append(command[-1])
            return command[-1] in refused

        script.update(VENV=tmp_path, version_in_venv=lambda: kept)
        monkeypatch.setattr(subprocess, "call", pip)
        monkeypatch.setattr("venv.main", lambda flags: done.append(flags[0]))
        script["main"](purpose)
        return done

    return run


@pytest.mark.parametrize("version", ["3.9.6", "3.14.0"])
def test_a_wrong_python_is_named_and_never_put_in_the_venv(prepare, monkeypatch, version):
    monkeypatch.setattr(platform, "python_version", lambda: version)
    monkeypatch.setattr(platform, "python_version_tuple", lambda: tuple(version.split(".")))
    with pytest.raises(SystemExit, match=rf"is Python {version}.*\n.*make demo PYTHON=python3.13"):
        prepare("demo", kept=None)
    assert prepare("demo") == ["pip", ".", ".[models]"]  # A right one that is there will do.


def test_a_venv_of_a_wrong_python_is_made_again(prepare):
    assert prepare("dev", kept="3.9") == ["--clear", "pip", ".[dev]", ".[dev-models]"]
    assert prepare("dev") == []


def test_only_torch_may_fail_to_install_and_it_is_tried_again(prepare, capsys):
    with pytest.raises(SystemExit, match="could not be installed"):
        prepare("demo", refused=["."])
    prepare("demo", refused=[".[models]"])
    assert "no trained baselines" in capsys.readouterr().err
    assert prepare("demo") == [".[models]"]
