import socket
import subprocess
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.server import radsite, serving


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
