"""These are a player's pages. A GM who looks at them gets just what the player does."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from campaigns.core.access import (
    Request,
    campaign_as_member,
    character_as_player,
    get_view,
    or_waiting,
    page_view,
    post_view,
)
from campaigns.core.caching import digest
from campaigns.core.commit.transactions import snapshot
from campaigns.core.polling import Drawn, NothingNew, access_watches, campaign_watch, poll_as_player
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.history import read_with_versions
from campaigns.core.views import REFUSED, Result, submit
from campaigns.journal.entries import history_lines
from campaigns.models import Campaign, Character, random_id
from campaigns.requests.forms import AskForm, DismissCommand, UseForm, WearForm, WithdrawCommand
from campaigns.requests.presenters import of_user
from campaigns.sheet import presenters
from campaigns.sheet.rolls import OwnAnswerForm, last_landing, owing_of

EVENTS_A_PAGE = 100
FORMS = {
    form.slug: form
    for form in (OwnAnswerForm, AskForm, UseForm, WearForm, WithdrawCommand, DismissCommand)
}


@page_view
@or_waiting
def sheet(request: Request, character_id: str) -> HttpResponse:
    return _render(request, character_as_player(request, character_id))


@get_view
def poll(request: Request, character_id: str) -> HttpResponse:
    return poll_as_player(request, character_id, "sheet", partial(_draw, request))


@post_view
def act(request: Request, character_id: str, slug: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    if slug not in FORMS:
        raise Http404
    result = submit(request, row.campaign_id, FORMS[slug], player_of=row.pk)
    with snapshot():
        return _answer(request, character_as_player(request, character_id), slug, result)


def _answer(request: Request, row: Character, slug: str, result: Result) -> HttpResponse:
    if not result.done:
        form = result.redrawn(PlayersScene(row.campaign), FORMS[slug])
        if isinstance(form, OwnAnswerForm) and not form.non_field_errors():
            return _render(request, row, answers=form, notice="", failed=True)
        return _render(request, row, notice=result.message, failed=True)
    is_a_roll = slug == OwnAnswerForm.slug and not result.message
    landing = last_landing(PlayersScene(row.campaign), row, result.given) if is_a_roll else None
    notice = landing.text if landing else result.message or ""
    if request.htmx:
        return _render(request, row, notice=notice, landing=landing, note_sent=slug == AskForm.slug)
    messages.success(request, notice)
    return redirect(row)


@page_view
@or_waiting
def history(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    events = PlayersScene(row.campaign).history(row, in_full=True)
    page = Paginator(events, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    start = (page.number - 1) * EVENTS_A_PAGE
    shown = read_with_versions(events[start : start + EVENTS_A_PAGE])
    context = {"row": row, "history": history_lines(shown, dark=row.in_the_dark), "page": page}
    return render(request, "sheet/history.html", context)


def _render(request: Request, row: Character, **extras: Any) -> HttpResponse:
    _, respond = _draw(request, PlayersScene(row.campaign), row, **extras)
    return respond()


def _draw(request: Request, scene: PlayersScene, row: Character, **extras: Any) -> Drawn:
    """Draws the sheet, with `extras` that tell what came of a form that was sent."""
    shown = presenters.sheet(scene, row)
    context = {
        "sheet": shown,
        "mark": digest(shown),
        "campaign_id": row.campaign_id,
        "mechanic": scene.rules.mechanic,
        "board_url": row.get_absolute_url(),
        "as_gm": row.player_id != request.user.pk,
        "key": random_id(),
        "owing": shown["owing"],
        "notice": None,
        # The template makes the form, and only if a roll is owed.
        "answers": partial(OwnAnswerForm, scene, QueryDict(f"character={row.pk}"), bound=False),
    } | extras
    template = "sheet/page.html" + ("#board" if request.htmx else "")
    status = REFUSED if extras.get("failed") else 200
    return context["mark"], partial(render, request, template, context, status=status)


@get_view
def waiting(request: Request, campaign_id: str) -> HttpResponse:
    """Keeps a player who has no character, and polls until it can send them to a sheet."""
    campaign = campaign_as_member(request, campaign_id).campaign
    own = request.user.characters.filter(campaign=campaign).first()
    if own:
        url = own.get_absolute_url()
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    if request.htmx:
        return NothingNew(campaign_watch(campaign.pk, campaign.revision), *access_watches(request))
    return render(request, "sheet/waiting.html", {"campaign": campaign})


@page_view
@never_cache
def owing(request: Request) -> HttpResponse:
    context = {"owing": owing_of(request.user), "requests": of_user(request.user)}
    mark = digest(context)
    if request.GET.get("seen") == mark:
        campaigns = Campaign.objects.filter(memberships__user=request.user)
        watches = (campaign_watch(*row) for row in campaigns.values_list("pk", "revision"))
        return NothingNew(*watches, *access_watches(request))
    response = render(request, "sheet/owing_and_requests.html", context)
    response["Radsite-Mark"] = mark
    return response
