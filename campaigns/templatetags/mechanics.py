from django import template

from campaigns.core.registry import display_named

register = template.Library()


@register.filter
def catalogue_name(mechanic: str) -> str:
    return display_named(mechanic).forms.catalogue_name
