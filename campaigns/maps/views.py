"""These views list a campaign's maps, take and serve their pictures, and show them later on."""

import msgspec
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django_htmx.http import HttpResponseClientRedirect

from campaigns.core.access import (
    Request,
    form_view,
    get_view,
    map_as_viewer,
    page_view,
    post_view,
    scene_as_gm,
)
from campaigns.core.commit import play
from campaigns.core.commit.transactions import RepeatError, Submission, snapshot
from campaigns.core.scene import Scene
from campaigns.core.views import REFUSED, render_for_gm
from campaigns.maps import pictures
from campaigns.maps.drawing import by_name, picture_url
from campaigns.maps.forms import NewMapForm, PictureForm, size_of
from campaigns.maps.swaps import set_picture, spare_walls
from campaigns.maps.zones.presenters import gm_shapes
from campaigns.models import Map
from rules.actions.maps import DeleteMap, SaveMap
from rules.errors import RuleError
from rules.space.maps import Map as GameMap
from rules.units.clock import format_clock, format_rough
from rules.units.words import listed_briefly


@form_view
def maps(request: Request, campaign_id: str) -> HttpResponse:
    scene = scene_as_gm(request, campaign_id)
    return _submit(request, scene, NewMapForm(request.POST or None, request.FILES or None))


@post_view
def replace_picture(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    scene = scene_as_gm(request, campaign_id, map_id)
    return _submit(request, scene, PictureForm(request.POST, request.FILES, auto_id=f"{map_id}-%s"))


@post_view
def delete(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    scene = scene_as_gm(request, campaign_id, map_id)
    name = scene.world.maps[map_id].name
    parts = "zones and places" if scene.world.places_on(map_id) else "zones"
    told = [f"Deleted {name} and its {parts}."]
    way_back = "Undo brings them back"
    if scene.owed:
        way_back += ", but it first takes back the action that is waiting on dice"
    told.append(f"{way_back}.")
    if waiting := [one.name for one in scene.world.offstage if one.map == map_id]:
        told.append(f"Still listed under Offstage, on no map: {listed_briefly(waiting)}.")
    try:
        play.perform(Submission(campaign_id, request.user), DeleteMap(map_id, name))
        messages.success(request, " ".join(told))
    except RuleError as error:
        messages.error(request, str(error))
    return redirect("maps", campaign_id)


@get_view
@cache_control(private=True, max_age=24 * 3600)
def picture(request: Request, map_id: str, version: str) -> FileResponse:
    return picture_file(map_as_viewer(request, map_id), version)


@page_view
def later(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    """Answers the GM's slider with the zones as they will be some rounds from now."""
    scene = scene_as_gm(request, campaign_id, map_id)
    rounds = request.GET.get("rounds", "0")
    if not scene.map or not rounds.isdecimal() or len(rounds) > 12:
        raise Http404
    clock = scene.clock + int(rounds)
    label = f"In {format_rough(int(rounds))}: {format_clock(clock)}"
    body = msgspec.json.encode({"label": label, "shapes": list(gm_shapes(scene, scene.map, clock))})
    return HttpResponse(body, content_type="application/json")


def picture_file(row: Map, version: str) -> FileResponse:
    if row.picture.split(".")[0] != version or not pictures.path_of(row.picture).is_file():
        raise Http404
    return FileResponse(pictures.path_of(row.picture).open("rb"), content_type="image/webp")


def sharing_of(game_map: GameMap) -> str:
    if game_map.shared:
        return "shared with players"
    return "shared when the party arrives" if game_map.shared_on_arrival else "hidden from players"


def _submit(request: Request, scene: Scene, form: PictureForm) -> HttpResponse:
    if not form.is_valid():
        return _render(request, scene, form)
    try:
        url = _save(request, scene, form)
    except RepeatError:
        url = reverse("maps", args=[scene.campaign.pk])
    except RuleError as error:
        form.add_error(error.field if error.field in form.fields else None, str(error))
        return _render(request, scene, form)
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _save(request: Request, scene: Scene, form: PictureForm) -> str:
    """Creates the map or replaces its picture, and returns the page to go on to."""
    key = form.cleaned_data["key"]
    submission = Submission(scene.campaign.pk, request.user, key, map_id=scene.map_id)
    picture = form.prepared()
    new_map = form.map(picture) if isinstance(form, NewMapForm) else None
    map_id = new_map.id if new_map else scene.map_id
    if picture:
        try:
            report = set_picture(submission, picture, new_map)
        except Exception:
            pictures.discard(picture.name)
            raise
        if report:
            messages.info(request, report)
        if report and spare_walls(map_id):
            return reverse("map-tool", args=[scene.campaign.pk, map_id, "walls"])
    elif new_map:
        play.perform(submission, SaveMap(new_map))
    return reverse("map", args=[scene.campaign.pk, map_id])


@snapshot()
def _render(request: Request, shown: Scene, form: PictureForm) -> HttpResponse:
    """Shows the form on the tile of the scene's map or, if that has none, as the new map's."""
    scene = scene_as_gm(request, shown.campaign.pk)
    tiles = [
        {
            "map": game_map,
            "size": size_of(game_map),
            "sharing": sharing_of(game_map),
            "walkers": [c.name for c in scene.world.party if c.walk and c.map == game_map.id],
            "picture": picture_url(scene.map_rows[game_map.id]),
            "form": form
            if game_map.id == shown.map_id
            else PictureForm(auto_id=f"{game_map.id}-%s"),
        }
        for game_map in by_name(scene.world.maps.values())
    ]
    new_map_form = NewMapForm() if shown.map_id else form
    context = {"tiles": tiles, "form": new_map_form}
    template = "maps/list.html" + ("#maps" if request.htmx else "")
    status = REFUSED if request.method == "POST" else 200
    return render_for_gm(request, scene.campaign, template, context, status)
