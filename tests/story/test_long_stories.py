"""Searches and recaps stay right, and do little work, however long the journal is."""

import json
from pathlib import Path

import pytest
from django.db import OperationalError, connection

from campaigns import models
from campaigns.archive.importing import import_campaign
from campaigns.core.long_jobs import is_long_job
from campaigns.core.presenters.phrases import plain
from campaigns.core.storage.history import unfolded_events
from campaigns.dashboard.journal import NOTES_A_PAGE
from campaigns.journal.entries import item
from campaigns.story import known_names
from campaigns.story.recap import scope, tellings
from campaigns.story.search import pages, texts
from campaigns.story.search.query import Query
from rules.actions.maps import RevealZone
from rules.actions.monsters import AddMonsters, Foes, MonsterAttack
from rules.actions.registry import load_action
from rules.actions.time import Group, Spend, Wait
from rules.engine.character import Attack, StatBlock
from rules.units.clock import DAY, HOUR
from tests.story.test_chapters import HEADS, note, read
from tests.table import filled_in, soup_of, values_of

pytestmark = [pytest.mark.database, pytest.mark.slow]
FIXTURES = Path(__file__).parent.parent / "fixtures"


def calls_of(monkeypatch, module, name):
    calls = []
    real = getattr(module, name)

    def counted(*args, **kwargs):
        calls.append(args)
        return real(*args, **kwargs)

    monkeypatch.setattr(module, name, counted)
    return calls


def each_page(table, route, link, within="main", **query):
    page = soup_of(table.client.get(table.url(route), query))
    yield [part.text for part in page.select_one(within).select(HEADS)]
    while following := page.find("a", string=link):
        search = following["href"].partition("?")[2].partition("#")[0]
        page = soup_of(table.client.get(f"{table.url(route)}?{search}"))
        yield [part.text for part in page.select_one(within).select(HEADS)]


def rename(table, name, to):
    form = filled_in(table.open("edit", character=table.ids[name]))
    assert table.post("edit", **form | {"name": to}).status_code == 200


def check_finds_what_is_shown(table):
    """Searches for each word of each entry, and compares with wording every entry afresh."""
    scene = table.scene
    texts.catch_up(scene.campaign)
    entries = list(scene.campaign.entries.filter(undone=False))
    stored = {row.pk: row for row in models.SearchText.objects.all()}
    shown = {}
    for entry, events in unfolded_events(entries):
        told = item(scene, entry, events)
        lines = [f"{line.who} {plain(line.phrase)}" for line in told.lines]
        shown[entry.pk] = " ".join(
            [told.title, told.when, *lines, *texts.unseen_words(entry, events)]
        )
    for word in set(" ".join(shown.values()).split()):
        query = Query(word)
        sieve = texts.Sieve(scene, query)
        for key, text in shown.items():
            row = stored[key]
            assert sieve.passes(row.words, row.subjects, row.title) == query.is_in(text), word


@pytest.mark.parametrize("route", ["journal", "recap"])
def test_reading_the_story_never_waits_behind_an_import(ground_zero, rf, route):
    assert not is_long_job(rf.get(ground_zero.url(route)))


def test_a_search_that_finds_nothing_words_no_entry(ground_zero, monkeypatch):
    ground_zero.expose("Mira", "moderate", 12)
    ground_zero.do(Wait(DAY))
    worded = calls_of(monkeypatch, pages, "item")
    stored = calls_of(monkeypatch, texts, "text_of")
    assert read(ground_zero, q="behzed moderate xyzzy") == []
    assert (worded, stored) == ([], [])


def test_a_search_covers_everything_unless_the_gm_chose_a_chapter(ground_zero):
    ground_zero.post("chapter", text="Later")
    latest = ground_zero.campaign.passages.get().pk

    def search(**opened):
        page = soup_of(ground_zero.client.get(ground_zero.url("journal"), opened))
        sent = values_of(page.select_one("[role=search]"))
        assert sent["chapter"] == latest
        return read(ground_zero, **sent | {"q": "mira"})

    assert search() == ["Add Mira"]
    assert search(chapter=latest) == []


def test_a_search_follows_a_retyped_roll_undo_and_redo(ground_zero):
    entry = ground_zero.expose("Mira", "moderate", 12, save=[19])
    assert read(ground_zero, q="rolled 19") == ["12 rounds at Moderate"]
    roll = f"{ground_zero.ids['Mira']}.save.1"
    ground_zero.retype(roll, **{f"die-{roll}": 18})
    assert read(ground_zero, q="rolled 19") == []
    ground_zero.undo()
    assert read(ground_zero, q="rolled 18") == []
    ground_zero.post("redo", entry=entry.pk)
    assert read(ground_zero, q="rolled 18") == ["12 rounds at Moderate"]


