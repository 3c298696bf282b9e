"""Checks an archive's worlds and entries beyond their types, and that its game plays on."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from campaigns import models
from campaigns.archive import format
from campaigns.archive.reading import Played
from campaigns.core.commit.transactions import fair_roll
from campaigns.core.commit.versions import check_playable
from campaigns.core.presenters.phrases import plain
from campaigns.core.presenters.wording import TitleContext, title
from campaigns.core.registry import display_of, features, gm_phrase, player_phrase
from campaigns.models.campaigns import seeing_draft
from rules.actions import Action
from rules.actions.health import MOST_INTAKES
from rules.actions.maps import MOST_CORNERS, MOST_MAPS, MOST_ZONES, check_shape
from rules.actions.monsters import MOST_FOES
from rules.actions.places import check_place
from rules.actions.roster import MOST_CHARACTERS
from rules.actions.spells import Cast
from rules.actions.time import Wait
from rules.actions.walls import check_walls
from rules.dice.cup import Cup
from rules.dice.expressions import parse_dice
from rules.engine import play as engine
from rules.engine.character import Character, StatBlock
from rules.engine.events import load_event
from rules.engine.game import Stops
from rules.engine.ledger import Ledger
from rules.engine.patch import Patch, patched
from rules.engine.state import CampaignState, World
from rules.errors import RuleError
from rules.gear import gear_problems
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset, problems
from rules.space.hazards import MOST_FADES
from rules.space.maps import Zone
from rules.space.survey import MOST_STROKES
from rules.space.walls import NO_WALLS
from rules.spells.running import MOST_RUNNING
from rules.spells.spell import spell_problems
from rules.units.clock import DAY, FIRST_MORNING

LARGEST_SCORE = 10**6
_STRANGER = "It names a character that the campaign does not have."


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise RuleError(otherwise)


def check_campaign(campaign: format.Campaign, world: World) -> None:
    for version in campaign.versions.values():
        found = problems(version.rules)
        require(not found, " ".join(found))
        require(version.rules.mechanic == campaign.rules.mechanic, "It mixes two kinds of rules.")
    require(campaign.settings.cursor <= campaign.entries, "It stands past its journal’s end.")
    named = [passage.after for passage in campaign.passages]
    named += [character.developed or 0 for character in campaign.characters.values()]
    require(max(named, default=0) <= campaign.entries, "It names an entry past its journal’s end.")
    known = {key for character in campaign.characters.values() for key in character.known}
    require(known <= campaign.spells.keys(), "A character knows a spell that is missing.")
    _check_swaps(campaign)
    require(campaign.held_version in (None, *campaign.versions), "Its ruleset is missing.")
    check_playable(world, campaign.rules_in_play)


def _check_swaps(campaign: format.Campaign) -> None:
    swaps = campaign.swaps
    entries = {swap.entry for swap in swaps if 1 <= swap.entry <= campaign.entries}
    require(len(entries) == len(swaps), "A replaced picture has no entry of its own.")
    maps = {swap.map for swap in swaps}
    require(maps <= campaign.maps.keys(), "A replaced picture is of a map that is missing.")
    spare = [row.spare_walls for row in campaign.maps.values()]
    spare += [swap.spare_walls or {} for swap in swaps]
    lines = (line for plans in spare for plan in plans.values() for line in plan.lines)
    require(all(start != end for start, end in lines), "A wall has no length.")


class JournalCheck:
    """Follows the journal from an empty table, so that every state undo can reach is checked."""

    def __init__(self, campaign: format.Campaign, present: World) -> None:
        self.campaign = campaign
        self.present = present
        self.world = _empty_table(present.campaign.clock)
        self.number = 0
        self._check_arrival()

    def step(self, entry: format.Entry, played: Played) -> None:
        require(entry.version in self.campaign.versions, "Its ruleset is missing.")
        rules = self.campaign.versions[entry.version].rules
        if not self.number:
            self.world = _empty_table(played.before.campaign.clock)
            self._check_arrival()
        world = patched(self.world, played.after)
        require(patched(world, played.before) == self.world, "It does not follow the entry before.")
        for patch in (played.before, played.after):
            self._check_rows(patch)
        check_playable(world, rules)
        require(entry.other_version in (None, *self.campaign.versions), "Its ruleset is missing.")
        check_world(world, played.after, rules)
        _check_action(entry, played.action, world, rules)
        numbers = set(mechanic_of(rules).new_character("", 0, StatBlock("")).numbers)
        for event in entry.events:
            require(not event.who or event.who in self.campaign.characters, _STRANGER)
            _check_event(event, rules, numbers)
        _check_ledger(entry.ledger, world, rules)
        self.world = world
        self.number += 1
        self._check_arrival()

    def finish(self) -> None:
        count = self.campaign.entries
        require(self.number == count, f"It holds {self.number:,} entries, and not {count:,}.")

    def _check_arrival(self) -> None:
        if self.number == self.campaign.settings.cursor:
            require(self.world == self.present, "It does not lead to the campaign’s state.")

    def _check_rows(self, patch: Patch) -> None:
        for kind in ("characters", "maps", "zones"):
            changes: Mapping[str, Any] = getattr(patch, kind)
            for key, value in changes.items():
                is_listed = key in getattr(self.campaign, kind) and (not value or value.id == key)
                require(is_listed, f"It names {kind} that the campaign does not have.")
        maps = {zone.map for zone in patch.zones.values() if zone and zone.map is not None}
        require(maps <= self.campaign.maps.keys(), "A token or zone is on a map that is missing.")


def _empty_table(clock: int) -> World:
    """Returns the world before any entry, which is at midnight unless `clock` says morning."""
    return World(CampaignState(FIRST_MORNING if clock == FIRST_MORNING else 0))


def check_world(world: World, changed: Patch, rules: Ruleset) -> None:
    characters = world.characters.values()
    zones = world.zones.values()
    spells = world.campaign.spells
    require(world.campaign.clock >= 0, "Its clock is before the first day.")
    for name, count, most in (
        ("characters", len(characters), MOST_CHARACTERS + MOST_FOES),
        ("maps", len(world.maps), MOST_MAPS),
        ("zones", len(zones), MOST_ZONES),
        ("running spells", len(spells), MOST_RUNNING),
    ):
        require(count <= most, f"It has over {most} {name}.")
    people = {z.carrier for z in zones} | {key for s in spells for key in (s.caster, s.target)}
    require(people <= {None, *world.characters}, "A spell or source belongs to nobody.")
    inside = {key for character in characters for key in character.inside}
    require(inside <= world.zones.keys(), "A character is in a zone that is missing.")
    maps = {z.map for z in zones if z.drawn} | {c.map for c in characters}
    maps |= {c.walk.map for c in characters if c.walk}
    maps |= {place.map for place in world.places.values()}
    require(maps <= {None, *world.maps}, "A token or zone is on a map that is missing.")
    require(world.surveys.keys() <= world.maps.keys(), "A survey is of a map that is missing.")
    walled = world.walls.keys() | world.doors.keys()
    require(walled <= world.maps.keys(), "A wall is on a map that is missing.")
    for key in changed.walls.keys() | changed.doors.keys():
        check_walls(world.walls.get(key, NO_WALLS), world.doors.get(key, ()))
    longest = max(map(len, world.surveys.values()), default=0)
    require(longest <= MOST_STROKES, f"A survey has over {MOST_STROKES} strokes.")
    require(all(spell.radius >= 0 for spell in spells), "A spell’s radius is below 0.")
    for game_map in filter(None, changed.maps.values()):
        has_size = min(game_map.width, game_map.height) >= 1 and game_map.grid > 0
        require(has_size, "A map has no size.")
        shift = max(abs(game_map.shift_x), abs(game_map.shift_y))
        require(shift <= 1, "A map’s hexes are shifted by more than one.")
    for zone in filter(None, changed.zones.values()):
        _check_zone(zone, rules)
    for key, place in changed.places.items():
        if place:
            require(place.id == key, "A place is filed under another’s id.")
            check_place(world, rules, place)
    named = {place.link.target for place in world.places.values() if place.link}
    ways = [character.crossing for character in characters if character.crossing]
    named |= {key for way in ways for key in (way.place, way.target)}
    named |= {character.waits_at for character in characters if character.waits_at}
    require(named <= world.places.keys(), "It names a place that is missing.")
    for character in filter(None, changed.characters.values()):
        _check_character(character, rules)


def _check_zone(zone: Zone, rules: Ruleset) -> None:
    require(bool(zone.level) == (zone.kind in ("area", "source")), "A zone’s level does not fit.")
    require(zone.radius >= 0 and (zone.level or zone.drawn), "A zone has no shape.")
    require(zone.drift >= 0 and len(zone.fades) <= MOST_FADES, "A zone’s times are out of range.")
    for problem in gear_problems(zone.artifact.gear, rules.mechanic) if zone.artifact else ():
        raise problem
    if zone.spread:
        require(
            zone.kind == "area" and zone.drawn,
            "A crater, a plume or a storm is not an area on a map.",
        )
        check_shape(zone)
    elif zone.drawn and not zone.centre:
        is_closed = 3 <= len(zone.corners) <= MOST_CORNERS and zone.outline.is_valid
        require(is_closed, "A zone’s outline is broken.")


def _check_character(one: Character, rules: Ruleset) -> None:
    stats = one.stats
    scores = (
        stats.con, stats.level or 0, stats.speed or 0, stats.creep_threshold or 0,
        stats.limit or 0, stats.reduction, stats.resistance, 100 - stats.resistance,
        stats.treat_ranks or 0, abs(stats.treat_bonus or 0), *one.totals.values(),
    )  # fmt: skip
    in_range = min(scores) >= 0 and max(scores) <= LARGEST_SCORE and stats.con
    require(in_range, "A character’s numbers are out of range.")
    mechanic = mechanic_of(rules)
    for name, most in mechanic.correctable_numbers.items():
        # Play can carry a number past the most that a GM may type.
        largest = mechanic.highest_in_play.get(name, max(LARGEST_SCORE, 10 * most))
        require(0 <= getattr(one, name) <= largest, "A character’s numbers are out of range.")
    require(len(one.intakes) <= MOST_INTAKES, "A character has too many things inside them.")
    if one.attack and one.attack.damage:
        parse_dice(one.attack.damage)
    for item in one.gear:
        for problem in gear_problems(item.gear, rules.mechanic):
            raise problem


def _check_action(entry: format.Entry, action: Action, world: World, rules: Ruleset) -> None:
    title(TitleContext(rules), action)
    if isinstance(action, Cast):
        for problem in spell_problems(action.spell, rules.mechanic):
            raise problem
    for key, roll in entry.rolls.items():
        fits = all(1 <= face <= sides for face, sides in zip(roll.faces, roll.sides, strict=True))
        require(fits and key.count(".") == 2, "A roll shows what its dice cannot.")
    for ask in entry.owed:
        require(ask.id.startswith(f"{ask.who}.{ask.purpose}."), "An owed roll is misnamed.")
        require(not ask.who or ask.who in world.characters, "A roll is owed by nobody.")
        require(ask.test or parse_dice(ask.dice).terms, "An owed roll has no dice.")
        if ask.test and ask.test.severity is not None:
            display_of(rules).journal.save_tag(rules, ask.test.severity)


def _check_ledger(ledger: Ledger, world: World, rules: Ruleset) -> None:
    lists = ledger.stints, ledger.convalescences, ledger.journeys, ledger.ordered_walks
    for who in (line.who for lines in lists for line in lines):
        require(who and set(who) <= world.characters.keys(), _STRANGER)
    levels = {origin.level for stint in ledger.stints for origin in stint.origins}
    require(levels <= {level.key for level in rules.levels}, "It names a level that is missing.")


def _check_event(stored: format.Event, rules: Ruleset, numbers: set[str]) -> None:
    """Puts an event into words, as a page would, which shows that its keys are the ruleset's."""
    event = load_event(stored.kind, stored.data, numbers=stored.numbers)
    has_numbers = not stored.who or stored.numbers.keys() == numbers
    require(has_numbers, "An event lacks its character’s numbers.")
    plain(gm_phrase(rules, event))
    if stored.felt and stored.who:
        plain(player_phrase(rules, event))


def try_playing(
    campaign: format.Campaign, world: World, last: tuple[format.Entry, Played] | None
) -> None:
    """Plays the last action again, and then a day. It needs no rows, and so no lock."""
    # A refusal is an answer that play could also give.
    if last:
        entry, played = last
        rules = campaign.versions[entry.version].rules
        start = patched(world, played.before)
        with suppress(RuleError):
            cup = Cup(entry.rolls, fair_roll)
            engine.play(start, rules, played.action, cup, Stops(entry.stop_at))
        if entry.owed:
            return
    with suppress(RuleError):
        engine.play(world, campaign.rules_in_play, Wait(DAY), Cup({}, fair_roll))


def try_out(campaign: models.Campaign) -> None:
    """Works out what the pages would show, from the rows of a draft."""
    with seeing_draft(campaign.pk):
        for feature in features():
            feature.try_out(campaign)
