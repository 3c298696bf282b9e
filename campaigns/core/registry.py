"""The registry finds the features, the mechanics' displays, and what they declare.

It loads them by name, at first use, since they import the core that asks for them.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from campaigns.core.presenters.phrases import Phrase
from rules.engine.events import Event
from rules.errors import RuleError
from rules.mechanics.registry import BUILT_IN_MECHANICS
from rules.ruleset import Ruleset

if TYPE_CHECKING:
    from campaigns.core.displays import Display
    from campaigns.core.features import Feature
    from campaigns.core.forms.tools import Command
    from campaigns.core.presenters.wording import Titles, Wording


FEATURES = (
    "campaigns.dashboard.feature",
    "campaigns.sheet.feature",
    "campaigns.screen.feature",
    "campaigns.home.feature",
    "campaigns.guide.feature",
    "campaigns.wasteland.feature",
    "campaigns.adventures.feature",
    "campaigns.archive.feature",
    "campaigns.story.feature",
    "campaigns.accounts.feature",
    "campaigns.homebrew.feature",
    "campaigns.places.feature",
    "campaigns.monsters.feature",
    "campaigns.offstage.feature",
    "campaigns.spells.feature",
    "campaigns.requests.feature",
    "campaigns.gear.feature",
    "campaigns.journal.feature",
    "campaigns.clock.feature",
    "campaigns.exposure.feature",
    "campaigns.maps.feature",
    "campaigns.party.feature",
)
"""Each has a `FEATURE`. Addresses are tried in this order, so the polled pages come first."""


@cache
def features() -> "list[Feature]":
    return [import_module(name).FEATURE for name in FEATURES]


@cache
def all_forms() -> "dict[str, type[Command]]":
    """Returns every form that the dashboard can post, by its slug."""
    common = (form for feature in features() for form in feature.tools)
    of_mechanics = (form for display in all_displays() for form in display.forms.tools)
    return {form.slug: form for form in (*common, *of_mechanics)}


@cache
def titles() -> "Titles":
    return {action: title for feature in features() for action, title in feature.titles.items()}


@cache
def wordings() -> "dict[type, Wording[Any]]":
    return {wording.event: wording for feature in features() for wording in feature.wordings}


@cache
def _displays() -> "dict[str, Display]":
    return {key: import_module(f"campaigns.mechanics.{key}").DISPLAY for key in BUILT_IN_MECHANICS}


def all_displays() -> "list[Display]":
    return list(_displays().values())


def display_named(key: str) -> "Display":
    return _displays()[key]


def display_of(rules: Ruleset) -> "Display":
    return display_named(rules.mechanic)


def wording_of(rules: Ruleset, event: Event) -> "Wording[Any]":
    if common := wordings().get(type(event)):
        return common
    for wording in display_of(rules).journal.wordings:
        if wording.event is type(event):
            return wording
    raise RuleError(f"The {rules.mechanic} rules have no event called “{event.kind}”.")


def wordings_under(rules: Ruleset) -> "list[Wording[Any]]":
    return [*wordings().values(), *display_of(rules).journal.wordings]


def gm_phrase(rules: Ruleset, event: Event) -> Phrase:
    return wording_of(rules, event).for_gm(rules, event)


def player_phrase(rules: Ruleset, event: Event) -> Phrase:
    phrase = wording_of(rules, event).for_player
    assert phrase, f"“{event.kind}” cannot be felt"
    return phrase(rules, event)
