"""A preview shows what an action would come to for each character, before the GM commits."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from campaigns.core.presenters.phrases import Phrase, named, plain
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.engine.checkpoints import checkpoint
from rules.engine.damage import Blow
from rules.engine.play import Rehearsal

Totals = dict[str, int]


@dataclass(frozen=True)
class CharacterPreview:
    phrase: Phrase
    note: str = ""
    gist: Phrase | None = None
    """This is the result alone, if the phrase also holds the working."""
    remark: str = ""
    """This is said beside the gist."""
    rank: int = 0
    """A worse result has a higher rank."""


@dataclass(frozen=True)
class PreviewRow:
    characters: list[Character]
    preview: CharacterPreview

    @property
    def who(self) -> str:
        return named(self.characters)


def exposure_preview(
    scene: Scene, rehearsal: Rehearsal, who: Collection[str] = (), typed: Totals | None = None
) -> list[PreviewRow]:
    """Previews those who are named, and everyone else who is exposed or settled.

    `typed` is the stay that the form itself shows for those named, and is not said again.
    """
    display = display_of(scene.rules).odds
    found = []
    # One who comes on during the action may be exposed for the rest of it.
    for character in scene.world.with_offstage:
        checkpoint()
        if character.id in rehearsal.stretches or (character.active and character.unsettled):
            stay = typed if character.id in who else None
            found.append((character, display.exposure_preview(scene, character, rehearsal, stay)))
        elif character.id in who:
            spared = "immune" if scene.rules.is_immune(character.stats) else "not exposed"
            found.append(
                (character, CharacterPreview([spared], gist=[spared.capitalize()], rank=-1))
            )
    return _rows(found)


def hit_preview(
    scene: Scene, struck: Iterable[Character], least: Blow, most: Blow
) -> list[PreviewRow]:
    display = display_of(scene.rules).odds
    return _rows((c, display.hit_preview(scene, c, least, most)) for c in struck)


def _rows(found: Iterable[tuple[Character, CharacterPreview]]) -> list[PreviewRow]:
    """Makes one row for all who fare alike."""
    alike: dict[tuple[str, str], tuple[CharacterPreview, list[Character]]] = {}
    for character, preview in found:
        key = plain(preview.phrase), preview.note
        alike.setdefault(key, (preview, []))[1].append(character)
    return [PreviewRow(characters, preview) for preview, characters in alike.values()]
