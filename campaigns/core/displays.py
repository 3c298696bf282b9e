"""What the pages may ask of a mechanic. A mechanic subclasses these protocols, fills in what is
abstract, and overrides the defaults that do not suit it."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from django import forms

from campaigns.core.forms.editor_tables import AboutForm, Table
from campaigns.core.forms.tools import Command, CorrectionTool, Tool
from campaigns.core.presenters.figures import Gauge, Grid, HeatMap
from campaigns.core.presenters.odds import Chance, death_part, percent, whole_to_dead
from campaigns.core.presenters.phrases import Phrase, Tag, level_tag
from campaigns.core.presenters.previews import Prospect
from campaigns.core.presenters.status import totals_text
from campaigns.core.presenters.wording import Narration, Wording
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.engine.damage import Blow
from rules.engine.events import Event
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character, Options
from rules.engine.timers import Timer
from rules.gear import Gear
from rules.mechanics.protocol import C_contra
from rules.odds.base import Budget, Odds
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, MINUTE

Looks = Literal["well", "unwell", "very ill"]


class StatusDisplay(Protocol[C_contra]):
    """How a character stands, in the GM's row and on the player's sheet. A player who is `dark` may
    be told only what their character feels."""

    advantage: str = "against poison"
    """What the stat block's advantage is on."""
    halts: Mapping[str, str] = {}
    """Its own words for any of the reasons for which time stops."""
    save_key: str = "severity"
    """For a playtest, what a save is against."""

    @abstractmethod
    def save_name(self, rules: Ruleset) -> str: ...

    @abstractmethod
    def gauge(self, rules: Ruleset, character: C_contra, *, dark: bool) -> Gauge: ...

    def sheet_gauge(self, scene: Scene, character: C_contra, *, dark: bool) -> Gauge | None:
        return self.gauge(scene.rules, character, dark=dark)

    @abstractmethod
    def series(self, rules: Ruleset, *, dark: bool) -> Mapping[str, str]:
        """The lines of the chart. Each label has its key in `Character.numbers`."""

    @abstractmethod
    def looks(self, rules: Ruleset, character: C_contra) -> Looks:
        """What anyone can tell of the living by looking."""

    def effects(self, rules: Ruleset, options: Options, character: C_contra) -> list[str]:
        """What their harm does to them now. Every player is told."""
        return []

    def symptoms(
        self, rules: Ruleset, character: C_contra, *, dark: bool
    ) -> tuple[str, str] | None:
        """A name, and text to narrate."""
        return None

    def narration(self, rules: Ruleset, character: C_contra) -> Narration | None:
        """For when time has stopped for them."""
        symptoms = self.symptoms(rules, character, dark=False)
        return Narration(*symptoms) if symptoms else None

    def condition(self, rules: Ruleset, character: C_contra) -> Phrase:
        """A word or two, for the GM's row while it is closed."""
        return [self.looks(rules, character).capitalize()]

    def is_sick(self, rules: Ruleset, character: C_contra) -> bool:
        """Whether they count among a crowd's sick."""
        return self.looks(rules, character) != "well"

    def in_danger(self, scene: Scene, character: C_contra) -> bool:
        """Whether what is already on its way could kill them. For the GM alone."""
        return False

    def ahead(self, scene: Scene, character: C_contra) -> Iterator[tuple[int, str]]:
        """When their harm will next move, each time with a word for it. For the GM alone."""
        return iter(())

    def estimate(self, scene: Scene, character: C_contra) -> tuple[int, str] | None:
        """As `ahead`, for the next turn that depends on dice."""
        return None

    def facts(self, rules: Ruleset, character: C_contra) -> Iterator[str]:
        """Short notes in the GM's row."""
        return iter(())

    def course_lines(self, scene: Scene, character: C_contra) -> list[Phrase]:
        """What is yet to come of their harm."""
        return []

    def prognosis(self, scene: Scene, character: C_contra, budget: Budget) -> Phrase:
        """For the GM alone."""
        return []

    def exposure_lines(self, scene: Scene, character: C_contra) -> list[Phrase]:
        return []

    def lasting_lines(self, rules: Ruleset, character: C_contra) -> list[Phrase]:
        """At the foot of the GM's row."""
        return []

    def marks(self, rules: Ruleset, character: C_contra, *, dark: bool) -> list[tuple[str, str]]:
        """Lasting harm on the sheet: a name, and what it does."""
        return []

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        """For one of the mechanic's own timers. With no text, it is left out of Coming up."""
        return ""

    def report(self, rules: Ruleset, character: C_contra) -> dict[str, Any]:
        """For a playtest."""
        return dict(character.numbers)


