"""These actions edit characters, crowds and options, replace the dead, and let newcomers in."""

import math
from copy import copy
from itertools import count, islice

from msgspec import field, structs

from rules.actions import Action
from rules.engine.character import Character, StatBlock
from rules.engine.events import Edited, Joined, Presence, PresenceSet, changes_between
from rules.engine.game import Game
from rules.engine.numbering import make_way, unmet, unused_names
from rules.engine.stage import send_offstage, thaw
from rules.engine.state import Options, World
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError

MOST_CHARACTERS = 100

SAME_SPOT = 1
"""Tokens this many feet apart still stand together."""


class AddCharacter(Action, tag="add-character", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")
    prior_harm: int = field(default=0, name="exhaustion")
    """They arrive with this much, in the mechanic's own measure."""
    waits_at: str | None = None
    """Given a place, they are an NPC who waits there offstage."""

    def run(self, game: Game) -> None:
        character = _create(game, self.id, self.stats, self.prior_harm)
        if self.waits_at:
            character.stats = structs.replace(self.stats, gms_own=True)
            send_offstage(game, [character], game.place(self.waits_at))
            return
        game.record(Joined(), character)
        game.check_death(character)
        rejoin(game, character)


def _create(game: Game, key: str, stats: StatBlock, prior_harm: int = 0) -> Character:
    """Puts a new character at the end of the party."""
    if sum(not one.foe for one in game.world.with_offstage) >= MOST_CHARACTERS:
        raise RuleError(f"A campaign holds at most {MOST_CHARACTERS} characters.")
    _check_name(game, key, stats.name)
    order = max((other.order + 1 for other in game.world.with_offstage), default=0)
    character: Character = game.mechanic.new_character(key, order, stats, prior_harm)
    game.world.characters[key] = character
    return character


class ReplaceCharacter(Action, tag="replace-character", frozen=True, omit_defaults=True):
    """Archives a dead character, and adds another in their place in the party's order.

    It never waits for dice, since the player is sent to the new sheet at once. So anyone whom it
    takes clear of an artifact makes their save when the clock next runs, at the same game time.
    """

    id: str
    stats: StatBlock
    replaced: str
    name: str
    """This is the dead character's, for the title."""
    with_gear: bool = False
    beside: str | None = None
    """The newcomer's token is put where this character's stands."""

    def run(self, game: Game) -> None:
        dead = game.character(self.replaced)
        check_replaceable(dead)
        newcomer = _create(game, self.id, self.stats)
        last = newcomer.order
        newcomer.order = dead.order
        dead.order = last
        if self.beside:
            newcomer.spot = game.character(self.beside).position(game.clock)
            newcomer.crossing = copy(game.character(self.beside).crossing)
        if self.with_gear:
            _inherit_gear(game.world, dead, newcomer)
        dead.frozen_at = dead.now(game.clock)
        dead.presence = "archived"
        game.record(PresenceSet("archived"), dead)
        game.record(Joined(dead.name, bool(newcomer.gear)), newcomer)
        rejoin(game, newcomer)


def check_replaceable(character: Character) -> None:
    if character.foe:
        raise RuleError(f"{character.name} is not one of the party.")
    if not character.dead:
        raise RuleError(f"{character.name} is alive, and only the dead can be replaced.")
    if character.presence == "archived":
        raise RuleError(f"{character.name} is archived. Bring them back to replace them.")


def _inherit_gear(world: World, dead: Character, heir: Character) -> None:
    """Moves each item as it is: worn, stowed or boxed. Death has ended any dose that worked."""
    heir.gear = dead.gear
    dead.gear = []
    for source in world.carried_by(dead.id):
        if source.artifact:
            world.zones[source.id] = structs.replace(source, carrier=heir.id)


class EditStats(Action, tag="edit-stats", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        _check_name(game, self.id, self.stats.name)
        if character.is_offstage and not (character.foe or self.stats.gms_own):
            raise RuleError(f"{character.name} waits offstage, as only an NPC can.", "gms_own")
        changes = changes_between(structs.asdict(character.stats), structs.asdict(self.stats))
        unedited = structs.replace(character)
        character.stats = self.stats
        character.is_local &= self.stats.gms_own
        game.record(Edited(changes), character, felt="con" in changes)
        game.mechanic.after_edit(game, unedited, character)
        game.check_death(character)
        settle_the_clear(game)


class SetPresence(Action, tag="set-presence", frozen=True):
    id: str
    presence: Presence

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        if character.is_offstage:
            raise RuleError(f"{character.name} waits offstage. Bring them on first.")
        if self.presence == "present":
            thaw(game, character)
        else:
            character.frozen_at = character.now(game.clock)
            game.cut_short(character)
        was_away = character.presence != "present"
        character.presence = self.presence
        if was_away:
            rejoin(game, character)
        game.record(PresenceSet(self.presence), character)
        settle_the_clear(game)


class SetOptions(Action, tag="set-options", frozen=True):
    options: Options

    def run(self, game: Game) -> None:
        game.world.campaign.options = self.options


def _check_name(game: Game, key: str, name: str) -> None:
    for other in game.world.with_offstage:
        if other.id != key and other.name.casefold() == name.casefold():
            where = ", who waits offstage" if other.is_offstage else ""
            raise RuleError(f"There is already a character called {other.name}{where}.", "name")


class AddCrowd(Action, tag="add-crowd", frozen=True, omit_defaults=True):
    """Adds characters to the crowd that the stat block names, which may be a new one."""

    ids: tuple[str, ...]
    stats: StatBlock = field(name="sheet")
    prior_harm: int = 0
    waits_at: str | None = None

    def run(self, game: Game) -> None:
        typed = self.stats.name
        crowds = (character.crowd for character in game.world.with_offstage)
        crowd = next((crowd for crowd in crowds if crowd.casefold() == typed.casefold()), typed)
        yielding = [] if self.waits_at else unmet(game.world, crowd)
        others = (one for one in game.world.with_offstage if one not in yielding)
        free = unused_names(others, (f"{crowd} {number}" for number in count(1)))
        names = list(islice(free, len(self.ids)))
        make_way(game.world, yielding, names)
        for key, name in zip(self.ids, names, strict=True):
            stats = structs.replace(self.stats, name=name, gms_own=True)
            AddCharacter(key, stats, self.prior_harm, self.waits_at).run(game)
            game.character(key).crowd = crowd
            game.character(key).spot = game.character(self.ids[0]).spot


class EditCrowd(Action, tag="edit-crowd", frozen=True):
    crowd: str
    renamed: str
    edits: tuple[EditStats, ...]

    def run(self, game: Game) -> None:
        others = {c.crowd.casefold() for c in game.world.with_offstage if c.crowd != self.crowd}
        if self.renamed.casefold() in others:
            raise RuleError(f"There is already a crowd called {self.renamed}.", "name")
        for member in _members(game, self.crowd, with_offstage=True):
            member.crowd = self.renamed
        for edit in self.edits:
            edit.run(game)


class SetCrowdPresence(Action, tag="set-crowd-presence", frozen=True):
    crowd: str
    presence: Presence

    def run(self, game: Game) -> None:
        for member in _members(game, self.crowd):
            if member.presence != self.presence:
                SetPresence(member.id, self.presence).run(game)


def _members(game: Game, crowd: str, *, with_offstage: bool = False) -> list[Character]:
    members = game.world.members(crowd, with_offstage=with_offstage)
    if not members:
        raise RuleError(f"There is no crowd called {crowd}.")
    return members


ImportStep = AddCharacter | AddCrowd | EditStats


class ImportCharacters(Action, tag="import-characters", frozen=True):
    """Adds or edits several characters. It holds the accepted numbers, and nothing of a file."""

    names: tuple[str, ...]
    """The names are for its title. A crowd has one."""
    steps: tuple[ImportStep, ...]

    def run(self, game: Game) -> None:
        for step in self.steps:
            step.run(game)


class JoinIn(Action, tag="join-in", frozen=True):
    """Has them do as the target does for the time left. A walk takes their tokens along."""

    who: tuple[str, ...]
    target: str

    def run(self, game: Game) -> None:
        (leader,) = game.able([self.target])
        if not leader.plan:
            raise RuleError(f"{leader.name} has no rest, stay or walk left to join.")
        for character in game.able(self.who):
            if character.plan:
                raise RuleError(f"{character.name} already has something to do.")
            _do_as(character, leader)
        settle_the_clear(game)


def rejoin(game: Game, character: Character) -> None:
    """Has someone who was dead, away or unknown join in, unless the GM must decide.
    The GM must if the party is split, or if it would put them in a stay or move their token."""
    groups = busy_groups(game.world)
    is_apart = character.foe or character.is_local
    if len(groups) != 1 or is_apart or character.plan or not character.active:
        return
    others = (one for one in game.world.active_player_characters if one is not character)
    leader = groups[0][0]
    if leader.stay or not all(other.plan for other in others):
        return
    if not leader.walk or _stand_together(character, leader, game.clock):
        _do_as(character, leader)


def busy_groups(world: World) -> list[list[Character]]:
    """Returns those of the party who have a plan, grouped by what they are doing."""
    groups: list[list[Character]] = []
    for character in world.party:
        if not (character.active and character.plan):
            continue
        group = next((one for one in groups if _do_the_same(one[0], character)), None)
        if group:
            group.append(character)
        else:
            groups.append([character])
    return groups


def _do_the_same(one: Character, other: Character) -> bool:
    walk_alike = one.walk.is_shared_with(other.walk) if one.walk else not other.walk
    return walk_alike and (one.rest, one.stay) == (other.rest, other.stay)


def _stand_together(one: Character, other: Character, clock: int) -> bool:
    here = one.position(clock)
    there = other.position(clock)
    if not here or not there or here.map != there.map:
        return False
    return math.dist(here.at, there.at) <= SAME_SPOT


def _do_as(character: Character, leader: Character) -> None:
    if leader.walk:
        character.spot = leader.spot
        character.crossing = None
        character.inside = []
        character.walk = structs.replace(leader.walk)
    if leader.rest:
        character.rest = structs.replace(leader.rest)
    if leader.stay:
        character.stay = structs.replace(leader.stay)
