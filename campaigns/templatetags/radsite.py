"""Every template has these tags and filters, without loading them."""

from html import escape
from typing import Any
from urllib.parse import urlencode

from django import template
from django.template.context import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns.core.caching import digest
from campaigns.core.forms.chips import character_chips, chips, level_chips
from campaigns.core.presenters.phrases import Part, Phrase, Reminder, Tag, Verdict, Working
from campaigns.core.registry import display_named
from campaigns.core.tunnel import current_tunnel
from campaigns.maps.travel.forms import WalkLink
from campaigns.models import Campaign, Character, User, random_id
from campaigns.offstage.presenters import company_at
from campaigns.places.links import way_out
from campaigns.requests.presenters import of_user
from campaigns.sheet.rolls import Owing, owing_of
from campaigns.wasteland.forms import WastelandForm

register = template.Library()


def _tool_url(context: Context, slug: str, query: dict[str, Any]) -> str:
    url = f"{context['board_url']}do/{slug}/"
    return f"{url}?{urlencode(query, doseq=True)}" if query else url


@register.simple_tag(takes_context=True)
def command(context: Context, slug: str, **query: Any) -> SafeString:
    """Returns the attributes of a button that acts at once, with or without JavaScript."""
    url = _tool_url(context, slug, query)
    return format_html('form="commands" formaction="{0}" hx-post="{0}"', url)


@register.simple_tag(takes_context=True)
def opens(context: Context, slug: str, **query: Any) -> SafeString:
    """Returns the attributes of a link that opens a form in the dashboard's panel."""
    url = _tool_url(context, slug, query)
    return format_html('href="{0}#panel" hx-get="{0}" hx-target="#panel"', url)


@register.simple_tag(takes_context=True)
def opens_walk(context: Context, link: WalkLink) -> SafeString:
    """Opens Walk with the walkers ticked, on a map that may not be the one on show."""
    query = link.fields | {"key": random_id()}
    if context["map"] and context["map"].id == link.map:
        attributes = opens(context, "walk", **query)
    else:
        url = reverse("map-tool", args=[context["campaign"].pk, link.map, "walk"], query=query)
        attributes = format_html('href="{}#panel"', url)
    return format_html('{} data-picks="{}"', attributes, " ".join(link.fields["who"]))


@register.simple_tag(takes_context=True)
def phrase(context: Context, parts: Phrase, retypable_in: str = "") -> SafeString:
    """Draws a phrase. Given an entry's id, its dice become links for retyping them."""
    return SafeString("".join(_part(context, part, retypable_in) for part in parts))


def _part(context: Context, part: Part, retypable_in: str) -> str:
    if isinstance(part, str):
        return escape(part)
    if isinstance(part, Tag):
        return format_html('<span class="tag tone-{}">{}</span>', part.tone, part.text)
    if isinstance(part, Verdict):
        return format_html('<b class="{}">{}</b>', "good" if part.good else "bad", part.text)
    if isinstance(part, Working):
        working = phrase(context, part.parts, retypable_in)
        return format_html(' <small class="working">{}</small>', working)
    if isinstance(part, Reminder):
        return format_html(' <small class="reminder">{}</small>', part.words)
    if not retypable_in:
        return escape(part.text)
    link = opens(context, "retype", entry=retypable_in, roll=part.roll)
    return format_html('<a class="die" title="Change this roll" {}>{}</a>', link, part.text)


@register.simple_tag(takes_context=True)
def nav_link(context: Context, route: str, label: str) -> SafeString:
    current = SafeString(' aria-current="page"' if context.get("here") == route else "")
    url = reverse(route, args=[context["campaign_id"]])
    return format_html('<a href="{}"{}>{}</a>', url, current, label)


@register.simple_tag
def own_characters(user: User, campaign: Campaign) -> list[Character]:
    return sorted(user.characters.filter(campaign=campaign), key=str)


@register.simple_tag(takes_context=True)
def owing_elsewhere(context: Context) -> list[Owing] | None:
    """Returns who owes a roll, on a player's page that does not itself say so, or else None."""
    user = context.get("user")
    if "owing" in context or context.get("is_gm") or not (user and user.is_authenticated):
        return None
    return owing_of(user)


register.filter(digest)
register.filter(chips)
register.filter(level_chips)
register.filter(character_chips)
register.simple_tag(company_at)
register.simple_tag(current_tunnel)
register.simple_tag(way_out)
register.simple_tag(of_user, name="own_requests")
register.simple_tag(random_id, name="new_key")


@register.filter
def catalogue_name(mechanic: str) -> str:
    return display_named(mechanic).forms.catalogue_name


@register.inclusion_tag("wasteland/offer.html")
def wasteland_offer(campaign: Campaign) -> dict[str, Any]:
    return {"campaign": campaign, "form": WastelandForm(auto_id="wasteland-%s")}
