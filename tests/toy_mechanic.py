"""A third mechanic, with no grid and no settling: a count that rises at each tick of a level."""

from contextlib import contextmanager
from unittest.mock import patch

from campaigns.core import displays as pages
from campaigns.core import registry as displays
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.presenters.graphics import Gauge, Grid, segments_of
from campaigns.core.presenters.wording import Wording, dice_phrase, told_alike
from rules.dice.cup import Rolled, Test
from rules.dice.expressions import parse_dice
from rules.engine.character import Character
from rules.engine.events import Event, Save
from rules.engine.timers import Timer, clearing, kept_in
from rules.mechanics import registry as mechanics
from rules.mechanics.protocol import Harm, Hits, Mechanic
from rules.odds.base import Fate, OddsModel
from rules.ruleset import Level, Ruleset
from rules.units.clock import DAY, MINUTE, format_span

FATAL = 10


class TickingLevel(Level, frozen=True):
    every: int = 1
    dc: int = 10
    gain: str = "1"


class GlowRuleset(Ruleset, frozen=True):
    levels: tuple[TickingLevel, ...] = ()


GLOW = GlowRuleset(
    "Glow",
    "glow",
    levels=(
        TickingLevel("dim", "Dim", every=MINUTE, dc=11),
        TickingLevel("bright", "Bright", every=1, dc=16, gain="1d4"),
    ),
)


class Glowing(Character):
    glow: int = 0
    counts: dict[str, int] = {}
    tick_due: str | None = None
    afresh_at: int | None = None
    """When they will have been clear for a day."""

    @property
    def numbers(self):
        return {"glow": self.glow}

    def harm_timers(self):
        if self.afresh_at is not None:
            yield kept_in(self, "afresh_at", kind="afresh", cancel=clearing(self, "afresh_at"))


class Brightened(Event):
    kind, noticeable = "brightened", True
    rolled: Rolled


class Dimmed(Event):
    kind, noticeable = "dimmed", True
    points: int


def worst_of(rules, levels):
    return rules.level(max(levels, key=rules.level_rank))


def brighten(game, character, rolled):
    character.glow += rolled.total
    game.record(Brightened(rolled), character)
    game.check_death(character)


def dim(game, character, most):
    points = min(most, character.glow)
    character.glow -= points
    game.record(Dimmed(points), character)


class Ticks(Harm):
    def expected(self, rules, character, levels, clock):
        if levels:
            level = worst_of(rules, levels)
            left = level.every - character.counts.get(level.key, 0) % level.every
            yield Timer("tick", clock + left, level.key)

    def expose(self, game, character, levels, rounds):
        level = worst_of(game.rules, levels)
        character.counts[level.key] = character.counts.get(level.key, 0) + rounds
        character.afresh_at = game.clock + rounds + DAY
        if character.counts[level.key] % level.every == 0:
            character.tick_due = level.key

    @property
    def steps(self):
        return self.tick, self.start_afresh

    def tick(self, game, character):
        if not character.tick_due:
            return
        level, character.tick_due = game.rules.level(character.tick_due), None
        test = Test(level.dc, (("", character.stats.save),), severity=level.key)
        check = game.cup.check(character.id, "save", test)
        passed = check.total >= level.dc
        game.record(Save(check, "success" if passed else "failure", daily=False), character)
        if not passed:
            brighten(game, character, game.cup.roll(character.id, "glow", parse_dice(level.gain)))

    def start_afresh(self, game, character):
        if character.afresh_at == game.clock:
            character.counts, character.afresh_at = {}, None

    def can_heal(self, character):
        return character.glow > 0

    def heal(self, game, character, rest):
        dim(game, character, 1)


class Flashes(Hits):
    def take(self, game, character, blow, *, shielded):
        if not shielded:
            brighten(game, character, Rolled("", "", [], blow.radiation))


class GlowOdds(OddsModel):
    def highest_value(self, rules, character):
        return FATAL

    def fate(self, rules, start, end, events):
        return Fate(min(end.glow, FATAL))

    def turning_points(self, world, rules, stay, who):
        every = rules.level(stay.groups[0].level).every
        return range(every - 1, 100 * every, every)


class Glow(Mechanic):
    key, label = "glow", "Glow: a count that rises at each tick"
    character_type, ruleset_type = Glowing, GlowRuleset
    harm, hits, odds = Ticks(), Flashes(), GlowOdds()
    correctable_numbers = {"glow": 99}

    def is_spent(self, rules, character):
        return character.glow >= FATAL

    def treat(self, game, character, treatment):
        dim(game, character, treatment.points)

    def speed(self, rules, options, character):
        return character.full_speed // 2 if character.glow >= 5 else character.full_speed


class GlowStatus(pages.StatusDisplay):
    def save_name(self, rules):
        return "Grit"

    def gauge(self, rules, character, *, dark):
        shown = 0 if dark else min(character.glow, FATAL)
        return Gauge("Glow", shown, FATAL, segments_of({"damage": shown}, FATAL))

    def series(self, rules, *, dark):
        return {} if dark else {"Glow": "glow"}

    def looks(self, rules, character):
        return "unwell" if character.glow else "well"

    def timer_text(self, rules, timer):
        return "next tick" if timer.kind == "tick" else "counts start afresh"


class GlowJournal(pages.JournalDisplay):
    wordings = (
        Wording(
            Brightened,
            lambda _, event: [f"glow +{event.rolled.total}", *dice_phrase(event.rolled)],
            lambda _, event: ["tingles"],
        ),
        told_alike(Dimmed, lambda _, event: ["dims a little"], position="opens"),
    )
    roll_names = {"glow": "Glow"}
    corrected_names = {"glow": "Glow"}
    columns = {"Glow": "glow"}

    def standing(self, numbers):
        return "feels different"


class GlowOddsDisplay(pages.OddsDisplay):
    caption, assumptions = "Final glow", "At the end of the plan."


class GlowForms(pages.FormsDisplay):
    def treat_fields(self, rules):
        return {"points": WholeNumberField(1, 99, label="Glow to remove")}


class GlowTables(pages.TablesDisplay):
    def grids(self, rules):
        rows = [[[level.name], [format_span(level.every)], [level.gain]] for level in rules.levels]
        return [Grid("Ticks", ["Level", "Every", "Gain"], rows)]


@contextmanager
def registered():
    display = pages.Display(
        GlowStatus(), GlowJournal(), GlowOddsDisplay(), GlowForms(), GlowTables()
    )
    with (
        patch.dict(mechanics._by_key(), glow=Glow()),
        patch.dict(displays._displays(), glow=display),
    ):
        yield
