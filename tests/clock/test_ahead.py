"""The cautions beside Continue are worked out once for each state of the game."""

from unittest.mock import Mock

import pytest
from django.core.cache import caches
from django.core.cache.backends.filebased import FileBasedCache

from campaigns.clock.forms import ContinueCommand
from rules.actions.time import Group, Spend, Wait
from rules.space.maps import March


@pytest.fixture
def walking(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Pit", "moderate", centre=(500, 0), radius=100)
    march = March(ground_zero.map, ((0, 0), (900, 0)), 30)
    ground_zero.do(Spend((Group(ground_zero.who(), march=march),), hold=True))
    return ground_zero


def test_later_pages_do_not_rehearse_again(walking, monkeypatch):
    assert "would be in radiation: 8 rounds Moderate" in walking.dashboard()
    monkeypatch.setattr(ContinueCommand, "cautions", Mock(side_effect=AssertionError))
    # Another worker has none of this one's memory.
    caches["default"].clear()
    assert "would be in radiation: 8 rounds Moderate" in walking.dashboard()


def test_they_follow_the_zones_and_the_clock(walking):
    walking.dashboard()
    walking.add_zone("Vent", "high", centre=(800, 0), radius=5)
    assert "8 rounds Moderate, 1 round High" in walking.dashboard()
    walking.do(Wait(15))
    assert "6 rounds Moderate, 1 round High" in walking.dashboard()


def test_they_are_shown_though_they_cannot_be_kept(walking, monkeypatch):
    monkeypatch.setattr(FileBasedCache, "set", Mock(side_effect=OSError))
    assert "would be in radiation" in walking.dashboard()
