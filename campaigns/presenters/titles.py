"""What each action is called in the journal and on the Undo button."""

from collections.abc import Callable
from typing import Any

from campaigns.presenters.working import RESTS
from rules.actions import Action, casting, gear
from rules.actions.correction import Correct
from rules.actions.health import Hit, Treat
from rules.actions.places import DeleteMap, DeleteZone, EnterZone, Put, SaveMap, SaveZones
from rules.actions.replacing import Replace
from rules.actions.roster import AddCharacter, EditSheet, SetOptions, SetPresence
from rules.actions.time import (
    Continue,
    DropPlans,
    Enter,
    Group,
    Leave,
    SetClock,
    Settle,
    Spend,
    Wait,
)
from rules.clock import NIGHT, format_clock, format_span
from rules.distances import format_distance
from rules.ruleset import Ruleset
from rules.walking import length_of


def _group(rules: Ruleset, group: Group) -> str:
    if march := group.march:
        daily = f", {march.hours} hours a day" if march.hours else ""
        return f"Walk {format_distance(length_of(march.path), march.unit)}{daily}"
    span = format_span(group.rounds)
    if group.level:
        return f"{span} at {rules.level(group.level).name}"
    if group.rest == "night":
        return f"{span} of rest" if group.rounds == NIGHT else f"{span} with nightly rest"
    return f"{span} of {RESTS[group.rest]}" if group.rest else f"Wait {span}"


_TITLES: dict[type, Callable[[Ruleset, Any], str]] = {
    Spend: lambda rules, action: "; ".join(_group(rules, group) for group in action.groups),
    Wait: lambda _, action: f"Wait {format_span(action.rounds)}",
    Continue: lambda _, action: "Continue",
    DropPlans: lambda _, action: "Drop the time left",
    Enter: lambda rules, action: f"Enter {rules.level(action.level).name}",
    Leave: lambda _, action: "Leave",
    Settle: lambda _, action: "Settle now",
    SetClock: lambda _, action: f"Set the clock to {format_clock(action.clock)}",
    Hit: lambda _, action: f"{action.damage} radiation damage",
    Treat: lambda _, action: "Treatment",
    Correct: lambda _, action: ": ".join(filter(None, ["Correction", action.note])),
    AddCharacter: lambda _, action: f"Add {action.sheet.name}",
    EditSheet: lambda _, action: f"Edit {action.sheet.name}",
    SetPresence: lambda _, action: f"Mark {action.presence}",
    SetOptions: lambda _, action: "Change the options",
    SaveMap: lambda _, action: f"Save the map {action.map.name}",
    casting.Cast: lambda _, action: f"Cast {action.spell.name}",
    casting.EndSpell: lambda _, action: f"End {action.name}",
    casting.TakeDamage: lambda _, action: f"Took {action.amount} damage",
    casting.DismissFoes: lambda _, action: "Dismiss foes",
    gear.GiveGear: lambda _, action: f"Give {action.gear.name}",
    gear.DropGear: lambda _, action: f"Remove {action.name}",
    gear.WearGear: lambda _, action: f"{'Equip' if action.worn else 'Stow'} {action.name}",
    gear.UseGear: lambda _, action: f"Use {action.name}",
    gear.RefitGear: lambda _, action: f"Update {action.gear.name} from the catalogue",
    gear.TreatInjury: lambda _, action: "Treat Injury",
    Replace: lambda rules, _: f"Carry the game over to {rules.name}",
    DeleteMap: lambda _, action: f"Delete the map {action.name}",
    SaveZones: lambda _, action: (
        f"Save the zone {action.zones[0].name}"
        if len(action.zones) == 1
        else f"Save {len(action.zones)} zones"
    ),
    DeleteZone: lambda _, action: f"Delete the zone {action.name}",
    Put: lambda _, action: "Place tokens" if action.place else "Leave the map and every zone",
    EnterZone: lambda _, action: f"Enter {action.name}",
}


def title(rules: Ruleset, action: Action) -> str:
    return _TITLES[type(action)](rules, action)
