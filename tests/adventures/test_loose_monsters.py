"""A monster that stood at no place is imported offstage."""

import pytest

from campaigns.models import random_id
from rules.actions.monsters import AddMonsters, Foes
from rules.engine.character import StatBlock
from rules.space.maps import Spot
from tests.adventures.prepared import bring, download, named
from tests.table import Table, text_of


@pytest.mark.slow
def test_it_is_not_said_to_have_lost_a_place(home, gm):
    rat = Foes((random_id(),), StatBlock("Rat", gms_own=True))
    home.do(AddMonsters(rat, None, None, Spot(home.map, (700, 500))))
    away = Table(gm, "d20-modern-5e", "Away")
    away.add("Tam")
    bring(away, download(home))
    card = text_of(away.open("waiting", character=named(away.world.characters, "Rat").id))
    listing = text_of(away.open("offstage"))
    assert "At no place Rat" in listing
    assert "Offstage until you bring them on" in card
    assert "deleted" not in card + listing
