"""These pages connect a Discord channel, post to it, and show what arrived."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from campaigns.core.access import Request, campaign_as_gm, form_view, post_view
from campaigns.core.forms.fields import ParsedField, key_field
from campaigns.core.long_jobs import long_job
from campaigns.core.views import receipt_key, render_for_gm
from campaigns.models import Campaign, DiscordPost, Webhook, random_id
from campaigns.story.discord import posts
from campaigns.story.discord.address import parse_address
from campaigns.story.discord.text import escaped
from rules.errors import RuleError

_STATUSES = {"sent": "Sent", "unsent": "Not sent", "unsure": "May have been sent"}
_REPEAT = "You had already tapped that button, so this tap sent nothing."


class WebhookForm(forms.Form):
    address = ParsedField(
        parse_address,
        "https://discord.com/api/webhooks/…",
        max_length=None,
        label="Webhook address",
        error_messages={"required": "Paste the webhook’s address."},
    )


class PostForm(forms.Form):
    """Carries the very text that the GM was shown."""

    key = key_field()
    title = forms.CharField(max_length=200)
    text = forms.CharField()

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).replace("\r\n", "\n")


def post_button(campaign: Campaign, title: str, text: str) -> dict[str, Any]:
    """Returns what a page needs for its Post to Discord button."""
    button: dict[str, Any] = {"campaign_id": campaign.pk, "key": random_id(), "title": title}
    if posts.is_connected(campaign.pk):
        button["is_connected"] = True
        try:
            count = len(posts.messages_for(text))
        except RuleError as error:
            button["remark"] = str(error)
        else:
            button["is_ready"] = True
            button["remark"] = f"It goes as {count} messages." if count > 1 else ""
    return button


@long_job("POST")
@sensitive_post_parameters()
@sensitive_variables()
@never_cache
@form_view
def channel(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    if "disconnect" in request.POST:
        Webhook.objects.filter(campaign=campaign).delete()
        messages.success(request, "Radsite has forgotten the address.")
        return redirect("discord", campaign.pk)
    form = WebhookForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        Webhook.objects.update_or_create(campaign=campaign, defaults=form.cleaned_data)
        messages.success(request, "The address is saved. Send a test to see that it works.")
        return redirect("discord", campaign.pk)
    context = {
        "form": form,
        "key": random_id(),
        "is_connected": posts.is_connected(campaign.pk),
        "test": f"Radsite can post here for **{escaped(campaign.name)}**.",
        "posts": [(one, _summary(one)) for one in campaign.discord_posts.order_by("-made")],
    }
    return render_for_gm(request, campaign, "story/discord.html", context)


@long_job("POST")
@post_view
def send(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    form = PostForm(request.POST)
    try:
        if not form.is_valid():
            raise RuleError("There was nothing to post.")
        key = receipt_key(request, request.POST)[:16]
        given = form.cleaned_data
        found, is_new = posts.publish(campaign.pk, key, given["title"], given["text"])
    except RuleError as error:
        messages.error(request, f"{error} Nothing was sent.")
        return redirect("discord", campaign.pk)
    if not is_new:
        messages.warning(request, _REPEAT)
    return redirect(found)


@long_job("POST")
@form_view
def post(request: Request, campaign_id: str, post_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    found = get_object_or_404(campaign.discord_posts, pk=post_id)
    parts = posts.parts_of(found)
    unsent = [place for place, part in enumerate(parts) if part.status == "unsent"]
    if request.method == "POST":
        _resend(request, found, unsent)
        return redirect(found)
    context = {
        "post": found,
        "summary": _summary(found),
        "parts": [(part, _STATUSES[part.status]) for part in parts],
        "unsent": len(unsent),
        "is_all_sent": all(part.status == "sent" for part in parts),
    }
    return render_for_gm(request, campaign, "story/discord_post.html", context)


def _resend(request: Request, found: DiscordPost, unsent: list[int]) -> None:
    """Sends the part that is named, or "all", or else those known not to have been sent."""
    named = request.POST.get("part")
    places = [n for n in range(len(found.parts)) if named in (str(n), "all")] if named else unsent
    is_current = request.POST.get("tries") == str(found.tries)
    try:
        if not (is_current and posts.send_parts(found, places, found.tries)):
            messages.warning(request, _REPEAT)
    except RuleError as error:
        messages.error(request, str(error))


def _summary(found: DiscordPost) -> str:
    statuses = [part.status for part in posts.parts_of(found)]
    if len(set(statuses)) == 1:
        return _STATUSES[statuses[0]]
    counted = (
        f"{statuses.count(s)} {text.lower()}" for s, text in _STATUSES.items() if s in statuses
    )
    return ", ".join(counted)
