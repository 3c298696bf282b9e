"""Recognises the header of a table of characters."""

import re
from dataclasses import dataclass, replace

from rules.importing.characters.draft import EXHAUSTION
from rules.importing.characters.sheet import CON, Sheet
from rules.importing.files.cells import Cells, folded

_NAMES = (
    r"(character|char|pc|hero|npc|creature)( s)? ?names?|character ?s?|char|pcs?|player character",
    r"(full )?names?( (of )?(character|char|pc))?",
    r"who|hero|adventurer|creature|monster|(party )?member",
    r"npcs?|players?( name)?",
)
"""Where several columns could hold the name, the first of these wins."""
_SAVE = r"(saves?|sv|st|saving throws?|saving)"
_BONUS = r"( ?(bonus|mod|modifier|total))?"
_RATING = r"(die|dice|pool|dice pool|roll|check|test|target|skill|score|dm)"
_ROLES = {
    "con": rf"{CON}( ?(score|stat|total|value))?",
    "con_modifier": rf"{CON} ?(mod|modifier|bonus)",
    "save": (
        rf"(({CON}|fort|fortitude|rad|radiation) ?{_SAVE}|fort|fortitude|save|saving throw"
        rf"|{_SAVE} ({CON}|fort|fortitude)){_BONUS}"
    ),
    "level": r"((character|char|total|pc|class( and)?) ?)?(levels?|lvl|lv|lev)",
    "speed": r"((walk|walking|base|land) )?(speed|spd)|move|movement( speed)?|walk",
    "poison": r"poison( damage)?",
    "poison_resistant": r"poison res(ist|istant|istance)?|resist(s|ant|ance)?( to)? poison",
    "poison_immune": r"poison immun(e|ity)|immun(e|ity)( to)? poison",
    "resistances": r"(damage )?resistances|resists",
    "immunities": r"(damage (and )?(condition )?)?immunit(ies|y)|immune to",
    "condition_immunities": r"(conditions?|cond) immun(e|ity|ities)|immun(ity|ities) conditions?",
    "vulnerabilities": r"(damage )?vulnerabilities",
    "advantage": (
        r"((poison|save) )?adv(antage)?( on saves)?( (vs|v|against|on))?( poison| radiation)?"
    ),
    EXHAUSTION: r"(levels? of )?(exhaustion|exhausted|exh)( levels?)?",
    "tireless": r"tireless|exhaustion immun(e|ity)|immun(e|ity)( to)? exhaustion",
    "ac": r"ac|armou?r class",
    "spell_dc": r"spell ?(save )?dc",
    "spell_attack": rf"spell ?(attack|atk){_BONUS}",
    "immune": r"immune( to radiation)?|(rad|radiation) immun(e|ity)",
    "creep_threshold": r"creep( threshold)?",
    "treat_bonus": rf"treat injury{_BONUS}",
    "treat_ranks": r"treat injury ranks?",
    "limit": r"((dose|rad|radiation) )?limit",
    "reduction": r"((dose|rad|radiation) )?reduction",
    "resistance": r"((dose|rad|radiation) )?resistance",
    "gms_own": r"(the )?[gd]m ?s own|npc",
    "count": r"count|how many|qty|quantity|headcount|crowd( size)?",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items()))
_GOODS = re.compile(r"items?|loot|gear|equipment|treasure")
_OTHER_TABLES = re.compile(
    r"school|casting time|components|duration|range|rarity|cost|price|(save )?dc|incubation"
    rf"|weight|{_GOODS.pattern}"
)
_OTHER_STATS = re.compile(
    r"\b(str|strength|dex|dexterity|int|intelligence|wis|wisdom|cha|charisma|ref|reflex|will|dc"
    r"|(fly|swim|climb|burrow)\w*)\b"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@dataclass(frozen=True)
class Header:
    cells: Cells
    name_column: int | None
    roles: dict[int, str]
    """They say what each of the other columns holds, where that is known."""
    names_the_save: bool = False
    """It has a column that is headed with the ruleset's own name for the save."""

    @property
    def has_main_stat(self) -> bool:
        return self.names_the_save or "con" in self.roles.values()

    @property
    def is_of_characters(self) -> bool:
        """Tells it from the header of spells or gear, which have names, levels and saves too."""
        if self.name_column is None or not self.roles:
            return False
        has_con_save = any(re.search("con|fort", heading) for heading in self.headings_of("save"))
        return self.has_main_stat or has_con_save or not self.is_foreign

    @property
    def is_foreign(self) -> bool:
        """Tells whether it has a heading that is usual in some other kind of table."""
        return any(_OTHER_TABLES.fullmatch(_words(cell)) for cell in self.cells)

    def headings_of(self, role: str) -> list[str]:
        return [_words(self.cells[place]) for place, one in self.roles.items() if one == role]


def header_in(cells: Cells, sheet: Sheet) -> Header:
    headings = [_words(cell) for cell in cells]
    named = (
        place
        for pattern in _NAMES
        for place, heading in enumerate(headings)
        if re.fullmatch(pattern, heading)
    )
    name_column = next(named, None)
    roles = {
        place: role
        for place, cell in enumerate(cells)
        if place != name_column and (role := _role_of(cell, headings[place]))
    }
    if any(map(_GOODS.fullmatch, headings)):
        # A quantity is then of the goods, and not of a crowd.
        roles = {place: role for place, role in roles.items() if role != "count"}
    own = [place for place in _own_saves(headings, roles, sheet) if place != name_column]
    roles |= dict.fromkeys(own, "save")
    header = Header(cells, name_column, roles, bool(own))
    if name_column is None and header.has_main_stat and not cells[0] and cells[1]:
        # The corner above the names is often left blank. Of several blanks, any could be it.
        return replace(header, name_column=0)
    return header


def _own_saves(headings: list[str], roles: dict[int, str], sheet: Sheet) -> list[int]:
    """Returns the columns that are headed with the ruleset's name for the save."""
    name = _words(sheet.save_name)
    is_con_a_score = sheet.saves_on_con and (sheet.has_bonus or sheet.reads_con)
    if not name or not sheet.has_saves or is_con_a_score:
        return []
    pattern = re.compile(rf"({_SAVE} )?{re.escape(name)}( ?({_SAVE}|{_RATING}))?{_BONUS}")
    own = [place for place, heading in enumerate(headings) if pattern.fullmatch(heading)]
    exact = [place for place in own if headings[place] not in (name, f"{name} score")]
    has_another = exact or any(role == "save" and p not in own for p, role in roles.items())
    # Beside a column for the save itself, the bare name is the score that the save comes from.
    return exact if has_another and (sheet.has_bonus or sheet.saves_on_con) else own


def _role_of(cell: str, heading: str) -> str | None:
    # Brackets can hold the meaning, as in “Con (mod)”, or an aside, as in “Speed (ft)”.
    # They can also make it some other number, as in “Save (Wis)”.
    found = _ROLE.fullmatch(heading)
    if not found and (asides := _ASIDE.findall(cell)):
        is_other_stat = _OTHER_STATS.search(_words(" ".join(asides)))
        found = None if is_other_stat else _ROLE.fullmatch(_words(_ASIDE.sub("", cell)))
    return found.lastgroup if found else None


def _words(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", folded(heading.replace("&", " and "))))
    return re.sub(r"(?<=speed) (in )?(ft|feet|m|metres|meters)$", "", words)
