"""Rows, the versions of what is stored, tracks, and the boards that a process keeps."""

import gc
import json
import weakref

import msgspec
import pytest

from campaigns import models
from campaigns.accounts import seats
from campaigns.archive.deleting import delete_campaign
from campaigns.core.commit import play
from campaigns.core.scene import action_of, patch_of
from campaigns.core.storage import maps, records
from campaigns.core.storage.records import Tracks
from campaigns.gear.services import campaigns_holding
from rules.actions.correction import Correct
from rules.actions.maps import DeleteMap, SaveZones
from rules.actions.time import Group, SetClock, Spend, Wait
from rules.engine.character import Character
from rules.space.maps import March
from tests.played import undo_and_redo_all
from tests.table import Table

pytestmark = pytest.mark.database


@pytest.fixture
def walking(ground_zero):
    ground_zero.add_map()
    path = tuple((n * 1.7, n % 2 * 100 / 3) for n in range(501))
    group = Group(ground_zero.who(), march=March(ground_zero.map, path, 30))
    ground_zero.do(Spend((group,), hold=True))
    return ground_zero


def test_each_value_of_a_character_has_one_home(fifth):
    fifth.add("Tam", con=16, save=3, level=4, speed=25, immune=True, ac=17)
    row = models.Character.objects.get(name="Tam", con=16, save_bonus=3, level=4, speed=25)
    assert (str(row), row.immune, row.order, row.state) == ("Tam", True, 2, {"sheet": {"ac": 17}})


def test_a_character_is_decoded_as_the_type_that_is_given():
    class Glowing(Character):
        glow: int = 0

    record = {"id": "a", "order": 0, "sheet": {"name": "Ada"}, "glow": 3}
    patch = {"table": {}, "characters": {"a": record}}
    assert records.decode_patch(patch, Tracks(), Glowing).characters["a"].glow == 3


def test_a_deleted_map_and_its_zones_are_out_of_sight_until_undo(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Pit", "high", centre=(0, 0), radius=9)
    ground_zero.do(DeleteMap(ground_zero.map, "Field"))
    assert (models.Map.objects.count(), ground_zero.campaign.zone_set.count()) == (0, 0)
    assert str(models.Zone.with_undone.get()) == "Pit"
    play.undo(ground_zero.submission(), ground_zero.scene.last_entry.pk)
    assert models.Map.objects.get(name="Field").zones.get().level == "high"


def test_deleting_a_campaign_takes_its_undone_rows_and_their_pictures(
    walking, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT = tmp_path
    (tmp_path / "field.webp").touch()
    models.Map.objects.update(picture="field.webp")
    walking.add_zone("Pit", "high", centre=(900, 500), radius=9)
    walking.do(DeleteMap(walking.map, "Field"))
    with django_capture_on_commit_callbacks(execute=True):
        delete_campaign(walking.id)
    left = [*models.Map.with_undone.all(), *models.Zone.with_undone.all(), *tmp_path.iterdir()]
    assert [*left, *models.Track.objects.all(), *models.Event.objects.all()] == []


def test_a_removed_player_does_not_get_a_character_back_by_redo(ground_zero, outsider):
    ground_zero.add("Tam", player=outsider)
    entry = play.undo(ground_zero.submission(), ground_zero.scene.last_entry.pk)
    seats.remove_member(outsider.memberships.get())
    play.redo(ground_zero.submission(), entry.pk)
    assert not outsider.characters.exists()


def test_gear_is_held_only_where_a_character_has_it(fifth, gm):
    gear = fifth.campaign.gear.first()
    fifth.give(gear.built_in, "Ada")
    other = Table(gm, "d20-modern-5e")
    other.add(gear.pk)
    other.do(Correct(other.ids[gear.pk], injuries=[gear.pk]))
    assert list(campaigns_holding(gear)) == [fifth.campaign]
    fifth.undo()
    assert not campaigns_holding(gear)


def test_a_group_has_one_track_in_the_database_and_in_memory(walking):
    entry = walking.do(SetClock(600))
    assert walking.campaign.tracks.count() == 1
    assert len(json.dumps([entry.before, entry.after])) < 3000
    for characters in (walking.world.characters, patch_of(entry, "before").characters):
        first, second = (one.walk.track for one in characters.values())
        assert (len(first), first is second) == (501, True)
    undo_and_redo_all(walking.campaign)


@pytest.mark.parametrize("model", [models.Campaign, models.Character])
def test_a_state_that_has_a_strange_key_is_refused(ground_zero, model):
    model.objects.update(state={"glow": 1})
    with pytest.raises(msgspec.ValidationError, match="unknown field `glow`"):
        _ = ground_zero.world


def test_an_entry_that_has_a_strange_key_is_refused(ground_zero):
    entry = ground_zero.do(Wait(1))
    readers = (action_of, lambda entry: patch_of(entry, "after"))
    entry.action["glow"] = entry.after["glow"] = 1
    for read in readers:
        with pytest.raises(msgspec.ValidationError, match="unknown field `glow`"):
            read(entry)


def test_a_change_of_one_zone_frees_the_old_board_and_keeps_the_other_zones(ground_zero):
    pit, cellar = (ground_zero.add_zone(name, "high") for name in ("Pit", "Cellar"))
    zones, old = ground_zero.world.zones, weakref.ref(maps.atlas_of(ground_zero.campaign))
    ground_zero.do(SaveZones((msgspec.structs.replace(zones[pit], on=False),)))
    now = ground_zero.world.zones
    gc.collect()
    assert (now[pit].on, now[cellar] is zones[cellar], old()) == (False, True, None)
