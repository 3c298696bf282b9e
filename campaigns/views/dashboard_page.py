"""Draws the GM's dashboard, whole or as the fragment that htmx merges into the page."""

from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from campaigns.access import Request
from campaigns.caching import remembered
from campaigns.forms.base import Tool
from campaigns.forms.exposure import ExposeForm
from campaigns.forms.registry import all_forms
from campaigns.forms.rolls import AnswerForm
from campaigns.forms.time import ContinueCommand
from campaigns.models import random_id
from campaigns.presenters import cautions, journal, maps, party, spells
from campaigns.presenters.odds import NO_ODDS, forecasting
from campaigns.queries import Scene
from campaigns.views.dashboard_journal import journal_context
from rules.units.clock import DAY, HOUR, MINUTE, format_clock, format_rough, plural

STEPS = ((1, "1 round"), (MINUTE, "1 min"), (10 * MINUTE, "10 min"), (HOUR, "1 h"), (DAY, "1 day"))


def usual_tool(scene: Scene) -> str:
    if not scene.world.characters:
        return "add"
    if not scene.map:
        return "expose"
    return "walk" if any(c.map == scene.map_id for c in scene.world.party) else "place"


def panel_context(scene: Scene, tool: Tool) -> dict[str, Any]:
    tools = [
        form for form in all_forms().values() if issubclass(form, Tool) and form.offered(scene)
    ]
    tabs = {form.slug: form.map_tab if scene.map else form.tab for form in tools}
    return {
        "board_url": scene.url,
        "form": tool,
        "tabs": [(slug, label) for slug, label in tabs.items() if label],
        "cancel": not tabs.get(tool.slug) and (tool.back or usual_tool(scene)),
        "blank_exposure": _blank_exposure(scene, tool),
    }


def _blank_exposure(scene: Scene, tool: Tool) -> object:
    """If it is the blank form that follows nearly every action, all that its fields depend on."""
    if tool.is_bound or not isinstance(tool, ExposeForm):
        return None
    return scene.version_id, [(character.id, character.name) for character in tool.active]


def render_dashboard(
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
    context = _clock_context(scene) | journal_context(request, scene)
    context |= _party_context(scene) | {
        "campaign": scene.campaign,
        "is_gm": True,
        "map": scene.map,
        "drawing": maps.for_gm(scene, scene.map) if scene.map else "",
        "key": random_id(),
        "answers": answers if scene.owed else None,
        "board_url": scene.url,
        "odds": odds,
        "notice": notice,
        "question": question,
        "failed": status != 200,
    }
    if isinstance(tool, str):
        tool = _fresh_tool(scene, tool)
    if tool is not None:
        context |= panel_context(scene, tool)
    template = "dashboard/page.html" + ("#board" if request.htmx else "")
    return render(request, template, context, status=status)


def _fresh_tool(scene: Scene, slug: str) -> Tool:
    form_class = all_forms()[slug or usual_tool(scene)]
    assert issubclass(form_class, Tool)
    return form_class(scene, QueryDict(), bound=False)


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
    """The radiation that continuing would bring. It takes a rehearsal of all the time left, so
    the first page to need it keeps it for every worker."""
    last = scene.last_entry
    # The entry tells the state. The rows guard against a revision that a restore has used again.
    state = (last.pk, last.played) if last else None, [row.state for row in scene.rows.values()]
    ingredients = "ahead", scene.version_id, scene.clock, state

    def rehearse() -> list[str]:
        return ContinueCommand(scene, QueryDict(), bound=False).cautions()

    with forecasting():
        return remembered(ingredients, rehearse, using="shared")
    return [NO_ODDS]


def _party_context(scene: Scene) -> dict[str, Any]:
    cards = party.cards(scene)
    return {
        "cards": [card for card in cards if card.presence != "archived" and not card.foe],
        "foes": [card for card in cards if card.foe],
        "archived": [card for card in cards if card.presence == "archived"],
        "has_spells": scene.has_spells,
        "running": [spells.running(scene, spell) for spell in scene.world.campaign.spells],
        "requests": spells.requests(scene),
        "staying": [card.name for card in cards if card.can_leave],
        "coming_up": party.coming_up(scene),
    }
