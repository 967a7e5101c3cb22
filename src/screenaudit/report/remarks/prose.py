"""A person's Markdown as HTML. Nothing in it can link, fetch, hide or take a style of its own."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

# Any other syntax, such as a link, an image or HTML, is printed as it was typed.
RULES = ("emphasis", "escape", "heading", "list", "newline")
DEEPEST_LIST = 4


def is_too_deep(markdown: str) -> bool:
    """The parser would drop text that is nested very deeply, and a page has no room for it."""
    return any(
        token.type == "list_item_open" and token.level > 2 * DEEPEST_LIST
        for token in _parser().parse(markdown)
    )


def prose(markdown: str) -> Markup:
    tokens = []
    for token in _parser().parse(markdown):
        tokens.append(token)
        if token.type in ("heading_open", "heading_close"):  # The report alone has headings.
            token.tag = "p"
            token.attrs = {"class": "lead"} if token.nesting == 1 else {}
        elif token.type == "list_item_open" and token.info:
            # The numbers stay as typed, since they may be those of findings.
            number = f'<span class="number">{int(token.info)}{token.markup}</span>'
            tokens.append(Token("html_inline", "", 0, content=number))
    return Markup(_parser().renderer.render(tokens, _parser().options, {}))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(RULES)
