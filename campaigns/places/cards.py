"""A card is what the GM is shown of a place in play, on a tap of its pin or when they arrive."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.functional import cached_property

from campaigns.core.presenters.loot import source_secrecy
from campaigns.core.presenters.phrases import Phrase, grouped_by, named
from campaigns.core.scene import Scene
from campaigns.core.storage.history import LIGHT_ENTRIES
from campaigns.maps.pins import taint_tag
from campaigns.maps.zones.presenters import numbered
from campaigns.models import Entry
from rules.actions.gear import PickUp
from rules.actions.loot import CheckLoot
from rules.actions.maps import ShareMap
from rules.actions.offstage import BringOn, SendOffstage
from rules.actions.places import Measure, Partake
from rules.actions.time import DropPlans
from rules.engine.character import Character
from rules.engine.events import Arrived
from rules.space.maps import Spot, Zone
from rules.space.places import Place, Provision
from rules.units.clock import format_time

VERBS = {"water": "Drink", "food": "Eat"}
MOST_ASIDES = 30
_ASIDES = {
    one.__struct_config__.tag
    for one in (Measure, Partake, PickUp, CheckLoot, BringOn, SendOffstage, ShareMap, DropPlans)
}
"""An arrival is still news after these, which are offered in its banner or just under it."""


class Arrival(NamedTuple):
    place: Place
    who: list[Character]
    at: int
    is_first_visit: bool
    entry_id: str


class Offer(NamedTuple):
    """An offer is a place's water or food, as its card shows it."""

    provision: Provision
    taint: Phrase
    verb: str


class Find(NamedTuple):
    """A find is an artifact that lies within a place's reach."""

    zone: Zone
    name: str
    secrecy: str


@dataclass(frozen=True)
class Card:
    scene: Scene
    place: Place
    arrival: Arrival | None

    @cached_property
    def party(self) -> list[Character]:
        """Returns the party who are there, but for those whom they only met on the way.

        A walk stops at the end of a round, which may have carried them past a small reach."""
        clock = self.scene.clock
        arrival = self.arrival
        arrived = arrival.who if arrival and arrival.at == clock else []
        stops = {character.position(clock) for character in arrived} - {None}
        visitors = (one for one in self.scene.world.party if one.active and not one.is_local)
        return [
            character
            for character in visitors
            if self.place.holds(spot := character.position(clock)) or spot in stops
        ]

    @property
    def party_names(self) -> str:
        return named(self.party)

    @property
    def news(self) -> str:
        """Says who has arrived."""
        assert self.arrival
        who = self.arrival.who
        subject = f"{named(who)} {'have' if who[1:] else 'has'}"
        if who[1:] and who == self.scene.world.active_player_characters:
            subject = "The party has"
        return f"{subject} arrived." + ("" if self.arrival.is_first_visit else " Visited before.")

    @property
    def can_be_found(self) -> bool:
        return not self.place.visited and any(one.is_player_character for one in self.party)

    @property
    def can_partake(self) -> bool:
        return self.place.visited and bool(self.party)

    @property
    def can_measure(self) -> bool:
        return self.can_partake and any(map(self.scene.around.has_counter, self.party))

    @property
    def offers(self) -> list[Offer]:
        return [Offer(one, self._taint(one), VERBS[one.kind]) for one in self.place.provisions]

    @property
    def finds(self) -> list[Find]:
        """Lists the loot, which on a map of miles lies hidden under the pin."""
        scene = self.scene
        lying = (zone for zone in scene.world.zones.values() if zone.artifact and not zone.carrier)
        return [
            Find(zone, numbered(scene, zone), source_secrecy(scene, zone))
            for zone in sorted(lying, key=lambda zone: (zone.name, zone.id))
            if zone.map and zone.centre and self.place.holds(Spot(zone.map, zone.centre))
        ]

    def _taint(self, provision: Provision) -> Phrase:
        tag = taint_tag(self.scene.rules, provision.level)
        if not provision.level:
            return [tag]
        return ["tainted: ", tag, f" for {format_time(provision.rounds)}"]


def card_of(scene: Scene, place: Place) -> Card:
    arrival = next((one for one in _arrivals(scene) if one.place.id == place.id), None)
    return Card(scene, place, arrival)


def banners(scene: Scene) -> list[Card]:
    """Returns a card for each place that the party has just reached."""
    return [Card(scene, one.place, one) for one in _arrivals(scene)]


def _arrivals(scene: Scene) -> list[Arrival]:
    entry = _entry_before_asides(scene) if scene.world.places and not scene.owed else None
    if not entry:
        return []
    world = scene.world
    at_hand = scene.last_events if entry is scene.last_entry else ()
    if entry.event_count == len(at_hand):
        events = list(at_hand)
    else:
        events = [row.typed for row in entry.events.filter(kind=Arrived.kind).order_by("id")]
    pairs = [
        (event, character)
        for event in events
        if isinstance(event, Arrived) and (character := world.characters.get(event.who or ""))
    ]
    # An event holds a name, which no two places on a map share.
    places = {(place.map, place.name): place for place in world.places.values()}
    arrivals = []
    for key, alike in grouped_by(pairs, lambda pair: (pair[1].map or "", pair[0].place)).items():
        if key in places:
            who = [character for _, character in alike]
            is_first_visit = any(event.is_first_visit for event, _ in alike)
            latest, _ = alike[-1]
            arrivals.append(Arrival(places[key], who, latest.at, is_first_visit, entry.pk))
    return arrivals


def _entry_before_asides(scene: Scene) -> Entry | None:
    last = scene.last_entry
    if not last or last.action["do"] not in _ASIDES:
        return last
    numbers = last.number - MOST_ASIDES, last.number
    recent = LIGHT_ENTRIES.filter(campaign=scene.campaign.pk, number__range=numbers)
    return recent.exclude(action__do__in=_ASIDES).order_by("-number").first()
