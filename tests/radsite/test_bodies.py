"""Bodies that come in chunks, as a streaming proxy sends them, or that are cut off."""

import socket
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from campaigns.models import Map
from tests.pictures import png
from tests.polling import PATIENCE
from tests.radsite.main_job import part
from tests.table import PASSWORD, Table

CSRF = "c" * 32
FORM = "application/x-www-form-urlencoded"
UPLOAD = "multipart/form-data; boundary=edge"
pytestmark = pytest.mark.slow


@pytest.fixture
def table(real_server, gm):
    return Table(gm, "ground-zero")


def headers(kind, table=None):
    session = table.client.session.session_key if table else ""
    cookie = f"radsite_csrf={CSRF}; radsite_session={session}"
    return {"Content-Type": kind, "Cookie": cookie, "X-CSRFToken": CSRF}


def chunked(server, path, body, headers):
    chunks = (body[start : start + 30_000] for start in range(0, len(body), 30_000))
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
        # A refusal comes before the end.
        with suppress(ConnectionError):
            connection.request("POST", path, chunks, headers)
        return connection.getresponse()


def map_form(padding):
    fields = {"name": "Crater", "square": "5 ft", "key": "k", "picture": png() + bytes(padding)}
    return b"".join(map(part, fields, fields.values())) + b"--edge--\r\n"


def test_a_chunked_form_signs_in(real_server, gm):
    # The server does not know the quick hash that the tests use.
    gm.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt")
    gm.save()
    body = urlencode({"username": gm.username, "password": PASSWORD}).encode()
    answer = chunked(real_server, "/login/", body, headers(FORM))
    assert (answer.status, answer.headers["Location"]) == (302, "/")


@pytest.mark.parametrize("padding", [0, 5 * 2**20])
def test_a_chunked_upload_arrives(real_server, table, padding):
    answer = chunked(real_server, table.url("maps"), map_form(padding), headers(UPLOAD, table))
    assert answer.status == 302
    assert Map.objects.get().picture


@pytest.mark.parametrize(("megabytes", "signed_in", "status"), [(3, False, 403), (60, True, 413)])
def test_a_chunked_upload_has_the_same_limits(real_server, table, megabytes, signed_in, status):
    sender = headers(UPLOAD, table if signed_in else None)
    answer = chunked(real_server, table.url("maps"), map_form(megabytes * 2**20), sender)
    assert answer.status == status
    assert "nothing was changed" in answer.headers["Radsite-Failure"]
    assert not Map.objects.exists()


@pytest.mark.parametrize(
    "rest",
    [
        "Content-Length: 16\r\n\r\nkey=k&rounds=12",
        "Transfer-Encoding: chunked\r\n\r\nf\r\nkey=k&rounds=12\r\n",
    ],
)
def test_a_form_that_is_cut_off_is_not_carried_out(real_server, table, rest):
    lines = [f"POST {table.tool_url('wait')} HTTP/1.1", "Host: 127.0.0.1"]
    lines += [f"{name}: {value}" for name, value in headers(FORM, table).items()]
    with socket.create_connection(("127.0.0.1", real_server.port), PATIENCE) as client:
        client.sendall("\r\n".join([*lines, rest]).encode())
        client.shutdown(socket.SHUT_WR)
        client.recv(100)
    whole = chunked(real_server, table.tool_url("wait"), b"key=j&rounds=120", headers(FORM, table))
    assert (whole.status, table.campaign.clock) == (302, 120)
