"""These views export chosen maps as an adventure, and duplicate a map."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from campaigns.adventures import file, presenters
from campaigns.adventures.gathering import Gathering
from campaigns.adventures.services import duplicate_map
from campaigns.archive.spool import spool_file
from campaigns.core.access import Request, page_view, post_view, scene_as_gm
from campaigns.core.commit.transactions import RepeatError, Submission, snapshot
from campaigns.core.forms.tools import set_choices
from campaigns.core.long_jobs import long_job
from campaigns.core.names import file_stem
from campaigns.core.scene import Scene
from campaigns.core.views import ALREADY_DONE, REFUSED, receipt_key, render_for_gm
from campaigns.maps import pictures
from campaigns.maps.drawing import by_name
from rules.errors import RuleError
from rules.ruleset import LONGEST_NAME
from rules.units.words import listed_briefly

REWIND = "rewind"


class ExportForm(forms.Form):
    name = forms.CharField(label="Name of the adventure", max_length=LONGEST_NAME)
    maps = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Tick at least one map.",
            "invalid_choice": "One of the maps has been deleted. Tick them again.",
        },
    )
    times = forms.ChoiceField(
        label="Times that have passed",
        choices=[(REWIND, "Wind them back"), ("keep", "Leave them as they stand")],
        required=False,
    )
    revealed = forms.BooleanField(
        label="Keep what I have revealed to players",
        required=False,
        help_text="Otherwise every zone, place and wall starts hidden.",
    )
    as_left = forms.BooleanField(label="Leave out what the party has cleared away", required=False)

    def __init__(self, scene: Scene, given: QueryDict) -> None:
        maps = by_name(scene.world.maps.values())
        everything = {"name": scene.campaign.name, "maps": [game_map.id for game_map in maps]}
        super().__init__(given or everything)
        self.scene = scene
        set_choices(self, "maps", [(game_map.id, game_map.name) for game_map in maps])

    def gathering(self) -> Gathering | None:
        """Returns what the ticks would export, even while the name is wrong."""
        self.is_valid()
        values = self.cleaned_data
        if not values.get("maps"):
            return None
        return Gathering(
            self.scene,
            set(values["maps"]),
            values.get("name", ""),
            rewinds=(values.get("times") or REWIND) == REWIND,
            keeps_revealed=values["revealed"],
            restores=not values["as_left"],
        )


@page_view
def choose(request: Request, campaign_id: str) -> HttpResponse:
    return _render(request, ExportForm(scene_as_gm(request, campaign_id), request.GET))


@long_job("GET")
@page_view
def download(request: Request, campaign_id: str) -> HttpResponseBase:
    form = ExportForm(scene_as_gm(request, campaign_id), request.GET)
    gathering = form.gathering()
    if not gathering or form.errors:
        return _render(request, form, REFUSED)
    target = spool_file()
    try:
        file.write(gathering, target)
    except RuleError as error:
        target.close()
        form.add_error(None, str(error))
        return _render(request, form, REFUSED)
    target.seek(0)
    name = f"{file_stem(gathering.name, 'maps')}.adventure.zip"
    return FileResponse(target, as_attachment=True, filename=name)


@post_view
def duplicate(request: Request, campaign_id: str, map_id: str) -> HttpResponse:
    with snapshot():
        scene = scene_as_gm(request, campaign_id)
        if map_id not in scene.world.maps:
            messages.error(request, "That map has been deleted.")
            return redirect("maps", campaign_id)
        gathering = Gathering(scene, {map_id}, scene.world.maps[map_id].name)
        # These are read now, so that all of them are of one instant.
        parts = gathering.adventure, gathering.pictures, gathering.notes
    submission = Submission(campaign_id, request.user, receipt_key(request, request.POST))
    try:
        key = duplicate_map(submission, *parts)
    except RepeatError:
        messages.info(request, ALREADY_DONE)
    except RuleError as error:
        messages.error(request, str(error))
    else:
        copy = scene_as_gm(request, campaign_id).world.maps.get(key)
        told = [f"Duplicated {gathering.name}" + (f" as {copy.name}." if copy else ".")]
        messages.success(request, " ".join([*told, *_losses(gathering)]))
    return redirect("maps", campaign_id)


def _losses(gathering: Gathering) -> list[str]:
    """Returns a sentence for each thing on the maps that does not go with them."""
    maps = gathering.scene.world.maps
    found = [
        f"The link from {start.name} to {end.name}, on {maps[end.map].name}, is dropped."
        for start, end in gathering.dropped_links
    ]
    if over := [zone.name for zone in gathering.over]:
        found.append(f"{listed_briefly(over)} {'are' if over[1:] else 'is'} over, and left out.")
    for key, name in gathering.pictures.items():
        if not pictures.path_of(name).is_file():
            found.append(f"The picture of {maps[key].name} is missing from the server’s disk.")
    return found


def _render(request: Request, form: ExportForm, status: int = 200) -> HttpResponse:
    context: dict[str, Any] = {"form": form, "has_maps": bool(form.scene.world.maps)}
    if gathering := form.gathering():
        cleared = [one.name for one in gathering.cleared.monsters]
        cleared += [zone.name for zone in gathering.cleared.zones.values() if zone.artifact]
        context |= {
            "cleared": listed_briefly(cleared),
            "gathering": gathering,
            "groups": presenters.contents(gathering.adventure),
            "losses": _losses(gathering),
            "begun": listed_briefly([zone.name for zone in gathering.begun]),
        }
    template = "adventures/export.html" + ("#chosen" if request.htmx else "")
    return render_for_gm(request, form.scene.campaign, template, context, status)
