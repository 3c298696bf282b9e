"""The editor on a dose ruleset."""

import pytest
from django.urls import reverse

from campaigns.homebrew.rulesets.services import create_ruleset
from campaigns.models import Ruleset
from rules.actions.time import Wait
from tests.dose_rules import STYLED
from tests.homebrew.admin.editor_page import Controls, EditorPage, admin_url
from tests.strategies import DOSE_KEYS, RULES
from tests.table import Table, text_of


@pytest.fixture
def blank(client):
    client.post(reverse("admin:campaigns_ruleset_start", args=["saves"]))
    return EditorPage(client, Ruleset.objects.get(built_in=None))


def test_there_are_blank_shapes_with_and_without_a_save(client):
    page = text_of(client.get(admin_url("add")))
    assert "A save every so often" in page
    assert "Rads that add up" in page
    started = client.post(reverse("admin:campaigns_ruleset_start", args=["rates"]), follow=True)
    assert "After every full minute: gain 1d6 rads." in text_of(started)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "sentence"),
    [
        ("under", "Every hour: roll Endurance or under, or gain 1 level."),
        ("wild", "Every hour: Vigor roll against 4, or gain 1 Fatigue."),
        ("pool", "Every hour: Strength roll for at least 1 six, or gain 1 level."),
    ],
)
def test_each_style_has_a_blank_that_reads_back_in_its_terms(client, shape, sentence):
    started = client.post(reverse("admin:campaigns_ruleset_start", args=[shape]), follow=True)
    assert sentence in text_of(started)


def level(name, every, dc, gain):
    typed = {"name": name, "every": every, "dc": dc, "gain": gain}
    return {f"levels-1-{field}": text for field, text in typed.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "typed", "sentence"),
    [
        (
            "saves",
            {"save_name": "Endurance", "save_dice": "2d6", "counter": "strain"}
            | level("Leak", "10 minutes", 8, 1),
            "Every 10 minutes: Endurance roll against 8, or gain 1 strain.",
        ),
        (
            "under",
            {"save_name": "Stamina", "counter": "wounds"} | level("Core", "minute", 20, "1d4"),
            "Every minute: roll Stamina − 20 or under, or gain 1d4 wounds.",
        ),
        (
            "wild",
            level("High", "minute", 4, 1),
            "Every minute: Vigor roll against 4, or gain 1 Fatigue.",
        ),
        (
            "pool",
            {"counter": "rot"},
            "Every hour: Strength roll for at least 1 six, or gain 1 rot.",
        ),
    ],
)
def test_the_manuals_examples_read_back_as_it_says(client, shape, typed, sentence):
    client.post(reverse("admin:campaigns_ruleset_start", args=[shape]))
    page = EditorPage(client, Ruleset.objects.get(built_in=None))
    if "levels-1-name" in typed:
        page.press("add levels")
    page.save(typed)
    assert "Saved as version 2" in page.text
    assert sentence in page.text
    assert sentence in client.get("/guide/other-games/").text


def test_a_penalty_of_nothing_is_still_a_save(blank):
    blank.press("add levels")
    typed = {"name": "Crater", "every": "round", "gain": "1", "dc": "0"}
    typed = {f"levels-1-{name}": text for name, text in typed.items()}
    blank.save(typed | {"save_style": "under", "save_dice": "d%"})
    rules = blank.rules
    assert (rules.save_dice, rules.levels[1].dc, rules.levels[1].tick) == ("1d100", 0, "start")
    assert "roll Con − 10 or under" in blank.text


@pytest.mark.slow
@pytest.mark.parametrize("key", [*DOSE_KEYS, *STYLED])
def test_saving_an_untouched_ruleset_changes_nothing(client, admin, key):
    page = EditorPage(client, create_ruleset((RULES | STYLED)[key], admin))
    page.save()
    assert "Nothing had changed" in page.text


def test_a_level_is_read_back_as_it_is_typed_and_then_saved(blank):
    typed = {
        "counter": "rads",
        "levels-0-every": "minute",
        "levels-0-dc": 15,
        "levels-0-gain": "1d4",
    }
    blank.press("check", typed)
    assert "Every minute: Con save DC 15, or gain 1d4 rads." in blank.text
    assert "A percentage is the chance of death" in blank.text
    blank.press("add stages")
    rare = {"stages-2-share": "50%", "stages-2-save": "−2", "recovery_every": "each rest"}
    blank.save({"stages-2-name": "Worse", "stages-2-at": "1,200", "recovery_amount": 2} | rare)
    rules = blank.rules
    assert (rules.levels[0].every, rules.levels[0].dc, rules.rest_recovers) == (10, 15, 2)
    assert (rules.stages[2].at, rules.stages[2].share, rules.stages[2].save) == (1200, 0.5, -2)


def test_an_instant_dose_hit_points_and_poison_are_read_back_and_saved(blank):
    blank.press("check", {"levels-0-first": "2D rads", "levels-0-hit_points": 4})
    assert "At once: gain 2d6 levels. Every hour:" in blank.text
    assert "the first save costs 4 hit points." in blank.text
    blank.save({"is_poison": "on", "stages-0-hurts": "on", "stages-0-reminder": "Cough."})
    rules = blank.rules
    assert (rules.read_dice(rules.levels[0].first).high, rules.levels[0].hit_points) == (12, 4)
    assert (rules.is_poison, rules.stages[0].hurts, rules.stages[0].reminder) == (
        True,
        True,
        "Cough.",
    )


