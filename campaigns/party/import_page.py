"""This page imports characters. It shows a card for each, which the GM can correct first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from msgspec import structs

from campaigns.core.access import Request, campaign_as_gm, form_view
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, snapshot
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import Command, set_choices
from campaigns.core.long_jobs import long_job
from campaigns.core.presenters.phrases import counted, grouped_by_crowd, name_of
from campaigns.core.scene import Scene, rules_at
from campaigns.core.views import REFUSED, render_for_gm, submit
from campaigns.models import random_id
from campaigns.party.character_files import CharacterFiles, read_sent
from campaigns.party.forms import addition
from campaigns.party.sheets import sheet_of
from campaigns.party.stats_form import Box, StatsForm, as_typed, yes_or_no
from rules.actions import Action
from rules.actions.roster import MOST_CHARACTERS, AddCrowd, EditStats, ImportCharacters, ImportStep
from rules.engine.character import Character, StatBlock
from rules.engine.events import Died
from rules.importing.characters.draft import EXHAUSTION, LONGEST_NAME, RANGES, FoundCharacter
from rules.mechanics.registry import mechanic_of
from rules.units.words import listed_briefly, may_be_one_name, name_key

NEW = "new"
SKIP = "skip"
NO_LEVEL = "If it is blank, their sheet can only give the hit points lost per level."


class Card(StatsForm):
    name = forms.CharField(
        max_length=LONGEST_NAME, error_messages={"required": "Give them a name."}
    )
    target = forms.ChoiceField(
        label="Import as", error_messages={"invalid_choice": "They are no longer in the party."}
    )
    count = WholeNumberField(1, MOST_CHARACTERS, label="How many", required=False)
    gms_own = yes_or_no("NPC")
    exhaustion = WholeNumberField(*RANGES[EXHAUSTION], required=False)

    def __init__(self, scene: Scene, given: QueryDict, number: int) -> None:
        super().__init__(scene.rules, StatBlock.__struct_fields__, given, f"c{number}")
        groups = {group[0].id: group for group in grouped_by_crowd(scene.world.party)}
        updates = [(key, _update_label(group)) for key, group in groups.items()]
        set_choices(self, "target", [(NEW, "New"), *updates, (SKIP, "Leave out")])
        self.members: list[Character] = groups.get(self["target"].data, [])
        if self.members:
            self.present = structs.asdict(self.members[0].stats)
        if not mechanic_of(scene.rules).takes_exhaustion:
            del self.fields[EXHAUSTION]
        self.needs_level = mechanic_of(scene.rules).lowers_con(scene.rules)

    def box(self, name: str) -> Box:
        box = super().box(name)
        is_unknown = not box.field.data and not self.present.get(name)
        if name == "level" and self.needs_level and is_unknown:
            return replace(box, working=NO_LEVEL)
        return box

    @property
    def boxes(self) -> list[Box]:
        # Someone who is here already keeps the exhaustion that play has given them.
        if not self.members:
            names = [name for name in (EXHAUSTION, "count", "gms_own") if name in self.fields]
        else:
            names = ["count"] if self.members[0].crowd or self["count"].data else []
        return super().boxes + [self.box(name) for name in names]

    @property
    def unshown(self) -> list[forms.BoundField]:
        """Lists what an update does not use, but needs if the GM makes them new after all."""
        names = (EXHAUSTION, "gms_own") if self.members else ()
        return [self[name] for name in names if name in self.fields]

    @property
    def doubts(self) -> int:
        in_boxes = sum(bool(box.doubt or box.field.errors) for box in self.boxes)
        return in_boxes + ("name" in self.from_file.doubts)

    @property
    def kept_exhaustion(self) -> str:
        given = self[EXHAUSTION].data if EXHAUSTION in self.fields else None
        if not self.members or given in (None, "", "0"):
            return ""
        return f"The file has exhaustion {given}. An update leaves theirs as it is in Radsite."

    def clean(self) -> dict[str, Any]:
        for name in self.needed_if_new if self.cleaned_data.get("target") == NEW else ():
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, "A new character needs this.")
        if self.members and not self.members[0].crowd and self.size > 1:
            self.add_error("count", f"{self.members[0].name} is one character, and not a crowd.")
        return self.cleaned_data

    def guesses(self) -> Iterator[str]:
        """Yields the doubts that would change someone who is in the party already."""
        if self.members and "name" in self.from_file.doubts:
            yield self.from_file.doubts["name"]
        for box in self.boxes:
            if box.doubt and box.replaces:
                yield f"{self['name'].data}, {box.field.label}: {box.doubt}"

    def problems(self) -> Iterator[str]:
        for name, errors in self.errors.items():
            yield f"{self['name'].data}, {self[name].label}: {errors[0]}"

    @property
    def size(self) -> int:
        return self.cleaned_data.get("count") or 1

    @property
    def label(self) -> str:
        return counted(self.cleaned_data["name"], self.size)

    def renamings(self) -> list[str]:
        name = self.cleaned_data["name"]
        return [f"{m.name} to {name}" for m in self.members if not m.crowd and m.name != name]

    def steps(self) -> Iterator[ImportStep]:
        name = self.cleaned_data["name"]
        if not self.members:
            stats = self._over(StatBlock(name, gms_own=bool(self.cleaned_data["gms_own"])), name)
            exhaustion = self.cleaned_data.get(EXHAUSTION) or 0
            yield addition(stats, self.size, exhaustion)
            return
        crowd = self.members[0].crowd
        for member in self.members:
            stats = self._over(member.stats, member.name if crowd else name)
            if stats != member.stats:
                yield EditStats(member.id, stats)
        if crowd and self.size > len(self.members):
            ids = tuple(random_id() for _ in range(self.size - len(self.members)))
            yield AddCrowd(ids, self._over(self.members[0].stats, crowd))

    def _over(self, stats: StatBlock, name: str) -> StatBlock:
        return stats.with_values(self.values() | {"name": name})


class PartyImportForm(Command):
    slug = "import-characters"

    def prepare(self) -> None:
        numbers = (n for n in range(MOST_CHARACTERS) if f"c{n}-target" in self.given)
        self.cards = [Card(self.scene, self.given, number) for number in numbers]
        self.kept = [card for card in self.cards if card["target"].data != SKIP]

    def clean(self) -> dict[str, Any]:
        if not self.kept:
            raise forms.ValidationError("Everyone is left out, so there is nothing to import.")
        self._refuse_doubles()
        if faulty := [
            card["name"].data or "a character with no name" for card in self.kept if card.errors
        ]:
            raise forms.ValidationError(f"Nothing was imported. Look at {listed_briefly(faulty)}.")
        return self.cleaned_data

    def _refuse_doubles(self) -> None:
        groups = _by_name(self.scene)
        owners = {name_key(one.name): group[0].id for group in groups.values() for one in group}
        owners |= {name: group[0].id for name, group in groups.items()}
        names = set()
        targets = set()
        for card in filter(Card.is_valid, self.kept):
            name = card.cleaned_data["name"]
            target = card.cleaned_data["target"]
            if name_key(name) in names or target in targets:
                card.add_error("target", "This one is here twice. Leave one of them out.")
            elif owners.get(name_key(name), target) != target:
                card.add_error("name", f"{name} is in the party already. Update or rename them.")
            names.add(name_key(name))
            targets |= {target} - {NEW}

    def action(self) -> Action | None:
        steps = {card.label: list(card.steps()) for card in self.kept}
        names = tuple(name for name, theirs in steps.items() if theirs)
        flat = tuple(step for theirs in steps.values() for step in theirs)
        return ImportCharacters(names, flat) if flat else None

    def submit(self, submission: Submission) -> str:
        action = self.action()
        if not action:
            return "Everyone already has these numbers, so nothing was changed."
        deaths = play.perform(submission, action).events.filter(kind=Died.kind)
        told = (
            ("Added", [card.label for card in self.kept if not card.members]),
            ("Updated", [card.label for card in self.kept if card.members and any(card.steps())]),
            ("Renamed", [renaming for card in self.kept for renaming in card.renamings()]),
            ("The new numbers killed", list(deaths.values_list("character__name", flat=True))),
        )
        return " ".join(f"{verb} {listed_briefly(names)}." for verb, names in told if names)


def as_previewed(scene: Scene, found: Sequence[FoundCharacter]) -> QueryDict:
    """Returns what the preview holds at first. Each card updates whoever has its name."""
    given = QueryDict(f"key={random_id()}", mutable=True)
    known = _by_name(scene)
    in_files = {name_key(one.name) for one in found}
    unclaimed = [g[0] for name, g in known.items() if name not in in_files and not g[0].crowd]
    for number, as_read in enumerate(found):
        one = as_read if name_key(as_read.name) in known else _guessed(as_read, unclaimed)
        group = known.get(name_key(one.name))
        typed = as_typed(one, scene.rules)
        typed["name"] = _shared_name(group) if group else one.name
        typed["target"] = group[0].id if group else NEW
        if one.count > 1:
            typed["count"] = str(one.count)
        given.update({f"c{number}-{name}": text for name, text in typed.items()})
    return given


def _update_label(group: list[Character]) -> str:
    is_archived = all(member.presence == "archived" for member in group)
    return f"Update {name_of(group)}{' (archived)' if is_archived else ''}"


def _guessed(found: FoundCharacter, party: list[Character]) -> FoundCharacter:
    """Matches a name to a longer or shorter form of it, such as “Riswynn (Dwarf Rogue)”."""
    likely = [one.name for one in party if may_be_one_name(one.name, found.name)]
    if len(likely) != 1 or found.count > 1:
        return found
    doubt = f"The file says “{found.name}”. Check that this is {likely[0]}."
    return replace(found, name=likely[0], doubts=found.doubts | {"name": doubt})


def _by_name(scene: Scene) -> dict[str, list[Character]]:
    return {name_key(_shared_name(group)): group for group in grouped_by_crowd(scene.world.party)}


def _shared_name(group: list[Character]) -> str:
    return group[0].crowd or group[0].name


@long_job("POST")
@form_view
def import_characters(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    result = None
    reading = CharacterFiles()
    if "key" in request.POST:
        result = submit(request, campaign_id, PartyImportForm)
        if result.done:
            messages.success(request, result.message or "")
            return redirect(campaign)
    elif request.method == "POST":
        reading = read_sent(request, sheet_of(rules_at(campaign.version_id)))
    with snapshot():
        scene = Scene(campaign_as_gm(request, campaign_id))
        form = result.redrawn(scene, PartyImportForm) if result else None
        if reading.found:
            form = PartyImportForm(scene, as_previewed(scene, reading.found), bound=True)
            form.is_valid()
        context = {
            "preview": form,
            "header": sheet_of(scene.rules).header,
            "problems": reading.problems,
            "pasted": request.POST.get("pasted", ""),
            "was_refused": bool(result),
        }
        template = "party/preview.html" if form else "party/import.html"
        status = REFUSED if result or (reading.problems and not form) else 200
        return render_for_gm(request, scene.campaign, template, context, status=status)
