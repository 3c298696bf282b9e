"""Importing characters: the files, then a preview that can be corrected."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from campaigns.core.access import Request, campaign_as_gm
from campaigns.core.forms.tools import Command
from campaigns.core.scene import Scene
from campaigns.core.storage.snapshots import snapshot
from campaigns.core.submitting import REFUSED, submit
from campaigns.party.character_files import Reading, read_sent
from campaigns.party.import_form import PartyImportForm, as_previewed


@login_required
@require_http_methods(["GET", "POST"])
def import_characters(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    if "key" in request.POST:
        result = submit(request, campaign_id, PartyImportForm)
        if result.done:
            messages.success(request, result.message or "")
            return redirect(campaign)
        with snapshot():
            scene = Scene(campaign_as_gm(request, campaign_id))
            form = result.redrawn(scene, PartyImportForm)
            return _render(request, scene, Reading(), form, was_refused=True)
    reading = read_sent(request) if request.method == "POST" else Reading()
    with snapshot():
        scene, form = Scene(campaign_as_gm(request, campaign_id)), None
        if reading.found:
            form = PartyImportForm(scene, as_previewed(scene, reading.found), bound=True)
            form.is_valid()
        return _render(request, scene, reading, form, was_refused=False)


def _render(
    request: Request, scene: Scene, reading: Reading, form: Command | None, *, was_refused: bool
) -> HttpResponse:
    context = {
        "campaign": scene.campaign,
        "is_gm": True,
        "preview": form,
        "problems": reading.problems,
        "pasted": request.POST.get("pasted", ""),
        "was_refused": was_refused,
    }
    template = "party/import.html" if form is None else "party/preview.html"
    is_refusal = was_refused or (form is None and reading.problems)
    return render(request, template, context, status=REFUSED if is_refusal else 200)
