from unittest.mock import Mock

from cachetools import LRUCache

from campaigns.core.caching import LARGEST, remembered
from campaigns.core.storage import maps
from campaigns.models import random_id


def times_made(value):
    key, make = random_id(), Mock(return_value=value)
    assert [remembered(key, make) for _ in range(3)] == [value] * 3
    return make.call_count


def test_a_value_is_made_once_even_if_it_is_empty():
    assert times_made("text") == times_made([]) == 1


def test_a_value_of_too_many_bytes_is_not_kept():
    assert times_made("é" * (LARGEST // 2 + 1)) == 3


def test_the_places_that_are_kept_have_a_total_size(ground_zero, fifth, monkeypatch):
    ground_zero.add_map()
    fifth.add_map()
    size = maps.atlas_of(ground_zero.campaign).estimated_bytes()
    monkeypatch.setattr(maps, "_cache", LRUCache(size, maps._cache.getsizeof))
    first = maps.atlas_of(ground_zero.campaign)
    assert maps.atlas_of(ground_zero.campaign) is first
    second = maps.atlas_of(fifth.campaign)
    assert maps.atlas_of(fifth.campaign) is second
    assert maps.atlas_of(ground_zero.campaign) is not first


def test_places_that_are_too_large_to_keep_are_still_read(ground_zero, monkeypatch):
    ground_zero.add_map()
    monkeypatch.setattr(maps, "_cache", LRUCache(1, maps._cache.getsizeof))
    assert maps.atlas_of(ground_zero.campaign).maps
    assert not maps._cache
