"""Drives one campaign for a test, through the services or through the pages."""

import html
import re

from bs4 import BeautifulSoup
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from campaigns import models
from campaigns.queries import Scene
from campaigns.services import play
from campaigns.services.campaigns import assign_player, create_campaign
from campaigns.services.store import Submission, fair_roll
from rules.actions.places import SaveMap
from rules.actions.roster import AddCharacter
from rules.actions.time import Group, Spend
from rules.places import Map
from rules.state import Sheet

PASSWORD = "lead-lined-42"
HTMX = {"HX-Request": "true"}


def text_of(response):
    """A page as it reads, without markup."""
    return re.sub(r"\s+", " ", html.unescape(strip_tags(response.content.decode())))


def loaded(**faces):
    """A roller that gives the listed faces for each purpose, in order, to whoever rolls."""
    queues = {purpose.replace("_", "-"): iter(values) for purpose, values in faces.items()}
    return lambda _who, purpose, _sides: next(queues[purpose])


class Table:
    def __init__(self, gm, ruleset, name="Ashfall"):
        if isinstance(ruleset, str):
            ruleset = models.Ruleset.objects.get(built_in=ruleset)
        self.gm = gm
        self.id = create_campaign(gm, name, ruleset).pk
        self.ids = {}
        self.map = None
        self.client = Client()
        self.client.force_login(gm)

    @property
    def campaign(self):
        return models.Campaign.objects.get(pk=self.id)

    @property
    def scene(self):
        return Scene(self.campaign)

    @property
    def world(self):
        return self.scene.world

    def __getitem__(self, name):
        return self.world.characters[self.ids[name]]

    def who(self, *names):
        return tuple(self.ids[name] for name in names or self.ids)

    def configure(self, **columns):
        models.Campaign.objects.filter(pk=self.id).update(revision=F("revision") + 1, **columns)

    def submission(self, **faces):
        return Submission(self.id, self.gm, roller=loaded(**faces) if faces else fair_roll)

    def do(self, action, **faces):
        return play.perform(self.submission(**faces), action)

    def add(self, name, player=None, **sheet):
        self.ids[name] = models.random_id()
        self.do(AddCharacter(self.ids[name], Sheet(name, **sheet)))
        if player:
            assign_player(self.id, self.ids[name], player)

    def expose(self, name, level, rounds, **faces):
        return self.do(Spend((Group(self.who(name), rounds, level=level),)), **faces)

    def add_map(self):
        """From here on, forms are posted from this map's page."""
        self.map = models.random_id()
        self.do(SaveMap(Map(self.map, "Field", 1000, 600, 50)))

    def share_map(self):
        self.post("map", name="Field", shared=1, across=20, down=12, square="50 ft")

    def cast(self, spell, caster, **data):
        row = models.Spell.objects.get(built_in=spell)
        return self.post("cast", spell=row.pk, caster=self.ids.get(caster, caster), **data)

    def give(self, gear, name):
        key = models.Gear.objects.get(built_in=gear).pk
        self.post("gear", gear=key, who=self.who(name))
        return {"character": self.ids[name], "item": key}

    def tool_url(self, tool):
        return self.url("map-tool", self.map, tool) if self.map else self.url("tool", tool)

    def url(self, route, *args):
        return reverse(route, args=[self.id, *args])

    def sheet_url(self, name):
        return reverse("sheet", args=[self.ids[name]])

    def post(self, tool, **data):
        """Submit one of the dashboard's forms as htmx would."""
        data = {"key": models.random_id(), **data}
        return self.client.post(self.tool_url(tool), data, headers=HTMX)

    def open(self, tool, **query):
        return self.client.get(self.tool_url(tool), query, headers=HTMX)

    def preview(self, tool, **data):
        return text_of(self.open(tool, key="preview", **data))

    def dashboard(self, **query):
        return text_of(self.client.get(self.url("dashboard"), query))


def filled_in(response):
    """What a page's last form would send as it stands."""
    form = BeautifulSoup(response.content, "html.parser").select("form:has([name=name], h2)")[-1]
    values = {box["name"]: box.text.strip() for box in form.select("textarea")}
    for box in form.select("input:not([type=checkbox], [type=radio]), input[checked]"):
        values[box["name"]] = box.get("value", "on" * box.has_attr("checked"))
    return values | {o.parent["name"]: o["value"] for o in form.select("option[selected]")}
