"""Two hidden campaigns that differ only in secrets must look the same to a player."""

import re
from types import SimpleNamespace

import pytest
from django.urls import reverse

from campaigns.models import User
from rules.actions.correction import Correct
from rules.actions.health import Hit
from rules.actions.time import Group, Spend, Wait
from rules.units.clock import DAY, HOUR
from tests.table import HTMX, Phone, Table, text_of

RANDOM = re.compile(r"\b[nrf]?[0-9a-f]{16}\b|\b[0-9a-f]{32}\b|\b[A-Za-z0-9]{64}\b")


class Twin:
    """A hidden campaign, and all that its player can fetch."""

    def __init__(self, gm, ruleset, sign_in, dice):
        self.table = table = Table(gm, ruleset)
        user = User.objects.create_user(f"player-{table.id}")
        table.add("Behzed", con=14, save=2, player=user)
        table.add("Mira", con=13, save=4)
        table.configure(hidden=True, dice=dice)
        self.client, self.marks, self.screen = sign_in(user), {}, table.screen_url()

    def live_pages(self):
        sheet = self.table.sheet_url("Behzed")
        return {"sheet": sheet, "map": f"{sheet}map/", "screen": self.screen}

    def other_pages(self):
        history = reverse("history", args=self.table.who("Behzed"))
        route = f"key=k&on={self.table['Behzed'].map}&path=900,100"
        return {
            "home": "/",
            "history": history,
            "owing": "/owing/",
            "estimate": f"{self.table.sheet_url('Behzed')}map/estimate/?{route}",
            **{name: self.table.url(name) for name in ("rules", "catalogue")},
        }

    def seen(self):
        found = {name: self._get(url) for name, url in self.other_pages().items()}
        for name, url in self.live_pages().items():
            found[f"{name} poll"] = self._get(f"{url}poll/?seen={self.marks.get(name)}", HTMX)
            found[name], found[f"{name} fragment"] = self._get(url), self._get(url, HTMX)
            mark = re.search(r'data-seen="(\w+)"', self.client.get(url).text)[1]
            found[f"{name} changed"], self.marks[name] = mark != self.marks.get(name), mark
        return found

    def _get(self, url, headers=None):
        response = self.client.get(url, headers=headers)
        assert response.status_code in (200, 204)
        text = RANDOM.sub("", response.content.decode())
        return response.status_code, sorted(response.headers), text


@pytest.fixture
def twins(gm, sign_in):
    def make(ruleset, dice="app"):
        plain, secret = (Twin(gm, ruleset, sign_in, dice) for _ in range(2))

        def alike():
            seen = plain.seen()
            assert secret.seen() == seen
            return seen

        alike()
        return SimpleNamespace(plain=plain.table, secret=secret.table, alike=alike)

    return make


def answer(table, name, face):
    die = {f"die-{table.ids[name]}.save.1": face}
    assert table.post("answer", entry=table.scene.last_entry.pk, **die).status_code == 200


def test_exposure_incubation_creep_and_notes_leave_no_trace(twins):
    both = twins("ground-zero")
    plain, secret = both.plain, both.secret
    plain.do(Wait(12))
    secret.do(Spend((Group(secret.who(), 12, "moderate"),)), save=[2, 2], incubation=[6] * 6)
    assert secret["Behzed"].sickness.incubating
    assert both.alike()["sheet changed"]
    secret.do(Correct(secret.ids["Behzed"], "It is in the water", numbers={"creep": 9}))
    assert both.alike()["sheet poll"][0] == 204
    secret.post("notes", character=secret.ids["Behzed"], notes="Doomed")
    secret.post("undo", entry=secret.scene.last_entry.pk)
    assert both.alike()["sheet poll"][0] == 204
    for table in (plain, secret):
        table.do(Wait(10 * HOUR))
    both.alike()


def test_the_same_harm_from_different_causes_reads_the_same(twins):
    both = twins("ground-zero")
    both.plain.expose("Behzed", "moderate", 12, save=[2], incubation=[1, 1, 1])
    both.secret.expose("Behzed", "moderate", 12, save=[11], incubation=[1, 1, 1])
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"creep": 7}))
    for table in (both.plain, both.secret):
        table.do(Wait(DAY), damage=[5])
    sheet = both.alike()["sheet"][2]
    assert "Rad fever" in sheet
    assert "loses 3 Con" in sheet


