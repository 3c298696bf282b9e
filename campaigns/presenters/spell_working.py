"""The working of spells and gear, in words."""

from campaigns.presenters.phrases import Phrase, Verdict
from campaigns.presenters.working import (
    NUMBER_NAMES,
    Data,
    Wording,
    check_phrase,
    dice_phrase,
)
from rules.ruleset import Ruleset
from rules.units.clock import format_clock, plural


def _cast(rules: Ruleset, data: Data) -> Phrase:
    return [f"casts {data['spell']}" + (f" at level {data['slot']}" if data["slot"] else "")]


def _attack(rules: Ruleset, data: Data) -> Phrase:
    return [f"attacks {data['target']}: ", *check_phrase(data, "AC")]


def _given(rules: Ruleset, data: Data) -> Phrase:
    return [f"gets {data['gear']}" + f" ({plural(data['doses'], 'dose')})" * bool(data["doses"])]


def _restored(rules: Ruleset, data: Data) -> Phrase:
    return [
        f"{data['points'] or 'no'} {NUMBER_NAMES[data['harm']]} healed",
        *dice_phrase(data["rolled"]),
    ]


SPELL_WORDINGS: dict[str, Wording] = {
    "cast": _cast,
    "attack": _attack,
    "given": _given,
    "restored": _restored,
    "spell-save": lambda _, data: ["saves against the spell: ", *check_phrase(data)],
    "concentration": lambda _, data: ["concentration: ", *check_phrase(data)],
    "treat-injury": lambda _, data: ["Treat Injury: ", *check_phrase(data)],
    "spell-ended": lambda _, data: [
        Verdict(f"{data['spell']} ends", good=False),
        f": {data['why']}",
    ],
    "suppressed": lambda _, data: [f"{data['target']} is suppressed"],
    "reminder": lambda _, data: [data["text"]],
    "used": lambda _, data: [f"is treated with {data['gear']}" + " (the last dose)" * data["last"]],
    "worn-off": lambda _, data: [f"{data['gear']} wears off"],
    "curing": lambda _, data: [f"will be cured on {format_clock(data['due'])}"],
    "tended": lambda _, data: [f"+{data['ranks']} on the next daily save"],
}
