import time

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client

DESKTOP = {"width": 1280, "height": 900}
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 740}

# Whether a tap just inside each of its edges would land on it.
IS_CLEAR = """element => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const spots = [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
  return spots.every(spot => element.contains(document.elementFromPoint(...spot)));
}"""
HAS_FADED = """() => document.getAnimations().every(one => !(one instanceof CSSTransition))"""
# Counts what the page asks of the speaker and the motor.
LISTENING = """
  Object.assign(window, { clicks: 0, buzzes: 0 });
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (time) { clicks += 1; start.call(this, time); };
  navigator.vibrate = () => (buzzes += 1);
"""
NEEDLE_DEGREES = """() => {
  const [hub, needle] = [".hub", ".needle"].map(part => {
    const { left, right, top, bottom } = document.querySelector(part).getBoundingClientRect();
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  });
  return Math.atan2(needle.x - hub.x, hub.y - needle.y) * 180 / Math.PI;
}"""


class Visitor:
    """One person's browser."""

    def __init__(self, context, address, user):
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies(
                [{"name": name, "value": client.cookies[name].value, "url": address}]
            )
        self.errors = []
        # A refusal is an ordinary answer, which Chromium logs all the same.
        self.expected = ["status of 422"]
        # htmx logs these when a newer preview replaces one. A real failure adds a third line.
        self.expected += ["htmx:afterRequest", "htmx:sendAbort"]
        self.page = context.new_page()
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and not any(text in message.text for text in self.expected):
            self.errors.append(message.text)

    def tap(self, name, role="button"):
        """Press a control and wait for the answer."""
        self.page.get_by_role(role, name=name, exact=True).first.click()
        self.settle()

    def double_tap(self, name, then=None, seconds_apart=0.12):
        """With `then`, the second tap lands on that control once the first has been answered.

        Each tap carries its own time, as a finger's does, so a busy machine changes nothing."""
        session = self.page.context.new_cdp_session(self.page)
        now = time.time()

        def find(control):
            control.hover()
            box = control.bounding_box()
            return {"x": box["x"] + 9, "y": box["y"] + 9}

        def press(spot, count, at):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "button": "left", "clickCount": count, "timestamp": at}
                session.send("Input.dispatchMouseEvent", spot | event)

        spot = find(self.control(name))
        press(spot, 1, now - seconds_apart)
        if then:
            self.settle()
            spot = find(self.control(then))
        press(spot, 2, now)

    def open_tab(self, name):
        link = self.page.locator(".tabs").get_by_text(name, exact=True)
        if not link.is_visible():
            self.page.locator("#more-tabs summary").click()
        link.click()
        self.settle()

    def start_campaign(self, ruleset, name, con="", save="", saves="app"):
        """With one character, and the exposure form open."""
        page = self.page
        page.goto("/")
        page.get_by_label("Name").fill(f"{name}’s game")
        page.get_by_label("Ruleset").select_option(label=ruleset)
        page.get_by_label("Who rolls saves").select_option(saves)
        self.tap("Create campaign")
        for box, value in (("name", name), ("con", con), ("save", save)):
            if value:
                page.locator(f"#panel [name={box}]").fill(value)
        self.tap("Add")
        self.tap("Expose", "link")

    def obscured(self, selector):
        """Those of the selected parts that are off screen or under something."""
        parts = self.page.locator(selector).all()
        assert parts, selector
        return [part.inner_text() for part in parts if not part.evaluate(IS_CLEAR)]

    def control(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    @property
    def clock(self):
        return self.page.locator("#clock")

    @property
    def notice(self):
        return self.page.locator("#notice")

    def slow_down(self, milliseconds):
        session = self.page.context.new_cdp_session(self.page)
        session.send("Network.enable")
        link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        session.send("Network.emulateNetworkConditions", link | {"latency": milliseconds})

    def lose_next(self, *, reaches_server=True):
        """The answer to the next post never arrives."""
        lost = []

        def intercept(route):
            if lost or route.request.method != "POST":
                return route.fallback()
            lost.append(route.fetch() if reaches_server else None)
            return route.abort()

        self.expected += ["ERR_FAILED", "htmx:sendError"]
        self.page.route("**/do/**", intercept)

    def settle(self):
        self.page.locator(".htmx-request, .htmx-settling, .sending").first.wait_for(
            state="detached"
        )

    def serious_findings(self):
        # Whatever is still fading in would be judged too pale.
        self.page.wait_for_function(HAS_FADED)
        violations = Axe().run(self.page).response["violations"]
        return [
            (violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]

    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")

    def click_map(self, across, down):
        """At a share of the picture's width and height."""
        picture = self.page.locator(".leaflet-image-layer")
        picture.scroll_into_view_if_needed()
        box = picture.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] * across, box["y"] + box["height"] * down)
        self.page.mouse.down()
        self.page.mouse.up()
