"""Reading a dose ruleset from a document, and from its own exports."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from campaigns.core.scene import rules_at
from campaigns.homebrew.rulesets.services import create_ruleset
from campaigns.models import Ruleset
from rules.homebrew.exporting import to_json, to_markdown, to_xlsx
from rules.homebrew.library import load_ruleset
from rules.homebrew.merging import with_stored_keys
from rules.mechanics.dose.importing.cells import effects_in, rate_in
from tests.dose_rules import STYLED
from tests.homebrew.test_import_rules import imported, names, texts
from tests.strategies import DOSE_KEYS, RULES

RATES = """Hot spots;;
Place;Dose;Notes
Cellar;1D4/hour;damp
Mill;2d6 × 10 per hour;
Vat;1,500 rads/min;
;;
Rads;Stage;Effect
under 50;Fine;-
50–999;Peaky;Coughs
1,000-2,499;Raw;Speed is halved
2,500+;Dead;
"""
SAVES = """# The Sump

| Task | DC |
|---|---|
| Climb the chute | 12 |
| Pick the lock | 15 |

| Radiation | Fortitude DC | Check every | On a failure | On a success |
|---|---|---|---|---|
| Roar | 20 | round | 1d6 | half |
| Drone | 12 | end of every six hours | 1 level | - |

