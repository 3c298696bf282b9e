"""Reads an actor of Foundry VTT's dnd5e system. Its file stores few totals."""

import re

from rules.importing.characters.draft import (
    EXHAUSTION,
    FEET_IN_A_METRE,
    PROFICIENCY_ASSUMED,
    Draft,
    FoundCharacter,
    Sum,
    plain_number,
    spell_dc_and_attack,
)
from rules.importing.characters.foundry.actor import Actor, evaluate
from rules.importing.characters.foundry.armour import read_armour_class, worn_armour
from rules.importing.characters.foundry.effects import enchanted, is_exhaustion, system_of
from rules.importing.characters.foundry.traits import (
    flag_items_without_effects,
    read_advantage,
    read_exhaustion_immunity,
    read_poison,
)
from rules.importing.characters.nodes import Node


def is_foundry_document(document: Node) -> bool:
    return bool(document["type"].text) and system_of(document).is_object


def refusal_of(document: Node) -> str:
    """Returns why this Foundry document is no character that can be read, if it is not."""
    kind = document["type"].label
    system = system_of(document)
    game = document.first("_stats.systemId", "flags.exportSource.system").label
    if game not in ("", "dnd5e"):
        return f"This is from Foundry’s “{game}” system, and only dnd5e actors can be read."
    if kind in ("vehicle", "group", "encounter"):
        return f"This is a Foundry {kind}. Export each character or NPC by itself."
    if kind not in ("character", "npc"):
        return f"This is a Foundry item or other entry of the type “{kind}”, and not a character."
    has_other_saves = system.first("saves", "attributes.saves", "attributes.savingThrows").is_given
    if not game and (has_other_saves or not system["abilities.con.value"].is_given):
        return "This Foundry actor is not from the dnd5e system, the only one that can be read."
    return ""


def read_actor(document: Node) -> FoundCharacter:
    actor = Actor(document)
    draft = Draft()
    draft.give_needed("con", actor.scores.get("con"))
    draft.give_needed("save", _save(actor) if "con" in draft.values else None)
    _read_level(actor, draft)
    _read_speed(actor, draft)
    read_poison(actor, draft)
    read_advantage(actor, draft)
    _read_exhaustion(actor, draft)
    read_exhaustion_immunity(actor, draft)
    read_armour_class(actor, draft)
    _read_spellcasting(actor, draft)
    flag_items_without_effects(actor, draft)
    if actor.is_npc:
        draft.give("gms_own", True, "yes, as an NPC")
    return draft.finish(document["name"].text, "Foundry")


def _save(actor: Actor) -> Sum:
    key = "abilities.con.proficient"
    stored = actor.system[key]
    training = actor.with_effects(Sum(1 if stored.is_true else stored.number or 0), key)
    save = Sum(doubts=training.doubts).add("Con", actor.modifier("con"), even_zero=True)
    # Being proficient twice over adds nothing.
    share = 1 if actor.has_flag("dnd5e.diamondSoul") else min(1, max(0, training.total))
    if share:
        save.add("proficiency", int(actor.proficiency.whole * share))
        save.doubts += actor.proficiency.doubts
        if not actor.level.total and not actor.is_npc:
            save.doubts.append(PROFICIENCY_ASSUMED)
    save.include(actor.bonus("abilities.con.bonuses.save", "Con save bonus"))
    save.include(actor.bonus("bonuses.abilities.save", "bonus to all saves"))
    _flag_unapplied(actor, save, "Aura of Protection", "bonuses.abilities.save")
    return save


def _flag_unapplied(actor: Actor, found: Sum, name: str, *keys: str) -> None:
    """Flags a feature that has no effect, as in older compendiums, which only describe it."""
    has_feature = any(item["name"].text == name for item in actor.items_of("feat"))
    has_effect = any(change.source == name for change in actor.changes_to(*keys))
    if has_feature and not has_effect:
        found.doubts.append(f"{name} has no effect switched on in the file, so check the total.")


def _read_level(actor: Actor, draft: Draft) -> None:
    hit_dice = re.match(r"([0-9]{1,3})d[0-9]", actor.system["attributes.hp.formula"].text)
    if actor.is_npc and hit_dice:
        # The level is used for the hit points that go with Con, of which an NPC has one a die.
        draft.give_sum("level", Sum().start("hit dice", int(hit_dice[1])))
    elif actor.level.total:
        draft.give_sum("level", actor.level)
    elif not actor.is_npc:
        draft.give_needed("level", None)


