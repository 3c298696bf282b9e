import pytest

from campaigns import models
from rules.actions.correction import Correct
from rules.actions.time import Wait
from tests.archives import exported, imported
from tests.played import undo_and_redo_all
from tests.table import Table, filled_in, question_in, soup_of, text_of

pytestmark = pytest.mark.usefixtures("middling_dice")


def summon(table, **fields):
    form = {"name": "Ghoul", "save": -5, "ac": 13, "immune": "on", "attack": "bite", "bonus": 4}
    answer = table.post("monster", **form | fields)
    table.ids |= {foe.name: foe.id for foe in table.world.everyone if foe.foe}
    return answer


@pytest.fixture
def haunted(fifth):
    fifth.add_map()
    fifth.place((100, 100))
    summon(fifth, at="110,100", aura="moderately-radioactive", radius="15", damage="2d6")
    return fifth


def levels(table, name):
    return table.scene.around.levels(table[name])


def attack(table, name, **fields):
    return text_of(
        table.post("attack", character=table.ids["Ghoul"], target=table.ids[name], **fields)
    )


def test_a_monster_is_made_dragged_and_dismissed_as_one_thing(haunted, outsider):
    assert (levels(haunted, "Ada"), levels(haunted, "Ghoul")) == ({"moderately-radioactive"}, set())
    haunted.post("drag", who=haunted.who("Ghoul"), at="300,100")
    assert levels(haunted, "Ada") == set()
    assert "Dismiss Ghoul" in text_of(haunted.post("dismiss", character=haunted.ids["Ghoul"]))
    assert (haunted.world.zones, len(haunted.world.characters)) == ({}, 2)
    undo_and_redo_all(imported(exported(haunted.campaign), outsider))


def test_a_wall_stops_its_aura(haunted):
    haunted.post("walls", mode="wall", path="105,0 105,200")
    assert levels(haunted, "Ada") == set()


def test_it_attacks_against_an_ac_or_simply_hits_someone_who_has_none(haunted):
    haunted.post("edit", character=haunted.ids["Ada"], ac=16, shown='{"ac": ""}')
    assert "misses Ada" in attack(haunted, "Ada")
    attack(haunted, "Ada", has_hit="on")
    attack(haunted, "Steven")
    assert (haunted["Ada"].hp_lost, haunted["Steven"].hp_lost) == (8, 8)


@pytest.mark.parametrize(
    ("face", "ac", "lost"),
    [(11, 15, 8), (11, 16, 0), (1, 5, 0), (2, 6, 8), (19, 30, 0), (20, 30, 16)],
)
def test_it_hits_on_a_tie_misses_on_a_1_and_doubles_on_a_20(haunted, monkeypatch, face, ac, lost):
    haunted.post("edit", character=haunted.ids["Ada"], ac=ac, shown='{"ac": ""}')
    monkeypatch.setattr("secrets.randbelow", lambda sides: face - 1 if sides == 20 else 3)
    attack(haunted, "Ada")
    assert haunted["Ada"].hp_lost == lost


def test_a_players_save_is_asked_for_and_the_monsters_dice_are_not(haunted):
    haunted.configure(dice="gm", type_all=True)
    attack(haunted, "Steven")
    assert [(ask.who, ask.purpose) for ask in haunted.scene.owed] == [
        (haunted.ids["Steven"], "save")
    ]


@pytest.mark.parametrize("by", ["who", "source"])
def test_suppressing_it_or_its_aura_stops_both_the_aura_and_the_attack(haunted, by):
    key = haunted.ids["Ghoul"] if by == "who" else next(iter(haunted.world.zones))
    haunted.cast("suppress-source", "Ada", dc=15, **{by: key})
    assert levels(haunted, "Steven") == set()
    assert "cannot deal radiation damage" in attack(haunted, "Steven")


