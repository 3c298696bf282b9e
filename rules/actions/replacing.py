"""Carrying a game over to other levels and severities."""

from collections import Counter

from msgspec import structs

from rules.actions.base import BaseAction
from rules.engine.game import Game
from rules.engine.state import Character


class Replace(BaseAction, tag="replace", frozen=True):
    """Each maps an old key to a new one. A key that is not named stays."""

    levels: dict[str, str]
    severities: dict[str, str]

    def run(self, game: Game) -> None:
        for zone in list(game.world.zones.values()):
            if zone.level in self.levels:
                game.world.zones[zone.id] = structs.replace(zone, level=self.levels[zone.level])
        for character in game.world.everyone:
            self._replace_levels(character)
            self._replace_severities(character)

    def _replace_levels(self, character: Character) -> None:
        if stay := character.stay:
            stay.level = self.levels.get(stay.level, stay.level)
        if day := character.day:
            totals: Counter[str] = Counter()
            for level, rounds in day.totals.items():
                totals[self.levels.get(level, level)] += rounds
            day.totals = {level: min(rounds, day.rounds) for level, rounds in totals.items()}
            day.peak = self.levels.get(day.peak or "", day.peak)

    def _replace_severities(self, character: Character) -> None:
        character.symptoms = self.severities.get(character.symptoms or "", character.symptoms)
        if day := character.day:
            day.severity = self.severities.get(day.severity or "", day.severity)
        for timer in filter(None, (character.sickness, *character.pending)):
            timer.severity = self.severities.get(timer.severity, timer.severity)
