"""The browser gives up a preview that nobody will see, which lets the server drop it."""

import re

import pytest

from tests.browser.visitor import LAPTOP

ASKING = {
    "preview": re.compile(r"/do/expose/\?(?!part=odds).*key="),
    "odds": re.compile("part=odds"),
}


@pytest.mark.parametrize("kind", ASKING)
@pytest.mark.parametrize("reason", ["newer", "tab"])
def test_a_request_that_is_of_no_use_is_aborted(visit, gm, ground_zero, kind, reason):
    page = visit(gm, LAPTOP).page
    page.goto(ground_zero.url("dashboard"))
    page.route(ASKING[kind], lambda _route: None)
    time = page.locator("#panel [name=time]")
    with page.expect_request(ASKING[kind]) as held:
        time.fill("3 days")
    with page.expect_event("requestfailed", lambda request: request == held.value):
        if reason == "newer":
            time.fill("4 days")
        else:
            page.locator(".tabs a:not([data-tab=expose])").first.click()
    assert held.value.failure == "net::ERR_ABORTED"
