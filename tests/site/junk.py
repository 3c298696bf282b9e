"""Values that no form wants, and a browser that notes every crash that they cause."""

import traceback
from contextlib import contextmanager
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup
from django.db import transaction

JUNK = (
    *("", " ", "x" * 70_000, "9" * 5000, "9" * 25, "0", "-1", "1.5", "1/0", "²", "٣", "on"),
    *("\0", "a\0b", "\ud800", "☢️💥", "a\r\nb", "<b>'\"%s{0}\\", "a.b.c", "[]", "{}"),
    *("nan", "inf", "-inf", "1e999", "1e-320", "0d0", "100d100", "1d6-999", "10 years"),
    *("Day 999999", "25000 miles", "0.01 ft", "0,0", "5,5 5,5 5,5", "0,0 1,1 2,2"),
    *("0,0 9,9 0,9 9,0", "999999999999,0 0,0 0,1", f"0,0 0.{'0' * 320}1,0", "1,1 " * 600),
    *([], ["1", "1"], ["", "x"]),
)


def spoiled(data, dice, count, foreign=()):
    """Copies of a submission, each with one field replaced or repeated."""
    ways = [
        (name, junk)
        for name, value in data.items()
        for junk in (*JUNK, *foreign, value * 2 if isinstance(value, list) else [value] * 2)
    ]
    return [data | {name: junk} for name, junk in dice.sample(ways, min(count, len(ways)))]


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Browser:
    def __init__(self, client, crashes):
        self.client, self.crashes = client, crashes
        client.raise_request_exception = False

    def send(self, method, url, data=None, headers=None):
        text = urlencode(data or {}, doseq=True, errors="surrogatepass")
        body = {"data": text} if method == "POST" else {"query_params": None, "QUERY_STRING": text}
        kind = "application/x-www-form-urlencoded"
        with transaction.atomic():
            response = self.client.generic(method, url, content_type=kind, headers=headers, **body)
            self.note(response, f"{method} {url} {text[:600]}")
        return response

    def note(self, response, request):
        if response.status_code >= 500:
            transaction.set_rollback(True)
            lines = traceback.format_exception(*response.exc_info) if response.exc_info else [""]
            own = [line for line in lines[:-1] if "site-packages" not in line]
            self.crashes.setdefault("".join(own[-3:]) + lines[-1][:60], request)

    def forms(self, url):
        """Each form of a page: its method, its address, and what it would send once filled in."""
        response = self.send("GET", url)
        assert response.status_code == 200, url
        for form in BeautifulSoup(response.content, "html.parser").select("form"):
            target = urljoin(url, form.get("action", ""))
            if "logout" not in target:
                yield form.get("method", "get").upper(), target, _values(form)


def _values(form):
    values = {}
    for control in form.select("[name]:not([name=csrfmiddlewaretoken])"):
        option = control.select_one("option[selected]") or control.select_one("option")
        value = (option or control).get("value", control.text.strip())
        if control.name == "button" or control.get("type") in ("submit", "file"):
            value = []
        elif control.get("type") in ("checkbox", "radio"):
            value = [value or "on"] * control.has_attr("checked") + values.get(control["name"], [])
        values[control["name"]] = value or (
            "Lead42lined" if control.has_attr("required") else value
        )
    return values
