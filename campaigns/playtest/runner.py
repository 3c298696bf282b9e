"""Plays one scenario in a campaign of its own, and reports in the shape of its `expect`."""

import math
from collections import deque
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, fair_roll
from campaigns.core.presenters.odds import forecaster
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.core.storage.history import events_of, read
from campaigns.home.starting import create_campaign
from campaigns.playtest import format
from campaigns.playtest.rulesets import ruleset_named
from rules.actions import Action
from rules.actions.health import Hit, Treat
from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.roster import AddCharacter, SetOptions
from rules.actions.spells import Cast
from rules.actions.time import Group, Spend, Wait
from rules.actions.walls import EditWalls, SetDoor
from rules.engine.character import Character, StatBlock
from rules.engine.events import Save
from rules.engine.state import Options
from rules.errors import RuleError
from rules.odds.base import Budget, OverBudgetError
from rules.space.maps import Map, March, Spot, Zone
from rules.space.walking import plan_walk
from rules.space.walls import Door
from rules.units.clock import DAY, NIGHT


class ScriptedDice:
    """Rolls a scenario's faces in order, and objects to any that are missing or left over."""

    def __init__(self, dice: dict[str, dict[str, list[int]]], names: dict[str, str]) -> None:
        self._names = names
        self._faces = {
            (name, purpose): deque(faces)
            for name, purposes in dice.items()
            for purpose, faces in purposes.items()
        }

    def __call__(self, who: str, purpose: str, sides: int) -> int:
        name = self._names.get(who, who)
        faces = self._faces.get((name, purpose))
        if not faces:
            raise RuleError(f"{name} is missing a d{sides} for “{purpose}”.")
        if not 1 <= faces[0] <= sides:
            raise RuleError(f"{name}’s “{purpose}” die is a d{sides}, and cannot show {faces[0]}.")
        return faces.popleft()

    def check_all_used(self) -> None:
        for (name, purpose), faces in self._faces.items():
            if faces:
                raise RuleError(f"{name} has “{purpose}” dice left over: {list(faces)}.")


