"""Suggests the effect that a spell's wording plainly gives. Anything doubtful stays text."""

import re
from typing import Any

from msgspec.structs import replace

from rules.importing.files.cells import starless
from rules.importing.spells.saves import DAMAGE, damage_on_a_pass, hurts_on_a_miss
from rules.spells.registry import unread_parameters
from rules.spells.spell import Spell, spell_problems

STRONGEST_ZONE = 1000
_BLANK = Spell("")
_DICE = r"\b\d{1,3}d\d{1,3}(?: ?[x×/] ?\d{1,4})?(?: ?[-+−] ?\d{1,4}\b)?"
_DAMAGE = re.compile(rf"({_DICE})\)? (?:points of )?([a-z]{{1,20}}) damage")
_DEALT = re.compile(r"\b(?:takes?|taking|deals?|dealing|suffers?|suffering)\b|\bfailure:")
_DOUBTFUL = re.compile(
    r"\byou (?:also )?(?:take|suffer)|\b(?:extra|additional|instead|whenever|each time"
    r"|(?<!speed )(?<!speed is )reduc\w+|would|turns?|rounds?|weapon)\b|damage,? or \d"
)
_SEVERAL = re.compile(r"spell attacks|spell attack for each|\b(?:cone|cube|line)\b")
_UPCAST = re.compile(
    r"at higher levels?|higher-level spell slot|cantrip upgrade|when you cast this"
    r" spell using|(?:spell's|spell’s|the) damage increases"
)
_PER_SLOT = re.compile(
    r"(?:(?:the|its|radiation|spell.s) damage increases by|increase the (?:radiation )?damage by"
    rf"|\badd) ({_DICE}) (?:radiation )?(?:damage )?"
    r"(?:for each|for every|per) (?:spell )?(?:slot )?level"
)
_RADIUS = re.compile(
    r"(\d[\d,]{0,6})[- ](?:foot|feet|ft\.?)[- ](?:radius|emanation|sphere)"
    r"|(?:radius of|(?:each|every|all) creatures? within) (\d[\d,]{0,6}) (?:feet|ft)"
)


def with_suggestion(spell: Spell, notes: list[str], *, is_cantrip: bool) -> Spell:
    text = " ".join(re.sub(r"[*_]", "", starless(spell.description).lower()).split())
    if not any(kind == "radiation" for _, kind in _DAMAGE.findall(text)):
        return spell
    main = _UPCAST.split(text, maxsplit=1)[0]
    damage = _damage(main)
    delivery = _delivery(main, spell.range.lower())
    if not damage or not delivery:
        notes.append(
            f"“{spell.name}” comes in as text: its radiation damage is not plainly one spell "
            "attack, or one radius with a Constitution save for half or none."
        )
        return spell
    per_slot = None if is_cantrip else _PER_SLOT.search(text)
    if not is_cantrip and not per_slot and main != text:
        notes.append(f"“{spell.name}” gets no more damage from a higher slot. Check its text.")
    return replace(spell, **damage, **delivery, per_slot=per_slot[1] if per_slot else "")


def for_mechanic(spell: Spell, mechanic: str, notes: list[str]) -> Spell:
    """Returns the spell without unread parameters, and as text if it could not be cast."""
    problems = [str(problem) for problem in spell_problems(spell, mechanic)]
    if "strength" in spell.behaviour.parameters and spell.strength > STRONGEST_ZONE:
        problems.append("No ruleset has a level as strong as its zone.")
    if problems:
        notes.append(f"“{spell.name}” comes in as text. {problems[0]}")
        spell = replace(spell, effect="text")
    unread = unread_parameters(spell.effect)
    return replace(spell, **{name: getattr(_BLANK, name) for name in unread})


def _damage(text: str) -> dict[str, Any]:
    sentences = [one for one in text.split(". ") if _DAMAGE.search(one)]
    if len(sentences) != 1 or not _DEALT.search(sentences[0]) or _DOUBTFUL.search(sentences[0]):
        return {}
    found = _DAMAGE.findall(sentences[0])
    radiation = [dice for dice, kind in found if kind == "radiation"]
    others = [(dice, kind) for dice, kind in found if kind != "radiation"]
    if len(radiation) != 1 or len(others) > 1:
        return {}
    other_damage, other_type = others[0] if others else ("", "")
    return {"radiation": radiation[0], "other_damage": other_damage, "other_type": other_type}


def _delivery(text: str, reach: str) -> dict[str, Any]:
    # What follows the sentence with the damage is a rider, such as a save against poison.
    damage = _DAMAGE.search(text)
    lead = text[: damage.end()] + text[damage.end() :].partition(". ")[0] if damage else ""
    saves = set(re.findall(r"(\w+) sav(?:ing throw|e)\b", lead)) - {"failed", "successful", "the"}
    if _SEVERAL.search(f"{lead} {reach}"):
        return {}
    marked = _DAMAGE.sub(DAMAGE, text)
    if "spell attack" in lead:
        return {} if saves or hurts_on_a_miss(marked) else {"effect": "attack"}
    radii = {"".join(found).replace(",", "") for found in _RADIUS.findall(f"{lead} {reach}")}
    is_everyone = re.search(
        r"\b(?:each|every|all|any) (?:other )?creature|creatures|everyone", lead
    )
    is_lingering = re.search(r"\b(?:its|their|each) turns?\b", lead)
    if len(radii) != 1 or not is_everyone or is_lingering or not saves & {"constitution", "con"}:
        return {}
    passed = damage_on_a_pass(marked)
    if not passed:
        return {}
    return {"effect": "area", "radius": int(radii.pop()), "half_on_save": passed == "half"}
