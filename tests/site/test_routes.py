"""Every URL pattern, by GET and POST, as each kind of visitor."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from campaigns.accounts import links, seats
from campaigns.maps.pictures import path_of
from campaigns.models import Link, Map, User
from tests.table import Table

pytestmark = pytest.mark.database
VISITORS = ("gm", "player", "fellow player", "other gm", "removed", "anonymous")
# ok: a page or a redirect onward; no: 404 or 403; in: sent to sign in; --: method not allowed.
# Each is GET/POST, in the order of VISITORS. An empty POST may be refused as bad input: still ok.
GM_READS = "ok/-- no/-- no/-- no/-- no/-- in/in"
GM_POSTS = "--/ok --/no --/no --/no --/no in/in"
GM_WRITES = "ok/ok no/no no/no no/no no/no in/in"
SHEET_READS = "ok/-- ok/-- no/-- no/-- no/-- in/in"
SHEET_POSTS = "--/ok --/ok --/no --/no --/no in/in"
TABLE_READS = "ok/-- ok/-- ok/-- no/-- no/-- in/in"
ANYONE = "ok/ok ok/ok ok/ok ok/ok ok/ok ok/ok"
SIGNED_IN = "ok/ok ok/ok ok/ok ok/ok ok/ok in/in"
ANYONE_READS = "ok/-- ok/-- ok/-- ok/-- ok/-- ok/--"
SIGNED_IN_READS = "ok/-- ok/-- ok/-- ok/-- ok/-- in/in"
DEAD_LINK = "no/no no/no no/no no/no no/no no/no"
ADMIN = "in/in in/in in/in in/in in/in in/in"
EXPECTED = {
    "health": ANYONE_READS,
    "import-campaign": SIGNED_IN,
    "import-adventure": GM_WRITES,
    "export-adventure": GM_READS,
    "download-adventure": GM_READS,
    "duplicate-map": GM_POSTS,
    "wasteland": GM_READS,
    "keep-wasteland": GM_POSTS,
    "export-campaign": GM_READS,
    "journal-csv": GM_READS,
    "delete-campaign": GM_WRITES,
    "home": SIGNED_IN,
    "rename": "--/ok --/ok --/ok --/ok --/ok in/in",
    "example": "--/ok --/ok --/ok --/ok --/ok in/in",
    "login": ANYONE,
    "logout": "--/in --/in --/in --/in --/in --/in",
    "first-run": DEAD_LINK,
    "account": SIGNED_IN,
    "sign-out": SIGNED_IN_READS,
    "sign-up": DEAD_LINK,
    "join": ANYONE,
    "invite": ANYONE,
    "reset": ANYONE,
    "code": ANYONE,
    "code-wait": ANYONE,
    "code-poll": ANYONE_READS,
    "code-link": GM_POSTS,
    "answer-knocks": GM_POSTS,
    "people": GM_READS,
    "issue-link": GM_POSTS,
    "seat": GM_POSTS,
    "waiting": TABLE_READS,
    "revoke-link": GM_POSTS,
    "remove-member": GM_WRITES,
    "dashboard": GM_READS,
    "poll": GM_READS,
    "tool": GM_WRITES,
    "entry": GM_READS,
    "journal": GM_READS,
    "recap": GM_READS,
    "discord": GM_WRITES,
    "discord-send": GM_POSTS,
    "discord-post": GM_WRITES,
    "import-characters": GM_WRITES,
    "badge": SHEET_READS,
    "develop": GM_POSTS,
    "own-numbers": "ok/ok ok/ok no/no no/no no/no in/in",
    "settings": GM_WRITES,
    "ruleset-change": GM_WRITES,
    "maps": GM_WRITES,
    "map": GM_READS,
    "map-poll": GM_READS,
    "map-later": GM_READS,
    "map-tool": GM_WRITES,
    "replace-picture": GM_POSTS,
    "delete-map": GM_POSTS,
    "picture": TABLE_READS,
    "sheet-map": SHEET_READS,
    "sheet-map-poll": SHEET_READS,
    "sheet-map-act": SHEET_POSTS,
    "sheet-map-estimate": SHEET_READS,
    "owing": SIGNED_IN_READS,
    "screen": ANYONE_READS,
    "screen-poll": ANYONE_READS,
    "screen-picture": ANYONE_READS,
    "screen-link": GM_POSTS,
    "guide-start": ANYONE_READS,
    "guide": ANYONE_READS,
    "guide-picture": ANYONE_READS,
    "campaign-guide": TABLE_READS,
    "rules": TABLE_READS,
    "catalogue": TABLE_READS,
    "catalogue-choose": GM_WRITES,
    "sheet": SHEET_READS,
    "sheet-poll": SHEET_READS,
    "sheet-act": SHEET_POSTS,
    "history": SHEET_READS,
    "admin:login": ANYONE,
    "admin:logout": ANYONE,
}


def routes(patterns, prefix="", space=""):
    for one in patterns:
        if isinstance(one, URLResolver):
            inner = f"{one.namespace}:" if one.namespace else space
            yield from routes(one.url_patterns, prefix + str(one.pattern), inner)
        else:
            yield space + (one.name or str(one.pattern)), prefix + str(one.pattern)


def outcome(response):
    if response.status_code == 302 and "/login/" in response.url:
        return "in"
    return {200: "ok", 302: "ok", 422: "ok", 403: "no", 404: "no", 405: "--"}[response.status_code]


@pytest.fixture
def cast(fifth, gm, player, outsider):
    Table(outsider, "ground-zero")
    removed = User.objects.create_user("removed")
    fifth.add("Gone", player=removed)
    seats.remove_member(removed.memberships.get())
    fellow = User.objects.create_user("fellow")
    fifth.add("Fellow", player=fellow)
    return dict(zip(VISITORS, (gm, player, fellow, outsider, removed, None), strict=True))


@pytest.fixture
def arguments(fifth, cast, admin):
    fifth.add_map()
    fifth.share_map()
    Map.objects.update(picture="drawn.webp")
    path_of("drawn.webp").parent.mkdir(exist_ok=True)
    path_of("drawn.webp").touch()
    seats.open_screen(fifth.campaign)
    return {
        "screen": fifth.campaign.screen_token,
        "code": fifth.campaign.code_token,
        "map_id": fifth.map,
        "version": "drawn",
        "join": seats.issue_link(fifth.gm, fifth.campaign, None).token,
        "invite": links.issue(Link.Kind.INVITE, admin).token,
        "reset": links.issue_reset(admin, cast["other gm"]).token,
        "membership_id": cast["player"].memberships.get().pk,
        "campaign_id": fifth.id,
        "character_id": fifth.ids["Steven"],
        "entry_id": fifth.scene.last_entry.pk,
        "post_id": fifth.campaign.discord_posts.create(title="Recap", parts=[{"text": "Hi"}]).pk,
        "name": "ground-zero",
        "page": "players",
        "picture": "dashboard.png",
        "slug": "answer",
        "app_label": "campaigns",
    }


def fetch(user, method, url):
    with transaction.atomic():
        client = Client()
        if user:
            client.force_login(user)
        found = outcome(getattr(client, method)(url))
        transaction.set_rollback(True)
    return found


def address_of(name, pattern, arguments):
    arguments = arguments | {"token": arguments.get(name.partition("-")[0], "1")}
    if name == "sheet-map-act":
        arguments["slug"] = "route"
    if name == "answer-knocks":
        arguments["slug"] = "let-in"
    hole = r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>"
    url = "/" + re.sub(hole, lambda m: arguments.get(m[1] or m[2], "1"), pattern)
    return re.sub(r"[$^]", "", url)


def test_each_route_admits_only_whom_it_should(cast, arguments, subtests):
    for name, pattern in routes(get_resolver().url_patterns):
        with subtests.test(name):
            expected = EXPECTED.get(name, ADMIN if pattern.startswith("admin/") else None)
            assert expected, f"State who may use the route “{name}”."
            url = address_of(name, pattern, arguments)
            found = {
                visitor: f"{fetch(user, 'get', url)}/{fetch(user, 'post', url)}"
                for visitor, user in cast.items()
            }
            assert found == dict(zip(VISITORS, expected.split(), strict=True))
