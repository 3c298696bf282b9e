"""On this page a player fills in their own numbers, and sends them to the GM as a request."""

from dataclasses import replace
from typing import Any, get_args

import msgspec
from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaigns.core.access import Request, character_as_player, form_view, or_waiting
from campaigns.core.commit.transactions import Submission, snapshot
from campaigns.core.forms.tools import Command
from campaigns.core.scene import Scene, rules_at
from campaigns.core.secrets import PlayersScene
from campaigns.core.views import REFUSED, submit
from campaigns.models import random_id
from campaigns.party.character_files import CharacterFiles, read_sent
from campaigns.party.sheets import sheet_of
from campaigns.party.stats_form import StatsForm, as_typed
from campaigns.requests import services
from campaigns.requests.standing import waiting_requests
from campaigns.requests.stored import PlayersStat, StatsRequest
from rules.units.words import may_be_one_name, name_key

PREFIX = "own"
KNOWN_IN_THE_DARK = ("con", "save", "level", "speed", "treat_bonus", "treat_ranks")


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


@form_view
@or_waiting
def own_numbers(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    result = None
    files = CharacterFiles()
    if "key" in request.POST:
        result = submit(request, row.campaign_id, OwnNumbersForm, player_of=row.pk)
        if result.done:
            return redirect(row)
    elif request.method == "POST":
        files = read_sent(request, sheet_of(rules_at(row.campaign.version_id)))
    with snapshot():
        scene = PlayersScene(character_as_player(request, character_id).campaign)
        form = result.redrawn(scene, OwnNumbersForm) if result else _filled_in(scene, row.pk, files)
        context = {
            "row": row,
            "campaign": scene.campaign,
            "numbers": form,
            "was_refused": bool(result),
            "problems": files.problems,
            "pasted": request.POST.get("pasted", "") if files.problems else "",
        }
        status = REFUSED if result or files.problems else 200
        return render(request, "requests/own_numbers.html", context, status=status)


def _filled_in(scene: Scene, character_id: str, files: CharacterFiles) -> OwnNumbersForm:
    typed: dict[str, str] = {}
    written = sheet_of(scene.rules).written
    # A new request takes the place of the old, so the form starts from the numbers that wait.
    for request in waiting_requests(scene, scene.world.characters[character_id]):
        if isinstance(request, StatsRequest):
            typed = {name: written(name, value) for name, value in request.values.items()}
    if files.found:
        typed |= _typed_from(files, scene, scene.name(character_id))
    given = QueryDict(mutable=True)
    given.update({"key": random_id(), "character": character_id})
    given.update({f"{PREFIX}-{name}": text for name, text in typed.items()})
    return OwnNumbersForm(scene, given, bound=True)


def _typed_from(files: CharacterFiles, scene: Scene, name: str) -> dict[str, str]:
    """Returns the numbers of the character of that name, or adds to the files' problems."""
    found = files.found
    theirs = [one for one in found if len(found) == 1 or name_key(one.name) == name_key(name)]
    theirs = theirs or [one for one in found if may_be_one_name(one.name, name)]
    if len(theirs) == 1:
        (own,) = theirs
        return as_typed(replace(own, source=f"{own.source}: {own.name}"), scene.rules)
    how_many = "several are" if theirs else "none is"
    files.problems.append(f"That holds {len(found)} characters, and {how_many} called {name}.")
    return {}
