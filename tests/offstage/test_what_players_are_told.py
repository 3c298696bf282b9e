"""Names, lists and recaps tell players only of those whom they have met."""

import pytest

from rules.actions.gear import GiveGear
from rules.actions.maps import RevealZone
from rules.actions.offstage import SendOffstage
from rules.actions.time import Wait
from rules.gear import Gear
from rules.space.places import Provision
from tests.offstage.town import add_ghouls, add_npc, add_town, waiting
from tests.played import undo_and_redo_all
from tests.table import Phone, text_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


def on_stage(table):
    return [one.name for one in table.world.everyone if not one.is_player_character]


def test_a_monster_added_on_stage_is_named_as_if_none_waited(town):
    add_ghouls(town, aura=town.scene.rules.source_level(1).key)
    for _ in range(2):
        town.post("monster", name="Ghoul", at="800,300", con=10, save=0, count=1)
    assert on_stage(town) == ["Ghoul", "Ghoul 2"]
    assert waiting(town) == ["Ghoul 1", "Ghoul 4", "Ghoul 3"]
    assert all(town.world.aura(one.id).name == one.name for one in town.world.offstage)
    undo_and_redo_all(town.campaign)


def test_a_crowd_added_on_stage_is_numbered_as_if_none_waited(town):
    add_npc(town, "Settler", count=2)
    town.add_crowd("Settler", 2)
    assert on_stage(town) == ["Settler 1", "Settler 2"]
    assert waiting(town) == ["Settler 3", "Settler 4"]


def test_the_pack_that_is_met_first_has_the_first_numbers(town):
    add_ghouls(town, 2)
    town.town = town.add_place("Nest", (100, 500))
    add_ghouls(town, 2)
    for name in ("Subject 7", "Subject 12"):
        town.post("monster-at", place=town.town, name=name, count=1, immune=1)
    town.do(SendOffstage((town.world.offstage[-2].id,), town.add_place("Lab", (900, 500))))
    town.place((100, 500), "Behzed")
    assert on_stage(town) == ["Ghoul 1", "Ghoul 2", "Subject 12"]
    assert waiting(town) == ["Ghoul 3", "Ghoul 4", "Subject 7"]


def test_one_who_was_sent_back_keeps_its_name(town):
    add_ghouls(town, 2)
    for tool in ("bring-on", "send-back"):
        town.post(tool, who=town.who("Ghoul 1", "Ghoul 2"), place=town.town)
    town.post("monster", name="Ghoul", at="800,300", con=10, save=0, count=1)
    assert (on_stage(town), waiting(town)) == (["Ghoul 3"], ["Ghoul 1", "Ghoul 2"])


@pytest.mark.parametrize("hidden", [False, True])
def test_what_one_who_waits_carries_is_like_any_unknown_source(twins, hidden):
    both = twins("d20-modern-5e", hidden=hidden)
    plain, secret = both.plain, both.secret
    for table in (plain, secret):
        add_town(table)
        table.give_counter("Behzed")
    level = plain.scene.rules.source_level(2).key
    plain.add_zone("Drum", level, "source", centre=(560, 110), radius=100)
    secret.add("Pedlar", gms_own=True)
    secret.place((560, 110), "Pedlar")
    secret.do(GiveGear(secret.who("Pedlar"), "idol", Gear("Idol", strength=2, radius=100)))
    secret.town = secret.add_place("Stall", (560, 110), 5)
    secret.do(SendOffstage(secret.who("Pedlar"), secret.town))
    (idol,) = secret.world.zones
    secret.do(RevealZone(idol, "Idol", "outline"))
    for table in (plain, secret):
        table.walk([(540, 100)], "Behzed", "Mira")
        table.cast("detect-radiation", "Behzed")
        table.do(Wait(5))
        table.develop("Behzed")
    assert "A source" in both.alike()["sheet"][2]


def test_an_npc_who_was_left_behind_is_not_of_the_party(town):
    def listed():
        pages = Phone(town, "Behzed").text(), text_of(town.client.get(screen))
        return ["Dr. Vale looks well" in page for page in pages]

    screen = town.screen_url()
    add_npc(town)
    town.walk([(600, 100)], "Behzed", "Mira")
    assert listed() == [True, True]
    town.walk([(50, 500)], "Behzed", "Mira")
    assert listed() == [False, False]
    assert "**The party now.** Behzed and Mira look well." in town.recap()


def test_the_recap_tells_a_stop_between_its_two_walks(town):
    for name in ("Tam", "Ines"):
        town.add(name)
    party = list(town.ids)
    town.place((100, 100))
    add_npc(town)
    town.town = town.add_place("Mast", (600, 400), provisions=(Provision("food"),))
    add_npc(town, "Pell")
    town.walk([(600, 100)], *party)
    town.walk([(580, 400)], *party)
    town.post("partake", place=town.town, provision="food")
    told = town.recap().split("joined the party. ")[1].split("\n")[0]
    assert told == (
        "The party walked 480 ft through Field. They reached Tinwater. Dr. Vale met the party at "
        "Tinwater. The party walked 566 ft through Field. They reached Mast. Pell met the party "
        "at Mast. The party ate at Mast."
    )
