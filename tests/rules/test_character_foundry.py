import json

import pytest

from rules.importing.characters.foundry.actor import evaluate
from rules.importing.characters.reading import read_characters
from tests.character_files import as_file, effect, foundry, foundry_actor, foundry_item, read_one

SAVES, WALK = "bonuses.abilities.save", "attributes.movement.walk"


def read(*items, **actor):
    return read_one(foundry_actor(*items, **actor))


def test_a_human_fighter():
    [found] = read_characters(foundry())
    assert (found.name, found.source, found.doubts) == ("Odo Flint", "Foundry", {})
    assert found.values == {
        "con": 14,
        "save": 4,
        "level": 3,
        "speed": 30,
        "poison": "normal",
        "advantage": False,
        "exhaustion": 0,
        "tireless": False,
        "ac": 11,
    }


def test_old_and_wrapped_actors_read_alike():
    actor = foundry_actor(effects=[effect(SAVES, "+1")])
    old = json.loads(json.dumps(actor).replace('"system"', '"data"').replace("system.", "data."))
    wrapped = [{"actor": actor}, {"name": "Export", "type": "Actor", "data": actor}, [actor]]
    assert [read_one(one) for one in (old, *wrapped)] == [read_one(actor)] * 4


def test_a_file_of_several_actors_gives_its_characters():
    cart = foundry_actor() | {"type": "vehicle"}
    file = as_file({"actors": [foundry_actor(name="A"), cart, foundry_actor(name="B")]})
    assert [found.name for found in read_characters(file)] == ["A", "B"]


def test_the_save_shows_its_working():
    aura = foundry_item("Aura of Protection", "feat", effect(SAVES, "max(1, @abilities.cha.mod)"))
    paladin = foundry_item("Paladin", "class", levels=6)
    found = read(aura, paladin, stored={"abilities.con.bonuses.save": "-1"})
    assert found.workings["level"] == "9 = Paladin 6, Fighter 3"
    assert found.workings["save"] == (
        "+8 = Con +2, proficiency +4, Con save bonus −1, Aura of Protection +3"
    )


@pytest.mark.parametrize(("flag", "save"), [("jackOfAllTrades", 2), ("diamondSoul", 4)])
def test_flags(flag, save):
    actor = foundry_actor(stored={"abilities.con.proficient": 0})
    assert read_one(actor | {"flags": {"dnd5e": {flag: True}}}).values["save"] == save


@pytest.mark.parametrize(
    ("item", "state", "save"),
    [
        ({"equipped": True}, {}, 5),
        ({"equipped": False}, {}, 4),
        ({"equipped": True}, {"disabled": True}, 4),
        ({"equipped": True}, {"transfer": False}, 4),
        ({"equipped": True}, {"type": "enchantment"}, 4),
        ({"equipped": True, "attunement": 1}, {}, 4),
        ({"equipped": True, "attunement": 2}, {}, 5),
        ({"equipped": True, "attunement": "required", "attuned": False}, {}, 4),
        ({"equipped": True, "attunement": "required", "attuned": True}, {}, 5),
    ],
)
def test_when_an_items_effect_counts(item, state, save):
    cloak = foundry_item("Cloak", "equipment", effect(SAVES, "+1", **state), **item)
    assert read(cloak).values["save"] == save


@pytest.mark.parametrize(
    ("equipped", "disabled", "save"), [(True, False, 5), (True, True, 4), (False, False, 4)]
)
def test_an_effect_that_was_copied_to_the_actor_counts_once(equipped, disabled, save):
    cloak = foundry_item("Cloak", "equipment", effect(SAVES, "1"), equipped=equipped)
    copy = effect(SAVES, "1", origin="Actor.abc.Item.Cloak", transfer=False, disabled=disabled)
    assert read(cloak, effects=[copy]).values["save"] == save


