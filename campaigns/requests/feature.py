from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.presenters.figures import Shape, line
from campaigns.core.scene import Scene
from campaigns.models import Entry
from campaigns.requests import gm_forms, views
from campaigns.requests.standing import close_requests, standing_requests
from campaigns.requests.stored import RouteRequest, note_undone
from rules.actions import Action
from rules.space.places import Map


class RequestsFeature(Feature):
    tools = (gm_forms.AcceptCommand, gm_forms.DeclineCommand)
    sheet_urls = (path("numbers/", views.own_numbers, name="own-numbers"),)

    def entry_added(self, scene: Scene, entry: Entry, action: Action) -> None:
        close_requests(scene, action, entry.pk)

    def entry_undone_or_redone(self, scene: Scene, entry: Entry) -> None:
        note_undone(scene.rows.values(), entry.pk, undone=entry.undone)

    def map_shapes(self, scene: Scene, game_map: Map) -> list[Shape]:
        return [
            line(request.path, "proposed", f"{character.name}’s route")
            for character in scene.world.party
            for request in standing_requests(scene, character)
            if isinstance(request, RouteRequest)
            if request.map == game_map.id and not request.declined
        ]


FEATURE = RequestsFeature()
