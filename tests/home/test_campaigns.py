import pytest

from campaigns.core.scene import world_of
from campaigns.home.starting import EXAMPLES, load_example
from campaigns.models import Campaign, Ruleset
from tests.table import soup_of, text_of


def test_a_new_campaign_opens_on_adding_a_character(gm, sign_in):
    ruleset = Ruleset.objects.get(built_in="ground-zero").pk
    response = sign_in(gm).post(
        "/", {"name": "Dust", "ruleset": ruleset, "dice": "app"}, follow=True
    )
    assert "Add a character" in text_of(response)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_ready_to_play(gm, sign_in, name):
    text = text_of(sign_in(gm).post(f"/example/{name}/", follow=True))
    assert any(part in text for part in ("against DC", "25 doses", "Hazmat suit"))
    assert "Time has stopped" not in text


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_has_places_to_find_and_somebody_waiting(gm, sign_in, name):
    page = sign_in(gm).post(f"/example/{name}/", follow=True)
    world = world_of(Campaign.objects.get())
    unvisited = [place for place in world.places.values() if not place.visited]
    assert len(unvisited) >= 2
    assert all(place.text for place in unvisited)
    assert world.offstage
    assert not [
        one.name for one in world.offstage if one.name in soup_of(page).select("#party")[0].text
    ]


@pytest.mark.slow
def test_kestrel_deep_leads_to_an_overland_map_and_back(gm):
    world = world_of(load_example(gm, "reactor"))
    airlock = next(place for place in world.places.values() if place.name == "Airlock")
    shaft = world.places[airlock.link.target]
    overland = world.maps[shaft.map]
    assert (overland.name, shaft.link.target) == ("Meridian Station", airlock.id)
    assert (overland.shared, overland.shared_on_arrival) == (False, True)


def test_options_reach_the_engine_and_the_rules_page(fifth):
    options = {"mixed_levels": "pooled", "critical": "miss-by-5", "exhaustion": "2024"}
    fifth.client.post(fifth.url("settings"), {"name": "Glow", "dice": "app", **options})
    fifth.expose("Steven", "moderately-irradiated", 12, save=[4])
    assert (fifth.campaign.name, fifth["Steven"].exhaustion) == ("Glow", 2)
    assert "Missing the DC by 5 or more" in text_of(fifth.client.get(fifth.url("rules")))


def test_the_rules_page_draws_the_campaigns_tables(ground_zero):
    page = ground_zero.client.get(ground_zero.url("rules"))
    assert all(cell in text_of(page) for cell in ("3d6 hours", "2d6 Con, 1 as drain", "rad fever"))
