"""Reads what a Foundry actor's traits and items say about poison, exhaustion and advantage."""

import html
import re
from dataclasses import replace

import nh3

from rules.importing.characters.draft import EXHAUSTION, Draft, Sum
from rules.importing.characters.foundry.actor import Actor
from rules.importing.characters.foundry.effects import SITUATIONAL, is_in_use, system_of
from rules.importing.characters.nodes import Node

LONGEST_DESCRIPTION = 20_000
_RESILIENCE = re.compile(r"(dwarven|stout|duergar|constructed|poison) resilience", re.IGNORECASE)
_DAMAGE_TRAITS = {"immune": "traits.di", "resistant": "traits.dr", "vulnerable": "traits.dv"}
_ADVANTAGE = re.compile(
    r"\badvantage on (?:all |any |constitution )?(?:saving throws?|saves)\b"
    r"((?:(?!resistan|immun|damage).){0,100}?\bpoison(?:ed|s)?\b)"
)
_SITUATIONAL = re.compile(r"\b(while|when|whenever|if|until|action|hours?|minutes?|all(y|ies))\b")
_WEARING = re.compile(r"while (you )?(wear|wearing|attuned)")
_OWN_SAVES = "the sheet’s Con saves"
# These are the module Midi-QOL's names, old and new, for the rolls that include a Con save.
_MIDI_ROLLS = ("save.con", "save.all", "ability.save.con", "ability.save.all", "ability.all", "all")
_BENEFITS = {
    "con": re.compile(r"\byour constitution (score )?(is|increases by) [0-9]"),
    "save": re.compile(r"\bbonus to ([a-z ]{1,20} and )?(all |constitution )?saving throws"),
    "poison": re.compile(r"\b(immunity|immune|resistance) (to|against) poison damage"),
    "tireless": re.compile(r"\b(immunity|immune) to (the )?exhaustion"),
}


def read_poison(actor: Actor, draft: Draft) -> None:
    sources = {}
    for kind, trait in _DAMAGE_TRAITS.items():
        source, doubts = _source_of(actor, trait, "poison", kind)
        if source:
            sources[kind] = source
        draft.doubt("poison", *doubts)
    draft.give_poison(sources)
    for item in actor.items_of("feat"):
        if not sources and _RESILIENCE.fullmatch(item["name"].text):
            draft.doubt(
                "poison",
                f"{item['name'].label} usually gives resistance, but the sheet lists none.",
            )


def read_exhaustion_immunity(actor: Actor, draft: Draft) -> None:
    source, doubts = _source_of(actor, "traits.ci", EXHAUSTION, "immune")
    draft.give_exhaustion_immunity(source)
    draft.doubt("tireless", *doubts)


def _source_of(actor: Actor, trait: str, entry: str, kind: str) -> tuple[str, list[str]]:
    """Returns what puts an entry in a trait's list, if anything does, and what was left out."""
    named = re.compile(rf"\b{entry}\b|^-?all$", re.IGNORECASE)
    listed = [one.keyword for one in actor.system[f"{trait}.value"].members]
    source = "the sheet" if entry in listed or "all" in listed else ""
    doubts = []
    # The second key is that of the module Dynamic Active Effects.
    for change in actor.changes_to(f"{trait}.value", f"{trait}.all"):
        is_list = change.key.endswith(".value")
        names_it = named.search(change.value) if is_list else change.value == "1"
        if change.caveat:
            if names_it:
                doubts.append(change.left_out)
        elif names_it:
            removes = change.value.startswith("-") or change.mode == "subtract"
            source = "" if removes else change.source
        elif is_list and change.mode == "override":
            source = ""
    note = actor.system[f"{trait}.custom"]
    if named.search(note.text) and not source:
        doubts.append(f"The sheet’s own note “{note.label}” may make them {kind}.")
    return source, doubts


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
        draft.give_advantage(source)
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
            draft.give_advantage(name, wording)
            return
    draft.give("advantage", False)
    draft.doubt("advantage", *doubts)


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
    """Returns the sentence that gives advantage against poison, and its words for poison."""
    for sentence in _description_of(item).split("."):
        if found := _ADVANTAGE.search(sentence):
            return sentence, found[1]
    # The text may be translated, or only a link to a rulebook.
    return "", "poison" if _RESILIENCE.fullmatch(item["name"].text) else ""


def _description_of(item: Node) -> str:
    """Returns an item's text in lower case, with a full stop after each paragraph."""
    markup = system_of(item)["description.value"].text[:LONGEST_DESCRIPTION].lower()
    # The space keeps apart words that only a tag divides.
    markup = markup.replace("</p>", ".</p>").replace("</li>", ".</li>").replace("<", " <")
    text = html.unescape(nh3.clean(markup, tags=set()))
    # Foundry links to a rule as “&Reference[Poisoned]”.
    return " ".join(re.sub(r"&reference|[\[\]]", " ", text).split())


def flag_items_without_effects(actor: Actor, draft: Draft) -> None:
    """Flags the magic items that only describe what they do, as many of dnd5e's own do."""
    for item in actor.items_of("equipment"):
        if item["effects"].members or not is_in_use(item):
            continue
        name = item["name"].label or "An item"
        description = _description_of(item)
        for key, benefit in _BENEFITS.items():
            if benefit.search(description):
                draft.doubt(key, f"{name} may change this, but has no effect in the file.")
