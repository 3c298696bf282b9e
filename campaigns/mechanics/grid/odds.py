"""Shows the cell that a stay would come to, and how deadly each cell is."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from campaigns.core.displays import OddsDisplay
from campaigns.core.presenters.graphics import Cell, HeatMap
from campaigns.core.presenters.odds import forecaster, forecasting
from campaigns.core.presenters.phrases import Phrase, named, severity_tag
from campaigns.core.presenters.previews import CharacterPreview, Totals
from campaigns.core.presenters.status import totals_text
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.mechanics.grid.journal import cell_phrase
from campaigns.mechanics.grid.status import IMMUNE, GridStatus, day_text
from rules.engine.character import Character
from rules.engine.play import Rehearsal
from rules.engine.state import CampaignState, World
from rules.mechanics.grid.character import DecidingCell, GridCharacter, look_up
from rules.mechanics.grid.harm import Settled
from rules.mechanics.grid.schedule import GridStep, Schedule
from rules.odds.base import Odds
from rules.odds.forecast import Forecaster
from rules.ruleset import Ruleset, Severity
from rules.space.surroundings import Surroundings, exposed_until
from rules.units.clock import format_rough, format_span, format_time, plural, roughly

NEAR_MISS = 0.25
"""A total no further than this past a column, as a share of it, earns a warning."""


class GridOddsDisplay(OddsDisplay):
    heat_measure: str

    @abstractmethod
    def heat_cell(self, odds: Odds) -> Cell: ...

    def _is_spared(self, rules: Ruleset, character: Character, severity: str) -> bool:
        status = display_of(rules).status
        assert isinstance(status, GridStatus)
        return status.is_spared(rules, character, severity)

    def route_notes(self, party: Sequence[Any]) -> Iterator[str]:
        if tireless := [character for character in party if character.is_tireless]:
            yield f"There are no saves for {named(tireless)}: {IMMUNE}."
        if any(one.day and one.day.severity and not one.is_tireless for one in party):
            yield "Exposure that is no worse than earlier today needs no new save."

    def exposure_preview(
        self, scene: Scene, character: Character, rehearsal: Rehearsal, typed: Totals | None
    ) -> CharacterPreview:
        rules = scene.rules
        settlings = [
            e for e in rehearsal.events if isinstance(e, Settled) and e.who == character.id
        ]
        if not settlings:
            return CharacterPreview(["not exposed"], gist=["Not exposed"], rank=-1)
        if character.is_tireless:
            return CharacterPreview([f"no save: {IMMUNE}"], gist=[f"No save: {IMMUNE}"])
        saves = [event for event in settlings if event.worse]
        worst = max(saves or settlings[::-1], key=lambda e: rules.rank(e.reading.severity))
        severity = worst.reading.severity
        save = self._save_text(rules, character, severity, len(saves))
        remark = _jump_note(rules, worst.reading) or _margin(rehearsal, character, typed, severity)
        added = rehearsal.exposure(character.id)
        notes = [*_time_notes(rules, character, worst, added, typed), remark]
        must_save = bool(saves and severity and not self._is_spared(rules, character, severity))
        return CharacterPreview(
            phrase=[*cell_phrase(rules, worst.reading), f" → {save}"],
            note=" ".join(filter(None, notes)),
            gist=sickness_gist(rules, severity, save),
            remark=remark,
            # A save that is called for outranks any severity that calls for none.
            rank=rules.rank(severity) + 1 + (len(rules.severities) if must_save else 0),
        )

    def _save_text(
        self, rules: Ruleset, character: Character, severity: str | None, saves: int
    ) -> str:
        if severity is None:
            return "no save"
        if not saves:
            return "no save: no worse than earlier today"
        dc = f"DC {rules.severity(severity).dc}"
        if saves > 1:
            return f"{dc}, the worst of up to {plural(saves, 'save')}"
        is_spared = self._is_spared(rules, character, severity)
        return "no new save while already as sick" if is_spared else dc

    def heat_map(self, rules: Ruleset, sample: Character) -> HeatMap:
        # One stay gives one save, so a cell's odds are those of its severity.
        asker = forecaster(World(CampaignState()), rules)
        cells: dict[str | None, Cell] = {None: Cell("—", 0)}
        cells |= {s.key: self._cell(asker, sample, s) for s in rules.severities}
        rows = [(level.name, [cells[key] for key in level.cells]) for level in rules.levels]
        return HeatMap(self.heat_measure, list(map(format_span, rules.columns)), rows)

    def _cell(self, asker: Forecaster, sample: Character, severity: Severity) -> Cell:
        steps = {sample.id: [GridStep(0, 1, asker.rules.levels[0].key, severity)]}
        with forecasting():
            odds = asker.exact(sample, Schedule(asker.world, asker.rules, [], {}, steps))
            return self.heat_cell(odds) if odds else Cell("?", 0)
        return Cell("no odds", 0)


def sickness_gist(rules: Ruleset, severity: str | None, save: str) -> Phrase:
    if not severity:
        return [f"No sickness · {save}"]
    return [severity_tag(rules, severity), f" sickness · {save}"]


def _time_notes(
    rules: Ruleset, character: Character, settling: Settled, added: Totals, typed: Totals | None
) -> Iterator[str]:
    """Yields whatever the deciding cell leaves unsaid."""
    assert isinstance(character, GridCharacter)
    if added not in (typed, {settling.reading.level: settling.reading.rounds}):
        yield f"This adds {totals_text(rules, added, format_time) or 'nothing'}."
    if character.day and settling.at <= character.day.ends and len(settling.totals) > 1:
        yield f"Earlier that day: {day_text(rules, character.day)}."


def _jump_note(rules: Ruleset, reading: DecidingCell) -> str:
    previous = max((column for column in rules.columns if column < reading.rounds), default=0)
    if not previous or reading.rounds > previous * (1 + NEAR_MISS):
        return ""
    less = roughly(reading.rounds - previous, math.ceil)
    milder = look_up(rules, reading.level, reading.rounds - less).severity
    if milder == reading.severity:
        return ""
    name = rules.severity(milder).name if milder else "no"
    return f"{format_time(less)} less would be {name} sickness."


def _margin(
    rehearsal: Rehearsal, character: Character, typed: Totals | None, severity: str | None
) -> str:
    """Says how much more of the same would be worse than `severity`, if any would."""
    rules = rehearsal.rules
    state = rehearsal.world.campaign
    after = rehearsal.world.characters[character.id]
    assert isinstance(after, GridCharacter)
    if not after.day or character.id not in rehearsal.stretches:
        return ""
    ends = exposed_until(Surroundings(rehearsal.world, rules), after)
    last = rehearsal.stretches[character.id][-1]
    if last.start + last.rounds == state.clock:
        ends |= {level: math.inf for level in typed or () if level in last.levels}
    worse = after.day.worse_in(rules, state.options.mixed_levels, ends, state.clock)
    if not worse or rules.rank(worse[1]) <= rules.rank(severity):
        return ""
    time = format_rough(roughly(worse[0], math.ceil))
    return f"Another {time} would make it {rules.severity(worse[1]).name} sickness."
