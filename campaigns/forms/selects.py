"""A menu that never swaps its choice for another."""

from collections.abc import Mapping
from typing import Any

from django import forms

from rules.engine.state import Character


class Select(forms.Select):
    """A browser shows a menu's first option if the chosen one has gone, and would then send that.
    This one goes on showing the choice that has gone, which its field refuses."""

    def __init__(self, plain: forms.Select, characters: Mapping[str, Character]) -> None:
        super().__init__(plain.attrs, plain.choices)
        self.characters, self.is_required = characters, plain.is_required

    def optgroups(
        self, name: str, value: list[str], attrs: dict[str, Any] | None = None
    ) -> list[tuple[str | None, list[dict[str, Any]], int | None]]:
        groups = super().optgroups(name, value, attrs)
        if not any(value) or any(one["selected"] for _, options, _ in groups for one in options):
            return groups
        gone = self.create_option(name, value[0], self._label(value[0]), True, len(groups))
        return [*groups, (None, [gone], len(groups))]

    def _label(self, key: str) -> str:
        character = self.characters.get(key)
        if not character or character.active:
            return "No longer on offer"
        return f"{character.name} ({'dead' if character.dead else 'away'})"
