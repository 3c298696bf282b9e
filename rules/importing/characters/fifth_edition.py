"""These are the rules of 5e that the readers share."""

import re
from collections.abc import Mapping

from rules.importing.characters.draft import Draft, Sum

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
FEET_IN_A_METRE = 5 / 1.5
"""Metric rulebooks count a 5-foot square as 1.5 metres."""
_MISSING = {
    "con": "The file gives no Constitution score.",
    "save": "The save cannot be worked out without a Constitution score.",
    "speed": "The file gives no walking speed.",
    "level": "The file gives no class levels.",
}
PROFICIENCY_ASSUMED = "The file gives no level, so the proficiency bonus of level 1 was taken."


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def proficiency_at(level: int) -> int:
    """Returns the proficiency bonus for a level or a challenge rating."""
    return 2 + (max(level, 1) - 1) // 4


def spell_dc_and_attack(ability: str, modifier: int, proficiency: int) -> tuple[Sum, Sum]:
    attack = Sum().add(ability.title(), modifier, even_zero=True).add("proficiency", proficiency)
    return Sum().start("base", 8).include(attack), attack


def give_needed(draft: Draft, key: str, found: Sum | None) -> None:
    """Gives a number that every character needs, or says that the file lacks it."""
    if found:
        draft.give_sum(key, found)
    else:
        draft.doubt(key, _MISSING[key])


def give_poison(draft: Draft, sources: Mapping[str, str]) -> None:
    """Sets poison damage from what makes them “immune”, “resistant” or “vulnerable”."""
    if "immune" not in sources and {"resistant", "vulnerable"} <= set(sources):
        draft.give("poison", "normal", "normal, since resistance and vulnerability cancel")
        return
    for kind in ("immune", "resistant", "vulnerable"):
        if kind in sources:
            draft.give("poison", kind, f"{kind}, from {sources[kind]}")
            return
    draft.give("poison", "normal")


def give_exhaustion_immunity(draft: Draft, source: str) -> None:
    """Sets the immunity from what gives it, which is empty if nothing does."""
    draft.give("tireless", bool(source), source and f"yes, from {source}")


def give_advantage(draft: Draft, source: str, wording: str = "") -> None:
    """Sets advantage, with a doubt if the source's `wording` is only about being poisoned."""
    draft.give("advantage", True, f"yes, from {source}")
    if "poisoned" in wording.lower() and not re.search(r"\bpoisons?\b", wording.lower()):
        draft.doubt(
            "advantage",
            f"The advantage from {source} is against being poisoned, "
            "which was taken to cover all saves against poison.",
        )
