"""Artifacts, and what is taken in."""

import pytest

from campaigns import models
from campaigns.homebrew.catalogue import services
from rules.actions.time import Wait
from rules.units.clock import HOUR
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.site.screen import Screen
from tests.table import Phone, Table, soup_of, text_of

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
    fifth.post("reveal-loot", item=zone, on=1)
    assert "Steel capsule Heavily radioactive" in Phone(fifth, "Steven").text()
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
    idol.press(follow(idol, "Hand over").find("button", string="Put it down on the map"))
    (zone,) = fifth.world.zones.values()
    assert (fifth["Steven"].gear, zone.centre) == ([], (100, 100))
    assert follow(idol, "Pick up", "Move, edit or reveal it").h2.text == "Edit Humming idol"


@pytest.mark.parametrize("way", ["Hand over", "Pick up"])
def test_someone_who_has_one_can_take_a_second(fifth, idol, way):
    item = fifth.give("humming-idol-exhaustion", "Ada")
    fifth.post("plant", gear=item["item"], at="105,100")
    tool = follow(idol, way)
    assert "Ada" in [button.text for button in tool.select(".targets button")]
    idol.submit(tool, target=fifth.ids["Ada"])
    assert [item.count for item in fifth["Ada"].gear] == [2]
    assert len(fifth.world.carried_by(fifth.ids["Ada"])) == 2


def test_a_player_is_told_how_many_they_have(fifth, idol):
    fifth.give("humming-idol-exhaustion", "Steven")
    assert "Humming idol 2 of them" in Phone(fifth, "Steven").text()


def test_the_sources_that_a_spell_offers_are_told_apart(fifth, idol):
    fifth.give("humming-idol-exhaustion", "Steven")
    idol.press(gear_rows(idol)[1].find("button", string="Box"))
    spell = models.Spell.objects.get(built_in="suppress-source").pk
    offered = soup_of(fifth.open("cast", spell=spell)).select("[name=source] option")
    assert {option.text for option in offered[1:]} == {
        "Humming idol #1 (Steven’s)",
        "Humming idol #2 (Steven’s, in a lead box)",
    }


def test_one_of_two_artifacts_has_the_same_number_wherever_it_is_chosen(fifth, idol):
    for holder in ("Steven", "Ada"):
        fifth.give("humming-idol-exhaustion", holder)
    for at in ("300,300", "400,300"):
        fifth.post("plant", gear=fifth["Ada"].gear[0].key, at=at)
    second = soup_of(fifth.open("zones")).find("option", string="Humming idol #2 (Steven’s)")
    fifth.cast("suppress-source", "Ada", source=second["value"])
    assert [row.p.text for row in gear_rows(idol)] == [
        "Steven Humming idol #1 (radioactive)",
        "Steven Humming idol #2 (radioactive, suppressed)",
        "Ada Humming idol (radioactive)",
        "Humming idol #1 lies on the map “Field”",
        "Humming idol #2 lies on the map “Field”",
    ]
    assert "on Humming idol #2" in fifth.shown("#running li")[0]
    for tool, choices in (("zones", "[name=zone] option"), ("limit", "[label=Zones] option")):
        offered = [option.text for option in soup_of(fifth.open(tool)).select(choices)]
        assert len(set(offered)) == len(offered) >= 5
    assert len({row.text for row in soup_of(fifth.open("zones")).select(".zones li a")}) == 5


def test_coming_up_counts_two_castings_that_end_together(fifth, idol):
    fifth.give("humming-idol-exhaustion", "Steven")
    for caster, source in zip(("Ada", "Steven"), fifth.world.zones, strict=True):
        fifth.cast("suppress-source", caster, source=source)
    assert any(line.endswith("Suppress Source × 2: end") for line in fifth.shown(".timers li"))


def gear_rows(screen):
    return follow(screen).select(".zones li")


def boxed(table):
    """Who has each idol, and whether it is in its box."""
    return sorted((table.scene.name(z.carrier), not z.on) for z in table.world.zones.values())


@pytest.mark.parametrize("which", [0, 1])
def test_each_of_two_is_boxed_passed_and_put_down_by_itself(fifth, idol, outsider, which):
    fifth.give("humming-idol-exhaustion", "Steven")
    idol.press(gear_rows(idol)[which].find("button", string="Box"))
    assert ["lead box" in row.p.text for row in gear_rows(idol)] == [not which, bool(which)]
    assert "Humming idol (2 of them, radioactive, players don’t know, 1 in" in fifth.dashboard()
    assert reached(fifth) == {"Steven", "Ada"}
    passing = idol.open(gear_rows(idol)[which].find("a", string="Hand over")["href"])
    idol.submit(passing, target=fifth.ids["Ada"])
    assert boxed(fifth) == [("Ada", True), ("Steven", False)]
    assert "Steven no longer has that" in text_of(
        idol.submit(passing, target=fifth.ids["Ada"], key="again")
    )
    fifth.undo()
    idol.press(passing.find("button", string="Put it down on the map"))
    (lying,) = (zone for zone in fifth.world.zones.values() if zone.drawn)
    assert (lying.on, [item.count for item in fifth["Steven"].gear]) == (False, [1])
    undo_and_redo_all(imported(exported(fifth.campaign), outsider))


