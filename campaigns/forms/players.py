"""What a player can post from their sheet."""

from campaigns.forms.base import Command
from campaigns.forms.rolls import AnswerForm
from campaigns.presenters.phrases import Phrase, save_name
from campaigns.presenters.secrets import PlayersScene
from rules.cup import Ask


class OwnAnswerForm(AnswerForm):
    scene: PlayersScene
    offers_edge = False

    def open_asks(self) -> list[Ask]:
        return self.scene.asks(self.given.get("character", ""))

    def describe(self, ask: Ask) -> Phrase:
        if self.scene.row(ask.who).in_the_dark:
            return [f"{save_name(self.scene.rules)} save"]
        return super().describe(ask)


PLAYER_FORMS: dict[str, type[Command]] = {form.slug: form for form in (OwnAnswerForm,)}
