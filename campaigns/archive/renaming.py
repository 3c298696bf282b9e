"""Gives fresh ids to everything in an archive. Ids are found by their field, never their look."""

import hashlib
import re
import secrets
from functools import lru_cache
from typing import Any

from rules.errors import RuleError

_ID_FIELDS = frozenset({
    "id", "ids", "who", "caster", "target", "targets", "covered", "carrier", "holder", "patient",
    "healer", "map", "zone", "source", "inside", "carried", "replaced", "beside", "place",
    "waits_at", "tester",
})  # fmt: skip
_KEYED_BY_ID = frozenset({"characters", "maps", "zones", "surveys", "walls", "doors", "places"})
# As objects, these hold no ids, but do hold users' words under names like those above.
_WORDS = frozenset({"spell", "gear", "totals", "levels", "severities", "rules"})


class Renamer:
    """A new id is a salted hash of the old, so no archive can choose one, and no table grows."""

    def __init__(self) -> None:
        self._salt = secrets.token_bytes(16)
        self.id = lru_cache(maxsize=4096)(self._fresh)
        self.gear: dict[str, str] = {}
        """It gives the row that each of the archive's gear keys has become."""

    def _fresh(self, old: str) -> str:
        if not re.fullmatch("[0-9a-f]{16}", old):
            raise RuleError(f"“{old:.40}” is not an id.")
        # A crater's zones take their casting's id with another last digit, also when replayed.
        return hashlib.blake2b(old[:-1].encode(), key=self._salt).hexdigest()[:15] + old[-1]

    def within(self, value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return self._object(value, field)
        if isinstance(value, list):
            return [self.within(p, field if isinstance(p, str) else f"{field}[]") for p in value]
        if not isinstance(value, str):
            return value
        if field == "key":
            return self.gear.get(value) or self.id(value)
        if field == "roll":
            return self._roll(value)
        return self.id(value) if field in _ID_FIELDS else value

    def _object(self, value: dict[str, Any], field: str) -> dict[str, Any]:
        if field in _WORDS:
            return value
        if field in _KEYED_BY_ID:
            return {self.id(key): self.within(part) for key, part in value.items()}
        if field == "rolls":
            return {self._roll(key): roll for key, roll in value.items()}
        if field == "owed[]":
            return value | {name: self._roll(value[name]) for name in ("id", "who")}
        if field == "data":
            return value | {k: self.within(value[k]) for k in ("check", "rolled") if k in value}
        return {name: self.within(part, name) for name, part in value.items()}

    def _roll(self, old: str) -> str:
        """Renames a roll such as “<character>.save.1”. An unnamed enemy's begins with the dot."""
        who, dot, rest = old.partition(".")
        return (who and self.id(who)) + dot + rest
