"""Undo and redo of a map's picture, and of the questions about a VTT file's spare walls."""

import io

import pytest
from django.core.management import call_command
from PIL import Image

from campaigns import models
from campaigns.archive import format
from campaigns.archive.deleting import delete_campaign
from campaigns.archive.importing import import_campaign
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.maps import pictures, swaps
from campaigns.maps.swaps import spare_walls
from rules.actions.maps import DeleteMap
from rules.actions.time import Wait
from tests.archives import exported, imported
from tests.maps.test_walls import drawing, upload_vtt
from tests.pictures import png, upload
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, text_of
from tests.vtt import vtt_file

pytestmark = pytest.mark.database
QUESTION = "Should furniture stop radiation?"


@pytest.fixture
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def table(fifth, media):
    """Its map has a picture that is 400 pixels wide, and a question about furniture."""
    upload_vtt(fifth)
    return fifth


def replace(table, picture):
    form = {"picture": picture, "key": models.random_id()}
    return text_of(table.client.post(table.url("replace-picture", table.map), form, follow=True))


def redo(campaign):
    play.redo(Submission(campaign.pk), scene_of(campaign).undone_entry.pk)


def undo(campaign):
    play.undo(Submission(campaign.pk), scene_of(campaign).last_entry.pk)


def size_of(campaign):
    with Image.open(pictures.path_of(campaign.map_set.get().picture)) as image:
        return image.size


def files(media):
    return {path.name for path in media.glob("*.webp")}


@pytest.mark.parametrize("size", [(40, 20), pytest.param((10, 30), marks=pytest.mark.slow)])
def test_undo_and_redo_bring_back_a_picture_at_its_own_address(table, size):
    table.share_map()
    phone, old = Phone(table, "Steven"), drawing(table)["frame"]
    assert "Replace the picture" in replace(table, upload(png(*size)))
    new = phone.drawing()["frame"]
    assert phone.client.get(old["picture"]).status_code == 404
    table.undo()
    assert (phone.drawing()["frame"], size_of(table.campaign)) == (old, (400, 200))
    assert phone.client.get(old["picture"]).getvalue()[8:12] == b"WEBP"
    assert phone.client.get(new["picture"]).status_code == 404
    redo(table.campaign)
    assert (phone.drawing()["frame"], size_of(table.campaign)) == (new, size)
    assert QUESTION in text_of(table.open("walls"))


@pytest.mark.slow
def test_one_undo_takes_back_all_that_a_file_brought(fifth):
    fifth.add_map()
    before = fifth.world
    assert QUESTION in replace(fifth, vtt_file())
    fifth.undo()
    assert (fifth.world, drawing(fifth)["frame"]["picture"]) == (before, "")
    assert spare_walls(fifth.map) == {}


@pytest.mark.parametrize(
    ("take", "title"),
    [
        pytest.param({"take": 1}, "Add the furniture to the walls", marks=pytest.mark.slow),
        ({}, "Leave out the furniture"),
    ],
)
def test_undo_asks_about_the_furniture_again(table, take, title):
    before = table.world
    assert title in text_of(table.post("spare-walls", kind="furniture", **take))
    table.undo()
    assert QUESTION in text_of(table.open("walls"))
    assert table.world == before
    redo(table.campaign)
    assert list(spare_walls(table.map)) == ["outside"]


@pytest.mark.slow
def test_an_archive_holds_what_undo_and_redo_bring_back(table, outsider):
    table.post("spare-walls", kind="furniture")
    replace(table, upload(png(40, 20)))
    replace(table, upload(png(10, 30)))
    table.undo()
    copy = imported(exported(table.campaign), outsider)
    key = copy.map_set.get().pk
    undo_and_redo_all(copy)
    assert (size_of(copy), list(spare_walls(key))) == ((40, 20), ["outside"])
    redo(copy)
    assert (size_of(copy), copy.map_set.get().aspect) == ((10, 30), 3)
    for _ in range(3):
        undo(copy)
    table.undo()
    table.undo()
    assert (size_of(copy), spare_walls(key)) == ((400, 200), spare_walls(table.map))


@pytest.mark.slow
def test_a_picture_goes_once_nothing_can_bring_it_back(
    table, media, django_capture_on_commit_callbacks
):
    first = files(media)
    with django_capture_on_commit_callbacks(execute=True):
        replace(table, upload())
        table.undo()
    assert len(files(media)) == 2
    with django_capture_on_commit_callbacks(execute=True):
        table.do(Wait(1))
    assert files(media) == first
    with django_capture_on_commit_callbacks(execute=True):
        table.undo()
        table.undo()
        table.do(Wait(1))
    assert files(media) == set()


@pytest.mark.slow
def test_deleting_a_campaign_removes_its_replaced_pictures(
    table, media, django_capture_on_commit_callbacks
):
    replace(table, upload())
    with django_capture_on_commit_callbacks(execute=True):
        delete_campaign(table.campaign.pk)
    assert files(media) == set()


def test_tidying_clears_only_the_pictures_of_maps_that_no_entry_names(fifth, media):
    def add_map(name):
        fifth.add_map()
        (media / name).touch()
        models.Map.objects.update(picture=name)

    media.mkdir(exist_ok=True)
    add_map("deleted.webp")
    fifth.do(DeleteMap(fifth.map, "Field"))
    for name in ("forgotten.webp", "undone.webp"):
        add_map(name)
        undo(fifth.campaign)
    swaps.clear_forgotten_maps()
    assert files(media) == {"deleted.webp", "undone.webp"}


@pytest.mark.slow
def test_a_picture_that_cannot_be_replaced_yet_leaves_no_file(table, media):
    first = files(media)
    table.configure(dice="gm")
    table.expose("Ada", "heavily-radioactive", 100)
    assert "Dice are still owed" in replace(table, upload())
    assert files(media) == first


@pytest.mark.slow
def test_a_lost_picture_is_named_on_the_way_out_and_in(table, outsider, tmp_path, capsys):
    pictures.discard(table.campaign.map_set.get().picture)
    told = "The picture of Reactor is missing from the server’s disk"
    assert told in text_of(table.client.get(table.url("settings")))
    call_command("export_campaign", table.campaign.pk, tmp_path / "out.zip")
    assert told in capsys.readouterr().err
    warnings = []
    with (tmp_path / "out.zip").open("rb") as file:
        import_campaign(file, outsider, warn=warnings.append)
    assert warnings == ["The picture of Reactor is damaged or missing. Upload it again under Maps."]


@pytest.mark.slow
def test_an_import_names_the_pictures_past_its_limit(table, outsider, monkeypatch):
    monkeypatch.setattr(format, "MOST_PICTURES", 1)
    replace(table, upload(png(40, 20)))
    warnings = []
    copy = import_campaign(io.BytesIO(exported(table.campaign)), outsider, warn=warnings.append)
    (warning,) = warnings
    assert "Undo or Redo would bring back is past the limit" in warning
    assert size_of(copy) == (40, 20)
