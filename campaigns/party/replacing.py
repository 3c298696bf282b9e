"""Replaces a dead character with a new one, who is given their player."""

from django import forms

from campaigns.core.forms.tools import set_choices
from campaigns.core.presenters.phrases import grouped_by, names_of
from campaigns.core.storage.replacements import stand_ins
from campaigns.models import Campaign, Character, random_id
from campaigns.party.forms import APP_ROLLS, AddCharacterForm
from rules.actions import Action
from rules.actions.roster import ReplaceCharacter, check_replaceable
from rules.errors import RuleError
from rules.units.words import listed_briefly


class ReplaceForm(AddCharacterForm):
    slug = "replace"
    tab = ""
    layout = "party/replace.html"
    button = "Replace"
    then = ""
    with_gear = forms.BooleanField(required=False, initial=True)
    beside = forms.ChoiceField(label="Where their token starts", required=False)

    def prepare(self) -> None:
        super().prepare()
        del self.fields["count"]
        dead = self.subject
        # A form that was sent is refused later, so that it keeps what was typed.
        if not self.is_bound:
            self._check_subject()
        self.title = f"Replace {dead.name}"
        self.player = self.scene.row(dead.id).player
        self.initial["gms_own"] = dead.stats.gms_own
        self.fields["gms_own"].help_text = APP_ROLLS
        self.fields["name"].label = "New character’s name"
        self.fields["with_gear"].label = f"They take {dead.name}’s gear"
        self.fields["with_gear"].help_text = self._gear_text()
        if not dead.gear:
            del self.fields["with_gear"]
        if spots := self._spots():
            set_choices(self, "beside", [*spots, ("", "Off the map")])
            self.initial["beside"] = spots[0][0]
        else:
            del self.fields["beside"]

    def _check_subject(self) -> None:
        dead = self.subject
        heir = self.scene.name(next(stand_ins(self.scene.row(dead.id)), None))
        if heir and dead.presence == "archived":
            raise RuleError(f"{dead.name} has already been replaced by {heir}.")
        check_replaceable(dead)

    def _gear_text(self) -> str:
        gear = self.subject.gear
        text = f"{listed_briefly([item.gear.name for item in gear])}."
        carried = self.scene.world.carried_by(self.subject.id)
        if unboxed := sorted({zone.name for zone in carried if zone.artifact and zone.on}):
            text += f" Radioactive, and not in a lead box: {listed_briefly(unboxed)}."
        return text

    def _spots(self) -> list[tuple[str, str]]:
        """Returns where the living stand, the most players first, and then where the body lies."""
        living = [character for character in self.active if character.map]
        groups = list(grouped_by(living, lambda one: one.position(self.scene.clock)).values())
        groups.sort(key=lambda group: -sum(one.is_player_character for one in group))
        spots = [(group[0].id, f"With {listed_briefly(names_of(group))}") for group in groups]
        if self.subject.map:
            spots.append((self.subject.id, f"Where {self.subject.name} fell"))
        return spots

    def action(self) -> Action:
        self._check_subject()
        return ReplaceCharacter(
            random_id(),
            self.stats(),
            self.subject.id,
            self.subject.name,
            with_gear=self.cleaned_data.get("with_gear", False),
            beside=self.cleaned_data.get("beside") or None,
        )


def title_of(action: ReplaceCharacter) -> str:
    gear = ", who takes their gear" if action.with_gear else ""
    return f"Replace {action.name} with {action.stats.name}{gear}"


def swap_players(campaign: Campaign, action: ReplaceCharacter) -> None:
    """Swaps the two characters' players and links. Undo and Redo each swap them again, so
    whoever has the place at the time keeps it, even if the GM has since reissued its link."""
    rows = Character.with_undone.filter(campaign=campaign)
    # The commit has yet to write a new character's row, and will keep its player when it does.
    rows.get_or_create(id=action.id, campaign=campaign, defaults={"in_play": False})
    other = {action.id: action.replaced, action.replaced: action.id}
    for key, player in list(rows.filter(pk__in=other).values_list("pk", "player")):
        rows.filter(pk=other[key]).update(player=player)
    links = list(campaign.links.filter(character__in=other).values_list("pk", "character"))
    # No character may have two links, even for a moment.
    campaign.links.filter(character__in=other).update(character=None)
    for link, key in links:
        campaign.links.filter(pk=link).update(character=other[key])
