"""The dashboard's panel: its tabs, and the tool that is open."""

from typing import Any

from django.http import QueryDict

from campaigns.core.forms.tools import Tool
from campaigns.core.scene import Scene
from campaigns.exposure.forms import ExposeForm
from campaigns.forms.registry import all_forms

TABS_IN_A_ROW = 6


def usual_tool(scene: Scene) -> str:
    if not scene.world.characters:
        return "add"
    if scene.map and not any(c.map == scene.map.id for c in scene.world.party):
        return "place"
    return "expose"


def fresh_tool(scene: Scene, slug: str) -> Tool:
    """With no slug, the usual one."""
    form_class = all_forms()[slug or usual_tool(scene)]
    assert issubclass(form_class, Tool)
    return form_class(scene, QueryDict(), bound=False)


def panel_context(scene: Scene, tool: Tool) -> dict[str, Any]:
    tools = (form for form in all_forms().values() if issubclass(form, Tool) and form.tab)
    tabs = [(form.slug, form.tab_in(scene)) for form in tools if form.offered(scene)]
    # The blank form that follows nearly every action depends on nothing but the ruleset.
    is_blank_exposure = isinstance(tool, ExposeForm) and not tool.is_bound
    return {
        "board_url": scene.url,
        "form": tool,
        "tabs": tabs[:TABS_IN_A_ROW],
        "more_tabs": tabs[TABS_IN_A_ROW:],
        "is_in_the_row": tool.slug in dict(tabs[:TABS_IN_A_ROW]),
        "cancel": not tool.tab and (tool.back or usual_tool(scene)),
        "blank_exposure": scene.version_id if is_blank_exposure else None,
    }
