"""Checks that an imported campaign shows and plays on, before it is committed."""

from contextlib import suppress

from campaigns import models
from campaigns.archive import format
from campaigns.archive.decoding import Played
from campaigns.core.commit.store import fair_roll
from campaigns.core.registry import features
from rules.actions.time import Wait
from rules.dice.cup import Cup
from rules.engine import play as engine
from rules.engine.patch import patched
from rules.engine.state import World
from rules.engine.stops import Stops
from rules.errors import RuleError
from rules.units.clock import DAY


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
    """Works out what the pages would show, from the rows as they are about to be committed."""
    for feature in features():
        feature.try_out(campaign)
