"""This lists the guide's pages and pictures, and turns a page's Markdown into HTML."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from PIL import Image

CONTENTS = {
    "At the table": (
        "gm-guide",
        "players",
        "character-files",
        "maps",
        "preparing",
        "odds",
        "radioactive-things",
        "spells",
        "story",
        "accounts",
    ),
    "Rules": ("rulings", "homebrew", "other-games", "playtest"),
    "Running the site": ("readme", "hosting", "data", "limits", "performance", "changelog"),
    "For developers": ("architecture", "extending", "testing"),
}
_FILES = {name: f"docs/{name}.md" for names in CONTENTS.values() for name in names}
_FILES |= {"readme": "README.md", "changelog": "CHANGELOG.md"}
_NAMES = {file: name for name, file in _FILES.items()}
_PARSER = MarkdownIt("js-default")


@dataclass(frozen=True)
class Page:
    html: SafeString
    sections: list[tuple[str, str]]
    """These are the anchor and the text of each main heading."""


@cache
def titles() -> dict[str, str]:
    """Returns each page's title, which is its first line, by the page's name."""
    return {name: _text(name).partition("\n")[0].removeprefix("# ") for name in _FILES}


@cache
def pictures() -> dict[str, Path]:
    return {path.name: path for path in (settings.ASSETS_DIR / "docs" / "images").iterdir()}


@cache
def page_named(name: str) -> Page:
    """Returns a page without its title."""
    page = BeautifulSoup(_PARSER.render(_text(name).partition("\n")[2]), "html.parser")
    _add_anchors(page)
    for link in page.select("a"):
        _redirect_link(link, posixpath.dirname(_FILES[name]))
    for picture in page.select("img"):
        _redirect_picture(picture)
    for table in page.select("table"):
        table.wrap(page.new_tag("div", attrs={"class": "scroll", "tabindex": "0"}))
    return Page(SafeString(page), [(str(one["id"]), one.text) for one in page.select("h2")])


def address_of(name: str) -> str:
    """Returns a page's address from any other page, which keeps the reader in their campaign."""
    return f"../{name}/"


def anchor_for(heading: str) -> str:
    """Makes a heading's anchor as GitHub does, so that the same links work there and here."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _text(name: str) -> str:
    return (settings.ASSETS_DIR / _FILES[name]).read_text("utf-8")


def _add_anchors(page: Tag) -> None:
    seen: Counter[str] = Counter()
    for heading in page.select("h2, h3, h4, h5, h6"):
        anchor = anchor_for(heading.text)
        heading["id"] = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def _redirect_link(link: Tag, folder: str) -> None:
    """Points a link at a page of the guide. One to a file that is not served becomes its text."""
    target = urlsplit(str(link["href"]))
    if target.scheme or not target.path:
        return
    if name := _NAMES.get(posixpath.normpath(posixpath.join(folder, target.path))):
        link["href"] = target._replace(path=address_of(name)).geturl()
    else:
        link.unwrap()


def _redirect_picture(picture: Tag) -> None:
    name = posixpath.basename(str(picture["src"]))
    picture["src"] = reverse("guide-picture", args=[name])
    picture["loading"] = "lazy"
    # With its size known, a picture that loads late does not push a linked heading away.
    with Image.open(pictures()[name]) as image:
        picture["width"] = str(image.width)
        picture["height"] = str(image.height)
