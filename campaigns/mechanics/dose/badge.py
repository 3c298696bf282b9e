from campaigns.core.displays import BadgeDisplay, Toll, Turn
from campaigns.core.presenters.phrases import Tag
from campaigns.mechanics.dose import words
from rules.engine.events import Event
from rules.mechanics.dose import events
from rules.mechanics.dose.ruleset import dose_rules
from rules.ruleset import Ruleset


class DoseBadge(BadgeDisplay):
    course = (events.Worsened, events.Eased)
    measures_everything = True

    def turn(self, rules: Ruleset, event: Event) -> Turn | None:
        if not isinstance(event, events.StageChanged):
            return None
        if event.stage:
            return Turn(words.stage_tag(dose_rules(rules), event.stage))
        return Turn(Tag("Weakened", 1) if event.lost else None)

    def toll(self, rules: Ruleset, event: Event) -> Toll | None:
        if isinstance(event, events.Gained):
            return Toll(event.amount, event.level)
        return Toll(event.amount) if isinstance(event, events.Dosed) else None

    def amount_text(self, rules: Ruleset, amount: int) -> str:
        return words.amount_text(rules, amount)
