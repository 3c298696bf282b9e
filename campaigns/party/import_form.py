"""The preview of an import: a card for each character, which the GM can correct."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from msgspec import structs

from campaigns.core.commit import play
from campaigns.core.commit.store import Submission
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import Command, set_choices
from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.scene import Scene
from campaigns.models import random_id
from campaigns.party.stats_form import Box, StatsForm, as_typed, yes_or_no
from rules.actions import Action
from rules.actions.roster import (
    MOST_CHARACTERS,
    AddCharacter,
    AddCrowd,
    EditStats,
    ImportCharacters,
    ImportStep,
)
from rules.engine.events import Died
from rules.engine.state import Character, StatBlock
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.fields import EXHAUSTION, LONGEST_NAME, RANGES
from rules.mechanics.registry import mechanic_of
from rules.units.words import listed_briefly, may_be_one_name, name_key

NEW, SKIP = "new", "skip"


class Card(StatsForm):
    name = forms.CharField(
        max_length=LONGEST_NAME, error_messages={"required": "Give them a name."}
    )
    target = forms.ChoiceField(
        label="Import as", error_messages={"invalid_choice": "They are no longer in the party."}
    )
    count = WholeNumberField(1, MOST_CHARACTERS, label="How many", required=False)
    gms_own = yes_or_no("The GM’s own")
    exhaustion = WholeNumberField(*RANGES[EXHAUSTION], required=False)

    def __init__(self, scene: Scene, given: QueryDict, number: int) -> None:
        super().__init__(scene.rules, StatBlock.__struct_fields__, given, f"c{number}")
        groups = {group[0].id: group for group in gathered(scene.world.party)}
        updates = [(key, _update_label(group)) for key, group in groups.items()]
        set_choices(self, "target", [(NEW, "New"), *updates, (SKIP, "Leave out")])
        self.members: list[Character] = groups.get(self["target"].data, [])
        if self.members:
            self.present = structs.asdict(self.members[0].stats)
        if not mechanic_of(scene.rules).takes_exhaustion:
            del self.fields[EXHAUSTION]

    @property
    def is_skipped(self) -> bool:
        return bool(self["target"].data == SKIP)

    @property
    def boxes(self) -> list[Box]:
        """Someone who is here already keeps the exhaustion that play has given them."""
        if not self.members:
            names = [name for name in (EXHAUSTION, "count", "gms_own") if name in self.fields]
        else:
            names = ["count"] if self.members[0].crowd or self["count"].data else []
        return super().boxes + [self.box(name) for name in names]

    @property
    def unshown(self) -> list[forms.BoundField]:
        """What an update does not use, but needs if the GM imports them as new after all."""
        names = (EXHAUSTION, "gms_own") if self.members else ()
        return [self[name] for name in names if name in self.fields]

    @property
    def doubts(self) -> int:
        in_boxes = sum(bool(box.doubt or box.field.errors) for box in self.boxes)
        return in_boxes + ("name" in self.said.doubts)

    @property
    def kept_exhaustion(self) -> str:
        given = self[EXHAUSTION].data if EXHAUSTION in self.fields else None
        if not self.members or given in (None, "", "0"):
            return ""
        return f"The file has exhaustion {given}. An update leaves theirs as it is in Radsite."

    def clean(self) -> dict[str, Any]:
        for name in self.needed if self.cleaned_data.get("target") == NEW else ():
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, "A new character needs this.")
        if self.members and not self.members[0].crowd and (self.cleaned_data.get("count") or 1) > 1:
            self.add_error("count", f"{self.members[0].name} is one character, and not a crowd.")
        return self.cleaned_data

    def guesses(self) -> Iterator[str]:
        """What is in doubt, and would change someone who is in the party already."""
        if self.members and "name" in self.said.doubts:
            yield self.said.doubts["name"]
        for box in self.boxes:
            if box.doubt and box.replaces:
                yield f"{self['name'].data}, {box.field.label}: {box.doubt}"

    def problems(self) -> Iterator[str]:
        for name, errors in self.errors.items():
            yield f"{self['name'].data}, {self[name].label}: {errors[0]}"

    @property
    def label(self) -> str:
        name, count = self.cleaned_data["name"], self.cleaned_data["count"] or 1
        return f"{name} × {count}" if count > 1 else str(name)

    @property
    def renaming(self) -> str:
        """Such as “Ada to Adda”, if it is one."""
        if not self.members or self.members[0].crowd:
            return ""
        old, new = self.members[0].name, self.cleaned_data["name"]
        return "" if old == new else f"{old} to {new}"

    def steps(self) -> Iterator[ImportStep]:
        name, count = self.cleaned_data["name"], self.cleaned_data["count"] or 1
        if not self.members:
            yield self._addition(name, count)
            return
        crowd = self.members[0].crowd
        for member in self.members:
            stats = self._over(member.stats, member.name if crowd else name)
            if stats != member.stats:
                yield EditStats(member.id, stats)
        if crowd and count > len(self.members):
            stats = self._over(self.members[0].stats, crowd)
            yield AddCrowd(_new_ids(count - len(self.members)), stats)

    def _addition(self, name: str, count: int) -> ImportStep:
        stats = self._over(StatBlock(name, gms_own=bool(self.cleaned_data["gms_own"])), name)
        exhaustion = self.cleaned_data.get(EXHAUSTION) or 0
        if count > 1:
            return AddCrowd(_new_ids(count), stats, exhaustion)
        return AddCharacter(random_id(), stats, exhaustion)

    def _over(self, stats: StatBlock, name: str) -> StatBlock:
        return stats.with_values(self.values() | {"name": name})


class PartyImportForm(Command):
    slug = "import-characters"

    def prepare(self) -> None:
        numbers = (n for n in range(MOST_CHARACTERS) if f"c{n}-target" in self.given)
        self.cards = [Card(self.scene, self.given, number) for number in numbers]
        self.kept = [card for card in self.cards if not card.is_skipped]

    def clean(self) -> dict[str, Any]:
        if not self.kept:
            raise forms.ValidationError("Everyone is left out, so there is nothing to import.")
        self._refuse_doubles()
        if faulty := [card["name"].data or "a nameless one" for card in self.kept if card.errors]:
            raise forms.ValidationError(f"Nothing was imported. Look at {listed_briefly(faulty)}.")
        return self.cleaned_data

    def _refuse_doubles(self) -> None:
        groups = _by_name(self.scene)
        owners = {name_key(one.name): group[0].id for group in groups.values() for one in group}
        owners |= {name: group[0].id for name, group in groups.items()}
        names, targets = set(), set()
        for card in filter(Card.is_valid, self.kept):
            name, target = card.cleaned_data["name"], card.cleaned_data["target"]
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
        added = [card.label for card in self.kept if not card.members]
        updated = [card.label for card in self.kept if card.members and any(card.steps())]
        if not added and not updated:
            return "They are all as the files have them already, so nothing was changed."
        action = self.action()
        assert action
        deaths = play.perform(submission, action).events.filter(kind=Died.kind)
        dead = list(deaths.values_list("character__name", flat=True))
        told = (
            ("Added", added),
            ("Updated", updated),
            ("Renamed", [card.renaming for card in self.kept if card.renaming]),
            ("The new numbers killed", dead),
        )
        return " ".join(f"{verb} {listed_briefly(names)}." for verb, names in told if names)


def as_previewed(scene: Scene, found: Sequence[FoundCharacter]) -> QueryDict:
    """What the preview holds at first. Each updates whoever in the party has their name."""
    given, known = QueryDict(mutable=True), _by_name(scene)
    given["key"] = random_id()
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
    """The GM or the file may have only the start of a long name, as in “Riswynn (Dwarf Rogue)”."""
    likely = [one.name for one in party if may_be_one_name(one.name, found.name)]
    if len(likely) != 1 or found.count > 1:
        return found
    doubt = f"The file says “{found.name}”. Check that this is {likely[0]}."
    return replace(found, name=likely[0], doubts=found.doubts | {"name": doubt})


def _by_name(scene: Scene) -> dict[str, list[Character]]:
    return {name_key(_shared_name(group)): group for group in gathered(scene.world.party)}


def _shared_name(group: list[Character]) -> str:
    """A crowd's, without its size, or else that of one alone."""
    return group[0].crowd or group[0].name


def _new_ids(count: int) -> tuple[str, ...]:
    return tuple(random_id() for _ in range(count))
