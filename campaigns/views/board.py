"""Draws the GM's dashboard, whole or as the fragment that htmx merges into the page."""

from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from campaigns.access import Request
from campaigns.forms.base import Tool
from campaigns.forms.registry import FORMS
from campaigns.forms.rolls import AnswerForm
from campaigns.models import random_id
from campaigns.presenters import journal, magic, maps, party
from campaigns.queries import Scene
from rules.clock import DAY, HOUR, MINUTE, format_clock, format_rough, plural

STEPS = ((1, "1 round"), (MINUTE, "1 min"), (10 * MINUTE, "10 min"), (HOUR, "1 h"), (DAY, "1 day"))


def usual_tool(scene: Scene) -> str:
    if not scene.world.characters:
        return "add"
    if not scene.map:
        return "expose"
    return "walk" if any(c.map == scene.map_id for c in scene.world.party) else "place"


def fresh_tool(scene: Scene, slug: str = "") -> Tool:
    form = FORMS[slug or usual_tool(scene)](scene, QueryDict(), bound=False)
    assert isinstance(form, Tool)
    return form


def panel_context(scene: Scene, tool: Tool | None) -> dict[str, Any]:
    tools = [form for form in FORMS.values() if issubclass(form, Tool) and form.offered(scene)]
    tabs = {form.slug: form.map_tab if scene.map else form.tab for form in tools}
    return {
        "board_url": scene.url,
        "form": tool,
        "tabs": [(slug, label) for slug, label in tabs.items() if label],
        "cancel": tool is not None and not tabs.get(tool.slug) and (tool.back or usual_tool(scene)),
    }


def render_board(
    request: Request,
    scene: Scene,
    tool: Tool | None = None,
    *,
    answers: AnswerForm | None = None,
    notice: str | None = None,
    odds: dict[str, Any] | None = None,
    status: int = 200,
) -> HttpResponse:
    """With no `tool`, a fragment leaves the panel as it is; with no `notice`, the notice too."""
    if tool is None and not request.htmx:
        tool = fresh_tool(scene)
    if answers is None and scene.owed:
        answers = AnswerForm(scene, QueryDict(), bound=False)
    context = panel_context(scene, tool) | _clock_context(scene) | _journal_context(request, scene)
    context |= _party_context(scene) | {
        "campaign": scene.campaign,
        "is_gm": True,
        "map": scene.map,
        "drawing": maps.for_gm(scene, scene.map) if scene.map else "",
        "key": random_id(),
        "answers": answers if scene.owed else None,
        "odds": odds,
        "notice": notice,
        "failed": status != 200,
    }
    template = "dashboard/page.html" + ("#board" if request.htmx else "")
    return render(request, template, context, status=status)


def _clock_context(scene: Scene) -> dict[str, Any]:
    table, last, undone = scene.world.table, scene.last_entry, scene.undone_entry
    active = [character for character in scene.world.party if character.active]
    left = (table.until or table.clock) - table.clock
    return {
        "clock": format_clock(table.clock),
        "odd_rounds": plural(table.clock % MINUTE, "round") if table.clock % MINUTE else "",
        "steps": STEPS,
        "time_left": format_rough(left) if left else "",
        "halts": journal.halts(scene) if left else [],
        "can_stop": bool(left and last and last.stop_at is None),
        "rest_warning": " ".join(party.rest_warnings(scene, active)),
        "undo": last and {"id": last.pk, "title": journal.entry_title(last)},
        "redo": undone and {"id": undone.pk, "title": journal.entry_title(undone)},
    }


def _party_context(scene: Scene) -> dict[str, Any]:
    cards = party.cards(scene)
    return {
        "cards": [card for card in cards if card.presence != "archived" and not card.foe],
        "foes": [card for card in cards if card.foe],
        "running": [magic.running(scene, spell) for spell in scene.world.table.spells],
        "requests": magic.requests(scene),
        "has_spells": scene.has_spells,
        "archived": [card for card in cards if card.presence == "archived"],
        "staying": [card.name for card in cards if card.can_leave],
        "coming_up": party.coming_up(scene),
    }


def _journal_context(request: Request, scene: Scene) -> dict[str, Any]:
    # A link's own value comes before the one that htmx adds from the page.
    who = next(iter((request.POST or request.GET).getlist("journal_who")), "")
    before = next(iter(request.GET.getlist("journal_before")), "") if not request.POST else ""
    page = journal.page(scene, who.replace("\0", ""), before)
    return {"journal": page, "journal_who": who, "journal_before": before}
