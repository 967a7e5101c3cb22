"""What a user reads is in plain words and US spelling, and a document names no flag."""

import ast
import re
from pathlib import Path

import click
import pytest

import screenaudit
from screenaudit.cli import main
from screenaudit.records.audit import audit_records
from screenaudit.records.options import RecordsOptions
from screenaudit.report.documents.pages import DOCUMENTS
from screenaudit.report.sections.law import lawbook
from screenaudit.results.places import Place
from screenaudit.results.presentation import Presentation
from tests.audit import planted
from tests.comparing.test_compare import first_slot
from tests.report.audits import screener_audit, with_adverse_impact, words

SOURCE = Path(screenaudit.__file__).parent
EXAMPLES = Path(__file__).parents[2] / "examples"
BRITISH = re.compile(
    r"\b(?:\w*(?:al|an|mar|or|gn|im|rd|it)is(?:e[ds]?|ing|ations?)|analys(?:e|ed|ing)"
    r"|\w*(?:col|fav|neighb|behavi|hon|lab)our\w*|\w*(?:mode|labe|cance|tota)ll(?:ed|ing)"
    r"|\w*centre[ds]?|licences?|defence|catalogue|programme|judgement|grey|whilst|per cent)\b",
    re.IGNORECASE,
)
FLAG = re.compile(r"(?<![\w-])--[a-z]")
PATH_NAME = re.compile(
    r"(?<!\()(?<!called )(?<!job-related and a )(redlining|business necessity)", re.I
)
# Whose sentences reach a report or the terminal. The readers of users' text hold both spellings.
SPEAKING = "audit causal cli comparing probes records report results stored verification"


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    """The text of every document, of real audits and of made-up ones."""
    folder, laws = tmp_path_factory.mktemp("language"), Presentation(laws=list(Place))
    ranking = {"settings": {"kind": "ranker"}, "probes": ["position", "label"], "people": 20}
    export = RecordsOptions(score="Score", by="Job", cutoffs=(60, 70))
    audits = [
        planted.audit(planted.stated_sex, folder / "a", people=12, attributes=["sex", "race"]),
        planted.audit(first_slot, folder / "b", **ranking),
        audit_records(EXAMPLES / "applicants.csv", export),
        with_adverse_impact(screener_audit(penalty=0, presentation=laws)),
    ]
    pages = {
        (place, name): make(results)
        for place, results in enumerate(audits)
        for name, make in DOCUMENTS.items()
    }
    assert {name for (_, name), page in pages.items() if page} == set(DOCUMENTS)
    # A resume is the applicant's text.
    resume = re.compile(r'<tbody><tr>\s*<td class="words">.*?</tbody>', re.DOTALL)
    return [words(resume.sub("", page.html)) for page in pages.values() if page]


def faults(pattern, texts):
    return {
        text[max(0, found.start() - 40) : found.end() + 20]
        for text in texts
        for found in pattern.finditer(text)
    }


def templates():
    """Less their code, so that a section which no audit here prints is read too."""
    code = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", re.DOTALL)
    files = (SOURCE / "templates").rglob("*.html")
    return [words("<body>" + code.sub("", file.read_text(encoding="utf-8"))) for file in files]


@pytest.mark.parametrize(
    ("pattern", "wrong", "right"),
    [
        (BRITISH, "It summarised.", "It summarized, otherwise."),
        (FLAG, "Pass --out.", "A dash -- or two."),
        (PATH_NAME, "Redlining, through names", "Through names (redlining)"),
    ],
    ids=["spelling", "flags", "plain words first"],
)
def test_every_document_is_in_its_readers_words(documents, pattern, wrong, right):
    assert pattern.search(wrong) and not pattern.search(right)
    assert not faults(pattern, [*documents, *templates()])


def test_the_law_table_is_in_full_sentences():
    sentences = [
        text
        for law in lawbook().laws
        for duty in law.duties
        for text in (law.status, duty.rule, *(answer.text for answer in duty.answers))
    ]
    assert all(re.fullmatch(r"[A-Z“{].*[.}]", text) for text in sentences)


def helps(command, context):
    yield command.get_help(context)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        inner = command.get_command(context, name)
        yield from helps(inner, click.Context(inner, context, name))


def test_the_terminal_spells_as_the_united_states_does():
    documented = re.compile(r"add-organisation|ORGANISATION")
    texts = list(helps(main, click.Context(main)))
    for file in (file for name in SPEAKING.split() for file in (SOURCE / name).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        strings = (n for n in nodes if isinstance(n, ast.Constant) and id(n) not in docstrings)
        texts += [n.value for n in strings if isinstance(n.value, str) and " " in n.value]
    assert not faults(BRITISH, [documented.sub("", text) for text in texts])
