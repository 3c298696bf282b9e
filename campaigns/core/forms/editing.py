"""A form that was left open saves only what its user changed in it."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django import forms
from django.utils.functional import cached_property

Sent = str | list[str]


class EditForm(forms.BaseForm):
    """Carries what it first showed. A field that still holds that takes the present value."""

    current: Mapping[str, Any] = {}

    def start_from(self, current: Mapping[str, Any], **written: str) -> None:
        """Fills in the fields. `written` is the text for values that a field cannot show."""
        editable = [name for name, field in self.fields.items() if not field.disabled]
        self.current = {name: current[name] for name in editable if name in current}
        self.initial = {**self.initial, **self.current, **written}
        self._showing = {name: _as_sent(self.initial[name]) for name in self.current}
        self.fields["shown"] = forms.CharField(
            widget=forms.HiddenInput,
            required=False,
            initial=msgspec.json.encode(self._showing).decode(),
        )

    @cached_property
    def _shown(self) -> dict[str, Sent]:
        try:
            return msgspec.json.decode(self["shown"].data or "", type=dict[str, Sent])
        except (msgspec.DecodeError, UnicodeError):
            return self._showing

    @cached_property
    def changed_data(self) -> list[str]:
        if not self.current:
            return super().changed_data
        shown = (name for name in self.current if name in self._shown)
        return [name for name in shown if _as_sent(self[name].data) != self._shown[name]]

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name in self.current.keys() - self.changed_data:
            self.errors.pop(name, None)
            self.cleaned_data[name] = self.current[name]
        return self.cleaned_data

    def ticks(self, name: str) -> list[str]:
        """Returns a list's present ticks, with those that the user added, less those taken off."""
        shown = set(self._shown.get(name, ()))
        sent = self[name].data
        taken_off = shown.difference(sent)
        kept = [key for key in self.current[name] if key not in taken_off]
        return list(dict.fromkeys([*kept, *(key for key in sent if key not in shown)]))


def _as_sent(value: object) -> Sent:
    if isinstance(value, list | tuple):
        return sorted(map(str, value))
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
