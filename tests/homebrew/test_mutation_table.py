"""The table of mutations: as it is built in, in files, and on the Rules page."""

import io
import re
from importlib.resources import files
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse
from msgspec.structs import replace

from campaigns import models
from campaigns.core.forms.editor_tables import Draft
from campaigns.core.scene import rules_at
from campaigns.homebrew.built_ins import load_built_ins
from campaigns.homebrew.rulesets.editor import RulesetForm
from campaigns.homebrew.rulesets.services import create_ruleset, save_ruleset
from rules.actions.correction import Correct
from rules.errors import RuleError
from rules.homebrew.exporting import to_json, to_markdown, to_xlsx
from rules.homebrew.library import BUILT_IN, built_in, read_ruleset
from rules.importing.rulesets.reading import read_tables
from rules.ruleset import GRADES, Mutation, problems
from tests import archives
from tests.homebrew.test_import_rules import imported
from tests.played import scene_of
from tests.table import Table, text_of

GROUND_ZERO = built_in("ground-zero")
DISEASE = "Zone,1 round,1 hour\nPit,-,Low\n\nSeverity,DC,Incubation,Failure\nLow,9,1 hour,1d4\n\n"
FULL = tuple(
    Mutation(f"{grade} {face}", grade, "A look. " * 9 + "End.", "Will DC 15", face % 3 > 0)
    for grade in GRADES
    for face in range(100)
)


def test_stages_have_names_of_their_own_and_bring_a_grade_from_the_threshold_up():
    others = {row.name for row in (*GROUND_ZERO.levels, *GROUND_ZERO.severities)}
    assert len({stage.name for stage in GROUND_ZERO.stages} - others) == 6
    grades = [stage.grade for stage in GROUND_ZERO.stages]
    assert grades == [None, "minor", "minor", "medium", "medium", "major"]


@pytest.mark.parametrize(
    ("grade", "die", "flaws"), [("minor", 12, 8), ("medium", 10, 7), ("major", 8, 5)]
)
def test_each_built_in_grade_fits_a_real_die_and_is_mostly_flaws(grade, die, flaws):
    rows = GROUND_ZERO.mutations_of(grade)
    assert (len(rows), sum(row.flaw for row in rows)) == (die, flaws)
    assert all(row.look and re.search(r"\d", row.effect) for row in rows)


def test_no_built_in_effect_touches_a_number_that_radsite_works_out():
    effects = [row.effect for row in GROUND_ZERO.mutations]
    effects += [stage.text.partition(". ")[2] for stage in GROUND_ZERO.stages]
    ours = r"\bCon|Fortitude|Defense|[Ss]peed|Creep|\bheal|Treat Injury|[Mm]aximum|all saves"
    assert [effect for effect in effects if re.search(ours, effect)] == []


@pytest.mark.parametrize(
    ("mutations", "problem"),
    [
        ((*FULL, Mutation("Extra", "major")), "at most 100 major mutations; this has 101"),
        ((Mutation("Tail", "minor"), Mutation("tail", "major")), "Two mutations are called"),
        ((Mutation(" ", "minor"),), "All mutations need a name"),
        ((Mutation("x" * 81, "minor"),), "at most 80 characters"),
        ((Mutation("Tail", "minor", effect="x" * 1001),), "at most 1,000 characters"),
    ],
)
def test_a_table_that_cannot_be_played_is_refused(mutations, problem):
    assert problem in " ".join(problems(replace(GROUND_ZERO, mutations=mutations)))


@pytest.mark.parametrize(
    "mutations",
    [GROUND_ZERO.mutations, (), pytest.param(FULL, marks=pytest.mark.slow)],
    ids=["built-in", "none", "full"],
)
def test_every_export_brings_the_table_back(mutations):
    rules = replace(GROUND_ZERO, mutations=mutations)
    for export in (to_json(rules, [], []), to_markdown(rules, [], []), to_xlsx(rules)):
        assert imported(export) == rules


def test_markdown_gives_a_long_table_several_pages():
    pages = to_markdown(replace(GROUND_ZERO, mutations=FULL), [], []).split("\\page")
    assert max(page.count("A look. A look. End.") for page in pages) <= 20


def test_a_book_may_give_each_grade_a_table_under_its_title():
    book = DISEASE + (
        "Major mutations\nd4,Mutation,Effect\n1-3,Horns,Will DC 15\n4,Wings,Glides\n\n"
        "d6,Minor mutation,Flaw?,Effect\n1,Tail,no,Balances\n2,Boils,yes,Itches\n"
    )
    assert imported(book).mutations == (
        Mutation("Tail", "minor", effect="Balances", flaw=False),
        Mutation("Boils", "minor", effect="Itches"),
        Mutation("Horns", "major", effect="Will DC 15"),
        Mutation("Wings", "major", effect="Glides"),
    )
    notes = " ".join(read_tables(book).notes)
    assert "Skipped the mutations’ ranges" in notes
    assert "each is read as a flaw" in notes


