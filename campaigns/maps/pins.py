"""Turns places into the pins that a map draws, and into the goals that a walk can have."""

from collections.abc import Iterable

from django import forms

from campaigns.core.presenters.graphics import Shape
from campaigns.core.presenters.phrases import Tag, level_tag
from campaigns.core.scene import Scene
from rules.ruleset import Ruleset
from rules.space.maps import Map
from rules.space.places import Place

CLEAN = Tag("Clean", 0)


def known_places(scene: Scene, game_map: Map) -> list[Place]:
    return [place for place in scene.world.places_on(game_map.id) if place.is_known]


def taint_tag(rules: Ruleset, level: str | None) -> Tag:
    return level_tag(rules, level) if level else CLEAN


def gm_pins(scene: Scene, game_map: Map) -> list[Shape]:
    return [
        _pin(place)
        | {
            "reach": place.reach,
            "opens": f"at-place/?place={place.id}",
            "edits": f"pin/?place={place.id}",
        }
        for place in scene.world.places_on(game_map.id)
    ]


def player_pins(scene: Scene, game_map: Map) -> list[Shape]:
    """Returns the places that they know. A reach is given only where it is a shelter's ground."""
    return [
        _pin(place)
        | {
            "reach": place.reach if place.shelter else 0,
            "text": place.text if place.visited else "",
            "readings": [
                (one.kind.capitalize(), taint_tag(scene.rules, one.level))
                for one in place.provisions
                if one.tested
            ],
        }
        for place in known_places(scene, game_map)
    ]


def _pin(place: Place) -> Shape:
    state = "visited" if place.visited else "revealed" if place.revealed else "unfound"
    return {
        "id": place.id,
        "name": place.name,
        "at": place.at,
        "state": state,
        "shelter": place.shelter,
    }


class GoalField(forms.TypedChoiceField):
    """Offers places by name, and cleans to the chosen place or to None."""

    def __init__(self, places: Iterable[Place]) -> None:
        by_id = {place.id: place for place in places}
        super().__init__(
            label="Go to a place",
            choices=[("", "To a place…"), *((key, place.name) for key, place in by_id.items())],
            coerce=by_id.__getitem__,
            empty_value=None,
            required=False,
        )
        self.is_offered = bool(by_id)
