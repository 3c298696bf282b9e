"""These protocols say what the pages may ask of a mechanic.

A mechanic subclasses them, fills in what is abstract, and overrides the defaults that do not suit.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from django import forms

from campaigns.core.forms.editor_tables import AboutForm, Table
from campaigns.core.forms.tools import Command, CorrectionTool, Tool
from campaigns.core.presenters.graphics import Gauge, Grid, HeatMap, Progress
from campaigns.core.presenters.health import Figure, OwnSave, radiation_save
from campaigns.core.presenters.odds import Chance, death_part, percent, whole_to_dead
from campaigns.core.presenters.phrases import Phrase, Tag, level_tag
from campaigns.core.presenters.previews import CharacterPreview
from campaigns.core.presenters.status import totals_text
from campaigns.core.presenters.wording import Narration, Wording
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.dice.cup import Test
from rules.engine.character import Character
from rules.engine.damage import Blow
from rules.engine.events import Event
from rules.engine.play import Rehearsal
from rules.engine.state import Options
from rules.engine.timers import Timer
from rules.gear import Gear
from rules.mechanics.protocol import C_contra
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Band, Budget, Odds
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, MINUTE

Looks = Literal["well", "unwell", "very ill"]


class Decision(NamedTuple):
    """A decision waits on a character's row until the GM makes it."""

    text: str
    character: str
    stage: int
    command: str
    """This is the slug of the command that rolls for it, if there is anything to roll on."""
    tool: str
    """This is the slug of the tool that offers the choices."""


class StatusDisplay(Protocol[C_contra]):
    """Shows how a character stands. A player who is `dark` may be told only what is felt."""

    advantage: str = "against poison"
    """This is what the stat block's advantage is on."""
    halts: Mapping[str, str] = {}
    """These are the mechanic's own words for any of the reasons for which time stops."""
    save_key: str = "severity"
    """A playtest reports what a save is against under this key."""

    @abstractmethod
    def save_name(self, rules: Ruleset) -> str: ...

    @abstractmethod
    def gauge(self, rules: Ruleset, character: C_contra, *, dark: bool) -> Gauge: ...

    def sheet_gauge(self, scene: Scene, character: C_contra, *, dark: bool) -> Gauge | None:
        return self.gauge(scene.rules, character, dark=dark)

    @abstractmethod
    def series(self, rules: Ruleset, *, dark: bool) -> Mapping[str, str]:
        """Maps the label of each line of the chart to its key in `Character.numbers`."""

    @abstractmethod
    def looks(self, rules: Ruleset, character: C_contra) -> Looks:
        """Returns what anyone can tell of a living character by looking."""

    def looks_changed(self, scene: Scene, character: C_contra) -> bool:
        """Returns whether anyone can tell that something has changed them for good."""
        return False

    def saves(self, scene: Scene, character: C_contra, *, dark: bool) -> Iterator[OwnSave]:
        """Yields their saves against radiation as the engine would make them now, each building
        on the one before."""
        bonus = mechanic_of(scene.rules).save_bonus(scene.rules, character)
        yield radiation_save(scene, character, Test(0, (("", bonus),)))

    def skills(self, character: C_contra) -> Iterator[Figure]:
        """Yields whatever else the mechanic has them roll."""
        return iter(())

    def changes(self, scene: Scene, character: C_contra, *, dark: bool) -> Iterator[Figure]:
        """Yields all that is in force on them, but for what their saves already count."""
        return iter(())

    def outlook(self, scene: Scene, character: C_contra, *, dark: bool) -> Iterator[Phrase]:
        """Yields sentences on what is yet to come of their harm, and what will end it."""
        return iter(())

    def progress(self, scene: Scene, character: C_contra) -> Progress | None:
        """Returns the way to the next stage of any count beside the gauge's. It is a secret."""
        return None

    def decisions(self, scene: Scene, character: C_contra) -> list[Decision]:
        """Returns what waits for the GM, in the order in which it is to be decided."""
        return []

    def symptoms(
        self, rules: Ruleset, character: C_contra, *, dark: bool
    ) -> tuple[str, str] | None:
        """Returns a name, and text to narrate."""
        return None

    def narration(self, rules: Ruleset, character: C_contra) -> Narration | None:
        """Returns what to read out when time has stopped for them."""
        symptoms = self.symptoms(rules, character, dark=False)
        return Narration(*symptoms) if symptoms else None

    def condition(self, scene: Scene, character: C_contra) -> Phrase:
        """Returns a word or two for the GM's row while it is closed."""
        return [self.looks(scene.rules, character).capitalize()]

    def marks(self, scene: Scene, character: C_contra) -> list[str]:
        """Returns a word for each lasting change that their condition leaves out."""
        return []

    def is_sick(self, rules: Ruleset, character: C_contra) -> bool:
        return self.looks(rules, character) != "well"

    def in_danger(self, scene: Scene, character: C_contra) -> bool:
        """Tells the GM alone whether what is already on its way could kill them."""
        return False

    def ahead(self, scene: Scene, character: C_contra) -> Iterator[tuple[int, str]]:
        """Yields each time at which their harm will move, with a word for it, for the GM alone."""
        return iter(())

    def estimate(self, scene: Scene, character: C_contra) -> tuple[int, str] | None:
        """Guesses at the next such change that depends on dice."""
        return None

    def facts(self, rules: Ruleset, character: C_contra) -> Iterator[str]:
        """Yields short notes for the GM's row."""
        return iter(())

    def prognosis(self, scene: Scene, character: C_contra, budget: Budget) -> Phrase:
        """Tells the GM alone how their harm is likely to end."""
        return []

    def exposure_lines(self, scene: Scene, character: C_contra) -> list[Phrase]:
        return []

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        """Words one of the mechanic's own timers. With no text, it is left out of Coming up."""
        return ""

    def report(self, rules: Ruleset, character: C_contra) -> dict[str, Any]:
        """Returns what a playtest reports of them."""
        return dict(character.numbers)


