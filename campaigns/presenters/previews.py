"""What an action would come to for each character, shown before the GM commits."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from campaigns.mechanics.registry import display_of
from campaigns.presenters.phrases import Phrase, plain
from campaigns.queries import Scene
from rules.engine.damage import Blow
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character
from rules.units.words import listed

Totals = dict[str, int]


@dataclass(frozen=True)
class Row:
    who: str
    phrase: Phrase
    note: str


def exposure_preview(
    scene: Scene, rehearsal: Rehearsal, who: Collection[str] = (), typed: Totals | None = None
) -> list[Row]:
    """One row for all who fare alike: those named, and everyone else who is exposed or settled.

    `typed` is the exposure that the form itself shows, which need not be said again."""
    display = display_of(scene.rules).odds
    alike: dict[tuple[str, str], tuple[Phrase, list[str]]] = {}
    for character in scene.world.everyone:
        if character.id in rehearsal.stretches or (character.active and character.unsettled):
            phrase, note = display.exposure_preview(scene, character, rehearsal, typed)
        elif character.id in who:
            phrase, note = ["immune" if character.stats.immune else "not exposed"], ""
        else:
            continue
        alike.setdefault((plain(phrase), note), (phrase, []))[1].append(character.name)
    return [Row(listed(names), phrase, note) for (_, note), (phrase, names) in alike.items()]


def hit_preview(scene: Scene, struck: Iterable[Character], least: Blow, most: Blow) -> list[Row]:
    """What a hit of between those two could come to."""
    display = display_of(scene.rules).odds
    return [Row(c.name, display.hit_preview(scene, c, least, most), "") for c in struck]
