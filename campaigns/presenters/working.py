"""The working of each kind of event, in words."""

from collections.abc import Callable
from typing import Any

import msgspec

from campaigns.presenters.phrases import Die, Phrase, Verdict, severity_tag, term
from rules.dice.cup import Check, Test
from rules.mechanics.grid.exposure import Reading
from rules.ruleset import Ruleset
from rules.units.clock import format_clock, format_rough, format_span, plural
from rules.units.distances import format_distance

Data = dict[str, Any]
Wording = Callable[[Ruleset, Data], Phrase]
WORDINGS: dict[str, Wording] = {}
RESTS = {"night": "a night’s rest", "bed": "bed rest", "care": "long-term care", None: "treatment"}
NUMBER_NAMES = {
    "damage": "Con damage",
    "drain": "Con drain",
    "creep": "Creep",
    "other_exhaustion": "Exhaustion from other causes",
    "from_radiation": "Exhaustion from radiation",
    "hp_lost": "Hit points lost",
}
HALTS = {
    "sick": "has fallen sick",
    "danger": "could die of the next failure",
    "full": "This is as much as one action holds",
}
VERDICTS = {
    "success": Verdict("passed", good=True),
    "failure": Verdict("failed", good=False),
    "critical": Verdict("critical failure", good=False),
    "hit": Verdict("hit", good=True),
    "critical hit": Verdict("critical hit", good=True),
    "miss": Verdict("miss", good=False),
}


def words(kind: str) -> Callable[[Wording], Wording]:
    def register(wording: Wording) -> Wording:
        WORDINGS[kind] = wording
        return wording

    return register


def reading_phrase(rules: Ruleset, reading: Reading) -> Phrase:
    spent, column = format_span(reading.rounds), format_span(reading.column)
    lookup = column if spent == column else f"{spent} → {column}"
    return [
        f"{lookup} at {rules.level(reading.level).name} → ",
        severity_tag(rules, reading.severity),
    ]


def modifiers_text(test: Test) -> str:
    return " ".join(term(n) + (f" ({name})" if name else "") for name, n in test.modifiers)


def roll_phrase(check: Check) -> Phrase:
    """“d20 13 + 2”, with whatever else went into it."""
    text = f" {modifiers_text(check.test)}"
    if check.extra.bonus or check.extra.bonus_dice:
        text += f" {term(check.extra.bonus)} ({check.extra.bonus_dice or 'bonus'})"
    return [Die(f"d20 {check.kept}", check.roll), _edge_text(check) + text]


def check_phrase(data: Data, target: str = "DC") -> Phrase:
    check = msgspec.convert(data["check"], Check)
    verdict = VERDICTS[data["result"]]
    natural = (check.total >= check.test.dc) != verdict.good
    against = f" against {target} {check.test.dc}: "
    return [*roll_phrase(check), against, verdict, f" (natural {check.kept})" * natural]


def dice_phrase(rolled: Data) -> Phrase:
    if not rolled["faces"]:
        return []
    faces = ", ".join(map(str, rolled["faces"]))
    return [" (", Die(f"{rolled['dice']}: {faces}", rolled["roll"]), ")"]


def _edge_text(check: Check) -> str:
    lean = check.test.lean(check.extra.edge)
    if not lean:
        return ""
    causes = check.test.advantages if lean > 0 else check.test.disadvantages
    edge = "advantage" if lean > 0 else "disadvantage"
    return f" (of {check.faces[0]} and {check.faces[1]}, {': '.join([edge, *causes[:1]])})"


@words("exposure")
def _exposure(rules: Ruleset, data: Data) -> Phrase:
    reading = msgspec.convert(data["reading"], Reading)
    repeat = reading.severity is not None and not data["worse"]
    return [*reading_phrase(rules, reading), ", no worse than earlier today" * repeat]


@words("save")
def _save(rules: Ruleset, data: Data) -> Phrase:
    tag = severity_tag(rules, data["check"]["test"]["severity"])
    opening: Phrase = ["Daily save against ", tag, " → "] if data["daily"] else []
    return opening + check_phrase(data)


@words("creep")
def _creep(rules: Ruleset, data: Data) -> Phrase:
    earlier = f", after {data['earlier']} earlier today" * bool(data["earlier"])
    return [f"Creep +{data['gained']}", *dice_phrase(data["rolled"]), earlier]


