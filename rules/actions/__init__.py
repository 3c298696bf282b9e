"""An action is something that a person does. `registry` lists them all."""

from msgspec import Struct

from rules.engine.game import Game


class Action(Struct, tag_field="do", frozen=True, forbid_unknown_fields=True):
    """An action's tag and field names are stored, so they never change."""

    def run(self, game: Game) -> None:
        raise NotImplementedError


class PartyAction(Action, frozen=True):
    """This acts on several characters, whose list can be amended afterwards."""

    who: tuple[str, ...]
