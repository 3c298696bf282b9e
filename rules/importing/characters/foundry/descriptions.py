"""What a Foundry actor's items say in words, where no field or effect holds it."""

import re

from rules.importing.characters.draft import Draft
from rules.importing.characters.foundry.actor import Actor
from rules.importing.characters.foundry.effects import is_in_use, system_of
from rules.importing.characters.nodes import Node

LONGEST_DESCRIPTION = 20_000
_BENEFITS = {
    "con": re.compile(r"\byour constitution (score )?(is|increases by) [0-9]"),
    "save": re.compile(r"\bbonus to ([a-z ]{1,20} and )?(all |constitution )?saving throws"),
    "poison": re.compile(r"\b(immunity|immune|resistance) (to|against) poison damage"),
    "tireless": re.compile(r"\b(immunity|immune) to (the )?exhaustion"),
}


def description_of(item: Node) -> str:
    """In lower case, with no markup, and with a full stop after each paragraph."""
    html = system_of(item)["description.value"].text[:LONGEST_DESCRIPTION].lower()
    text = re.sub(r"<[^<>]*>|&amp;reference|&nbsp;|[\[\]]", " ", re.sub("</(p|li)>", ".", html))
    return " ".join(text.split())


def flag_items_without_effects(actor: Actor, draft: Draft) -> None:
    """Many of the system's own magic items only describe what they do."""
    for item in actor.items_of("equipment"):
        if item["effects"].members or not is_in_use(item):
            continue
        name, description = item["name"].label or "An item", description_of(item)
        for key, benefit in _BENEFITS.items():
            if benefit.search(description):
                draft.doubt(key, f"{name} may change this, but has no effect in the file.")
