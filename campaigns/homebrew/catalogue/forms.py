"""These forms search a campaign's spells and gear, and choose which are on."""

from typing import Any

from django import forms

from campaigns.core.forms.editing import EditForm
from campaigns.homebrew.catalogue.cards import level_name
from campaigns.homebrew.catalogue.services import available
from campaigns.models import Campaign, Gear, Spell
from rules.spells.spell import HIGHEST_SLOT

LEVELS = [(level, level_name(level)) for level in range(HIGHEST_SLOT + 1)]
_GONE = "Something that you ticked is no longer on offer. Check the list and save again."


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", max_length=200, required=False, widget=forms.SearchInput)
    level = forms.ChoiceField(choices=[("", "Any"), *LEVELS, ("gear", "Gear")], required=False)

    def matching(self, rows: list[Spell | Gear]) -> list[Spell | Gear]:
        """Returns the rows that hold every word, in any case and with either apostrophe."""
        if not self.is_valid():
            return []
        level = self.cleaned_data["level"]
        words = _folded(self.cleaned_data["q"]).split()
        rows = [row for row in rows if level in ("", str(getattr(row, "level", "gear")))]
        return [row for row in rows if not words or _holds(row, words)]


class ChooseForm(EditForm, forms.Form):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        self._offers = {"spells": available(Spell, campaign), "gear": available(Gear, campaign)}
        for name, rows in self._offers.items():
            self.fields[name] = forms.ModelMultipleChoiceField(
                rows, required=False, error_messages={"invalid_choice": _GONE}
            )
        spells = list(campaign.spells.values_list("pk", flat=True))
        gear = list(campaign.gear.values_list("pk", flat=True))
        self.start_from({"spells": spells, "gear": gear})

    def offers(self, name: str) -> list[tuple[Any, bool]]:
        """Returns each row, and whether it is ticked."""
        ticked = set(self[name].value())
        return [(row, row.pk in ticked) for row in self._offers[name]]


def _holds(row: Spell | Gear, words: list[str]) -> bool:
    text = _folded(f"{row.name} {getattr(row, 'school', '')} {row.description} {row.source}")
    return all(word in text for word in words)


def _folded(text: str) -> str:
    return text.casefold().replace("’", "'")
