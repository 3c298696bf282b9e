"""Finds which of a Foundry actor's active effects are in force, and what they change."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.errors import RuleError
from rules.importing.characters.draft import EXHAUSTION
from rules.importing.characters.nodes import LONGEST_LIST, Node

_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
"""They are in the order of their numbers, in which Foundry also applies them."""
MOVED_KEYS = {
    "abilities.con.save.roll.bonus": "abilities.con.bonuses.save",
    "rolls.ability.save.bonus": "bonuses.abilities.save",
    "rolls.attack.msak.bonus": "bonuses.msak.attack",
    "rolls.attack.rsak.bonus": "bonuses.rsak.attack",
    "attributes.movement.speeds.walk": "attributes.movement.walk",
}
"""This maps the keys of dnd5e 6 to what they were before."""
SITUATIONAL = "it applies only in some situations"
_AURA_COPY = "it is a copy of an aura, which lasts only while they stand in it"
_AURA_COPY_FLAGS = ("ActiveAuras.applied", "auraeffects.fromAura", "chris-premades.aura")
_CONDITIONS = ("system.conditions", "flags.dae.disableCondition", "flags.dae.enableCondition")


@dataclass(frozen=True)
class Change:
    key: str
    mode: str
    value: str
    source: str
    priority: float
    caveat: str
    """This says why it is no lasting part of the character, if it is not."""

    @property
    def left_out(self) -> str:
        return f"{self.source} is left out, because {self.caveat}."


def system_of(document: Node) -> Node:
    """Returns a document's `system`, which Foundry called `data` before version 10."""
    return document.first("system", "data")


def is_in_use(item: Node) -> bool:
    """Tells whether an item is equipped and attuned as it needs. A feature always is."""
    system = system_of(item)
    # Before dnd5e 3.2, 1 meant that attunement is wanting and 2 that it is done.
    needs_attuning = enchanted(item, "attunement").text in ("1", "required")
    if needs_attuning and not system["attuned"].is_true:
        return False
    return not system["equipped"].is_false


def is_exhaustion(effect: Node) -> bool:
    """Tells whether it is the condition, and not an immunity that is named after it."""
    if any("traits.ci." in entry["key"].text for entry in _entries(effect)):
        return False
    marks = [effect["_id"], effect["flags.core.statusId"], *effect["statuses"].members]
    named = _name_of(effect).lower().startswith(EXHAUSTION)
    return named or any(EXHAUSTION in mark.text.lower() for mark in marks)


def changes_in_force(actor: Node) -> list[Change]:
    changes: list[Change] = []
    for effect, item, caveat in _effects(actor):
        # Radsite applies the penalties of exhaustion itself.
        if _is_off(effect) or _is_enchantment(effect) or is_exhaustion(effect):
            continue
        if not _spares_its_owner(effect):
            source = item["name"].label or _name_of(effect) or "An effect"
            changes += [_change(entry, effect, source, caveat) for entry in _entries(effect)]
        if len(changes) > LONGEST_LIST:
            raise RuleError(f"The actor’s effects make over {LONGEST_LIST:,} changes.")
    return sorted(changes, key=lambda change: change.priority)


def enchantments_of(item: Node, key: str) -> list[Change]:
    """Returns the changes that an item's enchantments make to one of its own fields."""
    enchantments = [effect for effect in item["effects"].members if _is_enchantment(effect)]
    # An item that can enchant others holds a pattern for each enchantment that it offers.
    patterns = {
        offered["_id"].text
        for activity in (system_of(item)["activities"].members if enchantments else ())
        for offered in activity["effects"].members
    }
    changes = []
    for effect in enchantments:
        if not _is_off(effect) and effect["_id"].text not in patterns:
            source = _name_of(effect) or "An enchantment"
            caveat = "" if _is_applied(effect, item) else "Foundry has not applied it to the item"
            changes += [_change(entry, effect, source, caveat) for entry in _entries(effect)]
    return sorted((one for one in changes if one.key == key), key=lambda one: one.priority)


def enchanted(item: Node, key: str) -> Node:
    """Returns a field of an item, or what a lasting enchantment has put in its place."""
    changes = [one for one in enchantments_of(item, key) if not one.caveat]
    values = [one.value for one in changes if one.mode == "override"]
    return Node(values[-1]) if values else system_of(item)[key]


