from collections.abc import Iterator

from rules.actions.casting import Cast
from rules.engine.events import Suppressed
from rules.engine.game import Game
from rules.engine.state import Character, Running, World
from rules.errors import RuleError
from rules.spells.effect import Effect
from rules.spells.running import start
from rules.spells.spell import Spell


class Suppress(Effect):
    key, label = "suppress", "Suppress a source"
    inputs = ("source", "who", "dc", "foes")
    needs_duration = suppresses = True

    def summary(self, spell: Spell) -> str:
        return "Stops one source from irradiating anyone"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        if len(creatures) != (0 if cast.source else 1):
            raise RuleError("Choose one source or one creature.", "source")
        creature = creatures[0] if creatures else _monster_of(game.world, cast)
        if creature:
            start(game, cast, target=creature.id, dc=cast.dc)
            game.record(Suppressed(creature.name))
            return
        zone = game.zone(cast.source or "")
        if zone.kind != "source":
            raise RuleError(f"{zone.name} is an area. Only a source can be suppressed.", "source")
        start(game, cast, zone=zone.id, dc=None if zone.creature_save is None else cast.dc)
        game.record(Suppressed(zone.name))

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        source = world.zones.get(cast.source or "")
        is_a_creature = cast.targets or cast.foes or (source and source.creature_save is not None)
        if (is_a_creature or _monster_of(world, cast)) and cast.dc is None:
            yield "With no save DC, the creature gets no save to break free."

    def restarts(self, new: Running, old: Running) -> bool:
        return (old.effect, old.zone, old.target) == (new.effect, new.zone, new.target)


def _monster_of(world: World, cast: Cast) -> Character | None:
    """A monster and its aura are one thing."""
    source = world.zones.get(cast.source or "")
    carrier = world.characters.get(source.carrier or "") if source and not source.artifact else None
    return carrier if carrier and carrier.foe else None


EFFECT = Suppress()
