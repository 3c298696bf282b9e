"""What a player can post from their sheet and their map."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, get_args

import msgspec
from django import forms
from django.http import QueryDict

from campaigns.core.commit.store import Submission
from campaigns.core.forms.fields import PointsField
from campaigns.core.forms.tools import NOT_HERE, Command, set_choices
from campaigns.core.scene import Scene, known_spells
from campaigns.models import random_id
from campaigns.party.stats_form import StatsForm, as_typed
from campaigns.requests import services
from campaigns.requests import standing as requested
from campaigns.requests.presenters import deed, estimate, mark_of
from campaigns.requests.standing import standing_requests
from campaigns.requests.stored import (
    MOST_STOPS,
    CastRequest,
    PlayerRequest,
    PlayersStat,
    RouteRequest,
    StatsRequest,
    UseRequest,
    WearRequest,
)
from rules.errors import RuleError
from rules.gear import Item
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.fields import written
from rules.space.obstacles import can_reach
from rules.space.places import Point
from rules.units.words import may_be_one_name, name_key

PREFIX = "own"
KNOWN_IN_THE_DARK = ("con", "save", "level", "speed")


class RequestForm(Command):
    def request(self) -> PlayerRequest:
        raise NotImplementedError

    def submit(self, submission: Submission) -> str:
        if not self.subject.active:
            raise RuleError(f"{self.subject.name} is in no state to do that.")
        return self.send(submission, self.request())

    def send(self, submission: Submission, request: PlayerRequest) -> str:
        """The request itself is shown as it stands, so no notice tells of it and goes stale."""
        standing = requested.standing_requests(self.scene, self.subject)
        replaced = [deed(self.scene, self.subject, r) for r in standing if r.topic == request.topic]
        services.make(submission, self.subject.id, request)
        return f"That has replaced your request to {replaced[0]}." if replaced else ""


class AskForm(RequestForm):
    slug = "ask"
    spell = forms.ChoiceField(error_messages={"invalid_choice": "You do not know that spell."})
    note = forms.CharField(max_length=120, required=False)

    def prepare(self) -> None:
        self.known = dict(known_spells(self.scene.row(self.subject.id)))
        set_choices(self, "spell", self.known.items())

    def request(self) -> PlayerRequest:
        spell = self.cleaned_data["spell"]
        return CastRequest(spell, self.known[spell], self.cleaned_data["note"])


class RouteForm(RequestForm):
    slug = "route"
    alone = forms.BooleanField(label="Go alone", required=False)

    def prepare(self) -> None:
        start = self.subject.position(self.scene.clock)
        game_map = self.scene.world.maps[start.map] if start else None
        if not start or not game_map or not game_map.shared or game_map.id != self.carry("on"):
            raise RuleError(f"{self.subject.name} is not on this map.")
        self.start, self.game_map = start.at, game_map
        self.fields["path"] = PointsField(game_map.unit, "path", label="Your route")
        # Ids that outlast a refresh keep a half-tapped route in its box.
        self.auto_id = f"route-{game_map.id}-%s"

    def clean_path(self) -> tuple[Point, ...]:
        stops = self.cleaned_data["path"]
        if len(stops) > MOST_STOPS:
            raise forms.ValidationError(f"A route has at most {MOST_STOPS} stops.")
        if not all(map(self.game_map.holds, stops)):
            raise forms.ValidationError("That goes off the edge of the map.")
        return self.start, *stops

    def request(self) -> RouteRequest:
        values = self.cleaned_data
        return RouteRequest(self.game_map.id, values["path"], values["alone"])

    def estimate(self) -> str:
        """For a valid form. It also refuses a route that cannot be walked."""
        return estimate(self.scene, self.subject, self.request())

    def send(self, submission: Submission, request: PlayerRequest) -> str:
        self.estimate()
        return super().send(submission, request)


class GearRequestForm(RequestForm):
    item = forms.ChoiceField(error_messages={"invalid_choice": "You no longer have that."})

    def offer(self, items: Iterable[Item]) -> None:
        self.names = {item.key: item.gear.name for item in items}
        set_choices(self, "item", self.names.items())

    def send(self, submission: Submission, request: PlayerRequest) -> str:
        assert isinstance(request, UseRequest | WearRequest)
        if not self._needs_no_gm(request):
            return super().send(submission, request)
        action = requested.action_for(self.scene, self.subject, request)
        services.let_through(submission, self.subject.id, request, action)
        return ""

    def _needs_no_gm(self, request: UseRequest | WearRequest) -> bool:
        # A new action would take the place of those that the GM can still redo.
        if not self.scene.campaign.accept_gear or self.scene.owed or self.scene.undone_entry:
            return False
        return isinstance(request, WearRequest) or self._can_reach(request.patient)

    def _can_reach(self, key: str) -> bool:
        world, clock = self.scene.world, self.scene.clock
        patient = world.characters[key]
        here, there = self.subject.position(clock), patient.position(clock)
        return can_reach(world, here, there, patient.full_speed) if there else not here


class UseForm(GearRequestForm):
    slug = "use"
    patient = forms.ChoiceField(error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        self.offer(item for item in self.subject.gear if item.can_be_used)
        set_choices(self, "patient", [(character.id, character.name) for character in self.active])

    def request(self) -> PlayerRequest:
        key = self.cleaned_data["item"]
        return UseRequest(key, self.names[key], self.cleaned_data["patient"])


class WearForm(GearRequestForm):
    slug = "wear"
    on = forms.BooleanField(required=False)

    def prepare(self) -> None:
        self.offer(item for item in self.subject.gear if item.can_be_worn)

    def request(self) -> PlayerRequest:
        key, worn = self.cleaned_data["item"], self.cleaned_data["on"]
        if any(item.key == key and item.worn == worn for item in self.subject.gear):
            raise RuleError(f"{self.names[key]} is already {'in use' if worn else 'stowed'}.")
        return WearRequest(key, self.names[key], worn)


class OwnRequestCommand(Command):
    def named_request(self) -> PlayerRequest | None:
        known = requested.known_requests(self.scene, self.subject)
        return next((one for one in known if mark_of(one) == self.given.get("request")), None)


class WithdrawCommand(OwnRequestCommand):
    slug = "withdraw"

    def submit(self, submission: Submission) -> str:
        request = self.named_request()
        if not request:
            raise RuleError("That request is no longer waiting, so nothing was withdrawn.")
        if request.granted:
            raise RuleError("It is too late to withdraw that: the GM has already accepted it.")
        services.withdraw(submission, self.subject.id, request.topic)
        return f"You have withdrawn your request to {deed(self.scene, self.subject, request)}."


class DismissCommand(OwnRequestCommand):
    slug = "dismiss"

    def submit(self, submission: Submission) -> str:
        request = self.named_request()
        if request and not request.is_waiting:
            services.dismiss(submission, self.subject.id, request.topic)
        return ""


class OwnNumbersForm(Command):
    slug = "numbers"

    def prepare(self) -> None:
        self.stats = StatsForm(self.scene.rules, get_args(PlayersStat), self.given, PREFIX)
        is_dark = self.scene.row(self.subject.id).in_the_dark
        known = KNOWN_IN_THE_DARK if is_dark else self.stats.stat_names
        self.stats.present = {name: getattr(self.subject.stats, name) for name in known}

    def clean(self) -> dict[str, Any]:
        if not self.stats.is_valid():
            raise forms.ValidationError("Nothing was sent. Correct the marked numbers.")
        if not self.stats.values():
            raise forms.ValidationError("Type at least one number.")
        return self.cleaned_data

    def submit(self, submission: Submission) -> None:
        request = msgspec.convert({"values": self.stats.values()}, StatsRequest)
        services.make(submission, self.subject.id, request)


def as_filled_in(scene: Scene, character_id: str, found: list[FoundCharacter]) -> QueryDict:
    """What the form holds at first: the numbers of the one who was `found`, if any was,
    over those that still wait for the GM, since a new request takes the place of the old."""
    given = QueryDict(mutable=True)
    given.update({"key": random_id(), "character": character_id})
    typed = _waiting(scene, character_id)
    if found:
        own = _own(found, scene.name(character_id))
        typed |= as_typed(replace(own, source=f"{own.source}: {own.name}"), scene.rules)
    given.update({f"{PREFIX}-{name}": text for name, text in typed.items()})
    return given


def _waiting(scene: Scene, character_id: str) -> dict[str, str]:
    for request in standing_requests(scene, scene.world.characters[character_id]):
        if isinstance(request, StatsRequest):
            return {name: written(name, value) for name, value in request.values.items()}
    return {}


def _own(found: list[FoundCharacter], name: str) -> FoundCharacter:
    theirs = [one for one in found if len(found) == 1 or name_key(one.name) == name_key(name)]
    theirs = theirs or [one for one in found if may_be_one_name(one.name, name)]
    if len(theirs) != 1:
        how_many = "several are" if theirs else "none is"
        raise RuleError(f"That holds {len(found)} characters, and {how_many} called {name}.")
    return theirs[0]
