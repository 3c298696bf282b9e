"""Twin campaigns that differ only in what the players have not learned of places."""

import pytest

from rules.actions.correction import Correct, Course
from rules.actions.places import Partake
from rules.space.places import Provision
from tests.table import Phone

pytestmark = pytest.mark.slow
RULESETS = ("ground-zero", "d20-modern-5e", "wasteland-rads")


def on_a_field(pair):
    for table in (pair.plain, pair.secret):
        table.add_map()
        table.share_map()
        table.place((100, 300))
    return pair.plain, pair.secret


def tainted(table):
    return (Provision("water", table.scene.rules.levels_of_kind(source=True)[0].key, 600),)


@pytest.mark.parametrize("hidden", [True, False])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_players_learn_nothing_of_a_place_before_its_time(twins, ruleset, hidden):
    pair = twins(ruleset, hidden=hidden)
    plain, secret = on_a_field(pair)
    secret.add_place("Vault", (500, 200), 60, shelter=True, text="A door.", notes="Ghouls.")
    wells = {
        plain: plain.add_place("Well", (400, 300), text="Stone.", provisions=(Provision("water"),)),
        secret: secret.add_place(
            "Well", (400, 300), text="Stone.", notes="Foul.", provisions=tainted(secret)
        ),
    }
    masts = {
        plain: plain.add_place("Mast", (800, 500), 5),
        secret: secret.add_place(
            "Mast", (800, 500), 90, text="It hums.", provisions=tainted(secret)
        ),
    }
    assert "Well" not in str(pair.alike())
    for table, key in masts.items():
        table.post("reveal-place", place=key, on=1)
    assert "Mast" in pair.alike()["screen"][2]
    for table in wells:
        table.walk([(700, 300)])
    seen = pair.alike()
    assert "Stone." in seen["map"][2]
    assert "reached Well" in seen["recap"]


@pytest.mark.parametrize("hidden", [True, False])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_untested_water_is_like_clean_water(twins, middling_dice, ruleset, hidden):
    pair = twins(ruleset, hidden=hidden)
    plain, secret = on_a_field(pair)
    (taint,) = tainted(secret)
    for table, water in ((plain, Provision("water")), (secret, taint)):
        # The ground is as hot as the water, so that both are exposed alike.
        table.add_zone("Moor", taint.level, centre=(100, 300), radius=900)
        table.give_counter("Behzed")
        well = table.add_place("Well", (200, 300), provisions=(water,))
        table.place((200, 300))
        table.do(Partake(table.who(), well, "Well", "water"))
        table.walk([(400, 300)])
        table.develop("Behzed")
    assert secret["Behzed"].intakes
    assert "drank at Well" in pair.alike()["recap"]


def test_testing_the_water_tells_whoever_has_drunk_it(fifth):
    fifth.add_map()
    well = fifth.add_place("Well", (200, 300), provisions=tainted(fifth))
    fifth.place((200, 300))
    fifth.give_counter("Ada")
    for tool, is_told in (("partake", False), ("measure", True)):
        fifth.post(tool, place=well, provision="water")
        assert ("tainted water (swallowed)" in Phone(fifth, "Steven").text()) == is_told


def test_detect_radiation_senses_tainted_water_and_names_only_a_found_place(fifth):
    fifth.add_map()
    fifth.add_place("Well", (200, 300), 5, provisions=tainted(fifth))
    fifth.place((100, 300))
    fifth.cast("detect-radiation", "Steven")
    phone = Phone(fifth, "Steven")
    assert "Senses no radiation" in phone.text()
    fifth.place((180, 300))
    assert "A source: Lightly radioactive" in phone.text()
    assert "Well" not in phone.text()
    fifth.place((200, 300))
    assert "The water at Well: Lightly radioactive" in phone.text()


def test_an_npc_who_walks_through_an_unfound_shelter_does_not_give_it_away(twins):
    pair = twins("ground-zero", hidden=False)
    for table in (pair.plain, pair.secret):
        table.add("Scout", gms_own=True)
    plain, secret = on_a_field(pair)
    secret.add_place("Vault", (400, 300), 60, shelter=True)
    for table in (plain, secret):
        table.walk([(400, 300)], "Scout")
    assert "Scout walked 300 ft" in pair.alike()["recap"]


def test_a_place_ahead_of_a_pause_for_the_gms_dice_is_not_told(twins):
    pair = twins("ground-zero", dice="gm")
    plain, secret = on_a_field(pair)
    secret.add_place("Vault", (600, 300))
    for table in (plain, secret):
        table.add_zone("Pit", "severe", centre=(200, 300), radius=40)
        table.walk([(900, 300)])
        assert table.scene.owed
    pair.alike()


@pytest.mark.parametrize("hidden", [True, False])
def test_a_roll_call_does_not_tell_of_a_place_ahead(twins, middling_dice, hidden):
    pair = twins("ground-zero", dice="players", hidden=hidden)
    plain, secret = on_a_field(pair)
    secret.add_place("Vault", (600, 300))
    for table in (plain, secret):
        for name, due in (("Mira", 2), ("Behzed", 25)):
            table.do(Correct(table.ids[name], course=Course("low", due)))
        table.walk([(1000, 300)])
        assert len(table.scene.owed) == 2
    pair.alike()


def test_routes_by_what_players_know_ignore_an_unfound_shelter(twins):
    plain, secret = on_a_field(twins("ground-zero", hidden=False))
    secret.add_place("Vault", (400, 300), 150, shelter=True)
    told = []
    for table in (plain, secret):
        table.add_zone("Pit", "high", centre=(500, 300), radius=200, revealed="level")
        told.append(table.odds("routes", who=table.who(), path="900,300", revealed_only=1))
    assert "Fastest" in told[0]
    assert told[0] == told[1]


def test_wait_first_by_what_players_know_offers_no_unfound_shelter(twins):
    plain, secret = on_a_field(twins("ground-zero", hidden=False))
    secret.add_place("Vault", (100, 360), 40, shelter=True)
    told = []
    for table in (plain, secret):
        table.add_zone("Dust", "severe", centre=(500, 300), radius=900, ends=600, revealed="level")
        told.append(table.odds("routes", who=table.who(), path="900,300", revealed_only=1))
    assert " in Vault" in secret.odds("routes", who=secret.who(), path="900,300")
    assert told[0] == told[1]
