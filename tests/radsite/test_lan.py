import os
from contextlib import closing
from http.client import HTTPConnection

import ifaddr
import pytest

from radsite import server
from radsite.environment import public_url
from radsite.server import lan_addresses
from tests.server import serving


@pytest.fixture
def adapters(monkeypatch):
    def plug_in(**addresses):
        found = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    return plug_in


def status_as(host, port):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/login/", headers={"Host": host})
        return connection.getresponse().status


def test_the_wifi_comes_before_virtual_networks(adapters):
    adapters(lo="127.0.0.1", virbr0="192.168.122.1", eth0="169.254.3.4", wlan0="10.0.0.7")
    assert lan_addresses() == ["10.0.0.7", "192.168.122.1"]


def test_lan_serves_every_interface_under_the_address_that_it_found(adapters, monkeypatch):
    adapters(wlan0="192.168.1.20")
    monkeypatch.setenv("RADSITE_URL", "")
    opened = []
    monkeypatch.setattr(server, "_check_port", lambda *where: opened.append(where))
    monkeypatch.setattr(server.django, "setup", lambda: exit_with(os.environ["RADSITE_URL"]))
    with pytest.raises(SystemExit, match=r"^http://192\.168\.1\.20:8123$"):
        server.serve(8123, lan=True)
    assert opened == [("0.0.0.0", 8123)]


def exit_with(text):
    raise SystemExit(text)


def test_lan_with_no_network_says_so(adapters, monkeypatch):
    adapters(lo="127.0.0.1")
    monkeypatch.delenv("RADSITE_URL", raising=False)
    monkeypatch.setattr(server, "_check_port", lambda *_: None)
    with pytest.raises(SystemExit, match="on no network"):
        server.serve(8123, lan=True)


@pytest.mark.slow
def test_lan_prints_a_code_and_answers_to_the_public_address(tmp_path, monkeypatch):
    monkeypatch.setenv("RADSITE_URL", "http://table.test:8000/")
    with serving(tmp_path, "--lan") as running:
        assert "Radsite is at http://table.test:8000/ " in running.said
        assert running.said.count("▀") > 25
        hosts = ("table.test:8000", "127.0.0.1", "other.test")
        assert [status_as(host, running.port) for host in hosts] == [200, 200, 400]


@pytest.mark.parametrize("text", ["192.168.1.20:8000", "http://table.test/radsite", "http://"])
def test_a_bad_public_address_is_named(text):
    with pytest.raises(SystemExit, match="RADSITE_URL"):
        public_url(text)
