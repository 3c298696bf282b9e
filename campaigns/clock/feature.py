"""Declares the clock's tools, and words the passing of time."""

from campaigns.clock import forms, wordings
from campaigns.core.features import Feature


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
    titles = wordings.TITLES
    wordings = wordings.WORDINGS


FEATURE = ClockFeature()
