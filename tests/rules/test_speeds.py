import pytest

from rules.errors import RuleError
from rules.units.distances import parse_speed

MPH, KM_AN_HOUR = 5280 / 600, 1000 / 0.3048 / 600


@pytest.mark.parametrize(
    ("typed", "unit", "feet_a_round"),
    [
        ("40 mph", "km", 40 * MPH),
        ("40", "ft", 40 * MPH),
        ("40 miles an hour", "ft", 40 * MPH),
        ("60 km/h", "ft", 60 * KM_AN_HOUR),
        (" 60KPH ", "ft", 60 * KM_AN_HOUR),
        ("60", "m", 60 * KM_AN_HOUR),
        ("120 ft", "km", 120),
        ("120 feet per round", "ft", 120),
        ("300 ft/min", "ft", 30),
    ],
)
def test_a_speed_is_read_as_people_write_it(typed, unit, feet_a_round):
    assert parse_speed(typed, unit) == pytest.approx(feet_a_round, rel=0.02)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("fast", "not a speed"),
        ("0 mph", "above 0"),
        ("-5", "above 0"),
        ("5 km/fortnight", "not a speed"),
        ("9000 mph", "at most 2,000 mph"),
    ],
)
def test_what_is_no_speed_is_refused_with_its_cause(typed, cause):
    with pytest.raises(RuleError, match=cause):
        parse_speed(typed)
