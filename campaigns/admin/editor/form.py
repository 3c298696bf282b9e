"""The whole ruleset as one form. It knows nothing of the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

from django.utils.text import capfirst, slugify

from campaigns.admin.editor.draft import NEW, Draft, Row
from campaigns.admin.editor.rows import RowForm
from campaigns.admin.editor.tables import TableEditor
from campaigns.mechanics.registry import display_named
from rules.homebrew.library import load_ruleset
from rules.homebrew.validation import problems
from rules.mechanics.registry import mechanic_named
from rules.ruleset import Ruleset


@dataclass(frozen=True)
class Problem:
    message: str
    where: str = ""
    field_id: str = ""


class RulesetForm:
    """Bound, it checks the draft and shows what is wrong; unbound, it only shows it."""

    def __init__(self, draft: Draft, *, bound: bool = False) -> None:
        self.draft = draft
        self.display = display_named(draft.mechanic).tables
        self.about = self.display.about_form(draft.about if bound else None, initial=draft.about)
        self.tables = {name: TableEditor(draft, name, bound=bound) for name in draft.tables}
        self.problems: list[Problem] = []
        self.final_keys: dict[str, dict[str, str]] = {}
        """By table, the key that each drafted row has in the playable rules."""

    def playable_rules(self, saved: Ruleset | None = None) -> Ruleset | None:
        """What was typed, or None with the causes in `problems`. It is to replace `saved`."""
        for table in self.tables.values():
            table.check()
        self.problems = list(self._field_problems())
        if self.problems:
            return None
        rules = self._build(saved)
        self.problems = [Problem(message) for message in problems(rules)]
        return None if self.problems else rules

    def _field_problems(self) -> Iterator[Problem]:
        for form in chain([self.about], *self.tables.values()):
            for field in form:
                row = f"{_describe(form)}, " if isinstance(form, RowForm) else ""
                for message in field.errors:
                    yield Problem(str(message), f"{row}{field.label}", field.auto_id)
        for table in self.tables.values():
            if len(table.forms) < table.kind.least:
                yield Problem(f"Add a {table.noun}.", table.name.capitalize(), f"add-{table.name}")

    def as_far_as_read(self) -> Row:
        """After `playable_rules`, the ruleset's record with None for whatever is wrong."""
        tables = {
            name: [{"key": form.row["key"]} | form.values for form in table]
            for name, table in self.tables.items()
        }
        return self.about.values | {"mechanic": self.draft.mechanic} | tables

    @property
    def has_creep(self) -> bool:
        return "creep" in mechanic_named(self.draft.mechanic).level_fields

    def _build(self, saved: Ruleset | None) -> Ruleset:
        parts = {name: table.values() for name, table in self.tables.items()}
        keyed = (table for table in ("levels", "severities") if table in parts)
        self.final_keys = {table: self._give_keys(table, parts[table], saved) for table in keyed}
        record = self.about.values | {"mechanic": self.draft.mechanic} | parts
        if "columns" in parts:
            severity_keys = self.final_keys["severities"]
            for level in parts["levels"]:
                level["cells"] = [severity_keys.get(cell) for cell in level["cells"]]
            for band in parts.get("bands", []):
                band["severity"] = severity_keys[band["severity"]]
            record["columns"] = [column["span"] for column in parts["columns"]]
        return load_ruleset(record)

    def _give_keys(self, table: str, rows: list[Row], saved: Ruleset | None) -> dict[str, str]:
        """Old rows keep their keys and new ones get a slug. Returns drafted key → final key."""
        drafted = self.draft.keys(table)
        taken = set(drafted)
        for key, row in zip(drafted, rows, strict=True):
            # A removed row's key passes only to a namesake, as campaigns may still hold it.
            retired = {old.key for old in getattr(saved, table, ()) if old.name != row["name"]}
            stem = slugify(row["name"], allow_unicode=True) or self.tables[table].noun
            row["key"] = _unique(stem, taken | retired) if key.startswith(NEW) else key
            taken.add(row["key"])
        return {key: row["key"] for key, row in zip(drafted, rows, strict=True)}


def _describe(form: RowForm) -> str:
    return capfirst(f"{form.noun} {form.place + 1}") or ""


def _unique(stem: str, taken: set[str]) -> str:
    keys = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(key for key in keys if key not in taken)
