"""A feature that only the tests know has its tab, its action and its line in the journal."""

import pytest
from django import forms

from campaigns.core import registry
from campaigns.core.features import Feature
from campaigns.core.forms.tools import PartyTool
from campaigns.core.presenters.wording import told_alike
from rules.actions import Action
from rules.actions import registry as actions
from rules.engine.events import Event
from tests.table import soup_of, text_of


class Whistled(Event):
    kind = "whistled"
    noticeable = True
    tune: str


class Whistle(Action, tag="whistle"):
    who: tuple[str, ...]
    tune: str

    def run(self, game):
        for key in self.who:
            game.record(Whistled(self.tune), game.world.characters[key])


class WhistleForm(PartyTool):
    slug = "whistle"
    tab = "Whistle"
    title = "Whistle a tune"
    tune = forms.CharField()

    def action(self):
        return Whistle(self.chosen, self.cleaned_data["tune"])


class Whistling(Feature):
    tools = (WhistleForm,)
    titles = {Whistle: lambda _, action: f"Whistle {action.tune}"}  # noqa: RUF012
    wordings = (told_alike(Whistled, lambda _, event: [f"whistles {event.tune}"]),)


FEATURE = Whistling()


def forget_features():
    for lookup in (registry.features, registry.all_forms, registry.titles, registry.wordings):
        lookup.cache_clear()


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(actions, "COMMON_ACTIONS", (*actions.COMMON_ACTIONS, Whistle))
    monkeypatch.setattr(registry, "FEATURES", (*registry.FEATURES, __name__))
    forget_features()
    yield
    forget_features()


def test_its_tool_has_a_tab_and_its_action_is_told_undone_and_redone(ground_zero, player, sign_in):
    table = ground_zero
    behzed = table.scene.row(table.ids["Behzed"])

    def dashboard():
        return table.client.get(table.url("dashboard"))

    def sheet():
        return text_of(sign_in(player).get(behzed.get_absolute_url()))

    tab = soup_of(dashboard()).find("a", string="Whistle")
    assert "Whistle a tune" in text_of(table.client.get(tab["hx-get"]))
    table.post("whistle", who=[behzed.pk], tune="a jig")
    entry = table.scene.last_entry.pk
    assert "Whistle a jig" in text_of(dashboard())
    assert "Behzed whistles a jig" in text_of(dashboard())
    assert "whistles a jig" in sheet().lower()
    table.post("undo", entry=entry)
    assert "whistles a jig" not in sheet().lower()
    table.post("redo", entry=entry)
    assert "whistles a jig" in sheet().lower()
