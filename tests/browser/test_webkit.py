"""The sheet, the meter and the map in WebKit."""

import os
import shutil

import pytest
from django.conf import settings

from tests.browser.visitor import LISTENING, NEEDLE_DEGREES
from tests.browser.webkit import PROGRAMS, running_webkit, until


@pytest.fixture
def phone(live_server, gate, hidden_field, player, sign_in):
    if not all(map(shutil.which, PROGRAMS)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no WebKit driver on PATH.")
    name = settings.SESSION_COOKIE_NAME
    gate.open()
    with running_webkit() as webkit:
        webkit.send("/window/rect", width=390, height=800)
        webkit.open(f"{live_server.url}/login/")
        webkit.send("/cookie", cookie={"name": name, "value": sign_in(player).cookies[name].value})
        webkit.open(live_server.url + hidden_field.sheet_url("Behzed"))
        yield webkit
    gate.close()


def test_a_player_hears_a_warning_proposes_a_route_and_rolls(phone, hidden_field):
    table = hidden_field
    phone.value(f"(() => {{ {LISTENING} }})()")
    assert phone.value("document.documentElement.scrollWidth <= innerWidth")
    until(lambda: phone.count("#sound:not([hidden])"))
    phone.tap("#sound")
    until(lambda: phone.text("#sound") == "Mute")
    assert phone.value(f"({NEEDLE_DEGREES})()") < -45
    table.post("walk", who=table.who(), path="900,300")
    until(lambda: phone.value("clicks") > 60 and phone.value(f"({NEEDLE_DEGREES})()") > 30)
    assert "Just ahead" in phone.text(".readout")

    phone.tap("#to-map")
    until(lambda: phone.count(".trail.ahead") == 1)
    assert phone.value("document.getElementById('canvas').offsetHeight / innerHeight") > 0.7
    phone.tap(".plan summary")
    phone.tap_at(100, 220)
    until(lambda: "join you" in phone.text("#estimate"))
    phone.tap("#route .primary")
    until(lambda: phone.count(".shape.proposed") == 1)
    table.press("Accept")
    until(lambda: "Quiet" in phone.text(".readout"))

    table.configure(dice="players")
    table.expose("Behzed", "high", 12)
    until(lambda: phone.value("document.title").startswith("Your roll"))
    phone.tap(".owes")
    until(lambda: phone.count("#owed"))
    phone.tap("#owed .primary")
    until(lambda: phone.text(".tumbler b") == "13")
