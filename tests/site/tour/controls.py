"""The links, buttons and forms of a drawn page, and what a browser sends when each is pressed."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import parse_qsl, urljoin, urlsplit

from bs4 import Tag

from campaigns.core.views import REFUSED
from tests.table import HTMX, soup_of, values_of

ID = re.compile(r"\b[0-9a-f]{16}\b")
BOXES = "input:not([type=hidden], [readonly]), textarea:not([readonly]), select"


@dataclass(frozen=True)
class Control:
    page: "Page"
    element: Tag
    label: str
    method: str
    address: str
    form: Tag | None = None
    values: dict = field(default_factory=dict)
    by_htmx: bool = False
    target: str = ""

    @property
    def query(self):
        return parse_qsl(urlsplit(self.address).query, keep_blank_values=True)

    @cached_property
    def ids(self):
        """The ids of what it is about, which leaves out the campaign and the map on show."""
        address = re.sub(r"^/c/\w+/(map/\w+/(?=do/|\?))?", "", self.address)
        hidden = self.form.find_all("input", type="hidden") if self.form else ()
        sent = [box.get("value", "") for box in hidden if box["name"] not in ("key", "heard")]
        return ID.findall(" ".join([address, self.element.get("value", ""), *sent]))

    @property
    def is_tab(self):
        return self.element.has_attr("data-tab")

    @property
    def is_an_edit(self):
        """Whether it carries what it first showed, so that sending it back changes nothing."""
        return "shown" in self.values

    @property
    def has_boxes(self):
        """Whether a person can change what it sends."""
        return bool(self.form and self.form.select_one(BOXES))

    def press(self):
        headers = HTMX | {"HX-Target": self.target.lstrip("#")} if self.by_htmx else None
        send = getattr(self.page.client, self.method)
        values = self.values if self.method == "post" else dict(self.query) | self.values
        response = send(self.address, values, headers=headers, follow=True)
        if onward := response.get("HX-Redirect"):
            response = self.page.client.get(onward, follow=True)
        return Page(self.page.client, response, self)

    def filled_in(self, faulted=()):
        """Returns it with a choice made in each list, and something in each box that needs it."""
        return replace(self, values=self.values | dict(self._typing(faulted)))

    def _typing(self, faulted):
        for menu in self.form.select("select:has(option)"):
            if not self.values.get(menu["name"]):
                yield menu["name"], menu.select("option")[-1]["value"]
        for box in reversed(self.form.select("input[name], textarea[name]")):
            if self.values.get(box["name"]) or box.get("type") in ("hidden", "checkbox", "file"):
                continue
            if box.get("type") == "radio":
                yield box["name"], box["value"]
            elif box.get("data-pick"):
                yield box["name"], self.page.taps(box["data-pick"])
            elif box.has_attr("required") or box["name"] in faulted:
                yield box["name"], "12"


class Page:
    """An answer, with the control that brought it. A fragment has the page behind it as well."""

    def __init__(self, client, response, opener=None):
        self.client = client
        self.response = response
        self.opener = opener
        self.is_html = response.get("Content-Type", "").startswith("text/html")
        is_fragment = self.is_html and b"<!DOCTYPE" not in response.content
        self.behind = opener.page if is_fragment else None
        self.url = self.behind.url if self.behind else response.wsgi_request.get_full_path()

    @cached_property
    def root(self):
        return soup_of(self.response)

    @cached_property
    def _by_id(self):
        return {tag["id"]: tag for tag in self.root.find_all(id=True)}

    def by_id(self, name):
        return self._by_id.get(name) or (self.behind and self.behind.by_id(name))

    @cached_property
    def complaint(self):
        found = self.root.find_all(class_=("failed", "error", "errorlist")) if self.is_html else ()
        return " ".join(map(label_of, found))

    @property
    def is_refused(self):
        return bool(self.response.status_code == REFUSED or self.complaint)

    @property
    def faulted_boxes(self):
        return [box.get("name") for box in self.root.select("[aria-invalid]")]

    @cached_property
    def drawing(self):
        holder = self.by_id("drawing")
        return json.loads(holder["data-drawing"] or "{}") if holder else {}

    def taps(self, kind):
        """Returns what tapping the map writes in a box of points."""
        frame = self.drawing["frame"]
        across = frame["width"] / frame["feet"]
        down = frame["height"] / frame["feet"]
        shares = {"point": [0.5], "shape": [], "pair": [0.4, 0.5], "path": [0.4, 0.5]}[kind]
        return " ".join(f"{across * share:.1f},{down * share:.1f}" for share in shares)

    def controls(self):
        """Yields all that asks something of the server. A jump within the page does not."""
        for tag in self.root.find_all(True):
            if tag.has_attr("disabled") or tag.get("href", "").startswith("#"):
                continue
            if tag.name == "a":
                yield self._link(tag)
            elif tag.name == "button" and (tag.get("type") != "button" or tag.has_attr("hx-post")):
                yield self._button(tag)
            elif tag.get("hx-include") == "closest form":
                yield self._live_part(tag)
        if "drawing" in self._by_id:
            yield from self._things_on_the_map()

    def _link(self, link):
        by_htmx = link.has_attr("hx-get") and bool(self.by_id("board"))
        address = urljoin(self.url, link["hx-get" if by_htmx else "href"])
        target = link.get("hx-target", "")
        return Control(self, link, label_of(link), "get", address, by_htmx=by_htmx, target=target)

    def _button(self, button):
        form = self.by_id(button["form"]) if button.has_attr("form") else button.find_parent("form")
        values = self._values(form) if form else self.opener.values
        # A part that was fetched into a form belongs to that form.
        form = form or self.opener.form
        if button.has_attr("name"):
            values = values | {button["name"]: button.get("value", "")}
        method = button.get("formmethod") or form.get("method", "get")
        posts_to = button.get("hx-post") or form.get("hx-post") if method == "post" else None
        address = urljoin(self.url, posts_to or button.get("formaction") or form.get("action", ""))
        if method == "get":
            address = urlsplit(address).path
        return Control(
            self, button, label_of(button), method, address, form, values, bool(posts_to)
        )

    def _live_part(self, part):
        """A preview or the odds, which the browser fetches as the form is filled in."""
        form = part.find_parent("form")
        values = self._values(form)
        return Control(
            self, part, "(preview)", "get", part["hx-get"], form, values, True
        ).filled_in()

    def _things_on_the_map(self):
        kinds = ("shapes", "tokens", "places")
        for thing in (thing for kind in kinds for thing in self.drawing.get(kind, [])):
            if tool := thing.get("opens"):
                label = thing.get("name") or thing["label"]
                address = f"{self.by_id('board')['data-url']}do/{tool}"
                canvas = self.by_id("canvas")
                yield Control(self, canvas, label, "get", address, by_htmx=True, target="#panel")

    def _values(self, form):
        values = values_of(form)
        if form.get("id") == "party-tool":
            ticked = self.by_id("party").select("[form=party-tool][checked]:not([disabled])")
            values["who"] = [box["value"] for box in ticked]
        return values


def label_of(tag):
    return tag.get("aria-label") or " ".join(tag.get_text(" ").split())