def test_a_search_goes_by_todays_names_and_party(ground_zero):
    ground_zero.expose("Mira", "moderate", 12, save=[19])
    ground_zero.do(Spend((Group(ground_zero.who(), 8 * HOUR, rest="night"),)))
    assert read(ground_zero, q="behzed of rest") == []
    rename(ground_zero, "Mira", "Zoë")
    ground_zero.add_crowd("Drover", 3)
    assert read(ground_zero, q="zoe moderate") == ["12 rounds at Moderate"]
    assert read(ground_zero, q="mira moderate") == []
    assert read(ground_zero, q="zoe: of rest") == ["Behzed and Zoë: 8 hours of rest"]
    ground_zero.do(Spend((Group(ground_zero.who(), 20, level="mild"),)))
    check_finds_what_is_shown(ground_zero)


def parsed(text):
    """A `SearchText`, without what depends on how a database keeps JSON."""
    title = text["title"] and json.loads(text["title"])
    if title:
        title.append(load_action(title.pop()))
    return text | {"words": set(text["words"].split()), "title": title}


@pytest.mark.parametrize(
    "name", ["0.1.0/campaign.zip", "0.9.0/story-campaign.zip", "0.9.0/dose-campaign.zip"]
)
def test_an_import_stores_the_texts_that_a_search_would_make(ground_zero, name):
    with (FIXTURES / name).open("rb") as file:
        ground_zero.id = import_campaign(file, ground_zero.gm).pk
    stored = models.SearchText.objects.filter(entry__campaign=ground_zero.id, entry__undone=False)
    imported = list(stored.order_by("pk").values())
    stored.delete()
    assert read(ground_zero, q="add")
    assert len(imported) == ground_zero.campaign.cursor
    assert list(map(parsed, imported)) == list(map(parsed, stored.order_by("pk").values()))
    check_finds_what_is_shown(ground_zero)


def test_another_programs_words_and_a_very_long_entry_are_worded_by_the_search(
    ground_zero, monkeypatch
):
    ground_zero.expose("Mira", "moderate", 12, save=[19])
    models.SearchText.objects.update(edition="older", words="")
    monkeypatch.setattr(texts, "MOST_EVENTS_IN_A_COMMIT", 0)
    ground_zero.expose("Behzed", "moderate", 13, save=[19])
    assert read(ground_zero, q="passed") == ["13 rounds at Moderate", "12 rounds at Moderate"]


def test_a_search_is_right_although_it_cannot_store_anything(ground_zero, monkeypatch):
    models.SearchText.objects.all().delete()

    def refuse(_texts):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(texts, "_save", refuse)
    assert read(ground_zero, q="add") == ["Add Mira", "Add Behzed"]


def test_an_entry_that_is_played_again_while_it_is_worded_keeps_its_new_words(
    ground_zero, monkeypatch
):
    entry = ground_zero.expose("Mira", "moderate", 12, save=[19])
    texts.forget(entry)
    lock = texts.locked

    def overtaken(key):
        roll = f"{ground_zero.ids['Mira']}.save.1"
        ground_zero.retype(roll, **{f"die-{roll}": 18})
        return lock(key)

    monkeypatch.setattr(texts, "locked", overtaken)
    assert read(ground_zero, q="rolled 18") == ["12 rounds at Moderate"]


def test_every_note_and_entry_is_on_just_one_page(ground_zero, monkeypatch):
    monkeypatch.setattr(pages, "ITEMS_A_PAGE", 7)
    monkeypatch.setattr(pages, "TEXTS_AT_ONCE", 2)
    monkeypatch.setattr(pages, "NOTES_AT_ONCE", 5)
    written = []
    for rounds, notes in enumerate((0, NOTES_A_PAGE + 5, 1, NOTES_A_PAGE, 0, 2), 2):
        ground_zero.do(Wait(rounds))
        written.append(f"Wait {rounds} rounds")
        for _ in range(notes):
            written.append(f"Wait for note {len(written)}")
            note(ground_zero, written[-1])
    whole = ["Add Behzed", "Add Mira", *written]
    for found, expected, most in (
        (each_page(ground_zero, "journal", "Read more"), whole, 7),
        (each_page(ground_zero, "journal", "Older", q="wait"), written[::-1], 7),
        (each_page(ground_zero, "dashboard", "Older", "#journal"), whole[::-1], NOTES_A_PAGE + 10),
    ):
        shown = list(found)
        assert [text for page in shown for text in page] == expected
        assert max(map(len, shown)) <= most


