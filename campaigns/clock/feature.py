"""Declares the clock's tools, and words the passing of time."""

from typing import Any

from campaigns.clock import forms
from campaigns.core.features import Feature
from campaigns.core.presenters.cautions import IN_DANGER
from campaigns.core.presenters.phrases import Phrase, names_of, time_text
from campaigns.core.presenters.wording import RESTS, TitleContext, Titles, Wording
from campaigns.core.registry import display_of
from rules.actions.roster import JoinIn
from rules.actions.time import Continue, DropPlans, Group, PressOn, SetClock, Spend, TurnBack, Wait
from rules.engine import events
from rules.ruleset import Ruleset
from rules.space.hexes import format_length
from rules.space.maps import March
from rules.space.walking import length_of
from rules.units.clock import HOUR, NIGHT, format_clock, format_rough
from rules.units.words import listed_briefly

_HALTS = {
    "fallout": "is reached by fallout",
    "storm": "is caught in a storm",
    "sick": "has fallen sick",
    "danger": IN_DANGER,
    "death": "has died",
    "full": "This is as much as Radsite plays at once",
}


def _spend(context: TitleContext, action: Spend) -> str:
    groups = [group for group in action.groups if group.who]
    parts = []
    for group in groups:
        text = activity(context, group)
        may_need_names = len(groups) > 1 or group.rest
        members = [one for one in context.party if one.id in group.who] if may_need_names else []
        if members and (len(groups) > 1 or len(members) < len(context.party)):
            text = f"{listed_briefly(names_of(members))}: {text}"
        parts.append(text)
    longest = max((group.rounds for group in groups), default=0)
    if context.passed and longest < context.passed and not any(group.march for group in groups):
        parts.append(f"{time_text(context.rules, context.passed)} passed while others walked")
    return "; ".join(parts)


def activity(context: TitleContext, group: Group) -> str:
    if group.march:
        return _walk(context, group.march)
    rounds, planned = _time_taken(context, group.rounds)
    span = time_text(context.rules, rounds)
    if group.level:
        return f"{span} at {context.rules.level(group.level).name}{planned}"
    if group.rest == "night":
        return f"{span} {'of rest' if group.rounds == NIGHT else 'with nightly rest'}{planned}"
    return f"{span} of {RESTS[group.rest]}{planned}" if group.rest else _wait(context, group.rounds)


def _walk(context: TitleContext, march: March) -> str:
    feet = length_of(march.path)
    text = format_length(feet, march)
    if march.hours and feet > march.speed * march.hours * HOUR + 1:
        text += f", {march.hours} hours a day"
    if march.wait:
        text += f", after sheltering for {time_text(context.rules, march.wait)}"
    if not context.stopped:
        return f"Walk {text}"
    if not context.passed:
        return f"Get ready to walk {text}"
    return f"Set out on {text}; time stopped after {time_text(context.rules, context.passed)}"


def _wait(context: TitleContext, rounds: int) -> str:
    taken, planned = _time_taken(context, rounds)
    return f"Wait {time_text(context.rules, taken)}{planned}"


def _wait_for_all(context: TitleContext, action: Wait) -> str:
    if not action.sleepers:
        return _wait(context, action.rounds)
    night = RESTS["night"]
    taken, planned = _time_taken(context, action.rounds)
    sleepers = [one for one in context.party if one.id in action.sleepers]
    if 0 < len(sleepers) < len(context.party):
        night += f" for {listed_briefly(names_of(sleepers))}"
    span = time_text(context.rules, taken)
    if planned:
        return f"Wait {span} ({time_text(context.rules, action.rounds)} planned, with {night})"
    return f"Wait {span}, with {night}"


def _time_taken(context: TitleContext, rounds: int) -> tuple[int, str]:
    """Returns the rounds that really passed, and a note of the plan if they were fewer."""
    if context.passed is None or context.passed >= rounds:
        return rounds, ""
    return context.passed, f" ({time_text(context.rules, rounds)} planned)"


def _join_in(context: TitleContext, action: JoinIn) -> str:
    names = names_of(one for one in context.party if one.id in action.who)
    leader = next((one.name for one in context.party if one.id == action.target), "the others")
    return f"{listed_briefly(names)}: join {leader}" if names else f"Join {leader}"


TITLES: Titles = {
    Spend: _spend,
    Wait: _wait_for_all,
    Continue: lambda context, _: (
        f"Continue for {time_text(context.rules, context.passed)}" if context.passed else "Continue"
    ),
    PressOn: lambda _, action: "Go on, and stop asking",
    TurnBack: lambda _, action: "Turn back",
    JoinIn: _join_in,
    DropPlans: lambda _, action: "End it here",
    SetClock: lambda _, action: f"Set the clock to {format_clock(action.clock)}",
}


def halt_text(rules: Ruleset, reason: str) -> str:
    return display_of(rules).status.halts.get(reason, _HALTS[reason])


def _cut_short(_rules: Ruleset, event: events.CutShort) -> Phrase:
    if event.plan == "night":
        return ["the coming night’s rest is called off"]
    return [f"{event.plan} cut short, with {format_rough(event.left)} to go"]


WORDINGS: tuple[Wording[Any], ...] = (
    Wording(
        events.Halted,
        lambda rules, e: [f"{halt_text(rules, e.reason)}, so time stops here"],
        position="aside",
        told_openly=lambda _, e: "was left one bad roll from death" if e.reason == "danger" else "",
    ),
    Wording(events.CutShort, _cut_short, position="group"),
)


class ClockFeature(Feature):
    tools = (
        forms.PassTimeForm,
        forms.SetClockForm,
        forms.WaitCommand,
        forms.RestCommand,
        forms.ContinueCommand,
        forms.RollTheRestCommand,
        forms.PressOnCommand,
        forms.TurnBackCommand,
        forms.DropCommand,
        forms.JoinInCommand,
    )
    titles = TITLES
    wordings = WORDINGS


FEATURE = ClockFeature()
