"""What a player can read of their mutations, of a worse sickness and of their dead."""

import pytest

from rules.actions.correction import Correct
from rules.actions.time import Wait
from rules.mechanics.disease.mutating import GiveMutation
from rules.ruleset import Mutation
from rules.units.clock import DAY
from tests.party.test_replacing import kill, replace
from tests.table import Phone, Table, soup_of, text_of

pytestmark = pytest.mark.slow

EAR = Mutation("Third Ear", "minor", "An ear on the neck", "+2 on Listen checks.")
TAIL = Mutation("Tail", "minor", "It twitches.")


@pytest.fixture
def table(gm, player, middling_dice):
    table = Table(gm, "ground-zero")
    table.add("Ada", con=30, creep_threshold=37, player=player)
    return table


def mutate(table, multiple, mutation):
    table.do(Correct(table.ids["Ada"], numbers={"creep": 37 * multiple}))
    table.do(GiveMutation(table.ids["Ada"], multiple, mutation))


def said(response, selector):
    return [" ".join(part.text.split()) for part in soup_of(response).select(selector)]


def test_a_record_that_is_not_yet_shown_has_the_mutations_but_no_count(table):
    table.configure(hidden=True)
    mutate(table, 1, EAR)
    text = Phone(table, "Ada").text("badge/")
    assert "Third Ear" in text
    assert "An ear on the neck. +2 on Listen checks." in text
    assert "has not shown the rest of this record" in text
    assert not any(secret in text for secret in ("37", "Creep", "Stained", "minor"))
    table.undo()
    assert "Third Ear" not in Phone(table, "Ada").text("badge/")


def test_a_record_that_was_shown_gains_a_later_mutation_but_not_its_count(table):
    table.configure(hidden=True)
    mutate(table, 1, EAR)
    table.develop("Ada")
    mutate(table, 2, TAIL)
    page = Phone(table, "Ada").get("badge/")
    first, second = said(page, "#lasting-changes li")
    assert "Third Ear" in first
    assert "Tail" in second
    assert "Tail" in page.context["text"]
    assert "Creep 74" not in text_of(page)


def test_each_look_has_a_line_and_a_name(table):
    mutate(table, 1, EAR)
    mutate(table, 2, TAIL)
    mutate(table, 3, Mutation("Unseen", "medium"))
    looks = ["Third Ear. An ear on the neck", "Tail. It twitches."]
    assert said(Phone(table, "Ada").get(), ".looks li") == table.shown(".looks li") == looks


def test_a_sickness_does_not_hide_a_stage_or_a_mutation_from_the_row(table):
    mutate(table, 1, EAR)
    table.sicken("Ada", "mild", after=1)
    assert table.shown(".now > :first-child") == ["Incubating Mild · Stained · Mutated"]
    table.do(Wait(1))
    assert table.shown(".now > :first-child") == ["The grey tired · Stained · Mutated"]


def test_a_stage_that_is_reached_again_after_medicine_brings_no_second_mutation(table):
    mutate(table, 1, EAR)
    table.post("use", patient=table.ids["Ada"], **table.give("restoration-disease", "Ada"))
    assert table.shown(".now > :first-child") == ["Mutated"]
    table.expose("Ada", "lethal", 1, save=[20], creep=[6], incubation=[1])
    assert table.shown(".now > :first-child") == ["Stained · Mutated"]
    assert table.shown(".due") == []


def test_a_stage_that_hinders_saves_does_not_pass_for_harmless_to_other_rolls(gm, player):
    table = Table(gm, "starfinder-1e")
    table.add("Ada", player=player)
    assert "Other rolls may suffer" not in Phone(table, "Ada").text()
    table.do(Correct(table.ids["Ada"], numbers={"dose": 1}))
    assert "Other rolls may suffer" in Phone(table, "Ada").text()


def test_a_sickness_that_worsens_is_not_told_as_a_new_one(table):
    table.sicken("Ada", "mild", after=1)
    table.do(Wait(1))
    assert table["Ada"].symptoms == "mild"
    table.expose("Ada", "high", 1, save=[1], creep=[1], incubation=[1, 1, 1])
    table.do(Wait(DAY // 2))
    assert table.shown("#summary .working") == ["Got worse on Day 1."]
    recap = table.recap()
    assert "fell ill with the grey tired" in recap
    assert "worsened to rad fever" in recap
    table.configure(hidden=True)
    assert "worsens to rad fever" in Phone(table, "Ada").text()


def test_a_player_keeps_the_records_of_their_dead(table, outsider, sign_in):
    table.add("Bea", player=outsider)
    for dead, name in (("Ada", "Wren"), ("Wren", "Tam")):
        kill(table, dead)
        replace(table, dead, name)
    phone = Phone(table, "Tam")
    links = [link["href"] for link in soup_of(phone.get("badge/")).select("#predecessors a")]
    assert links == [f"{table.sheet_url(name)}badge/" for name in ("Wren", "Ada")]
    for link in links:
        assert "Certificate of death" in text_of(phone.client.get(link))
        assert sign_in(outsider).get(link).status_code == 404
        assert phone.client.post(f"{link}develop/", {"on": 1}).status_code == 404


def test_the_record_of_the_replaced_dead_is_as_hidden_as_any(table):
    table.configure(hidden=True)
    kill(table, "Ada")
    replace(table, "Ada")
    client = Phone(table, "Wren").client
    link = f"{table.sheet_url('Ada')}badge/?undeveloped"
    assert "Not shown yet" in text_of(client.get(link))
    table.develop("Ada")
    assert "Certificate of death" in text_of(client.get(link))


def test_someone_who_is_brought_back_is_no_longer_their_heirs_to_read(table):
    kill(table, "Ada")
    replace(table, "Ada")
    table.do(Correct(table.ids["Ada"], dead=False))
    phone = Phone(table, "Wren")
    assert said(phone.get("badge/"), "#predecessors") == []
    assert phone.client.get(f"{table.sheet_url('Ada')}badge/").status_code == 302
