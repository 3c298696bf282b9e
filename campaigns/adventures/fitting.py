"""Fits an adventure to another ruleset, and says what that changed."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs

from campaigns.adventures.file import Origin
from campaigns.party.sheets import sheet_of
from rules.actions.adventures import Adventure, Creature
from rules.dice.save_numbers import possible_saves, usual_save, written_save
from rules.engine.character import Attack, StatBlock
from rules.errors import RuleError
from rules.gear import Gear, unread_gear_fields
from rules.importing.characters.draft import LABELS
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Level, Ruleset
from rules.space.maps import Zone
from rules.space.places import Place
from rules.units.words import listed

_READ_BY_ALL = ("name", "con", "save", "level", "speed", "immune", "gms_own")
_GEAR_WORDS = {
    "levels": "cure for exhaustion",
    "any_cause": "cure for exhaustion",
    "cures": "cure for sickness",
    "cure_delay": "cure for sickness",
    "heals_damage": "healing of Con damage",
    "heals_drain": "healing of Con drain",
    "heals_creep": "healing of Creep",
    "removes": "lowering of dose",
    "dosimeter": "dosimeter",
}


class Use(NamedTuple):
    """A use is one of the adventure's levels, as an area has it or as a source does."""

    level: str
    is_source: bool


class Fitting:
    """A fitting matches each level by its rank, but for those that are `chosen`."""

    def __init__(
        self, adventure: Adventure, old: Origin, new: Ruleset, chosen: Mapping[Use, str] = {}
    ) -> None:
        self._old = old.rules
        self._old_style = old.saves
        self._new = new
        self._chosen = chosen
        self._glowing = {zone.carrier for zone in adventure.zones if not zone.artifact}
        self.users: dict[Use, list[str]] = {}
        """These name what has each level that needs matching."""
        self.changes: dict[str, list[str]] = {}
        """These are sentences, by the name of the creature or the item that they are about."""
        self.adventure = structs.replace(
            adventure,
            zones=tuple(map(self._zone, adventure.zones)),
            places=tuple(map(self._place, adventure.places)),
            creatures=tuple(map(self._creature, adventure.creatures)),
        )

    def match(self, use: Use) -> Level:
        if use in self._chosen:
            return self._new.level(self._chosen[use])
        strength = self._old.strength(use.level)
        return (self._new.source_level if use.is_source else self._new.area_level)(strength)

    def _level(self, key: str, user: str, *, is_source: bool) -> str:
        level = next((one for one in self._old.levels if one.key == key), None)
        if not level:
            raise RuleError(f"Its ruleset has no level “{key}”.")
        is_here = any((one.key, one.name) == (key, level.name) for one in self._new.levels)
        if is_here and self._is_at_home:
            return key
        if _has_both_kinds(self._old):
            use = Use(key, level.source)
        else:
            use = Use(key, is_source and _has_both_kinds(self._new))
        _note(self.users.setdefault(use, []), user)
        return self.match(use).key

    @property
    def _is_at_home(self) -> bool:
        return (self._old.name, self._old.mechanic) == (self._new.name, self._new.mechanic)

    def _say(self, name: str, sentence: str) -> None:
        _note(self.changes.setdefault(name, []), sentence)

    def _zone(self, zone: Zone) -> Zone:
        level = zone.level and self._level(zone.level, zone.name, is_source=zone.kind == "source")
        artifact = zone.artifact
        if artifact:
            artifact = structs.replace(artifact, gear=self._gear(artifact.gear))
        return structs.replace(zone, level=level, artifact=artifact)

    def _place(self, place: Place) -> Place:
        provisions = []
        for provision in place.provisions:
            user = f"the {provision.kind} at {place.name}"
            level = provision.level and self._level(provision.level, user, is_source=True)
            provisions.append(structs.replace(provision, level=level))
        return structs.replace(place, provisions=tuple(provisions))

    def _creature(self, creature: Creature) -> Creature:
        return structs.replace(
            creature,
            stats=self._with_save(self._stats(creature)),
            attack=self._attack(creature.name, creature.attack) if creature.attack else None,
            gear=tuple(structs.replace(item, gear=self._gear(item.gear)) for item in creature.gear),
        )

    def _stats(self, creature: Creature) -> StatBlock:
        stats = creature.stats
        read = (*_READ_BY_ALL, *mechanic_of(self._new).stats_read(self._new))
        plain = structs.asdict(StatBlock(stats.name))
        lost = {
            n: usual for n, usual in plain.items() if n not in read and getattr(stats, n) != usual
        }
        if not lost or self._is_at_home:
            return stats
        labels = listed([f"“{LABELS[name]}”" for name in lost])
        self._say(stats.name, f"These rules have no use for {labels}.")
        fitted = stats.with_values(lost)
        was_unharmed = stats.tireless or (stats.poison == "immune" and creature.id in self._glowing)
        if (
            was_unharmed
            and lost.keys() & {"tireless", "poison"}
            and not self._new.is_immune(fitted)
        ):
            self._say(stats.name, "Becomes immune to radiation.")
            return structs.replace(fitted, immune=True)
        return fitted

    def _with_save(self, stats: StatBlock) -> StatBlock:
        sheet = sheet_of(self._new)
        if self._old_style == sheet.style and stats.save in possible_saves(sheet.style):
            return stats
        save = usual_save(sheet.style)
        if sheet.has_saves:
            usual = f"{sheet.save_label} {sheet.written('save', save)}"
            old = written_save(self._old_style, stats.save)
            self._say(stats.name, f"Gets the usual {usual}, in place of the file’s {old}.")
        return structs.replace(stats, save=save)

    def _attack(self, name: str, attack: Attack) -> Attack | None:
        level = attack.level and self._level(
            attack.level, f"{name}’s {attack.name}", is_source=True
        )
        fitted = structs.replace(attack, level=level)
        if not attack.damage:
            return fitted
        if not _has_damage(self._new):
            what = f"the attack with its {attack.name}"
            loss = "keeps only its wound" if level else "is left out"
            self._say(name, f"These rules have no radiation damage, so {what} {loss}.")
            return structs.replace(fitted, damage="") if level else None
        if not self._is_at_home:
            damage = self._new.name_dice(attack.damage)
            self._say(
                name, f"It still deals {damage} with its {attack.name}. Check that this suits."
            )
        return fitted

    def _gear(self, gear: Gear) -> Gear:
        plain = Gear(gear.name)
        lost = [name for name in unread_gear_fields(self._new.mechanic) if getattr(gear, name)]
        fitted = structs.replace(gear, **{name: getattr(plain, name) for name in lost})
        if lost:
            words = listed(list(dict.fromkeys(_GEAR_WORDS.get(name, name) for name in lost)))
            self._say(gear.name, f"These rules have no use for its {words}.")
            fitted = structs.replace(fitted, suit=gear.suit and fitted.protects)
        if gear.strength < 1:
            return fitted
        was = self._old.source_level(gear.strength).key
        level = self._level(was, gear.name, is_source=True)
        is_unchanged = self._new.source_level(gear.strength).key == level
        return (
            fitted if is_unchanged else structs.replace(fitted, strength=self._new.strength(level))
        )


def _note(found: list[str], text: str) -> None:
    if text not in found:
        found.append(text)


def _has_both_kinds(rules: Ruleset) -> bool:
    return len({level.source for level in rules.levels}) > 1


def _has_damage(rules: Ruleset) -> bool:
    hits = mechanic_of(rules).hits
    try:
        if hits:
            hits.check(rules)
    except RuleError:
        return False
    return hits is not None
