"""These are the values that a file can give a character, and their limits."""

EXHAUSTION = "exhaustion"
LONGEST_NAME = 40
RANGES = {
    "con": (1, 99),
    "save": (-20, 50),
    "level": (1, 40),
    "speed": (0, 1000),
    "ac": (1, 60),
    "spell_dc": (1, 60),
    "spell_attack": (-20, 50),
    "creep_threshold": (1, 999),
    "limit": (1, 99_999),
    "reduction": (0, 9999),
    "resistance": (0, 100),
    EXHAUSTION: (0, 6),
}
"""These are the same as in the form that adds a character."""
SIGNED = ("save", "spell_attack")
LABELS = {
    "name": "Name",
    "con": "Con",
    "save": "Save",
    "level": "Level",
    "speed": "Speed",
    "poison": "Poison damage",
    "advantage": "Advantage",
    EXHAUSTION: "Exhaustion",
    "tireless": "Immune to exhaustion",
    "ac": "AC",
    "spell_dc": "Spell save DC",
    "spell_attack": "Spell attack",
    "immune": "Immune to radiation",
    "creep_threshold": "Creep threshold",
    "limit": "Limit",
    "reduction": "Reduction",
    "resistance": "Resistance",
    "gms_own": "The GM’s own",
}


def plain_number(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def signed(number: float) -> str:
    return f"{number:+g}".replace("-", "−")


def written(field: str, value: float | str | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return signed(value) if field in SIGNED else plain_number(value)
