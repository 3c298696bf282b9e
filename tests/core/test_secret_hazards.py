"""Twin campaigns that differ only in their walls, plumes, hot gear and monsters."""

import re

import pytest

from campaigns import models
from rules.units.clock import HOUR
from tests.table import Phone
from tests.tiers import first_quick

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


@pytest.fixture(params=first_quick(["ground-zero", "d20-modern-5e", "wasteland-rads"]))
def both(twins, request):
    both = twins(request.param)
    both.tables, both.mild = (both.plain, both.secret), both.plain.scene.rules.source_level(1).key
    for table in both.tables:
        table.post("edit", character=table.ids["Behzed"], save=30, shown='{"save": "2"}')
        table.add_map()
        table.share_map()
        table.place((100, 100))
    both.alike()
    return both


def test_walls_and_doors_leave_no_trace_until_they_are_shown(both):
    for table in both.tables:
        table.add_zone("Core", both.mild, "source", centre=(600, 100), radius=200, revealed="level")
    both.alike()
    both.secret.post("walls", mode="wall", path="500,0 500,600")
    both.secret.post("walls", mode="door", path="500,75 500,125")
    both.secret.post("door", door="Door 1", state="open")
    assert both.alike()["map poll"][0] == 204
    both.secret.post("show-walls", on=1)
    with pytest.raises(AssertionError):
        both.alike()


def test_a_plume_that_they_cannot_know_of_passes_over_them_unseen(both):
    level = both.secret.scene.rules.area_level(1).key
    both.secret.post("detonate", at="0,100", wind=90, size="bomb", level=level)
    both.alike()
    for table in both.tables:
        table.post("wait", rounds=HOUR + 1)
    assert both.secret["Behzed"].totals or both.secret["Behzed"].dose
    both.alike()


def test_neither_the_sheet_nor_the_card_says_that_gear_is_hot(both):
    kinds = {"Idol": {"radius": 10}, "Flask": {"taken_in": "ingested"}}
    for table in both.tables:
        for name, hot in kinds.items():
            fields = hot | {"strength": 1} if table is both.secret else {}
            doses, mechanic = 2 * (name == "Flask"), table.campaign.ruleset.mechanic
            row = models.Gear.objects.create(name=name, mechanic=mechanic, doses=doses, **fields)
            table.campaign.gear.add(row)
            table.post("gear", gear=row.pk, who=table.who("Behzed"))
        Phone(table, "Behzed").post("do/use/", item=row.pk, patient=table.ids["Behzed"])
        table.press("Accept")
        table.post(
            "hand-over", character=table.ids["Behzed"], item=row.pk, target=table.ids["Mira"]
        )
        table.post("wait", rounds=1)
    seen = both.alike()
    assert both.secret["Behzed"].intakes
    assert "takes Flask" in seen["sheet"][2]
    assert "Idol" in seen["catalogue"][2]
    catalogue = both.secret.client.get(both.secret.url("catalogue")).text
    assert re.search(r"(Radioactive \(\w+\)|ly radioactive) (within|for|to) ", catalogue)


def test_a_monster_and_a_drink_are_unseen(both):
    both.secret.post("monster", name="Ghoul", at="105,100", immune="on", aura=both.mild)
    both.secret.post("take-in", who=both.secret.who(), way="inhaled", level=both.mild)
    assert len(both.secret.world.zones) == len(both.secret["Mira"].intakes) == 1
    assert both.alike()["sheet poll"][0] == 204
