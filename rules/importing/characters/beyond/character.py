"""Works out which of a D&D Beyond character's modifiers are in force, and what they come to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rules.errors import RuleError
from rules.importing.characters.draft import ABILITIES, Sum, modifier_of, proficiency_at
from rules.importing.characters.nodes import LONGEST_LIST, Node

_FIRST_CLASS_ONLY = re.compile(r"proficiencies|core \w+ traits", re.IGNORECASE)

ABILITY_BY_ID = {str(number): ability for number, ability in enumerate(ABILITIES, start=1)}
LIGHT = "1"
MEDIUM = "2"
HEAVY = "3"
SHIELD = "4"
USUAL_MAXIMUM = 20
_PROFICIENCY_BONUS = "1"
_ATTUNED_ITEMS = "2"
# Remarks that sit among the restrictions, and hold nothing back.
_NO_LIMIT = re.compile(r"maximum|already|do not have|conscious|incapacitated")
_NO_HEAVY_ARMOUR = re.compile(r"(n.t|not) wearing heavy")


@dataclass(frozen=True)
class Modifier:
    entry: Node
    source: str
    group: str
    """It is “race”, “class”, “background”, “feat” or “item”."""
    is_traced: bool = True
    """If this is true, the file says which feature it comes from."""

    @cached_property
    def kind(self) -> str:
        return self.entry["type"].keyword

    @cached_property
    def target(self) -> str:
        return self.entry["subType"].keyword

    @property
    def restriction(self) -> str:
        return self.entry["restriction"].text[:300].lower()

    @property
    def value(self) -> int:
        return self.entry.first("value", "fixedValue").whole or 0

    @property
    def left_out(self) -> str:
        said = self.entry["restriction"].label
        return f"What comes from {self.source} is left out, because it is limited: “{said}”."


def _modifiers_in_force(character: Node) -> list[Modifier]:
    """Returns the lasting modifiers, and so none that come from a condition."""
    modifiers = list(_of_classes(character))
    for group in ("race", "background", "feat"):
        names = _feature_names(character, group)
        for entry in character["modifiers"][group].members:
            modifiers.append(Modifier(entry, names.get(entry["componentId"].text, group), group))
    for modifier in _of_items(character):
        modifiers.append(modifier)
        if len(modifiers) > LONGEST_LIST:
            raise RuleError(f"The character has over {LONGEST_LIST:,} modifiers.")
    return modifiers


def _feature_names(character: Node, group: str) -> dict[str, str]:
    features = character["options"][group].members
    if group == "race":
        features += character["race.racialTraits"].members
    elif group == "feat":
        features += character["feats"].members
    definitions = [feature["definition"] for feature in features]
    return {one["id"].text: one["name"].label for one in definitions if one["name"].text}


def _of_classes(character: Node) -> Iterator[Modifier]:
    classes = character["classes"].members
    owners = {}
    # A feature that two classes share counts as the starting class's.
    for owner in sorted(classes, key=lambda one: one["isStartingClass"].is_true):
        features = [
            *owner["definition.classFeatures"].members,
            *owner["subclassDefinition.classFeatures"].members,
            *(feature["definition"] for feature in owner["classFeatures"].members),
        ]
        owners.update({one["id"].text: (one, owner) for one in features if one["id"].text})
    options = _feature_names(character, "class")
    for entry in character["modifiers.class"].members:
        component = entry["componentId"].text
        if component not in owners:
            yield Modifier(entry, options.get(component, "class"), "class", component in options)
            continue
        feature, owner = owners[component]
        name = feature["name"].label or "class"
        is_reached = (feature["requiredLevel"].whole or 0) <= (owner["level"].whole or 0)
        is_later_class = len(classes) > 1 and not owner["isStartingClass"].is_true
        is_save = entry["subType"].text.endswith("saving-throws")
        is_first_save = is_save and _FIRST_CLASS_ONLY.fullmatch(name)
        is_withheld = is_later_class and (entry["availableToMulticlass"].is_false or is_first_save)
        if is_reached and not is_withheld:
            yield Modifier(entry, name, "class")


def _of_items(character: Node) -> Iterator[Modifier]:
    listed: dict[str, list[Node]] = {}
    for entry in character["modifiers.item"].members:
        listed.setdefault(entry["componentId"].text, []).append(entry)
    counted = set()
    for item in character["inventory"].members:
        definition = item["definition"]
        key = definition["id"].text
        name = definition["name"].label or "an item"
        # Two of one item give its benefit once.
        if not _is_in_use(item) or (key, name) in counted:
            continue
        counted.add((key, name))
        seen = set()
        for entry in definition["grantedModifiers"].members or listed.pop(key, []):
            modifier = Modifier(entry, name, "item")
            identity = (modifier.kind, modifier.target, modifier.value, modifier.restriction)
            is_locked = entry["requiresAttunement"].is_true and not item["isAttuned"].is_true
            if identity not in seen and not is_locked:
                yield modifier
            seen.add(identity)


def _is_in_use(item: Node) -> bool:
    definition = item["definition"]
    # A potion can be equipped, but does nothing until it is drunk.
    if definition["isConsumable"].is_true or definition["filterType"].text == "Potion":
        return False
    if definition["canAttune"].is_true:
        is_worn = item["equipped"].is_true or definition["canEquip"].is_false
        return is_worn and item["isAttuned"].is_true
    return item["equipped"].is_true


class BeyondCharacter:
    def __init__(self, document: Node) -> None:
        self.document = document
        self.classes = document["classes"].members
        self.inventory = document["inventory"].members
        self.modifiers = _modifiers_in_force(document)
        self.wears_heavy_armour = bool(self.worn(HEAVY))
        self.attuned_items = sum(item["isAttuned"].is_true for item in self.inventory)
        self.level = self._level()
        self.proficiency = proficiency_at(self.level.whole) + sum(
            modifier.value for modifier in self.having("bonus", "proficiency-bonus")
        )
        self.scores: dict[str, Sum] = {}
        for stat_id, ability in ABILITY_BY_ID.items():
            if score := self._score(stat_id):
                self.scores[ability] = score

    def having(self, kind: str, *targets: str) -> list[Modifier]:
        return [one for one in self.modifiers if one.kind == kind and one.target in targets]

    def worn(self, *armour_types: str) -> list[Node]:
        """Returns the definitions of the equipped armour of those types."""
        equipped = [item["definition"] for item in self.inventory if item["equipped"].is_true]
        return [item for item in equipped if item["armorTypeId"].text in armour_types]

    def modifier(self, ability: str) -> int:
        return modifier_of(self.scores[ability].whole) if ability in self.scores else 0

    def customised(self, type_id: int, value_id: str | None = None) -> int | None:
        """Returns a number that the player typed under Customize."""
        for entry in self.document["characterValues"].members:
            if entry["typeId"].whole == type_id and value_id in (None, entry["valueId"].text):
                return entry["value"].whole
        return None

    def always_applies(self, modifier: Modifier) -> bool:
        if _NO_HEAVY_ARMOUR.search(modifier.restriction):
            return not self.wears_heavy_armour
        return not modifier.restriction or bool(_NO_LIMIT.search(modifier.restriction))

    def add_bonuses(self, found: Sum, *targets: str) -> Sum:
        for modifier in self.having("bonus", *targets):
            if dice := modifier.entry.first("dice.diceString", "die.diceString").label:
                found.doubts.append(
                    f"“{dice}” from {modifier.source} is left out, because it is rolled."
                )
            elif self.always_applies(modifier):
                found.add(modifier.source, self._amount(modifier))
            elif not _NO_HEAVY_ARMOUR.search(modifier.restriction):
                found.doubts.append(modifier.left_out)
        return found

    def _amount(self, modifier: Modifier) -> int:
        amount = modifier.value
        if ability := ABILITY_BY_ID.get(modifier.entry["statId"].text):
            amount += self.modifier(ability)
            if modifier.target == "saving-throws":
                # Aura of Protection gives at least +1.
                amount = max(amount, 1)
        bonus_types = [entry.text for entry in modifier.entry["bonusTypes"].members]
        if _PROFICIENCY_BONUS in bonus_types:
            amount += self.proficiency
        if _ATTUNED_ITEMS in bonus_types:
            amount += self.attuned_items
        return amount

    def _level(self) -> Sum:
        level = Sum()
        for one in self.classes:
            levels = one["level"].whole or 0
            level.total += levels
            level.steps.append(f"{one['definition.name'].label or 'class'} {levels}")
        return level

    def _stat(self, table: str, stat_id: str) -> int | None:
        entries = self.document[table].members
        return next((one["value"].whole for one in entries if one["id"].text == stat_id), None)

    def _score(self, stat_id: str) -> Sum | None:
        if override := self._stat("overrideStats", stat_id):
            return Sum().start("the sheet’s override", override)
        base = self._stat("stats", stat_id)
        if base is None:
            return None
        target = f"{ABILITIES[ABILITY_BY_ID[stat_id]]}-score"
        score = Sum().start("base", base)
        raisers = self.having("bonus", "ability-score-maximum")
        maximum = USUAL_MAXIMUM + sum(
            modifier.value for modifier in raisers if modifier.entry["statId"].text == stat_id
        )
        # A 2024 background's increases replace those of an older race.
        feats = self.document["background.definition.grantedFeats"].members
        ignores_race = any("ability score" in feat["name"].text.lower() for feat in feats)
        for modifier in self.having("bonus", target):
            if modifier.group == "race" and ignores_race:
                continue
            if not self.always_applies(modifier):
                score.doubts.append(modifier.left_out)
                continue
            score.add(modifier.source, modifier.value)
            if own := re.search(r"maximum (?:of|is now) ([0-9]{2})", modifier.restriction):
                maximum = max(maximum, int(own[1]))
            elif more := re.search(r"\+([0-9]) to (?:score )?maximum", modifier.restriction):
                maximum = max(maximum, USUAL_MAXIMUM + int(more[1]))
        score.lower_to("the maximum", max(maximum, base))
        score.add("other bonus", self._stat("bonusStats", stat_id) or 0)
        self.raise_by_setters(score, target)
        # These come on top of an item that sets the score.
        ceiling = max(maximum, score.whole)
        for modifier in self.having("stacking-bonus", target):
            score.add(modifier.source, modifier.value)
        score.lower_to("the maximum", ceiling)
        return score

    def raise_by_setters(self, found: Sum, *targets: str) -> None:
        """Applies what sets a least value, such as an amulet that makes Con 19."""
        for modifier in self.having("set", *targets):
            if self.always_applies(modifier):
                found.raise_to(modifier.source, modifier.value)
            else:
                found.doubts.append(modifier.left_out)
