"""These forms say where a place leads, and take the party there."""

from dataclasses import dataclass
from typing import Any

from django import forms
from msgspec import structs

from campaigns.core.forms.fields import ParsedField
from campaigns.core.forms.tools import Command, PartyTool, Preview
from campaigns.core.presenters import cautions
from campaigns.core.presenters.phrases import grouped_by, named
from campaigns.core.presenters.wording import TitleContext
from campaigns.core.scene import Scene
from campaigns.maps.drawing import by_name
from campaigns.maps.forms import PlaceCommand
from campaigns.places.cards import card_of
from rules.actions.links import TakeLink, link_of
from rules.engine.character import Character
from rules.engine.events import CutShort
from rules.engine.state import World
from rules.space.maps import Map
from rules.space.places import Link, Place
from rules.units.clock import MINUTE, format_clock, format_rough, format_span, parse_span

_LINK_FIELDS = ("link", "link_time", "one_way")


class LinkFields(Command):
    """A place's form has these fields for the way out of it."""

    def add_link_fields(self, old: Place | None) -> tuple[dict[str, Any], dict[str, str]]:
        """Adds them, and returns their present values and the text that shows those."""
        world = self.scene.world
        own_map = old.map if old else self.scene.map_id
        self.destinations = [
            (place.id, _full_name(place, game_map))
            for game_map in by_name(world.maps.values())
            if game_map.id != own_map
            for place in world.places_on(game_map.id)
        ]
        self.fields["link"] = forms.ChoiceField(
            label="Leads to",
            choices=[("", "Nowhere"), *self.destinations],
            required=False,
            help_text="The way back is made too, unless that place already leads somewhere.",
        )
        self.fields["link_time"] = ParsedField(
            _parse_time, "No time", label="The way takes", required=False
        )
        self.fields["one_way"] = forms.BooleanField(label="One way only", required=False)
        link = old.link if old else None
        rounds = link.rounds if link else 0
        values = {
            "link": link.target if link else "",
            "link_time": rounds,
            "one_way": bool(link and not world.places[link.target].link),
        }
        return values, {"link_time": format_span(rounds) if rounds else ""}

    def linked(self, place: Place) -> tuple[Place, ...]:
        """Returns the place with its link, and then each other end that changes with it."""
        world = self.scene.world
        values = self.cleaned_data
        link = Link(values["link"], values["link_time"] or 0) if values["link"] else None
        ends = _other_ends(world, place.id, link, is_one_way=values["one_way"])
        is_changed = any(name in self.changed_data for name in _LINK_FIELDS)
        return structs.replace(place, link=link), *(ends if is_changed else ())


def _parse_time(text: str) -> int:
    return 0 if text.lower() in ("0", "none", "no time") else parse_span(text, MINUTE)


def _other_ends(world: World, key: str, link: Link | None, *, is_one_way: bool) -> list[Place]:
    """Returns the places whose way back to this one is made, changed or taken away."""
    ways_back: dict[str, Link | None] = {}
    old = world.places.get(key)
    if old and old.link and _leads_to(world.places[old.link.target], key):
        ways_back[old.link.target] = None
    if link:
        target = world.places[link.target]
        if not target.link or _leads_to(target, key):
            ways_back[target.id] = None if is_one_way else Link(key, link.rounds)
    ends = (structs.replace(world.places[end], link=way) for end, way in ways_back.items())
    return [end for end in ends if end != world.places[end.id]]


def _leads_to(place: Place, key: str) -> bool:
    return place.link is not None and place.link.target == key


def _full_name(place: Place, game_map: Map) -> str:
    """Names a place with its map, since both ends of a stair often share a name."""
    is_alike = place.name.casefold() == game_map.name.casefold()
    return place.name if is_alike else f"{place.name} ({game_map.name})"


@dataclass(frozen=True)
class WayOut:
    """This is what the GM is shown of a place's link."""

    name: str
    map: Map
    rounds: int
    is_one_way: bool

    @property
    def time(self) -> str:
        return format_rough(self.rounds) if self.rounds else ""


