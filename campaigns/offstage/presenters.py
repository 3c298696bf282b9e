"""Lists who waits offstage, or has come on, as packs and crowds."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.core.presenters.phrases import counted, grouped_by
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.engine.numbering import stem_of
from rules.engine.state import World
from rules.space.places import Place
from rules.units.words import listed_briefly


@dataclass(frozen=True)
class Pack:
    """A pack is an NPC, a crowd, or the monsters that share a name but for its number."""

    members: list[Character]

    @property
    def name(self) -> str:
        first = self.members[0]
        count = len(self.members)
        return counted(first.crowd or stem_of(first.name), count) if count > 1 else first.name

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]


def packs_of(characters: Iterable[Character]) -> list[Pack]:
    def likeness(one: Character) -> tuple[str, str]:
        if one.foe:
            return "monsters", stem_of(one.name)
        return ("crowd", one.crowd) if one.crowd else ("alone", one.id)

    return [Pack(members) for members in grouped_by(characters, likeness).values()]


def names_in_brief(characters: Iterable[Character]) -> str:
    return listed_briefly([pack.name for pack in packs_of(characters)])


@dataclass(frozen=True)
class Company:
    """A company is those who belong to one place, or those who belong to none."""

    place: Place | None
    title: str
    offstage: list[Pack]
    on_stage: list[Pack]

    @property
    def offstage_ids(self) -> list[str]:
        return [key for pack in self.offstage for key in pack.ids]

    @property
    def on_stage_names(self) -> str:
        return names_in_brief(one for pack in self.on_stage for one in pack.members)


def company_at(scene: Scene, place: Place) -> Company:
    world = scene.world
    own = [one for one in world.everyone if one.waits_at == place.id and one.active]
    # One who has joined the party is sent back only from their own row.
    on_stage = [one for one in own if one.foe or one.is_local]
    offstage = packs_of(world.offstage_at(place.id))
    return Company(place, place_label(world, place), offstage, packs_of(on_stage))


def companies(scene: Scene) -> list[Company]:
    """Returns those with no place, and then each place that has anybody."""
    found = [company_at(scene, place) for place in places_in_order(scene)]
    strays = packs_of(one for one in scene.world.offstage if not one.waits_at)
    found.insert(0, Company(None, "At no place", strays, []))
    return [company for company in found if company.offstage or company.on_stage]


def row_links(world: World, group: list[Character]) -> dict[str, object] | None:
    """Returns what the row of an NPC, a crowd or a monster offers, in plain values."""
    able = [one for one in group if one.active and not one.is_player_character]
    if not able:
        return None
    place = world.places.get(able[0].waits_at or "")
    return {
        "ids": [one.id for one in able],
        "is_local": all(one.is_local for one in able),
        "place": place and place.id,
        "place_name": place and place.name,
        "can_wait": bool(world.places),
    }


def places_in_order(scene: Scene) -> list[Place]:
    """Returns every place, with those of the map on show first."""
    world = scene.world
    maps = sorted(world.maps.values(), key=lambda one: (one != scene.map, one.name.casefold()))
    return [place for game_map in maps for place in world.places_on(game_map.id)]


def place_label(world: World, place: Place) -> str:
    return f"{place.name} ({world.maps[place.map].name})" if len(world.maps) > 1 else place.name


def place_choices(scene: Scene) -> list[tuple[str, str]]:
    return [(place.id, place_label(scene.world, place)) for place in places_in_order(scene)]
