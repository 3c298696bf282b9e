"""What a Foundry actor's traits and features say about poison."""

import re

from rules.homebrew.importing.characters.draft import Draft, Sum
from rules.homebrew.importing.characters.fifth_edition import give_advantage, give_poison
from rules.homebrew.importing.characters.foundry_actor import Actor
from rules.homebrew.importing.characters.foundry_descriptions import description_of
from rules.homebrew.importing.characters.foundry_effects import is_in_use
from rules.homebrew.importing.characters.nodes import Node

_TRAITS = {"immune": "traits.di", "resistant": "traits.dr", "vulnerable": "traits.dv"}
_POISON = re.compile(r"\bpoison\b", re.IGNORECASE)
_RESILIENCE = re.compile(r"(dwarven|stout|duergar|constructed|poison) resilience", re.IGNORECASE)
_ADVANTAGE = re.compile(
    r"\badvantage on (?:all |any |constitution )?(?:saving throws?|saves)\b"
    r"((?:(?!resistan|immun|damage).){0,100}?\bpoison(?:ed|s)?\b)"
)
_SITUATIONAL = re.compile(r"\b(while|when|whenever|if|until|action|hours?|minutes?|all(y|ies))\b")
_WEARING = re.compile(r"while (you )?(wear|wearing|attuned)")
_MODULE_FLAGS = (
    "midi-qol.advantage.ability.save.con",
    "midi-qol.advantage.ability.save.all",
)


def read_poison(actor: Actor, draft: Draft) -> None:
    sources = {}
    for kind, key in _TRAITS.items():
        if source := _source_of_trait(actor, draft, key):
            sources[kind] = source
        if _POISON.search(actor.system[f"{key}.custom"].text) and kind not in sources:
            said = actor.system[f"{key}.custom"].label
            draft.doubt("poison", f"The sheet’s own note “{said}” may make them {kind}.")
    give_poison(draft, sources)
    for item in actor.items_of("feat"):
        if not sources and _RESILIENCE.fullmatch(item["name"].text):
            draft.doubt(
                "poison",
                f"{item['name'].label} usually gives resistance, but the sheet lists none.",
            )


def _source_of_trait(actor: Actor, draft: Draft, key: str) -> str:
    listed = [entry.keyword for entry in actor.system[f"{key}.value"].members]
    source = "the sheet" if "poison" in listed or "all" in listed else ""
    for change in actor.changes_to(f"{key}.value"):
        names_poison = _POISON.search(change.value) or change.value.lower() in ("all", "-all")
        if change.caveat:
            if names_poison:
                draft.doubt("poison", change.left_out)
        elif names_poison:
            removes = change.value.startswith("-") or change.mode == "subtract"
            source = "" if removes else change.source
        elif change.mode == "override":
            source = ""
    return source


def read_advantage(actor: Actor, draft: Draft) -> None:
    modes = [
        actor.with_effects(Sum(actor.system[key].number or 0), key)
        for key in ("abilities.con.save.roll.mode", "rolls.ability.save.mode")
    ]
    if sum(mode.total for mode in modes) > 0 or actor.has_flag(*_MODULE_FLAGS):
        give_advantage(draft, "the sheet’s Con saves")
        return
    doubts = [doubt for mode in modes for doubt in mode.doubts]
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


def _advantage_in(item: Node) -> tuple[str, str]:
    """The sentence that gives advantage against poison, and what it says that it is against."""
    for sentence in description_of(item).split("."):
        if found := _ADVANTAGE.search(sentence):
            return sentence, found[1]
    # The text may be translated, or only a link to a rulebook.
    return "", "poison" if _RESILIENCE.fullmatch(item["name"].text) else ""
