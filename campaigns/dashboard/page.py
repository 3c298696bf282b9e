"""This draws the GM's dashboard, whole or as the fragment that htmx merges into the page."""

from typing import Any

from django.http import HttpResponse, QueryDict
from django.template.loader import render_to_string

from campaigns.accounts.admitting import door_of
from campaigns.clock.coming_up import coming_up
from campaigns.clock.forms import ContinueCommand
from campaigns.clock.latecomers import latecomers
from campaigns.core.access import Request
from campaigns.core.caching import remembered
from campaigns.core.forms.tools import PartyTool, Tool
from campaigns.core.presenters import cautions
from campaigns.core.presenters.odds import NO_ODDS, forecasting
from campaigns.core.scene import Scene
from campaigns.core.views import REFUSED, render_for_gm
from campaigns.dashboard.first_steps import first_steps
from campaigns.dashboard.following import whereabouts
from campaigns.dashboard.journal import journal_context
from campaigns.dashboard.panel import fresh_tool, panel_context
from campaigns.dashboard.roster import gauge_label, roster
from campaigns.exposure import meter
from campaigns.exposure.stays import staying_text
from campaigns.homebrew.rulebook import held_text
from campaigns.journal import entries
from campaigns.journal.outcome import just_played, news_in, summary_of_wait
from campaigns.journal.rolls import AnswerForm
from campaigns.maps import drawing
from campaigns.maps.travel.forms import planning_again
from campaigns.models import random_id
from campaigns.places.cards import banners
from campaigns.requests.presenters import for_gm
from campaigns.spells.presenters import spell_card
from rules.units.clock import DAY, HOUR, MINUTE, format_clock, format_rough, plural

STEPS = (
    (1, "1 round", "R"),
    (MINUTE, "1 min", "M"),
    (10 * MINUTE, "10 min", "T"),
    (HOUR, "1 h", "H"),
    (DAY, "1 day", "D"),
)
"""These are the rounds, label and key of each of the clock's buttons."""


def render_dashboard(
    request: Request,
    scene: Scene,
    tool: Tool | str | None = None,
    *,
    answers: AnswerForm | None = None,
    notice: str | None = None,
    odds: dict[str, Any] | None = None,
    question: dict[str, Any] | None = None,
    failed: bool = False,
) -> HttpResponse:
    """Draws the dashboard. `tool` is a form, or the slug of a fresh one ("" for the usual).
    With none, a fragment leaves the panel as it is; with no `notice`, the notice too."""
    if tool is None and not request.htmx:
        tool = ""
    if answers is None and scene.owed:
        answers = AnswerForm(scene, QueryDict(), bound=False)
    # Without JavaScript, a form that comes back has to bring the ticks with it.
    ticked = tool.given.getlist("who") if isinstance(tool, PartyTool) and tool.is_bound else None
    staying = [character for character in scene.world.party if character.can_leave]
    context = {
        **_clock_context(scene),
        **journal_context(request, scene),
        **_news_context(scene),
        "first_steps": first_steps(scene),
        "scene": scene,
        "banners": banners(scene),
        "held": held_text(scene),
        "roster": roster(scene, ticked),
        "gauge_label": gauge_label(scene),
        "has_spells": scene.has_spells,
        "running": [spell_card(scene, spell) for spell in scene.world.campaign.spells],
        "requests": for_gm(scene),
        "door": door_of(scene.campaign),
        "staying": staying,
        "staying_text": staying_text(scene.around, staying),
        "coming_up": coming_up(scene),
        "map": scene.map,
        "party_on": whereabouts(scene),
        "other_maps": drawing.by_name(m for m in scene.world.maps.values() if m != scene.map),
        "drawing": drawing.for_gm(scene, scene.map) if scene.map else "",
        "key": random_id(),
        "answers": answers if scene.owed else None,
        "board_url": scene.url,
        "odds": odds,
        "notice": notice,
        "question": question,
        "failed": failed,
    }
    if isinstance(tool, str):
        tool = fresh_tool(scene, tool)
    if tool is not None:
        context |= panel_context(scene, tool)
    template = "dashboard/page.html" + ("#board" if request.htmx else "")
    return render_for_gm(request, scene.campaign, template, context, REFUSED if failed else 200)


def _clock_context(scene: Scene) -> dict[str, Any]:
    last = scene.last_entry
    undone = scene.undone_entry
    left = scene.world.campaign.left
    ahead = _ahead(scene) if left and not scene.owed else []
    return {
        "clock": format_clock(scene.clock),
        "odd_rounds": plural(scene.clock % MINUTE, "round") if scene.clock % MINUTE else "",
        "steps": STEPS,
        "paused": bool(scene.owed),
        "time_left": format_rough(left) if left else "",
        "has_unfound": not all(place.visited for place in scene.world.places.values()),
        "can_stop": bool(left and last and last.stop_at is None and last.action["do"] != "cast"),
        "ahead": ahead,
        "heard": cautions.digests(ahead),
        "warnings": meter.warnings(scene) if left else [],
        "latecomers": latecomers(scene) if left else [],
        "planning_again": planning_again(scene) if left else None,
        "undo": last and {"id": last.pk, "title": entries.entry_title(scene, last)},
        "redo": undone and {"id": undone.pk, "title": entries.entry_title(scene, undone)},
    }


def _ahead(scene: Scene) -> list[str]:
    """Returns the cautions against going on. They take a rehearsal of all the time left, so
    the first page to need them keeps them for every worker."""
    last = scene.last_entry
    # The entry tells the state. The rows guard against a revision that a restore has used again.
    state = (last.pk, last.played) if last else None, [row.state for row in scene.rows.values()]
    ingredients = "ahead", scene.version_id, scene.clock, state

    def rehearse() -> list[str]:
        return ContinueCommand(scene, QueryDict(), bound=False).cautions()

    with forecasting():
        return remembered(ingredients, rehearse, using="shared")
    return [NO_ODDS]


def _news_context(scene: Scene) -> dict[str, Any]:
    """Tells what came of the last action. It is cached, as every page shows it until the next."""
    last = scene.last_entry
    if not last:
        return {"stops": [], "outcome": ""}

    def draw() -> dict[str, Any]:
        chronicle = just_played(scene)
        stops, others = news_in(chronicle)
        summed_up = summary_of_wait(chronicle)
        context = {"news": others, "summary": summed_up, "entry_id": last.pk}
        shown = render_to_string("journal/outcome.html", context) if others or summed_up else ""
        return {"stops": stops, "outcome": shown}

    return remembered(("news", last.pk, last.played, scene.version_id), draw)
