"""While dice are owed, the GM can prepare what cannot affect them."""

import pytest

from rules.actions.maps import DeleteMap, DeleteZone, EnterZone
from rules.actions.monsters import DismissFoes
from rules.actions.time import Wait
from rules.errors import RuleError
from tests.table import filled_in, text_of

pytestmark = [pytest.mark.slow, pytest.mark.database]


@pytest.fixture
def paused(ground_zero):
    ground_zero.add_map()
    ground_zero.place((10, 10))
    ground_zero.cellar = ground_zero.add_zone("Cellar", "mild")
    ground_zero.do(EnterZone(ground_zero.who("Mira"), ground_zero.cellar, "Cellar"))
    ground_zero.configure(dice="gm")
    ground_zero.expose("Behzed", "high", 12)
    return ground_zero


def test_another_map_is_made_drawn_on_and_deleted(paused):
    before = paused.scene.owed, paused.world.characters, paused.scene.last_entry.pk
    paused.add_map()
    pit = paused.add_zone("Pit", "lethal", centre=(50, 50), radius=20)
    answer = paused.post("map", name="Mine", across=20, down=12, square="50 ft")
    assert "The dice are still owed" in text_of(answer)
    assert (paused.scene.owed, paused.world.characters, paused.scene.last_entry.pk) == before
    paused.answer("Behzed", 20)
    paused.undo()
    assert (paused.world.maps[paused.map].name, pit in paused.world.zones) == ("Mine", True)
    paused.expose("Behzed", "high", 12)
    paused.do(DeleteMap(paused.map, "Mine"))
    assert (len(paused.world.maps), len(paused.scene.owed)) == (1, 1)


def test_what_could_reach_the_party_is_refused(paused):
    revision = paused.campaign.revision
    with pytest.raises(RuleError, match="could affect them"):
        paused.add_zone("Pit", "lethal", centre=(900, 50), radius=20)
    with pytest.raises(RuleError, match="could affect them"):
        paused.add_zone("Lamp", "low", kind="source", carrier=paused.ids["Mira"], radius=5)
    with pytest.raises(RuleError, match="could affect them"):
        paused.do(DeleteZone(paused.cellar, "Cellar"))
    with pytest.raises(RuleError, match="Dice are still owed"):
        paused.do(Wait(1))
    assert paused.campaign.revision == revision


def test_a_monster_is_added_changed_and_dismissed_on_another_map(paused):
    paused.add_map()
    paused.post("monster", name="Ghoul", at="100,100", immune="on")
    (ghoul,) = (one.id for one in paused.world.everyone if one.foe)
    form = filled_in(paused.open("edit-monster", character=ghoul))
    paused.post("edit-monster", **form | {"name": "Wight"})
    assert paused.scene.name(ghoul) == "Wight"
    paused.do(DismissFoes((ghoul,)))
    assert ghoul not in paused.world.characters
    paused.answer("Behzed", 20)
    paused.undo()
    paused.undo()
    assert paused.scene.name(ghoul) == "Wight"


def test_a_monster_that_would_take_a_dose_is_named(paused):
    paused.add_map()
    paused.add_zone("Pit", "lethal", centre=(50, 50), radius=20)
    assert "what happens to Dog" in text_of(paused.post("monster", name="Dog", at="50,50"))


def test_deleting_a_map_says_what_undo_would_take_back(paused):
    paused.add_map()
    page = paused.client.post(paused.url("delete-map", paused.map), follow=True)
    assert "it first takes back the action that is waiting" in text_of(page)
