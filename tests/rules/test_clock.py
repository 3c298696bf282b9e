import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RuleError
from rules.units.clock import (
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
from rules.units.distances import parse_distance


@pytest.mark.parametrize(
    ("text", "rounds"),
    [
        ("12 rounds", 12), ("90 min", 900), ("1h30", 900), ("2 days", 2 * DAY), ("1.5 Hours", 900),
        ("1,5 h", 900), ("1 day, 2 hours and 5 min", DAY + 1250), ("half an hour", 300),
        ("a week", 7 * DAY), ("1:30", 900), ("7 seconds", 2),
        ("2d 6h", 2 * DAY + 6 * HOUR), ("1/2 hour", 300), ("1½ h", 900), ("1 1/2 hours", 900),
        ("¾ day", 18 * HOUR), ("2/3 hour", 400), ("1 day ½ hour", DAY + 300),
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
        ("2d6 hours", "reads as dice"), ("2D6", "reads as dice"), ("d4 days", "reads as dice"),
        ("2d6h", "reads as dice"), ("1/0 hour", "divides by 0"), ("1h 1/2", "needs a unit"),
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


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("14:20", "Day 5, 14:20"), ("2pm", "Day 5, 14:00"), ("2 p.m.", "Day 5, 14:00"),
        ("Day 3, 2:30 PM", "Day 3, 14:30"), ("3 12am", "Day 3, 00:00"), ("3", "Day 3, 00:00"),
        ("day 3 at noon", "Day 3, 12:00"), ("6:00", "Day 5, 06:00"),
        ("12 noon", "Day 5, 12:00"), ("day 12 noon", "Day 12, 12:00"),
    ],
)  # fmt: skip
def test_the_clock_is_read_as_people_say_it(text, moment):
    assert format_clock(parse_clock(text, now=4 * DAY + 10 * HOUR)) == moment


def test_a_time_that_must_lie_ahead_falls_on_the_next_day_once_it_has_passed():
    found = [parse_clock(text, 10 * HOUR, ahead=True) for text in ("6am", "10:00", "Day 1, 6am")]
    assert found == [DAY + 6 * HOUR, 10 * HOUR, 6 * HOUR]


@pytest.mark.parametrize("text", ["", "13pm", "25:00", "day", "at", "Day 0", "0900"])
def test_a_bad_clock_is_refused(text):
    with pytest.raises(RuleError):
        parse_clock(text)


@pytest.mark.parametrize(
    ("text", "feet", "unit"),
    [("2 yd", 6, "ft"), ("½ mile", 2640, "mi"), ("5-foot", 5, "ft"), ("1 1/2 Yards", 4.5, "ft")],
)
def test_distances_are_read_as_people_write_them(text, feet, unit):
    assert parse_distance(text) == (feet, unit)
