"""`radsite --online` as a real process, with the stand-in for cloudflared."""

import gzip
import os
import re
import signal
import socket
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from radsite.cli import main
from radsite.online import cloudflared
from radsite.online.keeper import ASK_EVERY_SECONDS
from tests.online.cloudflare import Cloudflare, local_caller
from tests.pictures import png
from tests.radsite.main_job import PASSWORD, Browser, part
from tests.server import finished, free_port, read_until, serving, workers_of

pytestmark = pytest.mark.slow


def first_evening(server):
    """Makes the first account and a campaign, in the GM's own browser."""
    gm = Browser(server.url)
    welcome = re.search(r"/welcome/\S+", server.said)[0]
    gm.get(welcome)
    gm.post(welcome, username="gm", password1=PASSWORD, password2=PASSWORD)
    gm.campaign = gm.post("/example/ground-zero/")
    return gm


@contextmanager
def online(data, cloudflare, *arguments, **env):
    with serving(data, "--online", *arguments, env=cloudflare.environment() | env) as server:
        server.gm = first_evening(server)
        cloudflare.wait_until_online(server)
        yield server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The user's own settings, for Radsite and for cloudflared, must not get in the way."""
    folder = tmp_path_factory.mktemp("online")
    cloudflare = Cloudflare(folder / "cloudflare")
    own = {"RADSITE_URL": "https://table.test", "TUNNEL_LOGLEVEL": "fatal"}
    own |= {"RADSITE_PROXIES": "127.0.0.1", "RADSITE_OPEN_SIGNUP": "1"}
    with online(folder, cloudflare, "--workers", "2", **own) as server:
        server.cloudflare = cloudflare
        yield server


def signed_in(caller):
    assert caller.post("/login/", username="gm", password=PASSWORD).status == 302
    return caller


def guess(caller, username):
    return caller.post("/login/", username=username, password="wrong").status


def warning(gm):
    banner = gm.page(gm.campaign).select_one("#tunnel")
    return " ".join(banner.text.split()) if banner else ""


def test_the_address_is_printed_with_its_code_and_is_in_links(site):
    assert f"Radsite is online at {site.cloudflare.address}/ " in site.said
    assert site.said.count("▀") > 25
    assert "RADSITE_URL is ignored" in site.said
    assert "RADSITE_OPEN_SIGNUP is on" in site.said
    gm = site.gm
    people = gm.post(f"{gm.campaign}people/link/")
    assert f"{site.cloudflare.address}/join/".encode() in gm.get(people)
    assert b"only on this computer" not in gm.get(people)
    for page in (people, "/admin/campaigns/user/invite/"):
        assert b"works only until it stops" in gm.get(page)
    assert warning(gm) == ""


def test_cloudflared_neither_updates_itself_nor_publishes_anything_else(site):
    started = site.cloudflare.started
    assert (started["no_autoupdate"], started["config"], started["url"]) == (True, "", site.url)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /proc.")
