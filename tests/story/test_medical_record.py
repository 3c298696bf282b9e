import pytest

from campaigns.journal import chronicle
from rules.actions.correction import Correct
from rules.actions.health import Hit, TakeIn, Treat
from rules.actions.maps import DeleteZone
from rules.actions.time import Continue, Group, Spend, Wait
from rules.units.clock import DAY, HOUR, MINUTE
from tests.archives import exported, imported
from tests.dose_rules import dose_ruleset
from tests.fixtures.upgrading import upgrade_without_ledgers
from tests.table import Phone, Table, soup_of, text_of, values_of

pytestmark = [pytest.mark.database, pytest.mark.usefixtures("middling_dice")]


def origins(table, name):
    """Each origin's name with its times and its amount."""
    return {
        row.name: [
            *(f"{span} at {tag.text}" for tag, span in row.times),
            *filter(None, [row.amount]),
        ]
        for row in table.badge(name, undeveloped="")["record"].origins
    }


def test_exposure_is_told_zone_by_zone_and_item_by_item(fifth):
    fifth.add_map()
    pit = fifth.add_zone("Pit", "lightly-irradiated", centre=(100, 300), radius=50)
    fifth.place((100, 300), "Steven")
    fifth.do(Wait(4))
    fifth.give("luminous-watch-exhaustion", "Steven")
    fifth.do(TakeIn(fifth.who("Steven"), "Well water", "ingested", "moderately-radioactive", 2))
    fifth.do(Wait(3))
    fifth.do(DeleteZone(pit, "Pit"))
    fifth.do(Hit(fifth.who("Steven"), "4"), save=[19])
    watch = fifth["Steven"].gear[0].gear.name
    assert origins(fifth, "Steven") == {
        "Sudden doses": ["4 damage"],
        "Well water": ["2 rounds at Moderately radioactive"],
        "Pit": ["4 rounds at Lightly irradiated"],
        watch: ["1 round at Lightly radioactive"],
    }
    assert origins(fifth, "Ada") == {}
    fifth.undo()
    assert "Sudden doses" not in origins(fifth, "Steven")


