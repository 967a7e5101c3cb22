"""What the pages say outside their blocks: links, commands, flags, keys and names."""

import re
import shlex

import click
import pytest

import screenaudit
from screenaudit.cli import main
from screenaudit.reference_models.registry import BASELINES
from screenaudit.screeners.settings import ScreenerSettings
from tests.docs import not_run
from tests.docs.pages import PAGES, ROOT, anchors, blocks, commands, links, spans

each_page = pytest.mark.parametrize("page", PAGES)


def targets(page):
    for link in links(page):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield ((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor


def flags_of(command):
    yield from (flag for option in command.params for flag in option.opts)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            yield from flags_of(each)


def words_in_code(*pages):
    return {word for page in pages for span in spans(page) for word in re.findall(r"\w+", span)}


@each_page
def test_links_and_anchors_resolve(page):
    broken = [
        f"{path.relative_to(ROOT)}#{anchor}"
        for path, anchor in targets(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {path for path, _ in targets("README.md")}
    assert [page for page in PAGES[1:] if ROOT / page not in listed] == []


def test_pages_that_the_source_cites_exist():
    files = [ROOT / "NOTICE"]
    for folder in ("src", "scripts", "benchmarks"):
        files += (ROOT / folder).rglob("*")
    cited = {
        page
        for file in files
        if file.is_file() and file.suffix in ("", ".py", ".md", ".html", ".toml")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(encoding="utf-8"))
    }
    assert cited and cited <= set(PAGES)


@each_page
def test_commands_and_flags_in_the_text_exist(page):
    known = {"--help", *flags_of(main)}
    for span in spans(page):
        if re.match(r"(screenaudit|python|pip|make|scripts/\S+) ", span):
            words = shlex.split(span)
            if check := not_run.check_for(words):
                check(words)
                continue
            assert words[0] == "screenaudit", f"No test covers {span}"
            not_run.parse(main, [word for word in words[1:] if not word.startswith("-")][:2])
        if re.match(rf"(screenaudit|{'|'.join(main.commands)}) |--", span):
            assert set(re.findall(r"(?<!\S)--[a-z-]+", span)) <= known | own_flags(page), span


def own_flags(page):
    """Those of the benchmarks that the page runs."""
    lines = [" ".join(words) for block in blocks(page) for words, _ in commands(block)]
    names = re.findall(r"benchmarks[./](\w+)", " ".join(lines + spans(page)))
    files = (file for name in names for file in (ROOT / "benchmarks").glob(f"{name}*"))
    texts = (each.read_text() for f in files for each in (f.glob("*.py") if f.is_dir() else [f]))
    return {flag for text in texts for flag in re.findall(r'"(--[a-z-]+)"', text)}


def test_no_exemption_is_stale():
    lines = [span for page in PAGES for span in spans(page)]
    lines += [" ".join(w) for page in PAGES for block in blocks(page) for w, _ in commands(block)]
    for start, _, _ in not_run.COMMANDS:
        assert any(re.match(start, line) for line in lines), start


def test_every_key_of_the_spec_is_described():
    assert set(screenaudit.Spec.model_fields) <= words_in_code("docs/spec.md")
    pages = (
        "docs/spec.md",
        "docs/screeners.md",
        *(f"docs/reference/{name}.md" for name in ("replies", "running", "steps")),
    )
    assert set(ScreenerSettings.model_fields) <= words_in_code(*pages)
    for name, baseline in BASELINES.items():
        if keys := set(baseline.options.model_fields):
            assert keys <= words_in_code(f"docs/baselines/{name}.md")


def test_the_public_names_are_those_described():
    text = (ROOT / "docs/reference/running.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`.+?) \|", text.partition("## From Python")[2], re.MULTILINE)
    assert set(re.findall(r"`(\w+)", " ".join(cells))) == set(screenaudit.__all__)


@each_page
def test_source_files_named_in_the_text_exist(page):
    folders = (ROOT, ROOT / "src/screenaudit")
    named = [span for span in spans(page) if re.fullmatch(r"[a-z_]+/[a-z_/]+\.(py|toml|sh)", span)]
    assert [name for name in named if not any((f / name).exists() for f in folders)] == []
