"""Uses the ruleset editor as a browser without JavaScript would."""

from html.parser import HTMLParser

from django.urls import reverse

from campaigns.core.scene import rules_at
from campaigns.models import Ruleset
from tests.table import text_of


def admin_url(page, ruleset=None):
    return reverse(f"admin:campaigns_ruleset_{page}", args=[ruleset.pk] if ruleset else [])


def stored(ruleset):
    return rules_at(Ruleset.objects.get(pk=ruleset.pk).version_id)


class Controls(HTMLParser):
    """The values that a page's form would send."""

    def __init__(self, response):
        super().__init__()
        self.values, self.invalid, self.open_tag = {}, set(), None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attributes):
        attrs = dict(attributes)
        if attrs.get("aria-invalid"):
            self.invalid.add(attrs["name"])
        if tag in ("select", "textarea"):
            self.open_tag, self.name = tag, attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.name not in self.values):
            self.values[self.name] = attrs["value"]
        elif tag == "input" and attrs["type"] not in ("checkbox", "radio"):
            self.values[attrs["name"]] = attrs.get("value", "")
        elif tag == "input" and "checked" in attrs:
            self.values[attrs["name"]] = attrs.get("value", "on")

    def handle_data(self, data):
        if self.open_tag == "textarea":
            self.values[self.name] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag == self.open_tag:
            self.open_tag = None


class EditorPage:
    def __init__(self, client, ruleset):
        self.client, self.ruleset = client, ruleset
        self.url = admin_url("change", ruleset)
        self._show(client.get(self.url))

    def _show(self, response):
        assert response.status_code == 200
        controls = Controls(response)
        self.response, self.text = response, text_of(response)
        self.values, self.invalid = controls.values, controls.invalid

    def press(self, button, typed=None):
        self._show(self.client.post(self.url, self.values | (typed or {}) | {"arrange": button}))

    def save(self, typed=None):
        self._show(self.client.post(self.url, self.values | (typed or {}), follow=True))

    @property
    def rules(self):
        return stored(self.ruleset)
