"""The guide is the docs, served by the site."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from campaigns.guide import pages
from tests.table import soup_of

ROOT = Path(__file__).parents[2]
SOURCES = [*(ROOT / "docs").glob("*.md"), ROOT / "README.md", ROOT / "CHANGELOG.md"]


def guide_link(client, url):
    return soup_of(client.get(url, follow=True)).select_one("a[aria-label=Guide]")["href"]


def way_back(client, url):
    link = soup_of(client.get(url)).select_one(".guide-bar a")
    return client.get(link["href"], follow=True).wsgi_request.path


def test_every_page_of_the_docs_is_listed_and_every_link_and_picture_resolves():
    @cache
    def fetched(path):
        response = Client().get(path)
        assert response.status_code == 200, path
        return soup_of(response)

    start = "/guide/gm-guide/"
    listed = [urljoin(start, link["href"]) for link in fetched(start).select("#guide-contents a")]
    titles = [source.read_text("utf-8").splitlines()[0] for source in SOURCES]
    assert sorted(f"# {fetched(url).h1.text}" for url in listed) == sorted(titles)
    for url in listed:
        page = fetched(url)
        ids = [tag["id"] for tag in page.select("[id]")]
        assert len(ids) == len(set(ids)), url
        # The content security policy would refuse a style, which an aligned column brings.
        assert not page.select("[style]"), url
        for link in page.select("article a:not([href^=http])"):
            target = urlsplit(urljoin(url, link["href"]))
            assert target.path in listed, (url, link)
            assert not target.fragment or fetched(target.path).find(id=target.fragment), (url, link)
        for picture in page.select("article img"):
            response = Client().get(picture["src"])
            assert response["Content-Type"].startswith("image/"), (url, picture)
            assert response.getvalue()


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_each_file_that_a_page_links_to_exists(source):
    """The guide draws a link to any other file as text, which would hide a mistyped one."""
    targets = re.findall(r"\]\(([^):#]+)[)#]", source.read_text("utf-8"))
    assert [target for target in targets if not (source.parent / target).exists()] == []


def test_links_lead_to_the_guides_pages_and_one_to_a_source_file_becomes_text(monkeypatch):
    text = "# Title\n[a](../README.md#docs) [b](../run.py) [c](#gms-d20)\n" + "## GM's `d20`\n" * 2
    monkeypatch.setattr(pages, "_text", lambda _: text)
    page = BeautifulSoup(pages.page_named.__wrapped__("maps").html, "html.parser")
    assert page.p.text == "a b c"
    assert [link["href"] for link in page.select("a")] == ["../readme/#docs", "#gms-d20"]
    assert [heading["id"] for heading in page.select("h2")] == ["gms-d20", "gms-d20-1"]


@pytest.mark.parametrize(
    "path", ["nothing/", "maps.md", "images/", "images/none.png", "images/..", "images/../maps.md"]
)
def test_only_listed_files_are_served(client, path):
    assert client.get(f"/guide/{path}").status_code == 404


@pytest.mark.slow
def test_each_person_is_led_to_their_own_guide_and_back(fifth, player, admin, sign_in):
    dashboard = fifth.url("dashboard")
    for url in (dashboard, fifth.url("maps"), fifth.url("rules")):
        assert guide_link(fifth.client, url) == fifth.url("campaign-guide", "gm-guide")
    assert way_back(fifth.client, fifth.url("campaign-guide", "maps")) == dashboard

    player.runs_games = False
    player.save()
    phone = sign_in(player)
    sheet = fifth.sheet_url("Steven")
    for url in (sheet, f"{sheet}numbers/", f"{sheet}badge/", fifth.url("rules")):
        assert guide_link(phone, url) == fifth.url("campaign-guide", "players")
    assert way_back(phone, fifth.url("campaign-guide", "maps")) == sheet

    assert phone.get(guide_link(phone, "/")).url == "/guide/players/"
    assert fifth.client.get(guide_link(fifth.client, "/")).url == "/guide/gm-guide/"
    assert guide_link(sign_in(admin), "/admin/") == "/guide/homebrew/"
