"""The result line, the summary, the lines to narrate, the recap and the badge agree with play."""

import re

import pytest

from campaigns import models
from campaigns.home.starting import load_example
from rules.actions.correction import Correct, Course
from rules.actions.gear import PickUp
from rules.actions.health import Hit, Treat
from rules.actions.maps import EnterZone, RevealZone
from rules.actions.monsters import AddMonsters, Aura, Foes
from rules.actions.time import Continue, Group, SetClock, Spend, Wait
from rules.engine.character import StatBlock
from rules.space.maps import Spot
from rules.units.clock import DAY, HOUR, MINUTE
from tests.fixtures.upgrading import upgrade, upgrade_without_ledgers
from tests.story.test_medical_record import origins
from tests.table import Phone, Table, soup_of

pytestmark = pytest.mark.usefixtures("middling_dice")
WEEK = 7 * DAY


def example(gm, name):
    table = Table(gm, "ground-zero")
    table.id = load_example(gm, name).pk
    table.ids = {one.name: one.id for one in table.world.party}
    table.map = table.world.party[0].map
    return table


def zone_named(table, name):
    return next(zone for zone in table.world.zones.values() if zone.name == name)


def rest_a_week(table, rest="night"):
    table.post("pass", who=table.who(), span=WEEK, rest=rest)
    while table.world.campaign.until:
        table.post("roll-the-rest")


def sick_heroes(gm, save):
    table = Table(gm, "ground-zero")
    for hour, name in enumerate(("Ada", "Bea", "Cy", "Di"), 2):
        table.add(name, con=30, save=save)
        table.sicken(name, "low", after=hour * HOUR)
    return table


def test_nobody_who_has_recovered_is_said_to_be_sick(gm):
    table = sick_heroes(gm, save=9)
    rest_a_week(table)
    assert all("recovered on Day 3" in line for line in table.shown("#summary li"))
    assert table.shown("#news p") == []


def test_all_who_are_still_sick_after_a_long_entry_get_their_line(gm):
    table = sick_heroes(gm, save=0)
    rest_a_week(table)
    (line,) = table.shown("#news p")
    assert line.startswith("Ada, Bea, Cy and Di have rad fever.")


def test_the_result_line_gives_totals(ground_zero, monkeypatch):
    ground_zero.add("Cy", con=30, save=0, gms_own=True)
    ground_zero.do(Correct(ground_zero.ids["Cy"], course=Course("high", HOUR)))
    saves = iter([2, 2, 19, 2, 19, 19])
    monkeypatch.setattr("secrets.randbelow", lambda sides: next(saves) if sides == 20 else 1)
    notice = ground_zero.post("wait", rounds=WEEK).context["notice"]
    assert ground_zero["Cy"].con == 24
    assert notice == "Wait 7 days · Cy: 3 of 6 saves failed, −6 Con, recovers"


def test_the_result_line_keeps_what_was_lost_apart_from_what_healed(gm):
    table = Table(gm, "ground-zero")
    table.add("Cy", con=30, save=0, gms_own=True)
    table.sicken("Cy", "high", after=HOUR)
    notice = table.post("pass", who=table.who(), time="2 days", rest="night").context["notice"]
    assert notice.endswith("Cy: failed, −8 Con, 2 Con healed, falls sick")
    assert table["Cy"].con == 24


def test_nested_zones_tell_each_round_once(gm):
    table = example(gm, "d20-modern-5e")
    reactor = zone_named(table, "Reactor One")
    table.do(RevealZone(reactor.id, reactor.name, "level"))
    table.post("chapter", text="Inside")
    table.do(EnterZone(table.who(), reactor.id, reactor.name))
    table.do(Wait(10 * MINUTE))
    assert "and Brick spent 10 minutes in Reactor One." in table.recap()
    assert table.recap().count("minutes") == 1
    assert [(tag.text, span) for tag, span in table.badge("Brick")["record"].total.times] == [
        ("Severely irradiated", "10 min")
    ]


def as_stored_by_0_9_0(table, entry, *times):
    """Each of the `times` is a zone's name, its level and its rounds."""
    who = table.who()
    totals = {level: rounds for _, level, rounds in sorted(times, key=lambda time: time[2])}
    ledger = {
        "exposures": [
            {"who": who, "origin": {"kind": "zone", "name": name, "level": level}, "rounds": rounds}
            for name, level, rounds in times
        ],
        "totals": [{"who": who, "level": key, "rounds": rounds} for key, rounds in totals.items()],
    }
    models.Entry.objects.filter(pk=entry.pk).update(ledger=ledger)
    upgrade(table.campaign)


