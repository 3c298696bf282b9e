"""A last look at an imported campaign before it is committed: it must show, and play on."""

from contextlib import suppress

import msgspec

from campaigns import models
from campaigns.presenters import magic, maps, party, sheet
from campaigns.presenters.secrets import PlayersScene
from campaigns.queries import Scene, action_of, rules_at, world_before
from campaigns.services.store import fair_roll
from rules.actions.time import Wait
from rules.dice.cup import Cup, Roll
from rules.engine import play as engine
from rules.errors import RuleError
from rules.units.clock import DAY


def try_out(campaign: models.Campaign) -> None:
    scene = Scene(campaign)
    _show(scene)
    # A refusal is an answer that play could also give.
    with suppress(RuleError):
        _replay_last(scene)
    if not scene.owed:
        with suppress(RuleError):
            engine.play(scene.world, scene.rules, Wait(DAY), Cup({}, fair_roll))


def _show(scene: Scene) -> None:
    party.cards(scene)
    party.coming_up(scene)
    for spell in scene.world.campaign.spells:
        magic.running(scene, spell)
    for drawn in scene.world.maps.values():
        maps.for_gm(scene, drawn)
    players = PlayersScene(scene.campaign)
    for character in players.world.party:
        sheet.sheet(players, scene.row(character.id))


def _replay_last(scene: Scene) -> None:
    if entry := scene.last_entry:
        start = world_before(scene.world, entry)
        cup = Cup(msgspec.convert(entry.rolls, dict[str, Roll]), fair_roll)
        engine.play(start, rules_at(entry.version_id), action_of(entry), cup, stop_at=entry.stop_at)
