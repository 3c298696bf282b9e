import hashlib
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest

from radsite.backups import restoring, writing
from radsite.backups.restoring import UnusableError, unpack
from tests.radsite.main_job import check
from tests.radsite.outside import DATABASE, sql
from tests.server import finished, serving


@pytest.fixture
def in_process(data, settings, monkeypatch):
    settings.DATA_DIR, settings.MEDIA_ROOT = data, data / "uploads"
    for module in (writing, restoring):
        monkeypatch.setattr(module, "require_sqlite", lambda _tool: None)


def contents(folder):
    files = [folder / DATABASE, folder / "secret-key", *folder.glob("uploads/*")]
    return {path.name: path.read_bytes() for path in files}


def altered(archive, target, changes, **manifest):
    with ZipFile(archive) as old, ZipFile(target, "w") as new:
        members = {name: old.read(name) for name in old.namelist()} | changes
        members["manifest.json"] = json.dumps(json.loads(members["manifest.json"]) | manifest)
        for name, content in members.items():
            if content is not None:
                new.writestr(name, content)
    return target


@pytest.mark.slow
def test_a_restored_install_has_the_game_its_pictures_and_its_sign_ins(played, tmp_path):
    env = {"RADSITE_MEDIA": str(tmp_path / "media")}
    restored = finished(tmp_path / "data", "restore", played.archive, env=env)
    assert (restored.code, "What it replaced" in restored.said) == (0, False)
    assert list(tmp_path.glob("data/replaced-*")) == []
    assert len(list(tmp_path.glob("media/uploads/*"))) == 2
    with serving(tmp_path / "data", env=env) as server:
        played.gm.url = server.url
        check(played.gm, *played.made)
        refused = finished(tmp_path / "data", "restore", played.archive, env=env)
    assert (refused.code, "Stop it first" in refused.complaint) == (1, True)


def test_restoring_keeps_what_it_replaced(played, data, in_process):
    sql(data / DATABASE, "UPDATE campaigns_campaign SET name = 'Later'")
    (data / "uploads/later.webp").write_bytes(b"later")
    before = contents(data)
    assert contents(restoring.restore(played.archive)) == before
    assert sql(data / DATABASE, "SELECT name FROM campaigns_campaign") == [("Ashfall Valley",)]
    assert "later.webp" not in contents(data)


def test_a_restore_that_fails_midway_puts_everything_back(played, data, in_process, monkeypatch):
    def move(source, target):
        if source.parent.name.startswith("restoring-") and source.name == DATABASE:
            raise OSError("disk full")
        return source.rename(target)

    sql(data / DATABASE, "UPDATE campaigns_campaign SET name = 'Later'")
    before = contents(data)
    monkeypatch.setattr(Path, "replace", move)
    with pytest.raises(OSError, match="disk full"):
        restoring.restore(played.archive)
    assert contents(data) == before


def test_a_backup_that_is_cut_short_changes_nothing(played, data, in_process, tmp_path):
    (tmp_path / "half.zip").write_bytes(played.archive.read_bytes()[:-5000])
    before = contents(data)
    with pytest.raises(SystemExit, match=r"half\.zip is damaged, cut short"):
        restoring.restore(tmp_path / "half.zip")
    assert contents(data) == before


@pytest.mark.parametrize(
    ("changes", "manifest", "cause"),
    [
        ({"secret-key": b"other"}, {}, "secret-key does not match its checksum"),
        ({DATABASE: None}, {}, "radsite.sqlite3 is missing"),
        ({}, {"version": 2, "sha256": "rethought"}, "newer Radsite"),
        ({}, {"format": "other"}, "not a Radsite backup"),
        ({}, {"sha256": []}, "is damaged"),
        ({"../out.webp": b""}, {"sha256": {"../out.webp": ""}}, "no backup holds"),
    ],
)
def test_a_faulty_backup_is_refused_by_name(played, tmp_path, changes, manifest, cause):
    with pytest.raises(UnusableError, match=cause):
        unpack(altered(played.archive, tmp_path / "bad.zip", changes, **manifest), tmp_path)


