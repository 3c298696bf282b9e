"""A campaign with something of everything prepared, and the way to carry it to another."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns import models
from campaigns.core.commit.play import annotate
from campaigns.maps import pictures
from campaigns.models import random_id
from rules.actions.gear import PlantArtifact
from rules.actions.maps import SaveMap, SaveZones
from rules.actions.monsters import AddMonsters, Aura, Foes
from rules.actions.places import SavePlaces
from rules.actions.roster import AddCharacter
from rules.actions.walls import EditWalls
from rules.engine.character import Attack, StatBlock
from rules.gear import Gear
from rules.space.maps import Map, Spot, Zone
from rules.space.places import Link, Place, Provision
from rules.space.walls import Door
from rules.units.clock import HOUR
from tests.archives import packed, unpacked
from tests.table import Table, soup_of, values_of


def prepared(gm):
    """A valley with a doctor and a squall, and a hatch to a vault with ghouls and an idol."""
    table = Table(gm, "d20-modern-5e", "Kestrel")
    table.add("Mira", con=13, save=4)
    valley = table.map = random_id()
    vault, town, hatch, hall, squall, doctor = (random_id() for _ in range(6))
    water = Provision("water", "lightly-radioactive", HOUR)
    places = (
        Place(town, "Dry Wells", valley, (300, 300), 40, "A pump.", "Tainted.", True, (water,)),
        Place(hatch, "Hatch", valley, (900, 300), 10, link=Link(hall)),
        Place(hall, "Hall", vault, (50, 50), 20, link=Link(hatch)),
    )
    times = {"starts": 6 * HOUR, "ends": 8 * HOUR, "centre": (500, 100), "radius": 50}
    ghoul = StatBlock("Ghoul", gms_own=True, ac=12, tireless=True)
    bite = Attack("bite", 3, "2d6", "moderately-radioactive", HOUR)
    pack = Foes((random_id(), random_id()), ghoul)
    idol = Gear("Idol", strength=3, radius=5, levels=1)
    for action in (
        SaveMap(Map(valley, "Valley", 1000, 600, 50, shared=True)),
        SaveMap(Map(vault, "Vault", 200, 100, 5, shared_on_arrival=True)),
        SavePlaces(places),
        SaveZones((Zone(squall, "Squall", "area", "heavily-irradiated", valley, **times),)),
        EditWalls(vault, (((100, 0), (100, 40)),), (Door("Gate", ((100, 40), (100, 50))),)),
        AddCharacter(doctor, StatBlock("Doc Ames", gms_own=True), waits_at=town),
        AddMonsters(pack, Aura("lightly-radioactive", 10), bite, None, hall),
        PlantArtifact(random_id(), random_id(), idol, Spot(vault, (150, 50))),
    ):
        table.do(action)
    models.Zone.objects.filter(pk=squall).update(notes="It smells of tin.")
    annotate(table.submission(), doctor, notes="She knows the code.")
    for key, size in ((valley, (50, 30)), (vault, (40, 20))):
        path = pictures.path_of(f"{key}.webp")
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", size, "tan").save(path)
        models.Map.objects.filter(pk=key).update(picture=path.name, aspect=size[1] / size[0])
    return table


def named(things, name):
    (one,) = (one for one in things.values() if one.name == name)
    return one


def download(table, **changes):
    form = soup_of(table.client.get(table.url("export-adventure"))).select_one("#export")
    return table.client.get(form["action"], values_of(form) | changes).getvalue()


def preview(table, content):
    upload = {"adventure": SimpleUploadedFile("a.zip", content)}
    return table.client.post(table.url("import-adventure"), upload)


def confirm(table, page, **changes):
    sent = values_of(soup_of(page).select_one("main form")) | changes
    return table.client.post(table.url("import-adventure"), sent, follow=True)


def bring(table, content):
    return confirm(table, preview(table, content))


def altered(content, change, member="adventure.json"):
    members = unpacked(content)
    record = json.loads(members[member])
    change(record)
    return packed(members | {member: json.dumps(record)})
