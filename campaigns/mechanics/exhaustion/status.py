from collections.abc import Iterator, Mapping
from typing import Any

from campaigns.core.displays import Looks
from campaigns.core.presenters.figures import Gauge, segments_of
from campaigns.core.presenters.phrases import Phrase, signed
from campaigns.mechanics.grid.status import GridStatus
from rules.engine.state import Options
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION, ExhaustionCharacter
from rules.mechanics.exhaustion.play import speed
from rules.ruleset import Ruleset
from rules.units.clock import plural

_EFFECTS_2014 = (
    "disadvantage on ability checks",
    "speed halved",
    "disadvantage on attacks and saves",
    "hit point maximum halved",
    "speed 0",
)


class ExhaustionStatus(GridStatus[ExhaustionCharacter]):
    def save_name(self, rules: Ruleset) -> str:
        return "Constitution"

    def gauge(self, rules: Ruleset, character: ExhaustionCharacter, *, dark: bool) -> Gauge:
        # In the dark, all exhaustion looks alike.
        other = 0 if dark else character.other_exhaustion
        parts = {"other": other, "damage": character.exhaustion - other}
        segments = segments_of(parts, FATAL_EXHAUSTION)
        return Gauge("Exhaustion", character.exhaustion, FATAL_EXHAUSTION, segments)

    def series(self, rules: Ruleset, *, dark: bool) -> Mapping[str, str]:
        return {"Exhaustion": "exhaustion"}

    def looks(self, rules: Ruleset, character: ExhaustionCharacter) -> Looks:
        if character.exhaustion * 2 >= FATAL_EXHAUSTION:
            return "very ill"
        return "unwell" if character.symptoms or character.exhaustion else "well"

    def effects(
        self, rules: Ruleset, options: Options, character: ExhaustionCharacter
    ) -> list[str]:
        if options.exhaustion == "2024" and character.exhaustion:
            penalty = signed(-2 * character.exhaustion)
            return [f"{penalty} on d20 rolls", f"speed {speed(options, character)} feet"]
        return list(_EFFECTS_2014[: character.exhaustion])

    def facts(self, rules: Ruleset, character: ExhaustionCharacter) -> Iterator[str]:
        if character.is_tireless:
            yield "Immune to exhaustion"
        if character.from_radiation:
            yield f"{character.from_radiation} from radiation"
        if character.hp_lost:
            yield f"{character.hp_lost} hp lost"

    def lasting_lines(self, rules: Ruleset, character: ExhaustionCharacter) -> list[Phrase]:
        return [[f"Injuries: {', '.join(character.injuries)}"]] if character.injuries else []

    def marks(
        self, rules: Ruleset, character: ExhaustionCharacter, *, dark: bool
    ) -> list[tuple[str, str]]:
        marks = []
        if character.is_tireless and not dark:
            marks.append(("Immune to exhaustion", "You make no saves against radiation."))
        if character.hp_lost:
            lost = f"{plural(character.hp_lost, 'hit point')} lost"
            marks.append((lost, "That counts every hit so far, healed or not."))
        texts = {injury.name: injury.text for injury in rules.injuries}
        return marks + [(name, texts.get(name, "")) for name in character.injuries]

    def report(self, rules: Ruleset, character: ExhaustionCharacter) -> dict[str, Any]:
        return {
            "exhaustion": character.exhaustion,
            "from_radiation": character.from_radiation,
            "hp_lost": character.hp_lost,
            "injuries": len(character.injuries),
        }
