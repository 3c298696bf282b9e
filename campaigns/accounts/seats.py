"""This decides who is in a campaign. A link hands over a character or a role, and never an
account, so a GM cannot use one to reach what a player has elsewhere."""

from django.db.models import QuerySet

from campaigns.accounts.links import issue, note_use, spend
from campaigns.core.commit.transactions import changing, locked
from campaigns.models import Campaign, Character, Link, Membership, User, random_id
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


def join(link: Link, campaign: Campaign, visitor: User | None, name: str, browser: str) -> User:
    """Spends a link on the visitor's account, or on a new one that has no password yet."""
    with changing(campaign.pk):
        spend(link)
        guest = GUEST + random_id()[:8]
        user = visitor or User.objects.create_user(guest, first_name=name, runs_games=False)
        note_use(link, user, "" if visitor else browser)
        if link.character:
            _hand_over(campaign, link.character.pk, user)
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
        campaign.links.filter(account=user).delete()
        held.update(player=None, requests=[])
        campaign.memberships.filter(user=user).delete()


def _hand_over(campaign: Campaign, character_id: str, user: User) -> None:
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
