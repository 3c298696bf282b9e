from collections import Counter, defaultdict

from rules.dice.cup import Roller


class KeptDice:
    """Gives each attempt at an action the faces that earlier attempts rolled.

    Rolling afresh would be unfair. A passed save lets a walk go on, which takes longer to work
    out, so it is more often overtaken than a failed one."""

    def __init__(self, roller: Roller) -> None:
        self._roller = roller
        self._faces: dict[tuple[str, str, int], list[int]] = defaultdict(list)

    def from_the_start(self) -> Roller:
        used: Counter[tuple[str, str, int]] = Counter()

        def roll(who: str, purpose: str, sides: int) -> int:
            die = who, purpose, sides
            faces = self._faces[die]
            if used[die] == len(faces):
                faces.append(self._roller(*die))
            used[die] += 1
            return faces[used[die] - 1]

        return roll
