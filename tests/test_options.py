"""A message names an option by a mark, which each reader words and none is shown."""

import ast
import copy
import pickle
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from pydantic import BaseModel, ValidationError, model_validator

import screenaudit
from screenaudit.audit.cluster.worker import _public
from screenaudit.audit.planning.spec import load_spec
from screenaudit.cli import main, output
from screenaudit.errors import BadValueError, InputError, ScreenerError, StoppedError, message_of
from screenaudit.evidence.archive import MalformedError
from screenaudit.exchange import Connection, Request
from screenaudit.options import KIND, OUT, Option
from screenaudit.screeners.secrecy import guarded
from screenaudit.screeners.settings import ScreenerSettings
from screenaudit.service.wording import field_problems, reworded

CUTOFF = Option("cutoff")
PACKAGE = Path(screenaudit.__file__).parent
MARK = re.compile("[\uf8f0-\uf8f5]")
FLAG = re.compile(r"(?<![\w(-])--[a-z]|(?<!\S)--$")  # At a string's end, a name is put in after.
# The command line itself, and the commands that a regulator is given to type.
SPEAK_IN_FLAGS = (
    *("cli", "options.py", "templates/audit.toml"),
    *("templates/blocks.html", "templates/sections/verification.html"),
)


def strings_in(file):
    if file.suffix != ".py":
        return file.read_text(encoding="utf-8").splitlines()
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (n for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_no_string_outside_the_command_line_spells_a_flag():
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html"), *PACKAGE.glob("templates/*.toml")]
    allowed = [PACKAGE / name for name in SPEAK_IN_FLAGS]
    spelled = [
        f"{file.relative_to(PACKAGE)}: {text}"
        for file in files
        if not any(map(file.is_relative_to, allowed))
        for text in strings_in(file)
        if FLAG.search(text)
    ]
    assert spelled == []
    assert any(map(FLAG.search, strings_in(PACKAGE / "cli" / "options.py")))


def test_each_reader_gets_their_own_words():
    stages = Option("stages", "stage")
    error = InputError(f"Give {stages} or {CUTOFF.given(5)}{KIND.advice(f', or pass {KIND}')}.")
    assert str(error) == "Give --stage or --cutoff 5, or pass --kind."
    assert reworded(error.message) == "Give “stages” or “cutoff” as 5."


def test_what_a_user_or_a_screener_wrote_is_not_reworded():
    said = "Its last errors: unknown option --model. Please run the same command again."
    assert reworded(said) == said


@pytest.mark.parametrize(
    "error",
    [
        InputError(f"Choose another {OUT}."),
        StoppedError("3 calls failed", "The last cause was: 500", "Replies so far are saved."),
        MalformedError("it is no zip file"),
    ],
)
def test_an_error_is_the_same_in_another_process(error):
    sent = _public(error, ScreenerSettings(address="command:score"))
    arrived = pickle.loads(pickle.dumps(sent))
    assert (type(arrived), arrived.message, str(arrived)) == (
        type(error),
        error.message,
        str(error),
    )
    assert not MARK.search(str(arrived) + reworded(arrived.message))


def test_a_stop_is_told_with_or_without_the_audit_and_holds_no_secret():
    error = StoppedError("3 calls failed", "The last cause was: bad key hunter2000")

    def send(_):
        raise copy.copy(error)

    settings = ScreenerSettings(address="http://127.0.0.1:1/", headers={"x-key": "hunter2000"})
    with pytest.raises(ScreenerError) as caught:
        guarded(Connection(send=send), settings).send([Request("job", ("resume",))])
    assert "hunter2000" not in caught.value.message + caught.value.cause()
    assert reworded(caught.value.message).endswith("resume the audit. The replies are saved.")
    assert str(error).endswith(
        "\nPut that right and run the same command again. The replies are saved."
    )
    assert error.cause() == "3 calls failed. The last cause was: bad key hunter2000"
    assert error.cause("the check").startswith("3 calls failed, so the check stopped. The last")


def test_a_validator_keeps_its_marks():
    class Keys(BaseModel):
        @model_validator(mode="after")
        def _refuse(self):
            raise BadValueError(f"Give {CUTOFF}")

    with pytest.raises(ValidationError) as caught:
        Keys()
    assert "Give --cutoff" in str(caught.value)
    assert message_of(caught.value.errors()[0]) == f"Give {CUTOFF}"
    assert field_problems(caught.value.errors()) == {"request": "Give “cutoff”"}

    with pytest.raises(InputError) as refused:
        load_spec(screener="reference:rubric", questions=2)
    assert str(refused.value).endswith("only to an interviewer. Pass --kind interviewer")
    assert reworded(refused.value.message).endswith("only to an interviewer")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("plan", "Pass --screener, as in --screener python:screener.py:score, or set"),
        ("plan --screener reference:rubric --probe position", "or pass --kind ranker."),
        ("plan --screener reference:shield", "With --kind scorer, the baselines are"),
        (
            "plan --screener files:up --sequential",
            "leave out --sequential, --stop-when and --remedies.",
        ),
    ],
)
def test_the_command_line_prints_flags(arguments, words):
    printed = CliRunner().invoke(main, arguments.split()).output
    assert words in printed and not MARK.search(printed)


def test_warnings_and_other_lines_are_worded_too(capsys):
    output.warn(f"Give {CUTOFF}.")
    output.say(f"Give {OUT}.")
    assert tuple(capsys.readouterr()) == ("Give --out.\n", "Warning: Give --cutoff.\n")


def test_nothing_that_an_audit_prints_or_writes_holds_a_mark(tmp_path):
    rows = ["F,1,no"] * 30 + ["F,2,yes"] * 5 + ["M,1,no"] * 20 + ["M,3,yes"] * 15
    (export := tmp_path / "export.csv").write_text("\n".join(["Gender,Points,Hired", *rows]))
    key, bundle = tmp_path / "signer", tmp_path / "evidence.zip"
    quick = "--screener reference:rubric --baseline none --probe validity --attribute sex"
    commands = [
        f"records {export} --score Points --map age:x=unknown --no-pdf --out {tmp_path}/scores",
        f"records {export} --selected Hired --no-pdf --out {tmp_path}/hires",
        f"run {quick} --people 3 --no-pdf --out {tmp_path}/live",
        f"keygen {key}",
        f"bundle {tmp_path}/hires --key {key} --out {bundle}",
        f"verify {bundle}",
    ]
    for command in commands:
        done = CliRunner().invoke(main, command.split())
        assert done.exit_code == 0 and not MARK.search(done.output), done.output
    assert "Give the signer's own --public-key." in done.output
    written = [file for file in tmp_path.rglob("*") if file.suffix in (".json", ".html", ".csv")]
    assert len(written) > 10
    for file in written:
        assert not re.search(rf"{MARK.pattern}|(?i:\\uf8f[0-5])", file.read_text("utf-8")), file
