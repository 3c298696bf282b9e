from campaigns.core.forms.tools import Command
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.presenters.wording import roll_name
from campaigns.core.secrets import PlayersScene
from campaigns.journal.rolls import AnswerForm
from campaigns.requests.player_forms import (
    AskForm,
    DismissCommand,
    RouteForm,
    UseForm,
    WearForm,
    WithdrawCommand,
)
from rules.dice.cup import Ask


class OwnAnswerForm(AnswerForm):
    scene: PlayersScene
    offers_edge = may_hurry = False

    def open_asks(self) -> list[Ask]:
        return self.scene.asks(self.given.get("character", ""))

    def is_asked_elsewhere(self, ask: Ask) -> bool:
        return False

    def describe(self, ask: Ask) -> Phrase:
        if self.scene.row(ask.who).in_the_dark:
            return [roll_name(self.scene.rules, ask.purpose)]
        return super().describe(ask)


def _by_slug(*form_classes: type[Command]) -> dict[str, type[Command]]:
    return {form.slug: form for form in form_classes}


SHEET_FORMS = _by_slug(OwnAnswerForm, AskForm, UseForm, WearForm, WithdrawCommand, DismissCommand)
MAP_FORMS = _by_slug(RouteForm, WithdrawCommand, DismissCommand)
