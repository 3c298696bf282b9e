"""No input gives a server error. JUNK_EFFORT multiplies the tries, and JUNK_SEED varies them."""

import os
import random

import pytest
from django.contrib import admin as django_admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from campaigns import models
from campaigns.accounts import seats
from campaigns.core.forms.tools import Tool
from campaigns.core.registry import all_forms
from campaigns.homebrew.rulesets.services import copy_ruleset
from rules.actions.correction import Correct
from rules.actions.roster import SetPresence
from tests.dose_rules import HOMEBREW
from tests.knocking import knock
from tests.site.junk import Browser, spoiled, taken_back
from tests.site.moves import Moves
from tests.table import HTMX, Table

EFFORT = int(os.environ.get("JUNK_EFFORT", "1"))
SEED = os.environ.get("JUNK_SEED", "")
OFTEN = (
    "walls",
    "door",
    "detonate",
    "storm",
    "monster",
    "zone",
    "cast",
    "walk",
    "place",
    "pin",
    "expose",
    "gear",
    "undo",
    "redo",
    "wait",
    "regroup",
)


@pytest.fixture
def dice(request, monkeypatch):
    """Seeds the app's own rolls too."""
    dice = random.Random(request.node.name + SEED)
    monkeypatch.setattr("secrets.randbelow", dice.randrange)
    return dice


@pytest.fixture
def crashes():
    return {}


@pytest.fixture(
    params=[
        pytest.param("d20-modern-5e", marks=pytest.mark.database),
        *("ground-zero", "wasteland-rads", "passes"),
    ]
)
def table(request, admin, player):
    """With a dead and an absent character, zones, gear and, where there are spells, foes."""
    table = Table(admin, HOMEBREW.get(request.param, request.param))
    for name in ("Ada", "Brick", "Cy", "Dead", "Away"):
        table.add(name, con=14, save=2, player=player)
    table.do(Correct(table.ids["Dead"], "", dead=True))
    table.do(SetPresence(table.ids["Away"], "absent"))
    table.configure(dice="app")
    table.add_map()
    table.share_map()
    level, party = table.scene.rules.levels[1].key, table.who("Ada", "Brick", "Cy")
    table.post("zone", name="Pit", kind="source", level=level, shape="99,99", radius=60, on=1)
    table.post("pin", name="Well", at="0,0", reach=30, water="clean")
    table.post("place", who=party, at="0,0")
    for gear in table.campaign.gear.order_by("name")[:3]:
        table.post("gear", who=party[0], gear=gear.pk)
    table.campaign.character_set.get(pk=party[0]).spells.set(table.campaign.spells.all())
    for spell in table.campaign.spells.filter(effect="area").order_by("name")[:1]:
        table.post("cast", caster="enemy", spell=spell.pk, dc=1, at="500,500", foe_name="Ghoul")
    table.expose("Cy", level, 100 if table.scene.rules.columns else 3)
    knock(table, "Brick")
    return table


@pytest.fixture
def foreign(outsider):
    other = Table(outsider, "d20-modern-5e")
    other.add("Stranger")
    other.add_map()
    return (other.id, other.map, *other.who(), other.scene.last_entry.pk)


def report(crashes):
    return "\n\n".join(f"{request}\n{where}" for where, request in crashes.items())


def owe_dice(table):
    table.configure(dice="players", type_all=True)
    table.expose("Ada", table.scene.rules.levels[-1].key, 600)
    assert table.scene.owed


def ways_to_send(form):
    ways = [("POST", {}, HTMX), ("POST", {}, None)]
    ways += [("GET", {}, HTMX), ("GET", {"key": []}, None)] * issubclass(form, Tool)
    return ways + [("GET", {"part": "odds"}, HTMX)] * getattr(form, "has_odds", False)


@pytest.mark.slow
@pytest.mark.parametrize("owing", [False, True])
def test_junk_in_the_dashboards_forms(table, owing, dice, foreign, crashes):
    if owing:
        owe_dice(table)
    browser, moves = Browser(table.client, crashes), Moves(table, dice)
    strays = (*foreign, *table.world.characters)
    for slug, form in all_forms().items():
        for _ in range(EFFORT):
            valid = {"key": "k", "journal_who": ""} | moves.fill(slug)
            for data in spoiled(valid, dice, 1 if owing and slug != "answer" else 3, strays):
                method, more, headers = dice.choice(ways_to_send(form))
                url = dice.choice([table.tool_url(slug)] * 3 + [table.url("tool", slug)])
                with taken_back():
                    browser.send(method, url, data | more, headers)
    assert not crashes, report(crashes)


