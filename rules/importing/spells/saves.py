"""Reads what a spell says of its damage when its save is passed, or its attack misses."""

import re
from typing import Literal

DAMAGE = "<damage>"
"""This stands for the spell's dice and their type in the text that these functions are given."""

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


def damage_on_a_pass(text: str) -> Literal["half", "none"] | None:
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


def hurts_on_a_miss(text: str) -> bool:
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
