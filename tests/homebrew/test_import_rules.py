import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from openpyxl import load_workbook

from campaigns import models
from campaigns.core.forms.editor_tables import Draft
from campaigns.core.scene import rules_at
from campaigns.homebrew.rulesets.editor import RulesetForm
from rules.gear import Gear
from rules.homebrew.exporting import to_json, to_markdown, to_xlsx
from rules.homebrew.library import built_in, built_in_gear, built_in_spells, read_ruleset
from rules.importing.rulesets.reading import read_tables
from rules.ruleset import (
    GRADES,
    CreepStage,
    DamageBand,
    Injury,
    Level,
    Mutation,
    Ruleset,
    Severity,
)
from rules.spells.spell import Spell
from tests.server import finished
from tests.strategies import GRID_KEYS

pytestmark = pytest.mark.database
FIFTH = built_in("d20-modern-5e")
SPELLS = [spell for _, spell in built_in_spells().values()]
GEAR = [item for mechanic, item in built_in_gear().values() if mechanic == "exhaustion"]
EXPOSURE = "Zone,1 round,1 hour\nPit,-,Low\n"
SICKNESS = "Severity,DC,Failure\nLow,9,2 levels\n"

awkward = st.sampled_from(
    ["none", "—", "=1+1", "a|b", "**x**", "Mild:", "<b>", "a\\", "7", "{{a b}}"]
)
letters = st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(" *_|<&\\")
names = (awkward | st.text(letters, min_size=1, max_size=12)).map(str.strip).filter(bool)
texts = st.lists(names, max_size=2).map("\n".join)
dice = st.sampled_from(["0", "3", "1d4-2", "2d6+1"])


def rising(least, most, min_size=0):
    return st.sets(st.integers(least, most), min_size=min_size, max_size=4).map(sorted)


@st.composite
def rulesets(draw):
    disease = draw(st.booleans())
    distinct = st.lists(names, min_size=1, max_size=4, unique_by=str.casefold)
    if disease:
        units = st.sampled_from([1, 10, 100, 600, 14400])
        results = dict.fromkeys(("incubation", "pass_damage", "fail_damage"), dice)
        results |= {"incubation_unit": units, "drain": st.booleans()}
    else:
        results = dict.fromkeys(
            ("pass_levels", "fail_levels", "critical_levels"), st.integers(0, 6)
        )
    results |= {"dc": st.integers(1, 60), "folk_name": names, "symptoms": texts}
    severities = tuple(
        Severity(f"s{n}", name, **draw(st.fixed_dictionaries(results)))
        for n, name in enumerate(draw(distinct))
    )
    keys = st.sampled_from([severity.key for severity in severities])
    columns = tuple(draw(rising(1, 14400, min_size=1)))
    cells = st.tuples(*[st.none() | keys] * len(columns))
    levels = tuple(
        Level(f"l{n}", name, draw(cells), draw(dice) if disease else "0", draw(st.booleans()))
        for n, name in enumerate(draw(distinct))
    )
    mechanic = "disease" if disease else "exhaustion"
    rules = Ruleset(draw(names), mechanic, columns, levels, severities, source=draw(texts))
    if disease:
        stages = (CreepStage(n, draw(names), draw(texts)) for n in draw(rising(0, 100)))
        grades = sorted(draw(st.lists(st.sampled_from(GRADES), max_size=4)), key=GRADES.index)
        mutations = (
            Mutation(name, grade, draw(texts), draw(texts), draw(st.booleans()))
            for name, grade in zip(draw(distinct), grades, strict=False)
        )
        return replace(rules, stages=tuple(stages), mutations=tuple(mutations))
    bands = tuple(DamageBand(n, draw(keys)) for n in draw(rising(0, 999)))
    injuries = tuple(Injury(n, draw(names), draw(texts)) for n in [1, *draw(rising(2, 20))])
    return replace(rules, bands=bands, injuries=injuries)


def imported(data):
    found = read_tables(data)
    form = RulesetForm(Draft(found.mechanic, found.about, found.tables), bound=True)
    rules = form.playable_rules()
    assert rules, form.problems
    return rules


