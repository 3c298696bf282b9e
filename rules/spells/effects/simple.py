"""These effects only start a spell running. The engine does the rest."""

from collections.abc import Iterator

from rules.actions.spells import Cast
from rules.engine.character import Character
from rules.engine.events import Reminder, Suppressed
from rules.engine.game import Game
from rules.engine.state import Running, World
from rules.errors import RuleError
from rules.space.maps import Zone
from rules.spells.effect import Effect
from rules.spells.running import start
from rules.spells.spell import Spell
from rules.units.words import listed


class Text(Effect):
    key = "text"
    label = "Text only"

    def summary(self, spell: Spell) -> str:
        return "Records the casting; the rest is up to the GM"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        start(game, cast)


class Shield(Effect):
    key = "shield"
    label = "Shield from radiation"
    parameters = ("radius",)
    inputs = ("at", "who")
    needs_duration = centres_on_caster = shields = True

    def summary(self, spell: Spell) -> str:
        return f"Shields the caster and everyone within {spell.radius:,} feet from radiation"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        covered = tuple(creature.id for creature in creatures)
        start(game, cast, covered=covered, spot=None if cast.caster else cast.at)

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        caster = world.characters.get(cast.caster or "")
        centre = caster.spot if caster else cast.at
        ticked = (c for c in world.everyone if c.id in cast.targets and c is not caster)
        placed = [character.name for character in ticked if character.spot]
        if centre and placed:
            yield (
                f"Ticking {listed(placed)} makes no difference. "
                f"A token is shielded only while it is within {cast.spell.radius} feet."
            )


class Detect(Effect):
    key = "detect"
    label = "Detect radiation"
    parameters = ("radius",)
    needs_duration = centres_on_caster = senses = True

    def summary(self, spell: Spell) -> str:
        return f"Shows the caster what radiation is within {spell.radius:,} feet"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        start(game, cast)


class Suppress(Effect):
    key = "suppress"
    label = "Suppress a source"
    inputs = ("source", "who", "dc", "foes")
    needs_duration = suppresses = True

    def summary(self, spell: Spell) -> str:
        return "Stops one source from irradiating anyone"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        if len(creatures) != (0 if cast.source else 1):
            raise RuleError("Choose one source or one creature.", "source")
        target = _aimed_at(game.world, creatures[0] if creatures else game.zone(cast.source or ""))
        if isinstance(target, Character):
            start(game, cast, target=target.id, dc=cast.dc)
        elif target.kind == "source":
            start(game, cast, zone=target.id, dc=None if target.creature_save is None else cast.dc)
        else:
            raise RuleError(f"{target.name} is an area. Only a source can be suppressed.", "source")
        game.record(Suppressed(target.name))
        for words in _warnings_of_other_artifacts(game.world, target):
            game.record(Reminder(words))

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        creatures = [world.characters[key] for key in cast.targets if key in world.characters]
        chosen = world.zones.get(cast.source or "") or next(iter(creatures), None)
        target = _aimed_at(world, chosen) if chosen else None
        if isinstance(chosen, Character) and isinstance(target, Zone):
            yield f"{chosen.name} has no aura, so this suppresses their {target.name}."
        if target:
            yield from _warnings_of_other_artifacts(world, target)
        has_a_save = isinstance(target, Zone) and target.creature_save is not None
        if (isinstance(target, Character) or cast.foes or has_a_save) and cast.dc is None:
            yield "With no save DC, the creature gets no save to break free."

    def restarts(self, new: Running, old: Running) -> bool:
        return (old.effect, old.zone, old.target) == (new.effect, new.zone, new.target)


def _aimed_at(world: World, chosen: Character | Zone) -> Character | Zone:
    """Returns the monster for its aura, and the artifact for someone who only holds one."""
    if isinstance(chosen, Zone):
        carrier = world.characters.get(chosen.carrier or "")
        return carrier if carrier and carrier.foe and not chosen.artifact else chosen
    if chosen.attack or world.aura(chosen.id):
        return chosen
    artifacts = _live_artifacts(world, chosen.id)
    if len(artifacts) > 1:
        raise RuleError(
            f"{chosen.name} holds {len(artifacts)} artifacts, and the spell stops only one. "
            f"Untick {chosen.name}, and choose the artifact under Source.",
            "source",
        )
    return artifacts[0] if artifacts else chosen


def _live_artifacts(world: World, holder: str) -> list[Zone]:
    return [z for z in world.carried_by(holder) if z.artifact and z.live(world.campaign.clock)]


def _warnings_of_other_artifacts(world: World, target: Character | Zone) -> Iterator[str]:
    """Tells of the artifacts that are in the same hands, and that no spell has stopped."""
    holder = target if isinstance(target, Character) else world.characters.get(target.carrier or "")
    if not holder:
        return
    spells = world.spells_in_force()
    others = [zone for zone in _live_artifacts(world, holder.id) if zone.id != target.id]
    names = [zone.name for zone in others if not any(one.suppresses(zone) for one in spells)]
    for name in dict.fromkeys(names):
        other = "other " if name == target.name else ""
        yield f"{holder.name}’s {other}{name} goes on irradiating."


EFFECTS = (Text(), Shield(), Detect(), Suppress())