@pytest.mark.parametrize(
    ("changes", "con"),
    [([(4, 19)], 19), ([(4, 12)], 14), ([(5, 8)], 8), ([(3, 9)], 9), ([(2, 1), (1, 2)], 29)],
)
def test_modes_apply_in_foundrys_order(changes, con):
    effects = [effect("abilities.con.value", value, mode) for mode, value in changes]
    assert read(effects=effects).values["con"] == con


@pytest.mark.parametrize(
    "bonus",
    [
        effect(SAVES, "+1d4"),
        effect(SAVES, "@flags.luck"),
        effect(SAVES, "2", mode=0),
        effect(SAVES, "2", duration={"rounds": 10}),
    ],
)
def test_what_is_not_a_fixed_and_lasting_bonus_is_flagged(bonus):
    found = read(effects=[bonus])
    assert found.values["save"] == 4
    assert "Charm is left out" in found.doubts["save"]


def test_a_feature_with_no_effect_is_flagged():
    assert "Aura" in read(foundry_item("Aura of Protection", "feat")).doubts["save"]


def test_the_shapes_of_dnd5e_6():
    change = {"key": "system.rolls.ability.save.bonus", "type": "add", "value": 2}
    tired = {"statuses": ["exhaustion"], "system": {"level": 3}}
    values = read(
        effects=[{"name": "Luck", "system": {"changes": [change], "conditions": "{}"}}, tired],
        stored={
            "attributes.movement.speeds.walk": "35",
            "attributes.ac": {"calcs": ["unarmored", "armored", "unarmoredBarb"]},
        },
    ).values
    assert [values[key] for key in ("save", "speed", "ac", "exhaustion")] == [6, 35, 13, 3]


@pytest.mark.parametrize(
    ("stored", "speed"),
    [
        ({WALK: 40}, 40),
        ({WALK: 7.5, "attributes.movement.units": "m"}, 25),
        ({"attributes.speed.value": "20 ft., fly 50 ft."}, 20),
        ({"attributes.movement.bonus": "5"}, 35),
    ],
)
def test_the_actors_own_speed_overrides_the_races(stored, speed):
    assert read(stored=stored).values["speed"] == speed


@pytest.mark.parametrize(("level", "speed"), [(1, 30), (5, 40), (6, 45)])
def test_a_bonus_that_scales_with_a_class(level, speed):
    scale = {"identifier": "unarmored-movement", "scale": {"2": {"value": 10}, "6": {"value": 15}}}
    advancement = [{"type": "ScaleValue", "configuration": scale}]
    monk = foundry_item("Monk", "class", levels=level, advancement=advancement)
    feature = foundry_item("Fleet", "feat", effect(WALK, "@scale.monk.unarmored-movement"))
    assert read(monk, feature).values["speed"] == speed


def test_the_penalties_of_exhaustion_are_left_to_radsite():
    tired = effect(WALK, "0.5", 1, "Exhaustion 2", flags={"dnd5e": {"exhaustionLevel": 2}})
    found = read(effects=[tired])
    assert (found.values["speed"], found.values["exhaustion"], found.doubts) == (30, 2, {})


@pytest.mark.parametrize(
    ("stored", "change", "poison"),
    [
        ({}, "poison", "resistant"),
        ({"traits.dr.value": ["poison"]}, "-poison", "normal"),
        ({"traits.di.value": ["poison"]}, "poison", "immune"),
        ({"traits.dv.value": ["poison"]}, "fire", "vulnerable"),
        ({"traits.dv.value": ["poison"]}, "poison", "normal"),
        ({"traits.ci.value": ["poisoned"]}, "fire", "normal"),
    ],
)
def test_poison(stored, change, poison):
    found = read(stored=stored, effects=[effect("traits.dr.value", change)])
    assert found.values["poison"] == poison


