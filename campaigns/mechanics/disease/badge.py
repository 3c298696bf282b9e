from campaigns.core.displays import BadgeDisplay, Turn
from campaigns.mechanics.grid.badge import turn_to
from rules.engine.events import Corrected, Event, Save
from rules.mechanics.disease import events
from rules.ruleset import Ruleset


class DiseaseBadge(BadgeDisplay):
    course = (
        Save, events.Incubating, events.Onset, events.ConDamaged, events.Recovered, events.Curing,
        events.Cured, events.Healed, events.Restored, events.Tended,
    )  # fmt: skip

    def turn(self, rules: Ruleset, event: Event) -> Turn | None:
        if isinstance(event, events.Incubating | events.Onset):
            return turn_to(rules, event.severity)
        if isinstance(event, Corrected) and "sickness" in event.changes:
            return turn_to(rules, event.changes["sickness"][1])
        return Turn(None) if isinstance(event, events.Recovered | events.Cured) else None
