import re

import pytest

from campaigns import models
from campaigns.core.commit import play
from campaigns.journal import chronicle
from rules.actions.correction import Correct
from rules.actions.health import Hit, Treat
from rules.actions.maps import RevealZone
from rules.actions.monsters import AddMonsters, Foes, MonsterAttack
from rules.actions.time import Continue, Group, SetClock, Spend, Wait
from rules.dice.cup import Roll
from rules.engine.character import Attack, StatBlock
from rules.space.maps import March
from rules.units.clock import DAY, HOUR
from tests.fixtures.upgrading import upgrade_without_ledgers

pytestmark = [pytest.mark.database, pytest.mark.usefixtures("middling_dice")]


def on_the_field(table):
    table.add_map()
    table.share_map()
    table.place((100, 300))
    return table


def finish(table):
    while table.world.campaign.until:
        table.do(Continue())


@pytest.fixture
def trek(ground_zero):
    """Their counter stops them on the way through the Pit to the Bunker."""
    table = on_the_field(ground_zero)
    table.zones = {
        "Pit": table.add_zone("Pit", "mild", centre=(400, 300), radius=60),
        "Bunker": table.add_zone("Bunker", None, "shelter", centre=(700, 300), radius=20),
        "Elsewhere": table.add_zone("Elsewhere", "high", centre=(400, 50), radius=20),
    }
    table.give_counter("Mira")
    table.walk([(700, 300)], heeds=True)
    assert table.world.campaign.until
    finish(table)
    return table


def test_a_walk_that_stopped_on_the_way_is_told_as_one(trek):
    for name, key in trek.zones.items():
        trek.do(RevealZone(key, name, "level"))
    assert (
        "The party walked 600 ft through Field, to Bunker by way of Pit. "
        "On the way, they spent 6 rounds in Pit. The Geiger counter peaked at Mild."
    ) in trek.recap()


@pytest.mark.parametrize("order", ["Ash Dust", "Dust Ash"])
def test_zones_that_tie_are_told_in_the_order_of_their_names(ground_zero, order):
    table = on_the_field(ground_zero)
    for name in order.split():
        table.add_zone(name, "mild", centre=(400, 300), radius=60, revealed="level")
    table.walk([(700, 300)])
    assert "by way of Ash and Dust." in table.recap()


def test_a_hidden_campaign_names_only_what_has_been_revealed(trek):
    trek.configure(hidden=True)
    trek.do(RevealZone(trek.zones["Pit"], "Pit", "outline"))
    assert "The party walked 600 ft through Field. The Geiger" in trek.recap()
    trek.do(RevealZone(trek.zones["Pit"], "Pit", "level"))
    assert "600 ft through Field, by way of Pit." in trek.recap()
    trek.post("map", name="Field", across=20, down=12, square="50 ft")
    assert "The party walked 600 ft. The Geiger" in trek.recap()


def test_only_what_was_walked_counts_and_undo_takes_it_back(ground_zero):
    table = on_the_field(ground_zero)
    table.add_zone("Pit", "high", centre=(500, 300), radius=95)
    table.give_counter("Mira")
    table.walk([(900, 300)], heeds=True)
    assert "walked 300 ft through Field. The Geiger counter warned of High ahead." in table.recap()
    table.press("Turn back")
    assert "walked 600 ft" in table.recap()
    table.undo()
    assert "walked 300 ft" in table.recap()


def test_each_group_of_a_split_party_has_its_own_walk(ground_zero):
    table = on_the_field(ground_zero)
    groups = [
        Group(table.who(name), march=March(table.map, ((100, 300), end), 30))
        for name, end in (("Behzed", (400, 300)), ("Mira", (100, 90)))
    ]
    table.do(Spend(tuple(groups)))
    assert "Behzed walked 300 ft through Field. Mira walked 210 ft through Field." in table.recap()


def test_a_journey_over_days_has_its_time_and_its_total(ground_zero):
    table = on_the_field(ground_zero)
    for start, end in (((100, 300), (700, 300)), ((700, 300), (700, 0))):
        table.do(Spend((Group(table.who(), march=March(table.map, (start, end), 0.05, 8)),)))
    assert "**Day 1.** Behzed and Mira joined the party. The party walked 600 ft" in table.recap()
    assert "through Field over the next 2 days 4 hours." in table.recap(
        start="Day 2", end="Day 2, 10:00"
    )
    assert "In all, the party walked 900 ft." in table.recap()


def test_a_walk_in_an_older_entry_is_told_as_it_was_ordered(trek):
    upgrade_without_ledgers(trek.campaign)
    assert "set out to walk 600 ft through Field" in trek.recap()


