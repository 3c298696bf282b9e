"""A Universal VTT file of our own: a room with two doors, a table, and a wall left by cropping."""

import base64
import json

from tests.pictures import png, upload


def line(*points):
    return [{"x": x, "y": y} for x, y in points]


def vtt_file(**changes):
    record = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 2, "y": 1}, "map_size": {"x": 20, "y": 10}},
        "line_of_sight": [
            line((12, 4), (12, 2), (4, 2), (4, 10), (12, 10), (12, 8)),
            line((12, 5), (12, 7)),
            line((30, 2), (30, 9)),
        ],
        "objects_line_of_sight": [line((6, 4), (7, 4), (7, 5), (6, 4))],
        "portals": [
            {"bounds": line((12, 4), (12, 5)), "closed": True},
            {"bounds": line((12, 7), (12, 8)), "closed": False},
        ],
        "image": base64.b64encode(png(400, 200)).decode(),
    }
    return upload(json.dumps(record | changes).encode(), "reactor.dd2vtt")
