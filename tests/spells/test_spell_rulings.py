"""Shields, casting times and durations, and what the Cast form warns of."""

import pytest
from msgspec import structs

from campaigns import models
from campaigns.homebrew.catalogue import services as catalogue
from campaigns.homebrew.rulesets import services
from rules.spells.spell import Spell, duration_warning
from rules.units.clock import DAY, HOUR, MINUTE
from tests.table import Table, filled_in, question_in, text_of

FIELD, BLAST = "curies-counterrad-field", "oppenheimers-scorched-earth"


def built_in(key):
    return models.Spell.objects.get(built_in=key).pk


def homebrew(table, **columns):
    row = models.Spell(**{"name": "Glimmer"} | columns)
    catalogue.save_spell(row, table.gm)
    return {"caster": table.ids["Ada"], "spell": row.pk}


@pytest.fixture
def table(fifth):
    fifth.add_map()
    fifth.place((0, 100))
    return fifth


def test_a_tick_does_not_shield_a_token_whichever_page_it_is_cast_from(table):
    table.add_zone("Pit", "lightly-irradiated", centre=(200, 100), radius=50)
    game_map, table.map = table.map, None
    cast = {"caster": table.ids["Ada"], "spell": built_in(FIELD), "who": table.who("Steven")}
    assert "Ticking Steven makes no difference" in table.preview("cast", **cast)
    assert "on Steven" not in text_of(table.post("cast", **cast))
    table.map = game_map
    table.post("walk", who=table.who("Steven"), path="200,100")
    assert table["Steven"].day.totals == {"lightly-irradiated": 3}


def test_a_tick_counts_until_both_have_tokens(fifth):
    fifth.add_map()
    fifth.place((0, 100), "Ada")
    fifth.cast(FIELD, "Ada", who=fifth.who("Steven"))
    assert fifth.scene.around.shields.cover(fifth["Steven"])
    fifth.place((200, 100), "Steven")
    assert not fifth.scene.around.shields.cover(fifth["Steven"])


def test_the_field_ends_as_a_ritual_begins(table):
    table.add_zone("Pit", "lightly-irradiated", centre=(0, 100), radius=50)
    table.cast(FIELD, "Ada")
    ritual = {"caster": table.ids["Ada"], "spell": built_in("detect-radiation"), "ritual": "on"}
    preview = table.preview("cast", **ritual)
    assert "Counterrad Field as the casting begins" in preview
    assert "Steven and Ada 10 minutes at Lightly irradiated" in preview
    table.post("cast", **ritual)
    assert table["Ada"].day.totals == {"lightly-irradiated": 100}


@pytest.mark.parametrize(
    ("casting_time", "ritual", "rounds"),
    [("1 action", "", 0), ("1 minute", "", MINUTE), ("8 hours", "", 8 * HOUR),
     ("1 minute or Ritual", "on", 11 * MINUTE), ("1 action or 8 hours", "", 0),
     ("3 rounds", "", 0)],
)  # fmt: skip
def test_a_casting_of_a_minute_or_more_takes_its_time(table, casting_time, ritual, rounds):
    table.post("cast", ritual=ritual, **homebrew(table, casting_time=casting_time, ritual=True))
    assert (table.campaign.clock, table.world.campaign.until) == (rounds, None)
    assert "casts Glimmer" in table.dashboard()


@pytest.mark.parametrize("effect", [{}, {"effect": "remove-exhaustion", "levels": 1}])
@pytest.mark.parametrize(
    ("duration", "ends"),
    [("1 minute per level", 3 * MINUTE), ("1 min./level (D)", 3 * MINUTE),
     ("10 minutes (D)", 10 * MINUTE), ("1 hour or until dispelled", HOUR),
     ("2d6 hours", 12 * HOUR), ("Concentration (up to 1 day)", DAY), ("Until dawn", None)],
)  # fmt: skip
def test_a_concentration_spell_is_always_tracked(table, duration, ends, effect, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda sides: sides - 1)
    table.post("edit", character=table.ids["Ada"], name="Ada", con=14, save=4, level=3)
    cast = homebrew(table, duration=duration, concentration=True, **effect)
    table.post("cast", who=table.who("Ada"), **cast)
    assert table.world.concentration(table.ids["Ada"]).ends == ends


