"""Asking what is to take the place of a level or severity that is removed while in use."""

from django import forms
from django.http import QueryDict

from campaigns.admin.editor.draft import Draft
from rules.ruleset import Ruleset
from rules.units.words import listed

Users = dict[tuple[str, str], list[str]]
"""The campaigns that use each key, by table and key."""
_NOUNS = {"levels": "level", "severities": "severity"}


class ReplacementsForm(forms.Form):
    def __init__(self, saved: Ruleset, draft: Draft, users: Users, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self.asked: dict[str, tuple[str, str]] = {}
        for table, noun in _NOUNS.items():
            offered = [
                (row["key"], row.get("name") or f"New {noun}")
                for row in draft.tables.get(table, [])
            ]
            for old in getattr(saved, table):
                givers = draft.givers_of(old.key) if table == "severities" else []
                names = [*users.get((table, old.key), []), *givers]
                if names and old.key not in draft.keys(table):
                    self.asked[f"replace:{table}:{old.key}"] = table, old.key
                    self.fields[f"replace:{table}:{old.key}"] = forms.ChoiceField(
                        label=f"The {noun} {old.name} is used by {listed(names)}. Replace it with",
                        choices=[("", "Choose…"), *offered],
                        error_messages=dict.fromkeys(
                            ("required", "invalid_choice"), f"Choose a {noun}."
                        ),
                    )

    def chosen(self, table: str) -> dict[str, str]:
        """Old keys to the draft's keys, for a valid form."""
        return {
            key: self.cleaned_data[name] for name, (of, key) in self.asked.items() if of == table
        }
