"""Detect Radiation where no map can tell what is near."""

import pytest

from campaigns.spells.presenters import detection
from rules.actions.gear import BoxArtifact
from rules.actions.roster import SetPresence
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import HTMX, Phone, filled_in, soup_of, text_of

SENSED, CAPSULE = "Senses radiation within 30 feet.", "Steel capsule: Heavily radioactive"


@pytest.fixture
def table(fifth):
    fifth.cast("detect-radiation", "Steven")
    return fifth


def sheet(table):
    return Phone(table, "Steven").text()


def form_of(table):
    link = soup_of(table.client.get(table.url("dashboard"))).find("a", string="What is near?")
    return table.client.get(link["hx-get"], headers=HTMX)


def say_near(table, *keys):
    return table.post("near", **filled_in(form_of(table)) | {"near": keys})


def test_it_senses_what_the_party_holds(table):
    item = table.give("steel-capsule-exhaustion", "Ada")
    assert SENSED in sheet(table)
    assert CAPSULE in sheet(table)
    table.do(BoxArtifact(item["character"], item["item"], "Steel capsule", boxed=True))
    assert "Senses no radiation here or on the party." in sheet(table)


def test_it_does_not_sense_what_the_absent_hold(table):
    table.give("steel-capsule-exhaustion", "Ada")
    table.do(SetPresence(table.ids["Ada"], "absent"))
    assert SENSED not in sheet(table)


def test_tokens_decide_when_both_have_one(table):
    table.give("steel-capsule-exhaustion", "Ada")
    table.add_map()
    table.place((0, 0), "Steven")
    assert SENSED in sheet(table)
    table.place((500, 0), "Ada")
    assert "Senses no radiation within 30 feet." in sheet(table)
    assert "What is near?" not in table.dashboard()


def test_the_gm_says_what_else_is_near(table, gm):
    drum = table.add_zone("Drum", "lightly-radioactive", "source")
    table.add_zone("Vault", "heavily-radioactive", "source", barrier=True)
    assert "The GM says what else is near." in sheet(table)
    assert "Vault" not in text_of(form_of(table))
    say_near(table, drum)
    assert SENSED in sheet(table)
    assert "A source: Lightly radioactive" in sheet(table)
    table.give("steel-capsule-exhaustion", "Ada")
    assert CAPSULE in sheet(table)
    copy = scene_of(imported(exported(table.campaign), gm))
    assert len(detection(copy, copy.world.party[0]).sources) == 2


def test_the_gm_says_that_a_holder_is_far_off(table):
    table.give("steel-capsule-exhaustion", "Ada")
    assert filled_in(form_of(table))["near"] == table.ids["Ada"]
    say_near(table)
    assert "Senses no radiation within 30 feet." in sheet(table)
    table.undo()
    assert SENSED in sheet(table)


def test_a_form_that_outlives_its_spell_is_refused(table):
    sent = filled_in(form_of(table))
    table.post("end-spell", spell=sent["spell"])
    assert "already ended" in text_of(table.post("near", **sent))