class Playtest:
    def __init__(self, scenario: format.Scenario, folder: Path) -> None:
        self.scenario = scenario
        gm = models.User.objects.create(username=models.random_id())
        self.campaign = create_campaign(gm, "Playtest", ruleset_named(scenario.ruleset, folder))
        self.ids = {member.name: models.random_id() for member in scenario.characters}
        self.map = Map(models.random_id(), "Playtest", 1000, 1000, 5)
        self.forecasts: list[dict[str, Any]] = []
        names = {key: name for name, key in self.ids.items()}
        self.dice = None if scenario.dice is None else ScriptedDice(scenario.dice, names)

    def run(self) -> dict[str, Any]:
        self._set_up()
        for step in self.scenario.steps:
            self._take(step)
        if self.dice:
            self.dice.check_all_used()
        return report(self.scene) | ({"forecasts": self.forecasts} if self.forecasts else {})

    @property
    def scene(self) -> Scene:
        self.campaign.refresh_from_db()
        return Scene(self.campaign)

    def _set_up(self) -> None:
        if len(self.ids) < len(self.scenario.characters):
            raise RuleError("Two characters have the same name.")
        if unknown := self.scenario.options.keys() - set(Options.__struct_fields__):
            raise RuleError(f"There is no option “{min(unknown)}”.")
        self._perform(SetOptions(msgspec.convert(self.scenario.options, Options)))
        for member in self.scenario.characters:
            stats = msgspec.convert(member, StatBlock, from_attributes=True)
            self._perform(AddCharacter(self.ids[member.name], stats, member.exhaustion))
        self._perform(SaveMap(self.map))
        self._perform(SaveZones(tuple(map(self._zone, self.scenario.zones))))
        if self.scenario.walls:
            self._perform(self._walls())

    def _walls(self) -> EditWalls:
        walls = []
        doors = []
        for number, given in enumerate(self.scenario.walls, 1):
            name = given.name or f"Door {number}"
            segments = list(pairwise(given.line))
            if given.door and len(segments) > 1:
                raise RuleError(f"The door “{name}” must be a line of two points.")
            if given.door:
                doors.append(Door(name, segments[0], "open" if given.open else "closed"))
            else:
                walls += segments
        return EditWalls(self.map.id, tuple(walls), tuple(doors))

    def _zone(self, given: format.Zone) -> Zone:
        zone = Zone(models.random_id(), given.name, "area", given.level, self.map.id, given.polygon)
        as_given = ("through_walls", "starts", "ends", "fades")
        zone = msgspec.structs.replace(zone, **{name: getattr(given, name) for name in as_given})
        if not given.circle:
            return zone
        x, y, radius = given.circle
        source = any(level.source for level in self.scene.rules.levels if level.key == given.level)
        kind = "source" if source or given.source else "area"
        return msgspec.structs.replace(zone, kind=kind, centre=(x, y), radius=radius)

    def _perform(self, action: Action) -> None:
        play.perform(Submission(self.campaign.pk, roller=self.dice or fair_roll), action)

    def _take(self, step: format.Step) -> None:
        if isinstance(step, format.Forecast):
            self._forecast(step, self._living(step.who))
        elif action := self._action(step, self._living(step.who)):
            end = self.scene.clock + _rounds_of(action)
            self._perform(action)
            while (left := end - self.scene.clock) > 0:
                self._perform(Wait(left))

    def _forecast(self, step: format.Forecast, who: tuple[str, ...]) -> None:
        scene = self.scene
        display = display_of(scene.rules).odds
        world = scene.world.copy()
        if display.is_reported_alone:
            world.zones = {k: msgspec.structs.replace(z, on=False) for k, z in world.zones.items()}
        asker = forecaster(world, scene.rules)
        # No table is waiting on a playtest, so it can work much harder to be exact.
        asker.exact_steps = 3_000_000
        asker.budget = Budget(10_000_000 * max(1, len(who)))
        try:
            found = asker.odds(_spend(Group(who, step.rounds, step.level)), who)
        except OverBudgetError:
            raise RuleError("That stay is too long to forecast.") from None
        for key, odds in found.items():
            own = display.report(odds)
            rough = {"margin": odds.margin} if odds.plays else {}
            self.forecasts.append({"name": scene.name(key), "death": odds.death, **own, **rough})

    def _id(self, name: str) -> str:
        if name not in self.ids:
            raise RuleError(f"There is no character called {name}.")
        return self.ids[name]

    def _living(self, names: list[str] | None) -> tuple[str, ...]:
        characters = self.scene.world.characters
        keys = map(self._id, self.ids if names is None else names)
        return tuple(key for key in keys if characters[key].active)

    def _action(self, step: format.Step, who: tuple[str, ...]) -> Action | None:
        match step:
            case format.Wait():
                return Wait(step.rounds)
            case format.Expose():
                return _spend(Group(who, step.rounds, level=step.level))
            case format.Rest():
                return _spend(
                    Group(who, DAY, rest="bed") if step.bed else Group(who, NIGHT, rest="night")
                )
            case format.Hit():
                return Hit(who, str(step.radiation)) if who else None
            case format.Treat():
                return Treat(who, step.cure, step.levels) if who else None
            case format.Place():
                return Put(who, Spot(self.map.id, step.at) if step.at else None)
            case format.Door():
                return SetDoor(self.map.id, step.name, "open" if step.open else "closed")
            case format.Cast():
                return self._cast(step)
            case format.Walk():
                march = March(self.map.id, step.path, step.speed)
                return _spend(Group(who, plan_walk(march, (), 0).ends, march=march))

    def _cast(self, step: format.Cast) -> Cast:
        row = self.campaign.spells.filter(built_in=step.spell).first()
        world = self.scene.world
        sources = {zone.name: zone.id for zone in world.zones.values()}
        if not row or (step.zone and step.zone not in sources):
            raise RuleError(
                f"There is no {f'zone “{step.zone}”' if row else f'spell “{step.spell}”'}."
            )
        targets = [self._id(step.target)] if step.target else []
        if step.at:
            placed = [(c.id, c.spot.at) for c in world.party if c.active and c.spot]
            targets = [key for key, at in placed if math.dist(at, step.at) <= row.radius]
        return Cast(
            models.random_id(),
            row.rules,
            self._id(step.caster),
            row.level if step.slot is None else step.slot,
            tuple(targets),
            dc=step.dc,
            attack=step.attack,
            ac=step.ac,
            source=sources.get(step.zone or ""),
        )


def _spend(group: Group) -> Action:
    # A step's time passes even if all whom it names are dead.
    return Spend((group,)) if group.who else Wait(group.rounds)


def _rounds_of(action: Action) -> int:
    if isinstance(action, Spend):
        return action.groups[0].rounds
    return action.rounds if isinstance(action, Wait) else 0


def report(scene: Scene) -> dict[str, Any]:
    display = display_of(scene.rules).status
    characters = {
        character.name: {"dead": character.dead, "saves": _saves(character, display.save_key)}
        | display.report(scene.rules, character)
        | _waiting(scene, character)
        for character in scene.world.party
    }
    return {"clock": scene.campaign.clock, "characters": characters}


def _waiting(scene: Scene, character: Character) -> dict[str, str]:
    options = scene.world.campaign.options
    text = display_of(scene.rules).journal.waiting(scene.rules, options, character)
    return {"waiting": text} if text else {}


def _saves(character: Character, against: str) -> list[dict[str, Any]]:
    events = read(events_of([character.id], kind=Save.kind).reverse())
    return [
        {"at": e.at, against: e.check.test.severity, "dc": e.check.test.dc, "result": e.result}
        for e in events
        if isinstance(e, Save)
    ]