@pytest.mark.database
def test_the_upgrade_keeps_a_ledger_that_is_already_in_todays_format(ground_zero):
    ground_zero.expose("Mira", "mild", 5)
    ground_zero.post("pass", who=ground_zero.who(), time="2 days", rest="care")
    ledgers = ground_zero.campaign.entries.order_by("number").values_list("ledger", flat=True)
    stored = list(ledgers.all())
    assert {"stints", "convalescences"} <= {name for ledger in stored for name in ledger}
    upgrade(ground_zero.campaign)
    assert list(ledgers.all()) == stored


@pytest.mark.database
@pytest.mark.parametrize(
    ("stored", "told"),
    [
        (
            [("Town", "mild", 50), ("Yard", "high", 20), ("Pit", "high", 20)],
            {"Pit": ["2 minutes at High"], "Town": ["3 minutes at Mild"]},
        ),
        (
            [("Town", "mild", 7), ("Pit", "high", 9)],
            {"Pit": ["9 rounds at High"], "Town": ["7 rounds at Mild"]},
        ),
    ],
    ids=["nested", "apart"],
)
def test_a_releases_overlapping_times_are_told_once(ground_zero, stored, told):
    as_stored_by_0_9_0(ground_zero, ground_zero.do(Wait(50)), *stored)
    assert origins(ground_zero, "Mira") == told


def test_a_releases_short_visit_to_nested_zones_is_told_once(ground_zero):
    ground_zero.add_map()
    for name, level, radius in (("Town", "mild", 90), ("Pit", "high", 9)):
        ground_zero.add_zone(name, level, centre=(0, 0), radius=radius)
    entry = ground_zero.do(Wait(50))
    as_stored_by_0_9_0(ground_zero, entry, ("Town", "mild", 12), ("Pit", "high", 5))
    told = {"Pit": ["5 rounds at High"], "Town": ["7 rounds at Mild"]}
    assert origins(ground_zero, "Mira") == told


@pytest.mark.database
def test_a_releases_entry_names_a_zone_only_once_it_is_revealed(ground_zero):
    pit = ground_zero.add_zone("Pit", "mild")
    as_stored_by_0_9_0(ground_zero, ground_zero.do(Wait(7)), ("Pit", "mild", 7))
    phone = Phone(ground_zero, "Behzed")
    assert "spent 7 rounds exposed at Mild" in ground_zero.recap()
    assert "Pit" not in ground_zero.recap() + phone.text("badge/", undeveloped="")
    ground_zero.do(RevealZone(pit, "Pit", "level"))
    assert "spent 7 rounds in Pit" in ground_zero.recap()
    assert "Pit" in phone.text("badge/")


def test_entries_with_no_ledger_tell_nested_zones_once(ground_zero):
    ground_zero.add_map()
    for level in ("mild", "low"):
        ground_zero.add_zone(level, level, centre=(0, 0), radius=50, ends=7)
    ground_zero.place((0, 0))
    ground_zero.do(Wait(7))
    upgrade_without_ledgers(ground_zero.campaign)
    assert origins(ground_zero, "Mira") == {"No place recorded": ["7 rounds at Low"]}


def test_three_ghouls_make_one_clause(fifth):
    fifth.add_map()
    fifth.place((0, 0))
    ghouls = Foes(tuple(models.random_id() for _ in range(3)), StatBlock("Ghoul", immune=True))
    fifth.do(AddMonsters(ghouls, Aura("lightly-radioactive", 30), None, Spot(fifth.map, (5, 5))))
    fifth.do(Wait(7))
    assert "spent 7 rounds exposed at Lightly radioactive." in fifth.recap()
    assert origins(fifth, "Ada") == {"Ghoul 1": ["7 rounds at Lightly radioactive"]}


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("revealed", ["", "outline", "level"])
def test_a_blast_is_told_if_its_name_is_revealed(ground_zero, revealed, hidden):
    ground_zero.configure(hidden=hidden)
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.post("detonate", at="500,300", size="warhead", wind=90, revealed=revealed)
    assert len(ground_zero.world.zones) == 2
    told = "A blast went off, leaving Warhead crater and Warhead plume." in ground_zero.recap()
    assert told == ("blast" in ground_zero.recap()) == (revealed == "level")