def test_a_deadly_incubation_does_not_stop_the_clock(twins):
    both = twins("ground-zero")
    both.plain.do(Wait(1))
    both.plain.do(Wait(2 * HOUR))
    both.secret.do(Correct(both.secret.ids["Mira"], numbers={"creep": 1}))
    stay = Spend(
        (
            Group(both.secret.who("Mira"), 1, "lethal"),
            Group(both.secret.who("Behzed"), 2 * HOUR + 1),
        )
    )
    both.secret.do(stay, save=[2], creep=[3], incubation=[6])
    both.alike()


def test_a_pause_for_the_gms_dice_is_not_seen(twins):
    both = twins("d20-modern-5e", dice="gm")
    groups = (
        Group(both.secret.who("Behzed"), 50, "lightly-irradiated"),
        Group(both.secret.who("Mira"), HOUR),
    )
    both.secret.do(Spend(groups))
    assert both.secret.campaign.clock == 50
    both.alike()
    answer(both.secret, "Behzed", 19)
    both.plain.do(Wait(HOUR))
    both.alike()


def test_a_secret_roll_asks_nobody(twins):
    both = twins("d20-modern-5e", dice="players")
    both.secret.post("secret", on=1)
    both.secret.expose("Behzed", "heavily-irradiated", 50, save=[19])
    both.plain.do(Wait(50))
    both.alike()


def test_a_players_own_roll_tells_neither_dc_nor_outcome(twins):
    both = twins("ground-zero", dice="players")
    both.plain.expose("Behzed", "moderate", 10)
    both.secret.expose("Behzed", "severe", 10)
    assert "Your roll" in both.alike()["sheet"][2]
    for table in (both.plain, both.secret):
        answer(table, "Behzed", 12)
    assert (both.plain["Behzed"].sickness, both.secret["Behzed"].sickness.severity) == (
        None,
        "moderate",
    )
    assert "Fortitude save: 14" in both.alike()["sheet"][2]


def test_a_crowds_secrets_and_a_new_stage_of_creep_leave_no_trace(twins):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.add_crowd("Drover", 3, con=11, save=1)
        table.add_map()
        table.share_map()
        table.place((100, 100))
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"creep": 13}))
    both.plain.do(Wait(12))
    exposure = Spend((Group(both.secret.who(), 12, "moderate"),))
    both.secret.do(exposure, save=[2] * 5, incubation=[6] * 15)
    assert "Behzed has reached the Low stage of Creep" in both.secret.dashboard()
    assert "Drover × 3" in both.alike()["sheet"][2]


def test_the_twins_do_differ_once_diagnosed(twins):
    both = twins("ground-zero")
    both.plain.do(Wait(12))
    both.secret.expose("Behzed", "moderate", 12, save=[2], incubation=[6] * 3)
    for table in (both.plain, both.secret):
        table.post("diagnose", character=table.ids["Behzed"], on=1)
    with pytest.raises(AssertionError):
        both.alike()


def test_players_see_only_each_others_name_and_look(fifth, player, sign_in):
    fifth.do(Hit(fifth.who("Ada"), "17"), save=[2])
    fifth.post("notes", character=fifth.ids["Steven"], notes="A traitor")
    text = text_of(sign_in(player).get(fifth.sheet_url("Steven")))
    assert "Ada looks unwell" in text
    assert not re.search("17 |Moderate|traitor", text)
    assert "A traitor" in fifth.dashboard()


def test_the_gm_views_the_very_sheet_that_the_player_has(ground_zero, player, sign_in):
    ground_zero.configure(hidden=True)
    ground_zero.expose("Behzed", "high", 12, save=[2], creep=[1], incubation=[1, 1])
    url = ground_zero.sheet_url("Behzed")
    gm, own = (client.get(url, headers=HTMX) for client in (ground_zero.client, sign_in(player)))
    assert gm.content == own.content


def test_a_recap_tells_each_reader_only_what_they_may_know(ground_zero):
    ground_zero.configure(hidden=True, name="*Ash* <b>")
    ground_zero.expose("Behzed", "moderate", 12, save=[2], incubation=[1, 1, 1])
    ground_zero.do(Wait(4 * HOUR), damage=[5])

    def recap(**query):
        return ground_zero.client.get(ground_zero.url("recap"), query).context["text"]

    assert recap().startswith("# \\*Ash\\* \\<b\\>\n")
    assert "- 03:01 **Behzed**: falls ill\n" in recap()
    assert not re.search("DC|Con|Creep|Low|Moderate", recap())
    assert "loses 3 Con" in recap(reader=ground_zero.ids["Behzed"])
    assert "DC" not in recap(reader=ground_zero.ids["Behzed"])
    assert "falls ill" not in recap(end="Day 1, 03:00")
    assert recap(start="Day 2", end="Day 1") == ""


