"""This is what a reader has found out about one character."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FoundCharacter:
    name: str
    values: dict[str, int | str | bool]
    """This holds only what the file gives, by the fields of `StatBlock` and by “exhaustion”."""
    workings: dict[str, str]
    """These tell how a value came about, such as “+5 = Con +2, proficiency +3”."""
    doubts: dict[str, str]
    """These tell what could not be worked out, keyed like `values` or by “name”."""
    count: int = 1
    """More than one makes a crowd."""
    source: str = ""
    advantage_against_poison: bool = True
    """If this is false, “advantage” is against radiation."""
