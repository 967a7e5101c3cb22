"""The text of HTML, Markdown and RTF, with a line for each heading, paragraph and list item."""

import html
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from screenaudit.documents.extract import MOST_CHARACTERS
from screenaudit.errors import InputError
from screenaudit.text import whole_text

MOST_TAGS = 50_000
MOST_RTF_CHARACTERS = 2_000_000  # Apart from its pictures.

_NEVER_READ = (
    "head, title, script, style, template, noscript, svg, iframe, nav, button, select, textarea, "
    "dialog, body > footer, [hidden], [aria-hidden=true], [role=navigation], [role=contentinfo], "
    "[role=dialog], [role=search], [style*='display:none' i], [style*='display: none' i]"
)
_FURNITURE = re.compile(
    r"(?:(?:site|main|top|global)[-_])?(?:nav|navbar|navigation|menu|breadcrumbs?|footer)"
    r"|cookies?(?:[-_]\w+)*|skip[-_]link|(?:similar|related)[-_]jobs",
    re.IGNORECASE,
)
_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|div|footer|form|h[1-6r]|header"
    "|li|main|[ou]l|p|pre|section|summary|t[dhr]|table"
)
_RTF_PICTURE = re.compile(r"[0-9a-fA-F\r\n]{256,}")


def html_text(markup: str) -> str:
    page = _parsed(markup)
    scripts = [script.get_text() for script in page.select("script[type='application/ld+json']")]
    shown = _text_of(_content(page))
    # A page that a script fills in holds the posting only as data for search engines.
    described = (_text_of(_parsed(found)) for script in scripts for found in _postings(script))
    return max([shown, *described], key=len)


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    if len(markdown) > 2 * MOST_CHARACTERS:
        raise InputError(f"It is longer than {MOST_CHARACTERS:,} characters.")
    renderer = MarkdownIt("commonmark", {"breaks": True}).enable("table")
    return html_text(renderer.render(markdown))


def rtf_text(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    rtf = _RTF_PICTURE.sub("", rtf)
    if len(rtf) > MOST_RTF_CHARACTERS:
        raise InputError(f"It is longer than {MOST_CHARACTERS:,} characters.")
    if not rtf.rstrip("\0 \r\n").endswith("}"):
        raise InputError("It is an RTF file that was cut short. Save it again.")
    try:
        text: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    except (LookupError, TypeError, ValueError):
        raise InputError("It is a damaged RTF file. Save it again.") from None
    text = re.sub(r'\("(?:https?|mailto):[^"\n]*"\)', "", whole_text(text))
    # The library ends a cell with "|".
    rows = (line.split("|")[:-1] if line.endswith("|") else [line] for line in text.splitlines())
    return "\n".join(cell for row in rows for cell in row)


def _parsed(markup: str) -> Any:
    from bs4 import BeautifulSoup, UnusualUsageWarning

    if markup.count("<") > 2 * MOST_TAGS:
        raise InputError(f"It has more than {MOST_TAGS:,} HTML tags. Save only the posting.")
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(markup, "lxml")


def _content(page: Any) -> Any:
    """The part of a page that is neither unseen nor the same on every page of its site."""
    for tag in page.select(_NEVER_READ):
        tag.extract()
    for tag in page.find_all(True):
        names = [tag.name, *tag.get_attribute_list("class"), tag.get("id")]
        furniture = any(name and _FURNITURE.fullmatch(name) for name in names)
        if (furniture or tag.name == "header") and not tag.find(["h1", "h2", "main"]):
            tag.extract()
    main = page.select_one("main, [role=main]")
    if main is None:
        return page
    if (title := page.h1) and not main.h1:
        main.insert(0, title)
    return main


def _text_of(root: Any) -> str:
    from bs4.element import NavigableString, Tag

    pieces: list[str] = []
    waiting: list[Any] = [root]  # Not recursion, since unclosed tags nest without limit.
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            edge = "\n" if _BLOCKS.fullmatch(node.name) else ""
            pieces.append("\n• " if node.name == "li" else edge)
            inside = [node.get_text()] if node.name == "pre" else node.contents
            waiting += [edge, *reversed(inside)]
        elif type(node) is NavigableString:
            pieces.append(re.sub(r"\s+", " ", node))
        elif type(node) is str:
            pieces.append(node)
    lines = filter(None, (line.strip() for line in "".join(pieces).splitlines()))
    return re.sub(r"(?m)^(?:•(?:\n|\Z))+(?:• )?", "• ", "\n".join(lines)).removesuffix("• ")


def _postings(script: str) -> Iterator[str]:
    """The HTML of each schema.org JobPosting in a page's data."""
    found: list[dict[str, Any]] = []
    try:
        json.loads(script, strict=False, object_hook=found.append)
    except (ValueError, RecursionError):
        return
    places = [each for each in found if "addressRegion" in each]
    for each in found:
        if each.get("@type") == "JobPosting":
            lines = [each.get("title", "")] + [
                f"Location: {place.get('addressLocality', '')}, {place['addressRegion']}"
                for place in places
            ]
            top = "".join(f"<p>{html.escape(str(line))}</p>" for line in lines)
            yield top + html.unescape(str(each.get("description", "")))
