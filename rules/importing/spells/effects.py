"""Suggests the effect that a spell's wording plainly gives. Anything doubtful stays text."""

import re
from typing import Any, Literal

from msgspec.structs import replace

from rules.importing.files.cells import starless
from rules.spells.effect import unread_parameters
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

DAMAGE = "<damage>"
"""This stands for the spell's dice and their type in the text that the patterns below read."""
_PASSED = re.compile(
    r"(?<!must )(?<!not )(?<!n't )(?<!has to )(?<!have to )(?<!needs to )"
    r"\b(?:succe|pass(?:es|ed)?\b(?! (?:through|over|by|into)\b))"
    r"|\botherwise\b|\b(?:that|who|it|they) (?:saves?|resists?)\b|\beveryone else\b|n[o']t fail"
    r"|\b(?:makes?|made) (?:the|its|their) sav|\b(?:save|throw) is made\b|\bon (?:a )?save\b"
    r"|\b(?:save|saving|throw):? (?:for |to )?(?:hal[fv]|negat|avoid)"
)
_HALF_SIGN = re.compile(r"½|\b1/2\b|\b50 ?%|\bone-half\b")
_OTHER_HALF = re.compile(
    r"(?:equal to|regains?|heals?(?: for)?) half\b[^,;]{0,200}"
    r"|\bdeal\w* (?:only )?half (?:as much )?damage (?:with|until|for|to objects)\b"
    r"|\bhalf(?:-(?:orc|el[fv]|dragon)|ling| an? (?:minute|hour|day|mile))"
)
_DENIED_HALF = re.compile(
    r"(?:\bno|n[o']t(?: even| take)?|\brather than|\binstead of) hal[fv]\w*(?: the)?(?: damage)?"
)
_SOME = r"\b(?:objects?|structures?|undead|constructs?|plants?|allies|behind|cover|underwater)\b"
_HALF_FOR_SOME = re.compile(
    rf"{_SOME}[\w ]{{0,40}}? (?:takes?|suffers?) (?:only )?half(?: as much)?(?: damage)?"
    rf"(?=[,;)]|$| from)|\bhalf(?: as much)?(?: damage)? (?:if|to|for) [\w ]{{0,40}}?{_SOME}"
)
_HALF_DAMAGE = re.compile(
    r"\bhalf(?: as much| of that| that)?(?: of)?(?: the| that| this)?(?: \w+)? (?:damage|amount)"
    r"|(?:\b(?:takes?|taking|suffers?|or|for|and)|[,:(]) ?(?:only )?half"
    r"(?: as much| of that| that)?(?= (?:on|upon|with|if|when|and|but)\b| ?[,;()]|$)"
    rf"|(?:damage|{DAMAGE}),? \(?(?:taken )?(?:is |being )?(?:halved|\w+ (?:by|in|to) half)"
    r"|\bhalv\w+ (?:it\b(?! )|(?:the|this|that) (?:\w+ )?damage)"
    r"|\b(?:save|throw|success) hal(?:f|ves)(?=[,;)]|$)|\bor halved\b"
)
_HALF_OF_NO_DAMAGE = re.compile(r"speed|move|\bfar\b|distance|\blong\b|duration|cover|hit point")
_NO_DAMAGE = re.compile(
    r"\bno (?:\w+ )?damage|\b(?:negat|avoid)\w* (?:the|this|all) damage|\bnegates(?=[,;)]|$)"
    r"|n[o']t take (?:any |the )?damage|\bneither\b"
)
_OTHER_SHARE = re.compile(r"\b(?:twice|double\w*|quarter|third|regardless|either way|whether)\b")
_ON_A_FAILURE = re.compile(
    rf"(?:\bfail|\bunless\b|\bunsuccess|\b(?:save|throw)\b[^.]{{0,80}}\bor\b)[^.]{{0,200}}{DAMAGE}"
    rf"|{DAMAGE}(?:(?!\bmust\b|\bmakes?\b)[^.]){{0,200}}\b(?:fail|unless\b|unsuccess)"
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
        return {} if saves or _hurts_on_a_miss(marked) else {"effect": "attack"}
    radii = {"".join(found).replace(",", "") for found in _RADIUS.findall(f"{lead} {reach}")}
    is_everyone = re.search(
        r"\b(?:each|every|all|any) (?:other )?creature|creatures|everyone", lead
    )
    is_lingering = re.search(r"\b(?:its|their|each) turns?\b", lead)
    if len(radii) != 1 or not is_everyone or is_lingering or not saves & {"constitution", "con"}:
        return {}
    passed = _damage_on_a_pass(marked)
    if not passed:
        return {}
    return {"effect": "area", "radius": int(radii.pop()), "half_on_save": passed == "half"}


def _damage_on_a_pass(text: str) -> Literal["half", "none"] | None:
    """Returns the share that a pass still takes, or None if the wording does not settle it."""
    sentences = [_HALF_FOR_SOME.sub("", one) for one in _sentences(text)]
    passes = [one for one in sentences if _PASSED.search(one)]
    dealing = [one for one in sentences if DAMAGE in one]
    if any(map(_OTHER_SHARE.search, passes + dealing)):
        return None
    is_spared = any(map(_NO_DAMAGE.search, passes))
    if any(map(_HALF_DAMAGE.search, passes)):
        return None if is_spared else "half"
    if is_spared:
        return "none"
    # Any other half of the damage may be for a pass, in words that are not known here.
    if any(map(_may_deal_some, passes)) or any(map(_HALF_DAMAGE.search, sentences)):
        return None
    return "none" if any(map(_ON_A_FAILURE.search, dealing)) else None


def _hurts_on_a_miss(text: str) -> bool:
    misses = (one for one in _sentences(text) if re.search(r"\bmiss(?:es)?\b", one))
    return any(_may_deal_some(one) and not _NO_DAMAGE.search(one) for one in misses)


def _sentences(text: str) -> list[str]:
    """Returns the sentences, without the halves that are plainly no share of the damage."""
    plain = _DENIED_HALF.sub("", _HALF_SIGN.sub("half", text.replace("’", "'")))
    return [_OTHER_HALF.sub("", one).rstrip(". ") for one in plain.split(". ")]


def _may_deal_some(sentence: str) -> bool:
    rest = sentence.replace(DAMAGE, "")
    is_halved = re.search(r"\bhal[fv]", rest) and not _HALF_OF_NO_DAMAGE.search(rest)
    has_amount = re.search(r"damage|\b(?:takes?|suffers?) (?:only )?\d", rest)
    return bool(has_amount or is_halved or _HALF_DAMAGE.search(sentence))