def test_a_crater_counts_once_at_its_hottest_ring(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Crater", "moderate", centre=(100, 300), radius=90, spread="crater")
    ground_zero.place((100, 300))
    ground_zero.do(Wait(1))
    assert origins(ground_zero, "Mira") == {"Crater": ["1 round at Moderate"]}


@pytest.mark.parametrize("order", ["Core Rod", "Rod Core"])
def test_each_round_and_its_dose_go_to_the_innermost_of_the_worst_origins(gm, order):
    table = Table(
        gm, dose_ruleset({"Warm": {"every": 1, "gain": "1"}, "Hot": {"every": 1, "gain": "7"}})
    )
    table.add("Ada")
    table.add_map()
    table.add_zone("Yard", "warm", centre=(0, 0), radius=500)
    ends, radii = {"Core": 3, "Rod": 1}, {"Core": 50, "Rod": 5}
    for name in order.split():
        table.add_zone(name, "hot", centre=(0, 0), radius=radii[name], ends=ends[name])
    table.place((0, 0))
    table.do(Wait(5))
    assert origins(table, "Ada") == {
        "Core": ["2 rounds at Hot", "14 rads"],
        "Rod": ["1 round at Hot", "7 rads"],
        "Yard": ["2 rounds at Warm", "2 rads"],
    }
    assert table.badge("Ada")["record"].total.amount == f"{table['Ada'].dose} rads"


def test_older_entries_count_each_round_once(ground_zero):
    for rounds in (5, 3):
        ground_zero.expose("Mira", "mild", rounds)
    ground_zero.do(Wait(DAY))
    ground_zero.expose("Mira", "mild", 20)
    ground_zero.expose("Mira", "low", 1)
    with_ledgers = origins(ground_zero, "Mira")
    assert with_ledgers == {"No place recorded": ["1 round at Low", "28 rounds at Mild"]}
    upgrade_without_ledgers(ground_zero.campaign)
    assert origins(ground_zero, "Mira") == with_ledgers
    ground_zero.expose("Mira", "mild", 1)
    assert "29 rounds at Mild" in origins(ground_zero, "Mira")["No place recorded"]


def test_older_entries_count_toward_a_dose(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Ada")
    table.expose("Ada", "warm", 2 * MINUTE, dose=[2, 5])
    upgrade_without_ledgers(table.campaign)
    assert origins(table, "Ada") == {"No place recorded": ["7 rads"]}


def test_each_sickness_has_its_course(ground_zero):
    for _ in range(2):
        ground_zero.expose("Behzed", "moderate", 12, save=[2], creep=[1], incubation=[1, 1, 1])
        ground_zero.do(Wait(3 * HOUR), damage=[3])
        ground_zero.do(Wait(2 * DAY), damage=[3, 3], save=[19, 19])
    text = ground_zero.badge("Behzed")["text"]
    assert text.count("## Rad fever (Low sickness)") == 2
    assert "From Day 1, 00:01. Over after 2 days 3 h." in text
    assert "- Day 1, 00:01: Failed: 4 against DC 15 → Low sickness sets in on Day 1, 03:01" in text
    assert "Certificate" not in text


def test_exhaustion_is_one_sickness_until_it_is_rested_off(fifth):
    fifth.expose("Steven", "moderately-irradiated", 12, save=[1])
    fifth.do(Spend((Group(fifth.who(), DAY, rest="night"),)))
    assert "not yet over" in fifth.badge("Steven")["text"]
    fifth.do(Spend((Group(fifth.who(), DAY, rest="night"),)))
    assert "Over after 2 days." in fifth.badge("Steven")["text"]


def test_the_dead_have_a_certificate_until_they_are_brought_back(ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.add_zone(
        "The <Glass>", "lethal", centre=(0, 0), radius=50, ends=HOUR, revealed="level"
    )
    ground_zero.place((0, 0), "Behzed")
    ground_zero.do(Wait(9 * DAY))
    while not ground_zero["Behzed"].dead:
        ground_zero.do(Continue())
    lines = dict(ground_zero.badge("Behzed")["record"].certificate)
    assert lines["Greatest exposure"] == "The <Glass>"
    assert lines["Cause"].startswith("Radiation: ")
    assert lines["At the end"].startswith("Con 0")
    assert "The &lt;Glass&gt;" in Phone(ground_zero, "Behzed").get("badge/").text
    ground_zero.do(Correct(ground_zero.ids["Behzed"], numbers={"damage": 0}))
    assert not ground_zero.badge("Behzed")["record"].certificate


def test_a_death_by_the_gms_word_is_not_blamed_on_radiation(ground_zero):
    ground_zero.sicken("Mira", "low", after=HOUR)
    ground_zero.do(Correct(ground_zero.ids["Mira"], "A secret", dead=True))
    badge = ground_zero.badge("Mira")["record"]
    assert badge.certificate == [("Died", "Day 1, 00:00"), ("Cause", "Not given")]
    assert badge.sicknesses[0].outcome == "From Day 1, 00:00. It lasted until their death."


def test_a_hidden_badge_is_blank_until_it_is_developed(ground_zero):
    ground_zero.configure(hidden=True)
    ground_zero.expose("Behzed", "mild", 5)
    ground_zero.post("diagnose", character=ground_zero.ids["Behzed"], on=1)
    phone = Phone(ground_zero, "Behzed")
    assert "Mild" not in phone.text("badge/", undeveloped="")
    assert "text" not in ground_zero.badge("Behzed", undeveloped="")
    assert "can now read" in text_of(ground_zero.develop("Behzed"))
    assert "5 rounds at Mild" in phone.text("badge/")
    assert "Discord" not in phone.text("badge/")
    ground_zero.develop("Behzed", on="")
    assert "Not shown yet" in phone.text("badge/")


def test_an_archive_keeps_origins_chapters_notes_and_what_is_developed(ground_zero, gm):
    table = ground_zero
    table.add_map()
    table.share_map()
    table.add_zone("Pit", "mild", centre=(400, 300), radius=60, revealed="level")
    table.place((100, 300))
    table.post("chapter", text="Outward")
    table.post("note", text="Hush", kind="private")
    table.walk([(700, 300)])
    table.post("note", text="Dusk", kind="public")
    table.configure(hidden=True)
    table.develop("Behzed")
    recap, badge = table.recap(), table.badge("Behzed")["text"]
    assert "by way of Pit" in recap
    assert "**Pit** (zone)" in badge
    copy = imported(exported(table.campaign), gm)
    table.id = copy.pk
    table.configure(name="Ashfall")
    table.ids = {row.name: row.pk for row in copy.character_set.all()}
    assert (table.recap(), table.badge("Behzed")["text"]) == (recap, badge)
    assert [str(one) for one in copy.passages.all()] == ["Outward", "Hush", "Dusk"]


def test_a_badge_that_cannot_be_read_whole_says_where_it_starts(ground_zero, monkeypatch):
    monkeypatch.setattr(chronicle, "MOST_EVENTS", 1)
    ground_zero.expose("Mira", "mild", 20)
    ground_zero.expose("Mira", "mild", 3)
    assert "from Day 1, 00:02" in ground_zero.badge("Mira")["text"]
    assert origins(ground_zero, "Mira") == {"No place recorded": ["3 rounds at Mild"]}


def test_the_film_counts_a_round_once_however_many_zones_overlap(ground_zero):
    ground_zero.add_map()
    for name in ("Pit", "Pond"):
        ground_zero.add_zone(name, "mild", centre=(0, 0), radius=50)
    ground_zero.place((0, 0))
    ground_zero.do(Wait(7))
    assert [span for _, span in ground_zero.badge("Mira")["record"].total.times] == ["7 rounds"]
    assert origins(ground_zero, "Mira") == {"Pit": ["7 rounds at Mild"]}


@pytest.mark.parametrize(("damage", "greatest"), [("1", "Yard"), ("60", "Sudden doses")])
def test_a_hit_ranks_by_its_severity_among_the_zones(fifth, damage, greatest):
    fifth.do(Hit(fifth.who("Ada"), damage), save=[20])
    fifth.add_map()
    fifth.add_zone("Yard", "lightly-irradiated", centre=(0, 0), radius=50)
    fifth.place((0, 0))
    fifth.do(Wait(5))
    assert next(iter(origins(fifth, "Ada"))) == greatest


def test_a_sickness_is_over_though_other_exhaustion_remains(fifth):
    fifth.do(Correct(fifth.ids["Steven"], numbers={"other_exhaustion": 1}))
    fifth.expose("Steven", "moderately-irradiated", 12, save=[1])
    fifth.do(Treat(fifth.who("Steven"), levels=2))
    assert fifth["Steven"].exhaustion == 1
    assert "Over." in fifth.badge("Steven")["text"]
    assert "recovered." in fifth.recap()


def test_a_correction_that_sickens_and_kills_at_once_gives_no_cause(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Ada")
    table.do(Correct(table.ids["Ada"], numbers={"dose": 500}, dead=True))
    assert ("Cause", "Not given") in table.badge("Ada")["record"].certificate


def test_exhaustion_that_outlasts_a_death_is_still_the_same_sickness(fifth):
    fifth.expose("Steven", "moderately-irradiated", 12, save=[1])
    for dead in (True, False):
        fifth.do(Correct(fifth.ids["Steven"], dead=dead))
    (sickness,) = fifth.badge("Steven")["record"].sicknesses
    assert sickness.outcome.endswith("It is not yet over.")


def test_someone_who_is_brought_back_with_a_dose_is_sick(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Wren")
    table.do(Hit(table.who(), "1200"))
    table.do(Correct(table.ids["Wren"], numbers={"dose": 450}))
    (sickness,) = table.badge("Wren")["record"].sicknesses
    assert sickness.name.text == "Sick"
    assert sickness.outcome.endswith("It is not yet over.")


def test_the_name_of_an_earlier_stage_is_escaped(gm):
    stages = {"*Glow*": {"at": 10}, "Worse": {"at": 50}}
    table = Table(gm, dose_ruleset({"Warm": {"every": 1, "gain": "1"}}, stages))
    table.add("Wren")
    for amount in ("20", "40"):
        table.do(Hit(table.who(), amount))
    assert r"It began as \*Glow\*" in table.badge("Wren")["text"]


def test_a_private_reading_develops_no_more_than_it_showed(ground_zero):
    def read_in_private():
        url = f"{ground_zero.sheet_url('Behzed')}badge/?undeveloped"
        return soup_of(ground_zero.client.get(url)).select_one("#developing")

    def develop(form):
        sent = values_of(form) | {"on": 1}
        return text_of(ground_zero.client.post(form["action"], sent, follow=True))

    ground_zero.configure(hidden=True)
    stale = read_in_private()
    ground_zero.do(Wait(5))
    assert "changed since you read" in develop(stale)
    assert "Not shown yet" in Phone(ground_zero, "Behzed").text("badge/")
    assert "can now read" in develop(read_in_private())