class JournalDisplay(Protocol):
    """Words the mechanic's own events and actions, and names each purpose of its dice."""

    wordings: Sequence[Wording[Any]] = ()
    titles: Mapping[type[Action], str] = {}
    roll_names: Mapping[str, str] = {}
    corrected_names: Mapping[str, str] = {}
    """This names all that can be corrected by hand, in the order in which changes are told."""
    columns: Mapping[str, str] = {"Con": "con"}
    """This maps the last headings of the journal's CSV to their keys in `Character.numbers`."""

    @abstractmethod
    def standing(self, numbers: Mapping[str, int]) -> str:
        """Tells a player in the dark of a correction, as in “is now at Con 9”."""

    def narrations(self, rules: Ruleset, options: Options, character: Any) -> Iterator[Narration]:
        """Yields whatever its wordings can narrate that is now so of a living character."""
        return iter(())

    def waiting(self, rules: Ruleset, options: Options, character: Any) -> str:
        """Says what waits for the GM to decide, as in “a minor mutation is due”."""
        return ""

    def corrected_value(self, rules: Ruleset, name: str, value: Any) -> str:
        return str(value)

    def hit_title(self, rules: Ruleset, dice: str) -> str:
        return f"{dice} radiation damage"

    def save_tag(self, rules: Ruleset, key: str) -> Tag:
        """Tags what a radiation save is against, as its `Test.severity` names it."""
        return level_tag(rules, key)


class AmountTaken(NamedTuple):
    amount: int
    level: str | None = None
    """This is None if the radiation came all at once."""
    tone: int = 0
    """This is the tone of its severity, if it has one."""


class SicknessChange(NamedTuple):
    """A sickness began or changed, or with no name, it ended."""

    sickness: Tag | None


class RecordDisplay:
    """Reads a character's events for their medical record. By default, that shows only time."""

    course: tuple[type[Event], ...] = ()
    """These events are told in the course of a sickness."""
    lasting: tuple[type[Event], ...] = ()
    """These events change someone for good, and are told apart from any sickness."""
    measures_everything: bool = False
    """If all exposure has an amount, origins can be ranked by it. A sickness is then only a
    stage of the count, and no cause of death."""
    outlasts_death: bool = False
    """If this is set, someone who is brought back still has the sickness that they died with."""

    def sickness_change(self, rules: Ruleset, event: Event) -> SicknessChange | None:
        return None

    def amount_taken(self, rules: Ruleset, event: Event) -> AmountTaken | None:
        return None

    def amount_text(self, rules: Ruleset, amount: int) -> str:
        return f"{amount:,} damage"


