"""These forms make, withdraw and answer requests."""

from collections.abc import Iterable

from django import forms
from django.utils.functional import cached_property

from campaigns.core.commit.play import refuse_if_owed
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.fields import PointsField
from campaigns.core.forms.tools import NOT_HERE, Command, set_choices
from campaigns.maps.pins import GoalField, known_places
from campaigns.requests import services
from campaigns.requests.presenters import cautions_of, estimate, mark_of, request_text
from campaigns.requests.standing import action_for, known_requests, waiting_requests
from campaigns.requests.stored import (
    MOST_STOPS,
    CastRequest,
    PlayerRequest,
    RouteRequest,
    UseRequest,
    WearRequest,
)
from rules.actions import Action
from rules.errors import RuleError
from rules.gear import Item
from rules.space.maps import Point
from rules.space.obstacles import can_reach


class RequestForm(Command):
    def request(self) -> PlayerRequest:
        raise NotImplementedError

    def submit(self, submission: Submission) -> str:
        if not self.subject.active:
            raise RuleError(f"{self.subject.name} is in no state to do that.")
        return self.send(submission, self.request())

    def send(self, submission: Submission, request: PlayerRequest) -> str:
        standing = waiting_requests(self.scene, self.subject)
        replaced = [
            request_text(self.scene, self.subject, r) for r in standing if r.topic == request.topic
        ]
        services.make(submission, self.subject.id, request)
        # The request itself is shown as it stands, so no notice tells of it and goes stale.
        return f"That has replaced your request to {replaced[0]}." if replaced else ""


class AskForm(RequestForm):
    slug = "ask"
    spell = forms.ChoiceField(error_messages={"invalid_choice": "You do not know that spell."})
    note = forms.CharField(max_length=120, required=False)

    def prepare(self) -> None:
        self.known = dict(self.scene.known_spells(self.subject.id))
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
        self.start = start.at
        self.game_map = game_map
        self.fields["goal"] = GoalField(known_places(self.scene, game_map))
        self.fields["path"] = PointsField(
            game_map.unit, "path", label="Your route", required=not self.given.get("goal")
        )
        # Ids that outlast a refresh keep a half-tapped route in its box.
        self.auto_id = f"route-{game_map.id}-%s"

    def clean_path(self) -> tuple[Point, ...]:
        goal = self.cleaned_data.get("goal")
        stops = (*(self.cleaned_data["path"] or ()), *([goal.at] if goal else []))
        if len(stops) > MOST_STOPS:
            raise forms.ValidationError(f"A route has at most {MOST_STOPS} stops.")
        if not all(map(self.game_map.holds, stops)):
            raise forms.ValidationError("That goes off the edge of the map.")
        return self.start, *stops

    def request(self) -> RouteRequest:
        values = self.cleaned_data
        return RouteRequest(self.game_map.id, values["path"], values["alone"])

    def send(self, submission: Submission, request: PlayerRequest) -> str:
        # It refuses a route that cannot be walked.
        estimate(self.scene, self.subject, self.request())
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
        action = action_for(self.scene, self.subject, request)
        services.let_through(submission, self.subject.id, request, action)
        return ""

    def _needs_no_gm(self, request: UseRequest | WearRequest) -> bool:
        # A new action would take the place of those that the GM can still redo.
        if not self.scene.campaign.accept_gear or self.scene.owed or self.scene.undone_entry:
            return False
        return isinstance(request, WearRequest) or self._can_reach(request.patient)

    def _can_reach(self, key: str) -> bool:
        patient = self.scene.world.characters[key]
        here = self.subject.position(self.scene.clock)
        there = patient.position(self.scene.clock)
        return can_reach(self.scene.world, here, there, patient.full_speed) if there else not here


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
        key = self.cleaned_data["item"]
        worn = self.cleaned_data["on"]
        if any(item.key == key and item.worn == worn for item in self.subject.gear):
            raise RuleError(f"{self.names[key]} is already {'in use' if worn else 'stowed'}.")
        return WearRequest(key, self.names[key], worn)


class RequestCommand(Command):
    @cached_property
    def named(self) -> PlayerRequest | None:
        known = known_requests(self.scene, self.subject)
        return next((one for one in known if mark_of(one) == self.given.get("request")), None)

    @property
    def waiting(self) -> PlayerRequest:
        if not self.named or not self.named.is_waiting:
            raise RuleError(f"{self.subject.name} is no longer asking for that.")
        return self.named


class WithdrawCommand(RequestCommand):
    slug = "withdraw"

    def submit(self, submission: Submission) -> str:
        if not self.named:
            raise RuleError("That request is no longer waiting, so nothing was withdrawn.")
        if self.named.granted:
            raise RuleError("It is too late to withdraw that: the GM has already accepted it.")
        services.withdraw(submission, self.subject.id, self.named.topic)
        text = request_text(self.scene, self.subject, self.named)
        return f"You have withdrawn your request to {text}."


class DismissCommand(RequestCommand):
    slug = "dismiss"

    def submit(self, submission: Submission) -> str:
        if self.named and not self.named.is_waiting:
            services.dismiss(submission, self.subject.id, self.named.topic)
        return ""


class AcceptCommand(RequestCommand):
    slug = "accept"

    def action(self) -> Action:
        request = self.waiting
        if isinstance(request, CastRequest):
            raise RuleError("A spell needs its targets, so tap Set it up.")
        return action_for(self.scene, self.subject, request)

    def cautions(self) -> list[str]:
        refuse_if_owed(self.scene)
        return cautions_of(self.scene, self.subject, self.action())

    def submit(self, submission: Submission) -> None:
        services.grant(submission, self.subject.id, self.waiting.topic, self.action())


class DeclineCommand(RequestCommand):
    slug = "decline"

    def submit(self, submission: Submission) -> str:
        services.decline(submission, self.subject.id, self.waiting.topic)
        return f"Declined. {self.subject.name}’s player is told so."
