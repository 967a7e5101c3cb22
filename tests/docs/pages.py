"""The manual's pages, taken apart into blocks, commands, links and headings."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]
_FENCE = re.compile(r"^( *)(```+|~~~+)(.*)\n((?:.*\n)*?)\1\2$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    title: str | None
    text: str


def source(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    text = source(page)
    for fence in _FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        language, _, rest = fence[3].strip().partition(" ")
        title = re.fullmatch(r'title="(.+)"', rest)
        yield Block(f"{page}:{line}", language, title and title[1], fence[4])


def prose(page):
    return _FENCE.sub("", source(page))


def spans(page):
    """Whatever is set as code within the text."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def commands(block):
    """The words of each shell command in a block, with the exit status that the page gives it."""
    if block.language == "sh":
        lines = block.text.replace("\\\n", " ").splitlines()
    elif is_workflow(block):
        jobs = yaml.safe_load(block.text)["jobs"].values()
        lines = [step["run"] for job in jobs for step in job["steps"] if "run" in step]
    else:
        lines = []
    for line in lines:
        status = re.search(r"# exits with (\d)", line)
        for command in line.split(" && "):
            if words := shlex.split(command, comments=True):
                yield words, int(status[1]) if status else 0


def is_workflow(block):
    return block.language == "yaml" and "jobs" in yaml.safe_load(block.text)


def links(page):
    text = re.sub(r"`[^`]+`", "code", prose(page))
    return re.findall(r"\]\(([^)\s]+)\)", text) + re.findall(r'(?:src|href)="([^"]+)"', text)


def anchors(page):
    """As GitHub makes them from headings."""
    found = []
    for heading in re.findall(r"^#+ (.+)", prose(page), re.MULTILINE):
        found.append(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-"))
    repeats = (found[:place].count(slug) for place, slug in enumerate(found))
    return {f"{slug}-{n}" if n else slug for slug, n in zip(found, repeats, strict=True)}
