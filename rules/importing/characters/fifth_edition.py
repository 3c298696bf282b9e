"""The rules of 5e that the readers share."""

import re
from collections.abc import Mapping

from rules.importing.characters.draft import Draft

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
NO_CON = "The file gives no Constitution score."
NO_SAVE = "The save cannot be worked out without a Constitution score."
NO_SPEED = "The file gives no walking speed."
NO_LEVEL = "The file gives no class levels."
PROFICIENCY_ASSUMED = "The file gives no level, so the proficiency bonus of level 1 was taken."


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def proficiency_at(level: int) -> int:
    """A challenge rating gives the same as a level."""
    return 2 + (max(level, 1) - 1) // 4


def give_poison(draft: Draft, sources: Mapping[str, str]) -> None:
    """`sources` says what makes the character “immune”, “resistant” or “vulnerable”."""
    if "immune" not in sources and {"resistant", "vulnerable"} <= set(sources):
        draft.give("poison", "normal", "normal, since resistance and vulnerability cancel")
        return
    for kind in ("immune", "resistant", "vulnerable"):
        if kind in sources:
            draft.give("poison", kind, f"{kind}, from {sources[kind]}")
            return
    draft.give("poison", "normal")


def give_tireless(draft: Draft, source: str) -> None:
    """`source` is what makes the character immune to exhaustion, and is empty if nothing does."""
    draft.give("tireless", bool(source), source and f"yes, from {source}")


def give_advantage(draft: Draft, source: str, wording: str = "") -> None:
    """`wording` is what the source says that the advantage is against."""
    draft.give("advantage", True, f"yes, from {source}")
    if "poisoned" in wording.lower() and not re.search(r"\bpoisons?\b", wording.lower()):
        draft.doubt(
            "advantage",
            f"The advantage from {source} is against being poisoned, "
            "which was taken to cover all saves against poison.",
        )
