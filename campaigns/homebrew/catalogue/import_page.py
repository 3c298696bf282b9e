"""On this page of the admin, spells are pasted or uploaded, ticked in a preview, and saved."""

from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from msgspec.structs import replace

from campaigns.core.admin import BaseAdmin, require, visitor
from campaigns.homebrew.catalogue.cards import LEVELS
from campaigns.homebrew.importing.items import ImportItem, compare
from campaigns.homebrew.importing.preview import (
    grouped,
    lines,
    pack,
    require_choices,
    spells_imported,
    take_choices,
    unpack,
)
from campaigns.homebrew.importing.services import save_import, spell_items
from campaigns.models.homebrew import mechanic_choices
from rules.errors import RuleError
from rules.importing.files.reading import LARGEST_FILE
from rules.importing.spells.reading import Offer, read_spells
from rules.mechanics.registry import USUAL_FOR_CATALOGUE

MOST_NOTES = 200


class Batch(msgspec.Struct):
    """A batch is what was read from one file."""

    mechanic: str
    offers: list[Offer]
    notes: list[str]

    def levels_in(self, data: QueryDict) -> dict[int, int | None]:
        """Returns the level that was filled in for each spell whose own is unclear, by number."""
        levels = {str(level): level for level, _ in LEVELS}
        unclear = (number for number, offer in enumerate(self.offers) if offer.doubt)
        return {number: levels.get(data.get(f"level.{number}", "")) for number in unclear}

    def items(self, data: QueryDict) -> list[ImportItem]:
        offers = list(self.offers)
        for number, level in self.levels_in(data).items():
            if level is not None:
                offers[number] = Offer(replace(offers[number].spell, level=level))
        return spell_items(offers)

    def take_ticks(self, items: list[ImportItem], data: QueryDict) -> None:
        ticks = set(data.getlist("ticks"))
        levels = self.levels_in(data)
        for number, item in enumerate(items):
            if not item.identical:
                item.wanted = (
                    levels[number] is not None if number in levels else str(number) in ticks
                )


class SourceForm(forms.Form):
    text = forms.CharField(
        label="Paste the text",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false"}),
    )
    file = forms.FileField(
        label="Or choose a file",
        required=False,
        widget=forms.FileInput({"data-most-bytes": LARGEST_FILE}),
    )
    mechanic = forms.ChoiceField(
        label="Kind of rules that they are for",
        choices=mechanic_choices,
        initial=USUAL_FOR_CATALOGUE,
    )

    def batch(self) -> Batch:
        if not self.is_valid():
            raise RuleError(" ".join(str(one) for field in self for one in field.errors))
        text = self.cleaned_data["text"]
        file = self.cleaned_data["file"]
        mechanic = self.cleaned_data["mechanic"]
        if file and text.strip():
            raise RuleError("There is both pasted text and a file. Give only one of them.")
        if not file and not text.strip():
            raise RuleError("Paste some spells, or choose a file.")
        data = file.read(LARGEST_FILE + 1) if file else text
        reading = read_spells(data, file.name if file else "", mechanic)
        notes = reading.notes[:MOST_NOTES]
        if more := len(reading.notes) - len(notes):
            notes.append(f"And {more:,} more.")
        return Batch(mechanic, reading.offers, notes)


def import_view(spell_admin: BaseAdmin[Any], request: HttpRequest) -> HttpResponse:
    require(spell_admin.has_add_permission(request) and spell_admin.has_change_permission(request))
    page = _save(request) if "batch" in request.POST else _read(request)
    if page is None:
        return redirect("admin:campaigns_spell_changelist")
    return spell_admin.page(request, "spell/import.html", title="Import spells", **page)


def _read(request: HttpRequest) -> dict[str, Any]:
    if request.method != "POST":
        return {"form": SourceForm(label_suffix="")}
    form = SourceForm(request.POST, request.FILES, label_suffix="")
    try:
        batch = form.batch()
    except RuleError as error:
        return {"form": form, "problem": error}
    return _preview(request, batch)


def _save(request: HttpRequest) -> dict[str, Any] | None:
    """Returns the page to show again, if nothing was saved."""
    try:
        batch = unpack(request.POST["batch"], Batch)
    except RuleError as error:
        return {"form": SourceForm(label_suffix=""), "problem": error}

    def decide(items: list[ImportItem]) -> None:
        batch.take_ticks(items, request.POST)
        if not any(item.wanted for item in items):
            raise RuleError("Tick at least one spell, or give one its level.")
        require_choices(items, request.POST)

    items = batch.items(request.POST)
    try:
        save_import(items, batch.mechanic, visitor(request), decide)
    except RuleError as error:
        return _preview(request, batch) | {"problem": error}
    messages.success(request, spells_imported(items))
    return None


def _preview(request: HttpRequest, batch: Batch) -> dict[str, Any]:
    items = batch.items(request.POST)
    compare(items, batch.mechanic, visitor(request))
    if "batch" in request.POST:
        batch.take_ticks(items, request.POST)
        take_choices(items, request.POST)
    return {
        "groups": grouped(lines(items, visitor(request), batch.levels_in(request.POST))),
        "count": len(items),
        "levels": LEVELS,
        "notes": batch.notes,
        "mechanic": batch.mechanic,
        "batch": pack(batch),
    }