class JournalDisplay(Protocol):
    wordings: Sequence[Wording[Any]] = ()
    """One for each of the mechanic's own events."""
    titles: Mapping[type[Action], str] = {}
    """One for each of its own actions."""
    roll_names: Mapping[str, str] = {}
    """One for each purpose that it rolls dice for."""
    corrected_names: Mapping[str, str] = {}
    """Of all that can be corrected by hand, in the order in which changes are told."""
    columns: Mapping[str, str] = {"Con": "con"}
    """The last columns of the journal's CSV. Each heading has its key in `Character.numbers`."""

    @abstractmethod
    def standing(self, numbers: Mapping[str, int]) -> str:
        """Such as “is now at Con 9”, for a player in the dark after a correction."""

    def narrations(self, rules: Ruleset, character: Any) -> Iterator[Narration]:
        """Yields whatever its wordings can narrate that is now so of a living character."""
        return iter(())

    def corrected_value(self, rules: Ruleset, name: str, value: Any) -> str:
        return str(value)

    def hit_title(self, rules: Ruleset, dice: str) -> str:
        return f"{dice} radiation damage"

    def save_tag(self, rules: Ruleset, key: str) -> Tag:
        """For what a radiation save is against, as its `Test.severity` names it."""
        return level_tag(rules, key)


class Toll(NamedTuple):
    """An amount of radiation that someone took."""

    amount: int
    level: str | None = None
    """None if it came all at once."""
    tone: int = 0
    """Of its severity, if it has one."""


class Turn(NamedTuple):
    """A sickness began or changed, or with no name, it ended."""

    sickness: Tag | None


class BadgeDisplay:
    """How a film badge reads a character's events. With these defaults, it shows only time."""

    course: tuple[type[Event], ...] = ()
    """Those of the mechanic's events that are told in the course of a sickness."""
    measures_everything: bool = False
    """Whether all exposure has a toll, so that origins can be ranked by it. A sickness is then
    only a stage of the count, and no cause of death."""
    outlasts_death: bool = False
    """Whether someone who is brought back still has the sickness that they died with."""

    def turn(self, rules: Ruleset, event: Event) -> Turn | None:
        return None

    def toll(self, rules: Ruleset, event: Event) -> Toll | None:
        return None

    def amount_text(self, rules: Ruleset, amount: int) -> str:
        return f"{amount:,} damage"


