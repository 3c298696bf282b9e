"""An imported spell that a passed save avoids deals nothing to whoever passes."""

import pytest
from django.core.management import call_command

from tests.table import Table, text_of

REEK = """#### Reek
*2nd-level necromancy*

**Range:**
::Self (20-foot radius)

Everyone nearby must succeed on a Constitution save
or take 4d6 radiation damage and crawl at half speed.
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ruleset", "mechanic", "spared"),
    [("d20-modern-5e", "exhaustion", "no damage"), ("wasteland-rads", "dose", "no dose")],
)
def test_a_pass_takes_nothing(admin, tmp_path, middling_dice, ruleset, mechanic, spared):
    table = Table(admin, ruleset)
    table.add("Ada")
    (path := tmp_path / "reek.md").write_text(REEK)
    call_command("import_spells", path, mechanic=mechanic)
    assert "a Constitution save avoids it" in text_of(table.client.get(table.url("catalogue")))
    cast = {"caster": table.ids["Ada"], "spell": admin.spell_set.get().pk, "who": table.who("Ada")}
    assert " 0 to 24 " in table.preview("cast", dc=1, **cast)
    assert spared in text_of(table.post("cast", dc=1, **cast))
    assert spared not in text_of(table.post("cast", dc=30, **cast)).split("casts Reek")[1]
