from html import escape
from typing import Any
from urllib.parse import urlencode

from django import template
from django.template.context import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns.models import Campaign, Character, User
from campaigns.presenters.journal import Line
from campaigns.presenters.phrases import Die, Phrase, Tag, Verdict

register = template.Library()


def _tool_url(context: Context, slug: str, query: dict[str, Any]) -> str:
    return escape(f"{context['board_url']}do/{slug}/" + (f"?{urlencode(query)}" if query else ""))


@register.simple_tag(takes_context=True)
def command(context: Context, slug: str, **query: Any) -> SafeString:
    """The attributes of a button that acts at once, with or without JavaScript."""
    url = _tool_url(context, slug, query)
    return SafeString(f'form="commands" formaction="{url}" hx-post="{url}"')


@register.simple_tag(takes_context=True)
def opens(context: Context, slug: str, **query: Any) -> SafeString:
    """The attributes of a link that opens a form in the dashboard's panel."""
    url = _tool_url(context, slug, query)
    return SafeString(f'href="{url}#panel" hx-get="{url}" hx-target="#panel"')


@register.simple_tag(takes_context=True)
def phrase(context: Context, parts: Phrase, retypable_in: str = "") -> SafeString:
    """A phrase as HTML. Given an entry's id, its dice become links for retyping them."""
    return SafeString(
        "".join(
            _link(context, part, retypable_in)
            if retypable_in and isinstance(part, Die)
            else _part(part)
            for part in parts
        )
    )


@register.simple_tag(takes_context=True)
def nav_link(context: Context, route: str, label: str) -> SafeString:
    current = SafeString(' aria-current="page"' if context.get("here") == route else "")
    url = reverse(route, args=[context["campaign_id"]])
    return format_html('<a href="{}"{}>{}</a>', url, current, label)


@register.simple_tag
def own_characters(user: User, campaign: Campaign) -> list[Character]:
    return sorted(user.characters.filter(campaign=campaign, state__isnull=False), key=str)


@register.simple_tag
def history_rows(lines: list[Line]) -> SafeString:
    """A template loop is slow for the page that players load most."""
    row = '<li><span class="time">{}</span> <span>{}</span></li>'
    return SafeString(
        "".join(row.format(escape(line.when), as_html(line.phrase)) for line in lines)
    )


def as_html(parts: Phrase) -> str:
    return "".join(map(_part, parts))


def _part(part: str | Tag | Die | Verdict) -> str:
    if isinstance(part, str):
        return escape(part)
    text = escape(part.text)
    if isinstance(part, Tag):
        return f'<span class="tag tone-{part.tone}">{text}</span>'
    if isinstance(part, Verdict):
        return f'<b class="{"good" if part.good else "bad"}">{text}</b>'
    return text


def _link(context: Context, die: Die, entry_id: str) -> str:
    link = opens(context, "retype", entry=entry_id, roll=die.roll)
    return f'<a class="die" title="Change this roll" {link}>{escape(die.text)}</a>'
