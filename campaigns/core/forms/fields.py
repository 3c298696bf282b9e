"""These fields read what the rules read, and these menus keep their choices clear."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from django import forms
from django.utils.functional import cached_property

from campaigns.core.names import labelled
from campaigns.models import random_id
from rules.engine.character import Character
from rules.errors import RuleError
from rules.space.maps import Point, Unit
from rules.units.distances import parse_distance, parse_points, write_number

Value = TypeVar("Value")
AS_TYPED = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


def checked(read: Callable[..., Value], *arguments: Any) -> Value:
    """Calls a reader from the rules, so that its refusal lands beside the field."""
    try:
        return read(*arguments)
    except RuleError as error:
        raise forms.ValidationError(str(error)) from error


class ParsedField(forms.CharField, Generic[Value]):
    def __init__(self, read: Callable[[str], Value], example: str = "", **kwargs: Any) -> None:
        widget = forms.TextInput(AS_TYPED | {"placeholder": example})
        kwargs.setdefault("max_length", 60)
        super().__init__(widget=widget, **kwargs)
        self.read = read

    def clean(self, value: Any) -> Value | None:
        text = super().clean(value)
        return checked(self.read, text) if text else None


class WholeNumberField(forms.IntegerField):
    """Takes “+4” and “−1” as they are written on a character sheet."""

    def __init__(self, low: int, high: int, **kwargs: Any) -> None:
        wrong = f"Type a whole number from {low:,} to {high:,}.".replace("-", "−")
        # A phone's number pad has no minus key.
        widget = forms.TextInput(AS_TYPED | {"inputmode": "text" if low < 0 else "numeric"})
        messages = dict.fromkeys(("invalid", "min_value", "max_value", "required"), wrong)
        super().__init__(
            min_value=low, max_value=high, widget=widget, error_messages=messages, **kwargs
        )

    def to_python(self, value: Any) -> int | None:
        if isinstance(value, str):
            value = value.replace("−", "-").replace("–", "-").replace(" ", "")
            value = re.sub(r"(?<=\d),(?=\d{3}\b)", "", value)
        return super().to_python(value)


class DistanceField(ParsedField[tuple[float, Unit]]):
    """Takes a distance. A bare number counts the unit that its example is given in."""

    def __init__(self, unit: Unit, example: float, **kwargs: Any) -> None:
        super().__init__(partial(parse_distance, unit=unit), f"{example} {unit}", **kwargs)
        self.unit = unit
        self.widget.attrs["data-unit"] = unit

    def written(self, feet: float) -> str:
        return f"{write_number(feet, self.unit)} {self.unit}" if feet else ""


class PointsField(ParsedField[tuple[Point, ...]]):
    """Takes coordinates, which are typed, or which the map fills in as the GM taps or draws."""

    def __init__(self, unit: Unit, pick: str, **kwargs: Any) -> None:
        super().__init__(
            partial(parse_points, unit=unit),
            f"Tap the map, or type x,y in {unit}",
            max_length=20_000,
            error_messages={"required": "Mark it on the map."},
            **kwargs,
        )
        self.widget.attrs["data-pick"] = pick


def key_field() -> forms.CharField:
    """Makes a key that is new with each form, so that a second tap is told from a second form."""
    return forms.CharField(widget=forms.HiddenInput, initial=random_id, required=False)


class NamedChoiceField(forms.ModelChoiceField[Any]):
    """Offers rulesets, spells or gear, with those of one name told apart."""

    @cached_property
    def _labels(self) -> dict[str, str]:
        assert self.queryset is not None
        return dict(labelled(self.queryset.model, list(self.queryset.values_list("pk", "name"))))

    def label_from_instance(self, obj: Any) -> str:
        return self._labels.get(obj.pk, str(obj))


class NamedChoicesField(NamedChoiceField, forms.ModelMultipleChoiceField[Any]):
    """Takes any number of them."""


class Select(forms.Select):
    """A browser shows a menu's first option if the chosen one has gone, and would then send that.
    This one goes on showing the choice that has gone, which its field refuses."""

    def __init__(self, plain: forms.Select, characters: Mapping[str, Character]) -> None:
        super().__init__(plain.attrs, plain.choices)
        self.characters = characters
        self.is_required = plain.is_required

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