class OddsDisplay(Protocol):
    """Previews and odds."""

    caption: str
    """What the spread measures."""
    assumptions: str
    higher_is_better: bool = False
    gain_names: Mapping[str, str] = {}
    is_reported_alone: bool = False
    """Whether a playtest's forecast leaves out the zones that they stand in."""

    def is_worth_showing(self, odds: Odds) -> bool:
        has_gains = any(amount for _, amount in odds.gains)
        return bool(odds.fail) or has_gains or max(odds.spread) < 1 - 1e-9

    def summary(self, rules: Ruleset, odds: Odds) -> Phrase:
        gains = ((name, odds.gain(key)) for key, name in self.gain_names.items())
        lasting = (f" · {name} +{amount:.1f}" for name, amount in gains if amount >= 0.05)
        return [f"{percent(odds.fail)} fail · ", death_part(odds), *lasting]

    def chances(self, rules: Ruleset, odds: Odds) -> list[Chance]:
        """The bars of its chart, from whole to dead."""
        chances = list(enumerate(odds.spread))
        return whole_to_dead(chances[::-1] if self.higher_is_better else chances)

    def risks(self, rules: Ruleset) -> Mapping[str, str]:
        """What a stay's length can be held to, each with its label."""
        return {"death": "Death", "fail": "Failing a save"}

    def chance_of(self, risk: str, odds: Odds) -> float:
        return odds.death if risk == "death" else odds.fail

    def at_limit(self, rules: Ruleset, odds: Odds) -> Phrase:
        """What is said of the longest stay, beside its length."""
        return []

    def route_figures(self, rules: Ruleset, odds: Odds) -> list[str]:
        """Beneath the chance of death."""
        return [f"{percent(odds.fail)} fail", self.route_cost(odds)]

    def route_cost(self, odds: Odds) -> str:
        return f"{self.caption} {odds.mean:.1f}"

    def route_notes(self, party: Sequence[Any]) -> Iterator[str]:
        return iter(())

    def exposure_preview(
        self, scene: Scene, character: Character, rehearsal: Rehearsal, typed: dict[str, int] | None
    ) -> Prospect:
        """For someone who is exposed or settled. `typed` is the exposure that the form itself
        shows, which need not be said again."""
        return Prospect([totals_text(scene.rules, rehearsal.exposure(character.id))])

    def hit_preview(self, scene: Scene, character: Character, least: Blow, most: Blow) -> Prospect:
        return Prospect([f"takes up to {most.radiation}"])

    def heat_map(self, rules: Ruleset, sample: Character) -> HeatMap | None:
        return None

    def report(self, odds: Odds) -> dict[str, Any]:
        """For a playtest, beside the chance of death."""
        return {}


class FormsDisplay(Protocol):
    tools: Sequence[type[Command]] = ()
    """Forms that only this mechanic has."""
    treat_layout: str = "core/party_tool.html"
    catalogue_name: str = "Gear"
    hit_tab: str = "Damage"

    def fit_hit_form(self, form: Tool) -> None:
        """Put it in the mechanic's own words."""
        return

    def usual_spans(self, rules: Ruleset) -> Sequence[int]:
        """The times that the log offers with one tap."""
        return 1, MINUTE, 10 * MINUTE, HOUR, DAY

    @abstractmethod
    def treat_fields(self, rules: Ruleset) -> dict[str, forms.Field]:
        """Named as the fields of `Treat` are."""

    def add_correction_fields(self, form: CorrectionTool) -> None:
        """Beyond its plain numbers."""
        return

    def correction(self, form: CorrectionTool) -> dict[str, Any]:
        """What those fields come to, named as the fields of `Correct` are."""
        return {}

    def rest_cautions(self, resting: Iterable[Character], benefit_at: int) -> list[str]:
        return []

    def gear_summary(self, gear: Gear) -> Iterator[str]:
        """What its own fields of the gear do."""
        return iter(())


class Blank(NamedTuple):
    title: str
    about: str
    rules: Ruleset


class TablesDisplay(Protocol):
    """A ruleset's tables, on the Rules page and in the editor."""

    rulings_template: str = ""
    editor_template: str = ""
    main_table_template: str = "admin/campaigns/ruleset/exposure.html"
    """What stands beside the deadliness chart."""
    editor_tables: Mapping[str, type[Table]] = {}
    """It has a formset for each of the mechanic's tables. A grid starts from `GRID_TABLES`."""
    about_form: type[AboutForm] = AboutForm
    """With any settings that it has beside its tables."""
    blanks: Mapping[str, Blank] = {}
    """By key, what a new ruleset can start from other than a copy."""

    @abstractmethod
    def grids(self, rules: Ruleset) -> list[Grid]: ...

    def rulings(self, rules: Ruleset) -> list[tuple[str, str]]:
        """Those that depend on the ruleset, each with its heading. They are as secret as its
        tables."""
        return []

    def left_to_table(self, rules: Ruleset) -> str:
        return ""

    def lines(self, rules: Ruleset) -> list[str]:
        """With no grid, how a command reads the ruleset back."""
        return []


@dataclass(frozen=True)
class Display:
    status: StatusDisplay[Any]
    journal: JournalDisplay
    odds: OddsDisplay
    forms: FormsDisplay
    tables: TablesDisplay
    badge: BadgeDisplay = field(default_factory=BadgeDisplay)
