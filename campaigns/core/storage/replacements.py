"""Reads from the journal who has taken whose place in the party."""

from collections.abc import Iterator

from campaigns.models import Character, Entry
from rules.actions.roster import ReplaceCharacter


def stand_ins(row: Character) -> Iterator[str]:
    """Yields the id of whoever took this character's place, then of whoever took theirs, and so
    on. Where a replacement is undone, it is the dead character who has taken the place back."""
    tag = ReplaceCharacter.__struct_config__.tag
    entries = Entry.objects.filter(campaign=row.campaign_id, action__do=tag).order_by("number")
    following = {}
    for action, undone in entries.values_list("action", "undone"):
        if undone:
            following[action["id"]] = action["replaced"]
        else:
            following[action["replaced"]] = action["id"]
    key = row.pk
    while key in following:
        key = following.pop(key)
        yield key
