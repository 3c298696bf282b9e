"""Sends a page's main form back as a browser without JavaScript would."""

from bs4 import BeautifulSoup
from django.http import QueryDict


def soup_of(response):
    return BeautifulSoup(response.text, "html.parser")


def send_form(client, page, typed=None, *, choose=""):
    """`choose` picks, in each list that has one, the first option that starts with it."""
    form = soup_of(page).select_one("main form[method=post]:has(.primary)")
    values = QueryDict(mutable=True)
    for control in form.select("[name]:not(button, [type=file], [type=checkbox]:not([checked]))"):
        values.appendlist(control["name"], _value(control, choose))
    return client.post(page.request["PATH_INFO"], dict(values.lists()) | (typed or {}), follow=True)


def _value(control, choose):
    if control.name == "textarea":
        return control.text.removeprefix("\n")
    if control.name != "select":
        return control.get("value", "on" if control.get("type") == "checkbox" else "")
    chosen = [one for one in control.select("option") if choose and one.text.startswith(choose)]
    return (chosen or control.select("option[selected]") or control.select("option"))[0]["value"]


def groups_of(page):
    """The names in an import's preview, by status."""
    groups = {}
    for row in soup_of(page).select(".import-item"):
        groups.setdefault(row["data-row"], []).append(row.b.text)
    return groups
