"""This decides who is in a campaign. A link or a knock hands over a character or a role, and
never an account, so a GM cannot use one to reach what a player has elsewhere."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.accounts.links import issue, note_use, spend
from campaigns.core.commit.transactions import changing, locked
from campaigns.models import (
    Campaign,
    Character,
    Gear,
    Knock,
    Link,
    Membership,
    Ruleset,
    Spell,
    User,
    random_id,
)
from campaigns.models.accounts import GUEST, new_token
from rules.errors import RuleError


def is_gm(user: User | None, campaign: Campaign) -> bool:
    return campaign.memberships.filter(user=user, role=Membership.Role.GM).exists()


def issue_link(gm: User, campaign: Campaign, character: Character | None) -> Link:
    """Makes a link for a character or, given none, for a co-GM. It replaces the one before."""
    with changing(campaign.pk):
        campaign.links.filter(character=character).delete()
        kind = Link.Kind.PLAYER if character else Link.Kind.CO_GM
        return issue(kind, gm, campaign=campaign, character=character)


def revoke_link(campaign: Campaign, character: Character | None) -> User | None:
    """Returns whoever has already joined by it, in which case nothing changes."""
    with changing(campaign.pk):
        links = campaign.links.filter(character=character)
        links.filter(used=None).delete()
        used = links.first()
        return used.account if used else None


def open_screen(campaign: Campaign) -> None:
    """Gives the screen a link. A second tap keeps the link that the first one made."""
    with changing(campaign.pk) as scene:
        scene.campaign.screen_token = scene.campaign.screen_token or new_token()


def revoke_screen(campaign: Campaign) -> None:
    with changing(campaign.pk) as scene:
        scene.campaign.screen_token = None
        scene.campaign.code_on_screen = False


def open_code(campaign: Campaign) -> None:
    """Gives the table a code. A second tap keeps the code that the first one made."""
    with changing(campaign.pk) as scene:
        scene.campaign.code_token = scene.campaign.code_token or new_token()


def put_code_on_screen(campaign: Campaign, *, is_shown: bool) -> None:
    with changing(campaign.pk) as scene:
        scene.campaign.code_on_screen = is_shown and bool(scene.campaign.code_token)


def revoke_code(campaign: Campaign) -> None:
    with changing(campaign.pk) as scene:
        _end_code(scene.campaign)


def _end_code(campaign: Campaign) -> None:
    campaign.code_token = None
    campaign.code_on_screen = False
    campaign.knocks.exclude(state=Knock.State.LET_IN).delete()


def new_guest(name: str = "") -> User:
    return User.objects.create_user(GUEST + random_id()[:8], first_name=name, runs_games=False)


def delete_stranded_guests(keys: Iterable[int]) -> None:
    """Deletes those of these accounts that have no password, game, homebrew or way into a game."""
    guests = User.objects.filter(pk__in=keys, username__startswith=GUEST)
    for user in guests.filter(runs_games=False, is_staff=False).select_for_update():
        is_knocking = Knock.objects.filter(account=user, state=Knock.State.WAITING).exists()
        resets = Link.objects.filter(account=user, used=None, expires__gt=timezone.now())
        is_in_use = user.has_usable_password() or user.memberships.exists()
        has_homebrew = any(
            one.objects.filter(owner=user).exists() for one in (Ruleset, Spell, Gear)
        )
        if not (is_in_use or has_homebrew or is_knocking or resets.exists()):
            user.delete()


def join(link: Link, campaign: Campaign, visitor: User | None, name: str, browser: str) -> User:
    """Spends a link on the visitor's account, or on a new one that has no password yet."""
    with changing(campaign.pk):
        spend(link)
        user = visitor or new_guest(name)
        note_use(link, user, "" if visitor else browser)
        if link.character:
            hand_over(campaign, link.character.pk, user)
        else:
            campaign.memberships.update_or_create(user=user, defaults={"role": Membership.Role.GM})
    return user


def seat(membership: Membership, character: Character) -> None:
    """Gives a character that nobody holds to someone who is already in the campaign."""
    with locked(membership.campaign_id):
        if Character.with_undone.filter(pk=character.pk, player__isnull=False).exists():
            raise RuleError(f"{character} already has a player.")
        assign_player(membership.campaign_id, character.pk, membership.user)


def active_gms() -> QuerySet[Membership]:
    return Membership.objects.filter(role=Membership.Role.GM, user__is_active=True)


def appoint_gm(campaign_id: str, user: User) -> None:
    """Gives a GM to a campaign that has lost its own."""
    with changing(campaign_id) as scene:
        campaign = scene.campaign
        if active_gms().filter(campaign=campaign).exists():
            raise RuleError(f"{campaign} already has a GM, who can add a co-GM.")
        campaign.memberships.update_or_create(user=user, defaults={"role": Membership.Role.GM})


def run_alone(user: User) -> list[Campaign]:
    """Returns the campaigns that have no other GM."""
    gms = Membership.objects.filter(role=Membership.Role.GM)
    theirs = Campaign.objects.filter(memberships__in=gms.filter(user=user))
    others = active_gms().exclude(user=user)
    return list(theirs.exclude(memberships__in=others).order_by("name"))


def remove_member(membership: Membership) -> None:
    with changing(membership.campaign_id) as scene:
        campaign = scene.campaign
        user = membership.user
        held = Character.with_undone.filter(campaign=campaign, player=user)
        if is_gm(user, campaign):
            if campaign in run_alone(user):
                raise RuleError(
                    f"{user.display_name} is the only GM of {campaign}. Add a co-GM first."
                )
            # A GM has seen every open link, and could come back by any of them.
            campaign.links.filter(used=None).delete()
            campaign.screen_token = None
            _end_code(campaign)
        campaign.links.filter(account=user).delete()
        held.update(player=None, requests=[])
        campaign.memberships.filter(user=user).delete()


def hand_over(campaign: Campaign, character_id: str, user: User) -> None:
    """Moves a seat. Its former holder leaves the campaign, unless they have another place."""
    former = Character.with_undone.get(pk=character_id).player
    assign_player(campaign.pk, character_id, user)
    if former and not Character.with_undone.filter(campaign=campaign, player=former).exists():
        campaign.memberships.filter(user=former, role=Membership.Role.PLAYER).delete()


def assign_player(campaign_id: str, character_id: str, player: User | None) -> None:
    """Gives the character to a player, who starts with none of the last one's requests."""
    with changing(campaign_id) as scene:
        character = Character.with_undone.filter(pk=character_id, campaign=campaign_id)
        character.exclude(player=player).update(player=player, requests=[])
        if player:
            role = {"role": Membership.Role.PLAYER}
            scene.campaign.memberships.get_or_create(user=player, defaults=role)
