"""The admin's page for importing spells: paste or upload, tick from a preview, save."""

from typing import Any, cast

import msgspec
from django import forms
from django.contrib import admin, messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from campaigns.models import Spell, User
from campaigns.presenters.catalogue import level_name, spell_summary
from campaigns.services.spell_import import Step, import_spells, plan
from rules import spells as rules
from rules.errors import RuleError
from rules.importing.spells import read_spells
from rules.importing.text import LARGEST_FILE
from rules.ruleset import Mechanic

MOST_CHECKBOXES = 2900
"""Django refuses a post of over 3,000 fields, so a longer list sends its ticks as one."""
MOST_NOTES = 200


class Batch(msgspec.Struct):
    """What was read. It travels in the preview's form, so the server keeps nothing."""

    mechanic: Mechanic
    spells: list[rules.Spell]
    notes: list[str]


class BatchSerializer:
    def dumps(self, obj: Batch) -> bytes:
        return msgspec.json.encode(obj)

    def loads(self, data: bytes) -> Batch:
        return msgspec.json.decode(data, type=Batch)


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
        label="For campaigns with this mechanic",
        choices=Spell._meta.get_field("mechanic").choices or (),
        initial="exhaustion",
    )

    def batch(self) -> Batch:
        if not self.is_valid():
            raise RuleError(" ".join(str(one) for field in self for one in field.errors))
        text, file, mechanic = (self.cleaned_data[name] for name in ("text", "file", "mechanic"))
        if file and text.strip():
            raise RuleError("There is both pasted text and a file. Give only one of them.")
        if not file and not text.strip():
            raise RuleError("Paste some spells, or choose a file.")
        data, name = (file.read(LARGEST_FILE + 1), file.name) if file else (text, "")
        reading = read_spells(data, name, mechanic)
        notes = reading.notes[:MOST_NOTES]
        if more := len(reading.notes) - len(notes):
            notes.append(f"And {more:,} more.")
        return Batch(mechanic, reading.spells, notes)


def import_view(spell_admin: admin.ModelAdmin[Any], request: HttpRequest) -> HttpResponse:
    if not may_import(spell_admin, request):
        raise PermissionDenied
    page = _save(request) if "batch" in request.POST else _read(request)
    if page is None:
        return redirect("admin:campaigns_spell_changelist")
    page |= {"opts": spell_admin.opts, "title": "Import spells"}
    page |= spell_admin.admin_site.each_context(request)
    return TemplateResponse(request, "admin/campaigns/spell/import.html", page)


def may_import(spell_admin: admin.ModelAdmin[Any], request: HttpRequest) -> bool:
    return spell_admin.has_add_permission(request) and spell_admin.has_change_permission(request)


def _read(request: HttpRequest) -> dict[str, Any]:
    if request.method != "POST":
        return {"form": SourceForm(label_suffix="")}
    form = SourceForm(request.POST, request.FILES, label_suffix="")
    try:
        batch = form.batch()
    except RuleError as error:
        return {"form": form, "problem": error}
    return _preview(request, batch, set(map(str, range(len(batch.spells)))))


def _save(request: HttpRequest) -> dict[str, Any] | None:
    """Returns the page to show again, if nothing was saved."""
    try:
        batch = _signer().unsign_object(request.POST["batch"], serializer=BatchSerializer)
    except (signing.BadSignature, msgspec.DecodeError):
        problem = "The preview did not come back whole. Read the spells again."
        return {"form": SourceForm(label_suffix=""), "problem": problem}
    ticks = set(" ".join(request.POST.getlist("ticks")).split())
    chosen = [spell for number, spell in enumerate(batch.spells) if str(number) in ticks]
    try:
        if not chosen:
            raise RuleError("Tick at least one spell.")
        messages.success(request, import_spells(chosen, batch.mechanic, cast(User, request.user)))
    except RuleError as error:
        return _preview(request, batch, ticks) | {"problem": error}
    return None


def _signer() -> signing.Signer:
    return signing.Signer(salt="spell-import")


def _preview(request: HttpRequest, batch: Batch, ticks: set[str]) -> dict[str, Any]:
    steps = plan(batch.spells, batch.mechanic, cast(User, request.user))
    rows = [
        _row(step, read) | {"number": str(number), "ticked": str(number) in ticks}
        for number, (step, read) in enumerate(zip(steps, batch.spells, strict=True))
    ]
    return {
        "rows": rows,
        "notes": batch.notes,
        "mechanic": batch.mechanic,
        "is_long": len(rows) > MOST_CHECKBOXES,
        "batch": _signer().sign_object(batch, serializer=BatchSerializer, compress=True),
    }


def _row(step: Step, read: rules.Spell) -> dict[str, Any]:
    spell = step.spell
    marks = [mark for mark in ("ritual", "concentration") if getattr(spell, mark)]
    facts = (level_name(spell.level), spell.school, spell.range, *marks)
    return {
        "name": spell.name,
        "facts": " · ".join(filter(None, facts)),
        "status": step.status,
        "effect": "" if spell.effect == "text" else spell_summary(spell),
        "is_kept": read.effect == "text",
    }
