"""These forms start a map, give it a picture and set its scale."""

from functools import cached_property, partial
from typing import Any

from django import forms
from msgspec import structs

from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import ParsedField
from campaigns.core.forms.tools import Command, Tool
from campaigns.core.scene import Scene
from campaigns.maps import pictures
from campaigns.models import random_id
from rules.actions import Action
from rules.actions.maps import SaveMap, ShareMap
from rules.engine.crossings import is_stood_on
from rules.engine.state import World
from rules.errors import RuleError
from rules.space.hexes import cell_size, format_hexes
from rules.space.maps import Hexes, Map
from rules.space.places import PLACE_GONE, Place
from rules.units.distances import format_distance, parse_grid, write_number
from rules.units.words import listed_briefly

ON_ARRIVAL = "when one of the party first stands on it"
BLANK_ACROSS = 40
BLANK_DOWN = 30
MOST_ACROSS = 10_000
_squares_field = partial(forms.FloatField, min_value=1, max_value=MOST_ACROSS)
_size_field = partial(ParsedField, label="Size of a square or hex", example="5 ft, or 6-mile hex")
_grid_field = partial(
    forms.ChoiceField,
    label="Grid",
    required=False,
    choices={"": "Squares", "flat": "Hexes with flat tops", "pointed": "Hexes with pointed tops"},
)


def _hexes_of(form: forms.Form) -> Hexes:
    """Returns the chosen grid, unless the size names the other kind, as “6-mile hex” does."""
    size = (form["square"].data or "").lower()
    if "square" in size:
        return ""
    return form.cleaned_data["hexes"] or ("flat" if "hex" in size else "")


def grid_fits(game_map: Map) -> bool:
    """Returns whether a sensible number lie across it. If not, it has yet to get its scale."""
    return 1 <= round(game_map.width / game_map.grid, 6) <= MOST_ACROSS


def is_lined_up(game_map: Map) -> bool:
    return bool(game_map.shift_x or game_map.shift_y)


def can_line_up(scene: Scene) -> bool:
    return bool(scene.map and scene.map.hexes and scene.map_rows[scene.map.id].picture)


def _grid_help(game_map: Map) -> str:
    if is_lined_up(game_map):
        return "They are lined up with the picture, so a new size rescales the map."
    if game_map.hexes:
        return "The map keeps its size, unless you change how many across."
    return "Hexes are laid over the map as it is, if one fits on it."


def size_of(game_map: Map) -> str:
    sides = (format_distance(side, game_map.unit) for side in (game_map.width, game_map.height))
    return " by ".join(sides) + (f", in {format_hexes(game_map)}" if game_map.hexes else "")


def _off_the_edge(world: World, map_id: str) -> dict[str, str]:
    """Returns the names, by id, of the tokens and artifacts that lie beyond a map's edge."""
    tokens = ((one, one.position(world.campaign.clock)) for one in world.with_offstage)
    spots = [(one.id, one.name, spot.at) for one, spot in tokens if spot and spot.map == map_id]
    lying = (zone for zone in world.zones.values() if zone.artifact and zone.map == map_id)
    spots += [(zone.id, zone.name, zone.centre) for zone in lying if zone.centre]
    return {key: name for key, name, spot in spots if not world.maps[map_id].holds(spot)}


def sharing(world: World, game_map: Map, *, is_wanted: bool) -> ShareMap:
    """Returns the action that shares or hides a map. One that the party is not on waits."""
    is_due = game_map.shared or is_stood_on(world, game_map.id)
    return ShareMap(game_map.id, game_map.name, is_wanted and is_due, is_wanted and not is_due)


class PictureForm(forms.Form):
    picture = forms.FileField(
        help_text="PNG, JPEG, WebP or Universal VTT, up to 50 MB.",
        widget=forms.FileInput({"data-most-bytes": pictures.MOST_BYTES}),
    )
    key = forms.SlugField(max_length=32, widget=forms.HiddenInput, initial=random_id)

    def prepared(self) -> pictures.Picture | None:
        upload = self.cleaned_data["picture"]
        try:
            return pictures.prepare(upload) if upload else None
        except RuleError as error:
            raise RuleError(str(error), "picture") from error


class NewMapForm(PictureForm):
    name = forms.CharField(max_length=60)
    hexes = _grid_field()
    square = _size_field(parse_grid, initial="5 ft")
    across = _squares_field(
        label="Squares or hexes across",
        required=False,
        help_text="Leave it blank for a VTT file, or to set the scale later.",
    )
    field_order = ("name", "picture")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["picture"].required = False
        self.fields["picture"].help_text += " With none, you get a blank grid."

    def map(self, picture: pictures.Picture | None) -> Map:
        grid, unit = self.cleaned_data["square"]
        hexes = _hexes_of(self)
        column, row = cell_size(hexes, grid)
        across = self.cleaned_data["across"]
        width = column * (across or BLANK_ACROSS)
        if picture and picture.squares and not across:
            width = grid * picture.squares[0]
        height = width * (row / column) * BLANK_DOWN / BLANK_ACROSS
        return Map(random_id(), self.cleaned_data["name"], width, height, grid, unit, hexes=hexes)