def test_an_artifact_is_told_from_when_it_is_picked_up(gm):
    table = example(gm, "reactor")
    idol = zone_named(table, "Humming idol")
    table.do(PickUp(idol.id, idol.name, table.ids["Ines"]))
    table.do(Wait(2 * HOUR))
    assert "Ines picked up Humming idol" in table.recap()
    assert "carrying" not in table.recap()
    table.post("reveal-loot", item=idol.id, on=1)
    assert "spent 2 hours carrying Humming idol" in table.recap()
    assert "Father Pike and Juno spent 2 hours exposed to Humming idol" in table.recap()


@pytest.mark.database
@pytest.mark.parametrize("hidden", [False, True])
def test_a_week_in_care_is_told_as_one_however_often_it_stopped(gm, hidden):
    table = sick_heroes(gm, save=9)
    table.configure(hidden=hidden)
    rest_a_week(table, "care")
    assert table.recap().count("long-term care") == 1
    assert "spent the next 7 days in long-term care" in table.recap()
    assert "**Day 5.** Ada, Bea, Cy and Di spent 1 day in long-term care." in table.recap(
        start="Day 5", end="Day 5"
    )


def test_a_daily_natural_is_told_only_if_it_ends_the_sickness(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Mira"], course=Course("mild", HOUR)))
    ground_zero.do(Wait(4 * DAY), save=[1, 1, 20, 20], damage=[1] * 9)
    assert ground_zero.recap().count("natural") == 1
    assert "**Day 4.** Mira rolled a natural 20 on a Fortitude save" in ground_zero.recap()


def test_setting_the_clock_adds_no_time_to_a_week_or_a_sickness(gm):
    table = sick_heroes(gm, save=9)
    table.post("pass", who=table.who(), span=WEEK, rest="night")
    table.do(SetClock(19 * DAY + 2 * HOUR))
    table.post("roll-the-rest")
    assert table.shown(".outcome h2") == ["After 7 days"]
    assert "Over after 2 days 2 h." in table.badge("Ada")["text"]


def test_a_summary_tells_of_a_cure_and_of_a_revival(gm):
    table = sick_heroes(gm, save=9)
    table.post("pass", who=table.who(), span=WEEK, rest="night")
    table.do(Treat(table.who("Ada"), cure=True))
    for dead in (True, False):
        table.do(Correct(table.ids["Bea"], dead=dead))
    table.post("roll-the-rest")
    ada, bea, *_ = table.shown("#summary li")
    assert ada.endswith("Fell sick on Day 1, cured on Day 1.")
    assert bea.endswith("Died on Day 1, revived on Day 1.")
    assert table.shown("#news p") == []


def test_a_recap_ends_a_day_with_what_was_so_at_its_end(ground_zero):
    for dead in (True, False, True, False):
        ground_zero.do(Correct(ground_zero.ids["Mira"], dead=dead))
    assert "Mira was brought back to life.\n" in ground_zero.recap()


@pytest.fixture
def death_on_day_3(ground_zero):
    ground_zero.do(Wait(2 * DAY + 5 * HOUR))
    ground_zero.do(Correct(ground_zero.ids["Mira"], numbers={"damage": 13}))
    ground_zero.do(Wait(6 * DAY))
    return ground_zero


def test_a_recap_to_a_day_covers_the_whole_of_it(death_on_day_3):
    text = death_on_day_3.recap(start="Day 3", end="Day 3")
    assert "*From Day 3, 00:00 to Day 3, 23:59.*\n\n**Day 3.** Mira died." in text
    assert "died" not in death_on_day_3.recap(start="Day 3", end="Day 3, 00:00")


def test_a_recap_finds_a_day_that_lies_outside_the_chapter_on_show(death_on_day_3):
    death_on_day_3.post("chapter", text="Later")
    chapter = death_on_day_3.campaign.passages.get().pk
    assert "Mira died." in death_on_day_3.recap(chapter=chapter, start="Day 3", end="Day 3")


def test_the_chart_of_the_dead_ends_at_their_death(ground_zero):
    ground_zero.do(Wait(HOUR))
    ground_zero.do(Correct(ground_zero.ids["Behzed"], numbers={"damage": 13}))
    ground_zero.sicken("Behzed", "high", after=HOUR)
    ground_zero.do(Wait(6 * DAY))
    ground_zero.do(Continue())
    phone = Phone(ground_zero, "Behzed")
    assert phone.get().context["sheet"]["chart"].end == "Day 1, 02:00"
    assert phone.get("badge/").context["record"].chart.end == "Day 1, 02:00"


def test_a_day_with_a_long_halt_and_a_find_is_told_in_order(gm):
    table = example(gm, "reactor")
    idol = zone_named(table, "Humming idol")
    table.post("chapter", text="The store")
    table.walk([(52.5, 76)])
    table.do(PickUp(idol.id, idol.name, table.ids["Ines"]))
    table.post("reveal-loot", item=idol.id, on=1)
    table.walk([(47.5, 50)])
    table.do(Wait(HOUR))
    table.walk([(10, 50)])
    order = "walked.*picked up.*walked.*carrying.*1 hour carrying.*walked 30 ft.*reached Airlock"
    assert re.search(order, table.recap())
    assert "carrying" not in table.recap().partition("picked up")[0]


def test_many_deaths_in_one_place_share_their_sentences_and_are_narrated(gm):
    table = Table(gm, "wasteland-rads")
    for number, key in enumerate(table.add_crowd("Driver", 5)):
        table.do(Correct(key, numbers={"dose": 900 - 100 * number}))
    table.do(Spend((Group(table.who(), HOUR, "hot"),)))
    assert "spent at least 8 minutes exposed at Hot" in table.recap()
    assert table.recap().count("spent") == 1
    assert table.shown("#news p") == ["Driver × 5 have died."]


def test_a_badge_tells_of_the_revival_after_a_fatal_sickness(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Mira"], numbers={"damage": 12}))
    ground_zero.sicken("Mira", "high", after=HOUR)
    ground_zero.do(Wait(HOUR))
    ground_zero.do(Correct(ground_zero.ids["Mira"], numbers={"damage": 0}))
    told = "Fatal after 1 h. They were brought back to life on Day 1, 01:00."
    assert told in ground_zero.badge("Mira")["text"]


def test_a_recap_of_what_is_yet_to_come_is_refused(death_on_day_3):
    page = death_on_day_3.client.get(death_on_day_3.url("recap"), {"start": "Day 20"})
    assert "The campaign runs from Day 1, 00:00 to Day 9, 05:00." in page.text
    assert 'value="Day 20"' in page.text


def test_a_short_name_is_not_found_within_a_word(death_on_day_3):
    assert found(death_on_day_3, "Mira died")
    assert found(death_on_day_3, "Di died") == []


def test_a_stage_is_no_cause_of_death(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Wren")
    for amount in ("900", "200"):
        table.do(Hit(table.who(), amount))
    assert ("Cause", "Radiation") in table.badge("Wren")["record"].certificate


def test_a_sickness_that_never_set_in_is_no_cause_of_death(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Mira"], numbers={"damage": 12}))
    ground_zero.expose("Mira", "lethal", 1, save=[20], creep=[1] * 9, incubation=[1] * 9)
    ground_zero.sicken("Mira", "mild", after=9 * DAY)
    ground_zero.do(Wait(DAY))
    assert ("Cause", "Radiation") in ground_zero.badge("Mira")["record"].certificate


def test_a_crowd_is_not_spelled_out_when_a_hero_is_left_out(ground_zero):
    ground_zero.add_crowd("Drover", 9)
    resting = tuple(key for name, key in ground_zero.ids.items() if name != "Mira")
    ground_zero.do(Spend((Group(resting, 8 * HOUR, rest="night"),)))
    assert ground_zero.shown("#journal h3")[0] == "Behzed and Drover × 9: 8 hours of rest"


def found(table, query):
    page = soup_of(table.client.get(table.url("journal"), {"q": query}))
    return [" ".join(entry.text.split()) for entry in page.select(".entry h3, .why, .hit")]


def test_a_search_for_a_day_finds_what_happened_on_it(ground_zero):
    ground_zero.expose("Mira", "mild", 12)
    ground_zero.do(Wait(DAY))
    ground_zero.expose("Mira", "mild", 3)
    ground_zero.do(Wait(20 * DAY))
    ground_zero.expose("Mira", "mild", 4)
    assert found(ground_zero, "Day 2") == [
        "Wait 20 days",
        "3 rounds at Mild",
        "Wait 1 day",
        "It ends on Day 2, 00:01.",
    ]
    assert found(ground_zero, "day 22 rounds")[0] == "4 rounds at Mild"


def test_a_hit_shows_why_it_matched(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("The Pit", "mild", centre=(0, 0), radius=50)
    ground_zero.place((0, 0))
    ground_zero.sicken("Mira", "low", after=1)
    ground_zero.do(Wait(5))
    assert found(ground_zero, "wait pit") == ["Wait 5 rounds", "Found by “The Pit”."]
    assert found(ground_zero, "fever")[1] == "Found by “rad fever”."
    assert found(ground_zero, "fell sick")[1] == "Found by “fell sick”."
    assert found(ground_zero, "sets in")[-1].startswith("Mira Low sickness sets in")