def test_the_port_is_open_on_loopback_alone(site):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    ours = {row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{site.port:04X}")}
    assert {socket.inet_ntoa(bytes.fromhex(one[:8])[::-1]) for one in ours} == {"127.0.0.1"}


def test_visitors_get_secure_cookies_and_the_gms_own_browser_plain_ones(site):
    for caller, is_secure in ((site.cloudflare.visitor(), True), (local_caller(site), False)):
        signed_in(caller).post(f"{site.gm.campaign}people/revoke/")
        flags = {name: bool(cookie["secure"]) for name, cookie in caller.cookies.items()}
        assert flags == dict.fromkeys(("radsite_csrf", "radsite_session", "messages"), is_secure)


def test_a_visit_by_http_is_sent_to_https(site):
    answer = site.cloudflare.visitor(**{"Stand-In-Scheme": "http"}).get("/login/?next=/x/")
    assert answer.headers["Location"] == f"{site.cloudflare.address}/login/?next=/x/"
    assert "Set-Cookie" not in answer.headers


def test_a_lockout_counts_the_visitor_whatever_they_claim(site):
    visitor = site.cloudflare.visitor
    claims = [
        {"X-Forwarded-For": f"192.0.2.{n}", "CF_Connecting_IP": f"192.0.2.{n}"} for n in range(5)
    ]
    assert [guess(visitor("203.0.113.9", **one), "ann") for one in claims] == [200] * 4 + [429]
    assert guess(visitor("203.0.113.10"), "ann") == guess(local_caller(site), "ann") == 200


def test_an_ipv6_network_is_one_visitor(site):
    visitor = site.cloudflare.visitor
    assert [guess(visitor(f"2001:db8::{n}"), "bea") for n in range(5)] == [200] * 4 + [429]
    assert guess(visitor("2001:db8:0:1::1"), "bea") == 200


def test_a_local_client_cannot_pass_for_a_visitor(site):
    def posing(address):
        headers = {"CF-Connecting-IP": address, "X-Forwarded-For": address}
        public = {"Host": site.cloudflare.host, "Origin": site.cloudflare.address}
        return local_caller(site, **headers, **public, **{"X-Forwarded-Proto": "https"})

    assert [guess(posing(f"198.51.100.{n}"), "cy") for n in range(5)] == [200] * 4 + [429]
    assert guess(local_caller(site), "cy") == 429
    assert guess(site.cloudflare.visitor("198.51.100.4"), "cy") == 200


def test_another_tunnel_is_an_unknown_address(site):
    answer = local_caller(site, Host="some-other-owl.trycloudflare.com").get("/login/")
    assert b"does not know this address" in answer.content


def test_a_large_picture_arrives_in_chunks(site):
    gm = signed_in(site.cloudflare.visitor())
    fields = {"name": "Crater", "square": "5 ft", "picture": png() + os.urandom(3 * 2**20)}
    fields |= {"csrfmiddlewaretoken": gm.cookies["radsite_csrf"].value, "key": "0123456789abcdef"}
    body = b"".join(map(part, fields, fields.values())) + b"--edge--\r\n"
    kind = {"Content-Type": "multipart/form-data; boundary=edge"}
    answer = gm.send("POST", f"{site.gm.campaign}maps/", body, **kind)
    assert b"/picture/" in site.gm.get(answer.headers["Location"])


def test_the_import_page_gives_the_limit_of_the_way_that_its_visitor_came(site):
    page = signed_in(site.cloudflare.visitor()).get("/import/").content
    assert "up to 100 MB" in BeautifulSoup(gzip.decompress(page), "html.parser").text
    assert "up to 500 MB" in site.gm.page("/import/").text


def test_the_tunnel_waits_for_the_first_account(tmp_path, cloudflare):
    with serving(tmp_path, "--online", env=cloudflare.environment()) as server:
        time.sleep(4 * ASK_EVERY_SECONDS)
        assert not cloudflare.started
        assert f"{server.url}/welcome/" in server.said
        first_evening(server)
        cloudflare.wait_until_online(server)
        assert cloudflare.visitor().get("/login/").status == 200


def test_the_gm_is_told_of_each_trouble_and_plays_on(tmp_path, cloudflare):
    with online(tmp_path, cloudflare) as server:
        gm = server.gm
        cloudflare.signal(signal.SIGUSR1)
        read_until(server, "trying again")
        assert warning(gm).startswith("The tunnel has no connection")
        cloudflare.signal(signal.SIGUSR2)
        read_until(server, "is connected")
        assert warning(gm) == ""
        cloudflare.signal(signal.SIGKILL)
        assert "cloudflared said" not in read_until(server, "The tunnel has ended")
        assert warning(gm).startswith("The tunnel has ended")
        assert b"trycloudflare" not in gm.get(gm.post(f"{gm.campaign}people/link/"))
        gm.post(f"{gm.campaign}do/wait/", rounds="7")
        assert "7 rounds" in gm.page(gm.campaign).select_one("#journal").text


def test_a_page_left_open_loses_its_warning_at_a_restart_with_no_tunnel(tmp_path, cloudflare):
    with online(tmp_path, cloudflare) as server:
        gm = server.gm
        cloudflare.signal(signal.SIGKILL)
        read_until(server, "The tunnel has ended")
        board = gm.page(gm.campaign).select_one("#board")
    with serving(tmp_path, port=server.port):
        gm.opener.addheaders += [("Prefer", "wait=0"), ("HX-Request", "true")]
        news = gm.page(f"{board['data-poll']}?seen={board['data-seen']}")
    assert board.select_one("#tunnel")
    assert news.select_one("#board")
    assert not news.select_one("#tunnel")


def test_with_no_internet_the_cause_is_given(tmp_path, cloudflare):
    with serving(tmp_path, "--online", env=cloudflare.environment(name="")) as server:
        gm = first_evening(server)
        said = read_until(server, "could not be opened")
        assert "no such host" in said
        assert "is online" not in said
        assert warning(gm).startswith("The tunnel could not be opened")


def test_a_program_that_cannot_run_stops_no_play(tmp_path, cloudflare):
    cloudflare.program.write_bytes(b"\0")
    with serving(tmp_path, "--online", env=cloudflare.environment()) as server:
        gm = first_evening(server)
        assert "Exec format error" in read_until(server, "Could not start")
        assert warning(gm).startswith("The tunnel could not be opened")


@contextmanager
def hang_ups(handler):
    """A server inherits this, whether or not the tests themselves run under nohup."""
    before = signal.signal(signal.SIGHUP, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGHUP, before)


def test_under_nohup_a_hang_up_ends_nothing(tmp_path, cloudflare):
    with hang_ups(signal.SIG_IGN), online(tmp_path, cloudflare) as server:
        for pid in (server.pid, *workers_of(server), cloudflare.started["pid"]):
            os.kill(pid, signal.SIGHUP)
        assert signed_in(cloudflare.visitor()).get("/").status == 200
        assert warning(server.gm) == ""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_the_tunnel_ends_with_the_server(tmp_path, cloudflare, ending):
    with hang_ups(signal.SIG_DFL), online(tmp_path, cloudflare) as server:
        os.kill(server.pid, ending)
        assert cloudflare.closes()
        assert server.output.read() == ""


@pytest.mark.parametrize(
    ("system", "advice"),
    [("darwin", "brew install"), ("win32", "winget install"), ("linux", "pkg.cloudflare.com")],
)
def test_a_missing_program_gets_this_systems_advice(monkeypatch, system, advice):
    monkeypatch.setattr(cloudflared.shutil, "which", lambda _: None)
    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(SystemExit, match=advice):
        cloudflared.find()


def test_debug_pages_never_go_online(tmp_path, cloudflare):
    env = cloudflare.environment() | {"RADSITE_DEBUG": "1"}
    ended = finished(tmp_path, "--online", "--port", free_port(), env=env, seconds=60)
    assert (ended.code, cloudflare.started) == (1, None)
    assert "RADSITE_DEBUG" in ended.complaint


@pytest.mark.parametrize("other", ["--lan", "--host=0.0.0.0"])
def test_online_does_not_open_the_port_as_well(other, capsys):
    with pytest.raises(SystemExit):
        main(["--online", other])
    assert "not allowed with argument --online" in capsys.readouterr().err
