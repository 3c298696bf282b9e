"""Creep's stages, with nothing set up."""

from rules.actions.correction import Correct
from rules.homebrew.library import built_in


def gain_creep(table, name, having):
    table.do(Correct(table.ids[name], numbers={"creep": having}))
    table.expose(name, "moderate", 12, save=[19])


def test_reaching_full_con_in_creep_is_announced_with_its_effects(ground_zero):
    gain_creep(ground_zero, "Behzed", 13)
    effects = built_in("ground-zero").stages[1].text
    news = f"Behzed has reached the Stained stage of Creep. {effects}"
    assert ground_zero.shown("#news p") == [news]
    ground_zero.post("wait", rounds=1)
    assert effects in ground_zero.shown("#party")[0]


def test_creep_within_a_stage_is_not_announced(ground_zero):
    gain_creep(ground_zero, "Behzed", 12)
    assert (ground_zero["Behzed"].creep, ground_zero.shown("#news")) == (13, [])


def test_the_threshold_is_full_con_whatever_has_been_lost(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Behzed"], numbers={"damage": 6, "drain": 2}))
    gain_creep(ground_zero, "Behzed", 5)
    assert not ground_zero.shown("#news")


def test_the_gms_threshold_wins(ground_zero):
    ground_zero.add("Tam", con=14, creep_threshold=3)
    gain_creep(ground_zero, "Tam", 5)
    assert "Tam has reached the Withered stage of Creep" in ground_zero.shown("#news p")[0]
