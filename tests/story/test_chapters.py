"""Chapters, story notes, and reading the journal back."""

import pytest

from campaigns.story import chapters
from rules.actions.time import Wait
from rules.units.clock import HOUR
from tests.table import Phone, question_in, soup_of, text_of, values_of

pytestmark = pytest.mark.database
HEADS = ".entry h3, .passage h3, .passage p"


def on_dashboard(table, **query):
    page = soup_of(table.client.get(table.url("dashboard"), query))
    return [part.text for part in page.select_one("#journal").select(HEADS)]


def journal_page(table, **query):
    return soup_of(table.client.get(table.url("journal"), query))


def read(table, **query):
    return [part.text for part in journal_page(table, **query).select(HEADS)]


def note(table, text, kind="private", **more):
    assert table.post("note", text=text, kind=kind, **more).status_code == 200
    return table.campaign.passages.get(text=text).pk


def test_they_stand_in_the_journal_and_cost_no_undo_or_redo(ground_zero):
    ground_zero.post("chapter", text="Dust")
    ground_zero.do(Wait(1))
    note(ground_zero, "<b>Hush</b>")
    ground_zero.do(Wait(2))
    ground_zero.undo()
    note(ground_zero, "Rain", "public")
    assert on_dashboard(ground_zero)[:5] == [
        "Rain",
        "<b>Hush</b>",
        "Wait 1 round",
        "Dust",
        "Add Mira",
    ]
    ground_zero.post("redo", entry=ground_zero.scene.undone_entry.pk)
    assert on_dashboard(ground_zero)[:2] == ["Wait 2 rounds", "Rain"]
    assert "Hush" not in Phone(ground_zero, "Behzed").text()


def test_they_outlast_the_entries_that_they_followed(ground_zero):
    for rounds in (1, 2):
        ground_zero.do(Wait(rounds))
        note(ground_zero, f"After {rounds}")
    for _ in range(2):
        ground_zero.undo()
    assert read(ground_zero)[2:] == ["After 1", "After 2"]
    assert on_dashboard(ground_zero)[:2] == ["After 2", "After 1"]
    ground_zero.do(Wait(3))
    assert on_dashboard(ground_zero)[:3] == ["Wait 3 rounds", "After 2", "After 1"]
    assert read(ground_zero)[2:] == ["After 1", "After 2", "Wait 3 rounds"]


def test_a_note_keeps_its_place_when_a_reveal_slips_beneath_owed_dice(ground_zero):
    ground_zero.add_map()
    ground_zero.configure(dice="gm")
    ground_zero.expose("Mira", "moderate", 12)
    note(ground_zero, "She coughs")
    ground_zero.share_map()
    assert on_dashboard(ground_zero)[0] == "She coughs"
    assert read(ground_zero)[-3:] == ["Share the map Field", "12 rounds at Moderate", "She coughs"]


def test_each_is_on_just_one_page_of_the_dashboard(ground_zero):
    for rounds in range(1, 13):
        ground_zero.do(Wait(rounds))
        note(ground_zero, f"Note {rounds}")
    older = ground_zero.client.get(ground_zero.url("dashboard")).context["older"]
    shown = on_dashboard(ground_zero) + on_dashboard(ground_zero, journal_before=older)
    assert shown == read(ground_zero)[::-1]


def test_a_chapter_can_begin_at_an_earlier_entry_and_be_opened(ground_zero):
    first, _ = (ground_zero.do(Wait(rounds)) for rounds in (1, 2))
    ground_zero.post("chapter", text="Second")
    ground_zero.do(Wait(3))
    ground_zero.post("chapter", text="First", before=first.pk)
    options = {one.text: one["value"] for one in journal_page(ground_zero).select("option")}
    assert list(options)[1:] == [
        "Before the first chapter",
        "Chapter 1: First",
        "Chapter 2: Second",
    ]
    assert read(ground_zero) == ["Second", "Wait 3 rounds"]
    opened = read(ground_zero, chapter=options["Chapter 1: First"])
    assert opened == ["First", "Wait 1 round", "Wait 2 rounds"]
    assert read(ground_zero, chapter="opening") == ["Add Behzed", "Add Mira"]


