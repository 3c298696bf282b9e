"""These are the ruleset editor's fields for names, prose, dice, numbers and severities."""

from typing import Any

from django import forms

from campaigns.core.forms.fields import checked
from rules.dice.expressions import parse_dice
from rules.errors import RuleError
from rules.odds.base import distribution
from rules.ruleset import LONGEST_NAME, LONGEST_TEXT, MOST_CON_DAMAGE, Ruleset


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        missing = {"required": "Give it a name."}
        super().__init__(max_length=LONGEST_NAME, error_messages=missing, **options)


class ProseField(forms.CharField):
    def __init__(self, rows: int = 1, max_length: int = LONGEST_TEXT, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "cols": 30})
        super().__init__(max_length=max_length, required=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        # Browsers send CRLF, which would make an untouched text look changed.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class DiceField(forms.CharField):
    def __init__(self, *, highest: int | None = MOST_CON_DAMAGE, **options: Any) -> None:
        super().__init__(error_messages={"required": "Give a number or dice."}, **options)
        self.widget.attrs |= {"autocapitalize": "off", "spellcheck": "false"}
        self.highest = highest

    def validate(self, value: str) -> None:
        super().validate(value)
        high = checked(parse_dice, value).high
        if self.highest is not None and high > self.highest:
            raise forms.ValidationError(f"This can reach {high:,}; the most is {self.highest}.")


class NumberField(forms.IntegerField):
    def __init__(self, least: int, most: int, **options: Any) -> None:
        message = f"Give a whole number from {least} to {most:,}."
        wording = dict.fromkeys(("required", "invalid", "min_value", "max_value"), message)
        super().__init__(min_value=least, max_value=most, error_messages=wording, **options)


class SeveritySelect(forms.Select):
    def __init__(self, scale: Ruleset) -> None:
        super().__init__({"data-severity": True})
        self.tones = {severity.key: scale.tone(severity.key) for severity in scale.severities}

    def tone_class(self, key: Any) -> str:
        return f"tone-{self.tones.get(key, 0)}"

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, (attrs or {}) | {"class": self.tone_class(value)})

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["class"] = self.tone_class(value)
        return option


class SeverityField(forms.ChoiceField):
    def __init__(self, scale: Ruleset, chosen: str, **options: Any) -> None:
        self.known = {severity.key: severity.name for severity in scale.severities}
        # A stray value stays on show until it is mended; a select would quietly drop it.
        stray = [(chosen, f"{chosen}?")] if chosen and chosen not in self.known else []
        choices = [("", "—"), *self.known.items(), *stray]
        super().__init__(choices=choices, widget=SeveritySelect(scale), **options)
        self.error_messages["required"] = "Choose a severity."
        self.error_messages["invalid_choice"] = "“%(value)s” is not one of the severities."

    def valid_value(self, value: str) -> bool:
        return value in self.known


class ReadableField(forms.BoundField):
    """This field can also be shown as plain text, for those who may not edit it."""

    @property
    def text(self) -> str:
        value = self.value()
        if isinstance(self.field, forms.BooleanField):
            return "Yes" if value else "No"
        if isinstance(self.field, forms.ChoiceField):
            choices: Any = self.field.choices
            return next(str(label) for key, label in choices if str(key) == str(value))
        if isinstance(self.field, DiceField):
            return str(parse_dice(value))
        return "—" if value in ("", None) else str(value)

    @property
    def is_dice(self) -> bool:
        return isinstance(self.field, DiceField)

    @property
    def dice_range(self) -> str:
        try:
            totals = dict(distribution(parse_dice(str(self.value()))))
        except RuleError:
            return ""
        if len(totals) == 1:
            return ""
        mean = sum(total * chance for total, chance in totals.items())
        return f"{min(totals)} to {max(totals)}, mean {round(mean, 1):g}"

    @property
    def tone_class(self) -> str:
        widget = self.field.widget
        return widget.tone_class(self.value()) if isinstance(widget, SeveritySelect) else ""
