"""Loot is radioactive gear, which is secret until a counter, a spell or the GM has shown it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from rules.engine.character import Character
from rules.engine.events import LootShown
from rules.engine.game import Game
from rules.engine.state import Running, World
from rules.gear import Gear, Item, Known
from rules.space.detection import detect, taken_as_near
from rules.space.hazards import level_at, placed
from rules.space.maps import Spot, Zone
from rules.space.surroundings import Surroundings


class Loot:
    """This is one artifact, or one character's doses of something tainted."""

    holder: Character | None

    @property
    def gear(self) -> Gear:
        raise NotImplementedError

    @property
    def known(self) -> Known:
        raise NotImplementedError

    def is_known(self, *, hidden: bool) -> bool:
        return not hidden if self.known is None else self.known

    def set_known(self, world: World, known: bool) -> None:
        raise NotImplementedError

    def level(self, around: Surroundings) -> str | None:
        """Returns its level, whether or not anything holds that in. It may have faded away."""
        raise NotImplementedError

    def is_masked(self, around: Surroundings) -> bool:
        """Returns whether something, such as a lead box or a spell, keeps it from instruments."""
        raise NotImplementedError

    def spot(self, world: World) -> Spot | None:
        raise NotImplementedError


@dataclass
class ArtifactLoot(Loot):
    holder: Character | None
    source: Zone

    @property
    def gear(self) -> Gear:
        assert self.source.artifact
        return self.source.artifact.gear

    @property
    def known(self) -> Known:
        """The GM has given their word on one that they have revealed with its level."""
        assert self.source.artifact
        known = self.source.artifact.known
        return self.source.revealed == "level" if known is False else known

    def set_known(self, world: World, known: bool) -> None:
        source = self.source
        assert source.artifact
        artifact = structs.replace(source.artifact, known=known)
        revealed = source.revealed if known else ""
        world.zones[source.id] = structs.replace(source, artifact=artifact, revealed=revealed)

    def level(self, around: Surroundings) -> str | None:
        return level_at(self.source, around.rules, around.clock)

    def is_masked(self, around: Surroundings) -> bool:
        return not self.source.live(around.clock) or around.is_suppressed(self.source)

    def spot(self, world: World) -> Spot | None:
        lying = placed(self.source, world)
        return Spot(lying.map, lying.centre) if lying.map and lying.centre else None


@dataclass
class TaintedLoot(Loot):
    holder: Character
    item: Item

    @property
    def gear(self) -> Gear:
        return self.item.gear

    @property
    def known(self) -> Known:
        return self.item.known

    def set_known(self, world: World, known: bool) -> None:
        """Whoever has already taken some learns of it too, or no longer reads of it."""
        self.item.known = known
        for character in world.characters.values():
            for intake in character.intakes:
                if intake.label == self.gear.name:
                    intake.secret = not known

    def level(self, around: Surroundings) -> str:
        return around.rules.source_level(self.gear.strength).key

    def is_masked(self, around: Surroundings) -> bool:
        return bool(around.shields.cover(self.holder))

    def spot(self, world: World) -> Spot | None:
        return self.holder.position(world.campaign.clock)


def loot_of(world: World, source: Zone) -> ArtifactLoot:
    return ArtifactLoot(world.characters.get(source.carrier or ""), source)


def find_loot(world: World, holder_id: str | None, key: str | None) -> Loot | None:
    """Returns the artifact whose source has that key, or else the holder's tainted doses."""
    source = world.zones.get(key or "")
    if source and source.artifact:
        return loot_of(world, source)
    if holder := world.characters.get(holder_id or ""):
        for item in holder.gear:
            if item.key == key and item.gear.taken_in:
                return TaintedLoot(holder, item)
    return None


def loot_in(world: World, holder: Character, item: Item) -> list[Loot]:
    """Returns one for each that they have of an artifact, and none if the item is harmless."""
    if item.gear.taken_in:
        return [TaintedLoot(holder, item)]
    return [ArtifactLoot(holder, source) for source in world.sources_of(holder.id, item)]


def known_keys(world: World, *, hidden: bool) -> set[str]:
    """Returns the keys of the gear that the players know to be radioactive."""
    found: list[tuple[str, Loot]] = [
        (zone.artifact.key, loot_of(world, zone)) for zone in world.zones.values() if zone.artifact
    ]
    for holder in world.characters.values():
        found += [(i.key, TaintedLoot(holder, i)) for i in holder.gear if i.gear.taken_in]
    return {key for key, loot in found if loot.is_known(hidden=hidden)}


def tainted_near(around: Surroundings, caster: Character, spell: Running) -> Iterator[TaintedLoot]:
    """Yields the player characters' tainted doses that a detecting spell reaches."""
    for holder in around.world.party:
        if holder.is_player_character and holder.presence == "present":
            tainted = (TaintedLoot(holder, item) for item in holder.gear if item.gear.taken_in)
            for loot in tainted:
                if not loot.is_masked(around) and _is_near(around, caster, spell, holder):
                    yield loot


def _is_near(around: Surroundings, caster: Character, spell: Running, other: Character) -> bool:
    here = caster.position(around.clock)
    there = other.position(around.clock)
    if not here or not there:
        near = spell.covered or taken_as_near(around.world, caster)
        return other is caster or other.id in near
    if here.map != there.map or math.dist(here.at, there.at) > spell.radius:
        return False
    return not around.opaque_walls(here.map).hides(there.at, here.at)


def detected(around: Surroundings) -> Iterator[tuple[Character, Loot]]:
    """Yields the loot that player characters' spells find, each with the caster. They sense what
    a monster or an NPC carries, but cannot see which of its things that is."""
    world = around.world
    for spell in world.spells_in_force():
        caster = world.characters.get(spell.caster or "")
        if not (spell.behaviour.senses and caster and caster.is_player_character):
            continue
        sources = detect(around, caster, spell.radius, spell.covered).sources
        artifacts = [loot_of(world, world.zones[one.whole]) for one in sources if one.artifact]
        for loot in (*artifacts, *tainted_near(around, caster, spell)):
            if not loot.holder or loot.holder.is_player_character:
                yield caster, loot


def show_detected(game: Game) -> None:
    """Shows what the spells find as an action ends, which is when the casters' sheets list it."""
    world = game.world
    if not any(spell.behaviour.senses for spell in world.campaign.spells):
        return
    around = game.around()
    for caster, loot in detected(around):
        if not loot.known and (level := loot.level(around)):
            loot.set_known(world, True)
            game.record(LootShown(loot.gear.name, level, "spell"), caster)
