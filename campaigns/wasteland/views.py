"""These views preview a wasteland and keep it. Each makes it afresh, so nothing waits on disk."""

import base64
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaigns import models
from campaigns.adventures.services import keep_adventure
from campaigns.archive.deleting import picture_name
from campaigns.core.abandoning import abandonable
from campaigns.core.access import Request, get_view, post_view, scene_as_gm
from campaigns.core.commit.gear_updates import for_next_action
from campaigns.core.commit.transactions import RepeatError, Submission, snapshot
from campaigns.core.long_jobs import long_job
from campaigns.core.scene import Scene
from campaigns.core.views import ALREADY_DONE, REFUSED, receipt_key, render_for_gm
from campaigns.maps import pictures
from campaigns.maps.travel.routes import RoutesForm
from campaigns.wasteland.blueprint import MAP_ID
from campaigns.wasteland.dilemma import generate
from campaigns.wasteland.forms import WastelandForm, fresh_seed
from campaigns.wasteland.overlay import Overlay
from campaigns.wasteland.picture import draw
from campaigns.wasteland.presenters import WastelandPreview
from rules.errors import RuleError

CHANGED = "The party or the rules have changed since that was shown. Here it is as they are now."


@long_job("GET")
@get_view
@abandonable
def preview(request: Request, campaign_id: str) -> HttpResponse:
    scene = _scene(request, campaign_id)
    form = WastelandForm(request.GET or None)
    if form.is_valid() and ("again" in request.GET or not form.wish.seed):
        # With the seed in its address, Back returns to the last map.
        query = urlencode(form.wish._replace(seed=fresh_seed())._asdict())
        return redirect(f"{request.path}?{query}")
    return _render(request, scene, form, _previewed(scene, form))


@long_job("POST")
@post_view
def keep(request: Request, campaign_id: str) -> HttpResponse:
    scene = _scene(request, campaign_id)
    key = receipt_key(request, request.POST)
    if models.Receipt.objects.filter(key=key).exists():
        return _repeated(request, campaign_id)
    form = WastelandForm(request.POST)
    shown = _previewed(scene, form)
    if not shown:
        return _render(request, scene, form, None)
    if shown.digest != request.POST.get("shown"):
        return _render(request, scene, form, shown, CHANGED)
    is_starting = "start" in request.POST and not shown.is_for_a_sample
    try:
        map_id = _keep(Submission(campaign_id, request.user, key), shown, is_starting=is_starting)
    except RepeatError:
        return _repeated(request, campaign_id)
    except RuleError as error:
        return _render(request, scene, form, shown, f"{error} Nothing was kept.")
    if is_starting:
        return redirect(_routes_to_the_goal(_scene(request, campaign_id), map_id, shown))
    way_back = "" if scene.owed else " Undo, on the dashboard, takes it back."
    messages.success(request, f"Kept {shown.wasteland.adventure.name}.{way_back}")
    return redirect("maps", campaign_id)


@snapshot()
def _scene(request: Request, campaign_id: str) -> Scene:
    scene = for_next_action(scene_as_gm(request, campaign_id))
    # The world is read now, so that all of it is of one instant.
    assert scene.world
    return scene


def _previewed(scene: Scene, form: WastelandForm) -> WastelandPreview | None:
    if not form.is_valid():
        return None
    try:
        return WastelandPreview(generate(scene.world, scene.rules, form.wish), form.wish, scene)
    except RuleError as error:
        form.add_error(None, str(error))
        return None


def _keep(submission: Submission, shown: WastelandPreview, *, is_starting: bool) -> str:
    wasteland = shown.wasteland
    name = picture_name(submission.campaign_id)
    pictures.store(name, draw(wasteland.blueprint.land))
    (map_id,) = keep_adventure(
        submission,
        wasteland.adventure,
        {MAP_ID: name},
        seed=shown.wish.seed,
        put=shown.put if is_starting else None,
    )
    return map_id


def _routes_to_the_goal(scene: Scene, map_id: str, shown: WastelandPreview) -> str:
    name = shown.wasteland.adventure.places[1].name
    fields = {
        "key": "filled",
        "who": [character.id for character in shown.wasteland.party],
        "goal": [place.id for place in scene.world.places_on(map_id) if place.name == name],
        "carried": shown.wasteland.through.march.carried,
    }
    address = reverse("map-tool", args=[scene.campaign.pk, map_id, RoutesForm.slug])
    return f"{address}?{urlencode(fields, doseq=True)}"


def _repeated(request: Request, campaign_id: str) -> HttpResponse:
    messages.info(request, ALREADY_DONE)
    return redirect("maps", campaign_id)


def _render(
    request: Request,
    scene: Scene,
    form: WastelandForm,
    shown: WastelandPreview | None,
    problem: str = "",
) -> HttpResponse:
    picture = draw(shown.wasteland.blueprint.land) if shown else b""
    context = {
        "form": form,
        "preview": shown,
        "overlay": shown and Overlay(shown.wasteland),
        "picture": base64.b64encode(picture).decode(),
        "problem": problem,
        "is_paused": bool(scene.owed),
        "key": models.random_id(),
    }
    status = REFUSED if problem or form.errors else 200
    return render_for_gm(request, scene.campaign, "wasteland/preview.html", context, status)
