import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.error import HTTPError

import psycopg
import pytest
from django.test import AsyncRequestFactory, RequestFactory

from radsite.cli import main
from radsite.data_folder import secret_key
from radsite.environment import database, proxy_networks, public_url
from radsite.proxies import behind_proxies
from tests.radsite.main_job import Browser, check, play
from tests.radsite.outside import own_postgresql
from tests.server import ROOT, finished, free_port, serving

TLS = {"RADSITE_URL": "https://table.test"}


@pytest.fixture
def postgresql():
    if not os.environ.get("DATABASE_URL"):
        pytest.skip("DATABASE_URL names no PostgreSQL.")
    with own_postgresql() as made:
        yield made


def fetch(server, path, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path, headers={"Host": "localhost"} | headers)
        return connection.getresponse()


def share_one_game(folders, env):
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda data: stack.enter_context(serving(data, env=env)), folders)
        gm = Browser(first.url)
        made = play(gm, second.said)
        gm.url = second.url
        check(gm, *made)


@pytest.mark.slow
def test_two_servers_can_start_together_on_one_folder(tmp_path):
    share_one_game([tmp_path, tmp_path], {})


@pytest.mark.slow
@pytest.mark.database
def test_two_hosts_can_start_together_on_one_database(tmp_path, postgresql):
    shared = {"RADSITE_MEDIA": str(tmp_path / "media"), "RADSITE_SECRET_KEY": secrets.token_hex()}
    share_one_game([tmp_path / "a", tmp_path / "b"], postgresql[2] | shared)


@pytest.mark.slow
@pytest.mark.database
def test_health_follows_the_database_down_and_up(tmp_path, postgresql, capfd):
    admin, name, env = postgresql
    cut = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
    with serving(tmp_path, env=env) as server:
        seen = [fetch(server, "/health/").status]
        for allowed in (True, False, True):
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
            admin.execute(cut, [name])
            seen.append(fetch(server, "/health/").status)
    assert seen == [200, 200, 503, 200]
    assert "ERROR /health/" in capfd.readouterr().err


@pytest.mark.slow
def test_an_https_address_alone_secures_the_site(tmp_path):
    deploy = finished(tmp_path, "manage", "check", "--deploy", "--fail-level=WARNING", env=TLS)
    assert (deploy.code, deploy.complaint) == (0, "")
    with serving(tmp_path, env=TLS) as server:
        page = fetch(server, "/login/", Host="table.test", **{"X-Forwarded-Proto": "http"})
    assert page.status == 200
    assert "Secure" in page.headers["Set-Cookie"]
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"


@pytest.mark.parametrize(
    ("proxies", "believed"),
    [
        ("", ("127.0.0.1", "https")),
        ("10.0.0.0/8", ("127.0.0.1", "https")),
        ("10.0.0.0/8, 127.0.0.1", ("192.0.2.7", "http")),
    ],
)
def test_only_a_listed_proxy_is_believed_and_only_about_its_own_client(proxies, believed, settings):
    settings.PUBLIC_URL = "https://table.test"
    settings.TRUSTED_PROXIES = proxy_networks(proxies)
    headers = {"X-Forwarded-For": "192.0.2.99, 192.0.2.7, 10.1.1.1", "X-Forwarded-Proto": "http"}
    site = behind_proxies(lambda request: (request.META["REMOTE_ADDR"], request.scheme))
    assert site(AsyncRequestFactory().get("/", headers=headers)) == believed
    assert site(RequestFactory().get("/", headers=headers)) == believed


def test_the_usual_port_is_left_out_of_the_origin():
    assert public_url("HTTPS://Table.test:443/") == "https://table.test"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://gm:hush@db/radsite", "does not start with postgres://"),
        ("postgres://gm:hush@db:port/radsite", "bad host or port"),
        ("postgres://gm:hush@db/", "names no database"),
    ],
)
def test_a_bad_database_url_is_named_without_its_password(tmp_path, url, cause):
    with pytest.raises(SystemExit, match=cause) as refusal:
        database(url, tmp_path)
    assert "hush" not in str(refusal.value)


def test_bad_proxies_and_short_keys_are_named(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match="RADSITE_PROXIES is “nginx”"):
        proxy_networks("nginx")
    monkeypatch.setenv("RADSITE_SECRET_KEY", "short")
    with pytest.raises(SystemExit, match="at least 50"):
        secret_key(tmp_path)


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--workers=0", "from 1 to 64"), ("--workers=two", "from 1 to 64"), ("--host=a.test", "IP")],
)
def test_a_bad_option_is_named(option, cause, capsys):
    with pytest.raises(SystemExit):
        main([option])
    assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_a_database_out_of_reach_is_named_and_stops_no_playtest(tmp_path):
    env = {"DATABASE_URL": f"postgres://gm:hush@127.0.0.1:{free_port()}/game"}
    complaint = finished(tmp_path, "--port", free_port(), env=env).complaint
    assert complaint.startswith("Cannot use the database game:")
    assert "hush" not in complaint
    assert "pg_dump" in finished(tmp_path, "backup", tmp_path, env=env).complaint
    scenarios = ROOT / "tests/scenarios/odds.json"
    assert finished(tmp_path, "manage", "playtest", scenarios, env=env).code == 0


@pytest.mark.slow
@pytest.mark.database
def test_a_campaign_that_stays_locked_gets_a_plain_refusal(tmp_path, postgresql):
    env = postgresql[2]
    with serving(tmp_path, env=env) as server, psycopg.connect(env["DATABASE_URL"]) as other:
        gm = Browser(server.url)
        campaign, _ = play(gm, server.said)
        other.execute("SELECT 1 FROM campaigns_campaign FOR UPDATE")
        with pytest.raises(HTTPError, match="503"):
            gm.post(f"{campaign}do/wait/", rounds="1")
