"""Homebrew dose rulesets that between them use every field."""

import msgspec

from rules.homebrew.library import read_ruleset
from rules.units.clock import HOUR


def dose_ruleset(levels, stages=(), name="Homebrew", **settings):
    """`levels` and `stages` give each one's fields by its name."""
    record = {
        "name": name,
        "mechanic": "dose",
        "levels": [{"key": key.lower(), "name": key, **more} for key, more in levels.items()],
        "stages": [{"name": key, **more} for key, more in dict(stages).items()],
    }
    return read_ruleset(msgspec.json.encode(record | settings))


HOMEBREW = {
    "rising": dose_ruleset(
        {
            "Low": {"every": 2, "dc": 9, "gain": "1", "tick": "end", "reminder": "Cough."},
            "High": {"every": 1, "dc": 12, "gain": "1", "bad_miss": 5, "bad_gain": "1d2+1"},
        },
        {
            "Tired": {"at": 1, "save": -1, "text": "Yawning."},
            "Slow": {"at": 3, "speed": 0.5, "save": -2},
            "Dead": {"at": 6, "dead": True},
        },
        name="Rising",
        counter="levels",
        dc_rise=2,
        recovery={"amount": 1, "every": "rest"},
    ),
    "passes": dose_ruleset(
        {
            "Low": {"every": 1, "dc": 8, "gain": "1d3-1", "half_on_pass": True},
            "High": {"every": 2, "dc": 14, "gain": "3", "at_least": True, "source": True},
        },
        {
            "Frail": {"share": 0.25, "disadvantage": True},
            "Dead": {"at": -2, "share": 1, "dead": True},
        },
        name="Passes",
        dc_rise=3,
        rise_on="pass",
        naturals=True,
        drains_con=True,
        recovery={"amount": 2, "every": 6 * HOUR},
    ),
    "fixed": dose_ruleset(
        {"Low": {"every": 3, "gain": "15"}, "High": {"every": 2, "gain": "2cd+20", "tick": "end"}},
        {"Sick": {"at": 40}, "Dead": {"at": 90, "dead": True}, "Ghoul": {"at": 100, "speed": 0.25}},
        name="Fixed",
        dice={"cd": [1, 12, 0]},
        recovery={"amount": 10, "every": "rest"},
        left_to_table="Ghouls.",
    ),
    "instant": dose_ruleset(
        {
            "Low": {"every": 2, "first": "1d2", "gain": "1", "tick": "end"},
            "High": {"every": 1, "first": "2", "dc": 12, "gain": "1d2", "hit_points": 3},
        },
        {"Sore": {"at": 3, "hurts": True, "reminder": "Itch."}, "Dead": {"at": 9, "dead": True}},
        name="Instant",
        is_poison=True,
        recovery={"amount": 1, "every": "rest"},
    ),
    "endless": dose_ruleset(
        {"Low": {"every": 1, "gain": "1d2x30"}, "High": {"every": 1, "gain": "1d3x40"}},
        {"Sick": {"at": 70}, "Worse": {"at": 150}},
        name="Endless",
        recovery={"amount": 20, "every": 8 * HOUR},
    ),
}

_STAGES = {
    "Ill": {"at": 1, "save": -1, "text": "Queasy."},
    "Weak": {"at": 3, "disadvantage": True, "text": "Shaking."},
    "Dead": {"at": 5, "dead": True, "text": "Still."},
}


def _styled(style, save_name, low, high, **settings):
    levels = {
        "Low": {"every": 10, "dc": low, "gain": "1"},
        "High": {"every": 1, "dc": high, "gain": "1", "bad_miss": 2, "bad_gain": "2"},
    }
    return dose_ruleset(levels, _STAGES, style, save_style=style, save_name=save_name, **settings)


STYLED = {
    "over": _styled("over", "Endurance", 8, 9, save_dice="2d6"),
    "under": _styled("under", "Stamina", 0, 20, save_dice="1d100"),
    "wild": _styled("wild", "Vigor", 4, 6),
    "pool": _styled("pool", "Strength", 1, 2),
}
"""There is one for each style of save. Only at High does the size of a miss matter."""
USUAL_NUMBERS = {"over": 1, "under": 45, "wild": 8, "pool": 3}
