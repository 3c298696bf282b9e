"""Artifacts, and what is taken in."""

import pytest

from campaigns import models
from campaigns.services import catalogue
from rules.actions.time import Wait
from rules.units.clock import HOUR
from tests.archives import exported, imported
from tests.campaigns.screen import Screen
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, Table, text_of

pytestmark = pytest.mark.usefixtures("middling_dice")


def reached(table):
    around = table.scene.around
    return {character.name for character in around.world.everyone if around.levels(character)}


def test_a_thing_with_no_radius_reaches_only_its_holder_even_on_a_shared_spot(fifth):
    watch = fifth.give("luminous-watch-exhaustion", "Steven")
    assert reached(fifth) == {"Steven"}
    fifth.add_map()
    fifth.place((100, 100))
    assert reached(fifth) == {"Steven"}
    fifth.post("hand-over", target=fifth.ids["Ada"], **watch)
    assert (reached(fifth), fifth["Steven"].gear) == ({"Ada"}, [])
    fifth.post("put-down", **watch | {"character": fifth.ids["Ada"]})
    assert (reached(fifth), len(fifth.world.zones)) == (set(), 1)


def test_an_artifact_is_found_carried_boxed_put_down_and_removed(fifth, outsider):
    fifth.add_map()
    fifth.place((100, 100), "Steven")
    fifth.place((125, 100), "Ada")
    key = models.Gear.objects.get(built_in="steel-capsule-exhaustion").pk
    fifth.post("plant", gear=key, at="75,100")
    (zone,), item = fifth.world.zones, {"character": fifth.ids["Steven"], "item": key}
    assert reached(fifth) == {"Steven"}
    fifth.post("pick-up", zone=zone, target=fifth.ids["Steven"])
    assert "no longer lying" in text_of(fifth.post("pick-up", zone=zone, target=fifth.ids["Ada"]))
    assert reached(fifth) == {"Steven", "Ada"}
    assert "Steel capsule Radioactive" in Phone(fifth, "Steven").text()
    fifth.do(Wait(1))
    fifth.post("box", on=1, **item)
    assert (reached(fifth), fifth["Ada"].unsettled) == (set(), False)
    fifth.post("put-down", **item)
    assert (reached(fifth), fifth["Steven"].gear) == (set(), [])
    copy = imported(exported(fifth.campaign), outsider)
    undo_and_redo_all(copy)
    assert [z.artifact.key for z in scene_of(copy).world.zones.values()] == [key]
    fifth.post("pick-up", zone=zone, target=fifth.ids["Steven"])
    fifth.post("box", **item)
    assert reached(fifth) == {"Steven", "Ada"}
    fifth.post("drop-gear", **item)
    assert (reached(fifth), fifth.world.zones) == (set(), {})


@pytest.fixture
def idol(fifth):
    """Steven holds it, on the map."""
    fifth.add_map()
    fifth.place((100, 100))
    fifth.give("humming-idol-exhaustion", "Steven")
    return Screen(fifth.client, fifth.url("map", fifth.map))


def follow(screen, *labels):
    """Returns the tool that the last of these links opens, starting from the Gear tab."""
    tool = screen.open(screen.offers("gear")[0]["href"])
    for label in labels:
        tool = screen.open(tool.find("a", string=label)["href"])
    return tool


def test_the_drawn_buttons_put_an_artifact_down_and_then_edit_it(fifth, idol):
    idol.press(follow(idol, "Pass").find("button", string="Put it down on the map"))
    (zone,) = fifth.world.zones.values()
    assert (fifth["Steven"].gear, zone.centre) == ([], (100, 100))
    assert follow(idol, "Pick up", "Move, edit or reveal it").h2.text == "Edit Humming idol"


@pytest.mark.parametrize("way", ["Pass", "Pick up"])
def test_an_item_is_not_offered_to_someone_who_has_one(fifth, idol, way):
    item = fifth.give("humming-idol-exhaustion", "Ada")
    fifth.post("plant", gear=item["item"], at="300,100")
    fifth.add("Brick")
    tool = follow(idol, way)
    assert [button.text for button in tool.select(".targets button")] == ["Brick"]
    assert "Anyone who has one already is not listed." in tool.text


