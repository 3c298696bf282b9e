"""A campaign's data: exporting and deleting it."""

from tempfile import TemporaryFile

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.archive.deleting import delete_campaign
from campaigns.archive.exporting import export_campaign
from campaigns.archive.spreadsheet import journal_csv
from campaigns.core.access import Request, campaign_as_gm, scene_as_gm
from campaigns.core.names import file_stem
from campaigns.forms.archive import DeleteForm
from campaigns.models import Campaign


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
