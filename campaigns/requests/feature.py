from django.urls import path
from msgspec.structs import replace

from campaigns.core.features import Feature
from campaigns.core.presenters.graphics import Shape, line
from campaigns.core.scene import Scene
from campaigns.models import Entry
from campaigns.requests.forms import AcceptCommand, DeclineCommand
from campaigns.requests.own_numbers import own_numbers
from campaigns.requests.standing import carries_out, known_requests, waiting_requests
from campaigns.requests.stored import (
    Grant,
    RouteRequest,
    change_request,
    remove_request,
    requests_of,
)
from rules.actions import Action
from rules.space.maps import Map


class RequestsFeature(Feature):
    tools = (AcceptCommand, DeclineCommand)
    sheet_urls = (path("numbers/", own_numbers, name="own-numbers"),)

    def entry_added(self, scene: Scene, entry: Entry, action: Action) -> None:
        """Grants the requests that the action carries out, however the GM came to it. Those that
        lapsed before it now do so for good, so Undo brings back only what the last one overtook."""
        for key, row in scene.rows.items():
            character = scene.world.characters[key]
            for request in known_requests(scene, character):
                if request.lapsed and request.dismissed:
                    remove_request(row, request.topic)
                elif request.lapsed:
                    change_request(row, request.topic, lapsed=request.lapsed)
                elif request.is_waiting:
                    is_done = carries_out(scene, action, character, request)
                    granted = Grant(entry.pk) if is_done else None
                    change_request(row, request.topic, granted=granted, dismissed=False)

    def entry_undone_or_redone(self, scene: Scene, entry: Entry) -> None:
        for row in scene.rows.values():
            for request in requests_of(row):
                # A request that Undo brings back is news again if it lapses again.
                if request.dismissed and entry.undone:
                    change_request(row, request.topic, dismissed=False)
                if request.granted and request.granted.entry == entry.pk:
                    granted = replace(request.granted, undone=entry.undone)
                    change_request(row, request.topic, granted=granted)

    def map_shapes(self, scene: Scene, game_map: Map) -> list[Shape]:
        return [
            line(request.path, "proposed", f"{character.name}’s route")
            for character in scene.world.party
            for request in waiting_requests(scene, character)
            if isinstance(request, RouteRequest)
            if request.map == game_map.id and not request.declined
        ]


FEATURE = RequestsFeature()