| Level | Effect |
|---|---|
| 2 | −2 to saves, and disadvantage on death saves |
| 4 | You die. |
"""


@pytest.fixture
def run(tmp_path, db):
    def command(text, *options):
        path, out = tmp_path / "rules.txt", io.StringIO()
        path.write_text(text, encoding="utf-8")
        call_command("import_rules", path, "--json", *options, stdout=out, stderr=io.StringIO())
        return json.loads(out.getvalue())

    return command


def columns(rows, *fields):
    return [tuple(row[field] for field in fields) for row in rows]


@pytest.mark.parametrize("text", [RATES, RATES.replace(";", "\t").upper(), f"```csv\n{RATES}```"])
def test_rates_and_ranges(run, text):
    found = run(text, "--dry-run")
    levels = [(600, "1d4", None), (600, "2d6x10", None), (10, "1500", None)]
    assert columns(found["levels"], "every", "gain", "dc") == levels
    stages = [(50, 1, False), (1000, 0.5, False), (2500, 1, True)]
    assert columns(found["stages"], "at", "speed", "dead") == stages
    assert (found["mechanic"], found["counter"], found["missing"]) == ("dose", "rads", [])


def test_saves_among_other_tables_and_worst_first(run):
    found = run(SAVES, "--dry-run")
    levels = [("Drone", 3600, 12, "1", False), ("Roar", 1, 20, "1d6", True)]
    assert columns(found["levels"], "name", "every", "dc", "gain", "half_on_pass") == levels
    stages = [("Level 2", 2, -2, False, False), ("Dead", 4, 0, False, True)]
    assert columns(found["stages"], "name", "at", "save", "disadvantage", "dead") == stages
    assert columns(found["levels"], "tick") == [("end",), ("start",)]
    assert (found["counter"], found["save_name"]) == ("levels", "Fortitude")


@pytest.mark.parametrize(
    "text",
    [
        "Zone,Rads per 10 minutes\nYard,5\nCore,2d6\n",
        "Zone,Yard,Core\nDose,5/10 min,2d6 every ten minutes\n",
    ],
)
def test_an_interval_in_the_heading_or_a_table_on_its_side(run, text):
    levels = columns(run(text, "--dry-run")["levels"], "name", "every", "gain")
    assert levels == [("Yard", 100, "5"), ("Core", 100, "2d6")]


def test_a_dry_run_lists_what_is_missing_and_saving_is_refused(run):
    text = "Level,DC,Interval\nLow,13,1 hour\n"
    found = run(text, "--dry-run")
    assert columns(found["levels"], "dc", "every", "gain") == [(13, 600, None)]
    assert found["missing"] == ["Level 1, Gain: Give a number or dice."]
    with pytest.raises(CommandError, match="Level 1, Gain"):
        run(text)
    alone = run("Dose,Symptoms\n25%,Pale\n100%,Death\n", "--dry-run")
    assert (alone["levels"], alone["missing"]) == ([], ["Levels: Add a level."])
    assert columns(alone["stages"], "share", "dead") == [(0.25, False), (1, True)]


def test_nonsense_in_an_export_fails_even_a_dry_run(run):
    export = to_json(RULES["fixed"], [], []).decode().replace('"every": 3', '"every": 0')
    with pytest.raises(CommandError, match="Level 1, How often"):
        run(export, "--dry-run")


def test_a_dose_ruleset_has_no_severities_to_lend(run):
    with pytest.raises(CommandError, match="no severities to lend"):
        run("Zone,1 round,1 hour\nPit,-,Low\n", "--severities-from", "cepheus")


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("10 rads/second", ("60", 1)),
        ("1d6 daily", ("1d6", 14400)),
        ("2d4 a minute", ("2d4", 10)),
        ("1d6/2 per hour", ("1d6/2", 600)),
        ("1-3 rads/hour", None),
        ("0.5 rads/min", None),
        ("3 CD per round", None),
        ("2D/hour", ("2d6", 600)),
        ("1 hour of nausea per day", None),
    ],
)
def test_a_rate_is_read_exactly_or_not_at_all(cell, read):
    rate = rate_in(cell)
    assert (rate and (rate.amount.text, rate.every)) == read


def test_only_what_bears_on_radiation_is_taken_from_a_stages_words():
    assert effects_in("Disadvantage on ability checks. Saves as usual") == {"disadvantage": False}
    assert "save" not in effects_in("−2 penalty to attack rolls, but not saves")
    assert effects_in("Speed drops to 0; disadvantage on attacks and saving throws") == {
        "speed": "0",
        "disadvantage": True,
    }


@st.composite
def reworded(draw):
    rules = RULES[draw(st.sampled_from(DOSE_KEYS))]
    if draw(st.booleans()):
        return rules

    def renamed(rows, field):
        fresh = draw(
            st.lists(names, min_size=len(rows), max_size=len(rows), unique_by=str.casefold)
        )
        return tuple(
            replace(r, name=n, **{field: draw(texts)}) for r, n in zip(rows, fresh, strict=True)
        )

    levels, stages = renamed(rules.levels, "reminder"), renamed(rules.stages, "text")
    words = {"name": draw(names), "counter": draw(names), "left_to_table": draw(texts)}
    return replace(rules, levels=levels, stages=stages[: draw(st.integers(0, 5))], **words)


@example(STYLED["over"])
@example(STYLED["under"])
@example(STYLED["wild"])
@example(STYLED["pool"])
@given(reworded())
def test_all_three_exports_come_back_in(rules):
    assert imported(to_json(rules, [], [])) == rules
    for export in (to_markdown(rules, [], []), to_xlsx(rules)):
        assert with_stored_keys(imported(export), rules) == rules


@pytest.mark.parametrize(
    ("style", "heading"), [("under", "Penalty"), ("wild", "Target"), ("pool", "Sixes")]
)
def test_an_export_heads_the_levels_in_the_games_own_terms(style, heading):
    assert f"| {heading} " in to_markdown(STYLED[style], [], [])


def test_tables_that_were_saved_as_version_2_equal_the_same_tables_today():
    export = json.loads(to_json(RULES["fixed"], [], []))
    assert load_ruleset(export["ruleset"] | {"version": 2}) == RULES["fixed"]


def test_it_is_saved_known_again_and_kept_apart_from_a_namesake_with_a_grid(run, admin):
    create_ruleset(replace(RULES["ground-zero"], name="Hot spots"), admin)
    for text in (RATES, RATES, RATES.replace("1D4", "1d8")):
        run(text)
    rows = Ruleset.objects.filter(built_in=None, mechanic="dose")
    assert sorted(rules_at(row.version_id).levels[0].gain for row in rows) == ["1d4", "1d8"]


def test_thresholds_with_a_time_and_a_dc_are_not_levels(run):
    text = "Total rads,Symptoms,Onset time,DC\n100-299,Nausea,6 hours,10\n300+,Burns,1 hour,15\n"
    found = run(text, "--dry-run")
    assert (found["levels"], columns(found["stages"], "at")) == ([], [(100,), (300,)])


def test_a_rate_whose_amount_is_unclear_keeps_its_interval(run):
    found = run("Source,Rads\nLeak,2 CD/hour\nFlare,1-3 per 20 minutes\n", "--dry-run")
    assert columns(found["levels"], "every", "gain") == [(600, None), (200, None)]
    assert "Level 1, Gain: “2 CD/hour” is not a number or dice" in found["missing"][0]


def test_prose_with_commas_is_no_table(run):
    prose = "At each level, the dose and the time count\nA clock has 10 rounds, 600 to an hour\n"
    with pytest.raises(CommandError, match="no table of levels"):
        run(prose, "--dry-run")


def test_a_very_long_table_is_refused(run):
    with pytest.raises(CommandError, match="stages table has 5,000 rows"):
        run("Rads,Effect\n" + "".join(f"{n},Death\n" for n in range(5000)), "--dry-run")


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ("Zone,Rads per hour outdoors\nYard,10\nPit,300", [(600, "10"), (600, "300")]),
        ("Zone,Dose per hour (rads)\nYard,10\nPit,300", [(600, "10"), (600, "300")]),
        ("Zone,Rate\nTown,50 mSv/hour\nReactor,2 Sv/hour", [(600, "50"), (600, None)]),
        ("Zone,DC,Time to onset,Save every,Rads\nYard,10,2 days,1 hour,5", [(600, "5")]),
        ("Zone,DC,Interval,Damage,Rads gained\nYard,10,1 hour,1d6 poison,5", [(600, "5")]),
        ("Zone,Rads per round,Rads per hour\nYard,-,4\nCore,9,-", [(600, "4"), (1, "9")]),
    ],
)
def test_the_column_that_is_meant_is_read_in_one_unit(run, text, levels):
    assert columns(run(text, "--dry-run")["levels"], "every", "gain") == levels


@pytest.mark.parametrize(
    ("text", "stages"),
    [
        (
            "Exposure level,Total rads,Effect\n1,100,Sick\n2,300,DEATH (no save)",
            [(100, 0), (300, 1)],
        ),
        ("Dose,Effect\n500 mSv,Sick\n8 Sv,Collapses and dies", [(500, 0), (None, 1)]),
        (
            "Rads,Effect\nUp to 100,Nausea\nUp to 300,Burns\n301+,Death",
            [(1, 0), (101, 0), (301, 1)],
        ),
        ("Rads,Effect\n0-99,None\n100+,Near death", [(100, 0)]),
    ],
)
def test_thresholds_as_books_write_them(run, text, stages):
    assert columns(run(text, "--dry-run")["stages"], "at", "dead") == stages


def test_what_is_skipped_is_noted(run):
    text = "Zone,DC,Every,Failure,Success\nYard,10,hour,1d6,1 rad\nPit\n"
    notes = " ".join(run(text, "--dry-run")["notes"])
    assert "“1 rad” was skipped" in notes
    assert "Skipped “Pit”" in notes
