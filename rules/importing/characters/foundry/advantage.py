"""Whether a Foundry actor has advantage on saves against poison."""

import re
from dataclasses import replace

from rules.importing.characters.draft import Draft, Sum
from rules.importing.characters.fifth_edition import give_advantage
from rules.importing.characters.foundry.actor import Actor
from rules.importing.characters.foundry.descriptions import description_of
from rules.importing.characters.foundry.effects import SITUATIONAL, is_in_use
from rules.importing.characters.foundry.traits import RESILIENCE
from rules.importing.characters.nodes import Node

_ADVANTAGE = re.compile(
    r"\badvantage on (?:all |any |constitution )?(?:saving throws?|saves)\b"
    r"((?:(?!resistan|immun|damage).){0,100}?\bpoison(?:ed|s)?\b)"
)
_SITUATIONAL = re.compile(r"\b(while|when|whenever|if|until|action|hours?|minutes?|all(y|ies))\b")
_WEARING = re.compile(r"while (you )?(wear|wearing|attuned)")
_OWN_SAVES = "the sheet’s Con saves"
_MIDI_ROLLS = ("save.con", "save.all", "ability.save.con", "ability.save.all", "ability.all", "all")
"""The rolls, as the module Midi-QOL names them now and did before, that include a Con save."""


def read_advantage(actor: Actor, draft: Draft) -> None:
    mode = Sum()
    for key in ("abilities.con.save.roll.mode", "rolls.ability.save.mode"):
        mode.include(actor.with_effects(Sum(actor.system[key].number or 0), key))
    doubts = mode.doubts
    source = _OWN_SAVES if mode.total > 0 else _midi_source(actor, "advantage", doubts)
    # Radsite keeps no disadvantage, so a passing one is not worth a flag.
    if hindrance := _OWN_SAVES if mode.total < 0 else _midi_source(actor, "disadvantage", []):
        draft.give("advantage", False)
        draft.doubt(
            "advantage",
            f"There is disadvantage from {hindrance}. It cancels any advantage, "
            "and is otherwise left out.",
        )
        return
    if source:
        give_advantage(draft, source)
        return
    # Foundry has no field for advantage against poison, so it is only in the features' text.
    for item in actor.items_of("feat") + actor.items_of("equipment", "race"):
        name = item["name"].label or "a feature"
        sentence, wording = _advantage_in(item)
        if not wording or not is_in_use(item):
            continue
        # A race's text may describe its other subraces too.
        is_unsure = item["type"].text == "race" and draft.values["poison"] == "normal"
        if is_unsure or _SITUATIONAL.search(_WEARING.sub("", sentence)):
            doubts.append(f"{name} may give advantage against poison, which is left out.")
        else:
            give_advantage(draft, name, wording)
            return
    draft.give("advantage", False)
    for doubt in doubts:
        draft.doubt("advantage", doubt)


def _midi_source(actor: Actor, edge: str, doubts: list[str]) -> str:
    """Returns what always gives “advantage” or “disadvantage”, and notes what only may."""
    keys = [f"flags.midi-qol.{edge}.{rolls}" for rolls in _MIDI_ROLLS]
    sources = {key: _OWN_SAVES for key in keys if actor.document[key].is_true}
    for change in actor.changes_to(*keys):
        value = change.value.lower()
        if value in ("", "0", "false"):
            if not change.caveat:
                sources.pop(change.key, None)
        elif change.caveat or value not in ("1", "true"):
            # Any other value is a condition, which the module tests at each roll.
            doubts.append(replace(change, caveat=change.caveat or SITUATIONAL).left_out)
        else:
            sources[change.key] = change.source
    return next(iter(sources.values()), "")


def _advantage_in(item: Node) -> tuple[str, str]:
    """The sentence that gives advantage against poison, and what it says that it is against."""
    for sentence in description_of(item).split("."):
        if found := _ADVANTAGE.search(sentence):
            return sentence, found[1]
    # The text may be translated, or only a link to a rulebook.
    return "", "poison" if RESILIENCE.fullmatch(item["name"].text) else ""
