"""The GM's answers to a player's request."""

from functools import cached_property

from campaigns.core.commit import play
from campaigns.core.commit.store import Submission
from campaigns.core.forms.tools import Command
from campaigns.requests import services, standing
from campaigns.requests.presenters import cautions_of, mark_of
from campaigns.requests.stored import CastRequest, PlayerRequest
from rules.actions import Action
from rules.errors import RuleError


class RequestCommand(Command):
    @cached_property
    def request(self) -> PlayerRequest:
        for request in standing.standing_requests(self.scene, self.subject):
            if mark_of(request) == self.given.get("request"):
                return request
        raise RuleError(f"{self.subject.name} is no longer asking for that.")


class AcceptCommand(RequestCommand):
    slug = "accept"

    def action(self) -> Action:
        if isinstance(self.request, CastRequest):
            raise RuleError("A spell needs its targets, so tap Set it up.")
        return standing.action_for(self.scene, self.subject, self.request)

    def cautions(self) -> list[str]:
        play.refuse_if_owed(self.scene)
        return cautions_of(self.scene, self.subject, self.action())

    def submit(self, submission: Submission) -> None:
        services.grant(submission, self.subject.id, self.request.topic, self.action())


class DeclineCommand(RequestCommand):
    slug = "decline"

    def submit(self, submission: Submission) -> str:
        services.decline(submission, self.subject.id, self.request.topic)
        return f"Declined. {self.subject.name}’s player is told so."
