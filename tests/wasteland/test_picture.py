from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
import shapely
from PIL import Image

from campaigns.wasteland.land import FRAME, SIZES, SLOW, WIDTH, lands
from campaigns.wasteland.picture import _lettering, draw
from tests.tiers import first_quick


def pixels_of(picture):
    return np.asarray(Image.open(BytesIO(picture)).convert("RGB"), int)


def within(shape, pixels):
    """Returns the colour of every fourth pixel inside it, each way."""
    rows, columns = np.mgrid[0 : pixels.shape[0] : 4, 0 : pixels.shape[1] : 4]
    is_inside = shapely.contains_xy(shape, columns / len(pixels), rows / len(pixels))
    return pixels[::4, ::4][is_inside]


def on_show(land):
    return FRAME.buffer(-0.015) - land.title_box


@pytest.fixture(scope="module", params=first_quick([*SIZES]))
def land(request):
    """The valley has a plant and the others have a city. Each has a lake and a ridge."""
    ruin = "plant" if request.param == "valley" else "city"
    wanted = {ruin, "lake", "ridge"}
    offered = lands("1", SIZES[request.param])
    return next(one for one in offered if wanted <= {g.kind for g in (one.ruin, *one.grounds)})


@pytest.fixture(scope="module")
def picture(land):
    return draw(land)


def test_it_is_a_small_webp_of_the_lands_shape_and_the_same_every_time(land, picture):
    image = Image.open(BytesIO(picture))
    assert image.format == "WEBP"
    assert image.width == WIDTH * image.height > 2000
    assert len(picture) < 330_000
    assert draw(land) == picture


def test_water_lies_on_the_lakes_and_nowhere_else(land, picture):
    def share_of_water(shape):
        red, _, blue = within(shape & on_show(land), pixels_of(picture)).T
        return np.mean(blue > red + 10)

    lakes = land.ground_of("lake")
    damp = shapely.union_all([land.ground_of("marsh"), *shapely.buffer(land.streams, 0.006)])
    assert share_of_water(lakes.buffer(-0.003)) > 0.98
    assert share_of_water(lakes.buffer(-0.003) - lakes.buffer(-0.008)) > 0.98
    assert share_of_water(lakes.buffer(0.008) - lakes.buffer(0.003) - damp) < 0.005
    assert share_of_water(FRAME - lakes.buffer(0.003) - damp) < 0.001


def test_a_ridge_is_darker_than_the_land_up_to_its_very_edge(land, picture):
    pixels = pixels_of(picture)
    ridges = land.ground_of("ridge")
    inside = within((ridges - ridges.buffer(-0.005)) & on_show(land), pixels)
    outside = within((ridges.buffer(0.008) - ridges.buffer(0.003)) & on_show(land), pixels)
    assert inside.mean() < outside.mean() - 25


def test_slow_ground_is_drawn_on_its_outline_and_no_further(land):
    ground = next(one for one in land.grounds if one.kind in SLOW)
    others = tuple(one for one in land.grounds if one.kind in ("lake", "ridge"))
    wood, dunes = (
        pixels_of(draw(replace(land, grounds=(*others, ground._replace(kind=kind)))))
        for kind in ("wood", "dunes")
    )
    change = np.abs(wood - dunes).sum(2, keepdims=True)
    outline = ground.outline
    assert within((outline - outline.buffer(-0.006)) & on_show(land), change).mean() > 40
    assert (
        within((outline.buffer(0.009) - outline.buffer(0.003)) & on_show(land), change).mean() < 15
    )


def test_the_scale_is_true(land, picture):
    pixels = pixels_of(picture).mean(2)
    down = len(pixels)
    x, y = (round(middle * down) for middle in land.title_box.centroid.coords[0])
    inked = np.flatnonzero(pixels[y + round(0.0275 * down), x - 200 : x + 200] < 150)
    miles = round((inked[-1] - inked[0]) / down * land.size.miles_down)
    assert inked[-1] - inked[0] == pytest.approx(miles / land.size.miles_down * down, abs=2)

    def likeness(number):
        figures = np.asarray(_lettering(str(number), 19).reduce(2).getchannel("A"))
        height, width = figures.shape
        top = round(y + 0.045 * down - height / 2)
        left = round(x - 200 + inked[-1] - width / 2)
        under = (pixels[top : top + height, left + n : left + n + width] for n in (-1, 0, 1))
        return max(np.corrcoef(figures.ravel(), -one.ravel())[0, 1] for one in under)

    assert max(range(1, 40), key=likeness) == miles
