"""Draws the GM's dashboard, whole or as the fragment that htmx merges into the page."""

import dataclasses
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaigns import history
from campaigns.access import Request
from campaigns.forms.base import Tool
from campaigns.forms.exposure import ExposeForm
from campaigns.forms.registry import FORMS
from campaigns.forms.rolls import AnswerForm
from campaigns.forms.time import ContinueCommand
from campaigns.models import Entry, random_id
from campaigns.presenters import cautions, journal, magic, maps, party
from campaigns.presenters.odds import NO_ODDS, forecasting
from campaigns.queries import Scene
from campaigns.templatetags.radsite import as_html
from campaigns.views import fragments
from rules.units.clock import DAY, HOUR, MINUTE, format_clock, format_rough, plural

_PANEL = "dashboard/panel.html"
_ITEM = "dashboard/item.html"
STEPS = ((1, "1 round"), (MINUTE, "1 min"), (10 * MINUTE, "10 min"), (HOUR, "1 h"), (DAY, "1 day"))


def usual_tool(scene: Scene) -> str:
    if not scene.world.characters:
        return "add"
    if not scene.map:
        return "expose"
    return "walk" if any(c.map == scene.map_id for c in scene.world.party) else "place"


def panel_context(scene: Scene, tool: Tool) -> dict[str, Any]:
    tools = [form for form in FORMS.values() if issubclass(form, Tool) and form.offered(scene)]
    tabs = {form.slug: form.map_tab if scene.map else form.tab for form in tools}
    return {
        "board_url": scene.url,
        "form": tool,
        "tabs": [(slug, label) for slug, label in tabs.items() if label],
        "cancel": not tabs.get(tool.slug) and (tool.back or usual_tool(scene)),
    }


def render_board(
    request: Request,
    scene: Scene,
    tool: Tool | str | None = None,
    *,
    answers: AnswerForm | None = None,
    notice: str | None = None,
    odds: dict[str, Any] | None = None,
    question: dict[str, Any] | None = None,
    status: int = 200,
) -> HttpResponse:
    """`tool` is a form, or the slug of a fresh one ("" for the usual). With none, a fragment
    leaves the panel as it is; with no `notice`, the notice too."""
    if tool is None and not request.htmx:
        tool = ""
    if answers is None and scene.owed:
        answers = AnswerForm(scene, QueryDict(), bound=False)
    context = _clock_context(scene) | _journal_context(request, scene)
    context |= _party_context(scene) | {
        "campaign": scene.campaign,
        "is_gm": True,
        "map": scene.map,
        "drawing": maps.for_gm(scene, scene.map) if scene.map else "",
        "key": random_id(),
        "answers": answers if scene.owed else None,
        "board_url": scene.url,
        "panel": "" if tool is None else _panel(request, scene, tool, odds),
        "notice": notice,
        "question": question,
        "failed": status != 200,
    }
    template = "dashboard/page.html" + ("#board" if request.htmx else "")
    return render(request, template, context, status=status)


def _panel(
    request: Request, scene: Scene, tool: Tool | str, odds: dict[str, Any] | None
) -> SafeString:
    if isinstance(tool, str):
        form_class = FORMS[tool or usual_tool(scene)]
        if form_class is ExposeForm:
            return _blank_exposure_panel(request, scene)
        assert issubclass(form_class, Tool)
        tool = form_class(scene, QueryDict(), bound=False)
    return render_to_string(_PANEL, panel_context(scene, tool) | {"odds": odds}, request)


def _blank_exposure_panel(request: Request, scene: Scene) -> SafeString:
    """Cached, since it follows nearly every action."""

    def context() -> dict[str, Any]:
        form = ExposeForm(scene, QueryDict(), bound=False, token=fragments.TOKEN)
        return panel_context(scene, form) | {"csrf_token": fragments.CSRF}

    names = [(c.id, c.name) for c in scene.world.party if c.active]
    html = fragments.cached((scene.url, scene.version_id, scene.has_spells, names), _PANEL, context)
    return fragments.with_fresh_tokens(request, html)


