"""A kind of spell effect is one class and its registration."""

import pytest
from django.urls import reverse

from campaigns import models
from rules.spells import effect
from rules.spells.effect import Effect
from rules.spells.running import start
from tests.table import Table, text_of


class Sanctuary(Effect):
    """Ends the stays of its targets, and then shields the caster."""

    key = "sanctuary"
    label = "Sanctuary"
    parameters = ("radius",)
    inputs = ("who",)
    needs_duration = shields = True

    def summary(self, spell):
        return f"Whisks the targets away, and guards {spell.radius} feet"

    def apply(self, game, cast, creatures):
        for creature in creatures:
            creature.stay = None
        start(game, cast)


@pytest.fixture(autouse=True)
def sanctuary(monkeypatch):
    monkeypatch.setitem(effect._common(), Sanctuary.key, Sanctuary())


def test_it_is_edited_shown_and_cast(admin_client, admin_user):
    table = Table(admin_user, "ground-zero")
    table.add("Ada")
    table.add("Bo")
    url = reverse("admin:campaigns_spell_add")
    typed = {"name": "Haven", "mechanic": "disease", "effect": "sanctuary", "radius": 15}
    assert "needs a length of time" in text_of(admin_client.post(url, typed))
    admin_client.post(url, typed | {"duration": "1 hour"})
    catalogue = text_of(table.client.get(table.url("catalogue")))
    assert "Whisks the targets away, and guards 15 feet" in catalogue

    table.post("expose", who=table.who(), level="high", span="open")
    haven = models.Spell.objects.get(name="Haven").pk
    table.post("cast", spell=haven, caster=table.ids["Ada"], who=table.who("Bo"))
    assert (bool(table["Ada"].stay), table["Bo"].stay) == (True, None)
    assert table.scene.around.levels(table["Ada"]) == set()
