import base64
import json
import struct
import subprocess
import sys
import zlib
from io import BytesIO

import pytest
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps

from campaigns.maps import picture_decoder, pictures
from campaigns.maps.pictures import MOST_BYTES, discard, path_of, prepare
from rules.errors import RuleError

RED = (200, 30, 30)


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    settings.MEDIA_ROOT.mkdir()
    return settings.MEDIA_ROOT


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def red(size=(60, 40)):
    return Image.new("RGB", size, RED)


def fractal(size=(300, 200)):
    return Image.effect_mandelbrot(size, (-2, -1, 1, 1), 30).convert("RGB")


def vtt(image, x=6, y=4):
    return json.dumps({"resolution": {"map_size": {"x": x, "y": y}}, "image": image}).encode()


def claiming(width, height):
    png = saved(red())
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def send(content):
    return prepare(SimpleUploadedFile("map.txt", content))


def shown(picture):
    return Image.open(BytesIO(path_of(picture.name).read_bytes()), formats=["WEBP"])


PNG = saved(red())
EMBEDDED = base64.b64encode(PNG).decode()
ANIMATED = {"save_all": True, "append_images": [Image.new("RGB", (60, 40))]}
PICTURES = {
    "png": (PNG, RED),
    "jpeg": (saved(red(), "JPEG"), RED),
    "webp": (saved(red(), "WEBP"), RED),
    "cmyk": (saved(red().convert("CMYK"), "JPEG"), RED),
    "palette": (saved(red().quantize()), RED),
    "16-bit": (saved(Image.new("I;16", (60, 40), 32768)), (128, 128, 128)),
    "animated png": (saved(red(), **ANIMATED), RED),
    "animated webp": (saved(red(), "WEBP", **ANIMATED), RED),
    "broken profile": (saved(red(), icc_profile=b"nonsense"), RED),
}
TRANSPARENT = {
    "alpha": saved(Image.new("RGBA", (8, 8))),
    "palette": saved(Image.new("P", (8, 8)), transparency=0),
    "16-bit": saved(Image.new("I;16", (8, 8)), transparency=0),
}
VTTS = {
    "plain": vtt(EMBEDDED, 6.5, 4.25),
    "utf-16": vtt(EMBEDDED, 6.5, 4.25).decode().encode("utf-16"),
    "data address": vtt(f"data:image/png;base64,{EMBEDDED}", "6.5", "4.25"),
}
REFUSED = {
    "empty": (b"", "empty"),
    "svg": (b'<?xml version="1.0"?>\n<svg></svg>', "SVG"),
    "gif": (saved(red(), "GIF"), "GIF"),
    "pdf": (b"%PDF-1.7", "PDF"),
    "text": (b"a map", "not in a picture format"),
    "cut png": (saved(fractal())[:-500], "cut off"),
    "cut jpeg": (saved(fractal(), "JPEG")[:-500], "cut off"),
    "cut webp": (saved(fractal(), "WEBP")[:-500], "cut off"),
    "bomb": (claiming(12_001, 10_000), "12,001 by 10,000 pixels"),
    "thin bomb": (claiming(1, 100_000_000), "pixels a side"),
    "cut vtt": (vtt(EMBEDDED)[:-20], "cut off"),
    "deep vtt": (b'{"a":' * 100_000, "damaged"),
    "no picture": (vtt(None), "no picture"),
    "path": (vtt("maps/cave.png"), "only the path"),
    "not a picture": (vtt("bm90aGluZw=="), "not a PNG"),
    "no squares": (vtt(EMBEDDED, 0), "map_size.x"),
    "other json": (b'{"spells": []}', "Universal VTT grid"),
}


@pytest.mark.parametrize(("content", "colour"), PICTURES.values(), ids=PICTURES)
def test_a_picture_keeps_its_size_and_colour(content, colour, uploads):
    picture = send(content)
    assert (picture.width, picture.height, picture.squares) == (60, 40, None)
    assert shown(picture).getpixel((5, 5)) == pytest.approx(colour, abs=5)
    assert list(uploads.iterdir()) == [path_of(picture.name)]


@pytest.mark.parametrize("content", TRANSPARENT.values(), ids=TRANSPARENT)
def test_transparency_is_kept(content):
    assert shown(send(content)).getpixel((1, 1))[3] == 0


def test_a_large_picture_is_shrunk_and_reports_its_own_size():
    picture = send(saved(red((10_000, 100)), "JPEG"))
    assert (picture.width, picture.height) == (10_000, 100)
    assert shown(picture).size == (4096, 41)


def test_shrinking_in_bands_leaves_no_seams():
    image, size = fractal((200, 1000)), (200, 371)
    whole = image.resize(size, Image.Resampling.LANCZOS)
    difference = ImageChops.difference(picture_decoder.shrink(image, size), whole)
    assert difference.convert("L").getextrema()[1] <= 1


@pytest.mark.parametrize("orientation", [3, 6, 7])
def test_a_photo_is_turned_upright_and_loses_its_metadata(orientation):
    image, exif = red(), Image.Exif()
    image.paste("white", (0, 0, 30, 20))
    exif[ExifTags.Base.Orientation] = orientation
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    content = saved(image, "JPEG", exif=exif, icc_profile=profile)
    upright, picture = ImageOps.exif_transpose(Image.open(BytesIO(content))), send(content)
    assert (picture.width, picture.height) == upright.size
    assert ImageChops.difference(shown(picture), upright).convert("L").getextrema()[1] < 60
    assert not {"exif", "icc_profile", "xmp"} & set(shown(picture).info)


@pytest.mark.parametrize("content", VTTS.values(), ids=VTTS)
def test_a_vtt_file_brings_its_grid(content):
    picture = send(content)
    assert (picture.width, picture.height, picture.squares) == (60, 40, (6.5, 4.25))


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_cause_and_leaves_nothing(content, cause, uploads):
    with pytest.raises(RuleError, match=cause):
        send(content)
    assert not list(uploads.iterdir())


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(RuleError, match="50 MB"):
        send(PNG.ljust(MOST_BYTES + 1))


def test_pictures_take_turns(monkeypatch):
    monkeypatch.setattr(pictures, "WAIT_SECONDS", 0)
    with pictures.decoder_lock(), pytest.raises(RuleError, match="busy"):
        send(PNG)
    assert send(PNG).width == 60


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [("DECODE_SECONDS", 0, "too long"), ("DECODER", "missing.py", "could not finish")],
)
def test_a_failing_decoder_leaves_nothing(setting, value, cause, monkeypatch, uploads):
    monkeypatch.setattr(pictures, setting, value)
    with pytest.raises(RuleError, match=cause):
        send(PNG)
    assert not list(uploads.iterdir())


def test_any_working_folder_will_do(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert send(PNG).width == 60


def test_the_web_process_does_not_import_pillow(pytestconfig):
    command = [
        sys.executable,
        "-c",
        "import sys, campaigns.maps.pictures; print('PIL' in sys.modules)",
    ]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath).strip() == b"False"


def test_discarding_is_safe_to_repeat(uploads):
    name = send(PNG).name
    for gone in (name, name, ""):
        discard(gone)
    assert not list(uploads.iterdir())


def test_a_name_cannot_leave_the_folder():
    with pytest.raises(SuspiciousFileOperation):
        path_of("../radsite.sqlite3")
