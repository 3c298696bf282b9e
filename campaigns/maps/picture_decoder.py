"""Writes a WebP and prints a report, when run as `picture_decoder.py picture|vtt SOURCE TARGET`.

It imports nothing of Radsite's, so that it starts quickly from any folder.
"""

import base64
import json
import math
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Annotated

import msgspec
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

MOST_MEGAPIXELS = 120
# Each row costs memory of its own, so a thin enough picture is a bomb at any area.
MOST_SIDE = 65_535
LONG_SIDE = 4096
BAND_ROWS = 128
MOST_POINTS = 200_000
# In squares. Dungeondraft's windows are about 0.78 wide, and its doorways 1 or more.
WIDEST_WINDOW = 0.9
# Dungeondraft's files say 0.2 or 0.3.
ARKENFORGE_FORMAT = 1
FORMATS = ("PNG", "JPEG", "WEBP")
SIDEWAYS = (5, 6, 7, 8)

Size = tuple[int, int]
Squares = Annotated[float, msgspec.Meta(ge=0.01, le=100_000)]
Coordinate = Annotated[float, msgspec.Meta(ge=-100_000, le=100_000)]


class RefusalError(Exception):
    """The message is for the person who sent the file."""


class Coordinates(msgspec.Struct):
    x: Coordinate
    y: Coordinate


class Portal(msgspec.Struct):
    bounds: tuple[Coordinates, Coordinates]
    closed: bool = True


class Origin(msgspec.Struct):
    map_origin: Coordinates | None = None


class Layout(msgspec.Struct):
    resolution: Origin
    format: object = None
    line_of_sight: list[list[Coordinates]] | None = None
    objects_line_of_sight: list[list[Coordinates]] | None = None
    portals: list[Portal] | None = None


class MapSize(msgspec.Struct):
    x: Squares
    y: Squares


class Resolution(msgspec.Struct):
    map_size: MapSize


class Vtt(msgspec.Struct):
    resolution: Resolution
    image: str | None = None


def read_vtt(source: Path) -> tuple[BytesIO, dict[str, object]]:
    """Returns the file's picture, and what there is to report of the rest."""
    try:
        record = json.loads(source.read_bytes())
        vtt = msgspec.convert(record, Vtt, strict=False)
    except msgspec.ValidationError as error:
        raise RefusalError(f"That file has no usable Universal VTT grid: {error}.") from None
    except (ValueError, RecursionError):
        raise RefusalError("That VTT file is cut off or damaged. Export it again.") from None
    size = vtt.resolution.map_size
    picture = BytesIO(embedded_picture((vtt.image or "").strip()))
    return picture, {"squares": (size.x, size.y), "layout": read_layout(record, size.x)}


def read_layout(record: object, across: float) -> dict[str, object]:
    """Returns the walls and doors, measured in picture widths from the top left, or a problem."""
    try:
        layout = msgspec.convert(record, Layout, strict=False)
    except msgspec.ValidationError as error:
        return {"problem": f"Its walls cannot be read: {error}."}
    origin = layout.resolution.map_origin or Coordinates(0, 0)
    portals = layout.portals or []
    walls = layout.line_of_sight or []
    furniture = layout.objects_line_of_sight or []
    if sum(map(len, walls + furniture)) + 2 * len(portals) > MOST_POINTS:
        return {"problem": f"Its walls have over {MOST_POINTS:,} points."}

    def moved(line: Sequence[Coordinates]) -> list[tuple[float, float]]:
        return [((spot.x - origin.x) / across, (spot.y - origin.y) / across) for spot in line]

    windows = [portal for portal in portals if is_window(portal, layout)]
    doors = [portal for portal in portals if not is_window(portal, layout)]
    return {
        "walls": list(map(moved, walls)),
        "furniture": list(map(moved, furniture)),
        "doors": [(moved(portal.bounds), portal.closed) for portal in doors],
        "windows": [moved(portal.bounds) for portal in windows],
    }


def is_window(portal: Portal, layout: Layout) -> bool:
    # A portal that is not closed is an open door to Arkenforge. To Dungeondraft it is whatever
    # lets light through, which is a window unless it is as wide as a doorway.
    with suppress(ValueError):
        if float(str(layout.format)) >= ARKENFORGE_FORMAT:
            return False
    start, end = portal.bounds
    return not portal.closed and math.hypot(end.x - start.x, end.y - start.y) < WIDEST_WINDOW


