"""A campaign is built and deleted in short transactions, and is never seen in part."""

import io
import json
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone
from msgspec.structs import replace

from campaigns import models
from campaigns.archive import deleting, drafts, importing
from campaigns.archive.importing import import_campaign
from campaigns.core.commit import batches
from campaigns.home.starting import load_example
from campaigns.homebrew.built_ins import load_built_ins
from campaigns.homebrew.importing.services import extra_items, save_import
from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Campaign
from radsite import housekeeping
from rules.errors import RuleError
from tests.archives import exported, imported
from tests.played import play_on
from tests.radsite.outside import database
from tests.server import finished, radsite
from tests.table import text_of
from tests.threads import elsewhere

pytestmark = [pytest.mark.database, pytest.mark.slow, pytest.mark.django_db(transaction=True)]
LISTS = ("campaign", "character", "map", "zone", "ruleset", "spell", "gear")


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def built_ins(transactional_db):
    load_built_ins()


@pytest.fixture
def meridian(meridian, gm):
    """It plays homebrew, which an import has to make too."""
    meridian.ruleset = copy_ruleset(meridian.ruleset, gm)
    meridian.save()
    return meridian


@pytest.fixture
def after_each_batch(monkeypatch):
    """Calls a function between the batches of this thread's jobs."""
    plain = batches.Batches.next
    ours = threading.current_thread()

    def arrange(act):
        @contextmanager
        def watched(job):
            with plain(job):
                yield
            if threading.current_thread() is ours:
                act()

        monkeypatch.setattr(batches.Batches, "next", watched)

    monkeypatch.setattr(deleting, "BATCHES_WAITED_FOR", 10**6)
    return arrange


@pytest.fixture
def everything(media):
    def count():
        tables = apps.get_app_config("campaigns").get_models(include_auto_created=True)
        rows = Counter({model.__name__: model._base_manager.count() for model in tables})
        return rows + Counter(path.name for path in media.glob("*"))

    return count


@pytest.fixture
def seen(admin, gm, outsider, sign_in):
    """Returns what the pages and the documented models show, to another thread."""
    clients = [sign_in(user) for user in (admin, gm, outsider)]
    lists = [reverse(f"admin:campaigns_{name}_changelist") for name in LISTS]

    def look():
        kinds = (Campaign, models.Character, models.Map, models.Zone)
        found = []

        def read():
            found.extend(kind.objects.count() for kind in kinds)
            found.extend(text_of(client.get("/")) for client in clients)
            found.extend(text_of(clients[0].get(url)) for url in lists)

        elsewhere(read)
        return found

    return look


def is_building():
    return Campaign.with_unseen.filter(stage="draft").exists()


@pytest.mark.parametrize("kind", ["import", "example"])
def test_nobody_sees_or_clears_a_draft(meridian, outsider, seen, after_each_batch, kind):
    content = exported(meridian)
    before = seen()
    looks = []

    def look():
        if is_building():
            elsewhere(housekeeping.clear_unseen)
            looks.append(seen())

    after_each_batch(look)
    made = imported(content, outsider) if kind == "import" else load_example(outsider, "reactor")
    assert len(looks) > 2
    assert looks == [before] * len(looks)
    assert made.name in seen()[6]
    play_on(made)


def test_a_deleted_campaign_is_gone_before_its_rows(
    meridian, gm, player, outsider, seen, sign_in, after_each_batch, tmp_path
):
    copy = imported(exported(meridian), outsider)
    character = copy.character_set.first()
    copy.memberships.create(user=player, role="player")
    copy.character_set.filter(pk=character.pk).update(player=player)
    Campaign.objects.filter(pk=copy.pk).update(screen_token="a" * 32, name="Doomed")
    link = copy.links.create(
        kind="co-gm", issuer=outsider, expires=timezone.now() + timedelta(days=1)
    )
    visits = [
        (sign_in(outsider), copy.get_absolute_url()),
        (sign_in(outsider), reverse("export-campaign", args=[copy.pk])),
        (sign_in(player), character.get_absolute_url()),
        (sign_in(gm), link.get_absolute_url()),
        (sign_in(gm), reverse("screen", args=["a" * 32])),
    ]
    assert {client.get(url).status_code for client, url in visits} == {200}
    looks = []

    def look():
        looks.append((seen(), [client.get(url).status_code for client, url in visits]))
        with pytest.raises(CommandError):
            call_command("export_campaign", copy.pk, tmp_path / "doomed.zip")

    after_each_batch(look)
    deleting.delete_campaign(copy.pk)
    assert len(looks) > 3
    assert looks == [looks[-1]] * len(looks)
    assert min(looks[-1][1]) >= 404
    assert list(Campaign.with_unseen.all()) == [meridian]


