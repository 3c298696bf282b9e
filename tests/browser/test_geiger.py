"""The phone as a Geiger counter, with a GM and two players."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, LISTENING, NEEDLE_DEGREES, PHONE


@pytest.fixture
def table(hidden_field):
    return hidden_field


def phone_at(visit, user, url, **options):
    phone = visit(user, PHONE, has_touch=True, **options)
    phone.page.add_init_script(LISTENING)
    phone.page.goto(url)
    return phone


def clicks_in_two_seconds(phone):
    before = phone.page.evaluate("clicks")
    phone.page.wait_for_timeout(2000)
    return phone.page.evaluate("clicks") - before


def tap_map(visitor, x, y):
    """At a spot in feet, on the blank grid of 1,000 by 600."""
    page = visitor.page
    spot = page.evaluate(
        """async (feet) => {
          const { view, toLatLng } = await import("/static/js/map.js");
          const { x, y } = view.map.latLngToContainerPoint(toLatLng(feet));
          return { x, y };
        }""",
        [x, y],
    )
    page.locator("#canvas").click(position=spot)


def test_a_walk_stops_in_time_and_a_player_finds_the_way_round(visit, table, gm, player, outsider):
    board = visit(gm, LAPTOP)
    board.page.goto(table.url("dashboard"))
    holder = phone_at(visit, player, f"{table.sheet_url('Behzed')}map/")
    scout = phone_at(visit, outsider, f"{table.sheet_url('Mira')}map/")
    assert clicks_in_two_seconds(holder) == 0
    holder.tap("Switch on")
    quiet_clicks, quiet_angle = clicks_in_two_seconds(holder), holder.page.evaluate(NEEDLE_DEGREES)

    board.open_tab("Walk")
    tap_map(board, 900, 300)
    expect(board.page.locator(".verdict")).to_contain_text("The counter stops them")
    board.tap("Walk")
    expect(board.page.locator("#unfinished")).to_contain_text("warns of Severe just ahead")
    assert not any(character.totals for character in table.world.party)

    expect(holder.page.locator(".readout")).to_contain_text(re.compile(r"Severe\s+Just ahead"))
    expect(scout.page.locator("#others-meter")).to_contain_text("warns of Severe")
    assert clicks_in_two_seconds(holder) > quiet_clicks + 30
    assert holder.page.evaluate(NEEDLE_DEGREES) > quiet_angle + 60
    assert holder.page.evaluate("buzzes") == 1

    scout.page.get_by_text("Propose a route").tap()
    for spot in ((300, 150), (480, 150)):
        tap_map(scout, *spot)
    expect(scout.page.locator("#estimate")).to_have_text(re.compile(r"3\d\d ft, about .*join you"))
    assert (scout.fits(), scout.serious_findings()) == (True, [])
    scout.tap("Propose")
    expect(board.page.locator(".shape.proposed")).to_have_count(1)
    assert board.obscured("#unfinished button, #requests button, #party .row") == []
    assert board.serious_findings() == []
    board.tap("Accept")

    for phone in (holder, scout):
        expect(phone.page.locator(".trail.tone-0:not(.spot)")).to_have_count(3)
        expect(phone.page.locator(".trail.ahead")).to_have_count(1)
        assert "Pit" not in phone.page.content()
    expect(holder.page.locator(".readout")).to_contain_text("Quiet")
    assert not any(character.totals for character in table.world.party)
    assert table["Mira"].spot.at == pytest.approx((480, 150), abs=3)
    tap_map(holder, 400, 150)
    expect(holder.page.locator(".leaflet-tooltip")).to_have_text("Quiet, just now")
    expect(board.page.locator(".trail")).to_have_count(0)
    board.tap("Survey")
    expect(board.page.locator(".trail.ahead")).to_have_count(1)


def test_the_meter_stays_on_between_pages_and_can_be_muted(visit, table, player):
    table.place((400, 300))
    phone = phone_at(visit, player, table.sheet_url("Behzed"))
    assert (phone.fits(), phone.serious_findings()) == (True, [])
    assert phone.page.locator(".needle path").evaluate("path => path.getAnimations().length") == 1
    phone.tap("Switch on")
    phone.tap("Open the map", "link")
    expect(phone.control("Mute")).to_be_visible()
    assert clicks_in_two_seconds(phone) > 30
    phone.tap("Mute")
    table.post("wait", rounds=10)
    assert clicks_in_two_seconds(phone) == 0
    expect(phone.control("Unmute")).to_be_visible()


NOTE_LOCKS = """
  window.locks = [];
  const request = navigator.wakeLock.request.bind(navigator.wakeLock);
  navigator.wakeLock.request = async (kind) => locks[locks.push(await request(kind)) - 1];
