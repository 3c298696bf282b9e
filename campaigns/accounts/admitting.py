"""A GM sees who is knocking, and lets them in or turns them away."""

from dataclasses import dataclass

from django import forms
from django.utils import timezone

from campaigns.accounts import knocks, seats
from campaigns.core.caching import digest
from campaigns.core.commit.transactions import Submission, changing_once
from campaigns.core.forms.tools import Command
from campaigns.core.presenters.phrases import grouped_by
from campaigns.models import Campaign, Character, Knock
from rules.errors import RuleError
from rules.units.clock import plural
from rules.units.words import listed

NOBODY = "That knock is no longer waiting, so nothing was changed."
RIVALS = "Two phones cannot both have one character. Let in the one whose word is right."


@dataclass(frozen=True)
class Caller:
    mark: str
    """This names the knock, and whoever held its character when the page was drawn."""
    character: str
    word: str
    loss: str
    phones: int
    """This many phones are knocking for its character."""


@dataclass(frozen=True)
class Door:
    """The door has the knocks that are waiting, as a GM is shown them."""

    callers: list[Caller]
    until: int
    """The first of them expires at this Unix time."""

    @property
    def unrivalled(self) -> list[Caller]:
        return [caller for caller in self.callers if caller.phones == 1]

    @property
    def all_marks(self) -> str:
        return " ".join(caller.mark for caller in self.callers)

    @property
    def unrivalled_marks(self) -> str:
        return " ".join(caller.mark for caller in self.unrivalled)


def door_of(campaign: Campaign) -> Door | None:
    """Returns None if nobody is waiting, which takes no query unless there was a knock lately."""
    if not campaign.last_knock or campaign.last_knock + knocks.LIFETIME < timezone.now():
        return None
    found = list(knocks.waiting(campaign).select_related("character__player"))
    if not found:
        return None
    # Rivals stand together, so that the GM sees both words.
    by_character = grouped_by(found, lambda knock: knock.character_id)
    callers = [
        Caller(_mark(one), one.character.name, one.word, _loss(one), len(rivals))
        for rivals in by_character.values()
        for one in rivals
    ]
    return Door(callers, int((found[0].made + knocks.LIFETIME).timestamp()) + 1)


def _mark(knock: Knock) -> str:
    return f"{knock.pk}-{digest((knock.pk, knock.character.player_id))[:8]}"


def _loss(knock: Knock) -> str:
    holder = knock.character.player
    if not holder or holder.pk == knock.account_id:
        return ""
    if holder.has_usable_password():
        name = holder.display_name
        return f"{name} loses the seat. If this is {name}, they can sign in instead."
    whose = "The" if holder.is_nameless else f"{holder.display_name}’s"
    return f"{whose} old phone loses the seat."


class _Answer(Command):
    knocks = forms.CharField(error_messages={"required": NOBODY})
    """These are the marks of the knocks that the GM was shown."""

    @property
    def marks(self) -> list[str]:
        return list(self.cleaned_data["knocks"].split())

    def still_waiting(self, campaign: Campaign) -> list[Knock]:
        keys = {mark.partition("-")[0] for mark in self.marks}
        waiting = knocks.waiting(campaign).select_related("character", "account")
        found = [knock for knock in waiting if knock.pk in keys]
        if not found:
            raise RuleError(NOBODY)
        return found


class LetInCommand(_Answer):
    slug = "let-in"

    def submit(self, submission: Submission) -> str:
        with changing_once(submission) as scene:
            found = self.still_waiting(scene.campaign)
            self._check(found)
            characters = [knock.character for knock in found]
            former = [one.player_id for one in characters if one.player_id]
            links = scene.campaign.links.filter(character__in=characters)
            unused = links.filter(used=None, expires__gt=timezone.now()).count()
            # A link that was left lying would take the seat back, with no word from the GM.
            links.delete()
            for knock in found:
                _let_in(scene.campaign, knock)
            seats.delete_stranded_guests(former)
        told = [f"Let in: {listed([character.name for character in characters])}."]
        if gone := len(self.marks) - len(found):
            told.append(f"{plural(gone, 'phone')} had stopped waiting.")
        if unused:
            told.append(f"That revoked {plural(unused, 'unused link')}.")
        return " ".join(told)

    def _check(self, found: list[Knock]) -> None:
        if len({knock.character_id for knock in found}) < len(found):
            raise RuleError(RIVALS)
        for knock in found:
            if _mark(knock) not in self.marks:
                raise RuleError(
                    f"{knock.character}’s seat has just changed hands, so nobody was let in. "
                    "Look at the knock again."
                )


def _let_in(campaign: Campaign, knock: Knock) -> None:
    character = knock.character
    # It is nearly always the same player on another phone, so their name and requests stand.
    holder = character.player
    name = holder.first_name if holder and not holder.has_usable_password() else ""
    knock.account = knock.account or seats.new_guest(name)
    knock.state = Knock.State.LET_IN
    knock.save()
    knocks.unanswered(campaign).filter(character=character).update(state=Knock.State.TURNED_AWAY)
    seats.hand_over(campaign, character.pk, knock.account)
    Character.objects.filter(pk=character.pk).update(requests=character.requests)


class TurnAwayCommand(_Answer):
    slug = "turn-away"

    def submit(self, submission: Submission) -> str:
        with changing_once(submission) as scene:
            keys = [knock.pk for knock in self.still_waiting(scene.campaign)]
            scene.campaign.knocks.filter(pk__in=keys).update(state=Knock.State.TURNED_AWAY)
        return f"Turned {plural(len(keys), 'phone')} away."


ANSWERS: dict[str, type[Command]] = {one.slug: one for one in (LetInCommand, TurnAwayCommand)}
