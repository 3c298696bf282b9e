from collections import deque

from rules.errors import RuleError


class ScriptedDice:
    """A `Roller` that gives out a scenario's faces, and minds any that are missing or left over."""

    def __init__(self, dice: dict[str, dict[str, list[int]]], names: dict[str, str]) -> None:
        self._names = names
        self._faces = {
            (name, purpose): deque(faces)
            for name, purposes in dice.items()
            for purpose, faces in purposes.items()
        }

    def __call__(self, who: str, purpose: str, sides: int) -> int:
        name = self._names.get(who, who)
        faces = self._faces.get((name, purpose))
        if not faces:
            raise RuleError(f"{name} is missing a d{sides} for “{purpose}”.")
        if not 1 <= faces[0] <= sides:
            raise RuleError(f"{name}’s “{purpose}” die is a d{sides}, and cannot show {faces[0]}.")
        return faces.popleft()

    def check_all_used(self) -> None:
        for (name, purpose), faces in self._faces.items():
            if faces:
                raise RuleError(f"{name} has “{purpose}” dice left over: {list(faces)}.")
