"""A file may bring both a spell and the copy that was once kept beside it."""

from campaigns.homebrew.catalogue import services
from campaigns.homebrew.importing.items import ImportItem, compare
from campaigns.models import Spell


def test_a_kept_copy_matches_its_own_name_first(admin):
    rows = [Spell(name=name, range="30 feet") for name in ("Ember", "Ember (imported)")]
    items = [ImportItem(row.rules) for row in rows]
    rows[0].range = "60 feet"
    for row in rows:
        services.save_spell(row, admin)
    compare(items, "exhaustion", admin)
    original, copy = items
    assert (original.status, original.replaceable) == ("different", rows[:1])
    assert copy.identical == rows[1]
