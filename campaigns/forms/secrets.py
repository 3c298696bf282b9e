"""What the GM keeps from players, and what they let out. None of it is a game action."""

from django import forms

from campaigns.core.commit import play
from campaigns.core.commit.settings import annotate
from campaigns.core.commit.store import Submission
from campaigns.core.forms.tools import Command
from rules.errors import RuleError


class DevelopCommand(Command):
    """A film badge shows the journal as far as it has come, and nothing that follows."""

    slug = "develop"
    on = forms.BooleanField(required=False)
    read_at = forms.IntegerField(required=False)
    """The campaign's revision, if the GM has read the badge in private."""

    def submit(self, submission: Submission) -> str:
        name = self.subject.name
        if not self.cleaned_data["on"]:
            annotate(submission, self.subject.id, developed=None)
            return f"{name}’s badge is blank again."
        play.refuse_if_owed(self.scene)
        if self.cleaned_data["read_at"] not in (None, self.scene.campaign.revision):
            raise RuleError("The game has changed since you read the badge, so read it again.")
        annotate(submission, self.subject.id, developed=self.scene.campaign.cursor)
        return f"{name}’s badge is developed, and their player can read it."