"""


def test_a_counter_that_is_on_keeps_the_screen_awake_and_spares_the_music(visit, table, player):
    def wait_for_locks(*held):
        phone.page.wait_for_function(
            "held => String(locks.map(lock => !lock.released)) === String(held)", arg=held
        )

    phone = visit(player, PHONE, permissions=["screen-wake-lock"])
    phone.page.add_init_script(NOTE_LOCKS + "navigator.audioSession = {};")
    phone.page.goto(table.sheet_url("Behzed"))
    expect(phone.control("Switch on")).to_be_visible()
    wait_for_locks()
    phone.tap("Switch on")
    wait_for_locks(True)
    assert phone.page.evaluate("navigator.audioSession.type") == "ambient"
    phone.tap("Open the map", "link")
    wait_for_locks(True)
    # A browser lets the lock go while another app is in front.
    phone.page.evaluate("locks[0].release()")
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    wait_for_locks(False, True)
    phone.tap("Mute")
    wait_for_locks(False, True)
    # That takes back placing the tokens, and then giving the counter.
    table.undo()
    table.undo()
    wait_for_locks(False, False)


def test_with_reduced_motion_a_still_needle_shows_a_logged_stays_peak(visit, table, player):
    phone = phone_at(visit, player, table.sheet_url("Behzed"), reduced_motion="reduce")
    quiet = phone.page.evaluate(NEEDLE_DEGREES)
    table.expose("Behzed", "lethal", 1)
    expect(phone.page.locator(".readout")).to_contain_text("Peaked at Lethal")
    assert phone.page.evaluate(NEEDLE_DEGREES) > 0
    assert phone.page.locator(".needle path").evaluate("path => path.getAnimations().length") == 0
    phone.page.wait_for_timeout(3500)
    assert phone.page.evaluate(NEEDLE_DEGREES) == quiet


def test_the_map_fills_the_phone_and_follows_the_party(visit, table, player):
    table.place((950, 550))
    phone = phone_at(visit, player, f"{table.sheet_url('Behzed')}map/")
    canvas = phone.page.locator("#canvas").bounding_box()
    assert (canvas["width"], canvas["height"] > 0.7 * PHONE["height"]) == (PHONE["width"], True)
    expect(phone.page.locator(".token.own")).to_be_in_viewport()
    table.place((30, 30))
    expect(phone.page.locator(".trail")).to_have_count(3)
    expect(phone.page.locator(".token.own")).to_be_in_viewport()


def test_a_double_tap_on_propose_does_not_land_on_withdraw(visit, table, player):
    phone = phone_at(visit, player, f"{table.sheet_url('Behzed')}map/")
    phone.page.get_by_text("Propose a route").tap()
    tap_map(phone, 200, 200)
    phone.double_tap("Propose", then="Withdraw")
    phone.settle()
    assert table.shown(".request p")


def test_an_owed_roll_finds_its_player_who_types_a_total(visit, table, player):
    table.configure(dice="players")
    phone = phone_at(visit, player, table.url("rules"))
    table.expose("Behzed", "high", 12)
    expect(phone.page).to_have_title(re.compile("^Your roll"))
    phone.page.get_by_role("link", name="Behzed has a roll to make").tap()
    phone.page.get_by_label("Total").fill("23")
    phone.page.get_by_label("Natural 1 or 20?").select_option("20")
    phone.tap("Enter dice")
    expect(phone.page.locator(".landing")).to_contain_text(re.compile(r"23[\s\S]*natural 20"))
    expect(phone.page).to_have_title("Behzed · Radsite")


def test_the_tables_screen_follows_the_game_until_its_link_is_revoked(visit, table):
    tv = visit(viewport=LAPTOP)
    tv.page.goto(table.screen_url())
    table.post("walk", who=table.who(), path="900,300")
    expect(tv.page.locator(".readout")).to_contain_text("Just ahead")
    expect(tv.page.locator(".trail.ahead")).to_have_count(1)
    assert (tv.fits(), tv.serious_findings()) == (True, [])
    tv.expected.append("status of 404")
    table.client.post(table.url("screen-link"), {"revoke": ""})
    expect(tv.page.get_by_role("heading", name="Nothing is here")).to_be_visible()


def test_the_manifest_and_its_icons_load(visit, table, player):
    page = phone_at(visit, player, table.sheet_url("Behzed")).page
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    icons = [icon["url"] for icon in found["manifest"]["icons"]]
    icons.append(page.locator("[rel=apple-touch-icon]").get_attribute("href"))
    assert {page.request.get(url).headers["content-type"] for url in icons} == {"image/png"}
