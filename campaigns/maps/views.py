"""A campaign's list of maps, their pictures, and how they will be later."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.core.access import Request, map_as_viewer, scene_as_gm
from campaigns.core.commit import play
from campaigns.core.commit.store import RepeatError, Submission
from campaigns.core.scene import Scene
from campaigns.core.storage.snapshots import snapshot
from campaigns.core.submitting import REFUSED
from campaigns.maps import pictures
from campaigns.maps.drawing import as_it_will_be, by_name, picture_url
from campaigns.maps.forms import NewMapForm, PictureForm
from campaigns.maps.services import set_picture
from campaigns.maps.walls import vtt
from campaigns.models import Map
from rules.actions.places import DeleteMap, SaveMap
from rules.errors import RuleError
from rules.units.distances import format_distance


@login_required
@require_http_methods(["GET", "POST"])
def maps(request: Request, campaign_id: str) -> HttpResponse:
    scene = scene_as_gm(request, campaign_id)
    form = NewMapForm(request.POST or None, request.FILES or None)

    def create(submission: Submission) -> str:
        picture = form.prepared()
        game_map = form.map(picture)
        if picture:
            report = set_picture(submission, picture, game_map)
            return _after_upload(request, campaign_id, game_map.id, report)
        play.perform(submission, SaveMap(game_map))
        return reverse("map", args=[campaign_id, game_map.id])

    return _submit(request, scene, form, create) or _render(request, scene, form)


@login_required
@require_POST
def replace_picture(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    scene = scene_as_gm(request, campaign_id, map_id)
    form = PictureForm(request.POST, request.FILES, auto_id=f"{map_id}-%s")

    def replace(submission: Submission) -> str:
        picture = form.prepared()
        assert picture
        return _after_upload(request, campaign_id, map_id, set_picture(submission, picture))

    return _submit(request, scene, form, replace) or _render(request, scene, NewMapForm(), form)


@login_required
@require_POST
def delete(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    name = scene_as_gm(request, campaign_id, map_id).world.maps[map_id].name
    try:
        play.perform(Submission(campaign_id, request.user), DeleteMap(map_id, name))
        messages.success(request, f"Deleted {name} and its zones. Undo brings them back.")
    except RuleError as error:
        messages.error(request, str(error))
    return redirect("maps", campaign_id)


@login_required
@require_safe
@cache_control(private=True, max_age=24 * 3600)
def picture(request: Request, map_id: str, version: str) -> FileResponse:
    return picture_file(map_as_viewer(request, map_id), version)


@login_required
@require_safe
@snapshot()
def later(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    scene, rounds = scene_as_gm(request, campaign_id, map_id), request.GET.get("rounds", "0")
    if not scene.map or not rounds.isdecimal() or len(rounds) > 12:
        raise Http404
    return HttpResponse(
        as_it_will_be(scene, scene.map, int(rounds)), content_type="application/json"
    )


def picture_file(row: Map, version: str) -> FileResponse:
    if row.picture.split(".")[0] != version or not pictures.path_of(row.picture).is_file():
        raise Http404
    return FileResponse(pictures.path_of(row.picture).open("rb"), content_type="image/webp")


def _after_upload(request: Request, campaign_id: str, map_id: str, report: str) -> str:
    """Tells of any walls that came with the picture. Returns the page to go on to."""
    if report:
        messages.info(request, report)
    if report and vtt.spare_walls(map_id):
        return reverse("map-tool", args=[campaign_id, map_id, "walls"])
    return reverse("map", args=[campaign_id, map_id])


def _submit(
    request: Request, scene: Scene, form: PictureForm, save: Callable[[Submission], str]
) -> HttpResponse | None:
    if not form.is_valid():
        return None
    key = form.cleaned_data["key"]
    try:
        url = save(Submission(scene.campaign.pk, request.user, key, map_id=scene.map_id))
    except RepeatError:
        url = f"{scene.campaign.get_absolute_url()}maps/"
    except RuleError as error:
        form.add_error(error.field if error.field in form.fields else None, str(error))
        return None
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


@snapshot()
def _render(
    request: Request, shown: Scene, form: NewMapForm, replacing: PictureForm | None = None
) -> HttpResponse:
    scene = scene_as_gm(request, shown.campaign.pk)
    tiles = [
        {
            "map": game_map,
            "size": " by ".join(
                format_distance(n, game_map.unit) for n in (game_map.width, game_map.height)
            ),
            "walkers": [c.name for c in scene.world.party if c.walk and c.map == game_map.id],
            "picture": picture_url(scene.map_rows[game_map.id]),
            "form": replacing
            if game_map.id == shown.map_id
            else PictureForm(auto_id=f"{game_map.id}-%s"),
        }
        for game_map in by_name(scene.world.maps.values())
    ]
    context = {"campaign": scene.campaign, "is_gm": True, "tiles": tiles, "form": form}
    template = "maps/list.html" + ("#maps" if request.htmx else "")
    return render(request, template, context, status=REFUSED if request.method == "POST" else 200)
