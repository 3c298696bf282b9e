"""Chooses the ruleset version that a campaign plays, as Undo and Redo move it through its journal.

It plays today's tables whenever they can play its world. If they cannot, it holds an earlier
version until they can. No ruleset is ever rolled back, since other campaigns share it.
"""

from collections.abc import Iterable, Iterator

import msgspec

from campaigns import models
from campaigns.core.commit import kits
from campaigns.core.names import name_apart
from campaigns.core.scene import Scene, action_of, rules_at, rulesets_for
from rules.actions.correction import Replace
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


def add_version(
    row: models.Ruleset, rules: Ruleset, author: models.User | None, number: int
) -> None:
    # The two rows name each other; the database checks that only at the commit.
    row.name = rules.name
    row.version = models.RulesetVersion.objects.create(
        ruleset_id=row.pk, number=number, data=msgspec.to_builtins(rules), author=author
    )
    row.save()


def fit_tables(campaign: models.Campaign, world: World, played_under: str) -> None:
    """Gives a campaign the newest tables that can play a world, which came of that version.
    Its row is left for the caller to save."""
    today = campaign.ruleset.version_id
    fitting = (key for key in _newer(campaign, played_under) if can_play(world, rules_at(key)))
    chosen = today if played_under == today else next(fitting, played_under)
    campaign.held_version_id = None if chosen == today else chosen


def follow_undo_or_redo(
    scene: Scene, entry: models.Entry, world: World, gm: models.User | None, *, undone: bool
) -> None:
    """Takes a campaign to the tables for the world that undoing or redoing an entry gives."""
    campaign = scene.campaign
    played_under = entry.version_id
    left = campaign.ruleset_id
    left_rules = scene.rules
    if isinstance(action := action_of(entry), Replace):
        other = entry.other_version or entry.version
        entry.other_version_id = scene.version_id
        played_under = other.pk if undone else entry.version_id
        is_renamed = rules_at(other.pk).name != rules_at(entry.version_id).name
        if other.ruleset_id and other.ruleset_id != campaign.ruleset_id:
            campaign.ruleset = models.Ruleset.objects.select_for_update().get(pk=other.ruleset_id)
        elif not other.ruleset_id and (action.moves or is_renamed):
            gms = campaign.memberships.filter(role=models.Membership.Role.GM)
            campaign.ruleset = _brought_back(rules_at(other.pk), gm or gms.earliest("pk").user)
    fit_tables(campaign, world, played_under)
    if campaign.ruleset_id == left:
        return
    rules = rules_at(campaign.version_id)
    if undone and isinstance(action, Replace) and action.ticked is not None:
        kits.swap_back(campaign, left_rules, rules, action.ticked)
    else:
        kits.swap_kit(campaign, left_rules, rules)


def _newer(campaign: models.Campaign, than: str) -> Iterator[str]:
    """Yields today's version, and then its ruleset's others that came after that one."""
    yield campaign.ruleset.version_id
    versions = campaign.ruleset.versions.order_by("-number")
    later = versions.filter(number__gt=versions.filter(pk=than).values("number")[:1])
    yield from later.values_list("pk", flat=True)


def _brought_back(rules: Ruleset, gm: models.User) -> models.Ruleset:
    """Finds or remakes a ruleset that was deleted, or that an archive had only for its journal."""
    for row in rulesets_for(gm).filter(name=rules.name):
        if rules_at(row.version_id) == rules:
            return row
    taken = set(rulesets_for(gm).values_list("name", flat=True))
    if rules.name in taken:
        rules = msgspec.structs.replace(rules, name=name_apart(rules.name, "restored", taken))
    row = models.Ruleset(mechanic=rules.mechanic, owner=gm)
    add_version(row, rules, gm, number=1)
    return row


def living_dead(world: World, rules: Ruleset) -> list[str]:
    """Names those who are alive with numbers that these tables make fatal."""
    is_spent = mechanic_of(rules).is_spent
    return [one.name for one in world.everyone if not one.dead and is_spent(rules, one)]


def can_play(world: World, rules: Ruleset) -> bool:
    return not any(keys_missing(world, rules)) and not living_dead(world, rules)


def keys_missing(world: World, rules: Ruleset) -> tuple[set[str], set[str]]:
    """Returns the levels, and the severities, that the world uses and the tables lack."""
    levels = world.levels_in_use() - {level.key for level in rules.levels}
    severities = world.severities_in_use() - {severity.key for severity in rules.severities}
    return levels, severities


def check_playable(world: World, rules: Ruleset, earlier: Iterable[Ruleset] = ()) -> None:
    """Refuses to bring back a level or severity that is gone, and finds its name in `earlier`."""
    levels, severities = keys_missing(world, rules)
    gone = levels | severities
    if not gone:
        return
    rows = (row for old in earlier for table in (old.levels, old.severities) for row in table)
    name = next((f"“{row.name}”" for row in rows if row.key in gone), "a level or severity")
    raise RuleError(f"That would bring back {name}, which {rules.name} no longer has.")