@pytest.mark.slow
def test_junk_in_the_players_forms(table, dice, foreign, crashes, sign_in, player):
    owe_dice(table)
    browser, moves = Browser(sign_in(player), crashes), Moves(table, dice)
    forms = {"answer": moves.answer(), "ask": {"spell": moves.one(moves.spells()), "note": "Hi"}}
    forms |= {"use": moves.use(), "wear": moves.use() | {"on": 1}}
    forms |= {"withdraw": moves.accept(), "dismiss": moves.accept()}
    route = {"on": table.map, "path": moves.points(2), "alone": moves.tick()}
    sent = {("POST", f"do/{slug}/"): valid for slug, valid in forms.items()}
    sent |= {("POST", "map/do/route/"): route, ("GET", "map/estimate/"): route}
    for (method, path), valid in sent.items():
        for data in spoiled(valid | {"key": "k"}, dice, 10 * EFFORT, foreign):
            url = table.sheet_url(dice.choice(["Ada", "Ada", "Dead", "Away"])) + path
            with taken_back():
                browser.send(method, url, data, dice.choice([HTMX, None]))
    assert not crashes, report(crashes)


def spoil_forms(browser, pages, dice, count, foreign):
    for page in pages:
        forms = {(method, url, *valid): valid for method, url, valid in browser.forms(page)}
        for (method, url, *_), valid in forms.items():
            for data in spoiled(valid, dice, count * EFFORT, foreign):
                with taken_back():
                    browser.send(method, url, data)


@pytest.mark.slow
def test_junk_in_a_campaigns_other_pages(table, dice, foreign, crashes):
    copy_ruleset(table.campaign.ruleset, table.gm)
    browser, sheet = Browser(table.client, crashes), table.sheet_url("Ada")
    routes = ("rules", "recap", "settings", "ruleset-change", "maps", "people", "catalogue")
    pages = ["/", "/account/", *map(table.url, (*routes, "catalogue-choose", "delete-campaign"))]
    pages += [*map(table.url, ("discord", "import-characters")), f"{sheet}numbers/"]
    spoil_forms(browser, pages, dice, 3, foreign)
    card = {"name": "Ilse", "target": "new", "con": "9", "save": "1", "count": "2", "remarks": "{}"}
    valid = {"key": "k"} | {f"c0-{name}": text for name, text in card.items()}
    for data in spoiled(valid, dice, 6 * EFFORT, foreign):
        with taken_back():
            browser.send("POST", table.url("import-characters"), data)
    queries = {
        table.url("journal"): ("q", "chapter", "after", "order"),
        table.url("recap"): ("chapter", "start", "end", "reader", "page"),
        table.url("dashboard"): ("journal_who", "journal_before"),
        table.url("poll"): ("seen", "knocks_until"),
        table.url("entry", table.scene.last_entry.pk): ("page",),
        table.url("catalogue"): ("page", "show"),
        table.url("people"): ("show",),
        f"{sheet}history/": ("page",),
        f"{sheet}poll/": ("seen",),
        f"{sheet}map/poll/": ("map", "seen"),
    }
    for url, names in queries.items():
        for data in spoiled(dict.fromkeys(names, ""), dice, 2 * EFFORT, foreign):
            browser.send("GET", url, data)
    for _ in range(EFFORT):
        for data in spoiled({"key": "k"} | Moves(table, dice).let_in(), dice, 6, foreign):
            url = table.url("answer-knocks", dice.choice(["let-in", "turn-away"]))
            with taken_back():
                browser.send("POST", url, data, dice.choice([HTMX, None]))
    for route in ("issue-link", "revoke-link"):
        for data in spoiled({"character": ""}, dice, 99, foreign):
            browser.send("POST", table.url(route), data)
    assert not crashes, report(crashes)


@pytest.mark.database
def test_junk_from_visitors_who_are_signed_out(ground_zero, admin, dice, crashes, settings):
    settings.OPEN_SIGNUP = True
    join = seats.issue_link(ground_zero.gm, ground_zero.campaign, None)
    common = {"issuer": admin, "expires": join.expires}
    links = [
        models.Link.objects.create(kind="invite", **common),
        models.Link.objects.create(kind="reset", account=ground_zero.gm, **common),
    ]
    for page in (
        "/login/",
        "/admin/login/",
        "/sign-up/",
        *(k.get_absolute_url() for k in (join, *links)),
    ):
        for method, url, valid in Browser(Client(), crashes).forms(page):
            for data in spoiled(valid, dice, 5 * EFFORT) + [valid | {n: "a\0"} for n in valid]:
                with taken_back():
                    Browser(Client(), crashes).send(method, url, data)
    assert not crashes, report(crashes)


