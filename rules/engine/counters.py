"""The party's Geiger counters warn, peak and survey as time passes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from rules.engine.character import Character
from rules.engine.events import CounterPeaked, CounterWarned
from rules.engine.game import Game
from rules.space import survey
from rules.space.geometry import Motion
from rules.space.maps import Point, Walk
from rules.space.surroundings import Surroundings
from rules.space.survey import Stroke, rounded


class Counters:
    """Follows one run of the clock. Call `read` before each quiet stretch, and `trace` after."""

    def __init__(self, game: Game, around: Surroundings) -> None:
        self._game = game
        self._around = around
        self._carriers = [] if game.unattended else _carriers(game)
        self._readings = self._standing_readings()
        """This is what each working counter read in the last stretch."""
        self._since = game.clock
        self._peaks: dict[str, CounterPeaked] = {}
        self._motions: dict[str, Motion] = {}
        self._ends: dict[tuple[str, Point, int, str | None], int] = {}
        """This finds a stroke's place in the game's list by its map, end, time and level."""
        for character in game.world.characters.values():
            character.peak_reading = None

    def warn(self) -> bool:
        """Warns each heeding walk whose counter is about to rise, and returns whether any was."""
        is_warned = False
        for holder in self._holders():
            walk = holder.walk
            if not walk or not walk.heeds or holder.is_warned(self._game.clock):
                continue
            level = self._around.reading(holder)
            if level and self._is_hotter(level, self._readings.get(holder.id)):
                self._warn_of(level, holder, walk)
                is_warned = True
        return is_warned

    def has_risen(self, holder: Character) -> bool:
        """Returns whether they have a counter that reads more now than in the last stretch."""
        level = self._around.reading(holder) if self._around.has_counter(holder) else None
        return self._is_hotter(level, self._readings.get(holder.id))

    def read(self) -> None:
        self._readings = {}
        self._since = self._game.clock
        for holder in self._holders():
            level = self._readings[holder.id] = self._around.reading(holder)
            if level and self._is_hotter(level, holder.peak_reading):
                self._peak_at(level, holder)

    def trace(self) -> None:
        found = {
            (holder.map, *leg): None
            for holder in self._carriers
            if holder.map and holder.id in self._readings and _reads_the_map(holder)
            for leg in self._legs(holder)
        }
        for map_id, began, stroke in found:
            self._add(map_id, began, stroke)

    def _is_hotter(self, level: str | None, other: str | None) -> bool:
        return self._game.rules.heat(level) > self._game.rules.heat(other)

    def _holders(self) -> Iterator[Character]:
        return filter(self._around.has_counter, self._carriers)

    def _standing_readings(self) -> dict[str, str | None]:
        """Returns what those on a walk would read if they stayed where they are."""
        game = self._game
        if not any(carrier.walk and carrier.walk.heeds for carrier in self._carriers):
            return {}
        still = game.world.copy()
        for character in still.everyone:
            character.stop_walking(game.clock)
        around = Surroundings(still, game.rules)
        return {c.id: around.reading(still.characters[c.id]) for c in self._carriers}

    def _warn_of(self, level: str, holder: Character, walk: Walk) -> None:
        game = self._game
        walked = game.clock - walk.started
        game.record(CounterWarned(level), holder)
        for character in game.active:
            if character.walk and walk.is_shared_with(character.walk):
                character.walk.warned = walked
        here, ahead = (rounded(Motion(walk.track).at(time)) for time in (walked, walked + 1))
        game.strokes[walk.map].append(Stroke(here, ahead, level, game.clock, ahead=True))

    def _peak_at(self, level: str, holder: Character) -> None:
        """Records a new peak at once, so that it comes before any save that it leads to."""
        if holder.id in self._peaks:
            self._game.events.remove(self._peaks[holder.id])
        holder.peak_reading = level
        self._peaks[holder.id] = CounterPeaked(level)
        self._game.record(self._peaks[holder.id], holder)

    def _legs(self, holder: Character) -> Iterator[tuple[int, Stroke]]:
        """Yields each straight part of the stretch that has just passed, with when it began."""
        level = self._readings[holder.id]
        walk = holder.walk
        now = self._game.clock
        if not walk:
            yield self._since, _spot(holder, level, self._since)
            return
        if holder.id not in self._motions:
            self._motions[holder.id] = Motion(walk.track, walk.started)
        motion = self._motions[holder.id]
        turns = slice(bisect_right(motion.times, self._since), bisect_left(motion.times, now))
        for began, ended in pairwise([self._since, *motion.times[turns], now]):
            start = rounded(motion.at(began))
            end = rounded(motion.at(ended))
            yield int(began), Stroke(start, end, level, int(began if start == end else ended))

    def _add(self, map_id: str, began: int, stroke: Stroke) -> None:
        """Adds a stroke, or extends one, since a timer that cut it in two may be secret."""
        strokes = self._game.strokes[map_id]
        index = self._ends.get((map_id, stroke.start, began, stroke.level))
        is_moving = stroke.start != stroke.end
        if index is not None and is_moving and (both := survey.joined(strokes[index], stroke)):
            strokes[index] = both
        else:
            index = len(strokes)
            strokes.append(stroke)
        if is_moving:
            self._ends[map_id, stroke.end, stroke.at, stroke.level] = index


def update_surveys(game: Game) -> None:
    """Adds an action's strokes to the surveys, with a reading from where each counter stands."""
    standing = [c for c in _carriers(game) if not c.walk and _reads_the_map(c)]
    around = game.around() if any(carrier.map for carrier in standing) else None
    for carrier in standing:
        if carrier.map and around and around.has_counter(carrier):
            game.strokes[carrier.map].append(_spot(carrier, around.reading(carrier), game.clock))
    surveys = game.world.surveys
    for map_id, strokes in game.strokes.items():
        strokes.sort(key=lambda stroke: stroke.at)
        surveys[map_id] = survey.extended(surveys.get(map_id, ()), strokes)


def _carriers(game: Game) -> list[Character]:
    return [character for character in game.active if character.carries_counter]


def _reads_the_map(holder: Character) -> bool:
    """Returns whether the reading is of the map alone, and not of a stay or an intake.
    A secret intake does not count, since a gap in the survey would give it away."""
    return not (holder.stay or holder.inside) and all(one.secret for one in holder.intakes)


def _spot(holder: Character, level: str | None, clock: int) -> Stroke:
    assert holder.spot
    return Stroke(rounded(holder.spot.at), rounded(holder.spot.at), level, clock)
