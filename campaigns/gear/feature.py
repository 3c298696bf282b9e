"""Declares the tools for gear, and words their actions and events."""

from typing import Any

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.presenters.wording import Titles, Wording, told_alike
from campaigns.gear import forms, loot_forms
from rules.actions import gear, loot
from rules.engine import events
from rules.ruleset import Ruleset
from rules.units.clock import plural

TITLES: Titles = {
    gear.GiveGear: lambda _, action: f"Give {action.gear.name}",
    gear.DropGear: lambda _, action: f"Remove {action.name}",
    gear.WearGear: lambda _, action: f"{('Equip' if action.worn else 'Stow')} {action.name}",
    gear.UseGear: lambda _, action: f"Use {action.name}",
    gear.RefitGear: lambda _, action: f"Update {action.gear.name} from the catalogue",
    gear.HandOver: lambda _, action: f"Hand over {action.name}",
    gear.PlantArtifact: lambda _, action: f"Leave {action.gear.name} on the map",
    gear.PickUp: lambda _, action: f"Pick up {action.name}",
    gear.PutDown: lambda _, action: f"Put down {action.name}",
    gear.BoxArtifact: lambda _, action: (
        f"Shut {action.name} in a lead box" if action.boxed else f"Unbox {action.name}"
    ),
    loot.CheckLoot: lambda _, action: f"Test {action.name}",
    loot.RevealLoot: lambda _, action: (
        f"{('Reveal' if action.known else 'Hide')} the radiation in {action.name}"
    ),
}


def _given(rules: Ruleset, event: events.GearGiven) -> Phrase:
    doses = f" ({plural(event.doses, 'dose')})" if event.doses else ""
    return [f"gets {event.gear}{doses}"]


def _used(rules: Ruleset, event: events.GearUsed) -> Phrase:
    verb = "is treated with" if event.is_medicine else "takes"
    return [f"{verb} {event.gear}" + (" (the last dose)" if event.last else "")]


def _was_treated(rules: Ruleset, event: events.GearUsed) -> str:
    return f"{'was treated with' if event.is_medicine else 'took'} {event.gear}"


def _left(rules: Ruleset, event: events.GearLeft) -> Phrase:
    return [f"hands {event.gear} to {event.to}" if event.to else f"puts down {event.gear}"]


def _finding(rules: Ruleset, event: events.LootShown) -> str:
    means = "with a Geiger counter" if event.by == "counter" else "with a spell"
    return f"radiation in {event.gear} {means} ({rules.level(event.level).name})"


WORDINGS: tuple[Wording[Any], ...] = (
    told_alike(events.GearGiven, _given),
    told_alike(events.GearUsed, _used, position="opens", seen_by_all=_was_treated),
    told_alike(events.GearLeft, _left, position="opens"),
    told_alike(
        events.LootShown,
        lambda rules, e: [f"finds {_finding(rules, e)}"],
        position="opens",
        seen_by_all=lambda rules, e: f"found {_finding(rules, e)}",
    ),
    Wording(events.GearRefitted, lambda _, e: [f"{e.gear} is updated from the catalogue"]),
    told_alike(events.WornOff, lambda _, e: [f"{e.gear} wears off"]),
)


class GearFeature(Feature):
    tools = (
        forms.GearForm,
        forms.WearCommand,
        forms.DropGearCommand,
        forms.UseGearForm,
        forms.HandOverForm,
        forms.PutDownCommand,
        forms.BoxCommand,
        forms.PickUpForm,
        forms.PlantForm,
        loot_forms.OneOffForm,
        loot_forms.CheckLootCommand,
        loot_forms.RevealLootCommand,
    )
    titles = TITLES
    wordings = WORDINGS


FEATURE = GearFeature()
