"""Drives one campaign for a test, through the services or through the pages."""

import html
import json
import re
from collections import defaultdict

from bs4 import BeautifulSoup
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from campaigns import models
from campaigns.accounts.seats import assign_player
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, fair_roll
from campaigns.core.scene import Scene
from campaigns.home.starting import create_campaign
from campaigns.homebrew.rulesets.services import create_ruleset
from rules.actions.correction import Correct, Course
from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.places import SavePlaces
from rules.actions.roster import AddCharacter, AddCrowd
from rules.actions.time import Group, Spend
from rules.engine.character import StatBlock
from rules.ruleset import Ruleset
from rules.space.maps import Map, March, Spot, Zone
from rules.space.places import Place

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
        elif isinstance(ruleset, Ruleset):
            ruleset = create_ruleset(ruleset, gm)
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

    def add(self, name, player=None, **stats):
        self.ids[name] = models.random_id()
        self.do(AddCharacter(self.ids[name], StatBlock(name, **stats)))
        if player:
            assign_player(self.id, self.ids[name], player)

    def add_crowd(self, name, count, **stats):
        keys = tuple(models.random_id() for _ in range(count))
        self.do(AddCrowd(keys, StatBlock(name, **stats)))
        self.ids |= {self.world.characters[key].name: key for key in keys}
        return keys

    def sicken(self, name, severity, *, after):
        """A Ground Zero sickness that has yet to show."""
        self.do(Correct(self.ids[name], course=Course(severity, after, incubating=True)))

    def expose(self, name, level, rounds, **faces):
        return self.do(Spend((Group(self.who(name), rounds, level=level),)), **faces)

    def add_map(self):
        """From here on, forms are posted from this map's page."""
        self.map = models.random_id()
        self.do(SaveMap(Map(self.map, "Field", 1000, 600, 50)))

    def share_map(self):
        self.post("map", name="Field", now=1, across=20, down=12, square="50 ft")

    def cast(self, spell, caster, **data):
        row = models.Spell.objects.get(built_in=spell)
        return self.post("cast", spell=row.pk, caster=self.ids.get(caster, caster), **data)

    def give(self, gear, name):
        key = models.Gear.objects.get(built_in=gear).pk
        self.post("gear", gear=key, who=self.who(name))
        return {"character": self.ids[name], "item": key}

    def give_counter(self, name):
        return self.give(f"geiger-counter-{self.campaign.ruleset.mechanic}", name)

    def screen_url(self):
        self.client.post(self.url("screen-link"))
        return reverse("screen", args=[self.campaign.screen_token])

    def press(self, label):
        """A button of the dashboard, as the page has it."""
        page = soup_of(self.client.get(self.url("dashboard")))
        sent = {"key": models.random_id(), "heard": ""}
        return self.client.post(page.find("button", string=label)["formaction"], sent, headers=HTMX)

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

    def tap(self, tool, **data):
        """As `post`, from a page that has shown no caution."""
        return self.post(tool, heard="", **data)

    def go_on(self, response):
        """Agree to the question in an answer."""
        form = soup_of(response).select_one("#question")
        return self.client.post(form["action"], values_of(form), headers=HTMX)

    def undo(self):
        return self.post("undo", entry=self.scene.last_entry.pk)

    def retype(self, roll, **changes):
        """Opens a roll of the last action, and sends its form with these changes."""
        page = soup_of(self.open("retype", entry=self.scene.last_entry.pk, roll=roll))
        return self.post("retype", **values_of(page.select_one("form:has([name=was])")) | changes)

    def answer(self, name, *faces):
        """Type the next roll that a character owes."""
        ask = next(ask for ask in self.scene.owed if ask.who == self.ids[name])
        boxes = dict(zip((f"die-{ask.id}", f"second-{ask.id}"), faces, strict=False))
        return self.post("answer", entry=self.scene.last_entry.pk, **boxes)

    def add_zone(self, name, level, kind="area", **where):
        """Drawn on the map, if it is given a centre or corners."""
        drawn = self.map if where.keys() & {"centre", "corners"} else None
        zone = Zone(models.random_id(), name, kind, level, drawn, **where)
        self.do(SaveZones((zone,)))
        return zone.id

    def place(self, at, *names):
        self.do(Put(self.who(*names), Spot(self.map, at)))

    def add_place(self, name, at, reach=20, **details):
        place = Place(models.random_id(), name, self.map, at, reach, **details)
        self.do(SavePlaces((place,)))
        return place.id

    def odds(self, tool, **data):
        return self.preview(tool, part="odds", **data)

    def open(self, tool, **query):
        return self.client.get(self.tool_url(tool), query, headers=HTMX)

    def preview(self, tool, **data):
        return text_of(self.open(tool, key="preview", **data))

    def shown(self, selector):
        """The text of each such part of the dashboard."""
        page = soup_of(self.client.get(self.url("dashboard")))
        return [" ".join(part.text.split()) for part in page.select(selector)]

    def recap(self, **query):
        return self.client.get(self.url("recap"), query).context["text"]

    def badge(self, name, **query):
        """The context of the page, as the GM has it."""
        return self.client.get(f"{self.sheet_url(name)}badge/", query).context

    def develop(self, name, on=1):
        sent = {"key": models.random_id(), "character": self.ids[name], "on": on}
        return self.client.post(f"{self.sheet_url(name)}badge/develop/", sent, follow=True)

    def walk(self, path, *names, **march):
        """At 30 feet a round, from where the first of them stands."""
        who = self.who(*names)
        start = self.world.characters[who[0]].spot.at
        return self.do(Spend((Group(who, march=March(self.map, (start, *path), 30, **march)),)))

    def dashboard(self, **query):
        return text_of(self.client.get(self.url("dashboard"), query))


class Phone:
    """A player's pages for one character."""

    def __init__(self, table, name):
        self.table, self.url, self.client = table, table.sheet_url(name), Client()
        self.client.force_login(table.scene.row(table.ids[name]).player)

    def get(self, page="", **query):
        return self.client.get(self.url + page, query)

    def text(self, page="", **query):
        return text_of(self.get(page, **query))

    def post(self, page, **data):
        return self.client.post(self.url + page, {"key": models.random_id(), **data}, headers=HTMX)

    def propose(self, path, **data):
        return self.post("map/do/route/", on=self.table.map, path=path, **data)

    def estimate(self, path, **data):
        return self.text("map/estimate/", key="k", on=self.table.map, path=path, **data).strip()

    def drawing(self):
        return json.loads(soup_of(self.get("map/")).select_one("#drawing")["data-drawing"])


def soup_of(response):
    return BeautifulSoup(response.content, "html.parser")


def question_in(response):
    """What an answer asks before it will go on, or "" if it asks nothing."""
    return " ".join(line.text for line in soup_of(response).select("#question p"))


def filled_in(response):
    """What a page's last form would send as it stands."""
    return values_of(soup_of(response).select("form:has([name=name], h1, h2)")[-1])


def values_of(form):
    sent = defaultdict(list)
    for box in form.select("textarea"):
        sent[box["name"]].append(box.text.strip())
    ticked = "input[name]:not([type=checkbox], [type=radio], [type=submit]), input[checked]"
    for box in form.select(ticked):
        sent[box["name"]].append(box.get("value", "on" * box.has_attr("checked")))
    for menu in form.select("select:has(option)"):
        sent[menu["name"]].append((menu.select_one("[selected]") or menu.option)["value"])
    return {name: values if len(values) > 1 else values[0] for name, values in sent.items()}