def _read_speed(actor: Actor, draft: Draft) -> None:
    races = actor.items_of("race")
    chosen = [race for race in races if race["_id"].text == actor.system["details.race"].text]
    race = next(iter(chosen + races), Node())
    # The earliest versions keep a line such as “30 ft., fly 60 ft.”.
    line = re.match(r"([0-9]{1,4}) ?(ft|feet|,|$)", actor.system["attributes.speed.value"].text)
    own = actor.stored("attributes.movement.walk").text or (line[1] if line else "")
    inherited = system_of(race).first("movement.speeds.walk", "movement.walk").text
    units = actor.system["attributes.movement.units"].text
    if inherited and own in ("", "0"):
        label = race["name"].label or "race"
        formula = inherited
        units = system_of(race)["movement.units"].text or units
    else:
        label = "walking"
        formula = own
        units = units or system_of(race)["movement.units"].text
    base = evaluate(formula, actor.references)
    if base is None:
        draft.give_needed("speed", None)
        return
    if units not in ("", "ft", "m"):
        draft.doubt("speed", "The speed is not in feet or metres.")
        return
    keys = ("attributes.movement.walk", "attributes.movement.all")
    speed = actor.with_effects(Sum().start(label, base), *keys)
    if speed.total:
        speed.include(actor.bonus("attributes.movement.bonus", "speed bonus"))
    factor = actor.with_effects(Sum(1), "attributes.movement.multiplier")
    speed.multiply("effects", factor.total)
    speed.doubts += factor.doubts
    if label != "walking":
        # A speed that is typed on the sheet usually has these in it already.
        for feature in ("Unarmored Movement", "Fast Movement"):
            _flag_unapplied(actor, speed, feature, *keys, "attributes.movement.bonus")
    _flag_heavy_armour(actor, speed, race["name"].text or actor.system["details.race"].text)
    if units == "m":
        speed.steps.append(f"which is {plain_number(speed.total)} m at 1.5 m to 5 ft")
        speed.total *= FEET_IN_A_METRE
    draft.give_sum("speed", speed)


def _flag_heavy_armour(actor: Actor, speed: Sum, race: str) -> None:
    if "dwarf" in race.lower() or actor.has_flag("dnd5e.ignoreArmorSpeedReduction"):
        return
    for armour in worn_armour(actor):
        needed = enchanted(armour, "strength").whole or 0
        if "str" in actor.scores and actor.scores["str"].whole < needed:
            speed.doubts.append(
                f"{armour['name'].label} needs Strength {needed}, so it may cost 10 feet more."
            )


def _read_exhaustion(actor: Actor, draft: Draft) -> None:
    level = actor.system.first("attributes.exhaustion.value", "attributes.exhaustion")
    for effect in actor.document["effects"].members:
        # From dnd5e 3 the effect holds the level, and the attribute only follows it.
        held = effect.first("flags.dnd5e.exhaustionLevel", "system.level")
        if not is_exhaustion(effect) or effect["disabled"].is_true:
            continue
        if held.is_given:
            level = held
        elif not level.whole:
            draft.doubt(EXHAUSTION, "The actor has an exhaustion effect that gives no level.")
    if level.is_given and level.whole is None:
        draft.doubt(EXHAUSTION, "The level of exhaustion is not a whole number.")
    else:
        draft.give(EXHAUSTION, level.whole or 0)


def _read_spellcasting(actor: Actor, draft: Draft) -> None:
    casting = [system_of(item)["spellcasting"] for item in actor.items_of("class", "subclass")]
    abilities = [c["ability"].text for c in casting if c["progression"].text not in ("", "none")]
    # The sheet names an ability even for those who cast nothing.
    if not abilities and not actor.items_of("spell"):
        return
    ability = actor.system["attributes.spellcasting"].text
    if any(abilities) and ability not in abilities:
        ability = next(filter(None, abilities))
    if ability not in actor.scores:
        return
    dc, attack = spell_dc_and_attack(ability, actor.modifier(ability), actor.proficiency.whole)
    draft.give_sum("spell_dc", dc.include(actor.bonus("bonuses.spell.dc", "DC bonus")))
    ranged = actor.bonus("bonuses.rsak.attack", "spell attack bonus")
    if actor.bonus("bonuses.msak.attack", "spell attack bonus").total != ranged.total:
        attack.doubts.append("Melee spell attacks have another bonus, and this is the ranged one.")
    draft.give_sum("spell_attack", attack.include(ranged))
