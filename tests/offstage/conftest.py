import pytest

from tests.offstage.town import add_town
from tests.table import Table


@pytest.fixture
def town(gm, player, middling_dice):
    """Behzed and Mira stand 500 feet west of Tinwater."""
    table = Table(gm, "d20-modern-5e")
    table.add("Behzed", con=14, save=30, player=player)
    table.add("Mira", con=13, save=30)
    add_town(table)
    return table
