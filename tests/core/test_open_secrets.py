"""Twin open campaigns. Their players read their own numbers, but no name that is not revealed."""

import pytest

from campaigns import models
from rules.actions.gear import PickUp, PlantArtifact, PutDown
from rules.actions.health import TakeIn
from rules.actions.maps import DeleteMap, RevealZone
from rules.actions.monsters import AddMonsters, Aura, Foes, MonsterAttack
from rules.actions.time import Wait
from rules.engine.character import Attack, StatBlock
from rules.gear import Gear
from rules.space.maps import Spot
from rules.units.clock import HOUR
from tests.table import Phone
from tests.tiers import first_quick

pytestmark = pytest.mark.usefixtures("middling_dice")
LEVELS = [
    ("ground-zero", "low"),
    ("d20-modern-5e", "lightly-irradiated"),
    ("wasteland-rads", "warm"),
]


def on_the_field(twins, ruleset):
    both = twins(ruleset, hidden=False)
    for table in (both.plain, both.secret):
        table.add("Scout", gms_own=True)
        table.add_map()
        table.share_map()
        table.place((100, 300))
        table.give_counter("Behzed")
    return both


@pytest.mark.parametrize(("ruleset", "level"), first_quick(LEVELS))
def test_what_reaches_them_is_told_by_its_level_alone(twins, ruleset, level):
    both = on_the_field(twins, ruleset)
    both.plain.add_zone("Marsh", level, centre=(400, 300), radius=100)
    both.secret.add_zone("Buried warhead", level, "source", centre=(400, 300), radius=100)
    both.secret.add_zone("Its casing", level, centre=(400, 300), radius=10)
    both.secret.add_zone("Cellar", None, "shelter", centre=(700, 300), radius=10)
    for table in (both.plain, both.secret):
        table.walk([(400, 300)])
        table.do(Wait(20))
        table.walk([(700, 300)])
    seen = both.alike()
    name = both.plain.scene.rules.level(level).name
    assert f"On the way, they spent 28 rounds exposed at {name}" in seen["recap"]
    assert f"at {name}" in seen["posted badge"]


@pytest.mark.slow
def test_a_secret_within_a_revealed_zone_leaves_no_trace(twins):
    both = on_the_field(twins, "ground-zero")
    both.secret.add_zone("Grave", "mild", centre=(100, 300), radius=5, ends=HOUR)
    for table in (both.plain, both.secret):
        table.add_zone("Moor", "mild", centre=(100, 300), radius=90, revealed="level")
        table.do(Wait(2 * HOUR))
    assert "spent 2 hours in Moor" in both.alike()["recap"]


@pytest.mark.slow
def test_what_only_the_gms_scout_has_met_has_no_name(twins):
    both = on_the_field(twins, "d20-modern-5e")
    for table, name in ((both.plain, "Rat"), (both.secret, "Lich")):
        foe, place = Foes((models.random_id(),), StatBlock(name)), Spot(table.map, (700, 300))
        table.do(AddMonsters(foe, Aura("lightly-radioactive", 30), Attack("bite", 4, "2"), place))
        table.add_zone(f"{name} lair", "lightly-irradiated", centre=(600, 300), radius=150)
        table.walk([(700, 300)], "Scout")
        table.do(MonsterAttack(foe.ids[0], name, table.ids["Scout"], False))
        table.do(TakeIn(table.who("Scout"), f"{name} bile", "ingested", "heavily-radioactive", 5))
        table.do(Wait(9))
        table.cast("detect-radiation", foe.ids[0])
    assert "A creature attacked Scout." in both.alike()["recap"]
    assert both.plain.badge("Scout")["text"] == both.secret.badge("Scout")["text"]


@pytest.mark.slow
def test_a_spell_on_an_unrevealed_source_does_not_name_it(twins):
    both = on_the_field(twins, "d20-modern-5e")
    for table, name in ((both.plain, "Drum"), (both.secret, "Warhead")):
        key = table.add_zone(name, "lightly-radioactive", "source", centre=(110, 300), radius=5)
        table.cast("suppress-source", "Behzed", source=key, dc=12)
        table.cast("detect-radiation", "Behzed")
    assert "Suppress Source" in both.alike()["recap"]


@pytest.mark.slow
def test_detection_does_not_name_an_unrevealed_source(twins):
    both = on_the_field(twins, "d20-modern-5e")
    for table, name in ((both.plain, "Drum"), (both.secret, "Warhead")):
        table.add_zone(name, "lightly-radioactive", "source", centre=(110, 300), radius=5)
        table.cast("detect-radiation", "Behzed")
    assert "Senses radiation" in both.alike()["sheet"][2]


def told(table):
    return table.recap() + Phone(table, "Steven").text("badge/")


@pytest.fixture
def in_the_pit(fifth):
    fifth.add_map()
    fifth.share_map()
    fifth.place((100, 300))
    fifth.pit = fifth.add_zone("Pit", "lightly-irradiated", centre=(100, 300), radius=50)
    fifth.do(Wait(5))
    return fifth


@pytest.mark.parametrize("hidden", [False, True])
def test_a_name_is_told_only_while_it_is_revealed(in_the_pit, hidden):
    in_the_pit.configure(hidden=hidden)
    in_the_pit.develop("Steven")
    for revealed in ("outline", "level", ""):
        in_the_pit.do(RevealZone(in_the_pit.pit, "Pit", revealed))
        assert ("Pit" in told(in_the_pit)) == (revealed == "level")


def test_the_gm_can_read_every_name_in_private(in_the_pit):
    context = in_the_pit.badge("Steven", undeveloped="")
    assert [row.name for row in context["record"].origins] == ["Pit"]
    assert "text" not in context


def test_a_place_that_they_knew_keeps_its_name_when_its_map_is_deleted(in_the_pit):
    in_the_pit.do(RevealZone(in_the_pit.pit, "Pit", "level"))
    in_the_pit.walk([(400, 300)])
    in_the_pit.do(DeleteMap(in_the_pit.map, "Field"))
    assert (
        "exposed at Lightly irradiated. The party walked 300 ft through Field, from Pit."
        in told(in_the_pit)
    )


@pytest.mark.database
def test_an_artifact_is_named_once_it_is_shown_and_a_monster_once_it_attacks(in_the_pit):
    table, here = in_the_pit, Spot(in_the_pit.map, (100, 300))
    zone, key, monster = (models.random_id() for _ in range(3))
    aura, claw = Aura("moderately-radioactive", 30), Attack("claw", 4, "1")
    table.do(AddMonsters(Foes((monster,), StatBlock("Ghoul")), aura, claw, here))
    table.do(Wait(1))
    table.do(PlantArtifact(zone, key, Gear("Idol", strength=3, radius=10), here))
    table.do(Wait(1))
    assert "Idol" not in told(table)
    assert "Ghoul" not in told(table)
    table.do(MonsterAttack(monster, "Ghoul", table.ids["Ada"], False))
    table.do(PickUp(zone, "Idol", table.ids["Ada"]))
    table.do(Wait(1))
    table.do(PutDown(table.ids["Ada"], table["Ada"].gear[0].key, "Idol"))
    assert "Idol" not in [row.name for row in table.badge("Steven")["record"].origins]
    table.post("reveal-loot", item=zone, on=1)
    assert {"Ghoul", "Idol"} < {row.name for row in table.badge("Steven")["record"].origins}
