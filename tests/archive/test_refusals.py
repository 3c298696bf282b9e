import re

import pytest
from django.apps import apps
from django.urls import reverse

from campaigns.archive import format, importing
from campaigns.maps import pictures
from rules.errors import RuleError
from tests.archives import exported, import_on_the_page, imported, packed, unpacked
from tests.played import scene_of
from tests.table import text_of

pytestmark = pytest.mark.database


@pytest.fixture
def refused(meridian, gm, media):
    def everything():
        tables = apps.get_app_config("campaigns").get_models()
        return [model.objects.count() for model in tables], sorted(media.iterdir())

    def check(content, cause):
        before = everything()
        with pytest.raises(RuleError, match=cause):
            imported(content, gm)
        assert everything() == before

    return check


TAMPERINGS = [
    ("manifest", rb'"version":9', b'"version":10', "version 10.*Update Radsite"),
    ("manifest", rb"radsite-campaign", b"other", "not a Radsite campaign"),
    ("campaign", rb'"dice":"gm"', b'"dice":"cat"', "campaign.json.*dice"),
    ("campaign", rb"Meridian Station", rb"\\u0000", "null character"),
    ("campaign", rb'"cursor":\d+', b'"cursor":3', "does not lead to"),
    ("campaign", rb'"cursor":\d+', b'"cursor":99999999999999999999', "too large"),
    ("campaign", rb'"known":\[\]', b'"known":["0000000000000000"]', "spell that is missing"),
    ("campaign", rb'"save_bonus":1\b', b'"save_bonus":900', "-50 to 50"),
    ("campaign", rb"(?s).+", b"[" * 100 + b"]" * 100, "nested too deeply"),
    ("campaign", rb'"developed":null', b'"developed":999', "past its journal’s end"),
    ("journal", rb'"name":"","level":"', b'"name":"","level":"x', "level that is missing"),
    ("journal", rb'"stints":\[{"who":\["\w+', b'"stints":[{"who":["' + b"0" * 16, "does not have"),
    ("journal", rb"[^\n]+\n$", b"", "entries, and not"),
    ("journal", rb"^[^\n]+\n", b"", "entry .*does not follow"),
    ("journal", rb'"kind":"joined"', b'"kind":"fled"', "no event called"),
    ("journal", rb'"result":"\w+"', b'"result":"maybe"', "entry.*maybe"),
    ("journal", rb'"who":"\w+"', b'"who":"0000000000000000"', "does not have|misnamed"),
    ("journal", rb'"caster":"\w+"', b'"caster":"0000000000000000"', "belongs to nobody"),
    ("journal", rb'"id":"\w+"', b'"id":"../x"', "not an id"),
    ("journal", rb'"faces":\[1\]', b'"faces":[21]', "dice cannot"),
    ("journal", rb'"order":', b'"glow":1,"order":', "unknown field `glow`"),
    ("journal", rb'"order":', b'"other_exhaustion":1000001,"order":', "out of range"),
    ("journal", rb'"order":', b'"hp_lost":100000000,"order":', "out of range"),
    ("tracks", rb"(?s)\A.*", b'{"key":"a","points":[[0,0,0]]}', "does not match its key"),
    ("tracks", rb"(?s)\A.*", b'{"key":"a","points":[[1,0,0],[0,0,0]]}', "runs backwards"),
]


def test_an_archive_that_was_altered_is_refused_by_name(meridian, refused):
    members = unpacked(exported(meridian))
    for part, old, new, cause in TAMPERINGS:
        name = next(name for name in members if name.startswith(part))
        refused(packed(members | {name: re.sub(old, new, members[name])}), cause)


@pytest.mark.parametrize("damage", ["cut", "svg", "missing", "checksum"])
def test_a_damaged_picture_is_left_out_and_named(meridian, outsider, sign_in, damage):
    members = unpacked(exported(meridian))
    name = next(name for name in members if name.startswith("pictures"))
    picture = members.pop(name)
    stand_ins = {"cut": picture[:-12], "svg": b"<svg></svg>", "checksum": picture}
    content = packed(members | ({name: stand_ins[damage]} if damage in stand_ins else {}))
    page = import_on_the_page(sign_in(outsider), content.replace(picture[-9:], bytes(9)))
    copy = outsider.memberships.get().campaign
    assert f"The picture of {copy.map_set.get().name} is damaged" in text_of(page)
    assert (copy.map_set.get().picture, copy.cursor) == ("", meridian.cursor)


def test_a_busy_server_is_not_taken_for_a_damaged_picture(meridian, refused, monkeypatch):
    monkeypatch.setattr(pictures, "WAIT_SECONDS", 0)
    with pictures.decoder_lock():
        refused(exported(meridian), "^The server is busy")


def test_a_broken_zip_is_refused(meridian, refused):
    content = exported(meridian)
    members = unpacked(content)
    refused(content[:-40], "cut short")
    refused(packed({"notes.txt": b""}), "one manifest.json")
    refused(packed(members).replace(b"Meridian Station", b"Meridian Stallon"), "CRC")
    del members["journal.jsonl"]
    refused(packed(members), "journal.jsonl is missing")


@pytest.mark.parametrize("limit", ["LARGEST_UNPACKED", "LARGEST_RECORD"])
def test_an_archive_that_unpacks_too_large_is_refused(meridian, refused, monkeypatch, limit):
    monkeypatch.setattr(format, limit, 1000)
    refused(exported(meridian), "over the limit")


def test_a_failure_at_the_last_step_leaves_no_row_or_picture(meridian, refused, monkeypatch):
    monkeypatch.setattr(importing, "try_out", lambda campaign: {}["gone"])
    refused(exported(meridian), "the game as it stands")


def test_ids_of_another_campaign_never_reach_it(meridian, fifth, outsider):
    ours, before = scene_of(meridian).world.party[0].id.encode(), fifth.world
    members = unpacked(exported(meridian))
    theirs = fifth.ids["Ada"].encode()
    copy = imported(packed({n: m.replace(ours, theirs) for n, m in members.items()}), outsider)
    assert fifth.ids["Ada"] not in scene_of(copy).world.characters
    assert fifth.world == before


def test_only_a_gm_may_send_a_large_archive(gm, player, sign_in):
    def send(user, megabytes):
        length = str(megabytes * 2**20)
        return sign_in(user).get(reverse("import-campaign"), CONTENT_LENGTH=length)

    player.runs_games = False
    player.save()
    assert [send(gm, 400).status_code, send(player, 400).status_code] == [200, 413]
    assert "over 500 MB" in text_of(send(gm, 502))
    assert sign_in(player).post(reverse("import-campaign")).status_code == 403
