import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse
from msgspec import structs

from campaigns import models
from campaigns.accounts import seats
from campaigns.archive import exporting
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.core.scene import action_of
from campaigns.core.storage import history
from campaigns.homebrew.rulesets import services
from campaigns.maps import pictures
from rules.actions.correction import Correct
from rules.actions.monsters import Foes
from rules.actions.spells import Cast
from rules.actions.time import Wait
from rules.engine.character import StatBlock
from rules.space.maps import Spot
from tests.archives import exported, import_on_the_page, imported, packed, unpacked
from tests.played import answer_all, play_on, played_example, scene_of
from tests.table import Table, text_of
from tests.tiers import first_quick

pytestmark = pytest.mark.database
ID = re.compile(rb"(?<!\.)\b[0-9a-f]{16}\b")


def pages(client, campaign):
    sheets = [reverse("sheet", args=[one.id]) for one in scene_of(campaign).world.party]
    urls = [campaign.get_absolute_url(), *sheets]
    csv = client.get(reverse("journal-csv", args=[campaign.pk])).getvalue()
    return [csv, *(ID.sub(b"", text_of(client.get(url)).encode()) for url in urls)]


def ids_in(campaign):
    return set(ID.findall(b" ".join(unpacked(exported(campaign)).values())))


def built_in_ids():
    rows = [
        *models.Spell.objects.exclude(built_in=None),
        *models.Gear.objects.exclude(built_in=None),
        *models.RulesetVersion.objects.filter(ruleset__built_in__isnull=False),
    ]
    return {row.pk.encode() for row in rows}


@pytest.mark.parametrize("ruleset", first_quick(["ground-zero", "d20-modern-5e", "wasteland-rads"]))
def test_an_import_reads_the_same_and_plays_on(ruleset, gm, outsider, sign_in, monkeypatch):
    monkeypatch.setattr(history, "ENTRIES_AT_ONCE", 4)
    original = played_example(gm, ruleset)
    content = sign_in(gm).get(reverse("export-campaign", args=[original.pk])).getvalue()
    client, before = sign_in(outsider), pages(sign_in(gm), original)
    assert "Imported" in text_of(import_on_the_page(client, content))
    copy = outsider.memberships.get(role="gm").campaign
    assert pages(client, copy) == before
    assert ids_in(copy) & ids_in(original) <= built_in_ids()
    assert copy.ruleset == original.ruleset
    assert [row.name for row in copy.gear.filter(owner=outsider)] == ["Lead cloak"]
    assert scene_of(copy).world.party[0].gear[-1].key == copy.gear.get(name="Lead cloak").pk
    assert pictures.path_of(copy.map_set.get().picture).exists()
    kept = [
        sorted((row.notes, row.revealed) for row in one.zone_set.all()) for one in (copy, original)
    ]
    assert kept[0] == kept[1]
    play_on(copy)
    assert pages(sign_in(gm), original) == before


def test_importing_twice_gives_two_campaigns(meridian, outsider):
    content = exported(meridian)
    first, second = imported(content, outsider), imported(content, outsider)
    answer_all(first)
    assert (bool(scene_of(first).owed), bool(scene_of(second).owed)) == (False, True)


def test_text_that_looks_like_an_id_is_left_alone(fifth, outsider):
    key = fifth.ids["Ada"]
    fifth.add(key)
    fifth.do(Correct(key, note=f"{key}.save.1"))
    models.Character.objects.filter(pk=key).update(notes=key, diagnosed=True)
    copy = imported(exported(fifth.campaign), outsider)
    assert scene_of(copy).world.party[-1].name == key
    assert scene_of(copy).last_entry.action["note"] == f"{key}.save.1"
    assert copy.character_set.get(diagnosed=True).notes == key


