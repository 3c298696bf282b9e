"""Finds which of a D&D Beyond character's modifiers are in force, and where each comes from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rules.errors import RuleError
from rules.importing.characters.nodes import LONGEST_LIST, Node

_FIRST_CLASS_ONLY = re.compile(r"proficiencies|core \w+ traits", re.IGNORECASE)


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


def modifiers_in_force(character: Node) -> list[Modifier]:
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