def test_a_tap_for_someone_who_has_got_one_since_is_refused_with_its_cause(fifth, idol):
    tool = follow(idol, "Pass")
    fifth.give("humming-idol-exhaustion", "Ada")
    assert "That character has one already" in text_of(idol.submit(tool, target=fifth.ids["Ada"]))
    assert (len(fifth["Steven"].gear), len(fifth["Ada"].gear)) == (1, 1)


def test_pick_up_does_not_open_on_what_somebody_holds(fifth, idol):
    (zone,) = fifth.world.zones
    assert "Humming idol is no longer lying there" in text_of(fifth.open("pick-up", zone=zone))


def test_deleting_an_artifacts_source_takes_the_gear_too(fifth):
    fifth.give("humming-idol-exhaustion", "Steven")
    fifth.post("delete-zone", zone=next(iter(fifth.world.zones)))
    assert fifth["Steven"].gear == []


def test_an_edit_in_the_catalogue_heats_and_cools_what_is_held(fifth):
    row = models.Gear(name="Bauble", mechanic="exhaustion")
    catalogue.save_gear(row, fifth.gm)
    fifth.post("gear", gear=row.pk, who=fifth.who("Ada"))
    for strength, level in ((1, {"lightly-radioactive"}), (3, {"heavily-radioactive"}), (0, set())):
        row.strength = strength
        assert catalogue.save_gear(row, fifth.gm) == []
        assert fifth.scene.around.levels(fifth["Ada"]) == level
    assert len(fifth["Ada"].gear) == 1


def test_what_is_swallowed_goes_on_through_a_shelter_and_a_suit_for_its_hour(fifth):
    fifth.add_map()
    fifth.add_zone("Cellar", None, "shelter", centre=(100, 100), radius=50)
    fifth.place((100, 100))
    fifth.give("hazmat-suit", "Steven")
    drink = {"who": fifth.who("Steven"), "way": "ingested", "level": "lightly-radioactive"}
    assert "Low sickness" in fifth.preview("take-in", **drink)
    assert "Swallow the well water" in text_of(
        fifth.post("take-in", label="the well water", **drink)
    )
    assert "1 h Steven: the well water is spent" in fifth.shown(".timers li")
    fifth.do(Wait(2 * HOUR))
    assert (fifth["Steven"].day.totals, fifth["Steven"].intakes) == (
        {"lightly-radioactive": HOUR},
        [],
    )
    assert fifth["Ada"].day is None


def test_a_field_holds_it_off_and_a_purge_ends_it(fifth):
    water, purgative = (fifth.give(f"{k}-exhaustion", "Ada") for k in ("spring-water", "purgative"))
    assert reached(fifth) == set()
    assert "takes Flask of spring water" in text_of(
        fifth.post("use", patient=fifth.ids["Ada"], **water)
    )
    fifth.cast("curies-counterrad-field", "Ada")
    assert reached(fifth) == set()
    fifth.undo()
    assert reached(fifth) == {"Ada"}
    assert "is purged of Flask" in text_of(fifth.post("use", patient=fifth.ids["Ada"], **purgative))
    assert reached(fifth) == set()


def test_it_waits_out_an_absence(ground_zero):
    table, mira = ground_zero, ground_zero.ids["Mira"]
    table.post("take-in", who=[mira], way="inhaled", level="mild", time="10 min")
    table.post("presence", character=mira, presence="absent")
    table.do(Wait(HOUR))
    table.post("presence", character=mira, presence="present")
    table.do(Wait(HOUR))
    assert table["Mira"].day.totals == {"mild": 100}


def test_under_a_dose_worn_lead_is_no_help_against_what_is_inside(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Wren")
    table.give("lead-lined-suit", "Wren")
    drink = {"who": table.who(), "way": "ingested", "level": "warm", "time": "10 min"}
    assert "35 rads" in table.odds("take-in", **drink)
    table.post("take-in", **drink)
    table.do(Wait(HOUR))
    assert table["Wren"].dose == 40
    table.expose("Wren", "warm", 100)
    assert table["Wren"].dose == 50