def _clock_context(scene: Scene) -> dict[str, Any]:
    state, last, undone = scene.world.campaign, scene.last_entry, scene.undone_entry
    left = state.left
    ahead = _ahead(scene) if left and not scene.owed else []
    return {
        "clock": format_clock(state.clock),
        "odd_rounds": plural(state.clock % MINUTE, "round") if state.clock % MINUTE else "",
        "steps": STEPS,
        "paused": bool(scene.owed),
        "time_left": format_rough(left) if left else "",
        "halts": journal.halts(scene) if left else [],
        "can_stop": bool(left and last and last.stop_at is None and last.action["do"] != "cast"),
        "ahead": ahead,
        "heard": cautions.marks(ahead),
        "undo": last and {"id": last.pk, "title": journal.entry_title(scene, last)},
        "redo": undone and {"id": undone.pk, "title": journal.entry_title(scene, undone)},
    }


def _ahead(scene: Scene) -> list[str]:
    """The radiation that continuing would bring."""
    with forecasting():
        return ContinueCommand(scene, QueryDict(), bound=False).cautions()
    return [NO_ODDS]


def _party_context(scene: Scene) -> dict[str, Any]:
    cards = party.cards(scene)
    shown = [card for card in cards if card.presence != "archived" and not card.foe]
    setting = {
        "board_url": scene.url,
        "hidden": scene.campaign.hidden,
        "has_spells": scene.has_spells,
    }

    def drawn(chosen: Iterable[party.Card]) -> list[SafeString]:
        return [_card(card, setting) for card in chosen]

    return {
        "names": [(card.id, card.name) for card in shown],
        "cards": drawn(shown),
        "foes": drawn(card for card in cards if card.foe),
        "running": [magic.running(scene, spell) for spell in scene.world.campaign.spells],
        "requests": magic.requests(scene),
        "archived": drawn(card for card in cards if card.presence == "archived"),
        "staying": [card.name for card in cards if card.can_leave],
        "coming_up": party.coming_up(scene),
    }


def _card(card: party.Card, setting: dict[str, object]) -> SafeString:
    """Its top changes seldom, and its lines with every tick of the clock."""
    top = dataclasses.replace(card, lines=[])
    html = fragments.cached(
        (top, setting),
        "dashboard/card.html",
        lambda: setting | {"card": top, "lines": fragments.HOLE},
    )
    lines = "".join(f"<li>{as_html(line)}</li>" for line in card.lines)
    return SafeString(html.replace(fragments.HOLE, lines))


def _journal_context(request: Request, scene: Scene) -> dict[str, Any]:
    # A link's own value comes before the one that htmx adds from the page.
    who = next(iter((request.POST or request.GET).getlist("journal_who")), "")
    before = next(iter(request.GET.getlist("journal_before")), "") if not request.POST else ""
    shared = {"board_url": scene.url, "campaign_id": scene.campaign.pk}
    if who in scene.world.characters:
        items, older = journal.of_character(scene, who, before)
        drawn = [render_to_string(_ITEM, shared | {"item": item}) for item in items]
    else:
        entries = history.entries_page(scene.campaign, before)
        shown, names = entries[: history.ENTRIES_A_PAGE], [c.name for c in scene.world.everyone]
        drawn = [
            fragments.cached(
                (entry.pk, entry.played, entry.number == scene.campaign.cursor, scene.url, names),
                _ITEM,
                partial(_item_context, scene, entry, shared),
            )
            for entry in shown
        ]
        older = shown[-1].pk if len(entries) > len(shown) else ""
    return {
        "journal": SafeString("".join(drawn)),
        "older": older,
        "journal_who": who,
        "journal_before": before,
    }


def _item_context(scene: Scene, entry: Entry, shared: dict[str, str]) -> dict[str, Any]:
    events = scene.last_events if entry == scene.last_entry else history.newest_events(entry)
    return shared | {"item": journal.item(scene, entry, events, whole=True)}
