from campaigns.core.displays import BadgeDisplay, Toll, Turn
from campaigns.core.presenters.phrases import Tag
from campaigns.mechanics.grid.badge import turn_to
from rules.engine.events import Corrected, Event, Save
from rules.mechanics.exhaustion import events
from rules.ruleset import Ruleset


class ExhaustionBadge(BadgeDisplay):
    course = (Save, events.Exhausted, events.Injured, events.Relieved)
    outlasts_death = True

    def turn(self, rules: Ruleset, event: Event) -> Turn | None:
        if isinstance(event, events.Exhausted):
            return turn_to(rules, event.severity)
        if isinstance(event, Corrected) and "from_radiation" in event.changes:
            old, new = event.changes["from_radiation"]
            if not old or not new:
                return Turn(Tag("Exhaustion from radiation", 0) if new else None)
        return Turn(None) if isinstance(event, events.Relieved) and event.is_recovery else None

    def toll(self, rules: Ruleset, event: Event) -> Toll | None:
        if isinstance(event, events.HitTaken):
            return Toll(event.taken, tone=rules.tone(event.severity))
        return None