def way_out(scene: Scene, place: Place) -> WayOut:
    link = link_of(place)
    target = scene.world.places[link.target]
    game_map = scene.world.maps[target.map]
    is_one_way = not _leads_to(target, place.id)
    return WayOut(_full_name(target, game_map), game_map, link.rounds, is_one_way)


class TakeLinkForm(PlaceCommand, PartyTool):
    """A place's button posts this with the ticks. It opens only if there is something to ask."""

    slug = "take-link"
    layout = "core/party_tool.html"
    then = "expose"
    button = "Go"

    def prepare(self) -> None:
        super().prepare()
        self.start = start = self.named_place
        self.card = card_of(self.scene, start)
        self.way = way_out(self.scene, start)
        self.title = f"Go from {start.name} to {self.way.name}"
        # Without JavaScript, that button cannot send the ticks.
        self.is_guess = self.is_bound and "who" not in self.given and "ticks" not in self.given
        if self.is_guess:
            self.data = self.given = self.given.copy()
            players = self.scene.world.active_player_characters
            here = [one for one in players if self._is_here(one)]
            self.given.setlist("who", [one.id for one in here or players])
        self.carry("ticks")
        self.carry("party_on")

    def _is_here(self, character: Character) -> bool:
        spot = character.position(self.scene.clock)
        return self.start.holds(spot) or character in self.card.party

    @property
    def travellers(self) -> list[Character]:
        return [character for character in self.active if character.id in self.chosen]

    def action(self) -> TakeLink:
        return TakeLink(self.chosen, self.start.id, self.start.name, self.way.name, self.way.rounds)

    def cautions(self) -> list[str]:
        scene = self.scene
        rehearsal = self.rehearsal
        found = [f"This takes {named(self.travellers)}."] if self.is_guess else []
        found += self._from_afar()
        # To go this way in place of walking on is what was asked for.
        halted = {one.id for one in self.travellers if one.walk and self._is_here(one)}
        upsets = (e for e in rehearsal.events if not (isinstance(e, CutShort) and e.who in halted))
        found += cautions.disruptions(scene, upsets)
        rounds = rehearsal.world.campaign.clock - scene.clock
        found += cautions.meanwhile(scene, rehearsal, rounds, but=self.chosen)
        found += cautions.in_radiation(scene, rehearsal, self.travellers, "travel")
        others = [character for character in self.active if character.id not in self.chosen]
        return found + cautions.in_radiation(scene, rehearsal, others, "be left")

    def _from_afar(self) -> list[str]:
        start = self.start
        away = [character for character in self.travellers if not self._is_here(character)]
        found = []
        for spot, group in grouped_by(away, lambda one: one.position(self.scene.clock)).items():
            first = group[0]
            said = cautions.out_of_reach(self.scene, first, start.name, start.spot)
            for text in said if spot else [f"{first.name} is not on any map."]:
                verb = "are" if group[1:] else "is"
                found.append(text.replace(f"{first.name} is", f"{named(group)} {verb}", 1))
        return [*found, "Whoever is ticked goes."] if found and not self.is_guess else found

    def preview(self) -> Preview:
        if not self.way.time:
            return Preview(hint="It takes no time.")
        arrival = format_clock(self.scene.clock + self.way.rounds)
        return Preview(hint=f"It takes {self.way.time}, arriving {arrival}.")


def crossing_text(scene: Scene, characters: list[Character]) -> str:
    """Tells players why tokens are on no map. It names neither end, which they may not know."""
    living = (character for character in characters if character.active)
    ends = grouped_by(living, lambda one: one.crossing.ends if one.crossing else None)
    return " ".join(
        f"{named(who)} {'are' if who[1:] else 'is'} on a journey, "
        f"with {format_rough(end - scene.clock)} to go."
        for end, who in ends.items()
        if end
    )


def link_title(context: TitleContext, action: TakeLink) -> str:
    way = f"from {action.name} to {action.leads_to}"
    if not action.rounds:
        return f"Go {way}"
    if context.passed is not None and context.passed < action.rounds:
        return f"Set out {way}, a journey of {format_rough(action.rounds)}"
    return f"Go {way} in {format_rough(action.rounds)}"
