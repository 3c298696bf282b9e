import io

import pytest

from campaigns import models
from campaigns.archive.importing import import_campaign
from campaigns.home.starting import load_example
from rules.actions.correction import Correct
from rules.actions.time import Wait
from rules.units.clock import HOUR
from tests.table import Phone, Table

pytestmark = pytest.mark.slow


@pytest.fixture
def table(gm):
    """A campaign that was started from the home page."""
    table = Table(gm, "ground-zero")
    sent = {"key": "k", "name": "Dawn", "ruleset": table.campaign.ruleset_id, "dice": "app"}
    table.client.post("/", sent)
    table.id = models.Campaign.objects.get(name="Dawn").pk
    return table


def test_a_new_campaign_starts_at_eight_with_nothing_in_its_journal(table):
    assert table.shown("#clock") == ["Day 1, 08:00"]
    assert table.scene.last_entry is None
    assert "From Day 1, 08:00 to Day 1, 08:00" in table.recap()


def test_its_story_and_charts_begin_then(table, player):
    table.add("Wren", con=12, player=player)
    table.do(Wait(2 * HOUR))
    table.do(Correct(table.ids["Wren"], numbers={"damage": 2}))
    assert "From Day 1, 08:00 to Day 1, 10:00" in table.recap()
    assert table.badge("Wren")["record"].chart.start == "Day 1, 08:00"
    assert "00:00" not in Phone(table, "Wren").text()


@pytest.mark.parametrize(("played", "undone"), [(0, 0), (2, 0), (2, 1), (2, 2)])
def test_its_archive_keeps_the_time(table, gm, played, undone):
    for _ in range(played):
        table.do(Wait(HOUR))
    for _ in range(undone):
        table.undo()
    archive = io.BytesIO(b"".join(table.client.get(table.url("export-campaign")).streaming_content))
    assert import_campaign(archive, gm).clock == (8 + played - undone) * HOUR


def test_an_example_starts_then_too(gm):
    assert load_example(gm, "ground-zero").entries.get(number=1).started == 8 * HOUR
