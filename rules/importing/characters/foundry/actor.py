"""Works out a Foundry actor's numbers and formulas, with its active effects applied."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping

from rules.importing.characters.draft import ABILITIES, Sum, modifier_of, proficiency_at, shortened
from rules.importing.characters.foundry.effects import (
    MOVED_KEYS,
    Change,
    changes_in_force,
    system_of,
)
from rules.importing.characters.nodes import Node

LONGEST_FORMULA = 200
LARGEST_RESULT = 1_000_000
_REFERENCE = re.compile(r"@([\w.]+(?:-[a-zA-Z][\w.]*)*)")
_FLAVOUR = re.compile(r"\[[^\]]*\]")
_ARITHMETIC = re.compile(r"(?:[-+*/(),. 0-9]|min|max|floor|ceil|abs)+")
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
}


class Actor:
    def __init__(self, document: Node) -> None:
        self.document = document
        self.system = system_of(document)
        self.is_npc = document["type"].text == "npc"
        self.items = document["items"].members
        self.changes = changes_in_force(document)
        self.references: dict[str, float] = {}
        """A formula may name these after an “@”."""
        self.level = self._level()
        self.proficiency = self._proficiency()
        self.scores = self._scores()

    def items_of(self, *kinds: str) -> list[Node]:
        return [item for item in self.items if item["type"].keyword in kinds]

    def changes_to(self, *keys: str) -> list[Change]:
        return [change for change in self.changes if change.key in keys]

    def lasting_changes_to(self, *keys: str) -> list[Change]:
        return [change for change in self.changes_to(*keys) if not change.caveat]

    def stored(self, key: str) -> Node:
        newer_keys = [new for new, old in MOVED_KEYS.items() if old == key]
        return self.system.first(*newer_keys, key)

    def has_flag(self, *flags: str) -> bool:
        keys = [f"flags.{flag}" for flag in flags]
        by_effect = any(change.value == "1" for change in self.lasting_changes_to(*keys))
        return by_effect or any(self.document[key].is_true for key in keys)

    def modifier(self, ability: str) -> int:
        return modifier_of(self.scores[ability].whole)

    def bonus(self, key: str, label: str) -> Sum:
        """Works out the formula that is typed on the sheet, and what effects do to it."""
        found = Sum()
        if formula := self.stored(key).text:
            amount = evaluate(formula, self.references)
            if amount is None:
                found.doubts.append(not_worked_out(formula, f"the sheet’s {label}"))
            else:
                found.add(label, amount)
        return self.with_effects(found, key)

    def with_effects(self, found: Sum, *keys: str) -> Sum:
        return self.with_changes(found, self.changes_to(*keys))

    def with_changes(self, found: Sum, changes: list[Change]) -> Sum:
        for change in changes:
            amount = evaluate(change.value or "0", self.references)
            if change.caveat:
                found.doubts.append(change.left_out)
            elif amount is None:
                found.doubts.append(not_worked_out(change.value, change.source))
            else:
                _apply(found, change, amount)
        return found

    def _level(self) -> Sum:
        level = Sum()
        classes = {}
        for item in self.items_of("class"):
            levels = system_of(item)["levels"].whole or 0
            classes[_identifier(item)] = levels
            self.references[f"classes.{_identifier(item)}.levels"] = levels
            level.total += levels
            level.steps.append(f"{item['name'].label or 'class'} {levels}")
        if not classes:
            stored = self.system.first("details.level.value", "details.level")
            level.start("the sheet’s", stored.whole or 0)
        self.references["details.level"] = level.total
        for item in self.items_of("class", "subclass", "race"):
            owner = system_of(item)["classIdentifier"].text or _identifier(item)
            self._note_scales(item, classes.get(owner, level.whole))
        return level

    def _note_scales(self, item: Node, level: int) -> None:
        """Notes the item's values that grow with the level, such as a monk's extra speed."""
        identifier = _identifier(item)
        for advancement in system_of(item)["advancement"].members:
            if advancement["type"].text != "ScaleValue":
                continue
            name = advancement["configuration.identifier"].text or _slug(advancement["title"].text)
            scale = advancement["configuration.scale"]
            steps = [Node(key).whole for key in scale.raw] if isinstance(scale.raw, dict) else []
            reached = [step for step in steps if step is not None and step <= level]
            value = scale[f"{max(reached)}.value"].number if reached else 0
            if value is not None:
                key = f"scale.{identifier}.{name}"
                self.references[key] = self.references[f"{key}.value"] = value

    def _proficiency(self) -> Sum:
        rating = self.system["details.cr"].whole if self.is_npc else 0
        usual = proficiency_at(max(rating or 0, self.level.whole))
        found = self.with_effects(Sum(usual), "attributes.prof")
        self.references["prof"] = self.references["attributes.prof"] = found.whole
        return found

    def _scores(self) -> dict[str, Sum]:
        scores = {}
        for ability in ABILITIES:
            key = f"abilities.{ability}.value"
            if (stored := self.system[key].whole) is not None:
                scores[ability] = self.with_effects(Sum().start("base", stored), key)
                self.references[key] = scores[ability].whole
                self.references[f"abilities.{ability}.mod"] = modifier_of(scores[ability].whole)
        return scores


def not_worked_out(formula: str, source: str) -> str:
    return f"“{shortened(formula)}” from {source} is left out, because it gives no fixed number."


def _apply(found: Sum, change: Change, amount: float) -> None:
    match change.mode:
        case "add":
            found.add(change.source, amount)
        case "subtract":
            found.add(change.source, -amount)
        case "multiply":
            found.multiply(change.source, amount)
        case "upgrade":
            found.raise_to(change.source, amount)
        case "downgrade":
            found.lower_to(change.source, amount)
        case "override":
            found.start(change.source, amount)
        case _:
            found.doubts.append(
                f"“{shortened(change.value)}” from {change.source} is left out, "
                "because only a Foundry module can apply it."
            )


def _identifier(item: Node) -> str:
    return system_of(item)["identifier"].keyword or _slug(item["name"].text)


def _slug(name: str) -> str:
    return "-".join(name[:100].lower().split())


def evaluate(formula: str, references: Mapping[str, float]) -> float | None:
    """Returns None if it has dice, an unknown reference, or anything else but arithmetic."""
    if len(formula) > LONGEST_FORMULA:
        return None
    bare = _FLAVOUR.sub("", formula).replace("−", "-").replace("Math.", "")
    try:
        numbers = _REFERENCE.sub(lambda found: f"({references[found[1]]})", bare).strip()
        if not _ARITHMETIC.fullmatch(numbers):
            return None
        result = _value(ast.parse(numbers, mode="eval").body)
    except (KeyError, SyntaxError, TypeError, ValueError, ArithmeticError):
        return None
    return result if abs(result) <= LARGEST_RESULT else None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_value(node.operand))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return _FUNCTIONS[name](*map(_value, node.args))
    raise ValueError("not arithmetic")
