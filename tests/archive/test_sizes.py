"""The largest things that play can make fit within the importer's limits."""

import msgspec
import pytest
from PIL import Image

from campaigns import models
from campaigns.archive import format
from campaigns.core.storage.records import Tracks, encode_character
from campaigns.maps import pictures
from rules.actions.gear import MOST_ITEMS
from rules.actions.maps import MOST_CORNERS, MOST_ZONES, DeleteMap
from rules.actions.monsters import MOST_FOES
from rules.actions.roster import MOST_CHARACTERS
from rules.actions.time import Group, SetClock, Spend
from rules.engine.character import StatBlock
from rules.engine.timeline import MOST_EVENTS
from rules.gear import Gear, Item
from rules.mechanics.exhaustion.character import ExhaustionCharacter
from rules.space.maps import March, Zone
from rules.space.walking import MOST_DAYS, MOST_LEGS
from tests.archives import exported, imported, unpacked
from tests.fixtures.upgrading import upgrade
from tests.played import play_on

pytestmark = pytest.mark.database
LONGEST_NUMBER = -1.2345678901234567e-100
KEY = "0" * 16


def size(value):
    return len(msgspec.json.encode(value))


def test_an_entry_that_changes_everything_fits_in_a_line():
    zone = Zone(KEY, "☢" * 100, corners=((LONGEST_NUMBER,) * 2,) * MOST_CORNERS)
    dice = dict.fromkeys(("lasts", "cure_delay", "heals_damage", "heals_drain"), "1" * 60)
    gear = [Item(KEY, Gear("☢" * 80, doses=99, **dice), until=10**9)] * MOST_ITEMS
    laden = ExhaustionCharacter(KEY, 0, StatBlock("☢" * 40), gear=gear, injuries=["☢" * 2000])
    characters = (MOST_CHARACTERS + MOST_FOES) * size(encode_character(laden, Tracks()))
    patch = MOST_ZONES * size(zone) + characters
    assert 2 * patch + MOST_EVENTS * 2000 < format.LARGEST_RECORD


def test_a_track_whose_every_leg_crosses_every_zone_fits_in_a_line():
    points = MOST_LEGS * (1 + 2 * MOST_ZONES) + 2 * MOST_DAYS
    assert points * size((LONGEST_NUMBER,) * 3) < format.LARGEST_RECORD


@pytest.mark.parametrize("stored_by", ["this version", "version 2 of the patch"])
def test_more_walkers_do_not_make_a_longer_record(ground_zero, gm, monkeypatch, stored_by):
    table = ground_zero
    for number in range(10):
        table.add(f"Drover {number}")
    table.add_map()
    path = tuple((n * 1.7, n % 2 * 100 / 3) for n in range(MOST_LEGS + 1))
    table.do(Spend((Group(table.who(), march=March(table.map, path, 30)),), hold=True))
    entry, track = table.do(SetClock(600)), table["Mira"].walk.track
    assert len(entry.after["characters"]) == 12
    if stored_by == "version 2 of the patch":
        for patch in (entry.before, entry.after):
            patch["version"] = 2
            for character in patch["characters"].values():
                character["walk"]["track"] = track
        entry.save()
        upgrade(table.campaign)
    monkeypatch.setattr(format, "LARGEST_RECORD", 3 * size(track))
    content = exported(table.campaign)
    assert unpacked(content)[format.TRACKS].count(b"\n") == 1
    play_on(imported(content, gm))


def test_the_pictures_of_deleted_maps_never_put_an_archive_over_the_limit(
    ground_zero, gm, media, monkeypatch
):
    monkeypatch.setattr(format, "MOST_PICTURES", 1)
    ground_zero.add_map()
    ground_zero.do(DeleteMap(ground_zero.map, "Field"))
    ground_zero.add_map()
    media.mkdir(exist_ok=True)
    Image.new("RGB", (10, 6)).save(pictures.path_of("field.webp"))
    models.Map.with_undone.update(picture="field.webp")
    assert imported(exported(ground_zero.campaign), gm).map_set.get().picture
