"""Walk keeps its tab on a dashboard that shows no map, so that a map moves no other tab."""

from campaigns.core.forms.tools import Tool
from campaigns.core.scene import Scene
from campaigns.maps.drawing import by_name
from campaigns.maps.travel.forms import WalkForm
from rules.space.maps import Map


class NoMapTool(Tool):
    slug = "no-map"
    tab = WalkForm.tab
    tab_order = WalkForm.tab_order
    layout = "dashboard/no_map.html"
    title = WalkForm.title
    button = ""

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return not WalkForm.offered(scene)

    @property
    def maps(self) -> list[Map]:
        return by_name(self.scene.world.maps.values())
