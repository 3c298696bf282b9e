"""Works out Foundry's formulas, such as “max(1, @abilities.cha.mod)”, without running them."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping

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