class OddsDisplay(Protocol):
    """Words previews and odds."""

    caption: str
    """This says what the spread measures."""
    assumptions: str
    higher_is_better: bool = False
    gain_names: Mapping[str, str] = {}
    is_reported_alone: bool = False
    """If this is set, a playtest's forecast leaves out the zones that they stand in."""

    def is_worth_showing(self, odds: Odds) -> bool:
        has_gains = any(amount for _, amount in odds.gains)
        return bool(odds.fail) or has_gains or max(odds.spread) < 1 - 1e-9

    def summary(self, rules: Ruleset, odds: Odds) -> Phrase:
        gains = ((name, odds.gain(key)) for key, name in self.gain_names.items())
        lasting = (f" · {name} +{amount:.1f}" for name, amount in gains if amount >= 0.05)
        return [f"{percent(odds.fail)} fail · ", death_part(odds), *lasting]

    def chances(self, rules: Ruleset, odds: Odds) -> list[Chance]:
        """Returns the bars of the chart, from whole to dead."""
        chances = list(enumerate(odds.spread))
        return whole_to_dead(chances[::-1] if self.higher_is_better else chances)

    def risks(self, rules: Ruleset) -> Mapping[str, str]:
        """Labels each risk that a stay's length can be held to."""
        return {"death": "Death", "fail": "Failing a save"}

    def chance_of(self, risk: str, odds: Odds) -> float:
        return odds.death if risk == "death" else odds.fail

    def at_limit(self, rules: Ruleset, odds: Odds) -> Phrase:
        """Returns what is said of the longest stay, beside its length."""
        return []

    def route_figures(self, rules: Ruleset, odds: Odds) -> list[str]:
        """Returns what stands beneath a route's chance of death."""
        return [f"{percent(odds.fail)} fail", self.route_cost(odds)]

    def route_cost(self, odds: Odds) -> str:
        return f"{self.caption} {odds.mean:.1f}"

    def harm_text(self, rules: Ruleset, odds: Odds) -> str:
        """Words the one figure of a route that its bands measure, unless that is death."""
        return ""

    def band_text(self, rules: Ruleset, band: Band) -> str:
        span = f"a {band.low:.0%} to {band.high:.0%}" if band.low else f"at most a {band.high:.0%}"
        kills = f"{span} chance that the way through kills someone"
        fails = f"at least {band.fail:.0%} that the worst hit fails a save"
        return f"{kills}, and {fails}" if band.fail else kills

    def route_notes(self, party: Sequence[Any]) -> Iterator[str]:
        return iter(())

    def exposure_preview(
        self, scene: Scene, character: Character, rehearsal: Rehearsal, typed: dict[str, int] | None
    ) -> CharacterPreview:
        """Previews someone's exposure or settling. The form itself shows what was `typed`."""
        return CharacterPreview([totals_text(scene.rules, rehearsal.exposure(character.id))])

    def hit_preview(
        self, scene: Scene, character: Character, least: Blow, most: Blow
    ) -> CharacterPreview:
        return CharacterPreview([f"takes up to {most.radiation}"])

    def heat_map(self, rules: Ruleset, sample: Character) -> HeatMap | None:
        return None

    def report(self, odds: Odds) -> dict[str, Any]:
        """Returns what a playtest reports beside the chance of death."""
        return {}


class FormsDisplay(Protocol):
    """Fits the dashboard's forms to the mechanic, and lists the tools that only it has."""

    tools: Sequence[type[Command]] = ()
    treat_layout: str = "core/party_tool.html"
    catalogue_name: str = "Gear"
    hit_tab: str = "Damage"

    def fit_hit_form(self, form: Tool) -> None:
        """Puts the form in the mechanic's own words."""
        return

    def usual_spans(self, rules: Ruleset) -> Sequence[int]:
        """Returns the times that the log offers with one tap."""
        return 1, MINUTE, 10 * MINUTE, HOUR, DAY

    @abstractmethod
    def treat_fields(self, rules: Ruleset) -> dict[str, forms.Field]:
        """Returns fields that are named as those of `Treat` are."""

    def add_correction_fields(self, form: CorrectionTool) -> None:
        """Adds what can be corrected beyond a character's plain numbers."""
        return

    def correction(self, form: CorrectionTool) -> dict[str, Any]:
        """Returns what those fields come to, named as the fields of `Correct` are."""
        return {}

    def rest_cautions(self, resting: Iterable[Character], benefit_at: int) -> list[str]:
        return []

    def gear_summary(self, gear: Gear) -> Iterator[str]:
        """Says what the mechanic's own fields of the gear do."""
        return iter(())


class Blank(NamedTuple):
    title: str
    about: str
    rules: Ruleset


class TablesDisplay(Protocol):
    """Shows a ruleset's tables, on the Rules page and in the editor."""

    rulings_template: str = ""
    editor_template: str = ""
    main_table_template: str = "admin/campaigns/ruleset/exposure.html"
    """This stands beside the deadliness chart."""
    editor_tables: Mapping[str, type[Table]] = {}
    """It has a formset for each of the mechanic's tables. A grid starts from `GRID_TABLES`."""
    about_form: type[AboutForm] = AboutForm
    blanks: Mapping[str, Blank] = {}
    """A new ruleset can start from one of these instead of a copy."""

    @abstractmethod
    def grids(self, rules: Ruleset) -> list[Grid]: ...

    def rulings(self, rules: Ruleset) -> list[tuple[str, str]]:
        """Returns the headings and texts of the rulings that are as secret as the tables."""
        return []

    def left_to_table(self, rules: Ruleset) -> str:
        return ""

    def lines(self, rules: Ruleset) -> list[str]:
        """Reads back a ruleset that has no grid, for a command to print."""
        return []


@dataclass(frozen=True)
class Display:
    status: StatusDisplay[Any]
    journal: JournalDisplay
    odds: OddsDisplay
    forms: FormsDisplay
    tables: TablesDisplay
    medical_record: RecordDisplay = field(default_factory=RecordDisplay)