@pytest.mark.parametrize(("dc", "tick"), [("", "end"), ("12", "start")])
def test_a_new_level_with_no_save_charges_only_full_intervals(blank, dc, tick):
    blank.press("add levels")
    typed = {"name": "Crater", "every": "twice daily", "gain": "(1d4+1)x10", "dc": dc}
    blank.save({f"levels-1-{name}": text for name, text in typed.items()})
    assert (blank.rules.levels[1].every, blank.rules.levels[1].tick) == (7200, tick)


@pytest.mark.parametrize(
    ("typed", "field", "cause"),
    [
        ({"levels-0-every": "0"}, "levels-0-every", "at least 1 round"),
        ({"levels-0-every": "2 years"}, "levels-0-every", "at most 1 year"),
        ({"levels-0-every": "1-2 hours"}, "levels-0-every", "not a length of time"),
        ({"levels-0-dc": "", "levels-0-bad_miss": "5"}, "levels-0-bad_miss", "no save to miss"),
        ({"levels-0-bad_gain": "2"}, "levels-0-bad_gain", "by how much"),
        ({"levels-0-gain": "2cd"}, "levels-0-gain", "not a number or dice"),
        ({"levels-0-first": "lots"}, "levels-0-first", "not a number or dice"),
        ({"levels-0-dc": "", "levels-0-hit_points": "5"}, "levels-0-hit_points", "no save to cost"),
        ({"stages-1-at": "0"}, "stages-1-at", "dead from the start"),
        ({"stages-0-speed": "1.5/2"}, "stages-0-speed", "Give a share"),
        ({"stages-0-name": "dead"}, "stages-1-name", "Another stage"),
        ({"recovery_amount": "3"}, "recovery_every", "Say when"),
        ({"recovery_amount": "3", "recovery_every": "2"}, "recovery_every", "Give a unit"),
        ({"levels-0-every": "3 seconds"}, "levels-0-every", "rounds of 6 seconds"),
        ({"stages-0-at": ""}, "stages-0-at", "at which it starts"),
        ({"save_dice": "2d6+1"}, "save_dice", "with nothing added"),
        ({"save_style": "pool", "naturals": "on"}, "naturals", "only when rolling over on 1d20"),
        ({"save_style": "under", "levels-0-dc": "-20"}, "levels-0-dc", "from 0 to 100"),
        ({"levels-0-dc": "0"}, "levels-0-dc", "from 1 to 60"),
        ({"dice": "d: 1, 2"}, "dice", "cannot name a die"),
    ],
)
def test_nonsense_is_refused_beside_its_field(blank, typed, field, cause):
    before = blank.rules
    blank.save(typed)
    assert (blank.invalid, blank.rules) == ({field}, before)
    assert cause in blank.text
    assert typed.items() <= blank.values.items()


def test_a_level_that_is_in_use_hands_its_count_to_its_replacement(client, admin):
    page = EditorPage(client, create_ruleset(RULES["fixed"], admin))
    table = Table(admin, page.ruleset)
    table.add("Ada")
    table.expose("Ada", "high", 1)
    page.press("remove levels-1")
    page.save({"replace:levels:high": "low"})
    table.do(Wait(1))
    assert table["Ada"].counts == {"low": 1}


def test_what_a_document_lacks_is_marked(client):
    page = client.post(admin_url("import"), {"text": "Radiation level,Fort DC\nLow,13\nHigh,22\n"})
    marked = {f"levels-{row}-{field}" for row in (0, 1) for field in ("every", "gain")}
    assert Controls(page).invalid == marked
    page = client.post(admin_url("import"), {"text": "Rads,Effect\n100,Sick\n500,Death\n"})
    assert "Levels: Add a level." in " ".join(text_of(page).split())


def test_a_game_with_a_bad_miss_and_stages_is_entered_and_played(blank, admin):
    blank.press("add levels")
    blank.press("add stages")
    rows = {
        "levels-0": {"name": "Near", "every": "1 hour", "dc": 12, "gain": 1, "tick": "end"},
        "levels-1": {"name": "Inside", "every": "1 minute", "dc": 15, "gain": 1},
        "stages-0": {"name": "Slowed", "at": 2, "speed": 0.5},
        "stages-1": {"name": "Shaking", "at": 4, "speed": 0.5, "disadvantage": "on", "dead": ""},
        "stages-2": {"name": "Dead", "at": 6, "dead": "on"},
    }
    typed = {f"{row}-{name}": value for row, cells in rows.items() for name, value in cells.items()}
    typed |= {"levels-1-bad_miss": 5, "levels-1-bad_gain": 2}
    blank.save(typed | {"recovery_amount": 1, "recovery_every": "each rest"})
    sentence = "Every minute: Con save DC 15, or gain 1 level. Miss by 5 or more: gain 2 levels."
    assert sentence in blank.text
    table = Table(admin, Ruleset.objects.get(pk=blank.ruleset.pk))
    table.add("Ada")
    table.expose("Ada", "inside", 30, save=[10, 10, 20, 14])
    table.post("rest")
    assert table["Ada"].dose == 4
