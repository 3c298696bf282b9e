"""What an action would come to for each character, shown before the GM commits."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from campaigns.core.presenters.crowds import named
from campaigns.core.presenters.phrases import Phrase, plain
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.engine.damage import Blow
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character

Totals = dict[str, int]


@dataclass(frozen=True)
class Prospect:
    """What an action would come to for one character."""

    phrase: Phrase
    note: str = ""
    gist: Phrase | None = None
    """The result alone, if the phrase also holds the working."""
    remark: str = ""
    """What is worth saying beside the gist."""
    rank: int = 0
    """Higher for what is worse."""


@dataclass(frozen=True)
class Row:
    characters: list[Character]
    prospect: Prospect

    @property
    def who(self) -> str:
        return named(self.characters)


def exposure_preview(
    scene: Scene, rehearsal: Rehearsal, who: Collection[str] = (), typed: Totals | None = None
) -> list[Row]:
    """For those named, and everyone else who is exposed or settled.

    `typed` is the stay that the form itself shows for those named, and is not said again."""
    display, found = display_of(scene.rules).odds, []
    for character in scene.world.everyone:
        if character.id in rehearsal.stretches or (character.active and character.unsettled):
            stay = typed if character.id in who else None
            found.append((character, display.exposure_preview(scene, character, rehearsal, stay)))
        elif character.id in who:
            spared = "immune" if scene.rules.is_immune(character.stats) else "not exposed"
            found.append((character, Prospect([spared], gist=[spared.capitalize()], rank=-1)))
    return _rows(found)


def hit_preview(scene: Scene, struck: Iterable[Character], least: Blow, most: Blow) -> list[Row]:
    """What a hit of between those two could come to."""
    display = display_of(scene.rules).odds
    return _rows((c, display.hit_preview(scene, c, least, most)) for c in struck)


def _rows(found: Iterable[tuple[Character, Prospect]]) -> list[Row]:
    """One row for all who fare alike."""
    alike: dict[tuple[str, str], tuple[Prospect, list[Character]]] = {}
    for character, prospect in found:
        key = plain(prospect.phrase), prospect.note
        alike.setdefault(key, (prospect, []))[1].append(character)
    return [Row(characters, prospect) for prospect, characters in alike.values()]
