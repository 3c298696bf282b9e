import json

import pytest
from django.urls import reverse

from campaigns.models import Map, random_id
from rules.actions.correction import Correct
from rules.actions.maps import ShareMap
from tests.pictures import png, upload
from tests.table import HTMX, question_in, text_of

LAB = {"name": "Lab", "kind": "area", "level": "moderate", "on": 1}
LAB["shape"] = "100,0 440,0 440,200 100,200"


@pytest.fixture
def table(ground_zero):
    ground_zero.add_map()
    ground_zero.post("zone", **LAB)
    ground_zero.post("place", who=ground_zero.who(), at="0,100")
    return ground_zero


def zone_of(table):
    (zone,) = table.world.zones.values()
    return zone


def create(table, **data):
    data = {"key": random_id(), "name": "Ruins", "square": "5 ft", **data}
    return table.client.post(table.url("maps"), data, headers=HTMX)


def test_the_preview_gives_distance_time_and_severity(table):
    text = table.preview("walk", who=table.who(), path="600,100")
    assert "Behzed and Mira 12 rounds (as 10 minutes) at Moderate → Low → DC 15" in text
    assert "600 ft in 2 minutes" in text


def test_a_walk_stops_for_a_typed_save_and_goes_on(table):
    table.configure(dice="gm")
    table.post("walk", who=table.who("Mira"), path="600,100")
    assert table["Mira"].position(table.campaign.clock).at == (450, 100)
    table.post("answer", entry=table.scene.last_entry.pk, **{f"die-{table.ids['Mira']}.save.1": 19})
    assert (table.campaign.clock, table["Mira"].spot.at) == (20, (600, 100))


def test_someone_who_cannot_walk_is_carried(fifth):
    fifth.add_map()
    fifth.do(Correct(fifth.ids["Ada"], numbers={"other_exhaustion": 5}))
    assert "Ada cannot walk" in text_of(fifth.post("walk", who=fifth.who(), path="0,0 300,0"))
    fifth.post("walk", who=fifth.who("Steven"), carried=fifth.who("Ada"), path="0,0 300,0")
    assert (fifth.campaign.clock, fifth["Ada"].spot.at) == (10, (300, 0))


def test_who_is_inside_follows_placing_deleting_and_undo(table):
    table.post("drag", who=table.who("Mira"), at="200,100")
    assert "In Lab: Moderate" in table.dashboard()
    assert "Mira would rest in radiation" in question_in(table.tap("rest"))
    table.post("delete-zone", zone=zone_of(table).id)
    assert "In Lab" not in table.dashboard()
    table.post("undo", entry=table.scene.last_entry.pk)
    assert "In Lab: Moderate" in table.dashboard()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"shape": "0,0 9,9 9,0 0,9"}, "crosses itself"),
        ({"shape": "0,0 nan,9 9,0"}, "across,down"),
        ({"shape": "5,5"}, "needs a radius"),
        ({"level": ""}, "Choose a level"),
        ({"starts": "Day 2", "ends": "Day 1"}, "must end after"),
    ],
)
def test_a_bad_zone_is_refused_and_keeps_what_was_typed(table, change, cause):
    response = table.post("zone", **LAB | change | {"name": "Annex"})
    assert cause in text_of(response)
    assert 'value="Annex"' in response.text
    assert len(table.world.zones) == 1


def test_marking_a_distance_rescales_all_that_is_drawn(table):
    table.post("scale", ends="0,0 100,0", length="1 mile")
    assert zone_of(table).corners[0] == (5280, 0)
    assert (table["Mira"].spot.at, table.world.maps[table.map].unit) == ((0, 5280), "mi")


def test_players_get_only_shared_maps_and_revealed_zones(table, player, sign_in):
    def drawing():
        response = sign_in(player).get(reverse("sheet-map", args=table.who("Behzed")))
        return json.loads(response.context["drawing"] or "null")

    assert drawing() is None
    table.share_map()
    assert drawing()["shapes"] == []
    table.post("zone", zone=zone_of(table).id, revealed="outline", **LAB)
    assert set(drawing()["shapes"][0]) == {"corners", "legend", "style"}
    table.post("zone", zone=zone_of(table).id, revealed="level", **LAB)
    assert drawing()["shapes"][0]["label"] == "Lab: Moderate"
    for _ in range(2):
        table.undo()
    assert drawing()["shapes"] == []


def test_a_picture_is_served_only_to_those_who_may_see_the_map(ground_zero, player, sign_in):
    create(ground_zero, picture=upload())
    row = Map.objects.get()
    url = reverse("picture", args=[row.pk, row.picture.split(".")[0]])
    assert (row.width, row.height) == (200, 100)
    assert sign_in(player).get(url).status_code == 404
    ground_zero.do(ShareMap(row.pk, "Ruins", True))
    assert sign_in(player).get(url).getvalue()[8:12] == b"WEBP"


def test_replacing_the_picture_keeps_the_zones(table):
    before = zone_of(table)
    data = {"key": random_id(), "picture": upload(png(100, 300))}
    table.client.post(table.url("replace-picture", table.map), data)
    assert (zone_of(table), Map.objects.get().aspect) == (before, 3)


def test_a_file_that_is_no_picture_makes_no_map(ground_zero):
    response = create(ground_zero, picture=upload(b"<svg xmlns='http://www.w3.org/2000/svg'/>"))
    assert "SVG" in text_of(response)
    assert 'value="Ruins"' in response.text
    assert not ground_zero.world.maps