def test_hidden_zones_and_maps_leave_no_trace(twins):
    both = twins("ground-zero")
    lab = {"kind": "area", "on": 1, "shape": "100,0 440,0 440,200", "revealed": "outline"}
    for table, name, level in ((both.plain, "Pond", "mild"), (both.secret, "Dump", "low")):
        table.add_map()
        table.share_map()
        table.post("zone", name=name, level=level, **lab)
        table.post("place", who=table.who(), at="0,100")
    assert "corners" in both.alike()["map"][2]
    both.secret.post(
        "zone", name="Rod", kind="source", level="low", on=1, shape="5,100", radius="90"
    )
    assert both.alike()["map poll"][0] == 204
    for table in (both.plain, both.secret):
        table.post("walk", who=table.who(), path="600,100")
    assert both.alike()["map changed"]
    assert both.secret["Behzed"].day.totals != both.plain["Behzed"].day.totals
    both.secret.add_map()
    assert both.alike()["map poll"][0] == 204


def test_only_the_caster_learns_what_a_spell_detects(twins):
    both = twins("d20-modern-5e")
    both.secret.post("zone", name="Idol", kind="source", level="lightly-radioactive", on=1)
    both.secret.post("zones", who=both.secret.who("Mira"), zone=next(iter(both.secret.world.zones)))
    for table in (both.plain, both.secret):
        table.cast("detect-radiation", "Mira")
        table.cast("detect-radiation", "Behzed")
    assert "Senses no radiation" in both.alike()["sheet"][2]
    assert "Idol: Lightly" in text_of(both.secret.client.get(both.secret.sheet_url("Mira")))
    both.secret.cast("oppenheimers-scorched-earth", "enemy", dc=15, foe_name="Ghoul")
    assert both.alike()["sheet poll"][0] == 204


@pytest.fixture
def surveying(twins):
    """Both parties stand on a shared map, and Behzed has a counter."""

    def make(dice="app"):
        both = twins("ground-zero", dice)
        both.tables = both.plain, both.secret
        for table in both.tables:
            table.add_map()
            table.share_map()
            table.give_counter("Behzed")
            table.place((0, 100))
        both.alike()
        return both

    return make


def test_a_zone_that_no_counter_has_sensed_leaves_no_trace(surveying):
    both = surveying()
    both.secret.add_zone("Beside the path", "lethal", centre=(300, 151), radius=50, starts=7)
    both.secret.add_zone("A step beyond it", "lethal", centre=(651, 100), radius=50)
    both.secret.sicken("Mira", "high", after=DAY)
    both.secret.sicken("Behzed", "mild", after=DAY)
    assert both.alike()["screen poll"][0] == 204
    for table in both.tables:
        table.post("walk", who=table.who(), path="600,100", speed="7 ft")
    seen = both.alike()
    assert Phone(both.secret, "Behzed").drawing()["survey"]["strokes"][1:] == [
        [[0, 100], [600, 100], None, 85, False]
    ]
    assert seen["screen changed"]


def test_a_counter_tells_a_level_and_nothing_else_of_a_zone(surveying):
    both = surveying()
    both.plain.add_zone("Puddle", "high", centre=(320, 100), radius=10)
    both.secret.add_zone("Reactor", "high", "source", centre=(715, 100), radius=400)
    both.secret.add_zone("Core", "lethal", centre=(715, 100), radius=50)
    for table in both.tables:
        table.post("walk", who=table.who(), path="900,100")
    seen = both.alike()
    assert all("Just ahead" in seen[page][2] for page in ("sheet", "map", "screen"))
    for table in both.tables:
        table.press("Turn back")
    assert "warns of" in both.alike()["history"][2]


def test_the_twins_do_differ_once_a_counter_has_sensed_a_zone(surveying):
    both = surveying()
    both.secret.add_zone("Puddle", "mild", centre=(0, 100), radius=10)
    with pytest.raises(AssertionError):
        both.alike()


def test_a_reading_does_not_make_the_clock_stop_for_a_hidden_danger(surveying):
    both = surveying()
    for table, face in ((both.plain, 20), (both.secret, 2)):
        table.post("edit", character=table.ids["Behzed"], name="Behzed", con=3, save=2)
        groups = Group(table.who("Behzed"), 1, "lethal"), Group(table.who("Mira"), HOUR + 1)
        table.do(Spend(groups), save=[face], creep=[1], incubation=[6] * 3)
    assert "could kill" in both.secret.dashboard()
    assert "peaks at" in both.alike()["sheet"][2]


