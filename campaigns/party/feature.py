"""Declares the party's tools and page, and words its actions and events."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase, Verdict
from campaigns.core.presenters.wording import Titles, Wording, saying, told_alike
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene, action_of
from campaigns.models import Entry
from campaigns.party import forms, replacing
from campaigns.party.import_page import import_characters
from campaigns.party.sheets import sheet_of
from rules.actions import Action, roster
from rules.actions.correction import Correct
from rules.actions.health import Treat
from rules.engine import events
from rules.engine.events import Changes, Corrected, Edited, Event, Joined
from rules.ruleset import Ruleset
from rules.units.words import listed_briefly

_REVIVED = "was brought back to life"
_EDITED = {
    "name": "name",
    "con": "Con",
    "save": "save bonus",
    "level": "level",
    "speed": "speed",
    "creep_threshold": "Creep threshold",
    "treat_bonus": "Treat Injury bonus",
    "treat_ranks": "Treat Injury ranks",
    "limit": "limit",
    "reduction": "reduction",
    "resistance": "resistance",
    "ac": "AC",
    "spell_dc": "spell DC",
    "spell_attack": "spell attack",
    "poison": "poison damage",
    "advantage": "advantage",
    "tireless": "immune to exhaustion",
    "immune": "immune to radiation",
    "gms_own": "NPC",
}
TITLES: Titles = {
    Treat: lambda _, action: "Treatment",
    Correct: lambda _, action: ": ".join(filter(None, ["Correction", action.note])),
    roster.AddCharacter: lambda _, action: f"Add {action.stats.name}{_where(action)}",
    roster.ReplaceCharacter: lambda _, action: replacing.title_of(action),
    roster.EditStats: lambda _, action: f"Edit {action.stats.name}",
    roster.ImportCharacters: lambda _, action: f"Import {listed_briefly(action.names)}",
    roster.SetPresence: lambda _, action: f"Mark {action.presence}",
    roster.AddCrowd: lambda _, action: (
        f"Add {action.stats.name} × {len(action.ids)}{_where(action)}"
    ),
    roster.EditCrowd: lambda _, action: f"Edit the crowd {action.renamed}",
    roster.SetCrowdPresence: lambda _, action: f"Mark the crowd {action.crowd} {action.presence}",
}


def _where(action: roster.AddCharacter | roster.AddCrowd) -> str:
    return " offstage" if action.waits_at else ""


def _joins(rules: Ruleset, event: Joined) -> Phrase:
    return [f"joins the party{_in_place_of(event)}"]


def _joined(rules: Ruleset, event: Joined) -> str:
    return f"joined the party{_in_place_of(event)}"


def _in_place_of(event: Joined) -> str:
    if not event.in_place_of:
        return ""
    return f" in {event.in_place_of}’s place{', with their gear' if event.with_gear else ''}"


def _corrected(rules: Ruleset, event: Corrected) -> Phrase:
    display = display_of(rules).journal
    write = partial(display.corrected_value, rules)
    changes = list(_changes(event.changes, display.corrected_names, write))
    for level in rules.levels:
        if rounds := event.totals.get(level.key):
            changes.append(f"rounds today at {level.name} {rounds[0]} to {rounds[1]}")
    if event.revived:
        changes.append("brought back to life")
    return [": ".join(filter(None, ["corrected by hand", ", ".join(changes)]))]


def _cured(rules: Ruleset, event: Corrected) -> str:
    turn = display_of(rules).medical_record.sickness_change(rules, event)
    return "cured" if turn and not turn.sickness else ""


def edits_text(rules: Ruleset, event: Edited) -> str:
    labels = _stat_labels(rules)
    named = [labels[name] for name in event.fields]
    changes = _changes(event.changes, labels, sheet_of(rules).written)
    return ", ".join([*named, *changes]) or "nothing"


def stats_text(rules: Ruleset, values: Mapping[Any, Any]) -> str:
    labels = _stat_labels(rules)
    written = sheet_of(rules).written
    return ", ".join(f"{labels[n]} {written(n, values[n])}" for n in labels if n in values)


def _stat_labels(rules: Ruleset) -> dict[str, str]:
    labels = _EDITED | {"advantage": f"advantage {display_of(rules).status.advantage}"}
    sheet = sheet_of(rules)
    return labels if sheet.has_bonus else labels | {"save": sheet.save_label}


def _standing(rules: Ruleset, event: Event) -> Phrase:
    return [display_of(rules).journal.standing(event.numbers)]


def _changes(
    changes: Changes, labels: Mapping[str, str], write: Callable[[str, Any], str]
) -> Iterator[str]:
    """Words them in the order of `labels`, since PostgreSQL does not keep that of JSON keys."""

    def in_words(name: str, value: Any) -> str:
        if value is None or value == []:
            return "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return write(name, value)

    for name, label in labels.items():
        if name in changes:
            old, new = changes[name]
            yield f"{label} {in_words(name, old)} to {in_words(name, new)}"


WORDINGS: tuple[Wording[Any], ...] = (
    told_alike(Joined, _joins, seen_by_all=_joined),
    told_alike(events.PresenceSet, lambda _, e: [f"is {e.presence}"]),
    told_alike(
        events.Died,
        lambda _, e: [Verdict("dies", good=False)],
        in_brief=saying("dies"),
        milestone=saying("died"),
        seen_by_all=saying("died"),
    ),
    Wording(
        Corrected,
        _corrected,
        _standing,
        milestone=lambda rules, e: "revived" if e.revived else _cured(rules, e),
        seen_by_all=lambda _, e: _REVIVED if e.revived else "",
        told_openly=lambda rules, e: _REVIVED if e.revived else _cured(rules, e) and "was cured",
    ),
    Wording(Edited, lambda rules, e: [f"sheet changed: {edits_text(rules, e)}"], _standing),
)


class PartyFeature(Feature):
    tools = (
        forms.TreatForm,
        forms.AddCharacterForm,
        replacing.ReplaceForm,
        forms.EditCharacterForm,
        forms.EditCrowdForm,
        forms.PresenceCommand,
        forms.CorrectForm,
        forms.NotesForm,
        forms.DiagnoseCommand,
    )
    titles = TITLES
    wordings = WORDINGS
    campaign_urls = (path("characters/import/", import_characters, name="import-characters"),)

    def entry_added(self, scene: Scene, entry: Entry, action: Action) -> None:
        if isinstance(action, roster.ReplaceCharacter):
            replacing.swap_players(scene.campaign, action)

    def entry_undone_or_redone(self, scene: Scene, entry: Entry) -> None:
        action = action_of(entry)
        if isinstance(action, roster.ReplaceCharacter):
            replacing.swap_players(scene.campaign, action)


FEATURE = PartyFeature()
