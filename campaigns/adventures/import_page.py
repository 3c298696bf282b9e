"""This page imports an adventure into a campaign, after a preview."""

from collections.abc import Iterator
from typing import IO

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.text import capfirst

from campaigns import models
from campaigns.adventures import file, presenters
from campaigns.adventures.fitting import Fitting, Use
from campaigns.adventures.presenters import Group, Line
from campaigns.adventures.services import (
    check_size,
    discarding_on_failure,
    keep_adventure,
    renamed,
)
from campaigns.archive import format, parking
from campaigns.archive.deleting import picture_name
from campaigns.archive.reading import Archive, DamageError
from campaigns.archive.renaming import Renamer
from campaigns.core.access import Request, form_view, scene_as_gm
from campaigns.core.commit.transactions import RepeatError, Submission, snapshot
from campaigns.core.long_jobs import long_job
from campaigns.core.scene import Scene
from campaigns.core.tunnel import MOST_MEGABYTES_BY_TUNNEL, came_by_tunnel
from campaigns.core.views import REFUSED, render_for_gm
from rules.actions.adventures import AddAdventure, named_apart, unplayed
from rules.engine.play import rehearse
from rules.errors import RuleError
from rules.units.words import listed_briefly

ALREADY_IMPORTED = "That upload has already been imported. To add it again, choose the file anew."
RULES_CHANGED = "The campaign’s ruleset has changed since this was shown. Check it again."


class UploadForm(forms.Form):
    adventure = forms.FileField(
        label="Adventure file",
        widget=forms.FileInput({"accept": ".zip"}),
        error_messages={"required": "Choose the adventure to import."},
    )

    def clean_adventure(self) -> object:
        upload = self.cleaned_data["adventure"]
        if upload.size > format.LARGEST_UPLOAD:
            raise forms.ValidationError(format.ADVENTURE_TOO_BIG)
        return upload


class TicketForm(forms.Form):
    ticket = forms.RegexField(parking.TICKET_PATTERN)


class Incoming:
    """This is an uploaded adventure that has been read, checked and fitted to a campaign."""

    def __init__(self, upload: IO[bytes], scene: Scene, given: QueryDict) -> None:
        self.archive = Archive(upload, format.ADVENTURE)
        self.contents = file.read(self.archive)
        self.scene = scene
        self.origin = self.contents.origin.rules
        adventure = unplayed(self.contents.adventure)
        check_size(adventure)
        offered = {level.key for level in scene.rules.levels}
        uses = (Use(one.key, kind) for one in self.origin.levels for kind in (False, True))
        posted = {use: str(given.get(self._field_of(use))) for use in uses}
        chosen = {use: key for use, key in posted.items() if key in offered}
        with file.blaming_the_record():
            self.fitting = Fitting(adventure, self.contents.origin, scene.rules, chosen)
            self.adventure = self.fitting.adventure
            self._trial = renamed(self.adventure, Renamer())
            file.check_alone(self._trial, scene.rules)

    def lack_of_room(self) -> str:
        try:
            rehearse(
                self.scene.world, self.scene.rules, AddAdventure(self._trial, self.scene.clock)
            )
        except RuleError as error:
            return f"{error} This adventure would take it past that."
        return ""

    def groups(self) -> list[Group]:
        changes = presenters.changes(self.fitting.changes)
        to_check = [
            ("different", "Levels to match", list(self._level_lines())),
            ("different", f"Fitted to {self.scene.rules.name}", changes),
        ]
        held = presenters.contents(self.adventure, named_apart(self.adventure, self.scene.world))
        return [group for group in to_check if group[2]] + held

    def keep(self, submission: Submission) -> list[str]:
        """Adds it to the campaign, and returns a warning for each picture that could not be had."""
        stored: dict[str, str] = {}
        warnings = []
        with discarding_on_failure(stored):
            for game_map in self.adventure.maps:
                if game_map.id not in self.contents.pictures:
                    continue
                name = picture_name(submission.campaign_id)
                try:
                    self.archive.store_picture(file.picture_member(game_map.id), name)
                    stored[game_map.id] = name
                except DamageError:
                    warnings.append(
                        f"The picture of {game_map.name} is damaged or missing. "
                        "Upload it again below."
                    )
        keep_adventure(submission, self.adventure, stored, self.contents.notes)
        return warnings

    def _field_of(self, use: Use) -> str:
        return f"{'source' if use.is_source else 'area'}.{self.origin.level_rank(use.level)}"

    def _level_lines(self) -> Iterator[Line]:
        options = [(level.key, level.name) for level in self.scene.rules.levels]
        users = self.fitting.users
        for use in sorted(
            users, key=lambda use: (use.is_source, self.origin.level_rank(use.level))
        ):
            level = self.origin.level(use.level)
            yield Line(
                level.name + (", as a source" if use.is_source and not level.source else ""),
                capfirst(listed_briefly(users[use])),
                field=self._field_of(use),
                options=options,
                chosen=self.fitting.match(use).key,
            )


@long_job("POST")
@form_view
def import_(request: Request, campaign_id: str) -> HttpResponse:
    with snapshot():
        scene = scene_as_gm(request, campaign_id)
        # The world is read now, so that all of it is of one instant.
        assert scene.world
    ticket = TicketForm(request.POST)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    try:
        if ticket.is_valid():
            return _confirm(request, scene, ticket.cleaned_data["ticket"])
        if form.is_valid():
            upload = form.cleaned_data["adventure"].file
            incoming = Incoming(upload, scene, QueryDict())
            parked = parking.park(upload, request.user)
            return _preview(request, incoming, parked, incoming.lack_of_room())
    except RuleError as error:
        form.errors.clear()
        form.add_error("adventure", f"{error} Nothing was imported.")
    most = format.LARGEST_UPLOAD // format.MEGABYTE
    limit = MOST_MEGABYTES_BY_TUNNEL if came_by_tunnel(request) else most
    form.fields["adventure"].help_text = f"The zip from “Export an adventure”, up to {limit} MB."
    status = REFUSED if form.errors else 200
    return render_for_gm(request, scene.campaign, "adventures/import.html", {"form": form}, status)


def _confirm(request: Request, scene: Scene, ticket: str) -> HttpResponse:
    """The ticket is the receipt's key too, so one upload is imported once, whatever is chosen."""
    try:
        with parking.fetch(ticket, request.user) as upload:
            incoming = Incoming(upload, scene, request.POST)
            if request.POST.get("version") != scene.version_id:
                return _preview(request, incoming, ticket, RULES_CHANGED)
            try:
                warnings = incoming.keep(Submission(scene.campaign.pk, request.user, ticket))
            except RuleError as error:
                return _preview(request, incoming, ticket, f"{error} Nothing was imported.")
    except (RepeatError, RuleError):
        if not models.Receipt.objects.filter(key=ticket).exists():
            raise
        messages.info(request, ALREADY_IMPORTED)
    else:
        parking.discard(ticket, request.user)
        way_back = "" if scene.owed else " Undo, on the dashboard, takes it back."
        messages.success(request, f"Imported {incoming.adventure.name}.{way_back}")
        for warning in warnings:
            messages.warning(request, warning)
    return redirect("maps", scene.campaign.pk)


def _preview(request: Request, incoming: Incoming, ticket: str, problem: str) -> HttpResponse:
    context = {
        "incoming": incoming,
        "groups": incoming.groups(),
        "ticket": ticket,
        "problem": problem,
    }
    status = REFUSED if problem else 200
    campaign = incoming.scene.campaign
    return render_for_gm(request, campaign, "adventures/preview.html", context, status)