class MapCommand(Command):
    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return scene.map is not None

    @property
    def game_map(self) -> Map:
        assert self.scene.map
        return self.scene.map


class PlaceCommand(Command):
    """This command is about the place that its address names."""

    @cached_property
    def named_place(self) -> Place:
        place = self.scene.world.places.get(self.carry("place"))
        if not place:
            raise RuleError(PLACE_GONE)
        return place


class MapForm(EditForm, MapCommand, Tool):
    slug = "map"
    tab = "Map"
    layout = "maps/map_tool.html"
    title = "This map"
    tab_order = 170
    name = forms.CharField(max_length=60)
    shared = forms.BooleanField(
        label="Share with players", required=False, help_text="Zones stay hidden until revealed."
    )
    now = forms.BooleanField(label="Show it now, without waiting for them", required=False)
    hexes = _grid_field()
    across = _squares_field(label="How many across")

    def prepare(self) -> None:
        game_map = self.game_map
        self.fields["hexes"].help_text = _grid_help(game_map)
        self.fields["square"] = _size_field(partial(parse_grid, unit=game_map.unit))
        if not self.scene.map_rows[game_map.id].picture:
            self.fields["down"] = _squares_field(label="How many down")
        if self.would_wait:
            box = self.fields["shared"]
            box.help_text = f"It reaches their phones {ON_ARRIVAL}. {box.help_text}"
        column, row = cell_size(game_map.hexes, game_map.grid)
        across = game_map.width / column
        down = game_map.height / row
        square = (game_map.grid, game_map.unit)
        # Hexes seldom fill a map evenly.
        written = partial(round, ndigits=1) if game_map.hexes else float
        self.start_from(
            {
                "name": game_map.name,
                "shared": game_map.is_for_players,
                "hexes": game_map.hexes,
                "square": square,
                "across": across,
                "down": down,
            },
            square=f"{write_number(*square)} {game_map.unit}",
            across=f"{written(across):.6g}",
            down=f"{written(down):.6g}",
        )

    @property
    def would_wait(self) -> bool:
        return sharing(self.scene.world, self.game_map, is_wanted=True).on_arrival

    @property
    def can_line_up(self) -> bool:
        return can_line_up(self.scene)

    def _rescaled(self) -> tuple[Map, float]:
        """Returns the map with its new grid and size, and how far what is on it stretches."""
        values = self.cleaned_data
        old = self.game_map
        grid, unit = values["square"]
        hexes = _hexes_of(self)
        new = structs.replace(old, grid=grid, unit=unit)
        if hexes != old.hexes:
            new = structs.replace(new, hexes=hexes, shift_x=0, shift_y=0)
        is_laid_over = bool(hexes or old.hexes) and not is_lined_up(new)
        if is_laid_over and grid_fits(new) and not {"across", "down"} & set(self.changed_data):
            return new, 1
        column, row = cell_size(hexes, grid)
        old_column, old_row = cell_size(old.hexes, old.grid)
        # These ratios are exactly 1 for what was left alone.
        wider = (column / old_column) * (values["across"] / self.current["across"])
        is_blank = "down" in self.fields
        taller = (row / old_row) * (values["down"] / self.current["down"]) if is_blank else wider
        new = structs.replace(new, width=old.width * wider, height=old.height * taller)
        # What is drawn keeps its place on the picture or, with none, on the grid.
        return new, grid / old.grid if is_blank else wider

    def action(self) -> Action | None:
        values = self.cleaned_data
        old = self.game_map
        share = sharing(self.scene.world, old, is_wanted=values["shared"])
        if values["now"]:
            share = ShareMap(old.id, old.name, shared=True)
        rescaled, stretch = self._rescaled()
        named = structs.replace(rescaled, name=values["name"])
        new = structs.replace(named, shared=share.shared, shared_on_arrival=share.on_arrival)
        if named != old:
            return SaveMap(new, stretch)
        return share if new != old else None

    def cautions(self) -> list[str]:
        found = super().cautions()
        if isinstance(self.action(), SaveMap) and not self.scene.owed:
            before = _off_the_edge(self.scene.world, self.game_map.id)
            after = _off_the_edge(self.rehearsal.world, self.game_map.id)
            if names := sorted(after[key] for key in after.keys() - before.keys()):
                found.append(f"This leaves {listed_briefly(names)} off the edge of the map.")
        return found

    def submit(self, submission: Submission) -> str:
        saved = f"Saved {self.cleaned_data['name']}."
        rescaled, _ = self._rescaled()
        if rescaled != self.game_map:
            saved += f" It is {size_of(rescaled)}."
        if self.cleaned_data["shared"] and self.would_wait and not self.cleaned_data["now"]:
            saved += f" Players will see it {ON_ARRIVAL}."
        return super().submit(submission) or saved


class ShareMapCommand(Command):
    """Shares a map, which need not be the one on show."""

    slug = "share-map"
    map = forms.CharField(max_length=32)

    def action(self) -> Action | None:
        game_map = self.scene.world.maps.get(self.cleaned_data["map"])
        if not game_map:
            raise RuleError("That map is no longer in this campaign.")
        if game_map.is_for_players:
            return None
        return sharing(self.scene.world, game_map, is_wanted=True)
