"""Loot is secret until a counter, a spell or the GM has shown it."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from campaigns import models
from campaigns.core.commit.gear_updates import carried
from campaigns.homebrew.catalogue import services
from rules.actions.correction import Correct
from rules.actions.gear import GiveGear, UseGear
from rules.actions.health import Purge
from rules.actions.maps import RevealZone, SaveZones
from rules.actions.roster import ReplaceCharacter
from rules.actions.time import Wait
from rules.engine.character import StatBlock
from rules.units.clock import HOUR
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.site.screen import Screen
from tests.table import Phone, question_in, soup_of, text_of

pytestmark = [pytest.mark.usefixtures("middling_dice"), pytest.mark.slow]
LEVELS = [
    ("ground-zero", "mild"),
    ("d20-modern-5e", "lightly-radioactive"),
    ("wasteland-rads", "faint"),
]
IDOL = "humming-idol-exhaustion"
PEACHES = "tinned-peaches-exhaustion"


def kit(table, name="Steven"):
    page = soup_of(table.client.get(table.sheet_url(name)))
    return [" ".join(line.text.split()) for line in page.select("#kit li > p")]


def card(table, name):
    page = soup_of(Phone(table, "Steven").client.get(table.url("catalogue")))
    return page.find("h3", string=name).find_parent("article").text


def gear_tab(table):
    screen = Screen(table.client, table.url("dashboard"))
    return screen, screen.open(screen.offers("gear")[0]["href"])


def offered(table):
    return [button.text for button in gear_tab(table)[1].select(".secrecy button")]


def press(table, label):
    """Presses the first such button of the Gear tab."""
    button = gear_tab(table)[1].find("button", string=label)
    sent = {"key": models.random_id(), "heard": ""}
    return table.client.post(button["formaction"], sent, headers={"HX-Request": "true"})


def homebrew(table, **fields):
    row = models.Gear(mechanic=table.scene.rules.mechanic, source="Homebrew", **fields)
    row.owner = table.gm
    row.save()
    table.campaign.gear.add(row)
    return row


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("ruleset", "level"), LEVELS)
def test_an_untested_artifact_is_like_its_harmless_twin(twins, ruleset, level, hidden):
    both = twins(ruleset, hidden=hidden)
    assert both.plain.scene.rules.source_level(1).key == level
    for table, strength in ((both.plain, 0), (both.secret, 1)):
        table.add_map()
        table.share_map()
        table.place((100, 300))
        table.give_counter("Behzed")
        # The ground is as hot as the locket, so that both are exposed alike.
        table.add_zone("Moor", level, centre=(100, 300), radius=500)
        row = homebrew(table, name="Locket", strength=strength, radius=10 * strength)
        table.do(GiveGear(table.who("Behzed"), row.pk, carried(row)))
        table.do(Wait(HOUR))
        table.post(
            "hand-over", character=table.ids["Behzed"], item=row.pk, target=table.ids["Mira"]
        )
        table.walk([(200, 300)])
        table.post(
            "hand-over", character=table.ids["Mira"], item=row.pk, target=table.ids["Behzed"]
        )
        table.develop("Behzed")
    both.secret.post("box", character=both.secret.ids["Behzed"], item=row.pk, on=1)
    assert not both.secret.world.carried_by(both.secret.ids["Behzed"])[0].on
    seen = both.alike()
    assert "Locket" in seen["sheet"][2]
    assert "Locket" in seen["catalogue"][2]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("ruleset", "level"), LEVELS)
def test_untested_food_is_like_its_harmless_twin(twins, ruleset, level, hidden):
    both = twins(ruleset, hidden=hidden)
    tainted = {"strength": 1, "taken_in": "ingested", "lasts": "1d4 hours"}
    for table, fields in ((both.plain, {}), (both.secret, tainted)):
        table.add_map()
        table.share_map()
        table.place((100, 300))
        table.add_zone("Moor", level, centre=(100, 300), radius=500)
        row = homebrew(table, name="Jam", doses=2, **fields)
        (behzed,) = table.who("Behzed")
        table.do(GiveGear((behzed,), row.pk, carried(row)))
        table.do(UseGear(behzed, row.pk, "Jam", behzed))
        table.do(Wait(HOUR // 2))
        table.develop("Behzed")
    assert both.secret["Behzed"].intakes
    assert "took Jam" in both.alike()["recap"]
    for table in (both.plain, both.secret):
        table.do(Purge(table.who("Behzed")))
    both.alike()


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("key", "name", "shown"),
    [(IDOL, "Humming idol", "Moderately radioactive"), (PEACHES, "Tinned peaches", "Lightly")],
)
def test_a_counter_shows_it_in_one_tap_and_undo_takes_that_back(fifth, key, name, shown, hidden):
    fifth.configure(hidden=hidden)
    fifth.give(key, "Steven")
    assert offered(fifth) == ["Reveal"]
    fifth.give_counter("Ada")
    fifth.do(Wait(1))

    def told():
        return [shown in text for text in (kit(fifth)[0], card(fifth, name))]

    assert told() == [False, False]
    assert "radioactive, players don’t know" in fifth.dashboard()
    press(fifth, "Test")
    assert told() == [True, True]
    assert "radioactive, players know" in fifth.dashboard()
    assert f"found radiation in {name} with a Geiger counter ({shown}" in fifth.recap()
    assert offered(fifth) == ["Hide"]
    assert "will still tell" in question_in(press(fifth, "Hide"))
    fifth.undo()
    assert told() == [False, False]


def test_the_gms_word_names_it_as_the_cause_and_hides_it_again(fifth):
    fifth.give(IDOL, "Steven")
    fifth.do(Wait(5))
    for label in ("Reveal", "Hide"):
        press(fifth, label)
        fifth.do(Wait(1))
        pages = fifth.recap(), Phone(fifth, "Steven").text("badge/")
        assert ["Humming idol" in page for page in pages] == [label == "Reveal"] * 2
    assert kit(fifth) == ["Humming idol"]


def test_showing_food_tells_whoever_has_eaten_some(fifth):
    fifth.post("use", patient=fifth.ids["Steven"], **fifth.give(PEACHES, "Ada"))
    line = "Tinned peaches (swallowed)"
    assert line in fifth.dashboard()
    assert line not in Phone(fifth, "Steven").text()
    press(fifth, "Reveal")
    assert line in Phone(fifth, "Steven").text()


def test_a_counter_must_work_and_be_near_and_cannot_read_through_lead(fifth):
    fifth.add_map()
    fifth.place((100, 100), "Steven")
    fifth.place((900, 100), "Ada")
    idol = fifth.give(IDOL, "Steven")
    (source,) = fifth.world.zones
    assert "Nobody has a working Geiger counter" in text_of(fifth.post("test-loot", item=source))
    fifth.give_counter("Ada")
    assert question_in(press(fifth, "Test")) == "Ada is 800 ft from Humming idol."
    fifth.post("box", on=1, **idol)
    assert offered(fifth) == ["Reveal"]
    assert "would read nothing" in text_of(fifth.post("test-loot", item=source))
    assert kit(fifth) == ["Humming idol"]


def test_detect_radiation_shows_what_it_reaches(fifth):
    fifth.add_map()
    fifth.place((100, 100), "Steven")
    fifth.place((900, 100), "Ada")
    fifth.give(PEACHES, "Steven")
    fifth.give(IDOL, "Ada")
    fifth.cast("detect-radiation", "Steven")
    assert kit(fifth) == ["Tinned peaches Lightly radioactive, 2 doses"]
    assert "Senses radiation" in Phone(fifth, "Steven").text()
    assert kit(fifth, "Ada") == ["Humming idol"]
    fifth.place((110, 100), "Ada")
    assert kit(fifth, "Ada") == ["Humming idol Moderately radioactive"]
    refused = fifth.post("reveal-loot", item=next(iter(fifth.world.zones)))
    assert "Steven’s spell still finds Humming idol" in text_of(refused)


def test_a_spell_that_an_npc_casts_shows_the_players_nothing(fifth):
    fifth.add("Scout", gms_own=True)
    fifth.give(IDOL, "Steven")
    fifth.cast("detect-radiation", "Scout")
    assert kit(fifth) == ["Humming idol"]


def test_what_is_known_follows_the_item(fifth, outsider):
    fifth.add_map()
    fifth.place((100, 100))
    fifth.give_counter("Steven")
    for key in (IDOL, PEACHES):
        item = fifth.give(key, "Steven")
        press(fifth, "Test")
        fifth.post("hand-over", target=fifth.ids["Ada"], **item)
    known = kit(fifth, "Ada")
    assert all("radioactive" in line for line in known)
    (source,) = fifth.world.zones
    fifth.post("put-down", character=fifth.ids["Ada"], item=source)
    fifth.post("pick-up", zone=source, target=fifth.ids["Ada"])
    copy = imported(exported(fifth.campaign), outsider)
    undo_and_redo_all(copy)
    assert [zone.artifact.known for zone in scene_of(copy).world.zones.values()] == [True]
    fifth.do(Correct(fifth.ids["Ada"], dead=True))
    fifth.ids["Heir"] = models.random_id()
    fifth.do(ReplaceCharacter(fifth.ids["Heir"], StatBlock("Heir"), fifth.ids["Ada"], "Ada", True))
    assert sorted(kit(fifth, "Heir")) == known


def test_a_second_artifact_of_the_kind_is_untested(fifth):
    fifth.give(IDOL, "Steven")
    press(fifth, "Reveal")
    fifth.give(IDOL, "Steven")
    assert kit(fifth) == ["Humming idol 2 of them, 1 found to be Moderately radioactive"]
    assert "players know of 1" in fifth.dashboard()


def test_revealing_its_level_on_the_map_is_the_gms_word(fifth):
    fifth.give(IDOL, "Steven")
    (source,) = fifth.world.zones
    fifth.do(RevealZone(source, "Humming idol", "level"))
    assert kit(fifth) == ["Humming idol Moderately radioactive"]
    press(fifth, "Hide")
    assert (kit(fifth), fifth.world.zones[source].revealed) == (["Humming idol"], "")


def test_an_edit_in_the_catalogue_neither_shows_nor_hides_it(fifth):
    stone = homebrew(fifth, name="Stone", strength=1)
    jam = homebrew(fifth, name="Jam", doses=1)
    for row in (stone, jam):
        fifth.do(GiveGear(fifth.who("Steven"), row.pk, carried(row)))
    press(fifth, "Reveal")
    stone.radius = 5
    jam.strength, jam.taken_in = 1, "ingested"
    for row in (stone, jam):
        services.save_gear(row, fifth.gm)
    assert fifth["Steven"].gear[1].gear.taken_in
    assert kit(fifth) == ["Stone Lightly radioactive", "Jam 1 dose"]


@pytest.mark.parametrize("hidden", [False, True])
def test_loot_that_was_never_secret_goes_by_the_campaign(fifth, hidden):
    fifth.configure(hidden=hidden)
    fifth.give(IDOL, "Steven")
    fifth.give(PEACHES, "Steven")
    (zone,) = fifth.world.zones.values()
    fifth.do(SaveZones((replace(zone, artifact=replace(zone.artifact, known=None)),)))
    row = fifth.scene.row(fifth.ids["Steven"])
    del row.state["gear"][1]["known"]
    row.save()
    fifth.configure()
    open_kit = ["Humming idol Radioactive", "Tinned peaches Radioactive, 2 doses"]
    assert kit(fifth) == (["Humming idol", "Tinned peaches 2 doses"] if hidden else open_kit)
    assert ("radioactive" in card(fifth, "Humming idol")) != hidden


def test_an_artifact_in_an_archive_of_0_9_0_is_still_on_its_holders_sheet(gm, sign_in):
    archive = Path(__file__).parents[1] / "fixtures/0.9.0/indoor-campaign.zip"
    campaign = imported(archive.read_bytes(), gm)
    holder = campaign.character_set.get(pk=scene_of(campaign).world.party[0].id)
    assert "Humming idol Radioactive" in text_of(sign_in(gm).get(holder.get_absolute_url()))


def test_no_built_in_description_gives_it_away(fifth):
    texts = models.Gear.objects.filter(strength__gt=0).values_list("description", flat=True)
    assert texts
    assert not [text for text in texts if re.search("radi|glow|taint|geiger", text, re.I)]