def test_a_sickness_is_told_from_its_dice_to_its_end(ground_zero):
    ground_zero.expose("Behzed", "moderate", 12, save=[1], creep=[1], incubation=[1, 1, 1])
    ground_zero.expose("Mira", "moderate", 12, save=[11], creep=[1], incubation=[6, 6, 6])
    ground_zero.do(Wait(3 * DAY), damage=[3] * 9, save=[20, 19])
    ground_zero.do(Continue(), damage=[3] * 9, save=[20, 19])
    text = ground_zero.recap()
    assert "Behzed and Mira joined the party, spent 12 rounds exposed at Moderate and" in text
    assert "rolled a natural 1 on a Fortitude save against DC 15" in text
    assert "Mira scraped through a Fortitude save with 15 against DC 15." in text
    assert "Behzed fell ill with rad fever (Low sickness)." in text
    assert "natural 20" not in text
    assert "**Day 3.** Behzed recovered." in text
    ground_zero.configure(hidden=True)
    text = ground_zero.recap()
    assert "Behzed fell ill with rad fever." in text
    assert not re.search("DC|natural|scraped|Low|Moderate|Creep|exposed", text)


def test_in_a_hidden_campaign_only_a_natural_that_a_player_threw_is_told(ground_zero):
    ground_zero.configure(hidden=True, dice="players")
    ground_zero.expose("Behzed", "moderate", 12)
    ground_zero.answer("Behzed", 20)
    ground_zero.configure(secret_rolls=True)
    ground_zero.expose("Mira", "moderate", 12, save=[1], creep=[1], incubation=[6, 6, 6])
    assert "Behzed rolled a natural 20 on a Fortitude save." in ground_zero.recap()
    assert "natural 1" not in ground_zero.recap()


def test_a_fight_is_told_and_a_hidden_campaign_keeps_the_foes_name(fifth):
    foe = Foes((models.random_id(),), StatBlock("Glowing one", ac=10))
    fifth.do(AddMonsters(foe, None, Attack("claw", 4, "2"), None))
    for _ in range(2):
        fifth.do(MonsterAttack(foe.ids[0], "Glowing one", fifth.ids["Steven"], False), save=[19])
    for spell in ("detect-radiation", "curies-counterrad-field", "curies-counterrad-field"):
        fifth.cast(spell, "Ada")
    spells = "Ada cast Detect Radiation and Curie’s Counterrad Field (twice)."
    fight = "Glowing one attacked Steven (twice). Steven was burned by radiation."
    assert f"{fight} {spells}" in fifth.recap()
    fifth.configure(hidden=True)
    assert f"Steven was wounded. {spells}" in fifth.recap()
    assert "Glowing" not in fifth.recap()


def test_those_who_share_a_fate_share_a_sentence_and_a_crowd_is_counted(ground_zero):
    keys = ground_zero.add_crowd("Drover", 5)
    ground_zero.do(Wait(DAY))
    for key in (*keys[:3], ground_zero.ids["Mira"]):
        ground_zero.do(Correct(key, dead=True))
    text = ground_zero.recap()
    assert "**Day 2.** Mira and Drover × 3 died." in text
    assert "Behzed looks well. Mira is dead. Drover × 5: 3 dead, 2 well." in text


def test_a_chapter_has_its_own_entries_and_its_public_notes_in_place(ground_zero):
    table = ground_zero
    table.post("chapter", text="Dust")
    table.post("note", text="They leave\n\n# town @everyone", kind="public")
    table.do(Wait(DAY + HOUR))
    table.do(Correct(table.ids["Mira"], dead=True))
    table.post("note", text="Behzed did it.", kind="private")
    table.post("note", text="They bury her.", kind="public")
    table.post("chapter", text="*Ashes*")
    table.post("note", text="Alone now.", kind="public")
    first = table.campaign.passages.get(text="Dust").pk
    assert table.recap(chapter=first).split("\n\n") == [
        "# Ashfall",
        "## Chapter 1: Dust",
        "*From Day 1, 00:00 to Day 2, 01:00.*",
        "> They leave\n> \\# town \\@\u200beveryone",
        "**Day 2.** Mira died.",
        "> They bury her.\n",
    ]
    assert "## Chapter 2: \\*Ashes\\*" in table.recap()
    assert re.findall("^> .*", table.recap(), re.M) == ["> Alone now."]
    whole = table.recap(chapter="all")
    assert re.search("joined.*Chapter 1.*died.*bury.*Chapter 2.*Alone", whole, re.S)
    assert "did it" not in whole


def test_a_link_with_two_times_still_covers_the_whole_campaign(ground_zero):
    ground_zero.do(Wait(DAY))
    ground_zero.post("chapter", text="Later")
    assert "joined the party" in ground_zero.recap(start="Day 1, 00:00", end="Day 1, 12:00")
    assert "Later" not in ground_zero.recap(start="Day 1, 00:00", end="Day 1, 12:00")


def test_a_deleted_chapter_is_refused_with_its_cause(ground_zero):
    page = ground_zero.client.get(ground_zero.url("recap"), {"chapter": "0" * 16})
    assert "That chapter is no longer in the journal." in page.text


def test_a_recap_that_is_too_long_keeps_its_end_and_says_so(ground_zero, monkeypatch):
    monkeypatch.setattr(chronicle, "MOST_EVENTS", 4)
    ground_zero.do(Correct(ground_zero.ids["Behzed"], dead=True))
    ground_zero.do(Correct(ground_zero.ids["Mira"], dead=True))
    text = ground_zero.recap()
    assert "only how it ends" in text
    assert "joined" not in text
    assert "Behzed and Mira died." in text


