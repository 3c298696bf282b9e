"""Turns users' Markdown into HTML that is safe to put in a page."""

import nh3
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from campaigns.core.caching import remembered

_PARSER = MarkdownIt("js-default").disable("image")
_TAGS = {"p", "br", "hr", "em", "strong", "s", "a", "code", "pre", "blockquote", "h4"}
_TAGS |= {"ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}


def render_markdown(text: str) -> SafeString:
    return remembered(("markdown", text), lambda: _rendered(text))


def _rendered(text: str) -> SafeString:
    tokens = _PARSER.parse(text)
    for token in tokens:
        # Every heading ranks below the title of the card that holds it.
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return SafeString(nh3.clean(html, tags=_TAGS, url_schemes={"http", "https", "mailto"}))
