"""Each save of a ruleset stores a new version, so an edit never changes the past."""

from collections import defaultdict
from collections.abc import Container, Mapping

import msgspec
from django.db import transaction

from campaigns import models
from campaigns.core.commit import kits, play
from campaigns.core.commit.transactions import Submission, changing
from campaigns.core.commit.versions import add_version, check_playable, fit_tables, living_dead
from campaigns.core.names import name_apart
from campaigns.core.scene import rules_at, world_of
from campaigns.party.sheets import sheets_warning
from rules.actions.correction import Replace
from rules.errors import RuleError
from rules.ruleset import Ruleset, problems


class StaleEditError(RuleError):
    """The edit would overwrite a version that its author has not seen."""


@transaction.atomic
def create_ruleset(
    rules: Ruleset, owner: models.User | None, built_in: str | None = None
) -> models.Ruleset:
    _refuse(problems(rules))
    row = models.Ruleset(mechanic=rules.mechanic, owner=owner, built_in=built_in)
    add_version(row, rules, owner, number=1)
    return row


def copy_ruleset(original: models.Ruleset, owner: models.User) -> models.Ruleset:
    return start_ruleset(rules_at(original.version_id), owner)


@transaction.atomic
def start_ruleset(rules: Ruleset, owner: models.User) -> models.Ruleset:
    """Stores the rules as homebrew, under a name of their own."""
    taken = set(models.Ruleset.objects.filter(owner=owner).values_list("name", flat=True))
    name = name_apart(rules.name, "homebrew", taken)
    return create_ruleset(msgspec.structs.replace(rules, name=name), owner)


@transaction.atomic
def save_ruleset(
    ruleset_id: str,
    rules: Ruleset,
    author: models.User | None,
    based_on: str | None = None,
    replace: Replace | None = None,
) -> bool:
    """Returns whether anything changed. `based_on` is the version that the edit started from."""
    row = models.Ruleset.objects.select_for_update().get(pk=ruleset_id)
    if rules == rules_at(row.version_id):
        return False
    _refuse(problems(rules))
    if based_on not in (None, row.version_id):
        raise StaleEditError("Somebody else has saved this ruleset since you opened it.")
    campaigns = list(row.campaign_set.select_for_update().order_by("pk"))
    replace = replace or Replace({}, {})
    _refuse(_left_without(row, rules, replace, author))
    left = row.version_id
    add_version(row, rules, author, row.version.number + 1)
    for campaign in campaigns:
        if campaign.held_version_id:
            with changing(campaign.pk) as scene:
                fit_tables(scene.campaign, scene.world, campaign.held_version_id)
        else:
            _carry_over(Submission(campaign.pk, author), replace, left)
    return True


@transaction.atomic
def change_ruleset(submission: Submission, target: models.Ruleset, replace: Replace) -> None:
    """A campaign that holds earlier tables can also move to today's, of its own ruleset."""
    models.Ruleset.objects.select_for_update().get(pk=target.pk)
    with changing(submission.campaign_id) as scene:
        play.refuse_if_owed(scene)
        left = scene.version_id
        if target.pk != scene.campaign.ruleset_id:
            ticked = kits.ticked_in(scene.campaign)
            replace = msgspec.structs.replace(replace, moves=True, ticked=ticked)
            kits.swap_kit(scene.campaign, scene.rules, rules_at(target.version_id))
        scene.campaign.ruleset = target
        scene.campaign.held_version = None
    _carry_over(submission, replace, left)


def _carry_over(submission: Submission, replace: Replace, left: str) -> None:
    """Plays as much of the replacement as the campaign needs, now that it has `left` a version."""
    with changing(submission.campaign_id) as scene:
        levels = _in_use(replace.levels, scene.world.levels_in_use())
        severities = _in_use(replace.severities, scene.world.severities_in_use())
    # A death has to come of an action, which can be undone.
    if submission.user and living_dead(scene.world, scene.rules):
        name = name_for(submission.user, scene.campaign)
        raise RuleError(
            f"Under these tables, someone who is alive in {name} would be dead. "
            "Correct their numbers first."
        )
    if not (levels or severities or replace.moves):
        check_playable(scene.world, scene.rules, scene.past_rules())
    elif scene.owed:
        name = name_for(submission.user, scene.campaign)
        raise RuleError(f"{name} is waiting on dice. Save again once they are rolled.")
    else:
        needed = msgspec.structs.replace(replace, levels=levels, severities=severities)
        entry = play.perform(submission, needed)
        entry.other_version_id = left
        entry.save(update_fields=["other_version"])


def _in_use(pairs: Mapping[str, str], used: Container[str]) -> dict[str, str]:
    return {old: new for old, new in pairs.items() if old in used and old != new}


def users_of(row: models.Ruleset, viewer: models.User | None) -> dict[tuple[str, str], list[str]]:
    """Names the campaigns that use each level and severity, of those on today's version."""
    users = defaultdict(list)
    for campaign in row.campaign_set.filter(held_version=None).order_by("name"):
        world = world_of(campaign)
        name = name_for(viewer, campaign)
        for key in world.levels_in_use():
            users["levels", key].append(name)
        for key in world.severities_in_use():
            users["severities", key].append(name)
    return users


def sheets_to_check(ruleset_id: str, old: Ruleset, new: Ruleset) -> str:
    """Returns a warning if an edit changes what the numbers of its campaigns' characters mean."""
    warning = sheets_warning(old, new)
    has_any = warning and models.Character.objects.filter(campaign__ruleset=ruleset_id).exists()
    return warning if has_any else ""


def name_for(viewer: models.User | None, campaign: models.Campaign) -> str:
    known = not viewer or viewer.is_superuser or campaign.memberships.filter(user=viewer).exists()
    return campaign.name if known else "another GM’s campaign"


def _left_without(
    row: models.Ruleset, rules: Ruleset, replace: Replace, author: models.User | None
) -> list[str]:
    old = rules_at(row.version_id)
    reasons = []
    for (table, key), names in sorted(users_of(row, author).items()):
        if key not in {*(part.key for part in getattr(rules, table)), *getattr(replace, table)}:
            name = (old.level if table == "levels" else old.severity)(key).name
            reasons.append(
                f"{name} is in use in {', '.join(names)}, so it needs a replacement. "
                "Remove it on the ruleset’s own page."
            )
    return reasons


def _refuse(reasons: list[str]) -> None:
    if reasons:
        raise RuleError(" ".join(reasons))