@pytest.mark.parametrize(
    ("kind", "text", "advantage", "flagged"),
    [
        ("feat", "You have <b>advantage</b> on saving throws against poison.", True, False),
        ("feat", "You have Advantage on saves to end &amp;Reference[Poisoned].", True, True),
        ("feat", "You have&#160;advantage on<br>saves against poison.", True, False),
        ("feat", "While raging, you have advantage on saves against poison.", False, True),
        ("feat", "You have disadvantage on saving throws against poison.", False, False),
        (
            "feat",
            "You have advantage on saves against fear, and resistance to poison.",
            False,
            False,
        ),
        ("race", "Stouts have advantage on saving throws against poison.", False, True),
        ("consumable", "You gain advantage on saving throws against poison.", False, False),
    ],
)
def test_advantage_is_read_from_a_features_text(kind, text, advantage, flagged):
    found = read(foundry_item("Hardy", kind, description={"value": f"<p>{text}</p>"}))
    assert (found.values["advantage"], "advantage" in found.doubts) == (advantage, flagged)


@pytest.mark.parametrize(
    ("stored", "ac"),
    [
        ({"calc": "default"}, 19),
        ({"calc": "flat", "flat": 12}, 12),
        ({"calc": "natural", "flat": 12}, 14),
        ({"calc": "custom", "formula": "@attributes.ac.armor + @prof"}, 21),
        ({"value": 15}, 15),
        ({"calc": "psionic"}, None),
    ],
)
def test_armour_class(stored, ac):
    mail = {"type": {"value": "heavy"}, "armor": {"value": 16, "magicalBonus": 1}}
    shield = {"armor": {"type": "shield", "value": 2}}
    found = read(
        foundry_item("Mail", "equipment", equipped=True, **mail),
        foundry_item("Shield", "equipment", equipped=True, **shield),
        stored={"attributes.ac": stored},
    )
    assert (found.values.get("ac"), "ac" in found.doubts) == (ac, ac is None)


def test_only_a_caster_has_a_spell_dc():
    stored = {"attributes.spellcasting": "int", "bonuses.spell.dc": "1"}
    casting = {"progression": "full", "ability": "wis"}
    values = read(
        foundry_item("Druid", "class", levels=2, spellcasting=casting), stored=stored
    ).values
    assert (values["spell_dc"], values["spell_attack"]) == (13, 4)
    assert "spell_dc" not in read(stored=stored).values


def test_an_npc_goes_by_its_challenge_rating_and_hit_dice():
    stored = {"details.cr": 9, "attributes.hp.formula": "12d10 + 24", WALK: 40}
    found = read_one(foundry_actor(stored=stored) | {"type": "npc", "items": []})
    assert [found.values[key] for key in ("save", "level", "speed", "gms_own")] == [6, 12, 40, True]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("+ 1 + +2", 3),
        ("floor(@prof / 2)[half]", 1),
        ("@prof-1", 2),
        ("1d4", None),
        ("1 / 0", None),
        ("9 ** 9 ** 9", None),
        ("max()", None),
        ("open('x')", None),
        ("(" * 99 + "1", None),
    ],
)
def test_formulas(formula, value):
    assert evaluate(formula, {"prof": 3}) == value


def test_resistance_to_all_damage_covers_poison():
    by_effect = read(effects=[effect("traits.dr.value", "ALL")])
    on_the_sheet = read(stored={"traits.dr.value": ["ALL"]})
    assert by_effect.values["poison"] == on_the_sheet.values["poison"] == "resistant"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("<p>With it on, your <b>Constitution</b> score is 19.</p>", "con"),
        ("It lends a +1 bonus to AC and saving throws.", "save"),
        ("Its wearer has immunity to poison damage.", "poison"),
    ],
)
def test_what_a_worn_item_only_describes_is_flagged(text, key):
    def doubts(*effects, equipped):
        description = {"value": text}
        charm = foundry_item(
            "Charm", "equipment", *effects, equipped=equipped, description=description
        )
        return read(charm).doubts

    assert doubts(equipped=True) == {key: "Charm may change this, but has no effect in the file."}
    assert doubts(equipped=False) == doubts(effect(SAVES, "+1"), equipped=True) == {}
