"""This is the base of every form that is about one place."""

from django.utils.functional import cached_property

from campaigns.core.forms.tools import Command
from rules.errors import RuleError
from rules.space.places import Place

GONE = "That place is no longer in this campaign."


class PlaceCommand(Command):
    @cached_property
    def named_place(self) -> Place:
        place = self.scene.world.places.get(self.carry("place"))
        if not place:
            raise RuleError(GONE)
        return place
