"""A player's own numbers, typed or read from a file, as a request to the GM."""

from dataclasses import replace
from typing import Any, get_args

import msgspec
from django import forms
from django.http import QueryDict

from campaigns.core.commit.store import Submission
from campaigns.core.forms.tools import Command
from campaigns.core.scene import Scene
from campaigns.models import random_id
from campaigns.party.stats_form import StatsForm, as_typed
from campaigns.player_requests import PlayersStat, StatsRequest
from campaigns.requested import standing_requests
from campaigns.services import requests
from rules.errors import RuleError
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.fields import written
from rules.units.words import may_be_one_name, name_key

PREFIX = "own"
KNOWN_IN_THE_DARK = ("con", "save", "level", "speed")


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
        requests.make(submission, self.subject.id, request)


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
