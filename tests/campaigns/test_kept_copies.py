"""A file may bring both a spell and the copy that was once kept beside it."""

from campaigns.models import Spell
from campaigns.services import catalogue
from campaigns.services.import_items import ImportItem, compare


def test_a_kept_copy_matches_its_own_name_first(admin):
    rows = [Spell(name=name, range="30 feet") for name in ("Ember", "Ember (imported)")]
    items = [ImportItem(row.rules) for row in rows]
    rows[0].range = "60 feet"
    for row in rows:
        catalogue.save_spell(row, admin)
    compare(items, "exhaustion", admin)
    original, copy = items
    assert (original.status, original.replaceable) == ("different", rows[:1])
    assert copy.identical == rows[1]
