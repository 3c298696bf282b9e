from rules.actions.time import Continue
from rules.cup import Cup
from rules.engine import play
from rules.state import Character, Options, Table, World


def world_of(*sheets, options=None):
    characters = {s.name: Character(s.name, order, s) for order, s in enumerate(sheets)}
    return World(Table(options=options or Options()), characters)


def play_out(world, rules, action, roller):
    """Play an action to its end, through any stops."""
    world = play(world, rules, action, Cup({}, roller)).world
    while world.table.until is not None:
        world = play(world, rules, Continue(), Cup({}, roller)).world
    return world
