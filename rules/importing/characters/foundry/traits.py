"""What a Foundry actor's traits say about poison damage and exhaustion."""

import re

from rules.importing.characters.draft import Draft
from rules.importing.characters.fields import EXHAUSTION
from rules.importing.characters.fifth_edition import give_poison, give_tireless
from rules.importing.characters.foundry.actor import Actor

RESILIENCE = re.compile(r"(dwarven|stout|duergar|constructed|poison) resilience", re.IGNORECASE)
_DAMAGE_TRAITS = {"immune": "traits.di", "resistant": "traits.dr", "vulnerable": "traits.dv"}


def read_poison(actor: Actor, draft: Draft) -> None:
    sources = {}
    for kind, trait in _DAMAGE_TRAITS.items():
        source, doubts = _source_of(actor, trait, "poison", kind)
        if source:
            sources[kind] = source
        for doubt in doubts:
            draft.doubt("poison", doubt)
    give_poison(draft, sources)
    for item in actor.items_of("feat"):
        if not sources and RESILIENCE.fullmatch(item["name"].text):
            draft.doubt(
                "poison",
                f"{item['name'].label} usually gives resistance, but the sheet lists none.",
            )


def read_tireless(actor: Actor, draft: Draft) -> None:
    source, doubts = _source_of(actor, "traits.ci", EXHAUSTION, "immune")
    give_tireless(draft, source)
    for doubt in doubts:
        draft.doubt("tireless", doubt)


def _source_of(actor: Actor, trait: str, entry: str, kind: str) -> tuple[str, list[str]]:
    """Returns what puts an entry in a trait's list, if anything does, and what was left out."""
    named = re.compile(rf"\b{entry}\b|^-?all$", re.IGNORECASE)
    listed = [one.keyword for one in actor.system[f"{trait}.value"].members]
    source, doubts = "the sheet" if entry in listed or "all" in listed else "", []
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