@pytest.mark.database
@pytest.mark.slow
def test_junk_at_the_tables_code(ground_zero, dice, foreign, crashes):
    url = knock(ground_zero, "Mira").url
    browser = Browser(Client(), crashes)
    browser.send("GET", url)
    for data in spoiled({"character": ground_zero.ids["Mira"]}, dice, 99, foreign):
        browser.send("POST", url, data)
        browser.send("GET", f"{url}poll/", {"seen": data["character"]}, HTMX)
        browser.send(dice.choice(["GET", "POST"]), f"{url}wait/", data)
    assert not crashes, report(crashes)


@pytest.mark.database
@pytest.mark.slow
def test_junk_in_the_admin(admin, sign_in, dice, foreign, crashes):
    browser = Browser(sign_in(admin), crashes)
    for ruleset in models.Ruleset.objects.all():
        copy_ruleset(ruleset, admin)
    pages = ["/admin/password_change/"]
    pages += [reverse(f"admin:campaigns_{model}_import") for model in ("ruleset", "spell")]
    for model in django_admin.site._registry:
        root = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        own = {"built_in": None} if model is models.Ruleset else {}
        rows = model.objects.filter(**own)[: 4 if own else 2]
        found = [root, f"{root}add/", *(f"{root}{row.pk}/change/" for row in rows)]
        pages += [page for page in found if browser.send("GET", page).status_code == 200]
        for data in spoiled(dict.fromkeys(("q", "o", "p", "id"), ()), dice, 2 * EFFORT):
            browser.send("GET", root, data)
    spoil_forms(browser, pages, dice, 2, foreign)
    assert not crashes, report(crashes)


FILES = (b"", b"\0" * 99, b"\xff\xfe\x00\xd8", b"PK\3\4", b"[" * 9999, b'[{"name": "\\ud800"}]')


def test_junk_uploads(admin, dice, crashes):
    table = Table(admin, "ground-zero")
    table.add_map()
    browser = Browser(table.client, crashes)
    urls = [table.url("maps"), table.url("replace-picture", table.map), reverse("import-campaign")]
    urls += [reverse(f"admin:campaigns_{model}_import") for model in ("ruleset", "spell")]
    valid = {"name": "Field", "square": "5 ft", "key": "k", "mechanic": "exhaustion"}
    for url in urls:
        for content in dice.sample(FILES * EFFORT, 3 * EFFORT):
            name = "junk." + dice.choice(["json", "xlsx", "csv", "md", "html", "png", "dd2vtt"])
            files = {
                field: SimpleUploadedFile(name, content) for field in ("file", "picture", "archive")
            }
            with taken_back():
                browser.note(table.client.post(url, valid | files), f"{url} {name} {content[:30]}")
    assert not crashes, report(crashes)


def pages_of(table):
    sheets = [reverse("sheet", args=[character.id]) for character in table.world.party]
    pages = [table.url("dashboard"), table.url("recap"), table.url("map", table.map)]
    pages += [table.url("entry", entry.pk) for entry in [table.scene.last_entry] if entry]
    return pages + [sheet + page for sheet in sheets for page in ("", "history/", "map/")]


def next_slug(table, dice):
    if table.scene.owed:
        return dice.choice(["answer"] * 6 + ["undo", "stop", "regroup", "retype"])
    return dice.choice([*all_forms(), *OFTEN * 2])


def upset(table, browser, dice):
    """Now and then, what is done away from the dashboard."""
    if not table.world.maps and not table.scene.owed:
        table.add_map()
    table.map = min(table.world.maps, default=table.map)
    if dice.random() < 0.02:
        browser.send("POST", table.url("delete-map", table.map))
    if dice.random() < 0.1:
        rolls = dice.choice(models.Campaign.Dice.values)
        table.configure(hidden=dice.random() < 0.5, dice=rolls, type_all=dice.random() < 0.3)


@pytest.mark.slow
@pytest.mark.parametrize("game", range(EFFORT))
def test_random_play_keeps_every_page_working(table, game, dice, crashes):
    browser, opening = Browser(table.client, crashes), table.scene.last_entry
    for _ in range(60):
        upset(table, browser, dice)
        slug = next_slug(table, dice)
        data = Moves(table, dice).fill(slug) | {"key": models.random_id()}
        method, more, headers = ways_to_send(all_forms()[slug])[-1]
        if method == "GET":
            browser.send(method, table.tool_url(slug), data | more, headers)
        if browser.send("POST", table.tool_url(slug), data, HTMX).status_code == 200:
            pages = pages_of(table)
            for page in dice.sample(pages, min(len(pages), 3 * EFFORT)):
                browser.send("GET", page)
    assert not crashes, report(crashes)
    assert table.campaign.cursor > opening.number
