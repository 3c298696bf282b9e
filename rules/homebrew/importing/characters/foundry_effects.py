"""Finds which of a Foundry actor's active effects are in force, and what they change."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.errors import RuleError
from rules.homebrew.importing.characters.fields import EXHAUSTION
from rules.homebrew.importing.characters.nodes import LONGEST_LIST, Node

_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
"""In the order of their numbers, which is also the order in which Foundry applies them."""
MOVED_KEYS = {
    "abilities.con.save.roll.bonus": "abilities.con.bonuses.save",
    "rolls.ability.save.bonus": "bonuses.abilities.save",
    "rolls.attack.msak.bonus": "bonuses.msak.attack",
    "rolls.attack.rsak.bonus": "bonuses.rsak.attack",
    "attributes.movement.speeds.walk": "attributes.movement.walk",
}
"""The keys of dnd5e 6, and what they were before."""


@dataclass(frozen=True)
class Change:
    key: str
    mode: str
    value: str
    source: str
    priority: float
    caveat: str
    """Why it is no lasting part of the character, if it is not."""

    @property
    def left_out(self) -> str:
        return f"{self.source} is left out, because {self.caveat}."


def system_of(document: Node) -> Node:
    """Before version 10, Foundry called it `data`."""
    return document.first("system", "data")


def is_in_use(item: Node) -> bool:
    """Features have neither field, and so are always in use."""
    system = system_of(item)
    # Before dnd5e 3.2, 1 meant that attunement is wanting and 2 that it is done.
    needs_attuning = system["attunement"].text in ("1", "required")
    if needs_attuning and not system["attuned"].is_true:
        return False
    return not system["equipped"].is_false


def is_exhaustion(effect: Node) -> bool:
    marks = [effect["_id"], effect["flags.core.statusId"], *effect["statuses"].members]
    named = _name_of(effect).lower().startswith(EXHAUSTION)
    return named or any(EXHAUSTION in mark.text.lower() for mark in marks)


def is_enchantment(effect: Node) -> bool:
    """It changes its item, and not the actor."""
    return "enchantment" in (effect["type"].text, effect["flags.dnd5e.type"].text)


def changes_in_force(actor: Node) -> list[Change]:
    changes: list[Change] = []
    for effect, item in _effects(actor):
        is_off = effect["disabled"].is_true or effect["duration.expired"].is_true
        # Radsite applies the penalties of exhaustion itself.
        if is_off or not is_in_use(item) or is_enchantment(effect) or is_exhaustion(effect):
            continue
        entries = effect.first("system.changes", "changes").members
        changes += [_change(entry, effect, item) for entry in entries]
        if len(changes) > LONGEST_LIST:
            raise RuleError(f"The actor’s effects make over {LONGEST_LIST:,} changes.")
    return sorted(changes, key=lambda change: change.priority)


def _effects(actor: Node) -> Iterator[tuple[Node, Node]]:
    """Each effect with the item that it depends on, which is empty if there is none."""
    items = actor["items"].members
    by_id = {item["_id"].text: item for item in items if item["_id"].text}
    transferred = [
        (effect, item)
        for item in items
        for effect in item["effects"].members
        if effect.is_object and not effect["transfer"].is_false
    ]
    by_effect_id = {e["_id"].text: item for e, item in transferred if e["_id"].text}
    # Before dnd5e 3, an item's effect was copied to the actor, and only the copy counted.
    copied = set()
    for effect in actor["effects"].members:
        origin = effect["origin"].text.rpartition("Item.")[2].partition(".")[0]
        item = by_id.get(origin) or by_effect_id.get(effect["_id"].text) or Node()
        if item.is_given:
            copied.add((item["_id"].text, _name_of(effect)))
        yield effect, item
    for effect, item in transferred:
        if (item["_id"].text, _name_of(effect)) not in copied:
            yield effect, item


def _name_of(effect: Node) -> str:
    return effect.first("name", "label").label


def _change(entry: Node, effect: Node, item: Node) -> Change:
    key = entry["key"].text.removeprefix("system.").removeprefix("data.")
    modes = {str(number): mode for number, mode in enumerate(_MODES)}
    mode = entry["type"].text or modes.get(entry["mode"].text or "2", "custom")
    priority = entry["priority"].number
    if priority is None:
        priority = 10 * _MODES.index(mode if mode in _MODES else "add")
    value = "1" if entry["value"].is_true else entry["value"].text
    source = item["name"].label or _name_of(effect) or "An effect"
    return Change(MOVED_KEYS.get(key, key), mode, value, source, priority, _caveat(entry, effect))


def _caveat(entry: Node, effect: Node) -> str:
    spans = ("seconds", "rounds", "turns", "value")
    if any(effect["duration"][span].number for span in spans) or effect["statuses"].members:
        return "it lasts only for a time"
    for conditions in (entry["conditions"], effect["system.conditions"]):
        if conditions.members or conditions.text not in ("", "{}", "[]"):
            return "it applies only in some situations"
    return ""
