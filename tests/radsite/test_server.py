import os
import signal
import socket
import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.radsite.main_job import Browser, play
from tests.server import radsite, serving, wait_for_port, workers_of


def test_a_first_run_keeps_everything_in_one_folder_and_serves_static_files(tmp_path):
    with serving(tmp_path / "data") as server:
        assert f"{server.url}/welcome/" in server.said
        assert b"--accent" in urlopen(f"{server.url}/static/css/base.css").read()
        with pytest.raises(HTTPError) as missing:
            urlopen(f"{server.url}/nowhere/")
        assert b"Nothing is here" in missing.value.read()
    assert {"radsite.sqlite3", "secret-key"} <= {
        path.name for path in (tmp_path / "data").iterdir()
    }


def test_a_busy_port_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        process = radsite(tmp_path, "--port", port, stderr=subprocess.PIPE)
        assert process.communicate()[1].startswith(f"Port {port} is already in use.")
    assert process.returncode == 1


@pytest.mark.slow
def test_a_server_thread_has_room_to_work_out_a_hardy_characters_odds(tmp_path):
    with serving(tmp_path) as server:
        gm = Browser(server.url)
        campaign, _ = play(gm, server.said)
        gm.post(f"{campaign}do/add/", name="Titan", con="60", save="4")
        who = gm.page(f"{campaign}do/expose/").select("[name=who]")[-1]["value"]
        numbers = dict.fromkeys(("damage", "drain", "creep", "passes"), "0")
        sick = {"severity": "low", "due_in": "1 day", "note": "Sickened"}
        gm.post(f"{campaign}do/correct/", character=who, **numbers, **sick)
        assert "Sickened" in gm.page(campaign).select_one("#journal").text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Finds the worker through /proc.")
def test_a_worker_that_dies_is_logged_and_replaced(tmp_path, capfd):
    with serving(tmp_path) as server:
        (worker,) = workers_of(server)
        os.kill(worker, signal.SIGKILL)
        while worker in workers_of(server):
            time.sleep(0.05)
        wait_for_port(server.port)
        assert urlopen(f"{server.url}/health/").status == 200
    assert "Unexpected exit from worker" in capfd.readouterr().err
