"""Draws a wasteland's picture from its land alone, so the picture can give nothing away."""

from io import BytesIO

import shapely
from PIL import Image, ImageDraw

from campaigns.wasteland.land import WIDTH, Land

_DOWN = 1366
_FILLS = {
    "city": "#b9b19c",
    "plant": "#b9b19c",
    "lake": "#99adad",
    "ridge": "#a89c80",
    "marsh": "#b0b29a",
    "wood": "#a3ad8a",
    "dunes": "#e0cf9f",
    "crater": "#7e7869",
}


def draw(land: Land) -> bytes:
    """Returns a WebP."""
    image = Image.new("RGB", (round(_DOWN * WIDTH), _DOWN), "#cfc6b0")
    pen = ImageDraw.Draw(image)
    for ground in (land.ruin, land.blast, *land.grounds):
        corners = shapely.get_coordinates(ground.outline) * _DOWN
        pen.polygon(corners.ravel().tolist(), _FILLS[ground.kind])
    for road in (land.highway, land.trail):
        pen.line((shapely.get_coordinates(road.line) * _DOWN).ravel().tolist(), "#453d31", 4)
    file = BytesIO()
    image.save(file, "WEBP")
    return file.getvalue()
