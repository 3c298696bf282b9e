"""Defines the scenario file, as docs/playtest.md describes it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from rules.dice.save_numbers import HIGHEST_TARGET
from rules.engine.character import Poison
from rules.space.hazards import MOST_FADES
from rules.space.maps import Point

Count = Annotated[int, Meta(ge=0, le=9999)]


class Member(Struct, forbid_unknown_fields=True):
    name: str
    con: Annotated[int, Meta(ge=1, le=99)] = 10
    save: Annotated[int, Meta(ge=-99, le=HIGHEST_TARGET)] = 0
    immune: bool = False
    poison: Poison = "normal"
    advantage: bool = False
    tireless: bool = False
    exhaustion: Annotated[int, Meta(ge=0, le=6)] = 0
    creep_threshold: Annotated[int, Meta(ge=1, le=999)] | None = None
    limit: Annotated[int, Meta(ge=1, le=99_999)] | None = None
    reduction: Count = 0
    resistance: Annotated[int, Meta(ge=0, le=100)] = 0


class BaseStep(Struct, tag_field="do", tag=str.lower, kw_only=True, forbid_unknown_fields=True):
    who: list[str] | None = None


class Expose(BaseStep):
    level: str
    rounds: int


class Forecast(Expose):
    pass


class Wait(BaseStep):
    rounds: int


class Rest(BaseStep):
    bed: bool = False


class Hit(BaseStep):
    radiation: Count


class Treat(BaseStep):
    levels: Count = 0
    cure: bool = False


class Place(BaseStep):
    at: Point | None


class Walk(BaseStep):
    path: Annotated[tuple[Point, ...], Meta(min_length=2)]
    speed: float = 30


class Door(BaseStep):
    name: str
    open: bool


class Cast(BaseStep):
    caster: str
    spell: str
    zone: str | None = None
    target: str | None = None
    slot: int | None = None
    attack: int = 0
    ac: int | None = None
    at: Point | None = None
    dc: int | None = None


class Zone(Struct, forbid_unknown_fields=True):
    name: str
    level: str
    circle: tuple[float, float, float] | None = None
    polygon: tuple[Point, ...] = ()
    source: bool = False
    through_walls: bool = False
    starts: int | None = None
    ends: int | None = None
    fades: Annotated[tuple[int, ...], Meta(max_length=MOST_FADES)] = ()


class Wall(Struct, forbid_unknown_fields=True):
    line: Annotated[tuple[Point, ...], Meta(min_length=2)]
    name: str = ""
    door: bool = False
    open: bool = False


Step = Expose | Wait | Rest | Hit | Treat | Place | Walk | Door | Cast | Forecast


class Scenario(Struct, forbid_unknown_fields=True):
    ruleset: str | dict[str, Any]
    characters: list[Member]
    steps: list[Step]
    about: str = ""
    zones: list[Zone] = []
    walls: list[Wall] = []
    options: dict[str, Any] = {}
    dice: dict[str, dict[str, list[int]]] | None = None
    expect: dict[str, Any] | None = None
