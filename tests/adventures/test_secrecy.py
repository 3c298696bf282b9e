"""Twin campaigns, of which one has imported an adventure."""

import pytest

from tests.adventures.prepared import bring, download, named, prepared
from tests.table import Phone

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


@pytest.mark.parametrize(
    ("ruleset", "hidden"),
    [("ground-zero", False), ("d20-modern-5e", True), ("wasteland-rads", False)],
)
def test_players_see_nothing_of_it_until_they_go_there(gm, twins, ruleset, hidden):
    both = twins(ruleset, hidden=hidden)
    secret = both.secret
    bring(secret, download(prepared(gm)))
    assert len(secret.world.places) == 3
    assert both.alike()["sheet poll"][0] == 204
    for table in (both.plain, secret):
        table.post("wait", rounds=9000)
    both.alike()
    secret.map = named(secret.world.maps, "Valley").id
    secret.place((100, 300))
    phone = Phone(secret, "Behzed")
    phone.propose("300,300")
    sent = phone.get().text + phone.get("map/").text
    assert "You have asked to" in sent
    prepared_names = "Valley", "Vault", "Dry Wells", "Hatch", "Doc Ames", "Squall", "Idol"
    assert [name for name in prepared_names if name in sent] == ["Valley"]
