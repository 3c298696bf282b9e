import asyncio
import errno
import io
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import OperationalError, connection
from psycopg.errors import DiskFull

from campaigns.archive import views
from campaigns.core import failures
from campaigns.core.commit import play
from campaigns.maps import pictures
from radsite.handler import Handler
from tests.pictures import png, upload
from tests.table import text_of

pytestmark = pytest.mark.database


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def is_named(response):
    return response.status_code == 507 and "is full" in response["Radsite-Failure"]


def test_an_action_names_a_full_database(ground_zero, monkeypatch):
    def fill(*_, **__):
        if connection.vendor == "postgresql":
            raise OperationalError from DiskFull()
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA max_page_count = 1")
            try:
                cursor.execute("CREATE TABLE filler AS SELECT zeroblob(50000000)")
            finally:
                cursor.execute("PRAGMA max_page_count = 1000000000")

    monkeypatch.setattr(play, "write", fill)
    assert is_named(ground_zero.post("wait", rounds=10))


def test_an_export_names_it(ground_zero, monkeypatch):
    monkeypatch.setattr(views, "export_campaign", no_space)
    assert is_named(ground_zero.client.get(ground_zero.url("export-campaign")))


def test_an_upload_that_cannot_be_stored_names_it(ground_zero, monkeypatch, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    monkeypatch.setattr(TemporaryUploadedFile, "write", no_space)
    ground_zero.client.raise_request_exception = False
    assert is_named(ground_zero.client.post(ground_zero.url("maps"), {"picture": upload()}))


@pytest.mark.skipif(sys.platform != "linux", reason="Writes to /dev/full.")
def test_a_picture_that_cannot_be_written_names_it(ground_zero, monkeypatch):
    run = subprocess.run
    monkeypatch.setattr(
        pictures.subprocess, "run", lambda command, **how: run([*command[:-1], "/dev/full"], **how)
    )
    form = {"name": "Crater", "square": "5 ft", "key": "k", "picture": upload(png(3000, 3000))}
    assert is_named(ground_zero.client.post(ground_zero.url("maps"), form))


def test_the_server_reads_to_its_end_an_upload_that_it_cannot_store(monkeypatch):
    class FullFile(io.BytesIO):
        write = no_space

    async def receive():
        return {"type": "http.request", "body": chunks.pop(), "more_body": bool(chunks)}

    async def send(message):
        sent.append(message)

    chunks, sent = [b"a", b"b"], []
    monkeypatch.setattr(tempfile, "SpooledTemporaryFile", lambda *_, **__: FullFile())
    scope = {
        "type": "http",
        "method": "POST",
        "path": "/",
        "query_string": b"",
        "http_version": "1.1",
    }
    scope |= {"server": ("", 1), "client": ("", 1), "scheme": "http"}
    serving = Handler()(scope | {"headers": [(b"content-length", b"2")]}, receive, send)
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, serving).result()
    assert (sent[0]["status"], chunks) == (507, [])
    assert b"is full" in sent[1]["body"]


def test_health_names_it(db, client, monkeypatch):
    assert client.get("/health/").status_code == 200
    monkeypatch.setattr(failures, "TemporaryFile", no_space)
    response = client.get("/health/")
    assert (response.status_code, "disk is full" in text_of(response)) == (503, True)