def test_a_broken_database_is_refused_though_its_checksum_holds(played, tmp_path):
    members = {DATABASE: b"junk" * 500, "secret-key": b"key"}
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    with pytest.raises(UnusableError, match="not a database"):
        unpack(altered(played.archive, tmp_path / "bad.zip", members, sha256=sums), tmp_path)


def test_a_picture_replaced_during_a_backup_is_not_lost(data, in_process, tmp_path, monkeypatch):
    take = writing._take_snapshot

    def take_then_replace(snapshot):
        named = take(snapshot)
        for name in named - {"new.webp"}:
            (data / "uploads" / name).replace(data / "uploads/new.webp")
        sql(data / DATABASE, "UPDATE campaigns_map SET picture = 'new.webp'")
        return named

    monkeypatch.setattr(writing, "_take_snapshot", take_then_replace)
    unpack(writing.back_up(tmp_path / "all.zip"), tmp_path)
    assert sql(tmp_path / DATABASE, "SELECT DISTINCT picture FROM campaigns_map") == [("new.webp",)]
    assert (tmp_path / "uploads/new.webp").exists()


def test_a_backup_holds_a_picture_that_undo_would_bring_back(data, in_process, tmp_path):
    (data / "uploads/replaced.webp").write_bytes(b"old")
    sql(data / DATABASE, "UPDATE campaigns_swap SET picture = 'replaced.webp'")
    unpack(writing.back_up(tmp_path / "all.zip"), tmp_path)
    assert (tmp_path / "uploads/replaced.webp").read_bytes() == b"old"


def test_a_lost_picture_is_named_and_the_rest_backed_up(data, in_process, tmp_path, capsys):
    lost, _ = data.glob("uploads/*")
    lost.unlink()
    unpack(writing.back_up(tmp_path / "all.zip"), tmp_path)
    assert lost.name in capsys.readouterr().err
    assert len(list(tmp_path.glob("uploads/*"))) == 1


def test_a_backup_overwrites_nothing(played, in_process):
    with pytest.raises(SystemExit, match="already exists"):
        writing.back_up(played.archive)


def test_backups_made_within_one_second_get_names_of_their_own(in_process, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "stamp", lambda: "20260301-210000")
    assert [writing.back_up(tmp_path).name for _ in range(3)] == [
        "radsite-backup-20260301-210000.zip",
        "radsite-backup-20260301-210000_2.zip",
        "radsite-backup-20260301-210000_3.zip",
    ]


@pytest.mark.slow
def test_an_upgrade_is_not_stopped_by_a_backup_of_the_same_second(data):
    assert finished(data, "manage", "migrate", "axes", "zero").code == 0
    (data / "backups").mkdir()
    now = datetime.now(UTC)
    moments = [now + timedelta(seconds=second) for second in range(300)]
    for moment in moments:
        (data / f"backups/before-upgrade-{moment:%Y%m%d-%H%M%S}.zip").touch()
    assert finished(data, "manage", "migrate").code == 0
    written = [path.name for path in data.glob("backups/*") if path.stat().st_size]
    assert [name.endswith("_2.zip") for name in written] == [True]


@pytest.mark.slow
def test_an_upgrade_backs_up_before_it_migrates(data, tmp_path):
    assert finished(data, "manage", "migrate", "axes", "zero").code == 0
    assert not (data / "backups").exists()
    with serving(data) as server:
        (archive,) = data.glob("backups/*")
        assert str(archive) in server.said
    unpack(archive, tmp_path)
    migrated = "SELECT 1 FROM django_migrations WHERE app = 'axes'"
    assert (sql(tmp_path / DATABASE, migrated), bool(sql(data / DATABASE, migrated))) == ([], True)


@pytest.mark.slow
def test_a_newer_database_is_neither_opened_nor_restored(data, in_process, tmp_path):
    sql(data / DATABASE, "INSERT INTO django_migrations VALUES (999, 'campaigns', '9999_x', '')")
    assert "A newer Radsite" in finished(data, "manage", "migrate").complaint
    with pytest.raises(UnusableError, match="newer Radsite"):
        unpack(writing.back_up(tmp_path / "all.zip"), tmp_path)