def test_an_edit_that_was_left_open_does_not_make_a_note_public_again(ground_zero):
    key = note(ground_zero, "Rain", "public")
    form = values_of(soup_of(ground_zero.open("note", passage=key)).form)
    ground_zero.post("note", **form | {"kind": "private", "key": "one"})
    ground_zero.post("note", **form | {"text": "Hail", "key": "two"})
    assert list(ground_zero.campaign.passages.values_list("kind", "text")) == [("private", "Hail")]


def test_deleting_asks_first_and_a_late_edit_is_refused(ground_zero):
    key = note(ground_zero, "Rain")
    asked = ground_zero.tap("delete-passage", passage=key)
    assert question_in(asked) == "Undo cannot bring a note back."
    ground_zero.go_on(asked)
    late = ground_zero.post("note", passage=key, text="Hail", kind="public")
    assert chapters.GONE in text_of(late)
    assert not ground_zero.campaign.passages.exists()


def test_another_campaigns_note_cannot_be_read_or_changed(ground_zero, fifth):
    key = note(fifth, "Secret")
    assert "Secret" not in ground_zero.open("note", passage=key).text
    ground_zero.post("delete-passage", passage=key)
    assert fifth.campaign.passages.exists()


def test_a_double_tap_adds_one_and_a_long_note_is_kept_in_its_box(ground_zero):
    for _ in range(2):
        ground_zero.post("chapter", text="Dust", key="same")
    assert ground_zero.campaign.passages.count() == 1
    refused = ground_zero.post("note", text="x" * 4001, kind="public")
    assert refused.status_code == 422
    assert soup_of(refused).textarea.text.strip() == "x" * 4001


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("MIRA moderate", ["12 rounds at Moderate"]),
        ("rad fever", ["Wait 4 hours"]),
        ("cafe o'hara", ["The Café O’Hara"]),
        ("private note", ["The Café O’Hara"]),
        ("%", []),
    ],
)
def test_a_search_finds_entries_and_notes_in_every_chapter(ground_zero, query, found):
    ground_zero.expose("Mira", "moderate", 12, save=[2], creep=[1], incubation=[1, 1, 2])
    ground_zero.do(Wait(4 * HOUR), damage=[3])
    note(ground_zero, "The Café O’Hara")
    ground_zero.post("chapter", text="Later")
    assert read(ground_zero, q=query) == found


def test_a_crowd_is_folded_and_a_place_can_be_searched_for(ground_zero):
    ground_zero.add_crowd("Drover", 12)
    ground_zero.add_map()
    ground_zero.add_zone("Downtown", "mild", centre=(300, 0), radius=10)
    ground_zero.place((0, 0), "Behzed")
    ground_zero.walk([(600, 0)])
    assert [fold.b.text for fold in journal_page(ground_zero).select(".folded > summary")] == [
        "Drover × 12"
    ]
    assert read(ground_zero, q="downtown") == ["Walk 600 ft", "Set up the zone Downtown"]
    assert "Walk 600 ft" in read(ground_zero, q="field")


def test_a_note_between_undo_and_redo_leaves_the_entry_in_its_chapter(ground_zero):
    ground_zero.do(Wait(1))
    ground_zero.post("chapter", text="Later")
    ground_zero.undo()
    note(ground_zero, "Rain")
    ground_zero.post("redo", entry=ground_zero.scene.undone_entry.pk)
    assert read(ground_zero, chapter="all")[2:] == ["Wait 1 round", "Later", "Rain"]


def test_a_chapter_can_begin_at_a_note(ground_zero):
    note(ground_zero, "Dusk")
    key = note(ground_zero, "Dawn")
    ground_zero.do(Wait(1))
    link = journal_page(ground_zero).select_one(f"#passage-{key} .here a")
    assert f"before={key}" in link["href"]
    ground_zero.post("chapter", text="Morning", before=key)
    assert read(ground_zero) == ["Morning", "Dawn", "Wait 1 round"]
