"""These show the dashboard, and open and carry out its tools."""

import time
from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect, retarget

from campaigns.core.abandoning import abandonable
from campaigns.core.access import (
    Request,
    campaign_as_gm,
    check_gm,
    form_view,
    get_view,
    page_view,
    revision_as_gm,
    scene_as_gm,
)
from campaigns.core.commit.gear_updates import for_next_action
from campaigns.core.commit.transactions import snapshot
from campaigns.core.forms.tools import Command, Tool
from campaigns.core.polling import NothingNew, access_watches, campaign_watch
from campaigns.core.registry import all_forms
from campaigns.core.scene import PartyMapScene, Scene
from campaigns.core.views import Result, question, submit
from campaigns.dashboard.following import is_deserted, map_moved_to
from campaigns.dashboard.page import render_dashboard
from campaigns.dashboard.panel import odds_context, panel_context
from campaigns.journal import entries
from campaigns.journal.rolls import AnswerForm
from campaigns.maps.travel.forms import WalkForm
from campaigns.models import random_id
from rules.errors import RuleError
from rules.space.maps import Map


@page_view
def dashboard(request: Request, campaign_id: str, map_id: str = "") -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    # A page that is already open keeps the map that it has, or has not.
    scene = Scene(campaign, map_id) if map_id or request.htmx else PartyMapScene(campaign)
    elsewhere = _away_from_lost_map(request, scene) or _after_the_party(request, scene)
    return elsewhere or render_dashboard(request, scene)


@get_view
def poll(request: Request, campaign_id: str, map_id: str = "") -> HttpResponse:
    revision = revision_as_gm(request, campaign_id)
    if request.GET.get("seen") == str(revision) and not _has_knock_expired(request):
        # The cautions beside Continue can take seconds, and how many depends on secrets.
        watch = campaign_watch(campaign_id, revision)
        return NothingNew(watch, *access_watches(request), may_be_slow=True)
    return dashboard(request, campaign_id, map_id)


def _after_the_party(request: Request, scene: Scene) -> HttpResponse | None:
    """Takes an open page to the party's new map, unless some of them are still on its own."""
    shown = request.GET.get("party_on", "")
    goal = map_moved_to(scene, shown) if request.htmx else None
    if not goal or not is_deserted(scene, shown):
        return None
    return HttpResponseClientRedirect(Scene(scene.campaign, goal.id).url)


def _has_knock_expired(request: Request) -> bool:
    """Says whether the page shows a knock that has run out, which raises no revision."""
    with suppress(ValueError):
        return int(request.GET.get("knocks_until", "")) <= time.time()
    return False


@form_view
@abandonable
def tool(request: Request, campaign_id: str, slug: str, map_id: str = "") -> HttpResponse:
    form_class = all_forms().get(slug)
    if not form_class:
        raise Http404
    if request.method == "GET":
        with snapshot():
            return _open(request, scene_as_gm(request, campaign_id, map_id), form_class)
    check_gm(request, campaign_id, map_id)
    result = submit(request, campaign_id, form_class, map_id=map_id)
    with snapshot():
        scene = Scene(campaign_as_gm(request, campaign_id), map_id)
        answer = _confirm if result.done else _refuse
        return _away_from_lost_map(request, scene) or answer(request, scene, form_class, result)


def _away_from_lost_map(request: Request, scene: Scene) -> HttpResponse | None:
    if scene.map or not scene.map_id:
        return None
    return HttpResponseClientRedirect(scene.url) if request.htmx else redirect(scene.url)


def _open(request: Request, scene: Scene, form_class: type[Command]) -> HttpResponse:
    if not form_class.offered(scene):
        raise Http404
    if not issubclass(form_class, Tool):
        return redirect(scene.url)
    previewing = "key" in request.GET
    given = request.GET.copy()
    if previewing and not request.htmx:
        # An address can be loaded again after its key is spent.
        given["key"] = random_id()
    try:
        form = form_class(for_next_action(scene), given, bound=previewing)
    except RuleError as error:
        return retarget(render_dashboard(request, scene, notice=str(error), failed=True), "#board")
    form.previewing = previewing
    if previewing:
        form.follow()
    if not request.htmx:
        return render_dashboard(request, scene, form, odds=odds_context(form))
    if request.GET.get("part") == "odds":
        context = {"board_url": scene.url, "form": form, "odds": odds_context(form)}
        return render(request, "dashboard/odds.html", context)
    # A tab can also be opened with what was typed in it before.
    part = "tool" if previewing and request.htmx.target != "panel" else "panel"
    return render(request, f"dashboard/panel.html#{part}", panel_context(scene, form))


def _refuse(
    request: Request, scene: Scene, form_class: type[Command], result: Result
) -> HttpResponse:
    form = result.redrawn(scene, form_class)
    in_panel = form if isinstance(form, Tool) and form.then is not None else None
    if result.cautions or in_panel is not None:
        asking = question(request, result.cautions, form_class.agree) if result.cautions else None
        return render_dashboard(request, scene, in_panel, notice="", question=asking, failed=True)
    if isinstance(form, AnswerForm) and not form.non_field_errors():
        return render_dashboard(request, scene, answers=form, notice="", failed=True)
    return render_dashboard(request, scene, notice=result.message, failed=True)


def _confirm(
    request: Request, scene: Scene, form_class: type[Command], result: Result
) -> HttpResponse:
    notice = result.message or entries.result_line(scene)
    if goal := map_moved_to(scene, result.given.get("party_on", "")):
        return _follow(request, scene, goal, notice)
    kept = QueryDict(mutable=True)
    kept.update({name: result.given.get(name, "") for name in form_class.keeps})
    if not request.htmx:
        messages.success(request, notice)
        again = f"do/{form_class.then}/?{kept.urlencode()}#panel" if kept else ""
        return redirect(scene.url + again)
    if kept and issubclass(form_class, Tool):
        return render_dashboard(request, scene, form_class(scene, kept, bound=False), notice=notice)
    return render_dashboard(request, scene, form_class.then, notice=notice)


def _follow(request: Request, scene: Scene, goal: Map, notice: str) -> HttpResponse:
    """Shows the map that an action has taken the party to."""
    there = Scene(scene.campaign, goal.id)
    if not goal.shared and any(game_map.shared for game_map in scene.world.maps.values()):
        notice += f" · The phones do not show {goal.name}"
    # A page with no map has none of the map's scripts.
    if request.htmx and scene.map:
        return render_dashboard(request, there, WalkForm.slug, notice=notice)
    messages.success(request, notice)
    return HttpResponseClientRedirect(there.url) if request.htmx else redirect(there.url)
