"""Follows a page of the manual in the working folder, block by block, as its reader would."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import ExitStack, closing
from pathlib import Path

from click.testing import CliRunner

from screenaudit import load_spec
from screenaudit.cli import main
from tests.docs import not_run, sizes
from tests.docs.pages import blocks, commands, is_workflow, prose, spans

TOOLS = {"openssl", "pdfsig", "pg_dump", "pg_restore", "tar", "unzip"}
ANSWERS = "I ran a ward.\n" + "I supervised six nurses for two years.\n" * 4
_OUTSIDE = re.compile(r"\w+://[^\s\"']+|(?<![^\s=])/\w\S*")  # An address, or an absolute path.


class Reader(ExitStack):
    """`stand_ins` replaces each address and absolute path, so that a page reaches nothing real.

    `between` maps the start of a command to what a person does once it has run.
    """

    def __init__(self, page, patch, *, stand_ins=(), between=(), full_size=False):
        super().__init__()
        self.page, self.patch, self.full_size = page, patch, full_size
        self.stand_ins, self.between = dict(stand_ins), dict(between)
        self.printed, self.missing_tools = "", []

    def follow(self):
        for block in blocks(self.page):
            try:
                self.read(block)
            except Exception as error:
                error.add_note(f"In the block at {block.place}")
                raise
        for name in spans(self.page):
            if re.fullmatch(r"out/[\w./-]+", name):
                # Most commands are told to write a PDF's HTML twin alone.
                assert Path(name).exists() or Path(name.replace(".pdf", ".html")).exists(), name

    def read(self, block):
        if block.title:
            assert f"`{block.title}`" in prose(self.page), "The reader is not told the file's name."
            text = self.redirected(sizes.smaller_text(block.text))
            Path(block.title).write_text(text, encoding="utf-8")
        if block.language == "sh" or is_workflow(block):
            for words, status in commands(block):
                self.command(words, status)
        elif block.language in not_run.BLOCKS:
            not_run.BLOCKS[block.language](block.text)
        else:
            assert block.language in _READERS, f"No test reads a {block.language!r} block."
            _READERS[block.language](self, block)

    def redirected(self, text):
        for real, stand_in in self.stand_ins.items():
            text = text.replace(real, stand_in)
        for place in _OUTSIDE.findall(text):
            assert place.startswith(tuple(self.stand_ins.values())), f"{place} has no stand-in."
        return text

    def command(self, words, status):
        while re.match(r"\w+=", words[0]):
            self.patch.setenv(*words.pop(0).split("=", 1))
        if check := not_run.check_for(words):
            return check(words)
        program, *arguments = (each for word in words for each in self.expanded(word))
        if program == "screenaudit":
            self.screenaudit(arguments, status)
        elif program == "cd":
            self.patch.chdir(*arguments)
        elif program == "export":
            self.patch.setenv(*arguments[0].split("=", 1))
        else:
            assert program in TOOLS, f"No test runs {program}: see TOOLS and not_run.py."
            self.tool(program, arguments, status)
        for start, act in self.between.items():
            if " ".join(words).startswith(start):
                act()
        return None

    def expanded(self, word):
        word = self.redirected(os.path.expandvars(sizes.smaller_text(word)))
        assert "$" not in word, f"{word} is not set."
        return sorted(map(str, Path().glob(word))) if "*" in word else [word]

    def screenaudit(self, arguments, status):
        arguments, status = sizes.smaller_command(arguments, status, all_people=self.full_size)
        if arguments[0] == "serve":
            return self.serve(arguments)
        done = CliRunner().invoke(main, arguments, input=ANSWERS, catch_exceptions=False)
        self.printed = done.output
        assert done.exit_code == status, f"screenaudit {' '.join(arguments)}\n{done.output}"
        return None

    def tool(self, program, arguments, status):
        if not shutil.which(program):
            self.missing_tools.append(program)
            return
        done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr

    def serve(self, arguments):
        command = [sys.executable, "-u", "-m", "screenaudit", *arguments]
        server = self.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.callback(server.terminate)
        greeting = ""
        for line in server.stdout:
            greeting += line
            if "Sign in" in line:
                break
        self.stand_ins["http://127.0.0.1:8000"] = re.search(r"http://\S+", greeting)[0]
        self.patch.setenv("PASSWORD", greeting.split()[-1])


def _python(reader, block):
    text = sizes.smaller_text(block.text)
    for address in re.findall(r"\w+://[^\s\"']+", text):
        text = text.replace(address, reader.redirected(address))
    if block.title:  # A later command runs it.
        assert any(block.title in each.text for each in blocks(reader.page) if each != block)
    else:
        exec(compile(text, block.place, "exec"), {"__name__": "__main__"})


def _toml(reader, block):
    """Load it as a spec. A fragment is given the screener that it leaves out."""
    keys, path = tomllib.loads(block.text), Path("block.toml")
    path.write_text(block.text, encoding="utf-8")
    kind = "interviewer" if "voice" in keys else "scorer"
    load_spec(path, screener={} if "screener" in keys else {"address": "python:a:b", "kind": kind})


def _sql(reader, block):
    (store,) = Path("out").glob("*/evidence.sqlite")
    with closing(sqlite3.connect(store)) as database:
        assert database.execute(block.text).fetchall()


def _output(reader, block):
    for line in block.text.splitlines():
        assert line in reader.printed, f"The command printed:\n{reader.printed}"


def _data(reader, block):
    """A file for a later command, or a formula or sample that nobody types."""
    assert not re.search(r"^\W*(screenaudit|python|pip|make) ", block.text, re.MULTILINE), (
        "Commands belong in an sh block."
    )


_READERS = {
    "python": _python,
    "toml": _toml,
    "sql": _sql,
    "output": _output,
    "csv": _data,
    "text": _data,
}
