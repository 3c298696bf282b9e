import re

import pytest
from django.urls import reverse

from campaigns.homebrew.catalogue.services import save_gear
from campaigns.models import Gear, Spell, random_id
from rules.actions.correction import Correct
from tests.table import HTMX, filled_in, question_in, soup_of, text_of

BEAM, BLAST = "rutherfords-withering-beam", "oppenheimers-scorched-earth"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"slot": 1}, "needs a slot of level 2 or higher"),
        ({"attack": ""}, "Type the attack bonus"),
        ({"ac": ""}, "Type Ada’s AC"),
        ({"who": []}, "Choose one target"),
    ],
)
def test_a_bad_casting_is_explained_and_changes_nothing(fifth, change, cause):
    before = fifth.campaign.revision
    data = {"who": fifth.who("Ada"), "attack": 5, "ac": 12} | change
    assert cause in text_of(fifth.cast(BEAM, "Steven", **data))
    assert fifth.campaign.revision == before


def test_the_dead_neither_cast_nor_are_cast_at(fifth):
    fifth.do(Correct(fifth.ids["Ada"], dead=True))
    assert "dead or away" in text_of(fifth.cast("detect-radiation", "Ada"))
    response = fifth.cast(BEAM, "enemy", who=fifth.who("Ada"), attack=5, ac=1)
    assert "no longer take part" in text_of(response)


def test_the_area_ticks_those_inside_and_range_only_warns(fifth):
    fifth.add_map()
    fifth.post("place", who=fifth.who("Ada"), at="9000,0")
    fifth.post("place", who=fifth.who("Steven"), at="0,0")
    data = {"spell": Spell.objects.get(built_in=BLAST).pk, "caster": fifth.ids["Steven"]}
    response = fifth.open("cast", key="k", at="9040,0", dc=15, **data)
    assert filled_in(response)["who"] == fifth.ids["Ada"]
    assert "beyond the range of 5,280 ft" in text_of(response)
    assert fifth.post("cast", at="9040,0", dc=15, who=fifth.who("Ada"), **data).status_code == 200
    assert fifth["Ada"].hp_lost >= 15


def test_foes_stay_off_the_party_and_in_the_journal(fifth, player, sign_in):
    fifth.cast(BLAST, "Ada", dc=15, foe_name="Ghoul", foe_count=2)
    assert "Ghoul" not in text_of(sign_in(player).get(fifth.sheet_url("Steven")))
    assert "Ghoul" not in text_of(fifth.client.get(fifth.url("people")))
    fifth.post("dismiss")
    assert re.search(r"Ghoul 2 (Passed|Failed): \d+ against DC 15", fifth.dashboard())


def test_typed_dice_are_asked_for_in_order(fifth):
    fifth.configure(dice="gm")
    fifth.cast("curies-counterrad-field", "Ada")
    fifth.cast(BLAST, "enemy", dc=30, who=fifth.who())
    asked = []
    while owed := fifth.scene.owed:
        asked.append([(fifth.scene.name(ask.who), ask.purpose) for ask in owed])
        fifth.post("answer", entry=fifth.scene.last_entry.pk, **{f"die-{a.id}": 2 for a in owed})
    assert asked[1:] == [[("Steven", "save"), ("Ada", "concentration")]]
    assert not fifth.world.campaign.spells
    fifth.post("undo", entry=fifth.scene.last_entry.pk)
    assert "Curie’s Counterrad Field 1 h" in fifth.dashboard()


def test_a_player_asks_and_the_gm_confirms(fifth, player, sign_in):
    spell = Spell.objects.get(built_in="detect-radiation")
    url = reverse("sheet-act", args=[fifth.ids["Steven"], "ask"])

    def ask():
        return text_of(
            sign_in(player).post(url, {"key": random_id(), "spell": spell.pk}, headers=HTMX)
        )

    assert "You do not know that spell" in ask()
    fifth.post("known", character=fifth.ids["Steven"], known=[spell.pk])
    assert "You have asked to cast Detect Radiation" in ask()
    assert "Steven asks to cast Detect Radiation" in fifth.dashboard()
    fifth.cast("detect-radiation", "Steven")
    assert "asks to cast" not in fifth.dashboard()


def test_a_geiger_counter_reads_in_a_hidden_campaign(ground_zero, player, sign_in):
    ground_zero.configure(hidden=True)
    item = ground_zero.give("geiger-counter-disease", "Behzed")
    ground_zero.post("expose", who=ground_zero.who(), level="high", span="open")
    assert "Geiger reading: High" in text_of(sign_in(player).get(ground_zero.sheet_url("Behzed")))
    ground_zero.post("wear", **item)
    assert "High" not in text_of(sign_in(player).get(ground_zero.sheet_url("Behzed")))


def test_the_suit_is_named_in_the_working(ground_zero):
    ground_zero.give("sealed-suit", "Behzed")
    ground_zero.expose("Behzed", "moderate", 12, save=[3])
    assert "Passed: 15 against DC 15" in ground_zero.dashboard()
    assert "rolled 3 + 2 + 10 (Sealed suit)" in ground_zero.dashboard()


def test_doses_run_out(fifth):
    item = fifth.give("restoration-exhaustion", "Ada")
    fifth.do(Correct(fifth.ids["Steven"], numbers={"other_exhaustion": 2}))
    fifth.post("use", patient=fifth.ids["Steven"], **item)
    assert "no longer has that" in text_of(fifth.post("use", patient=fifth.ids["Steven"], **item))
    assert fifth["Steven"].exhaustion == 1


def test_an_edit_in_the_catalogue_reaches_gear_already_given(ground_zero, gm):
    row = Gear(name="Apron", mechanic="disease", save_bonus=1, owner=gm)
    save_gear(row, gm)
    ground_zero.post("gear", gear=row.pk, who=ground_zero.who("Mira"))
    row.save_bonus = 3
    save_gear(row, gm)
    assert ground_zero["Mira"].gear[0].gear.save_bonus == 3


def test_a_beam_at_two_targets_is_refused_in_its_preview_and_has_no_odds(fifth):
    spell = Spell.objects.get(built_in=BEAM).pk
    data = {"spell": spell, "caster": "enemy", "attack": 5, "ac": 12}
    one, two = (fifth.open("cast", key="k", who=w, **data) for w in (fifth.who("Ada"), fifth.who()))
    assert [len(soup_of(page).select(".in-full")) for page in (one, two)] == [1, 0]
    assert [line.text for line in soup_of(two).select(".warning")] == ["Choose one target."]
    assert "%" in fifth.odds("cast", who=fifth.who("Ada"), **data)
    assert "%" not in fifth.odds("cast", who=fifth.who(), **data)


def test_a_missing_dc_is_said_before_any_question(fifth):
    refused = fifth.cast(BLAST, "Ada", heard="")
    assert (question_in(refused), "Type the save DC." in text_of(refused)) == ("", True)
    assert "it will hit nobody" in question_in(fifth.cast(BLAST, "Ada", heard="", dc=15))