def _effects(actor: Node) -> Iterator[tuple[Node, Node, str]]:
    """Yields each effect with its item, which may be empty, and any caveat that it inherits."""
    items = actor["items"].members
    by_id = {item["_id"].text: item for item in items if item["_id"].text}
    unused = {key for key, item in by_id.items() if not is_in_use(item)}
    # Chris's Premades leaves an aura's feature bare, and gives even its owner only a copy.
    features = {key: item for key, item in by_id.items() if item["type"].text == "feat"}
    bare = {key for key, item in features.items() if not any(_transferred(item))}
    by_effect_id = {
        effect["_id"].text: item
        for item in items
        for effect in item["effects"].members
        if effect["_id"].text and not effect["transfer"].is_false
    }
    # Before dnd5e 3, an item's effect was copied to the actor, and only the copy counted.
    copied = set()
    for effect in actor["effects"].members:
        origin = effect["origin"].text.rpartition("Item.")[2].partition(".")[0]
        item = by_id.get(origin) or by_effect_id.get(effect["_id"].text) or Node()
        identity = item["_id"].text, _name_of(effect)
        is_own_aura = effect["flags.chris-premades.aura"].is_true and item["_id"].text in bare
        if _is_aura_copy(effect) and (identity in copied or not is_own_aura):
            yield effect, Node(), _AURA_COPY
            continue
        if item.is_given:
            copied.add(identity)
        if item["_id"].text not in unused:
            yield effect, item, ""
    for item in filter(is_in_use, items):
        for effect, caveat in _transferred(item):
            if (item["_id"].text, _name_of(effect)) not in copied:
                yield effect, item, caveat


def _transferred(item: Node) -> Iterator[tuple[Node, str]]:
    """Yields the effects that an item passes to its owner, each with any caveat that it inherits.

    A rider is only a pattern. An enchantment brings a copy of it, which depends on the enchantment.
    """
    riders = {rider.text for rider in item["flags.dnd5e.riders.effect"].members}
    effects = [effect for effect in item["effects"].members if effect.is_object]
    by_id = {effect["_id"].text: effect for effect in effects if effect["_id"].text}
    for effect in effects:
        # Before dnd5e 4, the rider itself had the flag.
        is_rider = effect["_id"].text in riders or effect["flags.dnd5e.rider"].is_true
        enchantment = by_id.get(effect["flags.dnd5e.dependentOn"].text, Node())
        if not (is_rider or effect["transfer"].is_false or _is_off(enchantment)):
            yield effect, _caveat(Node(), enchantment)


def _is_off(effect: Node) -> bool:
    return effect["disabled"].is_true or effect["duration.expired"].is_true


def _is_enchantment(effect: Node) -> bool:
    """Tells whether it changes its item, and not the actor."""
    return "enchantment" in (effect["type"].text, effect["flags.dnd5e.type"].text)


def _is_applied(enchantment: Node, item: Node) -> bool:
    version = Node(enchantment["_stats.systemVersion"].text.partition(".")[0]).whole or 0
    if version >= 6:
        return not enchantment["transfer"].is_false
    # Before dnd5e 6, it has to come from somewhere other than the item that holds it.
    origin = enchantment["origin"]
    return origin.is_given and not origin.text.endswith(f"Item.{item['_id'].text}")


def _is_aura_copy(effect: Node) -> bool:
    """Tells whether a module or a region gives it only while the actor stands in range."""
    flags = [effect["flags"][flag] for flag in _AURA_COPY_FLAGS]
    is_flagged = any(flag.is_given and not flag.is_false for flag in flags)
    return is_flagged or ".RegionBehavior." in effect["origin"].text


def _spares_its_owner(effect: Node) -> bool:
    """Tells whether it is an aura that works only on others."""
    if _is_aura_copy(effect):
        return False
    is_marked = effect["type"].text == "auraeffects.aura" and effect["system.applyToSelf"].is_false
    return is_marked or effect["flags.ActiveAuras.ignoreSelf"].is_true


def _name_of(effect: Node) -> str:
    return effect.first("name", "label").label


def _entries(effect: Node) -> list[Node]:
    return effect.first("system.changes", "changes").members


def _change(entry: Node, effect: Node, source: str, caveat: str) -> Change:
    key = entry["key"].text.removeprefix("system.").removeprefix("data.")
    modes = {str(number): mode for number, mode in enumerate(_MODES)}
    mode = entry["type"].text or modes.get(entry["mode"].text or "2", "custom")
    priority = entry["priority"].number
    if priority is None:
        priority = 10 * _MODES.index(mode if mode in _MODES else "add")
    value = "1" if entry["value"].is_true else entry["value"].text
    caveat = caveat or _caveat(entry, effect)
    return Change(MOVED_KEYS.get(key, key), mode, value, source, priority, caveat)


def _caveat(entry: Node, effect: Node) -> str:
    if _is_temporary(effect):
        return "it lasts only for a time"
    for conditions in (entry["conditions"], *(effect[path] for path in _CONDITIONS)):
        if conditions.members or conditions.text not in ("", "{}", "[]"):
            return SITUATIONAL
    return ""


def _is_temporary(effect: Node) -> bool:
    spans = [effect["duration"][span].number for span in ("seconds", "rounds", "turns", "value")]
    endings = [end for end in effect["flags.dae.specialDuration"].members if end.text != "None"]
    is_marked = (
        effect["flags.dnd5e.isTemporary"].is_true or "Rest" in effect["duration.expiry"].text
    )
    return is_marked or any(spans) or bool(endings or effect["statuses"].members)
