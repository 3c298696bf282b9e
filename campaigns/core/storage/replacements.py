"""Reads from the journal who has taken whose place in the party."""

from collections.abc import Iterator

from django.db.models import QuerySet

from campaigns.models import Character, Entry
from rules.actions.roster import ReplaceCharacter


def stand_ins(row: Character) -> Iterator[str]:
    """Yields the id of whoever took this character's place, then of whoever took theirs, and so
    on. Where a replacement is undone, it is the dead character who has taken the place back."""
    following = {}
    for action, undone in _replacements(row).values_list("action", "undone"):
        if undone:
            following[action["id"]] = action["replaced"]
        else:
            following[action["replaced"]] = action["id"]
    key = row.pk
    while key in following:
        key = following.pop(key)
        yield key


def predecessors(row: Character) -> list[Character]:
    """Returns those whose place this character has, the latest first. Anyone who has since been
    brought back to life or given a player is left out, as their story is their own again."""
    actions = _replacements(row).filter(undone=False).values_list("action", flat=True)
    preceding = {action["id"]: action["replaced"] for action in actions}
    keys = []
    key = row.pk
    while key in preceding:
        key = preceding.pop(key)
        keys.append(key)
    found = Character.objects.filter(dead=True, player=None).in_bulk(keys)
    return [found[key] for key in keys if key in found]


def _replacements(row: Character) -> QuerySet[Entry]:
    tag = ReplaceCharacter.__struct_config__.tag
    return Entry.objects.filter(campaign=row.campaign_id, action__do=tag).order_by("number")