def test_a_recap_with_many_notes_has_pages_that_no_private_note_moves(ground_zero, monkeypatch):
    monkeypatch.setattr(scope, "NOTES_A_PAGE", 2)
    for number in range(1, 4):
        ground_zero.expose("Mira", "mild", number + 1)
        note(ground_zero, f"Hush {number}")
        note(ground_zero, f"Rain {number}", "public")
    ground_zero.post("chapter", text="Later")
    ground_zero.expose("Mira", "mild", 9)
    first, second = (ground_zero.recap(chapter="all", page=page) for page in (1, 2))
    for text in ("2 rounds", "Rain 1", "3 rounds", "Rain 2", "4 rounds"):
        assert (first.count(text), second.count(text)) == (1, 0)
    for text in ("Rain 3", "Chapter 1: Later", "9 rounds", "The party now"):
        assert (first.count(text), second.count(text)) == (0, 1)
    assert "Hush" not in first + second
    assert (
        "Page 1 of 2" in ground_zero.client.get(ground_zero.url("recap"), {"chapter": "all"}).text
    )


def play_chapters(table, count):
    for number in range(count):
        table.post("chapter", text=f"Evening {number}")
        table.walk([(600 * (1 - number % 2), 0)])
        table.expose("Mira", "mild", 5)
        table.do(Wait(DAY))


@pytest.fixture
def saga(ground_zero):
    ground_zero.add_map()
    ground_zero.pit = ground_zero.add_zone("The Pit", "mild", centre=(300, 0), radius=60)
    ground_zero.place((0, 0))
    play_chapters(ground_zero, 3)
    return ground_zero


def test_a_recap_tells_afresh_only_the_chapter_that_changed(saga, monkeypatch):
    saga.recap(chapter="all")
    told = calls_of(monkeypatch, tellings, "tell")
    saga.add("Newcomer")
    saga.add_zone("Elsewhere", "low")
    assert "Newcomer joined" in saga.recap(chapter="all")
    assert len(told) == 1


def test_a_kept_recap_follows_all_that_it_is_made_from(saga):
    entry = saga.campaign.entries.filter(action__do="wait").order_by("number").first()
    changes = [
        saga.share_map,
        lambda: saga.do(RevealZone(saga.pit, "The Pit", "level")),
        saga.undo,
        saga.undo,
        lambda: rename(saga, "Mira", "Zoë"),
        lambda: note(saga, "Rain", "public", before=entry.pk),
        lambda: saga.post("chapter", text="Between", before=entry.pk),
        lambda: saga.post("delete-passage", passage=saga.campaign.passages.get(text="Between").pk),
        lambda: saga.configure(hidden=True),
        lambda: saga.configure(hidden=False),
    ]
    text = saga.recap(chapter="all")
    for step, change in enumerate(changes):
        earlier = text
        change()
        text = saga.recap(chapter="all")
        models.ToldChapter.objects.all().delete()
        assert text == saga.recap(chapter="all"), step
        assert text != earlier, step


def test_a_monster_is_named_in_an_old_chapter_only_while_it_has_attacked(fifth, monkeypatch):
    monkeypatch.setattr(known_names, "ENTRIES_READ_AFRESH", 1)

    foe = Foes((models.random_id(),), StatBlock("Ghoul", ac=10))
    fifth.do(AddMonsters(foe, None, Attack("claw", 4, "2"), None))
    (drover, _) = fifth.add_crowd("Drover", 2, gms_own=True)
    fifth.do(MonsterAttack(foe.ids[0], "Ghoul", drover, False), save=[19])
    fifth.post("chapter", text="Later")
    assert "A creature attacked" in fifth.recap(chapter="opening")
    fifth.do(MonsterAttack(foe.ids[0], "Ghoul", fifth.ids["Steven"], False), save=[19])
    assert "Ghoul attacked" in fifth.recap(chapter="opening")
    fifth.undo()
    fifth.do(Wait(1))
    assert "Ghoul" not in fifth.recap(chapter="opening")


def steps(work):
    """Counts the steps of SQLite's engine, which grow with the rows that it passes over."""
    taken = []
    connection.connection.set_progress_handler(lambda: taken.append(1), 1)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(taken)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps.")
@pytest.mark.parametrize("reader", ["", "Mira"])
def test_one_chapters_recap_does_not_grow_with_the_journal(saga, reader):
    chapter = saga.campaign.passages.first().pk

    def recap():
        models.ToldChapter.objects.all().delete()
        return steps(lambda: saga.recap(chapter=chapter, reader=saga.ids.get(reader, "")))

    recap()
    short = recap()
    for _ in range(60):
        saga.expose("Mira", "mild", 1)
    assert recap() - short < 60
