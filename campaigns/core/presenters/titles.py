"""What each action is called in the journal and on the Undo button."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from campaigns.core.presenters.crowds import names_of
from campaigns.core.presenters.wording import RESTS
from campaigns.core.registry import display_of
from rules.actions import Action, foes, gear, monsters, roster, spells, walls
from rules.actions.correction import Correct, Replace
from rules.actions.health import Hit, Purge, TakeIn, Treat
from rules.actions.joining import JoinIn
from rules.actions.places import (
    DeleteMap,
    DeleteZone,
    Detonate,
    EnterZone,
    Put,
    RevealZone,
    SaveMap,
    SaveZones,
    SetPicture,
    ShareMap,
)
from rules.actions.roster import AddCharacter, EditStats, ImportCharacters, SetOptions, SetPresence
from rules.actions.time import (
    Continue,
    DropPlans,
    Enter,
    Group,
    Leave,
    PressOn,
    SetClock,
    Settle,
    Spend,
    TurnBack,
    Wait,
)
from rules.engine.state import Character
from rules.ruleset import Ruleset
from rules.space.places import March
from rules.space.walking import length_of
from rules.units.clock import HOUR, MINUTE, NIGHT, format_clock, format_span, plural
from rules.units.distances import format_distance
from rules.units.words import listed, listed_briefly


@dataclass(frozen=True)
class Telling:
    """What a title needs beyond its action."""

    rules: Ruleset
    party: Sequence[Character] = ()
    passed: int | None = None
    """The rounds that it took, if it has been played."""
    stopped: bool = False
    """Whether it left time to be continued."""


def _spend(told: Telling, action: Spend) -> str:
    groups = [group for group in action.groups if group.who]
    parts = []
    for group in groups:
        text = activity(told, group)
        members = [one for one in told.party if one.id in group.who]
        if members and (len(groups) > 1 or (group.rest and len(members) < len(told.party))):
            text = f"{listed_briefly(names_of(members))}: {text}"
        parts.append(text)
    longest = max((group.rounds for group in groups), default=0)
    if told.passed and longest < told.passed and not any(group.march for group in groups):
        parts.append(f"{format_span(told.passed)} passed while others walked")
    return "; ".join(parts)


def activity(told: Telling, group: Group) -> str:
    if group.march:
        return _walk(told, group.march)
    rounds, planned = _time_taken(told, group.rounds)
    span = format_span(rounds)
    if group.level:
        return f"{span} at {told.rules.level(group.level).name}{planned}"
    if group.rest == "night":
        return f"{span} {'of rest' if group.rounds == NIGHT else 'with nightly rest'}{planned}"
    return f"{span} of {RESTS[group.rest]}{planned}" if group.rest else _wait(told, group.rounds)


def _walk(told: Telling, march: March) -> str:
    feet = length_of(march.path)
    text = format_distance(feet, march.unit)
    if march.hours and feet > march.speed * march.hours * HOUR + 1:
        text += f", {march.hours} hours a day"
    if march.wait:
        text += f", after sheltering for {format_span(march.wait)}"
    if not told.stopped:
        return f"Walk {text}"
    if not told.passed:
        return f"Get ready to walk {text}"
    return f"Set out on {text}; time stopped after {format_span(_to_the_minute(told.passed))}"


def _wait(told: Telling, rounds: int) -> str:
    taken, planned = _time_taken(told, rounds)
    return f"Wait {format_span(taken)}{planned}"


def _wait_for_all(told: Telling, action: Wait) -> str:
    if not action.sleepers:
        return _wait(told, action.rounds)
    night, (taken, planned) = RESTS["night"], _time_taken(told, action.rounds)
    sleepers = [one for one in told.party if one.id in action.sleepers]
    if 0 < len(sleepers) < len(told.party):
        night += f" for {listed_briefly(names_of(sleepers))}"
    if planned:
        return f"Wait {format_span(taken)} ({format_span(action.rounds)} planned, with {night})"
    return f"Wait {format_span(taken)}, with {night}"


def _time_taken(told: Telling, rounds: int) -> tuple[int, str]:
    """The rounds that really passed, and a note of the plan if they were fewer."""
    if told.passed is None or told.passed >= rounds:
        return rounds, ""
    return _to_the_minute(told.passed), f" ({format_span(rounds)} planned)"


def _to_the_minute(rounds: int) -> int:
    """A stop falls where it will, and after hours its odd rounds are only clutter."""
    return rounds if rounds < 2 * HOUR else rounds - rounds % MINUTE


def _join_in(told: Telling, action: JoinIn) -> str:
    names = names_of(one for one in told.party if one.id in action.who)
    leader = next((one.name for one in told.party if one.id == action.target), "the others")
    return f"{listed_briefly(names)}: join {leader}" if names else f"Join {leader}"


def _edit_walls(told: Telling, action: walls.EditWalls) -> str:
    if action.doors and action.erased_doors:
        return f"Make {action.erased_doors[0]} a {action.doors[0].kind}"
    is_drawing = bool(action.walls or action.doors)
    doors = [door.name for door in action.doors] if is_drawing else list(action.erased_doors)
    segments = action.walls if is_drawing else action.erased_walls
    # A door that is cut into a wall redraws what is left of that.
    is_cut_in = bool(action.doors and action.erased_walls)
    parts = [plural(len(segments), "wall segment")] if segments and not is_cut_in else []
    # Only the names of what was erased are stored, and they do not tell its kind.
    several = plural(len(doors), "door") if is_drawing else f"{len(doors)} doors or windows"
    parts += doors if len(doors) < 2 else [several]
    return f"{'Draw' if is_drawing else 'Erase'} {listed(parts or ['nothing'])}"


def _answer_spare_walls(told: Telling, action: walls.AnswerSpareWalls) -> str:
    what = "the furniture" if action.kind == "furniture" else "what lies outside the picture"
    return f"Add {what} to the walls" if action.walls or action.doors else f"Leave out {what}"


def _set_picture(told: Telling, action: SetPicture) -> str:
    deed = "Set up the map" if action.is_new_map else "Replace the picture of"
    return f"{deed} {action.map.name}" + (", with its walls" if action.drawn else "")


def _add_monsters(told: Telling, action: monsters.AddMonsters) -> str:
    count = len(action.foes.ids)
    return f"Add {action.foes.stats.name}" + (f" × {count}" if count > 1 else "")


_DOORS = {"open": "Open", "closed": "Close", "locked": "Lock"}
_TAKING_IN = {"ingested": "Swallow", "inhaled": "Breathe in", "injury": "Wounded by"}
_REVEALS = {"": "Hide {}", "outline": "Reveal the outline of {}", "level": "Reveal {}"}
COMMON_TITLES: dict[type, Callable[[Telling, Any], str]] = {
    Spend: _spend,
    Wait: _wait_for_all,
    Continue: lambda told, _: (
        f"Continue for {format_span(_to_the_minute(told.passed))}" if told.passed else "Continue"
    ),
    PressOn: lambda _, action: "Go on, and stop asking",
    TurnBack: lambda _, action: "Turn back",
    JoinIn: _join_in,
    DropPlans: lambda _, action: "Drop the time left",
    Enter: lambda told, action: f"Enter {told.rules.level(action.level).name}",
    Leave: lambda _, action: "Leave",
    Settle: lambda _, action: "Settle now",
    SetClock: lambda _, action: f"Set the clock to {format_clock(action.clock)}",
    Hit: lambda told, action: display_of(told.rules).journal.hit_title(told.rules, action.damage),
    Treat: lambda _, action: "Treatment",
    Correct: lambda _, action: ": ".join(filter(None, ["Correction", action.note])),
    AddCharacter: lambda _, action: f"Add {action.stats.name}",
    EditStats: lambda _, action: f"Edit {action.stats.name}",
    ImportCharacters: lambda _, action: f"Import {listed_briefly(action.names)}",
    SetPresence: lambda _, action: f"Mark {action.presence}",
    roster.AddCrowd: lambda _, action: f"Add {action.stats.name} × {len(action.ids)}",
    roster.EditCrowd: lambda _, action: f"Edit the crowd {action.renamed}",
    roster.SetCrowdPresence: lambda _, action: f"Mark the crowd {action.crowd} {action.presence}",
    SetOptions: lambda _, action: "Change the options",
    SaveMap: lambda _, action: f"Set up the map {action.map.name}",
    spells.Cast: lambda _, action: f"Cast {action.spell.name}",
    spells.EndSpell: lambda _, action: f"End {action.name}",
    spells.SayWhatIsNear: lambda _, action: f"Say what is near, for {action.name}",
    spells.TakeDamage: lambda _, action: f"Took {action.amount} damage",
    foes.DismissFoes: lambda _, action: f"Dismiss {action.name or 'foes'}",
    gear.GiveGear: lambda _, action: f"Give {action.gear.name}",
    gear.DropGear: lambda _, action: f"Remove {action.name}",
    gear.WearGear: lambda _, action: f"{'Equip' if action.worn else 'Stow'} {action.name}",
    gear.UseGear: lambda _, action: f"Use {action.name}",
    gear.RefitGear: lambda _, action: f"Update {action.gear.name} from the catalogue",
    Replace: lambda told, action: (
        f"{'Change the ruleset' if action.moves else 'Carry the game over'} to {told.rules.name}"
    ),
    ShareMap: lambda _, action: f"{'Share' if action.shared else 'Hide'} the map {action.name}",
    RevealZone: lambda _, action: _REVEALS[action.revealed].format(action.name),
    DeleteMap: lambda _, action: f"Delete the map {action.name}",
    SaveZones: lambda _, action: (
        f"Set up the zone {action.zones[0].name}"
        if len(action.zones) == 1
        else f"Draw {len(action.zones)} zones"
    ),
    DeleteZone: lambda _, action: f"Delete the zone {action.name}",
    Put: lambda _, action: "Place tokens" if action.place else "Leave the map and every zone",
    EnterZone: lambda _, action: f"Enter {action.name}",
    Detonate: lambda _, action: f"Detonate: {action.name}",
    SetPicture: _set_picture,
    walls.EditWalls: _edit_walls,
    walls.AnswerSpareWalls: _answer_spare_walls,
    walls.SetDoor: lambda _, action: f"{_DOORS[action.state]} {action.name}",
    walls.ShowWalls: lambda _, one: f"{'Show' if one.shown else 'Hide'} the walls of {one.name}",
    TakeIn: lambda _, action: f"{_TAKING_IN[action.way]} {action.label}",
    Purge: lambda _, action: "Purge",
    gear.HandOver: lambda _, action: f"Hand over {action.name}",
    gear.PlantArtifact: lambda _, action: f"Leave {action.gear.name} on the map",
    gear.PickUp: lambda _, action: f"Pick up {action.name}",
    gear.PutDown: lambda _, action: f"Put down {action.name}",
    gear.BoxArtifact: lambda _, action: (
        f"Shut {action.name} in a lead box" if action.boxed else f"Unbox {action.name}"
    ),
    monsters.AddMonsters: _add_monsters,
    monsters.EditMonster: lambda _, action: f"Edit {action.stats.name}",
    monsters.MonsterAttack: lambda _, action: f"{action.name} attacks",
}


def title(told: Telling, action: Action) -> str:
    if type(action) in COMMON_TITLES:
        return COMMON_TITLES[type(action)](told, action)
    return display_of(told.rules).journal.titles[type(action)]
