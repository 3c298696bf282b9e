"""The dashboard's panel has the tabs, and the tool that is open."""

from typing import Any

from django.http import QueryDict

from campaigns.core.commit.play import refuse_if_owed
from campaigns.core.forms.tools import Tool
from campaigns.core.presenters.odds import NO_ODDS, forecasting
from campaigns.core.registry import all_forms
from campaigns.core.scene import Scene
from campaigns.dashboard.turns import BusyError, turn_to_forecast
from campaigns.exposure.forms import ExposeForm
from campaigns.maps.forms import MapCommand
from campaigns.maps.travel.forms import WalkForm
from rules.errors import RuleError
from rules.odds.base import OverBudgetError

TABS_IN_A_ROW = 6

TOO_MUCH = "This is too much to work out in good time. Try a shorter plan, or fewer characters."


def usual_tool(scene: Scene) -> str:
    if not scene.world.everyone:
        return "add"
    if scene.map and not any(c.map == scene.map.id for c in scene.world.party):
        return "place"
    return "expose"


def fresh_tool(scene: Scene, slug: str) -> Tool:
    """Returns a blank form of that tool or, with no slug, of the usual one."""
    form_class = all_forms()[slug or usual_tool(scene)]
    assert issubclass(form_class, Tool)
    return form_class(scene, QueryDict(), bound=False)


def panel_context(scene: Scene, tool: Tool) -> dict[str, Any]:
    tools = (form for form in all_forms().values() if issubclass(form, Tool) and form.tab)
    in_order = sorted(tools, key=_place_among_tabs)
    tabs = [(form.slug, form.tab_in(scene)) for form in in_order if form.offered(scene)]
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


def _place_among_tabs(form: type[Tool]) -> tuple[bool, int]:
    """Puts the tabs that come with a map last. Walk has a stand-in that keeps its place."""
    comes_with_a_map = form is not WalkForm and issubclass(form, MapCommand)
    return comes_with_a_map, form.tab_order


def odds_context(form: Tool) -> dict[str, Any]:
    if not form.has_odds or not form.is_valid():
        return {}
    try:
        refuse_if_owed(form.scene)
        with turn_to_forecast(form.scene.campaign.pk), forecasting():
            return form.odds()
        return {"problem": NO_ODDS}
    except BusyError:
        return {"busy": True}
    except OverBudgetError:
        return {"problem": TOO_MUCH}
    except RuleError as error:
        # A form that has a preview has said it there.
        return {} if form.button else {"problem": str(error)}
