"""Makes one spell from loosely named fields, tidied and cut to what can be stored."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.errors import RuleError
from rules.spells.spell import HIGHEST_SLOT, Spell
from rules.units.words import name_key

MOST_OF_ONE_NAME = 100
LONGEST = {
    "name": 80,
    "school": 40,
    "casting_time": 200,
    "range": 200,
    "components": 1000,
    "duration": 200,
    "description": 20_000,
    "source": 200,
    "reminder": 200,
    "radiation": 60,
    "per_slot": 60,
    "other_damage": 60,
    "other_type": 20,
}
SCHOOL = re.compile(
    "abjuration|conjuration|divination|enchantment|evocation|illusion|necromancy|transmutation",
    re.I,
)
_LABELS = {
    "name": "name spellname spell title",
    "level": "levelint spelllevel level lvl levelschool levelandschool",
    "school": "school spellschool schoolofmagic magicschool",
    "casting_time": "castingtime casttime time casting",
    "trigger": "reactioncondition",
    "range": "rangetext range rangearea",
    "range_unit": "rangeunit",
    "components": "components component comp",
    "verbal": "requiresverbalcomponents verbal v",
    "somatic": "requiressomaticcomponents somatic s",
    "has_material": "requiresmaterialcomponents m",
    "material": "materialspecified material materials materialcomponent materialcomponents",
    "duration": "duration",
    "ritual": "canbecastasritual ritual isritual",
    "concentration": "requiresconcentration concentration conc",
    "description": "desc description spelldescription text spelltext details effect",
    "higher": "higherlevel higherlevels athigherlevels athigherlevel upcast upcasting",
    "source": "documenttitle source sourcebook book document documentslug",
}
_FIELDS = {
    label: (field, rank)
    for field, labels in _LABELS.items()
    for rank, label in enumerate(labels.split())
}
_ORDINALS = "cantrip first second third fourth fifth sixth seventh eighth ninth"
_YES = {"true", "yes", "y", "1", "1.0", "x", "✓", "✔", "r", "c", "ritual", "concentration"}
_NO = {"", "false", "no", "n", "0", "0.0", "-", "–", "—", "none", "n/a"}
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\u200b]")
_RITUAL = re.compile(r" ?[(\[](?:ritual|r)[)\]]$", re.I)
_CONCENTRATION_TAG = re.compile(r"(?<!not )(?<!no )(?<!non-)(?<!not require )\bconc[e.]|\(c\)")
_RITUAL_TAG = re.compile(r"\britual(?!:? (?:no|false)\b)")


class Record(NamedTuple):
    place: str
    """A message names the record by this, such as “line 12”."""
    fields: dict[str, str]
    fault: str = ""


def field_for(label: str) -> str | None:
    return _FIELDS.get(_letters(label), (None, 0))[0]


def named_fields(labelled: dict[str, str]) -> dict[str, str]:
    """Returns the values by field. Of several labels for one field, the most exact wins."""
    known = [(_FIELDS.get(_letters(label)), value.strip()) for label, value in labelled.items()]
    ranked = sorted(((key, value) for key, value in known if key and value), reverse=True)
    return {field: value for (field, _), value in ranked}


def limit_same_names(names: Iterable[str]) -> None:
    """Refuses too many entries of one name, since each is compared with all the others."""
    for name, count in Counter(map(name_key, names)).most_common(1):
        if count > MOST_OF_ONE_NAME:
            raise RuleError(f"Over {MOST_OF_ONE_NAME} entries are called “{name:.80}”.")


def spell_from(record: Record) -> tuple[Spell, str]:
    """Returns the spell, and why its level is unclear, if it is."""
    prose = {name: record.fields.get(name, "") for name in ("description", "higher")}
    fields = dict.fromkeys(_LABELS, "")
    for name in record.fields.keys() - prose.keys():
        words = (_UNSTORABLE.sub("", word) for word in record.fields[name].split())
        fields[name] = " ".join(filter(None, words))
    name = fields["name"]
    level = _level(fields["level"])
    where = f"“{name[:80]}” ({record.place})" if name else record.place
    if record.fault or not name:
        raise RuleError(f"{where}: {record.fault or 'it has no name'}.")
    if name.lower().rstrip("s:") in ("total", "sum") and record.fields.keys() <= {"name", "level"}:
        raise RuleError(f"{where}: it is a row of totals.")
    doubt = ""
    if level is None:
        found = f"“{fields['level'][:40]}” is not a" if fields["level"] else "it has no"
        doubt = f"{where}: {found} level from 0 to {HIGHEST_SLOT}."
        if not any(fields[one] for one in ("level", "school", "casting_time", "range", "duration")):
            raise RuleError(doubt)
    tags = " ".join(fields[one] for one in ("level", "school", "casting_time", "duration")).lower()
    higher = "" if prose["higher"].lower() in _NO else prose["higher"]
    if higher and not re.match(r"[\W_]*at higher level", higher, re.I):
        higher = f"**At higher levels.** {higher}"
    spell = Spell(
        name=_RITUAL.sub("", name),
        level=level or 0,
        school=_school(fields),
        casting_time=_casting_time(fields),
        range=_range(fields),
        components=_components(fields),
        duration=_duration(fields["duration"]),
        ritual=_is_yes(fields["ritual"]) or bool(_RITUAL_TAG.search(tags) or _RITUAL.search(name)),
        concentration=_is_yes(fields["concentration"]) or bool(_CONCENTRATION_TAG.search(tags)),
        description=f"{prose['description']}\n\n{higher}".strip(),
        source="" if re.fullmatch(r"[0-9.]+", fields["source"]) else fields["source"],
    )
    return spell, doubt


def fitted(spell: Spell, notes: list[str]) -> Spell:
    texts: dict[str, Any] = {name: _UNSTORABLE.sub("", getattr(spell, name)) for name in LONGEST}
    title = texts["name"] = " ".join(texts["name"].split())
    if not title:
        raise RuleError("an entry that has no name.")
    if not 0 <= spell.level <= HIGHEST_SLOT:
        raise RuleError(f"“{title[:80]}”: its level is not from 0 to {HIGHEST_SLOT}.")
    for name, most in LONGEST.items():
        if len(texts[name]) > most:
            texts[name] = texts[name][: most - 1] + "…"
            what = name.replace("_", " ")
            notes.append(f"Cut the {what} of “{title[:80]}” to {most:,} characters.")
    return replace(spell, **texts)


def _letters(label: str) -> str:
    return re.sub(r"[^a-z]", "", label[:60].lower())


def _is_yes(text: str) -> bool:
    return text.lower() in _YES


def _level(text: str) -> int | None:
    # The first alternative takes a spreadsheet's error, such as #DIV/0!, as one word.
    pattern = r"#[a-z]\S*|(?<!\w)-?[0-9]+(?:[.,][0-9]+)?|[a-z]+"
    spaced = re.sub(
        r"(level|lvl|lv)-?(?=\d)", r"\1 ", unicodedata.normalize("NFKC", text[:200]).lower()
    )
    words = re.findall(pattern, spaced)
    for word in words:
        if word in (ordinals := _ORDINALS.split()):
            return ordinals.index(word)
        if not word.isalpha():
            return int(word[0]) if re.fullmatch(r"[0-9]([.,]0+)?", word) else None
    return 0 if "cantrips" in words else None


def _school(fields: dict[str, str]) -> str:
    if known := SCHOOL.search(fields["school"] or fields["level"]):
        return known[0].capitalize()
    others = r"\(.*|\b(?:\d\w*|level|lvl?|cantrips?|spell|ritual|" + _ORDINALS.replace(" ", "|")
    rest = re.sub(others + r")\b", "", fields["level"][:200].lstrip("(["), flags=re.I)
    # Classes or notes may follow the school.
    school = fields["school"] or re.split(r" [-–—] |[|•·;.)\]]", rest.strip(" -–‑,.:;"))[0].strip()
    return school.capitalize()


def _casting_time(fields: dict[str, str]) -> str:
    """Spells out the keys of Open5e's second version, such as “bonus-action” and “10minutes”."""
    time = re.sub(r"^(\d+)(?=minute|hour|round|turn)", r"\1 ", fields["casting_time"])
    if time in ("action", "bonus-action", "bonus_action", "reaction"):
        time = "1 " + re.sub("[-_]", " ", time)
    return ", ".join(filter(None, (time, fields["trigger"])))


def _range(fields: dict[str, str]) -> str:
    if number := re.fullmatch(r"([0-9]+)(?:\.0+)?", fields["range"]):
        return f"{number[1]} {fields['range_unit'] or 'feet'}"
    return fields["range"]


def _components(fields: dict[str, str]) -> str:
    material = fields["material"]
    has_material = _is_yes(fields["has_material"]) or material.lower() not in _NO
    needs = {"V": _is_yes(fields["verbal"]), "S": _is_yes(fields["somatic"]), "M": has_material}
    letters = fields["components"] or ", ".join(one for one, needed in needs.items() if needed)
    if material.lower() in _YES | _NO or "(" in letters:
        return letters
    return f"{letters} ({material.rstrip('.')})"


def _duration(text: str) -> str:
    """Returns the duration without concentration, which has a field of its own."""
    rest = re.sub(r"^conc(?:entration|\.)[ ,;:]*", "", text, flags=re.I)
    if rest != text and rest.startswith("(") and rest.endswith(")"):
        rest = rest[1:-1]
    return rest[:1].upper() + rest[1:]