@words("incubating")
def _incubating(rules: Ruleset, data: Data) -> Phrase:
    return [f"sets in on {format_clock(data['due'])}", *dice_phrase(data["rolled"])]


@words("delayed")
def _delayed(rules: Ruleset, data: Data) -> Phrase:
    return [f"lesser damage on {format_clock(data['due'])}", *dice_phrase(data["rolled"])]


@words("onset")
def _onset(rules: Ruleset, data: Data) -> Phrase:
    return [severity_tag(rules, data["severity"]), " sickness sets in"]


@words("damage")
def _damage(rules: Ruleset, data: Data) -> Phrase:
    drained = f", {data['drain']} of it drained for good" * bool(data["drain"])
    return [f"{data['points'] or 'no'} Con damage", *dice_phrase(data["rolled"]), drained]


@words("healed")
def _healed(rules: Ruleset, data: Data) -> Phrase:
    return [f"{RESTS[data['rest']]} heals {data['points'] or 'no'} Con"]


@words("relieved")
def _relieved(rules: Ruleset, data: Data) -> Phrase:
    return [f"{RESTS[data['rest']]} removes {plural(data['levels'], 'level')} of exhaustion"]


@words("exhausted")
def _exhausted(rules: Ruleset, data: Data) -> Phrase:
    earlier = f", on top of {data['earlier']} earlier today" * bool(data["earlier"])
    return [f"{plural(data['levels'], 'level')} of exhaustion{earlier}"]


@words("already-given")
def _already_given(rules: Ruleset, data: Data) -> Phrase:
    return [f"nothing beyond the {plural(data['levels'], 'level')} already taken today"]


@words("injury")
def _injury(rules: Ruleset, data: Data) -> Phrase:
    return [f"lingering injury: {data['name']}", *dice_phrase(data["rolled"])]


@words("hit")
def _hit(rules: Ruleset, data: Data) -> Phrase:
    other = f"{data['other']} {data['other_type']}".strip()
    if not data["dealt"]:
        return [f"{other} damage" if data["other"] else "no damage"]
    text = f"{data['dealt']} radiation damage"
    if data["taken"] != data["dealt"] and data["other"]:
        text = (
            f"{data['taken'] or 'no'} radiation damage ({data['dealt']} dealt, {data['defence']})"
        )
    elif data["taken"] != data["dealt"]:
        text += f" → {data['taken']} ({data['defence']})"
    if data["other"]:
        text = f"{other} damage and {text}"
    if data["taken"] and rules.lacks_damage_table:
        text += f", with no save: {rules.name} has no damage table"
    return [text, " → ", severity_tag(rules, data["severity"])] if data["severity"] else [text]


@words("rolled")
def _rolled(rules: Ruleset, data: Data) -> Phrase:
    return [
        f"rolls {data['rolled']['total']} {data.get('of', '')}".strip(),
        *dice_phrase(data["rolled"]),
    ]


@words("entered")
def _entered(rules: Ruleset, data: Data) -> Phrase:
    return [f"at {rules.level(data['level']).name} until they leave"]


@words("cut-short")
def _cut_short(rules: Ruleset, data: Data) -> Phrase:
    return [f"{data['plan']} cut short, with {format_rough(data['left'])} to go"]


@words("placed")
def _placed(rules: Ruleset, data: Data) -> Phrase:
    return [f"placed at the start of the walk{from_afar(data)}"]


def from_afar(placed: Data) -> str:
    feet = placed["feet"]
    return "" if feet is None else f", {format_distance(feet, placed['unit'])} away"


WORDINGS |= {
    "already-sick": lambda _, data: ["no new save: already as sick or sicker"],
    "cured": lambda _, data: [Verdict("cured", good=True) if data["ill"] else "nothing to cure"],
    "death": lambda _, data: [Verdict("dies", good=False)],
    "halted": lambda _, data: [f"{HALTS[data['reason']]}, so time stops here"],
    "joined": lambda _, data: ["joins the party"],
    "presence": lambda _, data: [f"is {data['presence']}"],
    "recovered": lambda _, data: [Verdict("recovers", good=True)],
}
