"""A form that signs someone in, or starts a campaign, works once and lands alike both times."""

import copy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from campaigns.accounts import links, seats
from campaigns.models import Campaign, Link, User
from tests.archives import exported
from tests.table import PASSWORD, soup_of, text_of, values_of

pytestmark = pytest.mark.database
CREDENTIALS = {"username": "nell", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(params=["join", "invite", "reset"])
def link(request, ground_zero, admin, outsider):
    if request.param == "join":
        character = ground_zero.scene.row(ground_zero.ids["Mira"])
        return seats.issue_link(ground_zero.gm, ground_zero.campaign, character)
    if request.param == "invite":
        return links.issue(Link.Kind.INVITE, admin)
    return links.issue_reset(admin, outsider)


def form_on(client, url, index=-1):
    return values_of(soup_of(client.get(url)).select("main form")[index])


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_a_link_tapped_twice(link, first_answer_arrives):
    client, url = Client(enforce_csrf_checks=True), link.get_absolute_url()
    form = form_on(client, url) | CREDENTIALS
    cookies = copy.deepcopy(client.cookies)
    first, accounts = client.post(url, form, follow=True), User.objects.count()
    if not first_answer_arrives:
        client.cookies = cookies
    second = client.post(url, form, follow=True)
    assert (second.status_code, second.redirect_chain[-1]) == (200, first.redirect_chain[-1])
    assert (second.context["user"], User.objects.count()) == (first.context["user"], accounts)
    assert "no longer works" in text_of(Client().post(url, form))


def test_signing_in_tapped_twice(gm):
    client = Client(enforce_csrf_checks=True)
    form = form_on(client, "/login/?next=/account/") | {"username": "gm", "password": PASSWORD}
    assert [client.post("/login/", form).url for _ in range(2)] == ["/account/"] * 2
    assert client.post("/account/name/", {"name": "Forged"}).status_code == 403


@pytest.mark.parametrize(("url", "index"), [("/", 1), ("/example/ground-zero/", 0)])
def test_starting_a_campaign_tapped_twice(gm, sign_in, url, index):
    client = sign_in(gm)
    form = form_on(client, "/", index) | {"name": "Ashfall"}
    assert client.post(url, form).url == client.post(url, form).url
    assert Campaign.objects.count() == 1
    client.post(url, form_on(client, "/", index) | {"name": "Ashfall"})
    assert Campaign.objects.count() == 2


def test_importing_tapped_twice(fifth):
    content, form = exported(fifth.campaign), form_on(fifth.client, "/import/")
    uploads = (form | {"archive": SimpleUploadedFile("a.zip", content)} for _ in range(2))
    assert len({fifth.client.post("/import/", upload).url for upload in uploads}) == 1
    assert Campaign.objects.count() == 2
