"""A file that is not a sound adventure is refused with its cause, and changes nothing."""

import pytest

from rules.actions import maps
from tests.adventures.prepared import altered, bring, confirm, download, preview
from tests.archives import exported, packed, preview_on_the_page, unpacked
from tests.table import Table, text_of

pytestmark = pytest.mark.slow
STRANGER = "0123456789abcdef"


def setting(kind, **values):
    return lambda record: record["adventure"][kind][0].update(values)


def test_each_kind_of_file_is_sent_where_it_belongs(home):
    assert "“Import a campaign” on the home page" in text_of(preview(home, exported(home.campaign)))
    told = text_of(preview_on_the_page(home.client, download(home)))
    assert "go to Maps, and choose “Import an adventure”" in told
    assert "not a Radsite adventure: it is not a zip" in text_of(preview(home, b"Once upon a time"))
    newer = altered(download(home), lambda record: record.update(version=2), "manifest.json")
    assert "This adventure is version 2" in text_of(preview(home, newer))


def test_damage_is_named(home, subtests):
    content = download(home)
    before = home.world
    for change, cause in (
        (setting("maps", width=0), "A map can be 1 foot"),
        (setting("maps", name=" "), "Something has no name"),
        (setting("zones", id="squall"), "is not an id"),
        (setting("zones", level="toasty"), "has no level “toasty”"),
        (setting("zones", carrier=home.ids["Mira"]), "somebody whom the adventure does not have"),
        (setting("places", map=STRANGER), "a map that the adventure does not have"),
        (setting("places", colour="red"), "unknown field `colour`"),
        (setting("creatures", waits_at=STRANGER), "a place that the adventure does not have"),
        (setting("creatures", id=home.map), "Two things have the same id"),
        (setting("creatures", stats={"name": "Ann"}), "Ann is not an NPC or a monster"),
        (setting("creatures", stats={"name": "Ann", "con": 0}), "Ann’s Con can be 1 to 99"),
    ):
        with subtests.test(cause):
            told = text_of(preview(home, altered(content, change)))
            assert "This adventure is damaged, in adventure.json." in told
            assert cause in told
    assert home.world == before


def test_a_damaged_picture_is_named_and_left_out(home, gm):
    content = packed(unpacked(download(home)) | {f"pictures/{home.map}.webp": b"smudge"})
    away = Table(gm, "ground-zero")
    assert "The picture of Valley is damaged or missing." in text_of(bring(away, content))
    assert [row.name for row in away.campaign.map_set.exclude(picture="")] == ["Vault"]


def test_a_campaign_with_no_room_says_so_and_keeps_no_picture(home, media, monkeypatch):
    monkeypatch.setattr(maps, "MOST_MAPS", 3)
    page = preview(home, download(home))
    assert "at most 3 maps. This adventure would take it past that." in text_of(page)
    assert "at most 3 maps. Nothing was imported." in text_of(confirm(home, page))
    assert (len(home.world.maps), len(list(media.iterdir()))) == (2, 2)


def test_a_preview_counts_only_for_the_ruleset_that_it_showed(home):
    page = confirm(home, preview(home, download(home)), version=STRANGER)
    assert "ruleset has changed since this was shown" in text_of(page)
    assert len(home.world.maps) == 2


def test_an_upload_that_has_gone_is_asked_for_again(home):
    content = download(home)
    page = preview(home, content)
    preview(home, content)
    assert "choose the file again" in text_of(confirm(home, page))


def test_an_export_needs_a_map(home):
    page = home.client.get(home.url("download-adventure"), {"name": "Kept"})
    assert "Tick at least one map." in text_of(page)
    assert b'value="Kept"' in page.content


def test_an_upload_has_the_archives_limit_and_not_a_pictures(home):
    def sending(megabytes):
        length = {"CONTENT_LENGTH": str(megabytes * 2**20)}
        return home.client.generic("POST", home.url("import-adventure"), **length)

    assert "Choose the adventure to import." in text_of(sending(60))
    assert "That adventure is over 500 MB" in text_of(sending(600))
