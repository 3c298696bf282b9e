"""The GM is told of built-in gear that is held in a game that it was not made for."""

import pytest

from campaigns import models
from tests.table import Table, text_of

WARNING = "Made for another game’s numbers, and best removed: Lead-lined suit (Ada and Bo)."


@pytest.mark.slow
def test_changing_the_ruleset_names_what_no_longer_fits(gm):
    table = Table(gm, "wasteland-rads")
    for name in ("Ada", "Bo"):
        table.add(name)
        table.give("lead-lined-suit", name)
    table.give("dosimeter", "Ada")
    table.campaign.gear.clear()
    assert "Made for another" not in text_of(table.open("gear"))

    target = {"ruleset": models.Ruleset.objects.get(built_in="starfinder-1e").pk}
    assert WARNING in text_of(table.client.post(table.url("ruleset-change"), target, follow=True))
    assert WARNING in text_of(table.open("gear"))

    table.campaign.gear.add(models.Gear.objects.get(built_in="lead-lined-suit"))
    assert "Made for another" not in text_of(table.open("gear"))