@pytest.mark.parametrize("way", ["Remove", "Delete artifact"])
def test_removing_one_of_two_leaves_the_other(fifth, idol, way):
    fifth.give("humming-idol-exhaustion", "Steven")
    first, second = fifth.world.carried_by(fifth.ids["Steven"])
    tool = (
        gear_rows(idol)[1]
        if way == "Remove"
        else idol.open(f"{fifth.tool_url('zone')}?zone={second.id}")
    )
    idol.press(tool.find("button", string=way))
    assert list(fifth.world.zones) == [first.id]
    assert [item.count for item in fifth["Steven"].gear] == [1]


def test_two_of_plain_gear_protect_as_one_and_are_passed_one_at_a_time(gm):
    table = Table(gm, "wasteland-rads")
    for name in ("Wren", "Moss"):
        table.add(name)
    table.give("lead-lined-suit", "Moss")
    for _ in range(2):
        suit = table.give("lead-lined-suit", "Wren")
    for name in ("Wren", "Moss"):
        table.expose(name, "hot", 100)
    assert table["Wren"].dose == table["Moss"].dose > 0
    table.post("hand-over", target=table.ids["Moss"], **suit)
    assert [table[name].gear[0].count for name in ("Wren", "Moss")] == [1, 2]


def test_two_of_a_thing_that_the_catalogue_changes_stay_two(fifth):
    row = models.Gear(name="Bauble", mechanic="exhaustion")
    services.save_gear(row, fifth.gm)
    for _ in range(2):
        fifth.post("gear", gear=row.pk, who=fifth.who("Ada"))
    row.strength = 1
    services.save_gear(row, fifth.gm)
    assert len(fifth.world.zones) == 2
    row.strength, row.doses = 0, 3
    services.save_gear(row, fifth.gm)
    assert [(item.count, item.doses) for item in fifth["Ada"].gear] == [(1, 6)]


def test_a_change_of_scale_moves_a_lying_artifact_and_keeps_its_radius(fifth, idol):
    idol.press(follow(idol, "Hand over").find("button", string="Put it down on the map"))
    fifth.post("map", name="Field", across=20, down=12, square="1000 ft")
    (zone,) = fifth.world.zones.values()
    assert (zone.centre, zone.radius) == ((2000, 2000), 10)


def test_an_artifacts_radius_is_read_in_feet_on_a_map_of_miles(fifth, idol):
    fifth.post("map", name="Field", across=20, down=12, square="1 mile")
    tool = follow(idol, "Hand over", "Edit its radiation")
    assert tool.select_one("[name=radius]")["value"] == "10 ft"
    idol.submit(tool, radius="30")
    assert [zone.radius for zone in fifth.world.zones.values()] == [30]


def test_suppressing_someone_who_holds_an_artifact_suppresses_the_artifact(fifth, idol):
    answer = fifth.cast("suppress-source", "Ada", who=fifth.who("Steven"), dc=1)
    assert "Humming idol is suppressed" in text_of(answer)
    fifth.do(Wait(5))
    assert reached(fifth) == set()


def test_suppressing_someone_who_holds_two_asks_which_and_tells_of_the_other(fifth, idol):
    fifth.give("humming-idol-exhaustion", "Steven")
    answer = fifth.cast("suppress-source", "Ada", who=fifth.who("Steven"))
    assert "Steven holds 2 artifacts, and the spell stops only one" in text_of(answer)
    assert fifth.world.campaign.spells == []
    answer = fifth.cast("suppress-source", "Ada", source=next(iter(fifth.world.zones)))
    assert "Steven’s other Humming idol goes on irradiating" in text_of(answer)


def test_pick_up_does_not_open_on_what_somebody_holds(fifth, idol):
    (zone,) = fifth.world.zones
    assert "Humming idol is no longer lying there" in text_of(fifth.open("pick-up", zone=zone))


def test_deleting_an_artifacts_source_takes_the_gear_too(fifth):
    fifth.give("humming-idol-exhaustion", "Steven")
    fifth.post("delete-zone", zone=next(iter(fifth.world.zones)))
    assert fifth["Steven"].gear == []


def test_an_edit_in_the_catalogue_heats_and_cools_what_is_held(fifth):
    row = models.Gear(name="Bauble", mechanic="exhaustion")
    services.save_gear(row, fifth.gm)
    fifth.post("gear", gear=row.pk, who=fifth.who("Ada"))
    for strength, level in ((1, {"lightly-radioactive"}), (3, {"heavily-radioactive"}), (0, set())):
        row.strength = strength
        assert services.save_gear(row, fifth.gm) == []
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