def test_requests_and_their_answers_tell_nothing_of_what_lies_on_the_way(surveying):
    both = surveying()
    for number, (kind, level) in enumerate((("slow", None), ("wall", None), ("area", "lethal"))):
        both.secret.add_zone(kind, level, kind, centre=(200 + 200 * number, 100), radius=90)
    answers = []
    for table in both.tables:
        phone, suit = Phone(table, "Behzed"), table.give("sealed-suit", "Behzed")
        sent = phone.propose("900,100"), phone.post("do/wear/", item=suit["item"])
        answers.append([(one.status_code, RANDOM.sub("", one.text)) for one in sent])
    assert answers[0] == answers[1]
    assert both.secret.shown(".request p") != both.plain.shown(".request p")
    seen = both.alike()
    assert "900 ft, about 3 minutes" in seen["estimate"][2]
    assert "Behzed’s route" in seen["screen"][2]
    for table in both.tables:
        table.press("Decline")
        table.press("Accept")
    assert "declined" in both.alike()["map"][2]


def test_a_walk_paused_for_the_gms_dice_shows_no_readings_and_takes_requests(surveying):
    both = surveying(dice="gm")
    both.secret.add_zone("Pit", "high", centre=(300, 100), radius=90)
    both.secret.post("walk", who=both.secret.who(), path="900,100", heedless="on")
    assert both.secret.scene.owed
    both.alike()
    for table in both.tables:
        Phone(table, "Behzed").propose("0,500")
    assert "You have asked to" in both.alike()["map"][2]


def test_a_count_leaves_no_trace_short_of_a_stage(twins):
    both = twins("wasteland-rads")
    both.plain.do(Wait(HOUR + 1))
    both.secret.expose("Behzed", "warm", HOUR + 1, dose=[3] * 61)
    assert both.secret["Behzed"].dose == 183
    assert "rads</span>" not in both.alike()["sheet"][2].lower()
    both.secret.do(Hit(both.secret.who(), "9"))
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"dose": 199}))
    assert both.alike()["sheet poll"][0] == 204
    for table in (both.plain, both.secret):
        table.post("rest")
        table.post("use", patient=table.ids["Behzed"], **table.give("chelation-drip", "Behzed"))
    assert both.secret["Behzed"].dose == 97
    both.alike()


def test_a_stage_is_felt_by_its_symptoms_whatever_the_count_and_its_cause(twins):
    both = twins("wasteland-rads")
    both.plain.do(Wait(2))
    both.plain.do(Hit(both.plain.who("Behzed"), "399"))
    both.secret.expose("Behzed", "core", 2, dose=[6, 6, 4, 4])
    sheet = both.alike()["sheet"][2]
    assert "A taste of old coins" in sheet
    assert "Queasy" not in sheet


def test_a_tick_that_could_kill_does_not_stop_the_clock(twins):
    both = twins("wasteland-rads")
    for table, dose in ((both.plain, 800), (both.secret, 985)):
        table.do(Correct(table.ids["Behzed"], numbers={"dose": dose}))
        table.expose("Behzed", "faint", 2 * HOUR, dose=[1] * 12)
    assert not both.secret.world.campaign.until
    both.alike()


def test_a_dosimeter_tells_the_count_and_nothing_of_how_it_came(twins):
    both = twins("pathfinder-1e")
    for table in (both.plain, both.secret):
        table.give("dosimeter", "Behzed")
    both.plain.expose("Behzed", "low", 3, save=[20, 20, 2])
    both.secret.do(Wait(3))
    both.secret.do(Hit(both.secret.who("Behzed"), "1"))
    assert "the dosimeter reads 1 Con drain" in both.alike()["sheet"][2]
    for table, level in ((both.plain, "low"), (both.secret, "severe")):
        table.expose("Behzed", level, 2, save=[20, 20])
    both.alike()
    both.secret.do(Hit(both.secret.who("Behzed"), "1"))
    with pytest.raises(AssertionError):
        both.alike()


def test_a_dosimeter_does_not_tell_when_a_tick_fell(twins):
    both = twins("pathfinder-1e")
    for table, saves in ((both.plain, [20] * 9 + [2]), (both.secret, [2] + [20] * 9)):
        table.give("dosimeter", "Behzed")
        table.do(Hit(table.who("Behzed"), "1"))
        table.expose("Behzed", "low", 10, save=saves)
    assert "the dosimeter reads 2 Con drain" in both.alike()["sheet"][2]
