"""The GM's pages for reading the story back: the journal by chapter, and the recap."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.core.access import Request, campaign_as_gm
from campaigns.core.presenters.markdown import render_markdown
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.snapshots import snapshot
from campaigns.story import journal_search
from campaigns.story.chapters import WHOLE
from campaigns.story.discord.views import sharing
from campaigns.story.forms import RecapForm, SearchForm
from campaigns.story.recap import writing


@login_required
@require_safe
@snapshot()
def journal(request: Request, campaign_id: str) -> HttpResponse:
    scene = Scene(campaign_as_gm(request, campaign_id))
    form = SearchForm(scene, request.GET.dict())
    context = {"campaign": scene.campaign, "is_gm": True, "form": form, "board_url": scene.url}
    if form.is_valid():
        chapter, query, after = (form.cleaned_data[name] for name in ("chapter", "q", "after"))
        context |= {"chapter": chapter, "query": query, "is_later": bool(after)}
        context["leaf"] = journal_search.leaf(scene, chapter, query, after or 0)
    return render(request, "story/journal.html", context)


@login_required
@require_safe
@snapshot()
def recap(request: Request, campaign_id: str) -> HttpResponse:
    scene = PlayersScene(campaign_as_gm(request, campaign_id))
    form = RecapForm(scene, request.GET.dict())
    context = {"campaign": scene.campaign, "is_gm": True, "form": form, "text": ""}
    if form.is_valid():
        span, reader = form.span(), form.cleaned_data["reader"]
        text = writing.recap(scene, span, reader)
        context |= {"text": text, "prose": render_markdown(text), "reader": reader}
        context["is_part_of_chapter"] = bool(span.times) and span.chapter.id != WHOLE
        context |= sharing(scene.campaign, f"Recap · {span.chapter.title}", text)
    return render(request, "story/recap.html", context)
