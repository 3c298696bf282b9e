import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.clock import (
    DAY,
    HOUR,
    LONGEST_ACTION,
    MINUTE,
    format_clock,
    format_rough,
    format_span,
    parse_clock,
    parse_span,
)
from rules.errors import RuleError


@pytest.mark.parametrize(
    ("text", "rounds"),
    [
        ("12 rounds", 12), ("90 min", 900), ("1h30", 900), ("2 days", 2 * DAY), ("1.5 Hours", 900),
        ("1,5 h", 900), ("1 day, 2 hours and 5 min", DAY + 1250), ("half an hour", 300),
        ("a week", 7 * DAY), ("1:30", 900), ("7 seconds", 2), ("1d12", DAY + 12 * HOUR),
    ],
)  # fmt: skip
def test_time_is_read_as_people_say_it(text, rounds):
    assert parse_span(text) == rounds


def test_a_bare_number_takes_the_given_unit():
    assert parse_span("3", MINUTE) == 30


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-5 min", "negative"), ("−5", "negative"), ("0", "at least 1 round"),
        ("11 years", "at most 10 years"), ("3 parsecs", "“parsecs” is not a unit"),
        ("soon", "not a length of time"), ("5 5", "needs a unit"), ("1,200 rounds", "two ways"),
    ],
)  # fmt: skip
def test_a_bad_time_is_refused_with_its_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_span(text)


@given(st.integers(1, LONGEST_ACTION))
def test_a_written_span_reads_back(rounds):
    assert parse_span(format_span(rounds)) == rounds


def test_times_read_as_words():
    assert format_clock(2 * DAY + 14 * HOUR + 205) == "Day 3, 14:20"
    assert parse_clock("day 3 14:20") == 2 * DAY + 14 * HOUR + 200
    assert [format_rough(n) for n in (12, 589, DAY + HOUR + 1)] == [
        "12 rounds",
        "59 min",
        "1 day 1 h",
    ]
