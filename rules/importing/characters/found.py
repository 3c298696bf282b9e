"""What a reader has found out about one character."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FoundCharacter:
    name: str
    values: dict[str, int | str | bool]
    """Only what the file gives, keyed by the fields of `StatBlock` and by “exhaustion”."""
    workings: dict[str, str]
    """How a value came about, such as “+5 = Con +2, proficiency +3”."""
    doubts: dict[str, str]
    """What could not be worked out, keyed like `values` or by “name”."""
    count: int = 1
    """More than one makes a crowd."""
    source: str = ""
    advantage_against_poison: bool = True
    """Whether that is what “advantage” means here. If not, it is against radiation."""