def test_a_grade_that_is_written_once_stands_for_the_rows_below():
    rows = "Grade,Mutation,Effect\nMedium,Tail,Balances\n,Horns,Will DC 15\n,Boils,Itches\n"
    assert [row.grade for row in imported(DISEASE + rows).mutations] == ["medium"] * 3


def test_words_that_cannot_be_read_are_marked_and_stay_on_show():
    found = read_tables(DISEASE + "Grade,Mutation,Kind,Effect\nHuge,Tail,Mixed,Balances\n")
    form = RulesetForm(Draft(found.mechanic, found.about, found.tables), bound=True)
    assert form.playable_rules() is None
    assert [(problem.where, problem.message) for problem in form.problems] == [
        ("Mutation 1, Grade", "Choose minor, medium or major."),
        ("Mutation 1, Kind", "Choose flaw or gift."),
    ]
    assert "selected>Huge?" in str(form.tables["mutations"][0]["grade"])


def test_a_table_without_grades_is_skipped_with_the_cause():
    found = read_tables(DISEASE + "Mutation,Effect\nTail,Balances\n")
    assert found.tables["mutations"] == []
    assert "mutations that has no grades" in " ".join(found.notes)


def test_mutations_alone_are_refused_with_a_way_to_add_them():
    with pytest.raises(RuleError, match="export that as xlsx"):
        read_tables("Grade,Mutation,Effect\nMinor,Tail,Balances\n")


@pytest.mark.slow
def test_a_file_without_mutations_keeps_those_of_the_ruleset_that_it_replaces(admin, tmp_path):
    row = create_ruleset(replace(GROUND_ZERO, name="Pits"), admin)
    path = tmp_path / "pits.csv"

    def run(text):
        path.write_text(text)
        said = io.StringIO()
        call_command("import_rules", path, stdout=io.StringIO(), stderr=said)
        row.refresh_from_db()
        return rules_at(row.version_id), said.getvalue()

    rules, said = run(DISEASE)
    assert (len(rules.levels), rules.mutations) == (1, GROUND_ZERO.mutations)
    assert "keeps its mutations" in said
    rules, said = run(DISEASE + "Grade,Mutation,Effect\nMinor,Tail,Balances\n")
    assert [one.name for one in rules.mutations] == ["Tail"]
    assert "differs in mutations" in said


@pytest.mark.slow
def test_an_upgrade_brings_the_table_and_leaves_past_entries_as_they_were(gm):
    earlier = files("rules.homebrew") / "data/released/ground-zero.2.json"
    row = models.Ruleset.objects.get(built_in="ground-zero")
    save_ruleset(row.pk, read_ruleset(earlier.read_bytes()), None)
    table = Table(gm, "ground-zero")
    table.add("Ada", con=14)
    table.do(Correct(table.ids["Ada"], numbers={"creep": 13}))
    table.expose("Ada", "moderate", 12, save=[19])
    journal = table.shown("#journal .entry")
    assert "Low stage" in " ".join(journal)
    load_built_ins()
    assert table.scene.rules == GROUND_ZERO
    assert table.shown("#journal .entry") == journal


@pytest.mark.slow
def test_an_archive_of_the_earlier_built_in_gets_the_table(gm):
    archive = Path(__file__).parents[1] / "fixtures/0.9.0/story-campaign.zip"
    campaign = archives.imported(archive.read_bytes(), gm)
    assert scene_of(campaign).rules == GROUND_ZERO
    assert models.Ruleset.objects.count() == len(BUILT_IN)
    played = {rules_at(entry.version_id).stages[1].name for entry in campaign.entries.all()}
    assert played == {"Low"}


@pytest.mark.slow
def test_an_archive_carries_a_homebrew_table(gm, outsider):
    rules = replace(GROUND_ZERO, name="Pits", mutations=(Mutation("Tail", "major", flaw=False),))
    campaign = archives.imported(archives.exported(Table(gm, rules).campaign), outsider)
    assert (campaign.ruleset.owner, scene_of(campaign).rules) == (outsider, rules)


@pytest.mark.slow
def test_the_rules_page_numbers_each_grade_and_is_as_secret_as_the_other_tables(
    gm, player, sign_in
):
    table = Table(gm, "ground-zero")
    table.add("Ada", player=player)
    address = reverse("rules", args=[table.campaign.pk])
    page = text_of(sign_in(player).get(address))
    assert re.search(r"Medium mutations d10 ?Mutation ?Look and effect 1 ?Flash Shadow", page)
    effect = re.escape(GROUND_ZERO.stages[3].text)
    assert re.search(rf"Twisted ?From 3× the threshold ?{effect} ?Brings a medium mutation", page)
    table.configure(hidden=True)
    assert "Flash Shadow" not in text_of(sign_in(player).get(address))
    assert "Little Dawn (gift)" in text_of(sign_in(gm).get(address))