def test_suppressing_it_says_that_an_artifact_which_it_holds_goes_on_shining(haunted):
    idol = haunted.give("humming-idol-exhaustion", "Ada")
    haunted.post("hand-over", target=haunted.ids["Ghoul"], **idol)
    spell = models.Spell.objects.get(built_in="suppress-source").pk
    cast = {"spell": spell, "caster": haunted.ids["Ada"], "who": haunted.who("Ghoul"), "dc": 15}
    words = "Ghoul’s Humming idol goes on irradiating."
    assert question_in(haunted.tap("cast", **cast)) == words
    assert words in text_of(haunted.post("cast", **cast))


def test_a_walk_over_it_between_two_closed_doors_is_exposed_and_routes_says_so(haunted):
    haunted.place((65, 100), "Steven", "Ada")
    for x in (100, 120):
        haunted.post("walls", mode="wall", path=f"{x},0 {x},600")
        haunted.post("walls", mode="door", path=f"{x},98 {x},102")
    routes = haunted.odds("routes", who=haunted.who("Ada"), path="155,100")
    assert "No route avoids all radiation" in routes
    haunted.walk([(155, 100)], "Ada")
    assert haunted["Ada"].day.totals == {"moderately-radioactive": 1}


@pytest.mark.parametrize(
    ("square", "hint", "feet"),
    [("1 mile", "10 ft", 1), ("5 ft", "10 ft", 1), ("1 km", "3 m", 1 / 0.3048)],
)
def test_its_radius_is_read_and_shown_in_the_unit_of_the_hint(fifth, square, hint, feet):
    fifth.add_map()
    fifth.post("map", name="Field", across=20, down=12, square=square)
    assert soup_of(fifth.open("monster")).select_one("[name=radius]")["placeholder"] == hint
    summon(fifth, at="1,1", aura="moderately-radioactive", radius="30", damage="2d6")
    assert [zone.radius for zone in fifth.world.zones.values()] == [pytest.approx(30 * feet)]
    shown = filled_in(fifth.open("edit-monster", character=fifth.ids["Ghoul"]))["radius"]
    assert shown == f"30 {hint.split()[1]}"


def test_its_row_shows_the_aura_that_it_still_has_when_dead(haunted):
    ghoul = haunted.ids["Ghoul"]
    haunted.do(Correct(ghoul, dead=True))
    assert levels(haunted, "Ada") == {"moderately-radioactive"}
    assert haunted.shown(f"#row-{ghoul} .now") == ["Dead · still gives off Moderately radioactive"]
    assert "Its aura: Moderately radioactive" in haunted.shown(f"#row-{ghoul} .lines li")
    haunted.post("switch", zone=next(iter(haunted.world.zones)))
    assert haunted.shown(f"#row-{ghoul} .now") == ["Dead"]


def test_it_is_immune_to_a_beam(haunted):
    beam = haunted.cast("rutherfords-withering-beam", "Ada", who=haunted.who("Ghoul"), attack=10)
    assert "hits Ghoul" in text_of(beam)
    assert haunted["Ghoul"].hp_lost == 0


def test_an_edit_changes_only_what_was_typed(haunted):
    form = filled_in(haunted.open("edit-monster", character=haunted.ids["Ghoul"]))
    before = haunted["Ghoul"].attack
    haunted.post("edit-monster", **form | {"name": "Wight", "radius": "5 ft"})
    (aura,) = haunted.world.zones.values()
    assert (aura.name, aura.radius, haunted["Ghoul"].attack) == ("Wight", 5, before)


def test_with_no_damage_table_its_attack_leaves_a_hot_wound(ground_zero):
    assert "Say what a hit does" in text_of(summon(ground_zero))
    summon(ground_zero, wound="high", time="5 rounds")
    attack(ground_zero, "Mira")
    ground_zero.do(Wait(20))
    assert ground_zero["Mira"].day.totals == {"high": 5}


def test_under_a_dose_a_pack_each_have_an_aura_and_an_attack(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Wren")
    summon(table, count=2, aura="hot", damage="30")
    table.post("attack", character=table.ids["Ghoul 2"], target=table.ids["Wren"])
    assert sorted(zone.name for zone in table.world.zones.values()) == ["Ghoul 1", "Ghoul 2"]
    assert table["Wren"].dose == 30
