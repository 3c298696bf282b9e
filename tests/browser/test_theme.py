"""The typefaces, the two themes, and the size of what a finger has to hit."""

import gzip

import pytest

from rules.units.clock import DAY
from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table

MOST_BYTES = 100_000
PATIENCE = 60_000
TEXT_COLOURS = ("ink", "muted", "accent", "good", "bad", "caution")
BACKGROUNDS = ("ground", "surface", "sunk", "wash")

LOADED_FACES = """async () => {
  await document.fonts.ready;
  return [...document.fonts].filter(face => face.status === "loaded").length;
}"""
# A character that the face lacks takes the width of whichever font follows it.
MISSING_CHARACTERS = """async ([font, text]) => {
  await document.fonts.load(font, text);
  const pen = document.createElement("canvas").getContext("2d");
  const width = (character, fallback) => {
    pen.font = `${font}, ${fallback}`;
    return pen.measureText(character).width;
  };
  return [...text].filter(one => width(one, "serif") !== width(one, "monospace"));
}"""
DIGIT_WIDTHS = """font => {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = font;
  return [..."0123456789"].map(digit => pen.measureText(digit).width);
}"""
# A link within a sentence is as tall as its line.
SMALL_TARGETS = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const isInSentence = control => getComputedStyle(control).display === "inline"
    && [...control.parentNode.childNodes].some(node => node.data?.trim());
  return [...document.querySelectorAll("a[href], button, summary, .chip, .tick, .token-holder")]
    .filter(control => control.checkVisibility() && !control.closest(".unseen"))
    .filter(control => !isInSentence(control))
    .map(control => [control, control.getBoundingClientRect()])
    .filter(([, box]) => Math.round(Math.min(box.width, box.height)) < 44)
    .map(([control, box]) => `${box.width} × ${box.height}: ${control.outerHTML.slice(0, 150)}`);
}"""


@pytest.fixture
def short_names(gm, player, middling_dice):
    """One player has both Al and Bo, so that their names are links at the head of each page."""
    table = Table(gm, "ground-zero", name="Q")
    for name in ("Al", "Bo"):
        table.add(name, con=14, save=2, player=player)
    table.add_crowd("Ox", 3, con=11, save=0)
    table.add_map()
    table.share_map()
    table.add_zone("Z", "severe", centre=(420, 300), radius=95)
    table.give_counter("Al")
    table.place((100, 300))
    table.sicken("Al", "low", after=DAY)
    return table


def main_pages(table, player):
    own = ("", "maps/", "people/", "recap/", "journal/", "catalogue/", "rules/", "settings/")
    sheet = table.sheet_url("Al")
    return {
        None: ["/", table.screen_url()],
        table.gm: ["/", *(table.url("dashboard") + page for page in own)],
        player: ["/", *(sheet + page for page in ("", "map/", "history/", "badge/"))],
    }


def luminance(colour):
    channels = [byte / 255 for byte in bytes.fromhex(colour.removeprefix("#"))]
    red, green, blue = (
        one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(part, *variables):
    read = "(part, name) => getComputedStyle(part).getPropertyValue(`--${name}`)"
    darker, lighter = sorted(luminance(part.evaluate(read, name)) for name in variables)
    return (lighter + 0.05) / (darker + 0.05)


def test_the_first_load_with_its_fonts_is_within_100_kb(visit, gm, ground_zero):
    page = visit(gm, LAPTOP).page
    responses = {}
    page.on("response", lambda response: responses.setdefault(response.url, response))
    page.goto(ground_zero.url("dashboard"))
    assert page.evaluate(LOADED_FACES) == 3
    sizes = {
        url: len(gzip.compress(response.body(), compresslevel=6))
        for url, response in list(responses.items())
        if "/poll/" not in url
    }
    assert sum(url.endswith(".woff2") for url in sizes) == 3
    assert sum(sizes.values()) <= MOST_BYTES, sizes


def test_each_face_has_our_signs_accented_letters_and_digits_of_one_width(visit, gm):
    page = visit(gm).page
    page.goto("/")
    for font in ("400 99px Barlow", "600 99px Barlow", "99px Stencil Plate"):
        assert page.evaluate(MISSING_CHARACTERS, [font, "−×→·’“”–…½éñøßŁőšğșœ"]) == []
        assert page.evaluate(MISSING_CHARACTERS, [font, "Ж"]) == ["Ж"]
        assert len(set(page.evaluate(DIGIT_WIDTHS, font))) == 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_text_colour_reads_on_every_background(visit, gm, scheme):
    """Axe cannot judge text that lies over a picture, such as the ground's contour lines."""
    page = visit(gm, color_scheme=scheme).page
    page.goto("/")
    pairs = [(text, ground) for text in TEXT_COLOURS for ground in BACKGROUNDS]
    pairs.append(("on-accent", "accent"))
    for selector in ("main", ".site"):
        part = page.locator(selector)
        assert [pair for pair in pairs if contrast(part, *pair) < 4.5] == [], selector


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_main_pages_pass_axe(visit, short_names, player, scheme):
    findings = {}
    for user, urls in main_pages(short_names, player).items():
        visitor = visit(user, LAPTOP, color_scheme=scheme)
        for url in urls:
            assert visitor.page.goto(url, timeout=PATIENCE).ok
            findings[user, url] = visitor.serious_findings()
    assert {page: found for page, found in findings.items() if found} == {}


def test_short_names_are_full_targets_on_a_phone(visit, short_names, player):
    small = set()
    pages = main_pages(short_names, player)
    tools = ("zones", "gear", "treat", "walk")
    pages[short_names.gm] += [short_names.tool_url(tool) for tool in tools]
    for user, urls in pages.items():
        page = visit(user, PHONE, has_touch=True, is_mobile=True).page
        for url in urls:
            assert page.goto(url, timeout=PATIENCE).ok, url
            small.update(page.evaluate(SMALL_TARGETS))
    assert sorted(small) == []
