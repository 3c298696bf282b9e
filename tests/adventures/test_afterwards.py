"""What becomes of an adventure once it has been played, changed or thrown away."""

import pytest

from tests.adventures.prepared import named
from tests.table import text_of

pytestmark = pytest.mark.slow


def test_deleting_a_map_says_what_becomes_of_its_places_and_of_those_who_wait(home):
    vault = named(home.world.maps, "Vault")
    told = text_of(home.client.post(home.url("delete-map", vault.id), follow=True))
    assert "Deleted Vault and its zones and places. Undo brings them back." in told
    assert "Still listed under Offstage, on no map: Ghoul 1 and Ghoul 2." in told
