"""Reads a D&D Beyond character. Its file stores choices and modifiers, and no totals."""

import re

from rules.importing.characters.beyond.character import (
    ABILITY_BY_ID,
    HEAVY,
    LIGHT,
    MEDIUM,
    SHIELD,
    BeyondCharacter,
)
from rules.importing.characters.draft import (
    EXHAUSTION,
    PROFICIENCY_ASSUMED,
    Draft,
    FoundCharacter,
    Sum,
    spell_dc_and_attack,
)
from rules.importing.characters.nodes import Node

# D&D Beyond's own numbers for things.
_CON = "3"
_WALKING = "1"
_EXHAUSTED = "4"
_CONDITION_ADJUSTMENT = "1"
_DAMAGE_ADJUSTMENT = "2"
_SAVE_OVERRIDE = 38
_SAVE_BONUSES = (39, 40)
_SAVE_TRAINING = 41
_SHARE_BY_TRAINING = {1: 0, 2: 0.5, 3: 1, 4: 2}
_POISON_ADJUSTMENTS = {"6": "resistant", "22": "immune", "38": "vulnerable"}

_SAVES = ("constitution-saving-throws", "saving-throws")
_DEFENCES = {"immunity": "immune", "resistance": "resistant", "vulnerability": "vulnerable"}
_CLASSES_WITH_CON_SAVES = {"Artificer", "Barbarian", "Fighter", "Sorcerer"}

# D&D Beyond's own numbers for what can be typed under Customize.
_OVERRIDE = 1
_BONUSES = (2, 3)
_BASE_OVERRIDE = 4


def is_beyond_character(document: Node) -> bool:
    return document["stats"].is_list and document.first("modifiers", "bonusStats").is_given


def read_beyond(document: Node) -> FoundCharacter:
    character = BeyondCharacter(document)
    draft = Draft()
    draft.give_needed("con", character.scores.get("con"))
    draft.give_needed("save", _save(character) if "con" in draft.values else None)
    draft.give_needed("level", character.level if character.level.total else None)
    draft.give_needed("speed", _speed(character))
    _read_poison(character, draft)
    _read_advantage(character, draft)
    _read_exhaustion(character, draft)
    _read_armour_class(character, draft)
    _read_spellcasting(character, draft)
    return draft.finish(document["name"].text, "D&D Beyond")


def _save(character: BeyondCharacter) -> Sum:
    if (override := character.customised(_SAVE_OVERRIDE, _CON)) is not None:
        return Sum().add("the sheet’s override", override, even_zero=True)
    save = Sum().add("Con", character.modifier("con"), even_zero=True)
    share = _SHARE_BY_TRAINING.get(character.customised(_SAVE_TRAINING, _CON) or 0)
    if share is None:
        share = 1 if _is_proficient(character, save) else 0
    save.add("proficiency", int(character.proficiency * share))
    if share and not character.level.total:
        save.doubts.append(PROFICIENCY_ASSUMED)
    character.add_bonuses(save, *_SAVES)
    for type_id in _SAVE_BONUSES:
        save.add("custom bonus", character.customised(type_id, _CON) or 0)
    return save


def _is_proficient(character: BeyondCharacter, save: Sum) -> bool:
    grants = character.having("proficiency", *_SAVES)
    if not grants or any(grant.is_traced for grant in grants):
        return bool(grants)
    # The file does not say which class gives it, and only the starting class's saves count.
    hardy = [c for c in character.classes if c["definition.name"].text in _CLASSES_WITH_CON_SAVES]
    if len(character.classes) < 2 or not hardy or any(c["isStartingClass"].is_true for c in hardy):
        return True
    name = hardy[0]["definition.name"].text
    save.doubts.append(f"Proficiency is left out, because {name} is not the starting class.")
    return False


def _speed(character: BeyondCharacter) -> Sum | None:
    for custom in character.document["customSpeeds"].members:
        if custom["movementId"].text == _WALKING and custom["distance"].whole is not None:
            return Sum().start("the sheet’s override", custom["distance"].whole)
    race = character.document["race"]
    base = race["weightSpeeds.normal.walk"].whole
    if base is None:
        return None
    speed = Sum().start(race["fullName"].label or "race", base)
    character.raise_by_setters(speed, "innate-speed-walking")
    character.add_bonuses(speed, "speed", "speed-walking")
    if not character.worn(LIGHT, MEDIUM, HEAVY, SHIELD):
        character.add_bonuses(speed, "unarmored-movement")
    if "str" in character.scores and not character.having("ignore", "heavy-armor-speed-reduction"):
        for armour in character.worn(HEAVY)[:1]:
            if character.scores["str"].whole < (armour["strengthRequirement"].whole or 0):
                speed.add(f"too weak for {armour['name'].label}", -10)
    character.raise_by_setters(speed, "speed-walking")
    return speed


def _added_defences(character: BeyondCharacter, kind: str) -> set[str]:
    """Returns the ids of the defences of one kind that the player has added by hand."""
    added = character.document["customDefenseAdjustments"].members
    return {one.first("adjustmentId", "id").text for one in added if one["type"].text == kind}


def _read_poison(character: BeyondCharacter, draft: Draft) -> None:
    added = _added_defences(character, _DAMAGE_ADJUSTMENT)
    sources = {kind: "the sheet" for key, kind in _POISON_ADJUSTMENTS.items() if key in added}
    for defence, kind in _DEFENCES.items():
        for modifier in character.having(defence, "poison", "all"):
            # A bear totem's resistances are listed with no word of the rage that they need.
            if re.search(r"\b(rage|bear)\b", modifier.source.lower()):
                draft.doubt("poison", f"{modifier.source} is left out, since it needs a rage.")
            elif character.always_applies(modifier):
                sources[kind] = modifier.source
            else:
                draft.doubt("poison", modifier.left_out)
    draft.give_poison(sources)