def test_a_spell_that_cannot_be_timed_warns_and_runs_until_it_is_ended(table, admin, sign_in):
    fields = {"name": "Vigil", "mechanic": "exhaustion", "effect": "text", "level": 1}
    saved = sign_in(admin).post(
        "/admin/campaigns/spell/add/",
        fields | {"duration": "Until dawn", "concentration": "on"},
        follow=True,
    )
    assert "“Until dawn” is not a length of time, so Vigil runs until" in text_of(saved)
    assert not duration_warning(Spell("Bolt", duration="Instantaneous"))
    cast = homebrew(table, duration="1 minute per level", concentration=True)
    assert "sheet gives no level" in table.preview("cast", **cast)
    table.post("cast", **cast)
    table.post("clock", clock="Day 9")
    assert "Glimmer until ended" in text_of(table.post("wait", rounds=DAY))


def test_an_area_with_no_target_and_a_creature_with_no_dc_warn(table):
    ada = {"caster": table.ids["Ada"]}
    assert "hit nobody" in question_in(table.tap("cast", spell=built_in(BLAST), dc=15, **ada))
    suppress = ada | {"spell": built_in("suppress-source"), "who": table.who("Steven")}
    assert "gets no save" in table.preview("cast", **suppress)
    assert "gets no save" not in table.preview("cast", dc=12, **suppress)


def test_changing_spell_clears_the_ticks_that_an_area_made(table):
    table.add("Brick")
    aimed = {"caster": "enemy", "spell": built_in(BLAST), "at": "0,100", "who": table.who("Brick")}
    form = filled_in(table.open("cast", key="k", **aimed))
    assert form["who"] == list(table.who())
    table.place((500, 100), "Ada")
    assert filled_in(table.open("cast", **form))["who"] == list(table.who("Steven", "Brick"))
    beam = form | {"spell": built_in("rutherfords-withering-beam")}
    assert filled_in(table.open("cast", **beam))["who"] == table.ids["Brick"]


@pytest.mark.parametrize("on_map", [True, False])
def test_a_radius_round_oneself_centres_on_the_caster(table, on_map):
    table.add("Brick")
    table.place((10, 100), "Steven")
    table.place((20, 100), "Brick")
    burst = {"effect": "area", "radius": 15, "radiation": "1", "range": "Self (15-foot radius)"}
    cast, table.map = homebrew(table, **burst), table.map if on_map else None
    form = filled_in(table.open("cast", key="k", **cast))
    assert (form["who"], "at" in form) == (table.ids["Steven"], False)


def test_a_shielded_blast_still_tells_of_its_fire(table, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda sides: 2)
    table.cast(FIELD, "Ada")
    blast = {"caster": "enemy", "spell": built_in(BLAST), "dc": 15, "who": table.who("Steven")}
    assert "10 to 120 fire damage and no radiation damage" in table.preview("cast", **blast)
    told = text_of(table.post("cast", **blast))
    assert "60 fire damage and no radiation damage (30 dealt, shielded)" in told


def test_a_suppressed_source_is_named_to_the_gm_alone_and_not_listed_as_live(table):
    rod = table.add_zone("Rod", "heavily-radioactive", "source", centre=(0, 100), radius=9)
    told = text_of(table.cast("suppress-source", "Steven", source=rod))
    assert ("Rod is suppressed" in told, "In Rod" in told) == (True, False)
    assert "Rod" not in text_of(table.client.get(table.sheet_url("Steven")))


def test_a_ruleset_with_no_damage_table_says_so(fifth):
    bare = services.create_ruleset(structs.replace(fifth.scene.rules, bands=()), fifth.gm)
    table = Table(fifth.gm, bare)
    table.add("Ada")
    blast = {"caster": "enemy", "spell": built_in(BLAST), "dc": 15, "who": table.who()}
    assert "no table for radiation damage" in table.preview("hit", who=table.who(), damage=5)
    assert "no damage table" in table.preview("cast", **blast)
    assert "no damage table" in text_of(table.post("cast", **blast))
    assert "no damage table" in text_of(table.client.get(table.url("rules")))
