"""These protocols are all that the rest of the rules may ask of a mechanic. It subclasses them,
fills in what is abstract, and overrides the defaults that do not suit it."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

from rules.dice.cup import Test
from rules.dice.styles import D20, Style
from rules.engine.character import Character, RestKind, StatBlock
from rules.engine.damage import Blow
from rules.engine.game import Game
from rules.engine.state import Options
from rules.engine.timers import Timer
from rules.errors import RuleError
from rules.gear import Gear
from rules.ruleset import Ruleset
from rules.spells.effect import Effect

if TYPE_CHECKING:
    from rules.actions import Action
    from rules.actions.health import Treat
    from rules.homebrew.layout import Layout
    from rules.mechanics.grid.book import Book
    from rules.odds.base import OddsModel

C = TypeVar("C", bound=Character)
C_contra = TypeVar("C_contra", bound=Character, contravariant=True)
Step = Callable[[Game, C], None]


class Harm(Protocol[C_contra]):
    """Decides how exposure turns into harm as the clock runs, and how rest heals it."""

    looks_ahead: bool = False
    """This says whether `look_ahead` is worth the cost of finding the levels."""

    @abstractmethod
    def expose(self, game: Game, character: C_contra, levels: Collection[str], rounds: int) -> None:
        """Counts so many rounds at these levels, from now. No timer falls due before their end."""

    @property
    @abstractmethod
    def steps(self) -> Sequence[Step[C_contra]]:
        """Returns what is done at each instant. Everyone takes a step before any takes the next."""

    def expected(
        self, rules: Ruleset, character: C_contra, levels: Collection[str], clock: int
    ) -> Iterator[Timer]:
        """Yields unstored timers, such as a next tick, if `levels` go on reaching them."""
        return iter(())

    def look_ahead(self, game: Game, character: C_contra, levels: Collection[str]) -> None:
        """Raises any alarm about the levels that will reach them in the next round."""
        return

    def foreseen_save(self, game: Game, character: C_contra) -> tuple[int, Test] | None:
        """Returns the time and the test of a save that the character knows to be coming."""
        return None

    def settle(self, game: Game, character: C_contra) -> None:
        """Lets unsettled exposure take effect. They have got clear, or the GM has asked."""
        return

    def can_heal(self, character: C_contra) -> bool:
        return False

    def heal(self, game: Game, character: C_contra, rest: RestKind) -> None:
        """Gives them the benefit of a rest."""
        return


class Harmless(Harm[Character]):
    """In a rehearsal, exposure does nothing, and the mechanic's timers lapse."""

    def expose(
        self, game: Game, character: Character, levels: Collection[str], rounds: int
    ) -> None:
        pass

    @property
    def steps(self) -> Sequence[Step[Character]]:
        return (let_timers_lapse,)


def let_timers_lapse(game: Game, character: Character) -> None:
    for timer in list(character.harm_timers()):
        if timer.due is not None and timer.due <= game.clock:
            timer.cancel()


class Hits(Protocol[C_contra]):
    """Decides how radiation that comes all at once, as from a spell, is taken."""

    def check(self, rules: Ruleset) -> None:
        """Raises RuleError if the GM cannot deal a hit under this ruleset."""
        return

    @abstractmethod
    def take(self, game: Game, character: C_contra, blow: Blow, *, shielded: bool) -> None: ...


class Mechanic(Protocol[C]):
    key: str
    """It is stored in every ruleset, spell and gear that is for it."""
    label: str
    character_type: type[C]
    ruleset_type: type[Ruleset] = Ruleset
    """It is a subclass, if it has tables or columns of its own."""

    harm: Harm[C]
    harmless: Harm[C] = Harmless()
    hits: Hits[C] | None = None
    odds: "OddsModel[C]"
    book: "Book | None" = None
    """With a grid, this reads its own columns from a document, and writes them to one."""
    layout: "Layout | None" = None
    """With no grid, this does the same for its whole tables."""

    # What it reads of the fields that mechanics share, beyond those that all of them read.
    tables: tuple[str, ...] = ("levels",)
    level_fields: tuple[str, ...] = ()
    stat_fields: tuple[str, ...] = ()
    gear_fields: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    rests: tuple[RestKind, ...] = ("night",)
    takes_exhaustion: bool = False
    """This says whether a new character's `prior_harm` is the exhaustion on their sheet."""
    march_penalty: str = ""
    """A failed save on a forced march costs this, if it has such marches."""

    # What it brings of its own.
    actions: "tuple[type[Action], ...]" = ()
    spell_effects: tuple[Effect, ...] = ()
    correctable_numbers: Mapping[str, int] = {}
    """A GM can set these fields of its character by hand, each up to its highest value."""
    highest_in_play: Mapping[str, int] = {}
    """Play can carry these to over ten times that, each as far as its value."""

    @abstractmethod
    def is_spent(self, rules: Ruleset, character: C) -> bool:
        """Returns whether the numbers alone mean death."""

    @abstractmethod
    def treat(self, game: Game, character: C, treatment: "Treat") -> None: ...

    def medicate(self, game: Game, character: C, gear: Gear) -> None:
        """Applies the `gear_fields` of gear that has been used on them."""
        return

    def gear_problems(self, gear: Gear) -> Iterator[RuleError]:
        return iter(())

    def after_edit(self, game: Game, before: C, character: C) -> None:
        """Reacts to the GM's change of their stat block or their numbers."""
        return

    def sum_up(self, game: Game) -> None:
        """Folds events that are too many to read, once an action is over or paused."""
        return

    def new_character(self, key: str, order: int, stats: StatBlock, prior_harm: int = 0) -> C:
        return self.character_type(key, order, stats)

    def problems(self, rules: Ruleset) -> Iterator[str]:
        """Yields every reason why it could not play these tables."""
        return iter(())

    def oddities(self, rules: Ruleset) -> Iterator[str]:
        """Yields what is playable but seldom meant, such as more radiation doing less harm."""
        return iter(())

    def speed(self, rules: Ruleset, options: Options, character: C) -> int:
        return character.full_speed

    def stats_read(self, rules: Ruleset) -> tuple[str, ...]:
        """Returns those of its `stat_fields`, and any others, that these tables make it read."""
        return self.stat_fields

    def reads_con(self, rules: Ruleset) -> bool:
        """Returns whether anything in these tables depends on a character's Con."""
        return True

    def lowers_con(self, rules: Ruleset) -> bool:
        """Returns whether radiation can cost Con, and with it hit points for each level."""
        return False

    def march_dc(self, character: C, hour: int) -> int | None:
        """Returns the DC of any save that they owe at the end of that hour of a day's travel."""
        return None

    def has_saves(self, rules: Ruleset) -> bool:
        """Returns whether exposure ever calls for a save."""
        return True

    def save_style(self, rules: Ruleset) -> Style:
        """Returns how a save against radiation is rolled."""
        return D20

    def fails_alike(self, rules: Ruleset, test: Test) -> bool:
        """Returns whether every failure of this save against radiation has the same effect."""
        return True

    def save_bonus(self, rules: Ruleset, character: C) -> int:
        """Returns what they add to a d20 for a save that is not against radiation."""
        return character.stats.save

    def d20_test(self, options: Options, character: C, dc: int, bonus: int) -> Test:
        """Returns an attack, or a save that is not against radiation, as their harm leaves it."""
        return Test(dc, (("", bonus),))