def embedded_picture(text: str) -> bytes:
    if not text:
        raise RefusalError("That VTT file has no picture in it. Export it with its picture.")
    if re.search(r"\.\w{3,4}$|^https?:|\\", text[:2000]):
        raise RefusalError(
            "That VTT file has no picture in it, only the path of one. Upload that picture instead."
        )
    try:
        return base64.b64decode(re.sub(r"^data:[^,]*,", "", text) + "==")
    except ValueError:
        raise RefusalError("The picture in that VTT file is cut off or damaged.") from None


def check_size(width: int, height: int) -> None:
    if width * height > MOST_MEGAPIXELS * 1_000_000 or max(width, height) > MOST_SIDE:
        raise RefusalError(
            f"That picture is {width:,} by {height:,} pixels. The limit is {MOST_MEGAPIXELS} "
            f"megapixels, and {MOST_SIDE:,} pixels a side. Export it smaller."
        )


def fitted(size: Size) -> Size:
    scale = min(1, LONG_SIDE / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def load(source: Path | BytesIO) -> tuple[Image.Image, Size]:
    """Returns the first frame and its full size. A JPEG may be decoded at a fraction of that."""
    with Image.open(source, formats=FORMATS) as header:
        check_size(*header.size)
        header.verify()
    image = Image.open(source, formats=FORMATS)
    size = image.size
    image.draft(None, fitted(size))
    image.load()
    return image, size


def working_mode(image: Image.Image) -> str:
    if image.mode == "CMYK":
        return "CMYK"
    return "RGBA" if image.has_transparency_data else "RGB"


def in_mode(band: Image.Image, mode: str) -> Image.Image:
    if band.mode != "I;16":
        return band.convert(mode)
    # Converting 16-bit grey directly clips nearly all of it to white.
    grey = band.point(lambda value: value / 257).convert("L").convert(mode)
    if mode == "RGBA":
        grey.putalpha(band.convert("RGBA").getchannel("A"))
    return grey


def shrink(image: Image.Image, size: Size) -> Image.Image:
    """Resizes in bands, because converting a whole picture would double the peak memory."""
    result = Image.new(working_mode(image), size)
    scale = image.height / size[1]
    filter_reach = math.ceil(3 * scale) + 1
    for row in range(0, size[1], BAND_ROWS):
        rows = min(BAND_ROWS, size[1] - row)
        start = row * scale
        end = min(image.height, (row + rows) * scale)
        top = max(0, int(start) - filter_reach)
        bottom = min(image.height, int(end) + filter_reach)
        band = in_mode(image.crop((0, top, image.width, bottom)), result.mode)
        box = (0, start - top, image.width, end - top)
        result.paste(band.resize((size[0], rows), Image.Resampling.LANCZOS, box), (0, row))
    return result


def in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Applies the colour profile, which is about to be dropped with the other metadata."""
    mode = "RGB" if image.mode == "CMYK" else image.mode
    if profile:
        # Browsers also ignore a profile that is broken or does not fit the picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
            )
    return image.convert(mode)


def convert(source: Path | BytesIO, target: Path, damaged: str) -> Size:
    try:
        image, size = load(source)
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    except (OSError, SyntaxError, ValueError, EOFError):
        raise RefusalError(damaged) from None
    profile = image.info.get("icc_profile")
    small = shrink(image, fitted(size))
    image.close()
    small = in_srgb(small, profile)
    # Turned last, since turning the original would double the peak memory.
    small.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(small, in_place=True)
    small.save(target, "WEBP", quality=82, method=2, icc_profile=None)
    return (size[1], size[0]) if orientation in SIDEWAYS else size


def report(kind: str, source: Path, target: Path) -> dict[str, object]:
    if kind == "vtt":
        picture, rest = read_vtt(source)
        damaged = "The picture in that VTT file is damaged, or is not a PNG, JPEG or WebP."
        width, height = convert(picture, target, damaged)
        return {"width": width, "height": height, **rest}
    width, height = convert(source, target, "That picture is cut off or damaged. Export it again.")
    return {"width": width, "height": height}


def main(kind: str, source: str, target: str) -> None:
    # check_size takes the place of Pillow's own limit, and names the size.
    Image.MAX_IMAGE_PIXELS = None
    # Image editors leave megabytes of editing history in a PNG's text.
    PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
    try:
        print(json.dumps(report(kind, Path(source), Path(target))))
    except RefusalError as error:
        print(json.dumps({"refusal": str(error)}))
    except OSError as error:
        if not error.errno:
            raise
        print(json.dumps({"errno": error.errno}))


if __name__ == "__main__":
    main(*sys.argv[1:])
