"""Words the exhaustion mechanic's events, for the journal and the medical record."""

from collections.abc import Mapping
from typing import Any

from campaigns.core.displays import AmountTaken, RecordDisplay, SicknessChange
from campaigns.core.presenters.phrases import Phrase, Tag, severity_tag
from campaigns.core.presenters.wording import (
    RESTS,
    Amount,
    Wording,
    dice_phrase,
    saying,
    told_alike,
)
from campaigns.mechanics.grid.journal import (
    SETTLED,
    GridJournal,
    sickness_name,
    sickness_narration,
    turn_to,
)
from campaigns.mechanics.grid.status import IMMUNE, folk_name
from rules.engine.events import Corrected, Event, Save, SpellSave
from rules.mechanics.exhaustion import events
from rules.ruleset import Ruleset
from rules.units.clock import plural
from rules.units.words import listed


def _exhausted(rules: Ruleset, event: events.Exhausted) -> Phrase:
    earlier = f", on top of {event.earlier} earlier today" if event.earlier else ""
    return [f"{plural(event.levels, 'level')} of exhaustion{earlier}"]


def _already_given(rules: Ruleset, event: events.AlreadyGiven) -> Phrase:
    return [f"nothing beyond the {plural(event.levels, 'level')} already taken today"]


def _hit(rules: Ruleset, hit: events.HitTaken) -> Phrase:
    other = f"{hit.other} {hit.other_type}".strip()
    if not hit.dealt:
        return [f"{other} damage" if hit.other else "no damage"]
    defence = "immune to radiation" if hit.defence == "radiation-immune" else hit.defence
    text = f"{hit.dealt} radiation damage"
    if hit.taken != hit.dealt and hit.other:
        text = f"{hit.taken or 'no'} radiation damage ({hit.dealt} dealt, {defence})"
    elif hit.taken != hit.dealt:
        text += f" → {hit.taken} ({defence})"
    if hit.other:
        text = f"{other} damage and {text}"
    if hit.tireless:
        return [f"{text}, with no save: {IMMUNE}"]
    if hit.taken and not rules.bands:
        text += f", with no save: {rules.name} has no damage table"
    return [text, " → ", severity_tag(rules, hit.severity)] if hit.severity else [text]


def _sickened(event: events.Exhausted, name: str) -> str:
    was_well = event.numbers["exhaustion"] == event.levels
    return f"{'came down' if was_well else 'grew weaker'} with {name}"


def _recovered(rules: Ruleset, event: events.Relieved) -> str:
    return "recovered" if event.levels and event.is_recovery else ""


def _was_hit(rules: Ruleset, hit: events.HitTaken) -> str:
    if hit.taken:
        return "was burned by radiation"
    return "was wounded" if hit.other else ""


class ExhaustionJournal(GridJournal):
    wordings = (
        SETTLED,
        Wording(
            events.Exhausted,
            _exhausted,
            lambda _, e: [f"gains {plural(e.levels, 'level')} of exhaustion"],
            amount=Amount(lambda e: e.levels, lambda _, total: f"+{total} exhaustion"),
            narration=lambda rules, e: sickness_narration(rules, e.severity),
            milestone=saying("grew exhausted"),
            is_a_step=True,
            seen_by_all=lambda rules, e: _sickened(e, folk_name(rules, e.severity)),
            told_openly=lambda rules, e: _sickened(e, sickness_name(rules, e.severity)),
        ),
        Wording(events.AlreadyGiven, _already_given),
        Wording(
            events.Injured,
            lambda _, e: [f"lingering injury: {e.name}", *dice_phrase(e.rolled)],
            lambda _, e: [f"lingering injury: {e.name}"],
            milestone=saying("took a lasting injury"),
            seen_by_all=lambda _, e: f"took a lasting injury ({e.name})",
        ),
        told_alike(
            events.Relieved,
            lambda _, e: [f"{RESTS[e.rest]} removes {plural(e.levels, 'level')} of exhaustion"],
            position="opens",
            amount=Amount(lambda e: e.levels, lambda _, total: f"−{total} exhaustion"),
            milestone=_recovered,
            # In the dark, all exhaustion looks alike.
            seen_by_all=lambda _, e: "" if e.numbers["exhaustion"] else "recovered",
            told_openly=_recovered,
        ),
        Wording(
            events.HitTaken,
            _hit,
            lambda _, e: [f"loses {plural(e.taken + e.other, 'hit point')}"],
            position="opens",
            continues=(SpellSave,),
            seen_by_all=saying("was wounded"),
            told_openly=_was_hit,
        ),
    )
    roll_names = {"injury": "Lingering injury"}
    corrected_names = {
        "other_exhaustion": "Exhaustion from other causes",
        "from_radiation": "Exhaustion from radiation",
        "hp_lost": "Hit points lost",
        "injuries": "injuries",
    }

    def standing(self, numbers: Mapping[str, int]) -> str:
        return f"is now at exhaustion {numbers['exhaustion']}"

    def corrected_value(self, rules: Ruleset, name: str, value: Any) -> str:
        return listed(value) if name == "injuries" else str(value)


class ExhaustionRecord(RecordDisplay):
    course = (Save, events.Exhausted, events.Injured, events.Relieved)
    outlasts_death = True

    def sickness_change(self, rules: Ruleset, event: Event) -> SicknessChange | None:
        if isinstance(event, events.Exhausted):
            return turn_to(rules, event.severity)
        if isinstance(event, Corrected) and "from_radiation" in event.changes:
            old, new = event.changes["from_radiation"]
            if not old or not new:
                return SicknessChange(Tag("Exhaustion from radiation", 0) if new else None)
        return (
            SicknessChange(None)
            if isinstance(event, events.Relieved) and event.is_recovery
            else None
        )

    def amount_taken(self, rules: Ruleset, event: Event) -> AmountTaken | None:
        if isinstance(event, events.HitTaken):
            return AmountTaken(event.taken, tone=rules.tone(event.severity))
        return None
