"""Works out a Foundry actor's armour class."""

from rules.importing.characters.draft import Draft, Sum
from rules.importing.characters.foundry.actor import Actor, evaluate, not_worked_out
from rules.importing.characters.foundry.effects import (
    enchanted,
    enchantments_of,
    is_in_use,
    system_of,
)
from rules.importing.characters.nodes import Node

_UNARMOURED = {
    "unarmored": (10, ("dex",)),
    "mage": (13, ("dex",)),
    "draconic": (13, ("dex",)),
    "unarmoredMonk": (10, ("dex", "wis")),
    "unarmoredBarb": (10, ("dex", "con")),
    "unarmoredBard": (10, ("dex", "cha")),
}
"""Each of the system's calculations has a base and some abilities."""
_UNKNOWN = "The armour class uses a calculation that cannot be worked out."


def worn_armour(actor: Actor) -> list[Node]:
    return _worn(actor, "light", "medium", "heavy", "natural")


def read_armour_class(actor: Actor, draft: Draft) -> None:
    stored = actor.system["attributes.ac"]
    if not stored.is_object:
        return
    calculation = _setting(actor, "calc")
    fixed = stored["override"].whole
    if calculation == "flat":
        fixed = Node(_setting(actor, "flat")).whole
    elif not calculation and fixed is None:
        # The earliest versions store the total.
        fixed = stored["value"].whole
    if fixed is not None:
        draft.give_sum("ac", Sum().start("the sheet’s", fixed))
        return
    found = _base(actor, calculation)
    if found is None:
        draft.doubt("ac", _UNKNOWN)
        return
    for shield in _worn(actor, "shield")[:1]:
        rating = _rating(actor, shield)
        found.add(shield["name"].label or "shield", rating.total).include(_magic(actor, shield))
        found.doubts += rating.doubts
    found.include(actor.bonus("attributes.ac.bonus", "AC bonus"))
    actor.with_effects(found, "attributes.ac.value")
    found.raise_to("an effect", actor.bonus("attributes.ac.min", "least AC").total)
    _flag_what_is_left_out(actor, found)
    draft.give_sum("ac", found)


def _flag_what_is_left_out(actor: Actor, found: Sum) -> None:
    if len(worn_armour(actor)) > 1 or len(_worn(actor, "shield")) > 1:
        found.doubts.append("Several armours or shields are equipped, and the first was counted.")
    unread = [f"attributes.ac.{key}" for key in ("armor", "shield", "formulas", "override")]
    for change in actor.changes_to(*unread):
        found.doubts.append(f"What {change.source} does to the armour class is left out.")
    for change in actor.changes_to("attributes.ac.calc", "attributes.ac.calcs"):
        if change.caveat:
            found.doubts.append(change.left_out)


def _setting(actor: Actor, name: str) -> str:
    key = f"attributes.ac.{name}"
    changes = actor.lasting_changes_to(key)
    return changes[-1].value if changes else actor.system[key].text


def _base(actor: Actor, calculation: str) -> Sum | None:
    listed = [entry.text for entry in actor.system["attributes.ac.calcs"].members]
    if not listed:
        return _calculated(actor, calculation or "default")
    # From dnd5e 6 an actor has several calculations, and the best that fits is used.
    listed += [change.value for change in actor.lasting_changes_to("attributes.ac.calcs")]
    names = {"default" if name in ("armored", "unarmored", "") else name for name in listed}
    names.add(calculation or "default")
    if worn_armour(actor):
        names -= set(_UNARMOURED)
    if _worn(actor, "shield"):
        names.discard("unarmoredMonk")
    options = [_calculated(actor, name) for name in sorted(names)[: len(_UNARMOURED)]]
    known = [option for option in options if option]
    if len(known) < len(options) or actor.system["attributes.ac.formulas"].members:
        return None
    return max(known, key=lambda option: option.total, default=None)


def _calculated(actor: Actor, calculation: str) -> Sum | None:
    if calculation == "natural":
        flat = Node(_setting(actor, "flat")).whole
        return None if flat is None else Sum().start("natural armour", flat)
    if "dex" not in actor.scores:
        return None
    armour = next(iter(worn_armour(actor)), None)
    dex = _dex_in(actor, armour)
    worn = Sum().start("base", 10)
    if armour:
        worn = _rating(actor, armour).include(_magic(actor, armour))
    if calculation == "default":
        return worn.add("Dex", dex)
    if calculation == "custom":
        own = {"attributes.ac.armor": worn.total, "attributes.ac.base": worn.total}
        references = actor.references | own | {"attributes.ac.dex": dex}
        total = evaluate(_setting(actor, "formula"), references)
        return None if total is None else worn.start("the sheet’s formula", total)
    base, abilities = _UNARMOURED.get(calculation, (0, ()))
    if not base or not set(abilities) <= set(actor.scores):
        return None
    found = Sum().start("base", base)
    for ability in abilities:
        found.add(ability.title(), actor.modifier(ability))
    return found


def _dex_in(actor: Actor, armour: Node | None) -> int:
    dex = actor.modifier("dex")
    if armour is None:
        return dex
    if _kind(armour) == "heavy":
        return 0
    most = enchanted(armour, "armor.dex").whole
    return dex if most is None else min(dex, most)


def _rating(actor: Actor, item: Node) -> Sum:
    stored = Sum(system_of(item)["armor.value"].whole or 0)
    rating = actor.with_changes(stored, enchantments_of(item, "armor.value"))
    return rating.start(item["name"].label or "armour", rating.total)


def _magic(actor: Actor, item: Node) -> Sum:
    """Returns the magical bonus of an armour or a shield, whether typed on it or enchanted."""
    if not is_in_use(item):
        return Sum()
    formula = system_of(item)["armor.magicalBonus"].text or "0"
    typed = evaluate(formula, actor.references)
    magic = actor.with_changes(Sum(typed or 0), enchantments_of(item, "armor.magicalBonus"))
    if typed is None:
        magic.doubts.append(not_worked_out(formula, item["name"].label or "the armour"))
    return Sum(doubts=magic.doubts).add("its magic", magic.total)


def _worn(actor: Actor, *kinds: str) -> list[Node]:
    equipped = [item for item in actor.items_of("equipment") if system_of(item)["equipped"].is_true]
    return [item for item in equipped if _kind(item) in kinds]


def _kind(item: Node) -> str:
    return system_of(item).first("type.value", "armor.type").text
