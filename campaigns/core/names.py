"""Names copies and downloads, and tells apart rulesets, spells or gear that share a name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import count
from typing import Any

from campaigns import models
from campaigns.core.presenters.phrases import grouped_by
from rules.ruleset import LONGEST_NAME
from rules.units.words import name_key

LONGEST_DETAIL = 40
_NOT_DETAILS = ("name", "description", "source", "reminder")


def name_apart(name: str, word: str, taken: Container[str]) -> str:
    """Returns the first free one of “X (copy)”, “X (copy 2)”…, or with no word, of “X (2)”…"""
    stem = re.sub(rf" \({word}( \d+)?\)$", "", name)
    marks = (word if number == 1 else f"{word} {number}".strip() for number in count(1))
    endings = (f" ({mark})" for mark in marks if mark)
    names = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)


def without_ending(name: str, word: str) -> str:
    """Takes off what `name_apart` adds, with this word or with none."""
    return re.sub(rf" \((?:{word}(?: \d+)?|\d+)\)$", "", name)


def file_stem(name: str, fallback: str) -> str:
    """Names a download. It keeps the letters of any script, with their marks."""
    kept = (one for one in name.lower() if one in " -_" or unicodedata.category(one)[0] in "LMN")
    return re.sub(r"[- ]+", "-", "".join(kept)).strip("-_") or fallback


def labels_of(rows: Iterable[Any]) -> dict[str, str]:
    """Maps each id to its name, with what tells it from these other rows of that name."""
    labels = {}
    for group in grouped_by(rows, lambda row: name_key(row.name)).values():
        shown = _differences({row.pk: _details(row) for row in group}) if group[1:] else {}
        for row in group:
            labels[row.pk] = f"{row.name} ({', '.join(shown[row.pk])})" if shown else row.name
    return labels


def labelled(model: Any, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Labels pairs of ids and names. Only rows that share a name are fetched."""
    counts = Counter(name_key(name) for _, name in pairs)
    shared = [key for key, name in pairs if counts[name_key(name)] > 1]
    labels = labels_of(model.objects.in_bulk(shared).values())
    return [(key, labels.get(key, name)) for key, name in pairs]


def _details(row: Any) -> list[str]:
    """Lists what could tell a row apart, the most useful first. The last is always its own."""
    details = ["built-in" if row.built_in else "homebrew"]
    if isinstance(row, models.Ruleset):
        is_shared = row.owner and row.owner.is_superuser
        details += [row.mechanic, "an admin’s" if is_shared else "a GM’s"]
    else:
        details += [row.source or "no source", row.mechanic]
        names = [name for name in row.rules.__struct_fields__ if name not in _NOT_DETAILS]
        details += [_detail(name.replace("_", " "), getattr(row, name)) for name in names]
    return [*(detail[:LONGEST_DETAIL] for detail in details), f"#{row.pk[:6]}"]


def _detail(name: str, value: object) -> str:
    if value is True:
        return name
    return f"no {name}" if value is False or value == "" else f"{name} {value}"


def _differences(details: dict[str, list[str]]) -> dict[str, list[str]]:
    """Gives each row the details that part it from others that were alike so far."""
    shown: dict[str, list[str]] = {key: [] for key in details}
    for place in range(max(map(len, details.values()))):
        alike = defaultdict(set)
        for key, kept in shown.items():
            alike[tuple(kept)].add(details[key][place])
        for key, kept in shown.items():
            if len(alike[tuple(kept)]) > 1:
                kept.append(details[key][place])
    return shown
