from unittest.mock import Mock

from campaigns.caching import LARGEST, remembered
from campaigns.models import random_id


def times_made(value):
    key, make = random_id(), Mock(return_value=value)
    assert [remembered(key, make) for _ in range(3)] == [value] * 3
    return make.call_count


def test_a_value_is_made_once_even_if_it_is_empty():
    assert times_made("text") == times_made([]) == 1


def test_a_value_of_too_many_bytes_is_not_kept():
    assert times_made("é" * (LARGEST // 2 + 1)) == 3
