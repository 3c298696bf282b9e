"""Works out a D&D Beyond character's armour class."""

from rules.importing.characters.beyond.character import (
    ABILITY_BY_ID,
    HEAVY,
    LIGHT,
    MEDIUM,
    SHIELD,
    BeyondCharacter,
)
from rules.importing.characters.draft import Draft, Sum
from rules.importing.characters.nodes import Node

# D&D Beyond's own numbers for what can be typed under Customize.
_OVERRIDE = 1
_BONUSES = (2, 3)
_BASE_OVERRIDE = 4


def read_armour_class(character: BeyondCharacter, draft: Draft) -> None:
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