def test_a_deleted_campaign_frees_its_ruleset_and_its_form_at_once(meridian, outsider, monkeypatch):
    content = exported(meridian)
    copy = import_campaign(io.BytesIO(content), outsider, "key")
    monkeypatch.setattr(deleting, "clear_soon", str)
    deleting.delete_campaign(copy.pk)
    outsider.ruleset_set.get().delete()
    assert import_campaign(io.BytesIO(content), outsider, "key") != copy


def test_an_import_that_dies_after_any_batch_is_cleared_away(
    meridian, outsider, everything, after_each_batch, monkeypatch
):
    content = exported(meridian)
    before = everything()
    left = []

    def die():
        if is_building() and not left.pop():
            raise Killed

    after_each_batch(die)
    monkeypatch.setattr(drafts, "_clear_failed", str)
    for lived in range(100):
        left[:] = range(lived + 1)
        try:
            imported(content, outsider)
            break
        except Killed:
            assert everything() != before
            housekeeping.clear_unseen()
            assert everything() == before
    assert 5 < lived < 99


def test_a_delete_that_dies_after_every_batch_is_finished(
    gm, everything, after_each_batch, meridian
):
    before = everything()
    doomed = load_example(gm, "reactor")

    def die():
        raise Killed

    after_each_batch(die)
    with pytest.raises(Killed):
        deleting.delete_campaign(doomed.pk)
    while Campaign.with_unseen.filter(pk=doomed.pk).exists():
        with pytest.raises(Killed):
            housekeeping.clear_unseen()
    assert everything() == before


def test_a_long_delete_goes_on_after_its_answer(meridian, monkeypatch):
    threads = []

    def kept(**options):
        threads.append(threading.Thread(**options))
        return threads[-1]

    monkeypatch.setattr(deleting, "Thread", kept)
    monkeypatch.setattr(deleting, "BATCHES_WAITED_FOR", 1)
    deleting.delete_campaign(meridian.pk)
    threads.pop().join()
    assert not Campaign.with_unseen.exists()


def test_a_busy_database_does_not_fail_a_delete_that_has_happened(meridian, after_each_batch):
    def busy():
        raise OperationalError("database is locked")

    after_each_batch(busy)
    deleting.delete_campaign(meridian.pk)
    assert (Campaign.objects.count(), Campaign.with_unseen.count()) == (0, 1)


def test_a_second_tap_during_an_import_gets_the_same_campaign(meridian, outsider, after_each_batch):
    content = exported(meridian)
    taps = []

    def tap():
        try:
            return import_campaign(io.BytesIO(content), outsider, "key")
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        after_each_batch(lambda: taps or taps.append(pool.submit(tap)))
        first = tap()
        assert taps[0].result() == first
    assert set(Campaign.with_unseen.all()) == {meridian, first}


def test_a_draft_that_was_cleared_under_its_builder_is_never_shown(
    meridian, outsider, everything, monkeypatch
):
    def clear(campaign):
        Campaign.with_unseen.filter(pk=campaign.pk).update(stage="deleted")
        deleting.clear_all()

    content = exported(meridian)
    before = everything()
    monkeypatch.setattr(importing, "try_out", clear)
    with pytest.raises(RuleError, match="cleared the unfinished campaign away"):
        imported(content, outsider)
    assert everything() == before


