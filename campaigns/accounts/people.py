"""The GM's list of who holds each character, and who runs the campaign."""

from dataclasses import dataclass

from django.db.models import Q

from campaigns.accounts.links import SharedLink, open_links, screen_link, shared
from campaigns.core.caching import digest
from campaigns.models import Campaign, Character, Membership


@dataclass(frozen=True)
class Seat:
    character: Character
    holder: Membership | None
    link: SharedLink | None


@dataclass(frozen=True)
class People:
    seats: list[Seat]
    unseated: list[Membership]
    gms: list[Membership]
    co_gm_link: SharedLink | None
    screen_link: SharedLink | None

    @property
    def unheld(self) -> list[Character]:
        return [seat.character for seat in self.seats if not seat.holder]

    @property
    def mark(self) -> str:
        """What the page polls with. A row's repr has its name or its id."""
        members = [*(seat.holder for seat in self.seats), *self.unseated, *self.gms]
        return digest((self, [member.user.display_name for member in members if member]))


def people(campaign: Campaign, site: str) -> People:
    members = list(campaign.memberships.select_related("user").order_by("user__username"))
    by_user: dict[int | None, Membership] = {member.user_id: member for member in members}
    links = {one.character_id: shared(one, site) for one in open_links().filter(campaign=campaign)}
    # A crowd would fill the page. One of its members is listed once they are not the GM's own.
    in_the_crowd = ~Q(crowd="") & Q(gms_own=True, player=None)
    characters = Character.objects.filter(campaign=campaign, foe=False).exclude(in_the_crowd)
    seats = [
        Seat(character, by_user.get(character.player_id), links.get(character.pk))
        for character in sorted(characters, key=lambda one: str(one).casefold())
    ]
    gms = [member for member in members if member.role == Membership.Role.GM]
    listed = {*gms, *(seat.holder for seat in seats)}
    unseated = [one for one in members if one not in listed]
    return People(seats, unseated, gms, links.get(None), screen_link(campaign, site))
