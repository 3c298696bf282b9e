"""The buttons at a Geiger counter's warning. Go on is the ordinary Continue."""

from campaigns.forms.time import ContinueCommand
from rules.actions import Action
from rules.actions.time import PressOn, TurnBack


class PressOnCommand(ContinueCommand):
    slug = "press-on"

    def action(self) -> Action:
        return PressOn()


class TurnBackCommand(ContinueCommand):
    slug, agree = "turn-back", "Turn back"

    def action(self) -> Action:
        return TurnBack()
