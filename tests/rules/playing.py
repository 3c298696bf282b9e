from rules.actions.time import Continue
from rules.dice.cup import Cup
from rules.engine.play import play
from rules.engine.state import CampaignState, Options, World
from rules.mechanics.registry import mechanic_of


def world_of(rules, *stat_blocks, options=None):
    new = mechanic_of(rules).new_character
    characters = {s.name: new(s.name, order, s) for order, s in enumerate(stat_blocks)}
    return World(CampaignState(options=options or Options()), characters)


def play_out(world, rules, action, roller):
    """Play an action to its end, through any stops."""
    world = play(world, rules, action, Cup({}, roller)).world
    while world.campaign.until is not None:
        world = play(world, rules, Continue(), Cup({}, roller)).world
    return world