def _read_advantage(character: BeyondCharacter, draft: Draft) -> None:
    """Reads advantage against poison or radiation, and ignores any other, such as magic."""
    grants = [
        modifier
        for modifier in character.having("advantage", *_SAVES)
        if not modifier.restriction or re.search("poison|radiation", modifier.restriction)
    ]
    for grant in grants:
        if not re.search(r"\b(while|when|if|until)\b", grant.restriction):
            draft.give_advantage(grant.source, grant.restriction)
            return
    draft.give("advantage", False)
    for grant in grants:
        draft.doubt("advantage", grant.left_out)


def _read_exhaustion(character: BeyondCharacter, draft: Draft) -> None:
    conditions = character.document["conditions"].members
    level = next((one["level"].whole for one in conditions if one["id"].text == _EXHAUSTED), 0)
    if level is None:
        draft.doubt(EXHAUSTION, "The character is exhausted, but the file gives no level.")
    else:
        draft.give(EXHAUSTION, level)
    source = "the sheet" if _EXHAUSTED in _added_defences(character, _CONDITION_ADJUSTMENT) else ""
    for modifier in character.having("immunity", EXHAUSTION):
        if character.always_applies(modifier):
            source = modifier.source
        else:
            draft.doubt("tireless", modifier.left_out)
    draft.give_exhaustion_immunity(source)


def _read_spellcasting(character: BeyondCharacter, draft: Draft) -> None:
    casters = []
    for one in sorted(character.classes, key=lambda one: -(one["level"].whole or 0)):
        for definition in (one["definition"], one["subclassDefinition"]):
            ability = ABILITY_BY_ID.get(definition["spellCastingAbilityId"].text, "")
            if ability in character.scores and not definition["canCastSpells"].is_false:
                casters.append((one["definition.name"].label, ability))
    if not casters:
        return
    name, ability = casters[0]
    dc, attack = spell_dc_and_attack(ability, character.modifier(ability), character.proficiency)
    for found, target in ((dc, "spell-save-dc"), (attack, "spell-attacks")):
        character.add_bonuses(found, target, f"{name.lower()}-{target}")
        if len({character.modifier(other) for _, other in casters}) > 1:
            found.doubts.append(f"The classes differ in this, and the {name}’s was taken.")
    draft.give_sum("spell_dc", dc)
    draft.give_sum("spell_attack", attack)


def _read_armour_class(character: BeyondCharacter, draft: Draft) -> None:
    if override := character.customised(_OVERRIDE):
        draft.give_sum("ac", Sum().start("the sheet’s override", override))
        return
    if "dex" not in character.scores:
        return
    armours = character.worn(LIGHT, MEDIUM, HEAVY)
    shields = character.worn(SHIELD)
    if armours:
        found = _armoured(character, armours)
        character.add_bonuses(found, "armored-armor-class")
    else:
        found = _unarmoured(character, has_shield=bool(shields))
        character.add_bonuses(found, "unarmored-armor-class")
    if base := character.customised(_BASE_OVERRIDE):
        found.start("the sheet’s base", base)
    for shield in shields[:1]:
        found.add(shield["name"].label or "shield", shield["armorClass"].whole or 0)
    character.add_bonuses(found, "armor-class")
    for type_id in _BONUSES:
        found.add("custom bonus", character.customised(type_id) or 0)
    if len(armours) > 1 or len(shields) > 1:
        found.doubts.append("Several armours or shields are equipped, so check the total.")
    unread = [
        *character.having("bonus", "dual-wield-armor-class"),
        *character.having("set", "minimum-base-armor", "ac-max-dex-modifier"),
        *character.having("ignore", "unarmored-dex-ac-bonus"),
    ]
    for modifier in unread:
        found.doubts.append(f"What {modifier.source} does to the armour class may be left out.")
    draft.give_sum("ac", found)


def _armoured(character: BeyondCharacter, armours: list[Node]) -> Sum:
    dex = character.modifier("dex")
    raised = [one.value for one in character.having("set", "ac-max-dex-armored-modifier")]
    dex_by_type = {LIGHT: dex, MEDIUM: min(dex, max([2, *raised])), HEAVY: 0}
    options = []
    for armour in armours:
        option = Sum().start(armour["name"].label or "armour", armour["armorClass"].whole or 10)
        options.append(option.add("Dex", dex_by_type[armour["armorTypeId"].text]))
    return max(options, key=lambda option: option.total)


def _unarmoured(character: BeyondCharacter, *, has_shield: bool) -> Sum:
    dex = character.modifier("dex")
    options = [Sum().start("base", 10).add("Dex", dex)]
    ignores_dex = bool(character.having("ignore", "unarmored-dex-ac-bonus"))
    for modifier in character.having("set", "unarmored-armor-class"):
        ability = ABILITY_BY_ID.get(modifier.entry["statId"].text, "")
        # A monk's defence, the one that uses Wisdom, is lost with a shield.
        if has_shield and ability == "wis":
            continue
        option = Sum().start("base", 10).add("Dex", 0 if ignores_dex else dex)
        options.append(option.add(modifier.source, modifier.value + character.modifier(ability)))
    return max(options, key=lambda option: option.total)
