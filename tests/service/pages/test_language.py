"""Every page is in plain words, full sentences and US spelling, and names no flag."""

import ast
import re

import pytest

from screenaudit.service.operating import FIRST_ORGANISATION
from tests.report.audits import words
from tests.report.test_language import BRITISH, FLAG, PATH_NAME, SOURCE, faults
from tests.service.pages.browsing import Client, text
from tests.service.pages.test_access import FORMS, RULES, call

SERVICE = SOURCE / "service"
KEY = re.compile(r"\b[a-z]+_[a-z_]+\b|\bscreener\.[a-z]")
CODE = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)


@pytest.fixture(scope="module")
def pages(make_site):
    with make_site() as site:
        ids = site.world() | {"number": 1, "name": "results.json"}
        client, live = Client(site, "admin@acme"), site.audit_screener(ids["screener_id"])
        shown = [n for n in RULES if n not in FORMS and not re.search("^whole_|_file$", n)]
        found = [client.read(call(client, name, ids)) for name in shown]
        found += [client.open(f"/audits/{live}{page}") for page in ("", "/findings/1")]
        found += [Client(site).open("/"), client.read(client.get("/nowhere"), 404)]
    for page in found:
        for others in page.select(".resume, .example td, textarea, svg"):  # Not our words.
            others.decompose()
    return found


def unshown_text():
    """Of the templates and the messages, so that a state which no page here is in is read too."""
    for file in SERVICE.rglob("*.html"):
        source = re.sub(r"\{#.*?#\}", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)
        yield words("<body>" + CODE.sub("", source))
        quoted = (each for code in CODE.findall(source) for each in re.findall('"(.*?)"', code))
        yield from (each for each in quoted if " " in each)
    for file in SERVICE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        strings = (n for n in nodes if isinstance(n, ast.Constant) and id(n) not in docstrings)
        yield from (n.value for n in strings if isinstance(n.value, str) and " " in n.value)


@pytest.mark.parametrize("pattern", [BRITISH, FLAG, PATH_NAME], ids=["spelling", "flags", "paths"])
def test_every_page_and_message_is_in_its_readers_words(pages, pattern):
    kept = (FIRST_ORGANISATION,)  # A name that commands take.
    texts = [*(text(page.body) for page in pages), *(t for t in unshown_text() if t not in kept)]
    assert not faults(pattern, texts)


def test_no_page_shows_a_key(pages):
    assert KEY.search("Raise max_tokens.") and KEY.search("Set screener.timeout.")
    assert not faults(KEY, [page.body.get_text(" ") for page in pages])


def test_what_explains_is_in_full_sentences(pages):
    prose = ":is(main, form) > p:not([class]), .hint, label small, .notice, .warning, .empty"
    said = {
        text(each)
        for page in pages
        for each in page.select(prose)
        if not each.find_parent("table")
        and not (each.a and text(each.a) == text(each))  # A link by itself is a button.
    }
    assert len(said) > 50
    # One can open with a file's name, or a finding's level.
    sentence = re.compile(r"([A-Z0-9“]|export\.csv|flagged [A-Z]).*[.?]”?")
    fragment = re.compile(r"(Such as|Only (to|if|where)|As (when|printed)|At least|Up to|Adds) ")
    assert not {each for each in said if not sentence.fullmatch(each) or fragment.match(each)}