def test_a_death_on_the_way_parts_the_walk_and_a_revival_is_told(ground_zero):
    table = on_the_field(ground_zero)
    table.walk([(400, 300)])
    table.do(Correct(table.ids["Mira"], dead=True))
    table.walk([(100, 300)], "Behzed")
    table.do(Correct(table.ids["Mira"], dead=False))
    assert (
        "The party walked 300 ft through Field. Mira died. Behzed walked 300 ft through Field. "
        "Mira was brought back to life."
    ) in table.recap()


def test_each_ones_story_keeps_its_order(ground_zero):
    ground_zero.expose("Mira", "mild", 5)
    ground_zero.add("Zed")
    ground_zero.expose("Zed", "mild", 7)
    for _ in range(2):
        ground_zero.do(Treat(ground_zero.who("Mira"), cure=True))
        ground_zero.sicken("Mira", "low", after=1)
        ground_zero.do(Wait(1))
    assert re.search("Zed joined the party.*Zed spent 7 rounds exposed", ground_zero.recap())
    ground_zero.configure(hidden=True)
    assert "Mira fell ill with rad fever, was cured and fell ill with" in ground_zero.recap()


def test_a_hit_is_told_before_the_sickness_that_it_brings(fifth):
    for _ in range(2):
        fifth.do(Hit(fifth.who("Steven"), "14"), save=[2, 2])
    assert re.search("Steven was burned by radiation and grew weaker with", fifth.recap())


def test_a_stay_after_a_walk_is_told(ground_zero):
    table = on_the_field(ground_zero)
    table.add_zone("Pit", "mild", centre=(200, 300), radius=10, revealed="level")
    march = March(table.map, ((100, 300), (200, 300)), 30)
    table.do(Spend((Group(table.who("Mira"), march=march), Group(table.who("Behzed"), HOUR))))
    assert (
        "to Pit. On the way, Mira spent 2 rounds in Pit. Mira spent 59 minutes in Pit."
        in table.recap()
    )


def test_the_heading_covers_a_clock_that_was_set_back(ground_zero):
    ground_zero.do(Wait(40 * DAY))
    ground_zero.post("chapter", text="Flashback")
    ground_zero.do(SetClock(4 * DAY))
    ground_zero.do(Wait(DAY))
    assert "*From Day 5, 00:00 to Day 41, 00:00.*" in ground_zero.recap()


def test_a_hidden_recap_leaves_out_what_roll_the_rest_rolled(ground_zero, monkeypatch):
    ground_zero.configure(hidden=True, dice="players")
    ground_zero.sicken("Behzed", "low", after=1)
    ground_zero.do(Wait(1))
    ground_zero.do(Wait(3 * DAY))
    monkeypatch.setattr("secrets.randbelow", lambda sides: sides - 1)
    play.answer(
        ground_zero.submission(),
        ground_zero.scene.last_entry.pk,
        {ground_zero.scene.owed[0].id: play.Answer(Roll([20], [2]))},
        hurried=True,
    )
    assert "natural" not in ground_zero.recap()
    ground_zero.configure(hidden=False)
    assert "natural 20" in ground_zero.recap()


def test_a_source_is_no_place_to_walk_from(ground_zero):
    table = on_the_field(ground_zero)
    table.add_zone("The core", "mild", "source", centre=(150, 300), radius=100, revealed="level")
    table.do(Wait(5))
    table.walk([(100, 0)])
    assert (
        "spent 5 rounds exposed to The core. The party walked 300 ft through Field."
        in table.recap()
    )


def test_a_source_that_was_passed_on_a_walk_is_told(ground_zero):
    table = on_the_field(ground_zero)
    table.add_zone("Core rod", "mild", "source", centre=(400, 300), radius=95, revealed="level")
    table.walk([(700, 300)])
    assert "exposed to Core rod" in table.recap()


@pytest.mark.parametrize("hidden", [False, True])
def test_someone_whom_the_gm_keeps_for_later_is_not_announced(ground_zero, hidden):
    ground_zero.add("Traitor", gms_own=True)
    ground_zero.post("presence", character=ground_zero.ids["Traitor"], presence="archived")
    ground_zero.configure(hidden=hidden)
    assert "Behzed and Mira joined the party." in ground_zero.recap()
    assert "Traitor" not in ground_zero.recap()


@pytest.mark.slow
def test_a_stop_in_camp_takes_no_time_off_a_journey(ground_zero):
    table = on_the_field(ground_zero)
    # An hour's walk leaves 300 feet for the next morning.
    march = March(table.map, ((100, 300), (1000, 300)), 1, hours=1)
    table.do(Spend((Group(table.who(), march=march),), hold=True))
    table.do(Wait(2 * HOUR))
    table.do(Wait(10 * HOUR))
    finish(table)
    assert "walked 900 ft through Field over 1 day." in table.recap()