def rekeyed(rules):
    key = {None: None} | {each.key: f"s{n}" for n, each in enumerate(rules.severities)}
    return replace(
        rules,
        levels=tuple(
            replace(level, key=f"l{n}", cells=tuple(key[cell] for cell in level.cells))
            for n, level in enumerate(rules.levels)
        ),
        severities=tuple(replace(each, key=key[each.key]) for each in rules.severities),
        bands=tuple(replace(band, severity=key[band.severity]) for band in rules.bands),
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(rulesets() | st.sampled_from(GRID_KEYS).map(built_in))
def test_export_then_import_gives_the_same_ruleset(rules):
    assert imported(to_json(rules, [], [])) == rules
    assert rekeyed(imported(to_markdown(rules, SPELLS, GEAR).encode())) == rekeyed(rules)
    assert rekeyed(imported(to_xlsx(rules))) == rekeyed(rules)


def test_json_carries_spells_and_gear_and_can_be_playtested():
    export = to_json(FIFTH, SPELLS, GEAR)
    found = read_tables(export)
    assert (found.spells, found.gear, read_ruleset(export)) == (SPELLS, GEAR, FIFTH)


def test_text_is_never_a_formula_or_markup():
    cell = load_workbook(io.BytesIO(to_xlsx(replace(FIFTH, name="=1+1"))))["About"]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    page = to_markdown(FIFTH, [Spell("<i>", 2, "evocation", description="<script>")], [])
    assert "#### &lt;i>\n*2nd-level evocation*" in page
    assert "<script" not in page


@pytest.fixture
def run(tmp_path, db):
    def command(text, *options):
        path, out = tmp_path / "pits.csv", io.StringIO()
        path.write_text(text, encoding="utf-8")
        call_command("import_rules", path, "--json", *options, stdout=out)
        return json.loads(out.getvalue())

    return command


def test_a_dry_run_needs_no_database(tmp_path):
    (tmp_path / "pits.csv").write_text(EXPOSURE + SICKNESS)
    done = finished(
        tmp_path, "manage", "import_rules", tmp_path / "pits.csv", "--dry-run", "--json"
    )
    assert not list(tmp_path.glob("*.sqlite3"))
    result = json.loads(done.said)
    assert (result["mechanic"], result["columns"]) == ("exhaustion", [1, 600])
    assert result["levels"][0]["cells"] == ["none", "low"]
    assert result["severities"][0]["dc"] == 9


def test_each_unreadable_cell_is_named(run):
    with pytest.raises(CommandError, match=r"(?s)1 round: “lw”.*Severity 1, DC"):
        run(EXPOSURE.replace("-", "lw") + SICKNESS.replace("9", "hard"), "--dry-run")


def test_an_exposure_table_alone_needs_a_lender(run):
    with pytest.raises(CommandError, match="--severities-from"):
        run(EXPOSURE, "--dry-run")
    assert run(EXPOSURE, "--dry-run", "--severities-from", "ground-zero")["mechanic"] == "disease"


def test_importing_again_updates_the_admins_ruleset(run, admin):
    run(EXPOSURE + SICKNESS)
    run(EXPOSURE + SICKNESS.replace("9", "11"))
    row = models.Ruleset.objects.get(built_in=None)
    assert (row.owner, rules_at(row.version_id).severities[0].dc) == (admin, 11)


def test_namesakes_keep_their_keys_and_built_ins_are_left_alone(run, admin):
    homebrew = replace(FIFTH, source="Mine")
    run(to_json(rekeyed(homebrew), [*SPELLS, Spell("Fizz")], GEAR).decode())
    run(to_json(homebrew, [Spell("Fizz", level=3)], []).decode(), "--replace")
    assert rules_at(admin.ruleset_set.get().version_id) == rekeyed(homebrew)
    assert list(admin.spell_set.values_list("name", "level")) == [("Fizz", 3)]
    assert not models.Gear.objects.filter(built_in=None).exists()


def test_an_import_is_all_or_nothing(run, admin):
    export = to_json(replace(FIFTH, name="Mine"), [Spell("Fizz")], [Gear("Pills", doses=-1)])
    with pytest.raises(CommandError, match="“Pills”, doses"):
        run(export.decode())
    assert not admin.ruleset_set.exists()
    assert not admin.spell_set.exists()


@pytest.mark.parametrize("fence", ["```csv", "```", "~~~ CSV"])
def test_a_code_fence_is_no_title(run, fence):
    assert run(f"{fence}\r\n{EXPOSURE}{SICKNESS}```\n", "--dry-run")["name"] == "Pits"
    assert read_tables(f"{fence}\n{to_json(FIFTH, [], []).decode()}```").name == FIFTH.name


def test_the_markdown_export_has_homebrewery_v3s_fields():
    page = to_markdown(FIFTH, SPELLS, GEAR)
    assert "*2nd-level evocation*\n\n**Casting Time:** :: 1 action\n**Range:** :: 60 feet\n" in page
    assert "___" not in page
    assert "- **" not in page
