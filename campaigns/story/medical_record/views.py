"""Shows a medical record. A GM gets what the player does, and can look ahead or develop it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from campaigns.core.access import (
    Request,
    character_as_player,
    character_as_player_or_heir,
    check_gm,
    is_gm_of,
    or_waiting,
    page_view,
    post_view,
)
from campaigns.core.commit import play
from campaigns.core.commit.play import annotate
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.tools import Command
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.replacements import predecessors
from campaigns.core.views import submit
from campaigns.models import random_id
from campaigns.story.discord.views import post_button
from campaigns.story.medical_record.record import (
    MedicalRecord,
    as_markdown,
    lasting_changes,
    players_record,
)
from rules.errors import RuleError


def _journal_mark(scene: Scene) -> str:
    last = scene.last_entry
    return f"{last.number}-{last.played}" if last else "0"


class DevelopCommand(Command):
    """Lets a player read their record as far as the journal has come, and no further."""

    slug = "develop"
    on = forms.BooleanField(required=False)
    read_at = forms.CharField(required=False)
    """This marks where the journal stood, if the GM has read the record in private."""

    def submit(self, submission: Submission) -> str:
        name = self.subject.name
        if not self.cleaned_data["on"]:
            annotate(submission, self.subject.id, developed=None)
            return f"{name}’s medical record is hidden again."
        play.refuse_if_owed(self.scene)
        if self.cleaned_data["read_at"] not in ("", _journal_mark(self.scene)):
            raise RuleError("The game has changed since you read the record, so read it again.")
        annotate(submission, self.subject.id, developed=self.scene.campaign.cursor)
        return f"{name}’s player can now read their medical record."


@page_view
@or_waiting
def medical_record(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player_or_heir(request, character_id)
    campaign = row.campaign
    is_gm = is_gm_of(request, campaign.pk)
    is_private = is_gm and "undeveloped" in request.GET
    scene = PlayersScene(campaign)
    changes = lasting_changes(scene, row)
    context: dict[str, Any] = {
        "row": row,
        "campaign": campaign,
        "is_gm": is_gm,
        "changes": changes,
        "predecessors": predecessors(row),
    }
    if is_private:
        context["record"] = MedicalRecord(Scene(campaign), row.pk, campaign.cursor)
        context["read_at"] = _journal_mark(scene)
    elif record := players_record(scene, row):
        text = as_markdown(record, row, changes)
        context |= {"record": record, "text": text}
        context["discord"] = (
            post_button(campaign, f"Medical record · {row}", text) if is_gm else None
        )
    context |= {"is_private": is_private, "key": random_id()}
    return render(request, "story/medical_record.html", context)


@post_view
def develop(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    check_gm(request, row.campaign_id)
    result = submit(request, row.campaign_id, DevelopCommand)
    messages.info(request, result.message or "")
    return redirect("badge", row.pk)
