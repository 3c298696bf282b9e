"""A phone that has scanned a table's code, and the GM's answers, as the pages offer them."""

from django.test import Client
from django.urls import reverse

from campaigns.models import random_id
from tests.table import HTMX, soup_of


class Scanner:
    def __init__(self, table, user=None, address="203.0.113.7"):
        self.client = Client(enforce_csrf_checks=True, REMOTE_ADDR=address)
        if user:
            self.client.force_login(user)
        self.url = reverse("code", args=[table.campaign.code_token])
        self.scan()

    def scan(self):
        self.page = self.client.get(self.url, follow=True)
        return self.page

    @property
    def names(self):
        return [button.text for button in soup_of(self.page).select("#names button")]

    @property
    def word(self):
        return soup_of(self.page).select_one("#word").text

    def press(self, label, on=None):
        button = soup_of(on or self.page).find("button", string=label)
        form = button.find_parent("form")
        sent = {box["name"]: box["value"] for box in (*form("input"), button) if box.get("name")}
        self.page = self.client.post(form["action"], sent, follow=True)
        return self.page

    def poll(self):
        board = soup_of(self.page).select_one("#board")
        return self.client.get(board["data-poll"], {"seen": board["data-seen"]}, headers=HTMX)

    def catch_up(self):
        self.page = self.client.get(self.poll()["HX-Redirect"], follow=True)
        return self.page


def knock(table, name, user=None, **options):
    phone = Scanner(table, user, **options)
    phone.press(name)
    return phone


def answer_button(table, label, word=None, page="dashboard"):
    """Returns a way to press a button as it is drawn now. `word` picks one knock."""
    door = soup_of(table.client.get(table.url(page))).select_one("#door")
    within = door.find(string=word).find_parent("li") if word else door
    url = within.find("button", string=label)["formaction"]
    return lambda headers=HTMX: table.client.post(url, {"key": random_id()}, headers=headers)


def seated(table, name, user=None):
    phone = knock(table, name, user)
    answer_button(table, "Let in", phone.word)()
    phone.catch_up()
    return phone
