"""Declares the tools, titles and wordings of spells."""

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase, Verdict
from campaigns.core.presenters.wording import Titles, Wording, check_phrase, own_roll, told_alike
from campaigns.spells import cast_form, forms
from rules.actions import spells
from rules.engine import events
from rules.ruleset import Ruleset

_ENDINGS: dict[events.Ending, str] = {
    "expired": "its time is up",
    "shaken-off": "the creature shakes it off",
    "concentration-lost": "concentration is lost",
    "caster-dead": "its caster is dead",
    "replaced": "another takes its place",
    "long-casting": "a long casting takes its place",
    "dismissed": "it is dismissed",
    "foe-dismissed": "the monster is dismissed",
}
TITLES: Titles = {
    spells.Cast: lambda _, action: f"Cast {action.spell.name}",
    spells.EndSpell: lambda _, action: f"End {action.name}",
    spells.SayWhatIsNear: lambda _, action: f"Say what is near, for {action.name}",
    spells.TakeDamage: lambda _, action: f"Took {action.amount} damage",
}


def _cast(rules: Ruleset, event: events.SpellCast) -> Phrase:
    return [f"casts {event.spell}" + (f" at level {event.slot}" if event.slot else "")]


def _broken_off(rules: Ruleset, event: events.BrokenOff) -> Phrase:
    return [f"The {'ritual' if event.ritual else 'casting'} is broken off, and nothing is cast."]


def _ended(rules: Ruleset, event: events.SpellEnded) -> Phrase:
    return [Verdict(f"{event.spell} ends", good=False), f": {_ENDINGS[event.why]}"]


class SpellsFeature(Feature):
    tools = (
        cast_form.CastForm,
        forms.KnownSpellsForm,
        forms.EndSpellCommand,
        forms.WhatIsNearForm,
        forms.TookDamageForm,
        forms.DismissFoesCommand,
    )
    titles = TITLES
    wordings = (
        told_alike(events.SpellCast, _cast, position="opens"),
        Wording(events.BrokenOff, _broken_off, position="opens"),
        told_alike(events.SpellEnded, _ended, position="aside"),
        Wording(
            events.SpellSave,
            lambda _, e: [*check_phrase(e), " for the spell"],
            own_roll,
            position="opens",
        ),
        Wording(
            events.Concentration,
            lambda _, e: [*check_phrase(e), " to concentrate"],
            own_roll,
            position="aside",
        ),
        Wording(
            events.AttackRolled,
            lambda _, e: [*check_phrase(e, "AC"), f", attacking {e.target}"],
            own_roll,
            in_brief=lambda _, e: f"{'misses' if e.result == 'miss' else 'hits'} {e.target}",
        ),
        Wording(events.Suppressed, lambda _, e: [f"{e.target} is suppressed"]),
        Wording(events.Reminder, lambda _, e: [e.text], position="opens"),
    )


FEATURE = SpellsFeature()
