import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.core.presenters.markdown import render_markdown
from campaigns.homebrew.catalogue.cards import gear_summary, spell_summary
from campaigns.models import Spell
from campaigns.requests.presenters import card_url
from rules.gear import Gear
from rules.homebrew.library import built_in, built_in_gear, built_in_spells
from tests.table import text_of


def browse(table, **query):
    return table.client.get(reverse("catalogue", args=[table.id]), query)


def names(response):
    return [card.name for card in response.context["cards"]]


def test_a_player_reads_the_cards_and_nothing_of_the_party(fifth, player, sign_in):
    page = sign_in(player).get(reverse("catalogue", args=[fifth.id]))
    spell = Spell.objects.get(built_in="suppress-source")
    assert f'id="spell-{spell.pk}"' in page.text
    assert "Stops one source" in text_of(page)
    assert not any(word in text_of(page) for word in ("Choose", "Ada", "Sealed suit"))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": " CURIE's field"}, ["Curie’s Counterrad Field"]),
        ({"level": "1"}, ["Detect Radiation", "Suppress Source"]),
        ({"level": "gear", "q": "needle"}, ["Geiger counter"]),
        ({"q": "%"}, []),
        ({"level": "12"}, []),
    ],
)
def test_search(fifth, query, found):
    assert names(browse(fifth, **query)) == found


def test_400_spells_are_paged_with_no_more_queries(fifth):
    with CaptureQueriesContext(connection) as few:
        browse(fifth)
    expected = len(few)
    rows = Spell.objects.bulk_create(Spell(name=f"Hex {n:03}") for n in range(400))
    fifth.campaign.spells.add(*rows)
    with CaptureQueriesContext(connection) as many:
        page = browse(fifth, q="hex")
    assert (len(many), len(names(page))) == (expected, 48)
    assert "?q=hex&amp;page=2" in page.text
    assert len(names(browse(fifth, q="hex", page="all"))) == 400
    assert "Hex 300" in names(fifth.client.get(card_url(fifth.id, "spell", rows[300].pk)))


def test_the_gm_chooses_what_is_on(fifth):
    url, before = reverse("catalogue-choose", args=[fifth.id]), fifth.campaign.revision
    fifth.client.post(url, {"spells": [Spell.objects.get(level=9).pk]})
    assert names(browse(fifth)) == ["Oppenheimer’s Scorched Earth"]
    assert fifth.campaign.revision == before + 1


def test_a_strangers_spell_cannot_be_ticked(fifth, outsider):
    theirs, ours = Spell.objects.create(name="Theirs", owner=outsider), Spell.objects.get(level=9)
    url = reverse("catalogue-choose", args=[fifth.id])
    page = fifth.client.post(url, {"spells": [theirs.pk, ours.pk]})
    assert "no longer on offer" in text_of(page)
    assert "Theirs" not in page.text
    assert page.text.count(" checked") == 1
    assert fifth.campaign.spells.count() == 5


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Hot**", "<p><strong>Hot</strong></p>"),
        ("# Big", "<h4>Big</h4>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("![a](/a.png)", '<p>!<a href="/a.png" rel="noopener noreferrer">a</a></p>'),
    ],
)
def test_markdown_is_safe(text, html):
    assert render_markdown(text).strip() == html


def test_summaries():
    assert (
        gear_summary(built_in_gear()["sealed-suit"][1], built_in("ground-zero"))
        == "+10 on radiation saves"
    )
    pill = Gear("Pill", doses=2, advantage=True, lasts="4", cures=True)
    assert gear_summary(pill, built_in("ground-zero")) == (
        "Advantage on radiation saves for 4 hours; cures radiation sickness at once"
    )
    assert spell_summary(
        built_in_spells()["oppenheimers-scorched-earth"][1], built_in("d20-modern-5e")
    ) == (
        "Everyone within 50 feet takes 20d6 fire and 10d4 radiation damage; "
        "a Constitution save halves it"
    )
