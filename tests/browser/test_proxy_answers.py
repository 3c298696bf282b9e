"""What a tap says when a proxy or the tunnel answers in Radsite's place."""

from playwright.sync_api import expect

TOLD = {
    413: "lets through, so nothing was changed",
    502: "did not answer",
    429: "Wait a moment",
    524: "did not answer",
    530: "address has changed",
    500: "The server failed (500)",
}


def test_each_refusal_gets_advice_that_fits_it(visit, gm, ground_zero):
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    # A poll with news would clear the failure.
    page.route("**/poll/**", lambda route: route.fulfill(status=204))
    for status, advice in TOLD.items():
        visitor.expected += [f"status of {status}", f"Error Code {status}"]
        page.route("**/do/**", lambda route, _, status=status: route.fulfill(status=status))
        visitor.tap("+1 round")
        expect(visitor.notice).to_contain_text(advice)
    page.unroute("**/do/**")
    visitor.tap("+1 round")
    assert ground_zero.scene.clock == 1