def test_no_batch_has_more_rows_of_the_journal_than_its_share(
    meridian, outsider, after_each_batch, monkeypatch
):
    def count():
        counts.append(models.Entry.objects.count() + models.Event.objects.count())

    content = exported(meridian)
    counts = []
    count()
    monkeypatch.setattr(batches, "ROWS", 5)
    monkeypatch.setattr(deleting, "ENTRIES", 5)
    after_each_batch(count)
    copy = imported(content, outsider)
    deleting.delete_campaign(copy.pk)
    assert (max(counts), counts[-1]) == (2 * counts[0], counts[0])
    assert max(abs(later - earlier) for earlier, later in pairwise(counts)) == 5


def test_a_job_stays_away_until_a_writer_that_waited_for_it_has_woken(monkeypatch):
    clock = iter([0, 0, 0.03, 0.04, 0.1, 0.11])
    rests = []
    monkeypatch.setattr(
        batches, "time", SimpleNamespace(monotonic=clock.__next__, sleep=rests.append)
    )
    job = batches.Batches()
    with job.next():
        pass
    with job.next():
        pass
    assert rests == ([0, pytest.approx(0.053)] if connection.vendor == "sqlite" else [])


def test_tidying_deletes_only_the_old_receipts(ground_zero, monkeypatch):
    monkeypatch.setattr(batches, "ROWS", 2)
    recent = set(models.Receipt.objects.all())
    for key in "abcde":
        old = timezone.now() - housekeeping.RECEIPTS_LAST
        models.Receipt.objects.create(key=key, campaign_id=ground_zero.id, made=old)
    housekeeping.tidy()
    assert set(models.Receipt.objects.all()) == recent != set()


@pytest.mark.parametrize("is_overtaken", [False, True])
def test_spells_are_compared_under_the_lock_only_if_the_homebrew_has_changed(gm, is_overtaken):
    row = models.Spell.objects.first()
    spell = replace(row.rules, name="Glow Worm")
    was_locked = []

    def decide(items):
        was_locked.append(connection.in_atomic_block)
        if is_overtaken and len(was_locked) == 1:
            elsewhere(lambda: save_import(extra_items([spell]), row.mechanic, gm))

    save_import(extra_items([spell]), row.mechanic, gm, decide)
    assert was_locked == ([False, True] if is_overtaken else [False])
    assert gm.spell_set.get().rules == spell


IMPORT_AND_STOP = """
import sys
from campaigns.archive import importing
from campaigns.models import User
def stop(campaign):
    print("stopped", flush=True)
    sys.stdin.read()
importing.try_out = stop
importing.import_campaign(open({path!r}, "rb"), User.objects.create_user("gm"), "key")
"""
TIDY_AND_COUNT = """
import json
from campaigns import models
from radsite.housekeeping import clear_unseen
clear_unseen()
print(json.dumps([
    models.Campaign.objects.count(),
    models.Campaign.with_unseen.count(),
    models.RulesetVersion.objects.filter(author__isnull=False).count(),
]))
"""


def test_a_killed_import_is_cleared_and_can_be_tried_again(meridian, tmp_path):
    def shell(code):
        return ("manage", "shell", "-v0", "-c", code)

    def tidied(folder):
        return json.loads(finished(folder, *shell(TIDY_AND_COUNT), env=db.env).said)

    data = tmp_path / "data"
    path = tmp_path / "meridian.zip"
    path.write_bytes(exported(meridian))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with database(data) as db:
        assert finished(data, "manage", "migrate", env=db.env).code == 0
        code = IMPORT_AND_STOP.format(path=str(path))
        with radsite(data, *shell(code), env=db.env, **pipes) as importer:
            assert importer.stdout.readline() == "stopped\n"
            assert tidied(data)[:2] == [0, 1]
            assert len(list(data.rglob("*.webp"))) == 1
            if not db.env:
                assert finished(data, "backup", tmp_path / "backup.zip").code == 0
            importer.kill()
        assert tidied(data) == [0, 0, 0]
        assert list(data.rglob("*.webp")) == []
        again = finished(data, "manage", "import_campaign", path, "--gm", "gm", env=db.env)
        assert again.code == 0
        assert tidied(data)[:2] == [1, 1]
        if not db.env:
            restored = tmp_path / "restored"
            assert finished(restored, "restore", tmp_path / "backup.zip").code == 0
            assert tidied(restored) == [0, 0, 0]
            assert list(restored.rglob("*.webp")) == []
