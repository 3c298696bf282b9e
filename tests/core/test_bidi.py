"""Right-to-left names are isolated where they are read, and nowhere else."""

import re

import pytest

from campaigns.core.bidi import isolated, isolated_html
from tests.archives import exported, unpacked
from tests.table import Phone, filled_in, soup_of

AVI, REACTOR = "אבי", "المفاعل القديم"


def marked(text):
    """Angle brackets stand for the isolates."""
    return text.replace("‹", "\u2068").replace("›", "\u2069")


@pytest.mark.parametrize(
    "expected",
    [
        "Ada, Éowyn and 李 take 3 damage.",
        "‹אבי›: 12 rads",
        "‹אבי›, ‹דנה› and ‹ג'ון בן-דוד› walk 3 miles to ‹בונקר 7 צפון›. ‹דנה› rests.",
        "‹שומר› ×3",
        "‹שומר› 1, ‹שומר› 2 (3)",
        "‹אבי› · ‹כור›",
        "‹כור› (High), ‹בור› (Low)",
        "‹\u202e›Ada takes 12",
        "‹הם נכנסו לכור, ואז יצאו (בריצה)›.\n‹אבי›, ‹דנה› and Cy rest.",
    ],
)
def test_each_name_is_isolated_once_and_prose_is_kept_whole(expected):
    assert isolated(re.sub("[‹›]", "", expected)) == marked(expected)
    assert isolated(marked(expected)) == marked(expected)


@pytest.mark.parametrize(
    "expected",
    [
        '<a title="Undo: ‹אבי› 3" href="?q=אבי">‹ג&#x27;ון› &lt;b&gt; 3</a>',
        '<input value="אבי"><option value="אבי">‹אבי› 2</option>',
        '<textarea name="notes">אבי 3</textarea><textarea readonly>‹אבי› 3</textarea>',
        '<div class="text" dir="auto"><p>שלום <em>עולם</em></p></div><p>‹אבי›</p>',
    ],
)
def test_a_page_is_marked_only_where_it_is_read(expected):
    assert isolated_html(re.sub("[‹›]", "", expected)) == marked(expected)


@pytest.fixture
def table(ground_zero, outsider, middling_dice):
    ground_zero.add(AVI, con=12, save=1, player=outsider)
    ground_zero.post("zones", who=ground_zero.who(), zone=ground_zero.add_zone(REACTOR, "high"))
    ground_zero.post("wait", rounds=100)
    return ground_zero


@pytest.mark.slow
def test_every_page_isolates_every_name(table):
    pages = [table.client.get(table.url(n)) for n in ("dashboard", "journal", "recap", "people")]
    pages += [Phone(table, AVI).get(page) for page in ("", "badge/")]
    for page in pages:
        text = soup_of(page).text
        assert AVI in text
        for name in (AVI, REACTOR):
            assert text.count(name) == text.count(marked(f"‹{name}›"))


def test_a_name_copied_from_a_page_is_stored_found_and_exported_clean(table):
    copied, mira = marked("‹דנה›"), table.ids["Mira"]
    table.post("edit", **filled_in(table.open("edit", character=mira)) | {"name": copied})
    assert table["Mira"].name == filled_in(table.open("edit", character=mira))["name"] == "דנה"
    found = table.client.get(table.url("journal"), {"q": copied})
    assert copied in soup_of(found).text
    assert soup_of(found).select_one("[name=q]")["value"] == "דנה"
    assert not any("\u2068".encode() in one for one in unpacked(exported(table.campaign)).values())
