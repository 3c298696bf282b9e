"""These pages export, import and delete a campaign."""

from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaigns.archive import parking
from campaigns.archive.deleting import delete_campaign
from campaigns.archive.exporting import export_campaign, journal_csv
from campaigns.archive.format import ARCHIVE_TOO_BIG, LARGEST_UPLOAD, MEGABYTE
from campaigns.archive.importing import import_campaign
from campaigns.archive.parking import TICKET_PATTERN
from campaigns.archive.spool import spool_file
from campaigns.core.access import Request, campaign_as_gm, form_view, get_view, scene_as_gm
from campaigns.core.commit.transactions import snapshot, started_once
from campaigns.core.forms.fields import key_field
from campaigns.core.long_jobs import long_job
from campaigns.core.names import file_stem
from campaigns.core.tunnel import MOST_MEGABYTES_BY_TUNNEL, came_by_tunnel
from campaigns.core.views import receipt_key, render_for_gm
from campaigns.homebrew.importing.items import ImportItem
from campaigns.homebrew.importing.preview import (
    UnseenError,
    grouped,
    lines,
    require_choices,
    warnings_after,
)
from campaigns.models import Campaign
from rules.errors import RuleError

BY_TUNNEL_HELP = (
    f"The zip from a campaign’s Settings, up to {MOST_MEGABYTES_BY_TUNNEL} MB. "
    "A larger one can be imported on the computer that runs Radsite."
)


class ImportForm(forms.Form):
    key = key_field()
    archive = forms.FileField(
        label="Campaign archive",
        help_text=f"The zip from a campaign’s Settings, up to {LARGEST_UPLOAD // MEGABYTE} MB.",
        widget=forms.FileInput({"accept": ".zip"}),
        required=False,
    )

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        if "ticket" in self.data:
            self.fields["ticket"] = forms.RegexField(TICKET_PATTERN, widget=forms.HiddenInput)

    def clean_archive(self) -> Any:
        """The preview sends no archive, but the ticket of the one that was sent before."""
        upload = self.cleaned_data["archive"]
        if not upload and "ticket" not in self.data:
            raise forms.ValidationError("Choose the archive to import.")
        if upload and upload.size > LARGEST_UPLOAD:
            raise forms.ValidationError(ARCHIVE_TOO_BIG)
        return upload


class DeleteForm(forms.Form):
    name = forms.CharField(
        label="Type the campaign’s name",
        widget=forms.TextInput({"autocomplete": "off"}),
        error_messages={"required": "Type the name to confirm. Nothing was deleted."},
    )

    def __init__(self, campaign: Campaign, given: QueryDict | None) -> None:
        super().__init__(given)
        self.campaign = campaign

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name.casefold().split() != self.campaign.name.casefold().split():
            raise forms.ValidationError(f"That is not “{self.campaign}”. Nothing was deleted.")
        return name


@long_job("GET")
@get_view
def export(request: Request, campaign_id: str) -> FileResponse:
    campaign = campaign_as_gm(request, campaign_id)
    # Written in full first, so that a slow download does not hold the database's snapshot.
    file = spool_file()
    export_campaign(campaign.pk, file)
    file.seek(0)
    name = f"{file_stem(campaign.name, 'campaign')}.radsite.zip"
    return FileResponse(file, as_attachment=True, filename=name)


@long_job("GET")
@get_view
def journal(request: Request, campaign_id: str) -> FileResponse:
    with snapshot():
        scene = scene_as_gm(request, campaign_id)
        file = spool_file()
        file.writelines(part.encode() for part in journal_csv(scene))
    file.seek(0)
    name = f"{file_stem(scene.campaign.name, 'campaign')}-journal.csv"
    kind = "text/csv; charset=utf-8"
    return FileResponse(file, as_attachment=True, filename=name, content_type=kind)


@long_job("POST")
@form_view
def delete(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    form = DeleteForm(campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        delete_campaign(campaign.pk)
        messages.success(request, f"Deleted {campaign}.")
        return redirect("home")
    return render_for_gm(request, campaign, "archive/delete.html", {"form": form})


@long_job("POST")
@form_view
def import_(request: Request) -> HttpResponse:
    if not request.user.runs_games:
        return render(request, "accounts/players_only.html", status=403)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if came_by_tunnel(request):
        form.fields["archive"].help_text = BY_TUNNEL_HELP
    if form.is_valid():
        try:
            return _import_or_preview(request, form)
        except RuleError as error:
            form.add_error("archive", f"{error} Nothing was imported.")
    return render(request, "archive/import.html", {"form": form})


def _import_or_preview(request: Request, form: ImportForm) -> HttpResponse:
    gm = request.user
    upload = form.cleaned_data["archive"]
    ticket = form.cleaned_data.get("ticket", "")
    items: list[ImportItem] = []
    warnings: list[str] = []
    given = request.POST.copy()
    if upload:
        given["archive"] = f"{upload.name} {upload.size}"
    key = receipt_key(request, given)

    def decide(found: list[ImportItem]) -> None:
        items.extend(found)
        if upload and items:
            raise UnseenError("The archive brings homebrew.")
        require_choices(items, request.POST)

    def start() -> Campaign:
        # An upload stays open, since its preview has yet to park it.
        with nullcontext(upload.file) if upload else parking.fetch(ticket, gm) as file:
            return import_campaign(file, gm, key, decide, warnings.append)

    try:
        campaign = started_once(key, start)
    except UnseenError as error:
        problem = "" if upload else str(error)
    except RuleError as error:
        # Another choice may get round it, with no need to send the archive again.
        if not any(item.replaces for item in items):
            raise
        problem = f"{error} Nothing was imported."
    else:
        parking.discard(ticket, gm)
        messages.success(
            request, f"Imported {campaign}. Its players join by its new code, under Players."
        )
        for warning in [*warnings, *warnings_after(items)]:
            messages.warning(request, warning)
        return redirect(campaign)
    context = {
        "form": form,
        "ticket": parking.park(upload.file, gm) if upload else ticket,
        "groups": grouped(lines(items, gm)),
        "problem": problem,
    }
    return render(request, "archive/preview.html", context)
