"""Twin campaigns, whose recaps and medical records must not tell them apart."""

import pytest

from rules.actions.correction import Correct
from rules.actions.maps import RevealZone
from rules.actions.time import Wait
from rules.units.clock import HOUR
from tests.tiers import first_quick

pytestmark = pytest.mark.usefixtures("middling_dice")


def on_the_field(both):
    for table in (both.plain, both.secret):
        table.add_map()
        table.share_map()
        table.place((100, 300))
        table.post("chapter", text="Outward")
        table.do(
            RevealZone(
                table.add_zone("Moor", None, "slow", centre=(700, 300), radius=90), "Moor", "level"
            )
        )


@pytest.mark.parametrize(
    ("ruleset", "level"), first_quick([("ground-zero", "mild"), ("wasteland-rads", "faint")])
)
def test_unrevealed_places_and_private_notes_leave_no_trace(twins, ruleset, level):
    both = twins(ruleset)
    on_the_field(both)
    both.secret.add_zone("Dump", level, centre=(300, 300), radius=50)
    both.secret.add_zone("Cellar", None, "shelter", centre=(700, 300), radius=10)
    both.secret.post("note", text="The dump is next door.", kind="private")
    for table in (both.plain, both.secret):
        table.walk([(700, 300)])
        table.post("note", text="They camp.", kind="public")
    seen = both.alike()
    assert "The party walked 600 ft through Field, to Moor.\n\n> They camp." in seen["recap"]
    assert "Not shown yet" in seen["badge"][2]
    assert "Dump" in both.secret.badge("Behzed", undeveloped="")["record"].origins[0].name


@pytest.mark.parametrize("face", first_quick([1, 13, 20]))
def test_a_secret_save_leaves_no_trace_whatever_it_shows(twins, face):
    both = twins("ground-zero")
    both.plain.do(Wait(12))
    both.secret.expose("Behzed", "moderate", 12, save=[face], creep=[1], incubation=[6, 6, 6])
    assert "joined the party" in both.alike()["recap"]


def test_a_developed_badge_shows_nothing_that_comes_later(twins):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.expose("Behzed", "mild", 5)
        table.develop("Behzed")
    assert "5 rounds at Mild" in both.alike()["posted badge"]
    both.plain.do(Wait(12))
    both.secret.expose("Behzed", "moderate", 12, save=[2], creep=[1], incubation=[6, 6, 6])
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"creep": 9}))
    assert "Moderate" not in both.alike()["badge"][2]


@pytest.mark.slow
def test_what_takes_the_place_of_an_undone_entry_is_not_developed(twins):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.do(Wait(HOUR))
        table.develop("Behzed")
        table.undo()
    both.plain.do(Wait(5))
    both.secret.expose("Behzed", "mild", 5)
    assert "No exposure" in both.alike()["badge"][2]


@pytest.mark.slow
def test_a_walk_that_is_paused_for_the_gms_dice_is_not_told(twins):
    both = twins("ground-zero", dice="gm")
    on_the_field(both)
    both.secret.add_zone("Dump", "high", centre=(300, 300), radius=100)
    both.secret.walk([(700, 300)])
    assert both.secret.scene.owed
    both.secret.develop("Behzed")
    assert "walked" not in both.alike()["recap"]


@pytest.mark.slow
def test_what_one_of_the_gms_own_does_alone_is_not_told(twins):
    both = twins("d20-modern-5e")
    for table in (both.plain, both.secret):
        table.add("Guide", gms_own=True)
        table.add_map()
        table.place((100, 300))
    both.plain.do(Wait(10))
    both.secret.walk([(400, 300)], "Guide")
    both.secret.cast("detect-radiation", "Guide")
    assert "Guide joined" in both.alike()["recap"]
    both.secret.configure(hidden=False)
    assert "Guide walked 300 ft and cast Detect Radiation." in both.secret.recap()


def test_an_entry_that_is_changed_is_no_longer_developed(ground_zero):
    ground_zero.configure(hidden=True)
    entry = ground_zero.expose("Mira", "mild", 5)
    ground_zero.develop("Behzed")
    ground_zero.post("regroup", entry=entry.pk, **{"group-0": ground_zero.who()})
    assert ground_zero["Behzed"].totals == {"mild": 5}
    assert "Mild" not in ground_zero.badge("Behzed")["text"]


@pytest.mark.slow
def test_an_earlier_chapter_does_not_tell_that_a_later_one_has_a_secret(twins):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.post("chapter", text="Outward")
    both.secret.add_zone("Dump", "low")
    assert both.plain.recap(chapter="opening") == both.secret.recap(chapter="opening")