def test_a_crater_replayed_after_import_keeps_its_plume(fifth, outsider):
    fifth.add_map()
    blast = models.Spell.objects.filter(effect="area").first().rules
    foes, at = Foes((models.random_id(),), StatBlock("Ghoul")), Spot(fifth.map, (0, 0))
    level = "heavily-irradiated"
    fifth.do(Cast(models.random_id(), blast, None, 9, foes=foes, dc=15, at=at, level=level, wind=0))
    copy = imported(exported(fifth.campaign), outsider)
    world = scene_of(copy).world
    entry = scene_of(copy).last_entry
    play.amend(Submission(copy.pk), entry.pk, action_of(entry))
    assert len(world.zones) == 2
    assert scene_of(copy).world == world


def test_a_homebrew_ruleset_comes_with_the_versions_that_were_played(gm, outsider):
    row = services.copy_ruleset(models.Ruleset.objects.get(built_in="ground-zero"), gm)
    table = Table(gm, row)
    table.add("Mira")
    services.save_ruleset(row.pk, structs.replace(table.scene.rules, name="Harsher"), gm)
    copy = imported(exported(table.campaign), outsider)
    assert (copy.ruleset.name, copy.ruleset.owner) == ("Harsher", outsider)
    assert (copy.entries.get().version.number, copy.ruleset.version.number) == (1, 2)
    play_on(copy)


def test_a_built_in_that_differs_here_comes_as_homebrew(meridian, outsider):
    content, rules = exported(meridian), scene_of(meridian).rules
    services.save_ruleset(meridian.ruleset_id, structs.replace(rules, source="Errata"), None)
    models.Spell.objects.filter(built_in="detect-radiation").update(radius=1)
    copy = imported(content, outsider)
    assert (scene_of(copy).rules, copy.ruleset.owner) == (rules, outsider)
    assert copy.spells.filter(owner=outsider).count() == 2


def test_an_archive_holds_no_account_or_link(fifth, player):
    token = seats.issue_link(fifth.gm, fifth.campaign, None).token
    models.User.objects.filter(pk=player.pk).update(username="unmistakable")
    text = b"".join(unpacked(exported(fifth.campaign)).values()).decode()
    assert not [secret for secret in (token, player.password, "unmistakable") if secret in text]


def test_an_archive_that_was_unpacked_and_zipped_again_imports(meridian, gm):
    members = {f"Meridian/{name}": part for name, part in unpacked(exported(meridian)).items()}
    copy = imported(packed(members | {"__MACOSX/Meridian/._manifest.json": b"\0"}), gm)
    assert copy.cursor == meridian.cursor


@pytest.mark.django_db(transaction=True)
def test_play_during_an_export_is_neither_blocked_nor_half_included(fifth, monkeypatch):
    def wait():
        fifth.do(Wait(10))
        connection.close()

    def interrupted(entries):
        with ThreadPoolExecutor() as pool:
            pool.submit(wait).result()
        return history.with_events(entries)

    monkeypatch.setattr(exporting, "with_events", interrupted)
    copy = imported(exported(fifth.campaign), fifth.gm)
    assert (copy.clock, copy.entries.count(), fifth.campaign.clock) == (0, 2, 10)


def test_the_commands_move_a_campaign_and_overwrite_nothing(fifth, outsider, tmp_path):
    path = tmp_path / "out.zip"
    call_command("export_campaign", "ashfall", path)
    with pytest.raises(CommandError, match="File exists"):
        call_command("export_campaign", fifth.id, path)
    with pytest.raises(CommandError, match="No account called “nobody”"):
        call_command("import_campaign", path, gm="nobody")
    call_command("import_campaign", path, gm="outsider")
    assert outsider.memberships.get().campaign.cursor == 2
    with pytest.raises(CommandError, match="Several campaigns"):
        call_command("export_campaign", "Ashfall", tmp_path / "other.zip")


def test_the_journal_shows_an_imports_first_answer(meridian, gm, sign_in):
    copy = imported(exported(meridian), gm)
    before = text_of(sign_in(gm).get(copy.get_absolute_url()))
    answer_all(copy)
    after = text_of(sign_in(gm).get(copy.get_absolute_url()))
    assert after.count("against DC") == before.count("against DC") + 1
    assert copy.name == "Meridian Station (imported)"
