import pytest

pytestmark = pytest.mark.slow


def test_a_monster_has_no_gauge_that_could_be_taken_for_hit_points(ground_zero):
    ground_zero.post("monster", name="Cinder ghoul", save=0, immune="on")
    ground_zero.post("monster", name="Rat", save=0, count=3)
    assert "Cinder ghoul" in ground_zero.shown("#foes h3")
    assert ground_zero.shown("#foes .gauge") == []
    assert len(ground_zero.shown("#party > .row > .gauge")) == 2
