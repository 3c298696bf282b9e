"""A campaign's data: exporting and deleting it."""

from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.archive import parking
from campaigns.archive.deleting import delete_campaign
from campaigns.archive.exporting import export_campaign
from campaigns.archive.forms import DeleteForm, ImportForm
from campaigns.archive.importing import import_campaign
from campaigns.archive.spreadsheet import journal_csv
from campaigns.core.access import Request, campaign_as_gm, scene_as_gm
from campaigns.core.commit.store import started_once
from campaigns.core.names import file_stem
from campaigns.core.submitting import receipt_key
from campaigns.homebrew.importing.choices import UnseenError, require_choices
from campaigns.homebrew.importing.items import ImportItem
from campaigns.homebrew.importing.preview import delays, grouped, lines
from campaigns.models import Campaign
from rules.errors import RuleError


@login_required
@require_safe
def export(request: Request, campaign_id: str) -> FileResponse:
    campaign = campaign_as_gm(request, campaign_id)
    # Written in full first, so that a slow download does not hold the database's snapshot.
    file = TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 (the response closes it)
    export_campaign(campaign.pk, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{_stem(campaign)}.radsite.zip")


@login_required
@require_safe
def journal(request: Request, campaign_id: str) -> StreamingHttpResponse:
    scene = scene_as_gm(request, campaign_id)
    response = StreamingHttpResponse(journal_csv(scene), content_type="text/csv; charset=utf-8")
    name = f"{_stem(scene.campaign)}-journal.csv"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@login_required
@require_http_methods(["GET", "POST"])
def delete(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    form = DeleteForm(campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        delete_campaign(campaign.pk)
        messages.success(request, f"Deleted {campaign}.")
        return redirect("home")
    context = {"campaign": campaign, "is_gm": True, "form": form}
    return render(request, "archive/delete.html", context)


def _stem(campaign: Campaign) -> str:
    return file_stem(campaign.name, "campaign")


@login_required
@require_http_methods(["GET", "POST"])
def import_(request: Request) -> HttpResponse:
    if not request.user.runs_games:
        return render(request, "accounts/players_only.html", status=403)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            return _Attempt(request, form).answer()
        except RuleError as error:
            form.add_error("archive", f"{error} Nothing was imported.")
    return render(request, "archive/import.html", {"form": form})


class _Attempt:
    def __init__(self, request: Request, form: ImportForm) -> None:
        self.request, self.form = request, form
        self.upload, self.ticket = form.cleaned_data["archive"], form.cleaned_data.get("ticket", "")
        self.import_items: list[ImportItem] = []
        self.warnings: list[str] = []

    def answer(self) -> HttpResponse:
        request, given = self.request, self.request.POST.copy()
        if self.upload:
            given["archive"] = f"{self.upload.name} {self.upload.size}"
        key = receipt_key(request, given)
        try:
            campaign = started_once(key, partial(self._start, key))
        except UnseenError as error:
            return self._preview("" if self.upload else str(error))
        except RuleError as error:
            # Another choice may get round it, with no need to send the archive again.
            if not any(import_item.replaces for import_item in self.import_items):
                raise
            return self._preview(f"{error} Nothing was imported.")
        parking.discard(self.ticket, request.user)
        messages.success(request, f"Imported {campaign}. Its players need new links.")
        for warning in [*self.warnings, *delays(self.import_items)]:
            messages.warning(request, warning)
        return redirect(campaign)

    def _start(self, key: str) -> Campaign:
        gm = self.request.user
        with ExitStack() as stack:
            file: IO[bytes] = (
                self.upload.file
                if self.upload
                else stack.enter_context(parking.fetch(self.ticket, gm))
            )
            return import_campaign(file, gm, key, self._decide, self.warnings.append)

    def _decide(self, import_items: list[ImportItem]) -> None:
        self.import_items = import_items
        if self.upload and import_items:
            raise UnseenError("The archive brings homebrew.")
        require_choices(import_items, self.request.POST)

    def _preview(self, problem: str) -> HttpResponse:
        gm = self.request.user
        context = {
            "form": self.form,
            "ticket": parking.park(self.upload.file, gm) if self.upload else self.ticket,
            "groups": grouped(lines(self.import_items, gm)),
            "problem": problem,
        }
        return render(self.request, "archive/preview.html", context)
