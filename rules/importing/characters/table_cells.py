"""Reads one cell of a table of characters."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.dice.save_numbers import read_save
from rules.errors import RuleError
from rules.importing.characters.draft import (
    EXHAUSTION,
    FEET_IN_A_METRE,
    SIGNED,
    modifier_of,
    shortened,
)
from rules.importing.characters.sheet import Sheet
from rules.importing.files.cells import flag_in, folded, is_nothing, levels_in, with_digits

HIGHEST_MODIFIER = 5
_WHOLE = r"([0-9]{1,9})(?:[.,]0{1,2})?"
_MODIFIER = r"([-+]? ?[0-9]{1,2})"
_METRES = r"m|met(?:re|er)s?"
_SPEED = re.compile(
    rf"(?:walk(?:ing)?:? ?)?([0-9]{{1,6}}(?:[.,][0-9]{{1,2}})?) ?"
    rf"(ft|feet|foot|['’′]|{_METRES}|sq|squares?)?\.?(?: ?[(;/].*|, .*)?"
)
_POISON_WORDS = {
    "resistant": r"r|res|resists?|resistant|resistance|half",
    "immune": r"i|imm|immune|immunity",
    "vulnerable": r"v|vuln?|vulnerable|vulnerability|double",
    "normal": r"normal|full|n|false",
}
_POISON_COLUMNS = {
    "poison_resistant": "resistant",
    "poison_immune": "immune",
    "resistances": "resistant",
    "immunities": "immune",
    "vulnerabilities": "vulnerable",
}
FLAGS = ("advantage", "immune", "tireless", "gms_own")
_EXCEPTION = re.compile(r"\b(?:but|except)\b[^;)]*")
_IMMUNITY_LISTS = ("immunities", "condition_immunities")


@dataclass(frozen=True)
class CellValue:
    key: str
    value: int | str | bool | None = None
    working: str = ""
    doubt: str = ""


def read_cell(role: str, cell: str, heading: str, sheet: Sheet) -> list[CellValue]:
    if role == "save":
        return [_save(cell, heading, sheet)]
    words = folded(cell)
    if role == EXHAUSTION and re.fullmatch(_POISON_WORDS["immune"], words):
        return [CellValue("tireless", value=True)]
    if role == "immune" and re.search(r"\b(poison|exhaust)", words):
        role = "immunities"
    # Immunity to the poisoned condition does nothing against poison damage.
    values = [] if role == "condition_immunities" else [_main_value(role, cell, heading)]
    if role in _IMMUNITY_LISTS:
        values += _immunities(role, words)
    return values


def _save(cell: str, heading: str, sheet: Sheet) -> CellValue:
    read = _main_value("save", cell, heading)
    words = _plain(cell)
    quoted = f"“{shortened(cell)}” under “{shortened(heading)}”"
    is_own = folded(sheet.save_name) in folded(heading)
    is_of_d20 = re.search(r"\b(con|fort)", folded(heading))
    if sheet.has_bonus:
        is_bare = folded(heading) == folded(sheet.save_name) and not is_of_d20
        if is_bare and words.isdecimal() and int(read.value or 0) > HIGHEST_MODIFIER:
            return replace(read, doubt=f"{quoted} was read as a bonus, but may be a score.")
        return read
    if read == CellValue("save"):
        return read
    if re.fullmatch(r"0[.,][0-9]{1,2}", words):
        # A spreadsheet keeps 45% as 0.45.
        words = f"{float(words.replace(',', '.')):.0%}"
    try:
        number = read_save(sheet.style, re.sub(r"[.,]0+(?= ?%?$)", "", words))
    except RuleError as error:
        return CellValue("save", doubt=f"{quoted} cannot be read. {error}")
    if is_of_d20 and not is_own and read.value is not None:
        return CellValue("save", doubt=f"{quoted} seems to be a d20 bonus, so it is left out.")
    if words == "1" and sheet.written("save", number) == "1%":
        return CellValue("save", doubt=f"{quoted} may be 1% or 100%, so it is left out.")
    return CellValue("save", number)


def _immunities(role: str, words: str) -> Iterator[CellValue]:
    """Yields the immunities in a list. It may be of only some kinds, so it denies none."""
    listed = _EXCEPTION.sub("", words)
    exceptions = " ".join(_EXCEPTION.findall(words))
    if re.search(r"\b(rads?|radiation)\b", listed):
        yield CellValue("immune", value=True)
    has_all = re.search(r"\ball\b" if role == "condition_immunities" else "all conditions", listed)
    if "exhaust" in listed or (has_all and "exhaust" not in exceptions):
        yield CellValue("tireless", value=True)


def _main_value(role: str, cell: str, heading: str) -> CellValue:
    """Reads a cell, and gives no value if it is blank or cannot be understood."""
    words = _plain(cell)
    if role == "resistance" and re.search("[a-z]{4}", words) and not is_nothing(words):
        role = "resistances"
    key = "poison" if role in _POISON_COLUMNS else role
    takes_none = key in (*FLAGS, "poison", EXHAUSTION)
    if not words or (is_nothing(words) and words != "0" and not takes_none):
        return CellValue(key)
    found = _value_in(role, words, folded(heading))
    doubt = f"“{shortened(cell)}” under “{shortened(heading)}” cannot be read."
    return found or CellValue(key, doubt=doubt)


def _plain(cell: str) -> str:
    """Strips the forms that a spreadsheet gives to a number, such as ="+5" and 5E+00."""
    words = unicodedata.normalize("NFKC", folded(cell)).lstrip("=").strip('"')
    if re.fullmatch(r"[-+]?[0-9](\.[0-9]+)?e\+?0?[0-5]", words):
        return f"{float(words):g}"
    return words


def _value_in(role: str, words: str, heading: str) -> CellValue | None:
    value: int | str | bool | None
    if role == "con":
        return _con(words)
    if role == "speed":
        return _speed(words, heading)
    if role == "level":
        return _level(words)
    if role == "poison" or role in _POISON_COLUMNS:
        return _poison(role, words)
    if role in FLAGS:
        value = (
            True if words in ("adv", "advantage", "immune", "tireless", "npc") else flag_in(words)
        )
    elif role == EXHAUSTION:
        value = levels_in(words)
    else:
        return _number(role, words)
    return None if value is None else CellValue(role, value)


def _con(words: str) -> CellValue | None:
    if re.fullmatch(r"[-+] ?[0-9]+", words):
        return CellValue("con", doubt=f"“{_shown(words)}” is a modifier, and not a Con score.")
    if turned := re.fullmatch(r"([-+][0-9]+) ?\(([0-9]+)\)", words):
        words = f"{turned[2]} ({turned[1]})"
    found = re.fullmatch(rf"{_WHOLE}(?: ?(?:[(\[/]|(?=[-+])) ?{_MODIFIER} ?[)\]]?)?", words)
    if not found:
        return None
    score = int(found[1])
    doubt = ""
    if found[2] and int(found[2].replace(" ", "")) != modifier_of(score):
        doubt = f"The modifier in “{_shown(words)}” does not go with the score."
    elif not found[2] and 0 < score <= HIGHEST_MODIFIER:
        doubt = f"A Con of {score} is so low that it may be the modifier."
    return CellValue("con", score, doubt=doubt)


def _number(key: str, words: str) -> CellValue | None:
    bare = re.sub(r"^(dc|x|×) ?| ?%$", "", words) if key not in SIGNED else words
    bare = re.sub(r"(?<=[0-9])[, ](?=[0-9]{3}\b)", "", with_digits(bare))
    found = re.fullmatch(rf"([-+]?) ?{_WHOLE}( ?\(.+\))?", bare)
    if not found:
        return None
    doubt = f"Only the first number in “{_shown(words)}” was read." if found[3] else ""
    return CellValue(key, int(found[1] + found[2]), doubt=doubt)


def _level(words: str) -> CellValue | None:
    bare = re.sub(r"\b(level|lvl|lv|l)(?![a-z])\.?|(?<=[0-9])(st|nd|rd|th)\b-?", "", words).strip()
    if found := _number("level", bare):
        return found
    classes = [re.fullmatch(r"[a-z ()]+ ([0-9]{1,2})", p.strip()) for p in re.split("[/,]", bare)]
    if not all(classes):
        return None
    level = sum(int(one[1]) for one in classes if one)
    return CellValue("level", level, f"{level} = {shortened(words).title()}")


def _speed(words: str, heading: str) -> CellValue | None:
    found = _SPEED.fullmatch(words)
    if not found or re.search(r"/ ?(h|hr|hour|min|minute|s|day)\b", words):
        return None
    amount = float(found[1].replace(",", "."))
    in_heading = re.search(rf"\b({_METRES}|sq|squares|ft|feet)\b", heading)
    unit = found[2] or (in_heading[1] if in_heading else "")
    if re.fullmatch(_METRES, unit):
        feet = round(amount * FEET_IN_A_METRE)
        return CellValue("speed", feet, f"{feet} = {amount:g} m, at 1.5 m to 5 ft")
    if unit.startswith("sq"):
        feet = round(amount * 5)
        return CellValue("speed", feet, f"{feet} = {amount:g} squares of 5 ft")
    doubt = f"“{found[1]}” has no unit, and was read as feet." if amount % 5 and not unit else ""
    return CellValue("speed", round(amount), doubt=doubt)


def _poison(role: str, words: str) -> CellValue | None:
    kind = _poison_kind(role, words)
    if kind == "normal" and _POISON_COLUMNS.get(role) in ("immune", "vulnerable"):
        # Someone who is not immune may still be resistant.
        return CellValue("poison")
    return CellValue("poison", kind) if kind else None


def _poison_kind(role: str, words: str) -> str | None:
    if is_nothing(words):
        return "normal"
    if role in ("resistances", "immunities", "vulnerabilities"):
        if not re.search(r"\bpoison\b|\ball( damage)?,?($| but| except)", words):
            return "normal"
        return None if re.search(r"\b(but|except)\b", words) else _POISON_COLUMNS[role]
    if role in _POISON_COLUMNS and flag_in(words):
        return _POISON_COLUMNS[role]
    kinds = (kind for kind, said in _POISON_WORDS.items() if re.fullmatch(rf"({said})\.?", words))
    return next(kinds, None)


def _shown(words: str) -> str:
    return shortened(words).replace("-", "−")
