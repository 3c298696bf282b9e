"""Answers “How sick am I?” for the player's sheet and the GM's row, with each number once."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from campaigns.core.presenters.phrases import Phrase, signed
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.dice.cup import Test, own_test
from rules.engine.character import Character
from rules.gear import with_gear
from rules.mechanics.registry import mechanic_of
from rules.units.words import listed

UNDIAGNOSED = "You cannot tell what will end this. It would take a diagnosis."
_EDGES = {1: " with advantage", 0: "", -1: " with disadvantage"}

Kind = Literal["plain", "better", "worse", "mark"]
"""A mark is something that has changed them for good."""


class Look(NamedTuple):
    """This is what others can see of one change."""

    name: str
    text: str


class Figure(NamedTuple):
    """A figure is one thing that is in force, such as “Fortitude +3” and “(normally +5)”."""

    text: str
    detail: str = ""
    kind: Kind = "worse"
    look: Look | None = None


class OwnSave(NamedTuple):
    name: str
    test: Test
    causes: list[str]
    """These make it differ from the save before it."""


class Health(NamedTuple):
    rolls: list[Figure]
    changes: list[Figure]
    outlook: list[Phrase]

    @property
    def looks(self) -> list[Look]:
        return [change.look for change in self.changes if change.look]

    def has(self, kind: Kind) -> bool:
        return any(figure.kind == kind for figure in (*self.rolls, *self.changes))


def health_of(scene: Scene, character: Character, *, dark: bool) -> Health:
    display = display_of(scene.rules).status
    changes = list(display.changes(scene, character, dark=dark))
    if character.dead:
        return Health([], [change for change in changes if change.kind == "mark"], [])
    return Health(
        [*_saves(scene, character, dark=dark), *display.skills(character)],
        [*changes, *_immunities(scene, character, dark=dark)],
        list(display.outlook(scene, character, dark=dark)),
    )


def radiation_save(scene: Scene, character: Character, test: Test, *causes: str) -> OwnSave:
    """Adds their working gear to a save."""
    gear = scene.around.working_gear(character)
    helping = [one.name for one in gear if one.save_bonus or one.advantage]
    return OwnSave("Against radiation", with_gear(test, gear), [*causes, *helping])


def lost_con(character: Character, modifier_lost: int) -> Iterator[Figure]:
    if not modifier_lost:
        return
    yield Figure(f"Con checks {signed(-modifier_lost)}")
    level = character.stats.level
    points = signed(-modifier_lost * (level or 1))
    yield Figure(f"Maximum hit points {points}{'' if level else ' per level'}")


def lost_speed(scene: Scene, character: Character, in_words: str) -> Iterator[Figure]:
    """Gives feet only where their speed was typed in, and otherwise says it `in_words`."""
    speed = mechanic_of(scene.rules).speed(scene.rules, scene.world.campaign.options, character)
    if speed == character.full_speed:
        return
    if character.stats.speed is None:
        yield Figure(f"Speed {in_words}")
    else:
        yield Figure(f"Speed {speed} feet", f"(normally {character.full_speed})")


def _saves(scene: Scene, character: Character, *, dark: bool) -> Iterator[Figure]:
    """Yields their plain save, and then each other one that has more to count."""
    rules = scene.rules
    mechanic = mechanic_of(rules)
    if not mechanic.has_saves(rules):
        return
    display = display_of(rules).status
    last = usual = own_test(mechanic.save_style(rules), character.stats.save)
    if not usual.style:
        bonus = mechanic.save_bonus(rules, character)
        last = mechanic.d20_test(scene.world.campaign.options, character, 0, bonus)
    normally = f"(normally {usual.rating})" if last.bonus != usual.bonus else ""
    name = f"{display.save_name(rules)} save"
    yield Figure(f"{name} {_roll_text(last)}", normally, _compared(last, usual))
    for save in display.saves(scene, character, dark=dark):
        kind = _compared(save.test, last)
        if kind != "plain" or save.causes:
            yield Figure(f"{save.name} {_roll_text(save.test)}", _reasons(save), kind)
        last = save.test


def _roll_text(test: Test) -> str:
    return test.rating + _EDGES[test.lean()]


def _compared(test: Test, other: Test) -> Kind:
    if test.bonus < other.bonus or test.lean() < other.lean():
        return "worse"
    return "better" if test.bonus > other.bonus or test.lean() > other.lean() else "plain"


def _reasons(save: OwnSave) -> str:
    reasons = [f"counting {listed(save.causes)}"] if save.causes else []
    if save.test.advantages and save.test.disadvantages:
        reasons.append("(advantage and disadvantage cancel)")
    return " ".join(reasons)


def _immunities(scene: Scene, character: Character, *, dark: bool) -> Iterator[Figure]:
    if scene.rules.is_immune(character.stats) and not dark:
        yield Figure("Immune to radiation", kind="better")
        return
    best = max(scene.around.working_gear(character), key=lambda gear: gear.immunity, default=None)
    if best and best.immunity:
        levels = "level" if best.immunity == 1 else f"{best.immunity} levels"
        yield Figure(f"Safe from the mildest {levels} of radiation", f"with {best.name}", "better")
